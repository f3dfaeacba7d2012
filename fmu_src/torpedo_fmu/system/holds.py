"""Find the values that a logger held through a gap, by the leap with which they catch up."""

import numpy as np

LONGEST_GAP = 3.5  # The motion through a longer gap is unknown, in seconds.
_STRONGEST_JERK = 1.5  # A hold's leap must suit the speeds beside it to within this, in m/s3.
_BRIEF_HOLD = 0.5  # A longer hold takes more proof, in seconds.


def rows_between(spans: np.ndarray, count: int) -> np.ndarray:
    """Which of `count` rows lie strictly between the two rows of any of the `spans`."""
    starts = np.bincount(spans[:, 0] + 1, minlength=count)
    return np.cumsum(starts - np.bincount(spans[:, 1], minlength=count)) > 0


def is_motion(changes: np.ndarray) -> np.ndarray:
    """Which `changes` of level are motion: a schedule's steps stand alone, and exceed a level."""
    has_changed = np.pad(changes != 0, 1)
    is_joined = has_changed[:-2] | has_changed[2:]
    return np.asarray(has_changed[1:-1] & (is_joined | (np.abs(changes) < 1.5)))


def find_holds(times: np.ndarray, levels: np.ndarray, unit: float) -> np.ndarray:
    """The rows on either side of each value that is held amid a motion, and then catches up.

    Args:
        times: Of the rows, in seconds.
        levels: The record, in units of `unit`.
        unit: Its resolution, in metres.
    """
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
    # In a dense log, the nearest changes may be the leaps of other holds that touch this one.
    reach = np.where(spans[row] < _BRIEF_HOLD / 2, 7, 4)
    is_hold = (
        (np.abs(leap) > 1.5)
        & (catches_up | is_notch)
        & (count[index] - count[np.maximum(index - reach, 0)] >= fewest)
        & (
            count[np.minimum(index + 1 + reach, len(moves))] - count[index + 1]
            >= np.minimum(fewest, len(times) - 3 - row)
        )
        & (times[moves[index + 1]] - times[row] < LONGEST_GAP)
    )
    holds = np.column_stack([first, row + 1])[is_hold]

    # A leap that the motion on either side does not account for is a jump of the whole record.
    is_measured = ~rows_between(holds, len(times))
    start, end = times[holds.T]
    ends = np.interp([2 * start - end, 2 * end - start], times[is_measured], levels[is_measured])
    leap = leap[is_hold]
    surplus = np.abs(1.5 * leap - 0.5 * (ends[1] - ends[0]))
    bent = 0.5 * _STRONGEST_JERK * (end - start) ** 3 / unit
    return np.asarray(holds[surplus < np.maximum(np.maximum(0.5 * np.abs(leap), 2.5), bent)])
