"""Find the corners of a record, where its velocity jumps, and the straight runs that they end."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .bridge import ROUNDING_NOISE
from .holds import LONGEST_GAP
from .series import Series

_CLOSEST_ROWS = 0.005  # A denser record is searched at this spacing, in seconds.
_LONGEST_SIDE = 1.0  # The velocity beside a corner is fitted over at most this, in seconds.
# A corner's jump in velocity, as a share of the change of velocity along its two sides. A jump in
# acceleration alone gives up to 0.31, and a round turn gives less than the second number.
_SHARP, _BLUNT = 0.35, 0.2
_MISSING_ROWS, _MISSING_TIME = 3.5, 0.3  # A span of more rows, and more seconds, has rows missing.
_SHORT_FILL = 0.8  # Beside a long run, one of more seconds than this is a suspect too.
_NOISE_BOUND = 4.0  # Noise mimics a corner of less than this many of its standard deviations.
_STAIR_BOUND = 0.75  # Slow stairs mimic one of less than this share of the worst that errors can.


class Corners(NamedTuple):
    """The corners of a record, in order of time."""

    rows: np.ndarray
    jumps: np.ndarray  # Of the velocity, in levels a second.
    margins: np.ndarray  # By how many rows each may be misplaced.


def find_corners(times: np.ndarray, levels: np.ndarray, caution: ArrayLike) -> Corners:
    """Find where parabolas through the rows on either side meet at an angle.

    Short parabolas place a corner best, and longer ones find those that the rounding hides.

    Args:
        times: Of the rows, in seconds.
        levels: The record, in resolutions.
        caution: For all rows or for each. At 1, rounding and noise are not taken for corners.
    """
    from scipy.ndimage import maximum_filter1d

    times = times - times[0]
    step = max(float(np.median(np.diff(times))), _CLOSEST_ROWS, times[-1] / (4 * len(times)))
    even = np.linspace(0.0, times[-1], max(round(times[-1] / step), 5) + 1)
    if len(even) != len(times) or not np.allclose(even, times, 0.0, 1e-6):
        levels = Series(times, levels).at(even)
    # The curve across missing rows is only a guess, so no corner is sought beside it.
    spans = np.diff(times)[np.searchsorted(times[1:-1], even)]
    is_missing = spans > max(_MISSING_ROWS * step, _MISSING_TIME)
    # That curve also magnifies the errors of uneven rows.
    bound = np.interp(even, times, np.broadcast_to(caution, times.shape))
    bound *= 1 + np.median(np.abs(spans / np.median(spans) - 1))
    noise = max(float(np.median(np.abs(np.diff(levels, 4)))) / 5.6, ROUNDING_NOISE)
    jumps, sides, may_be_sharp = np.zeros(len(even)), np.zeros(len(even)), np.ones(len(even), bool)
    side = 2
    while side == 2 or (side * step < _LONGEST_SIDE and 2 * side < len(even)):
        x = np.linspace(-1, 1, 2 * side + 1)
        terms = [x**0, x, np.abs(x) / 2, x**2 * (x < 0) / 2, x**2 * (x > 0) / 2]
        weights = np.linalg.pinv(np.column_stack(terms))[2:]
        angle, before, after = (np.pad(np.correlate(levels, row), side) for row in weights)
        spread, worst = noise * np.linalg.norm(weights[0]), 0.5 * np.abs(weights[0]).sum()
        least = bound * np.hypot(_NOISE_BOUND * spread, _STAIR_BOUND * worst)
        size, bends = np.abs(angle), np.abs(before) + np.abs(after)
        excess = size - _SHARP * bends
        is_new = may_be_sharp & (size > least) & (excess > 0.4 * least)
        # Each corner also shows, more faintly, in the rows around it.
        is_new &= excess == maximum_filter1d(excess, 2 * side - 1)
        is_new &= size > (0.6 if side == 2 else 0.85) * maximum_filter1d(size, 2 * side - 1)
        is_new &= ~maximum_filter1d((jumps != 0) | is_missing, 2 * side + 1)
        jumps[is_new], sides[is_new] = angle[is_new] / (side * step), side
        # A quick turn that is round under these parabolas would look sharp under longer ones.
        may_be_sharp &= maximum_filter1d(size + 0.5 * least > _BLUNT * bends, 3)
        side = side * 3 // 2
    at, numbers = even[jumps != 0], np.arange(len(times))
    rows, ahead = (np.interp(at + step * k, times, numbers) for k in (0, sides[jumps != 0] / 3))
    return Corners(np.rint(rows).astype(int), jumps[jumps != 0], np.ceil(ahead - rows).astype(int))


def cornered_runs(times: np.ndarray, levels: np.ndarray, corners: Corners) -> np.ndarray:
    """The first and last rows of each straight run that is the likely cause of some `corners`.

    That is the longer of the two runs that meet at a corner, and any run between two corners.
    The record has `levels`, in resolutions, at `times`.
    """
    runs = []
    for row, margin in zip(corners.rows, corners.margins, strict=True):
        pair = [_run_from(times, levels, row, margin, direction) for direction in (-1, 1)]
        durations = np.ptp(times[pair], axis=1)
        least = durations.max() if durations.max() <= LONGEST_GAP else _SHORT_FILL
        for (start, end), is_longer in zip(pair, durations >= least, strict=True):
            length, direction = abs(end - start), np.sign(end - start)
            # A run goes on past its other corner until the motion has left it by a level.
            near = np.sort([end - direction * (length // 3), end + direction])
            others = corners.rows[slice(*np.searchsorted(corners.rows, near + [0, 1]))]
            if others.size:
                end = start + direction * min(np.abs(others - start).min(), length)
            if abs(end - start) > 1 and (others.size or is_longer):
                runs.append(sorted((start, end)))
    first, last = np.array(sorted(runs), int).reshape(-1, 2).T
    # A held value's run ends at the next reading, unless the motion simply resumes from there.
    changes = np.append(np.diff(levels), [0.0, 0.0])
    moves = np.append(np.flatnonzero(changes), len(times) - 1)
    held = moves[np.searchsorted(moves, (first + last) // 2)]
    leap, onward = changes[held], changes[held + 1]
    is_leap = np.abs(leap - 0.5 * onward) > 0.8 * np.abs(onward) + 1.5
    return np.column_stack([first, np.maximum(last, held + is_leap)])


def _run_from(
    times: np.ndarray, levels: np.ndarray, row: int, margin: int, direction: int
) -> tuple[int, int]:
    """The near and far ends of the straight run that starts within `margin` rows of `row`."""
    offsets = np.unique([0, 1, margin // 2, margin])
    starts = np.clip(row + direction * offsets, 0, len(times) - 1)
    reaches = offsets + [_straight_rows(times, levels, start, direction) for start in starts]
    best = np.argmax(reaches >= 0.8 * reaches.max())
    return starts[best], int(np.clip(row + direction * reaches[best], 0, len(times) - 1))


def _straight_rows(times: np.ndarray, levels: np.ndarray, row: int, direction: int) -> int:
    """How many rows beyond `row` are within one level of a straight line through it."""
    count = 64
    while True:
        at, values = (column[row::direction][:count] for column in (times, levels))
        span, rise = np.abs(at[1:] - at[0]), values[1:] - values[0]
        lowest = np.maximum.accumulate((rise - 0.999) / span)
        straight = np.count_nonzero(lowest <= np.minimum.accumulate((rise + 0.999) / span))
        if straight < count - 1:
            return int(straight)
        count *= 4
