"""Find the single rows of a record that stand apart from the motion on either side."""

import numpy as np

from ..limits import JUMP_ACCELERATION, LEAP

_LEAST_SPIKE, _OVER_ROUNDING = 1e-3, 1.4  # In metres, and over the most that rounding can give.
_LEAST_SIDE = 0.2  # A spike bends the rows beside it back by half as much, and both alike.
_ROUNDING_MISS, _SMOOTH_MISS = 1.2, 0.15  # Rows nearby miss by these, in stairs and in spikes.
_NEARBY = np.arange(-3, 4)


def find_spikes(times: np.ndarray, values: np.ndarray, stair: float) -> tuple[np.ndarray, ...]:
    """Return the rows that are spikes, and their heights.

    Args:
        times: Of the rows, in seconds.
        values: The record, in metres.
        stair: The range of its rounding errors, in metres.
    """
    misses, gains = _misses(times, values)
    size = np.abs(misses)
    least = JUMP_ACCELERATION * np.gradient(times) ** 2  # A lower peak may be a real motion.
    is_high = size > np.maximum(np.maximum(least, _LEAST_SPIKE), _OVER_ROUNDING * stair * gains)
    is_high[1:] &= (size[1:] < LEAP) & (np.diff(values) != 0)  # A held value is a gap.
    rows = np.flatnonzero(is_high[5:-5]) + 5
    if not rows.size:
        return rows, np.zeros(0)
    rows = rows[size[rows] >= size[rows[:, None] + _NEARBY].max(axis=1)]
    near = rows[:, None] + _NEARBY
    bends = np.gradient(times) * np.pad(np.diff(np.diff(values) / np.diff(times)), 1)
    own = bends[near] - bends[near[:, [0, 1, 5, 6]]].mean(axis=1, keepdims=True)
    sides, squared = -own[:, [2, 4]] * own[:, [3]], own[:, 3] ** 2
    is_pointed = sides.min(axis=1) > np.maximum(_LEAST_SIDE * squared, sides.max(axis=1) / 3)
    rows, near = rows[is_pointed], near[is_pointed]
    left = _misses(times, values - np.bincount(rows, misses[rows], len(values)))[0][near]
    rows = rows[np.abs(left).max(axis=1) < _ROUNDING_MISS * stair + _SMOOTH_MISS * size[rows]]
    return rows, misses[rows]


def _misses(times: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's distance from the cubic through four neighbours, and the most for unit stairs."""
    rows, offsets = np.arange(2, len(times) - 2), (-2, -1, 1, 2)
    since = {offset: times[rows + offset] - times[rows] for offset in offsets}
    misses, gains = np.zeros(len(rows)), np.full(len(rows), 0.5)
    for one in offsets:
        weights = np.prod([since[k] / (since[k] - since[one]) for k in offsets if k != one], axis=0)
        misses += weights * (values[rows] - values[rows + one])
        gains += 0.5 * np.abs(weights)
    return np.pad(misses, 2), np.pad(gains, 2)
