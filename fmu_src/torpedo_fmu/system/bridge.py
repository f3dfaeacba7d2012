"""The likeliest smooth motion through a gap in a record, from the rows on either side of it.

The motion is a steady speed plus a Gaussian process. Its time scale, its size and the noise of the
rows are those that best explain each side alone, so they can tell whether the two sides agree.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

ROUNDING_NOISE = 0.29  # The standard deviation of a rounding error, in levels.
_TIME_SCALES = np.geomspace(0.1, 1.6, 7)  # As shares of the longer side's duration.
_SIZES = np.geomspace(3e-3, 300, 14)  # As shares of the sides' departure from straight lines.
_NOISES = ROUNDING_NOISE * np.array([1, 1.4, 2, 4, 10, 30, 100, 300, 1e3, 1e4])
_LEAST_NOISE = 1e-6  # As a share of the size, which keeps the equations well conditioned.
_CAUTION = 2.0  # The motion in the gap may be this many times the size of that beside it.


class _Process(NamedTuple):
    """A Gaussian process with noise, on top of a steady speed."""

    time_scale: float
    size: float
    noise: float

    def covariance(self, times: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The covariance of the motion at `times` with that at `others`."""
        return self.size**2 * np.exp(-0.5 * ((times[:, None] - others) / self.time_scale) ** 2)

    def fit(self, times: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, float]:
        """The weights of the likeliest motion through `levels` at `times`, and its chi-squared."""
        basis = _bends(times)
        matrix = basis.T @ self.covariance(times, times) @ basis
        matrix += self.noise**2 * np.eye(len(matrix))
        bends = basis.T @ (levels - levels[0])
        weights = np.linalg.solve(matrix, bends)
        return basis @ weights, float(weights @ bends)


@dataclass(frozen=True)
class Bridge:
    """One motion through the rows on both sides of a gap."""

    process: _Process
    times: np.ndarray
    levels: np.ndarray
    weights: np.ndarray
    split: int  # How many of the rows are before the gap.

    def at(self, times: np.ndarray) -> np.ndarray:
        """The likeliest levels at `times`."""
        own = self.process.covariance(self.times, self.times) @ self.weights
        steady = np.polyfit(self.times - self.times[0], self.levels - own, 1)
        swing = self.process.covariance(times, self.times) @ self.weights
        return np.asarray(swing + np.polyval(steady, times - self.times[0]))

    def judge(self, times: np.ndarray, levels: np.ndarray, leeway: float) -> tuple[float, float]:
        """What joining the two sides adds to the chi-squared, and what rows in the gap then add.

        Args:
            times: Of those rows.
            levels: Their levels.
            leeway: The least noise to allow for, since no real motion is quite the process.
        """
        process = self.process._replace(noise=max(self.process.noise, leeway))
        sides = slice(self.split), slice(self.split, None)
        apart = sum(process.fit(self.times[side], self.levels[side])[1] for side in sides)
        _, joined = process.fit(self.times, self.levels)
        _, total = process.fit(np.r_[self.times, times], np.r_[self.levels, levels])
        return joined - apart, total - joined


def _bends(times: np.ndarray) -> np.ndarray:
    """An orthonormal basis for the levels at `times` that a steady speed does not change."""
    steady = np.column_stack([np.ones(len(times)), times - times[0]])
    return np.linalg.qr(steady, mode="complete")[0][:, 2:]


def fit_bridge(
    times: np.ndarray, levels: np.ndarray, before: np.ndarray, after: np.ndarray
) -> Bridge:
    """Fit one motion to the rows on either side of a gap.

    Args:
        times: Of all the record's rows.
        levels: The record, in resolutions.
        before: The rows to fit before the gap.
        after: Those after it.
    """
    scales = _TIME_SCALES * max(np.ptp(times[before]), np.ptp(times[after]))
    spectra, squares = [], []
    for rows in (before, after):
        basis, lags = _bends(times[rows]), times[rows, None] - times[rows]
        shapes = np.exp(-0.5 * (lags / scales[:, None, None]) ** 2)
        spectrum, modes = np.linalg.eigh(basis.T @ shapes @ basis)
        spectra.append(np.maximum(spectrum, 0.0))
        squares.append(((levels[rows] - levels[rows[0]]) @ basis @ modes) ** 2)
    spectrum, square = np.hstack(spectra), np.hstack(squares)
    sizes = _SIZES[:, None] * max(square[0].mean() ** 0.5, _NOISES[0])
    sizes, noises = np.broadcast_arrays(sizes, np.maximum(_NOISES, _LEAST_NOISE * sizes))
    variances = sizes[..., None, None] ** 2 * spectrum + noises[..., None, None] ** 2
    costs = (square / variances + np.log(variances)).sum(axis=-1)
    size, noise, scale = np.unravel_index(costs.argmin(), costs.shape)
    process = _Process(scales[scale], _CAUTION * sizes[size, noise], float(noises[size, noise]))

    rows = np.r_[before, after]
    weights, _ = process.fit(times[rows], levels[rows])
    return Bridge(process, times[rows], levels[rows], weights, len(before))
