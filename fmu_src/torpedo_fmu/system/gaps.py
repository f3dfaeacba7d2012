"""Find the rows of a recorded motion that only fill a gap, and put a likely motion in their place.

A logger or a spreadsheet fills a gap with the last value or with a straight line. A held value is
known by the leap with which it catches up. A straight run fills a gap if one smooth motion joins
the rows on either side of it, and the run ends in corners that this motion does not have.
"""

import itertools

import numpy as np

from .bridge import ROUNDING_NOISE, Bridge, fit_bridge

_LONGEST_GAP = 3.5  # The motion through a longer gap is unknown, in seconds.
_STRONGEST_JERK = 1.5  # A hold's leap must suit the speeds beside it to within this, in m/s3.
_PASSES = 3  # A straight run beside a greater one is found only once that has been bridged.
_LEEWAY = 0.02  # The motion may differ from a bridge by this share of the run's own difference.
_CLEAR_SAG = 1.7  # A run that is within this many levels of a bridge is no more than rounding.
_GREAT_SAG = 6.0  # One that is within this many is never refused.
_WAVE_TIME = 1.3  # The time scale of the motion is at least this or a gap's length, in seconds.
_SURE_SCALE = 1.4  # If it is this many times a run's length, the run need show no corners.
# Over a run's length divided by the first number, a corner bends by more than the second times the
# motion's bend, plus the third in levels. Short spans show it best, unless the rounding hides it.
_CORNER_TESTS = (4, 1.6, 0.3), (10, 1.8, 0.8), (32, 2.2, 1.0)
_BRIEF_HOLD = 0.5  # A longer hold takes more proof, in seconds.
_CUBIC_ROWS = 3  # A cubic bridges this many held rows; across more it would magnify the rounding.
_FINE_LAGS = 32  # A run of more rows than this is searched in strides of this share of it.
_FLANK_ROWS, _INNER_ROWS = 24, 12  # The most rows that are fitted on each side, and in a run.
_SEA_TIME = 20.0  # The range of the motion beside a run is taken over this many seconds.
# Limits to chi-squared: for the two sides to be one motion, and for a run to be part of it.
_MOST_DISCORD, _MOST_MISFIT = 40.0, 6.0
_GREAT_MISFIT = 25.0  # Above this, a run that is not bridged is a gap or has corners of its own.


class LongGapError(Exception):
    """A record has a filled gap that is too long to bridge, from the time `start` to `end`."""

    def __init__(self, start: float, end: float) -> None:
        super().__init__(start, end)
        self.start, self.end = start, end


