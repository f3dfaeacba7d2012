"""Bridge the straight fills that are too slight to show corners through a log's rounding.

A chord across a brief gap cuts inside the curve of the motion. So it leaves a lone dent in the
smoothed log, and always on that side.
"""

import numpy as np

from ..limits import SPARSEST_ROWS
from .holds import rows_between
from .rounding import Grid, without_rounding
from .series import Series
from .survey import Origin, Survey, is_stop

_SPACING = 0.05  # The log is searched at this spacing, in seconds.
_REACH, _DEGREE = 24, 4  # A dent is measured from a polynomial through this many rows on each side.
_LONGEST_FILL = 0.8  # In seconds.
_SHALLOWEST, _DEEPEST = 0.2, 2.5  # The dents that count, in resolutions.
_BEYOND_ROUNDING = 0.58  # A bridge misses a fill by more than the rounding and this, on one side.
_HARMLESS = 1.5e-3  # No dent of fewer metres counts.
_OVER_USUAL, _USUAL_ROWS = 4.0, 201  # A dent is this many times the median over this many rows.
_MOST_FITS = 4  # Each leaves out the dents that the one before has shown to be more than sags.


def without_sags(
    survey: Survey, values: np.ndarray, grid: Grid, is_measured: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return a record without its rounding and its slight straight fills, and the rows near those.

    Args:
        survey: Of the record.
        values: The record, in metres.
        grid: The levels to which it was rounded.
        is_measured: Which rows to fit.
    """
    times, smooth = survey.times, without_rounding(survey.times, values, grid, is_measured)
    middles = _dents(times, smooth, grid.resolution)[:, None]
    spans = np.searchsorted(times, middles + [-_LONGEST_FILL / 2, _LONGEST_FILL / 2]) - [1, 0]
    spans = spans[[_may_be_gap(survey, *span) for span in spans]]
    for _ in range(_MOST_FITS):
        if not spans.size:
            break
        is_fitted = is_measured & ~rows_between(spans, len(times))
        bridged = without_rounding(times, values, grid, is_fitted)
        misses = (values - bridged) / grid.resolution
        is_sag = [_is_sag(misses[first:last], grid) for first, last in spans]
        if all(is_sag):
            wider = spans + np.diff(spans) // 2 * [-1, 1]
            return bridged, rows_between(np.clip(wider, 0, len(times) - 1), len(times))
        spans = spans[is_sag]
    return smooth, np.zeros(len(times), bool)


def _may_be_gap(survey: Survey, first: int, last: int) -> bool:
    """Whether the rows `first` to `last` are part of a log, and no rest at an end stop."""
    middle, reach = (first + last) // 2, max((last - first) // 6, 1)
    rests = is_stop(survey.times, survey.levels, middle - reach, middle + reach)
    return not rests and survey.origin(first, last) is Origin.LOG


def _is_sag(misses: np.ndarray, grid: Grid) -> bool:
    """Whether rows that miss the motion by so many resolutions do so slightly, and on one side."""
    lesser, greater = sorted([misses.max(), -misses.min()])
    return bool(lesser < grid.rounding + _BEYOND_ROUNDING < greater < _DEEPEST)


def _dents(times: np.ndarray, values: np.ndarray, unit: float) -> np.ndarray:
    """The times at which smoothed `values`, once rounded to `unit`, have a lone dent."""
    from scipy import ndimage

    count = int((times[-1] - times[0]) / _SPACING)
    if count < _USUAL_ROWS or count * _SPACING > SPARSEST_ROWS * len(times):
        return np.zeros(0)
    even, parts = times[0] + _SPACING * np.arange(count), max(len(times) // count, 1)
    offsets = _SPACING * (np.arange(parts) - (parts - 1) / 2) / parts
    curve = Series(times, values).at(even[:, None] + offsets).mean(axis=1)
    terms = np.vander(_SPACING * np.arange(-_REACH, _REACH + 1), _DEGREE + 1, increasing=True)
    level, _, half_bend = (np.correlate(curve, row) for row in np.linalg.pinv(terms)[:3])
    dents = (curve[_REACH:-_REACH] - level) * np.sign(half_bend)
    is_dent = dents == ndimage.maximum_filter1d(np.abs(dents), _REACH + 1)
    is_dent &= (dents > max(_SHALLOWEST * unit, _HARMLESS)) & (dents < _DEEPEST * unit)
    is_dent &= dents < np.abs(half_bend) * (_LONGEST_FILL / 2) ** 2
    if is_dent.any():
        is_dent &= dents > _OVER_USUAL * ndimage.median_filter(np.abs(dents), _USUAL_ROWS)
    return np.asarray(even[_REACH:-_REACH][is_dent])
