"""Take the rounding out of a recorded motion, whose differences would be blows to a stiff line."""

from typing import NamedTuple

import numpy as np

_COARSEST, FINEST = 0.2, 1e-5  # The resolutions that count, in metres.
_GUESSES = np.geomspace(_COARSEST, FINEST, 60)
_SAMPLE = 3000  # The resolution is estimated from at most this many rows.
_LEAST_AGREEMENT = 0.5  # The mean cosine of the changes' phases on a grid: 1 on it, 0 by chance.
_LEAST_SHARE = 0.15  # A grid must account for this share of the rows at which a record bends.
_SMOOTHING_TIME = 1.0  # The smoothing starts at this time scale, in seconds, and then shortens.
_CLOSEST_KNOTS = 0.02  # In seconds. Closer ones cost precision, so only quick motion gets them.
_HEAVIEST, _LIGHTEST = 2e10, 1e-4  # The range of the penalty's weight, with knots a unit apart.
_MOST_FITS = 18
_BIAS = 0.15  # The curve may stray from the motion by about this many resolutions.
_FARTHEST = 0.5  # No value moves by more than its rounding and this many resolutions.
_FARTHEST_IF_HELD, _BRIEF_REPEAT = 2.0, 0.6  # Or this many, if it repeats for less than this time.


class Grid(NamedTuple):
    """The levels to which a record was rounded."""

    resolution: float  # The distance between them, in metres.
    rounding: float  # The largest error of a value, in resolutions: 0.5, or more if rounded twice.


def without_rounding(
    times: np.ndarray, values: np.ndarray, grid: Grid, is_measured: np.ndarray
) -> np.ndarray:
    """Return the smoothest values that differ from a record by about its rounding.

    Args:
        times: Of the rows, in seconds.
        values: The record, in metres.
        grid: The levels to which it was rounded.
        is_measured: Which rows to fit. The curve bridges the rest.
    """
    gap = float(np.median(np.diff(times)))
    times, levels = times - times[0], (values - values[0]) / grid.resolution
    leeway = np.where(_may_be_held(times, levels), _FARTHEST_IF_HELD, _FARTHEST)
    farthest = grid.rounding + leeway
    for spacing in sorted({gap, max(gap, _CLOSEST_KNOTS)}, reverse=True):
        scale = max(_SMOOTHING_TIME / spacing, 2.0)
        moves = _smooth(times / spacing, levels, is_measured, grid.rounding, leeway, scale) - levels
        if (np.abs(moves) <= farthest)[is_measured].all():
            break
    moves = np.where(is_measured, np.clip(moves, -farthest, farthest), moves)
    return np.asarray(values + grid.resolution * moves)