def bridge_holds(
    times: np.ndarray, levels: np.ndarray, unit: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return a record with its held values bridged, and the rows at which that is a rough guess.

    Args:
        times: Of the rows, in seconds.
        levels: The record, in units of `unit`.
        unit: The most by which two rows' errors can differ, in metres.
    """
    holds = _holds(times, levels, unit)
    is_held = _rows_between(holds, len(times))
    is_guessed, levels = np.zeros(len(times), bool), levels.copy()
    for first, last in holds:
        duration = times[last] - times[first]
        if duration > _LONGEST_GAP:
            leap, onward = np.abs(np.diff(levels[[first, last, last + 1]]))
            if leap > max(3.5, 2 * onward) and _is_amid_waves(times, levels, first, last):
                raise LongGapError(times[first], times[last])
        elif last - first > _CUBIC_ROWS + 1 and (sides := _flanks(times, first, last, is_held)):
            _lay(fit_bridge(times, levels, *sides), times, levels, first, last)
        else:
            is_guessed[first + 1 : last] = True
    if is_guessed.any():
        from scipy import interpolate

        cubic = interpolate.CubicSpline(times[~is_guessed], levels[~is_guessed])
        levels[is_guessed] = cubic(times[is_guessed])
    return levels, is_guessed


def bridge_straight_fills(times: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Return a record with those straight runs bridged that fill a gap.

    Args:
        times: Of the rows, in seconds.
        levels: The record, in units of the most by which two rows' errors can differ.
    """
    levels, is_open = levels.copy(), np.ones(len(times), bool)
    for _ in range(_PASSES):
        fills = _fills(times, levels, is_open)
        if not fills:
            break
        is_open = _count_near(times, times[[first for first, _, _ in fills]]) > 0
        for first, last, bridge in fills:
            if bridge is None:
                raise LongGapError(times[first], times[last])
            _lay(bridge, times, levels, first, last)
    return levels


def _fills(
    times: np.ndarray, levels: np.ndarray, is_open: np.ndarray
) -> list[tuple[int, int, Bridge | None]]:
    """The rows beside each straight fill where `is_open`, and its bridge unless it is too long."""
    runs = _cornered_runs(times, levels)
    is_suspect = _rows_between(runs, len(times))
    fills: list[tuple[int, int, Bridge | None]] = []
    corners = []
    for first, last in runs[is_open[runs[:, 0]]]:
        if (sides := _flanks(times, first, last, is_suspect)) is None:
            continue
        bridge, duration = fit_bridge(times, levels, *sides), times[last] - times[first]
        sag = np.abs(bridge.at(times[first:last]) - levels[first:last]).max()
        if duration <= _LONGEST_GAP and _is_fill(times, levels, first, last, bridge, sag):
            fills.append((first, last, bridge))
        elif sag > _CLEAR_SAG and _is_far_off(times, levels, first, last, bridge):
            is_long = duration > _LONGEST_GAP and sag > _GREAT_SAG
            is_smooth = bridge.process.time_scale > _WAVE_TIME
            if is_long and is_smooth and _is_long_fill(times, levels, first, last):
                fills.append((first, last, None))
            else:
                corners.append(times[first])
    # Among the corners of a schedule, one that looks like a gap does so by chance.
    starts = times[[first for first, _, _ in fills]]
    allowed = _count_near(starts, starts) * [bridge is not None for _, _, bridge in fills]
    return list(itertools.compress(fills, _count_near(starts, np.array(corners)) <= allowed))


def _count_near(times: np.ndarray, events: np.ndarray) -> np.ndarray:
    """How many of the `events` are within a few waves of each of the `times`."""
    earlier, later = np.searchsorted(np.sort(events), [times - _SEA_TIME, times + _SEA_TIME])
    return np.asarray(later - earlier)


def _lay(bridge: Bridge, times: np.ndarray, levels: np.ndarray, first: int, last: int) -> None:
    """Put `bridge` between the rows `first` and `last`, tilted to within half a level of each."""
    span = times[first : last + 1]
    motion = bridge.at(span)
    misses = levels[[first, last]] - motion[[0, -1]]
    motion += np.interp(span, span[[0, -1]], misses - np.clip(misses, -0.5, 0.5))
    levels[first + 1 : last] = motion[1:-1]


def _rows_between(spans: np.ndarray, count: int) -> np.ndarray:
    """Which of `count` rows lie strictly between the two rows of any of the `spans`."""
    starts = np.bincount(spans[:, 0] + 1, minlength=count)
    return np.cumsum(starts - np.bincount(spans[:, 1], minlength=count)) > 0


def is_motion(changes: np.ndarray) -> np.ndarray:
    """Which `changes` of level are motion: a schedule's steps stand alone, and exceed a level."""
    has_changed = np.pad(changes != 0, 1)
    is_joined = has_changed[:-2] | has_changed[2:]
    return np.asarray(has_changed[1:-1] & (is_joined | (np.abs(changes) < 1.5)))


def _holds(times: np.ndarray, levels: np.ndarray, unit: float) -> np.ndarray:
    """The rows on either side of each value that is held amid a motion, and then catches up."""
    changes, spans = np.diff(levels), np.diff(times)
    moves = np.flatnonzero(changes[:-1])
    is_next = np.diff(moves) == 1
    count = np.r_[0, np.cumsum(is_motion(changes)[moves])]
    index = np.flatnonzero(~is_next[:-1]) + 1
    first, row = moves[index - 1] + 1, moves[index]
    leap = changes[row]
    stretch = spans[row] / spans[row + 1]
    # One rounded change says little of a slow speed, so the least leap is set against three.
    later = np.where(np.abs(leap) < 2.5, np.minimum(row + 4, len(times) - 1), row + 2)
    onward = (levels[later] - levels[row + 1]) / (times[later] - times[row + 1]) * spans[row]
    is_short = times[row] - times[first] < _BRIEF_HOLD
    least, fewest = (
        np.where(is_short, 0.5, 1.5) + 1.5 * np.maximum(stretch - 1, 0),
        np.where(is_short, 1, 3),
    )
    catches_up = (leap - onward) * np.sign(leap) > np.maximum(least, 0.3 * np.abs(leap))
    # Where the motion gathers speed, one repeated row shows only as a notch in the changes.
    earlier = changes[first - 1]
    is_notch = (row == first + 1) & (earlier * leap > 0) & (np.abs(earlier) > 1.5)
    is_notch &= np.abs(leap) > 1.5 * np.abs(earlier) * np.maximum(spans[row] / spans[first - 1], 1)
    is_hold = (
        (np.abs(leap) > 1.5)
        & (catches_up | is_notch)
        & (count[index] - count[np.maximum(index - 4, 0)] >= fewest)
        & (count[np.minimum(index + 5, len(moves))] - count[index + 1] >= fewest)
        & (times[moves[index + 1]] - times[row] < _LONGEST_GAP)
    )
    holds = np.column_stack([first, row + 1])[is_hold]

    # A leap that the motion on either side does not account for is a jump of the whole record.
    is_measured = ~_rows_between(holds, len(times))
    start, end = times[holds.T]
    ends = np.interp([2 * start - end, 2 * end - start], times[is_measured], levels[is_measured])
    leap = leap[is_hold]
    surplus = np.abs(1.5 * leap - 0.5 * (ends[1] - ends[0]))
    bent = 0.5 * _STRONGEST_JERK * (end - start) ** 3 / unit
    return np.asarray(holds[surplus < np.maximum(np.maximum(0.5 * np.abs(leap), 2.5), bent)])


def _straight_runs(times: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last rows of each longest run that is within one level of a straight line."""
    rows = np.arange(len(times) - 2)
    reach, lag = np.zeros(len(times), int), 1
    lowest, highest = np.full(len(rows), -np.inf), np.full(len(rows), np.inf)
    while rows.size:
        ahead = np.minimum(rows + lag, len(times) - 1)
        rise, span = levels[ahead] - levels[rows], times[ahead] - times[rows]
        lowest = np.maximum(lowest, (rise - 0.999) / span)
        highest = np.minimum(highest, (rise + 0.999) / span)
        stride = max(lag // _FINE_LAGS, 1)
        goes_on = (lowest <= highest) & (ahead == rows + lag)
        rows, lowest, highest = rows[goes_on], lowest[goes_on], highest[goes_on]
        reach[rows] = rows + lag
        if stride > 1:  # One start in each stride is enough, which keeps the cost linear.
            is_kept = np.diff(rows // stride, prepend=-1) > 0
            rows, lowest, highest = rows[is_kept], lowest[is_kept], highest[is_kept]
        lag += stride
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(reach), prepend=0))
    return firsts, reach[firsts]


def _cornered_runs(times: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """The rows on either side of each straight run that curves through its flanks miss."""
    roughness = np.abs(np.diff(levels, 4))
    if roughness.max() < 2.5:
        return np.zeros((0, 2), int)
    first, last = _straight_runs(times, levels)
    width = np.maximum((last - first) // 4, 1)
    is_clear = (last > first + 1) & (first >= 5 * width) & (last + 5 * width < len(times))
    first, last, width = first[is_clear], last[is_clear], width[is_clear]

    # Means over a quarter of the run stand for its rows: three beside each end, and three within.
    outer = [row for k in (0, 2, 4) for row in (first + 1 - (k + 1) * width, last + k * width)]
    middle, shift = (first + last + 1 - width) // 2, (last - first) // 4
    starts = np.array([*outer, middle - shift, middle, middle + shift])
    sums = np.pad(np.cumsum([times - times[0], levels], axis=1), ((0, 0), (1, 0)))
    x, y = (sums[:, starts + width] - sums[:, starts]) / width
    miss = np.minimum(*(_miss(x[:count], y[:count], x[6:], y[6:]) for count in (4, 6)))
    noise = max(float(np.median(roughness)) / 5.6, ROUNDING_NOISE)
    excess = miss - 0.3 - 3.5 * noise / np.sqrt(width)

    runs, is_taken = [], np.zeros(len(times), bool)
    for index in np.argsort(-excess * (last - first) ** 2)[: np.count_nonzero(excess > 0)]:
        centre = (first[index] + last[index]) // 2
        over = slice(np.searchsorted(last, centre, "right"), np.searchsorted(first, centre))
        longest = over.start + np.argmax(last[over] - first[over])
        start, end, reach = first[longest], last[longest], 3 * width[longest]
        if not is_taken[start - reach : end + reach].any():
            stride = max((end - start) // _FINE_LAGS, 1)
            is_taken[start : end + 1] = True
            runs.append((start - stride, end + stride))
    return np.array(runs, int).reshape(-1, 2)


def _miss(x: np.ndarray, y: np.ndarray, inner_x: np.ndarray, inner_y: np.ndarray) -> np.ndarray:
    """For each column, the most by which the polynomial through `x` and `y` misses inner points."""
    misses = inner_y.copy()
    for k in range(len(x)):
        others = np.delete(x, k, axis=0)[:, None]
        misses -= y[k] * ((inner_x - others) / (x[k] - others)).prod(axis=0)
    return np.asarray(np.abs(misses).max(axis=0))


def _flanks(
    times: np.ndarray, first: int, last: int, is_suspect: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """Measured rows on either side of a gap; None if there are too few."""
    length = min(4 * (times[last] - times[first]), 2 * _LONGEST_GAP)
    start, end = np.searchsorted(times, [times[first] - length, times[last] + length])
    before = np.arange(first, max(min(start, first - 10), 0) - 1, -1)
    after = np.arange(last, min(max(end, last + 11), len(times)))
    sides = []
    for rows in (before, after):
        measured = rows[~is_suspect[rows]]
        if len(measured) < 4:
            return None
        count = min(len(measured), _FLANK_ROWS)  # They are closest together beside the gap.
        extra = np.linspace(0, 1, count) ** 2 * (len(measured) - count)
        sides.append(measured[np.arange(count) + extra.astype(int)])
    return sides[0], sides[1]


def _inner_rows(first: int, last: int) -> np.ndarray:
    return np.unique(np.linspace(first + 1, last - 1, _INNER_ROWS).round().astype(int))


def _is_fill(
    times: np.ndarray, levels: np.ndarray, first: int, last: int, bridge: Bridge, sag: float
) -> bool:
    """Whether the run between two rows, which is up to `sag` levels off `bridge`, fills a gap."""
    inner = _inner_rows(first, last)
    discord, misfit = bridge.judge(times[inner], levels[inner], _LEEWAY * sag)
    if discord > _MOST_DISCORD or misfit - len(inner) < _MOST_MISFIT:
        return False
    if sag <= _CLEAR_SAG:
        return _is_plain(times, levels, first, last)
    duration, scale = times[last] - times[first], bridge.process.time_scale
    if scale < min(duration, _WAVE_TIME) or _is_at_stop(times, levels, first, last):
        return False
    if scale > max(_SURE_SCALE * duration, _WAVE_TIME):
        return True
    return any(
        _is_corner(times, levels, row, last - first, bridge) for row in (first + 1, last - 1)
    )


def _is_plain(times: np.ndarray, levels: np.ndarray, first: int, last: int) -> bool:
    """Whether a run holds no motion of about one level, which its search would have let pass."""
    rows = slice(first + 1, last)
    since = times[rows] - times[first]
    line = np.polyval(np.polyfit(since, levels[rows], 1), since)
    return bool(np.std(levels[rows] - line) < 1.25 * ROUNDING_NOISE)


def _is_at_stop(times: np.ndarray, levels: np.ndarray, first: int, last: int) -> bool:
    """Whether the run between two rows lies at a level that the motion around it never passes."""
    around = levels[_beside(times, first, last)]
    return np.median(levels[first:last]) in (around.min(), around.max())


def _is_corner(
    times: np.ndarray, levels: np.ndarray, row: int, length: int, bridge: Bridge
) -> bool:
    """Whether the record bends more sharply than `bridge` near `row`, an end of `length` rows."""
    reach = max(length // 4, 1)
    centres = np.unique(np.linspace(row - reach, row + reach, 2 * _FINE_LAGS).astype(int))
    for share, sharpness, slack in _CORNER_TESTS:
        lags = max(length // share, 1) * np.array([[-1], [0], [1]])
        rows = np.clip(centres + lags, 0, len(times) - 1)
        bridged = bridge.at(times[rows].ravel()).reshape(rows.shape)
        allowed = sharpness * _greatest_bend(times[rows], bridged) + slack
        if _greatest_bend(times[rows], levels[rows]) > allowed:
            return True
    return False


def _greatest_bend(times: np.ndarray, levels: np.ndarray) -> float:
    """The furthest that the middle one of any column of three points lies from their chord."""
    share = (times[1] - times[0]) / (times[2] - times[0])
    return float(np.abs(levels[1] - levels[0] - share * (levels[2] - levels[0])).max())


def _beside(times: np.ndarray, first: int, last: int) -> slice:
    """The rows from a few waves before the row `first` to a few after the row `last`."""
    return slice(*np.searchsorted(times, [times[first] - _SEA_TIME, times[last] + _SEA_TIME]))


def _is_amid_waves(times: np.ndarray, levels: np.ndarray, first: int, last: int) -> bool:
    """Whether the motion on both sides of a run is about one level, and on either is waves."""
    around = _beside(times, first, last)
    sides = slice(around.start, first + 1), slice(last, around.stop)
    least, swing = sorted(np.ptp(levels[side]) for side in sides)
    if abs(np.median(levels[sides[0]]) - np.median(levels[sides[1]])) > 0.5 * swing:
        return False
    return least > 5 and any(_has_waves(times[side], levels[side]) for side in sides)


def _has_waves(times: np.ndarray, levels: np.ndarray) -> bool:
    """Whether a stretch of a record goes to and fro, and is not made of long straight runs."""
    travel = np.abs(np.diff(levels[:: max(len(levels) // 40, 1)])).sum()
    if np.ptp(levels) < 5 or travel < 1.2 * np.ptp(levels):
        return False
    runs = np.column_stack(_straight_runs(times, levels))
    is_long = np.ptp(times[runs], axis=1) > _LONGEST_GAP / 2
    return bool(_rows_between(runs[is_long], len(times)).mean() < 0.6)


def _is_far_off(
    times: np.ndarray, levels: np.ndarray, first: int, last: int, bridge: Bridge
) -> bool:
    """Whether a run is no mere calm spell, which the motion on either side would explain."""
    inner = _inner_rows(first, last)
    return bridge.judge(times[inner], levels[inner], 0.0)[1] > _GREAT_MISFIT


def _is_long_fill(times: np.ndarray, levels: np.ndarray, first: int, last: int) -> bool:
    """Whether a long straight run is no rest, and cuts into waves at an angle."""
    quarter = (last - first) // 4
    start, end = first + quarter, last - quarter
    if abs(levels[end] - levels[start]) < 0.5 or _is_at_stop(times, levels, first, last):
        return False
    speed = (levels[end] - levels[start]) / (times[end] - times[start])
    early, late = np.searchsorted(times, [times[first] - 0.6, times[last] + 0.6])
    for rows in (slice(max(min(early, first - 3), 0), first + 1), slice(last, max(late, last + 4))):
        since = times[rows] - times[start]
        bend, slope, offset = np.polyfit(since, levels[rows] - levels[start] - speed * since, 2)
        # This is the square of the speed at which a parabola through them crosses the line.
        if slope**2 - 4 * bend * offset > max(5.0, 0.3 * abs(bend)) ** 2:
            return _is_amid_waves(times, levels, first, last)
    return False
