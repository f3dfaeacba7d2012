"""Find a sensor's noise in a recorded motion, and the even times behind rounded time stamps."""

import math

import numpy as np

from ..limits import SPARSEST_ROWS
from .rounding import Grid, off_chord

_HARMLESS = 0.01  # Noise is left alone if it gives less acceleration than this, in m/s2.
_GREATEST_SHARE = 0.1  # of the record's standard deviation. Above it, the roughness is the motion.
_FEWEST_FLICKERS, _FLICKER_SHARE = 6, 0.008  # More rows than this, plus this share, show a noise.
_MEDIAN_SHARE = 0.6745  # The median size of normal noise, in standard deviations.


def _is_dense_and_even(times: np.ndarray) -> bool:
    spans = np.diff(times)
    gap = np.median(spans)
    return bool(gap <= SPARSEST_ROWS and np.mean(np.abs(spans - gap) < 1e-3 * gap) >= 0.9)


def noise_of(times: np.ndarray, values: np.ndarray) -> float:
    """The standard deviation of the white noise in `values` at even `times`; 0 if it is harmless.

    Differences of a high order leave out a smooth motion. For white noise, two orders agree.
    """
    if not _is_dense_and_even(times):
        return 0.0
    gap = float(np.median(np.diff(times)))
    lower, higher = (
        float(np.median(np.abs(np.diff(values, order))))
        / (_MEDIAN_SHARE * math.sqrt(math.comb(2 * order, order)))
        for order in (4, 8)
    )
    is_white = 0.7 * lower < higher < 1.25 * lower
    return (
        higher if is_white and _HARMLESS * gap**2 < higher < _GREATEST_SHARE * values.std() else 0.0
    )


def flickers(times: np.ndarray, values: np.ndarray, grid: Grid) -> bool:
    """Whether a noise makes `values` at `times` flicker between two levels of their `grid`.

    Rounding alone seldom leaves one row a whole level off the line between its neighbours.
    """
    if not _is_dense_and_even(times):
        return False
    off = off_chord(times, values) / (2 * grid.rounding * grid.resolution)
    off -= np.convolve(off, np.full(7, 1 / 7), "same")
    is_zigzag = (off[1:-1] * off[:-2] < -0.2) & (off[1:-1] * off[2:] < -0.2)
    count = np.count_nonzero(is_zigzag & (np.abs(np.abs(off[1:-1]) - 1.2) < 0.3))
    return bool(count > _FEWEST_FLICKERS + _FLICKER_SHARE * len(off))


def unrounded_times(times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Even times, if `values` were read at those and `times` only round them; otherwise `times`."""
    rows = np.arange(len(times))
    gap, start = np.polyfit(rows, times - times[0], 1)
    even = times[0] + start + gap * rows
    if not 1e-3 * gap < np.abs(times - even).max() < 0.5 * gap:
        return times
    as_even, as_given = (np.abs(off_chord(at, values)).mean() for at in (even, times))
    return even if as_even < 0.9 * as_given else times