def _may_be_held(times: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Which rows repeat a value for much longer than those around it, as a brief gap would."""
    is_new = np.diff(levels, prepend=np.nan) != 0
    dwells = np.diff(times[is_new], append=times[-1])
    around = np.maximum(np.r_[np.inf, dwells[:-1]], np.r_[dwells[1:], np.inf])
    rises = np.diff(levels[is_new], prepend=levels[0], append=levels[-1])
    is_stall = (rises[:-1] * rises[1:] > 0) & (dwells > 1.9 * around) & (dwells < _BRIEF_REPEAT)
    return np.asarray(~is_new & is_stall[np.cumsum(is_new) - 1])


def off_chord(times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """How far each inner row of `values` at `times` is off the line between its neighbours."""
    share = (times[1:-1] - times[:-2]) / (times[2:] - times[:-2])
    return values[1:-1] - values[:-2] - share * (values[2:] - values[:-2])


def grid_of(times: np.ndarray, values: np.ndarray) -> Grid | None:
    """The coarsest grid on which most changes of `values` at `times` lie, if they show stairs.

    Only the changes on either side of a bend count. Those of a rounded record differ by whole
    resolutions, whereas those of an exact one pass through every fraction in between.
    """
    changes, offsets = np.diff(values), np.append(off_chord(times, values), 0.0)
    rows = np.flatnonzero(np.abs(np.diff(changes)) > FINEST / 2)
    if len(rows) > _SAMPLE:  # A regular stride could fall in step with a periodic motion.
        rows = np.random.default_rng(0).choice(rows, _SAMPLE, replace=False)
    pairs = np.array([changes[rows], changes[rows + 1]])
    bends = np.abs(pairs[1] - pairs[0])
    lengths = np.concatenate([bends, np.abs(pairs).ravel()])
    sixths = np.abs(np.diff(values, 6))
    roughness, at_bends = sixths.max(), sixths[np.clip(rows - 2, 0, len(sixths) - 1)]
    zigzags = np.abs([offsets[rows], offsets[rows + 1]])[:, offsets[rows] * offsets[rows + 1] < 0]

    # No grid far above this could pass the tests below, so an exact record costs little.
    coarsest = min(roughness / 4, 8 * zigzags.min(axis=0).max(initial=0.0))
    for guess in _GUESSES[coarsest > _GUESSES]:
        near = bends[np.abs(bends / guess - 1) < 0.3]
        if not near.size:
            continue
        resolution = _refined(float(np.median(near)), lengths)
        # A stair leaves two rows half a resolution off their chords, and a sixth difference of ten.
        has_stair = (np.abs(zigzags / resolution - 0.5) < 0.25).all(axis=0).any()
        counts = np.rint(pairs / resolution)
        misses = (pairs / resolution - counts)[:, counts[0] != counts[1]]
        moving = misses[pairs[:, counts[0] != counts[1]] != 0]  # A rest lies on any grid.
        if (
            0.99 * FINEST < resolution < 1.01 * _COARSEST
            and has_stair
            and roughness > 8 * resolution
            # One corner is as rough as that, but rounding is rough wherever the record bends.
            and np.quantile(at_bends, 0.7) > 3 * resolution
            and misses.size >= _LEAST_SHARE * pairs.size
            # A few changes could agree by chance, so they must agree more closely.
            and np.cos(2 * np.pi * moving).mean()
            > np.clip(4.5 / moving.size**0.5, _LEAST_AGREEMENT, 0.97)
        ):
            return Grid(resolution, 0.5 + float(np.quantile(np.abs(misses), 0.75)))
    return None


def _refined(resolution: float, lengths: np.ndarray) -> float:
    """Fit `resolution` to ever longer `lengths`, leaving out those that are far from a multiple."""
    for most in 2 ** np.arange(11):
        counts = np.rint(lengths / resolution)
        counts[(counts > most) | (np.abs(lengths / resolution - counts) > 0.35)] = 0.0
        if counts.any():
            resolution = float((counts * lengths).sum() / (counts * counts).sum())
    return resolution


def _smooth(
    times: np.ndarray,
    levels: np.ndarray,
    is_measured: np.ndarray,
    rounding: float,
    leeway: np.ndarray,
    scale: float,
) -> np.ndarray:
    """Fit a cubic spline with a penalty on its jerk, which is eased wherever the spline strays.

    The true motion is never further than `rounding` from a row. So the spline strays only where
    its errors exceed that, however the rounding errors happen to fall.

    Args:
        times: From zero, in units of the distance between knots.
        levels: The record, in resolutions.
        is_measured: Which rows the spline is to fit.
        rounding: The largest error of a row, in resolutions.
        leeway: How much further than that the spline may pass from each row.
        scale: The longest time over which to smooth, in the unit of `times`.
    """
    from scipy import interpolate, linalg, ndimage, sparse

    inner, cells = np.unique(np.rint(times), return_inverse=True)
    inner[-1] = times[-1]
    if len(inner) < 4:
        return levels
    knots = np.r_[-3.0:0.0, inner, inner[-1] + np.arange(1, 4)]
    basis = interpolate.BSpline.design_matrix(times, knots, 3, extrapolate=True)
    count, spans = basis.shape[1], len(inner) - 1
    cells = np.minimum(cells, spans - 1)
    fitted = sparse.diags_array(is_measured.astype(float)) @ basis
    normal = fitted.T @ fitted
    data_bands = np.array([np.pad(normal.diagonal(k), (0, k)) for k in range(4)])
    jerk = sparse.eye_array(count, format="csr")
    for degree in (3, 2, 1):
        widths = knots[4 : 3 + degree + spans] - knots[4 - degree : 3 + spans]
        jerk = sparse.diags_array(degree / widths) @ (jerk[1:] - jerk[:-1])
    stencil = [jerk.diagonal(k) for k in range(4)]

    window = 2 * round(min(scale, spans)) + 1
    rows_near = ndimage.uniform_filter1d(np.bincount(cells, is_measured, spans), window)
    # A steady bias leaves a mean squared excess of a third of its cube. A lone row is allowed more.
    allowed = _BIAS**3 / 3 * rows_near + 2 * _BIAS**2 / window
    heaviest = min(scale**6, _HEAVIEST) * len(times) / spans * np.diff(inner)
    easing = np.zeros(spans)  # In powers of ten.
    misfit = np.full(spans, np.inf)
    coefficients = np.interp(knots[2:-2], times, levels)
    errors = levels - basis @ coefficients
    for _ in range(_MOST_FITS):
        weights = np.maximum(heaviest * 10.0**-easing, _LIGHTEST)
        bands = data_bands.copy()
        for i in range(4):
            weighted = weights * stencil[i]
            for k in range(4 - i):
                bands[k, i : i + spans] += weighted * stencil[i + k]
        # Solving for a correction keeps the precision under a heavy penalty.
        slope = fitted.T @ errors - jerk.T @ (weights * (jerk @ coefficients))
        coefficients += linalg.solveh_banded(bands, slope, lower=True, check_finite=False)
        errors = levels - basis @ coefficients

        excess = np.maximum(np.abs(errors) - rounding, 0.0) * is_measured
        excess *= _FARTHEST / leeway
        squares = np.bincount(cells, excess**2, spans)
        earlier, misfit = misfit, ndimage.uniform_filter1d(squares, window, mode="constant")
        # A small excess that easing does not halve is no bias, but a crest just over a level.
        strays = (misfit > allowed) & (misfit < earlier / 2)
        strays[cells[excess > _FARTHEST]] = True
        if not (strays & (weights > _LIGHTEST)).any():
            break
        around = ndimage.maximum_filter1d(strays.astype(float), 2 * window + 1)
        easing += ndimage.uniform_filter1d(around, 2 * window + 1)
    return levels - errors
