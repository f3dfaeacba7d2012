"""Find the rows of a recorded motion that only fill a gap, and put a likely motion in their place.

A logger or a spreadsheet fills a gap with the last value or with a straight line. A held value is
known by the leap with which it catches up. A straight run fills a gap if it ends in a corner, and
one smooth motion joins the rows on either side of it. Any corner that is then left in a log is
refused or reported.
"""

from enum import Enum, auto

import numpy as np

from .bridge import Bridge, fit_bridge
from .holds import LONGEST_GAP, find_holds, rows_between
from .survey import Origin, Survey, count_near, is_pause, is_stop

_PASSES = 3  # A straight run beside a greater one is found only once that has been bridged.
_BRIEF_FILL = 1.5  # A fill of fewer seconds may have corners as slight as those of rounding.
_CAUTION, _CAUTION_AMID_GAPS = 0.55, 0.45  # Those are sought at this share of a clear corner.
_LEEWAY = 0.02  # The motion may differ from a bridge by this share of the run's own difference.
_CLEAR_SAG = 1.2  # A run that is within this many levels of a bridge is no more than rounding.
_WAVE_TIME = 1.3  # The time scale of the motion is at least this or a gap's length, in seconds.
_CUBIC_ROWS = 3  # A cubic bridges this many held rows; across more it would magnify the rounding.
_FLANK_ROWS, _INNER_ROWS = 24, 12  # The most rows that are fitted on each side, and in a run.
# Limits to chi-squared: for the two sides to be one motion, and for a run to be part of it.
_MOST_DISCORD, _MOST_MISFIT = 40.0, 6.0
_DISCORD_SHARE = 0.067  # A gap in a side that is yet to be found adds up to this share of a misfit.
_HARMLESS_CORNER = 0.04  # A smaller jump in velocity is no blow, in m/s.
_CLEAR_CORNER = 25.0  # A lone corner of fewer levels a second may be a quick start, once rounded.
_MOST_CORNERS = 5  # A long run among more corners than this may well be part of a schedule.


class _Run(Enum):
    """What a straight run turns out to be."""

    FILL = auto()
    STOP = auto()  # It looks like a fill, but at a level that the motion never passes.
    CALM = auto()  # It is part of a smooth motion.
    OTHER = auto()


class LongGapError(Exception):
    """A record has a filled gap that is too long to bridge, from the time `start` to `end`."""

    def __init__(self, start: float, end: float) -> None:
        super().__init__(start, end)
        self.start, self.end = start, end


