"""Keep the rounding and noise of a recorded velocity from the line, whose end would follow them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..limits import SPARSEST_ROWS
from .motion_record import is_record
from .series import Series

_HARMLESS = 1e-3  # Less roughness than this is left alone, in m/s.
_ROUGHER = 3.0  # So is less than this many times that of the position's rate.
_USUAL_ROWS = 0.8  # Roughness is judged by this share of the rows, so corners do not count.
_FOURTH_DIFFERENCE = 10.7  # of white noise, for that share, in standard deviations.
# The two agree to within this many times the roughness, plus this share of the velocity's swing.
_ROUGH_LEEWAY, _SWING_LEEWAY = 4.0, 0.3


def recorded_velocity(
    velocity: Series, position: Series, port: str, warn: Callable[[str], object]
) -> Series:
    """Return `velocity`, or the rate of `position` if that is the same motion and far smoother.

    Args:
        velocity: One component of the velocity of a line's end.
        position: The same coordinate of its position, without its own rounding and noise.
        port: The input that `velocity` drives, for the message.
        warn: Is told if it is replaced.
    """
    is_logged = is_record(velocity) and is_record(position) and position.interpolation != "step"
    if velocity.derivative or not is_logged:
        return velocity
    spacing, finest = (np.median(np.diff(series.times)) for series in (position, velocity))
    if spacing > max(1.01 * finest, SPARSEST_ROWS):  # The velocity tells what lies between rows.
        return velocity
    rate = replace(position, interpolation="smooth").rate()
    start, end = position.times[[0, -1]]
    is_shared = (start <= velocity.times) & (velocity.times < end)
    given, found = velocity.values[is_shared], rate.at(velocity.times[is_shared])
    roughness = _roughness(given)
    if roughness < max(_HARMLESS, _ROUGHER * _roughness(found)):
        return velocity
    if np.std(given - found) > _ROUGH_LEEWAY * roughness + _SWING_LEEWAY * given.std():
        return velocity
    warn(
        f"{port}: {velocity.source} is rough by about {roughness:.1g} m/s from row to row, so the "
        "rate of the position was followed in its place"
    )
    return rate


def _roughness(values: np.ndarray) -> float:
    """The standard deviation of the white noise that would make `values` as rough as they are."""
    if len(values) < 5:
        return 0.0
    return float(np.quantile(np.abs(np.diff(values, 4)), _USUAL_ROWS)) / _FOURTH_DIFFERENCE
