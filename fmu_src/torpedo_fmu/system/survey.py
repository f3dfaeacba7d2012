"""Tell the straight runs and corners that someone meant from those of a gap in a log."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike

from .bridge import ROUNDING_NOISE
from .corners import Corners, cornered_runs, find_corners
from .holds import is_motion, rows_between

_SEA_TIME = 20.0  # The motion beside a run is judged over this many seconds.
_LOG_SHARE, _SCHEDULE_SHARE = 0.5, 0.7  # A log is straight for less of the time, a schedule more.
_CLEAR_BEND = 3.0  # A row that is this many levels off a chord stands out from the rounding.
_LONGEST_LAG = 1.0  # Rows are compared with those up to this many seconds away.
_SHORTEST_SIDE = 1.5  # A shorter stretch of any motion could pass for a line, in seconds.
_SURE_SINE = 2e4  # Any waves pass for a sine below this swing in levels, times the duration cubed.
_COARSE_SWING = 40.0  # Regular waves may do so at any duration, below this many levels.
_SINE_MISFIT = 0.012  # A sine may be off by this share of its standard deviation.
_PAUSE_SIDE = 1.0  # The motion is compared over this many seconds on either side of a pause.
_PAUSE_MISFIT = 0.0015  # The two sides may differ by this share of that motion.


class Origin(Enum):
    """What a stretch of a record looks like."""

    LOG = auto()
    UNCLEAR = auto()
    SCHEDULE = auto()


@dataclass(frozen=True)
class Survey:
    """A record with its corners, and the straight runs that end in them."""

    times: np.ndarray
    levels: np.ndarray
    corners: Corners
    runs: np.ndarray  # The first and last row of each, in order of time.
    is_straight: np.ndarray  # Which rows are inside those runs.

    @classmethod
    def of(cls, times: np.ndarray, levels: np.ndarray, caution: ArrayLike = 1.0) -> "Survey":
        """Survey `levels`, in resolutions, at `times`; see `find_corners` for `caution`."""
        corners = find_corners(times, levels, caution)
        runs = cornered_runs(times, levels, corners)
        return cls(times, levels, corners, runs, rows_between(runs, len(times)))

    def origin(self, first: int, last: int) -> Origin:
        """Judge the motion beside the rows `first` to `last`. A schedule is lines or sines."""
        times, levels, around = self.times, self.levels, _beside(self.times, first, last)
        near = slice(*np.searchsorted(self.corners.rows, [around.start, around.stop]))
        outward = np.arange(first - 2, around.start - 1, -1), np.arange(last + 2, around.stop)
        sides = [rows for rows in outward if len(rows) > 2 and np.ptp(times[rows]) > _SHORTEST_SIDE]
        share = min((_straight_share(times[rows], levels[rows]) for rows in sides), default=1.0)
        is_crowded = all(self.is_straight[rows].mean() > _LOG_SHARE for rows in sides)
        changes = np.diff(levels[around])
        is_stepped = 2 * is_motion(changes).sum() < np.count_nonzero(changes)
        if share > _LOG_SHARE or is_crowded or is_stepped:
            # Straight lines between sparse readings of waves turn the same way many times running.
            jumps = self.corners.jumps[near]
            if len(jumps) > 12 and jumps[1:] @ jumps[:-1] > 0.3 * (jumps @ jumps):
                return Origin.UNCLEAR
            return Origin.SCHEDULE if share > _SCHEDULE_SHARE else Origin.UNCLEAR
        pieces = []
        for rows in sides:
            is_end = self.is_straight[rows] | np.isin(rows, self.corners.rows[near])
            pieces.append(rows[np.cumsum(is_end) == 0][:-2])
        is_cut_short = len(sides) == 1 and first > 2 and last < len(times) - 3
        if is_cut_short or not _are_own_sines(times, levels, pieces):
            return Origin.LOG
        is_sure = all(levels[rows].std() > _COARSE_SWING for rows in pieces)
        return Origin.SCHEDULE if is_sure else Origin.UNCLEAR


def is_stop(times: np.ndarray, levels: np.ndarray, first: int, last: int) -> bool:
    """Whether `levels` at `times` rest from row `first` to `last` at the limit of their range."""
    around, level = levels[_beside(times, first, last)], np.median(levels[first:last])
    has_leapt = abs(levels[last] - level) > 2.5
    return level in (around.min(), around.max()) and not has_leapt


def is_pause(times: np.ndarray, levels: np.ndarray, first: int, last: int) -> bool:
    """Whether the motion goes on after a run just where it left off, as after a pause or a lift.

    Args:
        times: Of the rows, in seconds.
        levels: The record, in resolutions.
        first: The run's first row.
        last: Its last row.
    """
    duration = times[last] - times[first]
    start, end = np.searchsorted(times, [times[first] - _PAUSE_SIDE, times[last] + _PAUSE_SIDE])
    if first < 5 or last > len(times) - 6:
        return False
    if min(first - start, end - last) < 3:
        return True  # The rows are too far apart to show that it does not.
    outer = [min(start, first - 5), max(end - 1, last + 5)]
    rows = np.unique(np.linspace([first - 1, last + 1], outer, 20).round().astype(int))
    core = slice(first + (last - first) // 6, last + 1 - (last - first) // 6)
    line = np.polyfit(times[core] - times[first], levels[core], 1)
    since = times[rows] - times[first]
    off = levels[rows] - np.polyval(line, since)
    # With the run cut out, one curve passes through both sides. The cut may leave the run's ends,
    # where the motion was still within the rounding of its line.
    left = np.linspace(-0.4, 0.6, 201)[:, None]
    terms = (since - (duration - left) * (rows > last))[..., None] ** np.arange(5)
    curves = (np.linalg.pinv(terms) @ off)[..., None]
    misfits = (off - (terms @ curves)[..., 0]).std(axis=1)
    between = (left * np.array([0.25, 0.5, 0.75]))[..., None] ** np.arange(5) @ curves
    is_possible = (left[:, 0] < 0.003) | (np.abs(between).max(axis=(1, 2)) < 2.0)
    return bool(
        misfits[is_possible].min() < np.hypot(1.2 * ROUNDING_NOISE, _PAUSE_MISFIT * np.ptp(off))
    )


def count_near(times: np.ndarray, events: np.ndarray) -> np.ndarray:
    """How many of the `events`, in order of time, are within a few waves of each of the `times`."""
    earlier, later = np.searchsorted(events, [times - _SEA_TIME, times + _SEA_TIME])
    return np.asarray(later - earlier)


def _beside(times: np.ndarray, first: int, last: int) -> slice:
    """The rows from a few waves before the row `first` to a few after the row `last`."""
    return slice(*np.searchsorted(times, [times[first] - _SEA_TIME, times[last] + _SEA_TIME]))


def _straight_share(times: np.ndarray, levels: np.ndarray) -> float:
    """The share of the rows that lie on a chord, for the shortest chords that show clear bends."""
    lag, longest = 1, min(_LONGEST_LAG / np.median(np.abs(np.diff(times))), len(times) / 4)
    while True:
        early, middle, late = slice(-2 * lag), slice(lag, -lag), slice(2 * lag, None)
        share = (times[middle] - times[early]) / (times[late] - times[early])
        off = np.abs(levels[middle] - levels[early] - share * (levels[late] - levels[early]))
        lag = lag * 3 // 2 + 1
        if np.mean(off > _CLEAR_BEND) > 0.1 or lag > longest:
            return float(np.mean(off < 0.75))


def _are_own_sines(times: np.ndarray, levels: np.ndarray, pieces: list[np.ndarray]) -> bool:
    """Whether each of the `pieces` is a sine of its own. One sine through both has a gap."""
    frequencies = [_sine_frequency(times[rows], levels[rows]) for rows in sorted(pieces, key=len)]
    if len(pieces) == 1 or not all(frequencies):
        return all(frequencies)
    rows = np.concatenate(pieces)
    angles = frequencies[-1] * (times[rows] - times[rows[0]])
    terms = np.column_stack([angles**0, np.sin(angles), np.cos(angles)])
    misses = levels[rows] - terms @ np.linalg.lstsq(terms, levels[rows])[0]
    return bool(misses.std() > 0.1 * levels[rows].std() + 1)


def _sine_frequency(times: np.ndarray, levels: np.ndarray) -> float:
    """The angular frequency of a stretch that is one sine to within its rounding, or else zero."""
    if len(times) < 7 or np.ptp(times) ** 3 * levels.std() < _SURE_SINE:
        return 0.0
    step = float(np.median(np.abs(np.diff(times))))
    lag = int(np.clip(_LONGEST_LAG / step, 1, len(times) // 4))
    # A sine's values a fixed time before and after a row add up to a linear function of its own.
    sums, middles = levels[: -2 * lag] + levels[2 * lag :], levels[lag:-lag]
    terms = np.column_stack([middles - middles.mean(), np.ones(len(middles))])
    fit = np.linalg.lstsq(terms, sums)[0]
    # The rounding of a periodic record may go unnoticed, so a long one is allowed a little more.
    leeway = min(_SINE_MISFIT, 0.2 * np.ptp(times) ** 3 / _SURE_SINE) * levels.std()
    if np.abs(sums - terms @ fit).max() > 1.2 + abs(fit[0]) / 2 + leeway:
        return 0.0
    return float(np.arccos(np.clip(fit[0] / 2, -1, 1)) / (lag * step))