def straighten_holds(
    times: np.ndarray, levels: np.ndarray, unit: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return a record with straight lines in place of its held values, and the rows that held them.

    Args:
        times: Of the rows, in seconds.
        levels: The record, in units of `unit`.
        unit: Its resolution, in metres.

    Raises:
        LongGapError: If a log holds a value for too long to bridge, and then leaps.
    """
    holds = find_holds(times, levels, unit)
    is_long = np.ptp(times[holds], axis=1) > LONGEST_GAP
    leaps, onward = np.abs(np.diff(levels[np.c_[holds, holds[:, 1] + 1]])).T
    if (long_holds := holds[is_long & (leaps > np.maximum(3.5, 2 * onward))]).size:
        survey = Survey.of(times, levels)
        for first, last in long_holds:
            if survey.origin(first, last) is Origin.LOG:
                raise LongGapError(times[first], times[last])
    is_held = rows_between(holds[~is_long], len(times))
    return np.where(is_held, np.interp(times, times[~is_held], levels[~is_held]), levels), is_held


def bridge_gaps(
    times: np.ndarray, levels: np.ndarray, is_held: np.ndarray
) -> tuple[Survey, np.ndarray]:
    """Return a survey of a record with its gaps bridged, and the rows that are only a rough guess.

    Args:
        times: Of the rows, in seconds.
        levels: The record, in resolutions.
        is_held: Which rows are already known to fill a gap.

    Raises:
        LongGapError: If held rows are part of a gap that is too long to bridge.
    """
    given = survey = Survey.of(times, levels)
    no_rows = np.zeros(len(times), bool)
    is_filled, is_guessed, was_suspect = is_held, is_held, no_rows
    for _ in range(_PASSES):
        first, last = survey.runs.T
        filled = np.cumsum(is_filled)
        is_new = 2 * (filled[last - 1] - filled[first]) < last - first
        is_new &= times[last] - times[first] <= LONGEST_GAP
        is_suspect = is_filled | rows_between(survey.runs[is_new], len(times))
        if np.array_equal(is_suspect, was_suspect):
            break
        levels, is_filled, is_guessed = _bridged(given, is_suspect, is_held)
        survey, was_suspect = Survey.of(times, levels) if is_filled.any() else given, is_suspect

    # Slight fills come last, since the many false leads would hide the ends of the greater ones.
    is_amid_gaps = count_near(times, times[is_filled]) > 0
    for _ in range(2):
        slight = Survey.of(times, levels, np.where(is_amid_gaps, _CAUTION_AMID_GAPS, _CAUTION))
        brief = slight.runs[np.ptp(times[slight.runs], axis=1) < _BRIEF_FILL]
        brief = brief[[is_amid_gaps[run[0]] or _may_sag(times, levels, *run) for run in brief]]
        levels, is_filled, _ = _bridged(slight, rows_between(brief, len(times)), no_rows)
        if is_amid_gaps[is_filled].all():
            break
        is_amid_gaps |= count_near(times, times[is_filled]) > 0
    is_same = np.array_equal(levels, survey.levels)
    return survey if is_same else Survey.of(times, levels), is_guessed


def doubtful_corners(survey: Survey, unit: float) -> np.ndarray:
    """Return the times of the corners that are left in a record, except those of a schedule.

    Args:
        survey: Of the record, once its gaps have been bridged.
        unit: Its resolution, in metres.

    Raises:
        LongGapError: If they end a long straight run in a log, which is no pause and no stop.
    """
    times, levels, corners = survey.times, survey.levels, survey.corners
    is_blow = np.abs(corners.jumps) * unit > _HARMLESS_CORNER
    rows, reach = corners.rows[is_blow], corners.margins[is_blow] + 2
    near = np.clip(np.c_[rows - reach, rows + reach], 0, len(times) - 1)
    is_doubtful = np.zeros(len(times), bool)
    for first, last in _stretches(survey.is_straight | rows_between(near, len(times))):
        if np.ptp(np.searchsorted(rows, [first, last + 1])):
            is_doubtful[first : last + 1] = survey.origin(first, last) is not Origin.SCHEDULE
    doubts = times[rows[is_doubtful[rows]]]
    for first, last in survey.runs[np.ptp(times[survey.runs], axis=1) > LONGEST_GAP]:
        ends = np.abs(corners.jumps[slice(*np.searchsorted(corners.rows, [first - 3, last + 4]))])
        if (
            is_doubtful[first]
            and 0 < first < last < len(times) - 1
            and (len(ends) > 1 or ends.sum() > _CLEAR_CORNER)
            and count_near(times[first], doubts) <= _MOST_CORNERS
            and survey.origin(first, last) is Origin.LOG
            and not is_stop(times, levels, first, last)
            and not is_pause(times, levels, first, last)
        ):
            raise LongGapError(times[first], times[last])
    return np.asarray(doubts)


def _bridged(
    survey: Survey, is_suspect: np.ndarray, is_held: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Bridge the suspect rows that are gaps. Return the levels, those rows, and the rough ones."""
    times, levels = survey.times, survey.levels.copy()
    is_filled, is_guessed, measured = is_held.copy(), is_held.copy(), np.flatnonzero(~is_suspect)
    starts: dict[_Run, list[float]] = {run: [] for run in _Run}
    bridges = []
    for first, last in _stretches(is_suspect):
        held, is_long = is_held[first + 1 : last], times[last] - times[first] > LONGEST_GAP
        if is_long and held.any():
            raise LongGapError(times[first], times[last])
        if held.all() and len(held) <= _CUBIC_ROWS:
            continue
        run = _Run.OTHER
        may_be_gap = not is_long and (held.any() or survey.origin(first, last) is Origin.LOG)
        if may_be_gap and (sides := _flanks(times, first, last, measured)):
            bridge = fit_bridge(times, levels, *sides)
            run = _Run.FILL if held.any() else _judge(times, levels, first, last, bridge)
        starts[run].append(times[first])
        if run in (_Run.FILL, _Run.STOP):
            bridges.append((first, last, bridge))
    # Among the many straight runs of a schedule, one that looks like a gap does so by chance.
    fills, others = (
        np.array(starts[_Run.FILL]),
        np.array(sorted(starts[_Run.OTHER] + starts[_Run.STOP])),
    )
    for first, last, bridge in bridges:
        is_likely = count_near(times[first], others) <= 2 * count_near(times[first], fills)
        if is_likely or is_held[first + 1 : last].all():
            _lay(bridge, times, levels, first, last)
            is_filled[first + 1 : last], is_guessed[first + 1 : last] = True, False
    if is_guessed.any():
        from scipy import interpolate

        cubic = interpolate.CubicSpline(times[~is_guessed], levels[~is_guessed])
        levels[is_guessed] = cubic(times[is_guessed])
    return levels, is_filled, is_guessed


def _may_sag(times: np.ndarray, levels: np.ndarray, first: int, last: int) -> bool:
    """Whether a cubic through a run's flanks misses it, which is quicker to tell than a bridge."""
    reach, third = max((last - first) // 2, 3), (last - first + 1) // 3
    flanks = np.r_[max(first - reach, 0) : first + 1, last : min(last + reach + 1, len(times))]
    middle = slice(first + third, last + 1 - third)
    cubic = np.polyfit(times[flanks] - times[first], levels[flanks], min(3, len(flanks) - 1))
    misses = levels[middle] - np.polyval(cubic, times[middle] - times[first])
    return bool(abs(misses.mean()) > 0.5 * _CLEAR_SAG)


def _stretches(is_inside: np.ndarray) -> np.ndarray:
    """The rows on either side of each stretch of rows for which `is_inside` holds."""
    return np.flatnonzero(np.diff(is_inside)).reshape(-1, 2) + [0, 1]


def _lay(bridge: Bridge, times: np.ndarray, levels: np.ndarray, first: int, last: int) -> None:
    """Put `bridge` between the rows `first` and `last`, tilted to within half a level of each."""
    span = times[first : last + 1]
    motion = bridge.at(span)
    misses = levels[[first, last]] - motion[[0, -1]]
    motion += np.interp(span, span[[0, -1]], misses - np.clip(misses, -0.5, 0.5))
    levels[first + 1 : last] = motion[1:-1]


def _flanks(
    times: np.ndarray, first: int, last: int, measured: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """Some of the `measured` rows on either side of a gap; None if there are too few."""
    length = min(4 * (times[last] - times[first]), 2 * LONGEST_GAP)
    start, end = np.searchsorted(times, [times[first] - length, times[last] + length])
    split = np.searchsorted(measured, last)
    before = measured[:split][::-1][: max(first + 1 - start, 11)]
    after = measured[split:][: max(end - last, 11)]
    sides = []
    for rows in (before, after):
        if len(rows) < 2:
            return None
        count = min(len(rows), _FLANK_ROWS)  # They are closest together beside the gap.
        extra = np.linspace(0, 1, count) ** 2 * (len(rows) - count)
        sides.append(rows[np.arange(count) + extra.astype(int)])
    return sides[0], sides[1]


def _judge(times: np.ndarray, levels: np.ndarray, first: int, last: int, bridge: Bridge) -> _Run:
    """Compare the straight run between two rows with the `bridge` that its two sides give."""
    inner = np.unique(np.linspace(first + 1, last - 1, _INNER_ROWS).round().astype(int))
    sag = np.abs(bridge.at(times[inner]) - levels[inner]).max()
    discord, misfit = bridge.judge(times[inner], levels[inner], _LEEWAY * sag)
    scale = bridge.process.time_scale
    if discord > max(_MOST_DISCORD, _DISCORD_SHARE * misfit):
        return _Run.OTHER
    if sag < _CLEAR_SAG or misfit - len(inner) < _MOST_MISFIT:
        return _Run.CALM if scale > _WAVE_TIME else _Run.OTHER
    if scale < min(times[last] - times[first], _WAVE_TIME):
        return _Run.OTHER
    return _Run.STOP if is_stop(times, levels, first, last) else _Run.FILL
