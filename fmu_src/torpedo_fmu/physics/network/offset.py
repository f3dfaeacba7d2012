"""An offset from an input, which takes up a sudden change in it and then fades gently."""

import math

from ...limits import FADING_ACCELERATION
from ...runtime.kernel import inlined, kernel
from ...runtime.records import Record
from ..maths.vectors import ZERO, Vec, norm

PEAK_SHARE = 0.23  # its greatest acceleration, over its first size times its rate squared
QUICKEST_FADING = 2.0  # [1/s]
FADED = 1e-9  # [m]


class Offset(Record):
    rate: float  # at which it fades, as a triple pole; 0 if there is no offset [1/s]
    position: Vec  # [m]
    velocity: Vec  # [m/s]
    acceleration: Vec  # [m/s2]


@kernel
def add_offset(offset: Offset, position: Vec, velocity: Vec) -> None:
    """Add `position` [m] and `velocity` [m/s] to `offset`."""
    if offset.rate > QUICKEST_FADING:  # A slower rate would carry its hurry far past the input.
        offset.velocity = offset.acceleration = ZERO
    offset.position += position
    offset.velocity += velocity
    size = max(norm(offset.position), FADED)
    offset.rate = min(math.sqrt(FADING_ACCELERATION / (PEAK_SHARE * size)), QUICKEST_FADING)


@inlined
def clear_offset(offset: Offset) -> None:
    """Drop what is left of `offset`."""
    offset.position = offset.velocity = offset.acceleration = ZERO
    offset.rate = 0.0


@inlined
def fit_offset_to_step(offset: Offset, duration: float) -> None:
    """Drop `offset` if it would fade within a step of `duration` [s], which no cubic can follow."""
    if offset.rate * duration > 1.0:
        clear_offset(offset)


@inlined
def fade_offset(offset: Offset, interval: float) -> None:
    """Let `offset` fade for the time `interval` [s]."""
    rate, start = offset.rate, offset.position
    # The offset is a parabola times a decaying exponential.
    slope = offset.velocity + start * rate
    bend = offset.acceleration + (offset.velocity + slope) * rate
    kept = math.exp(-rate * interval)
    position = (start + (slope + bend * (0.5 * interval)) * interval) * kept
    slope = (slope + bend * interval) * kept
    offset.position, offset.velocity = position, slope - position * rate
    offset.acceleration = bend * kept - (slope + offset.velocity) * rate
    if norm(position) + norm(offset.velocity) / rate < FADED:
        clear_offset(offset)


@inlined
def offset_jerk(offset: Offset) -> Vec:
    """The jerk with which `offset` fades [m/s3]."""
    rate = offset.rate
    return (
        offset.acceleration * 3.0 + (offset.velocity * 3.0 + offset.position * rate) * rate
    ) * -rate
