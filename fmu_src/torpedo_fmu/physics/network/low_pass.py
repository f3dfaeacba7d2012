"""Take the stairs out of a coarsely rounded position, at the cost of a short delay.

A filter that does not lag must forecast, and so passes much of the rounding to the acceleration.
This one is Butterworth's low-pass of the fourth order, which delays the motion by 2.6 over its
cutoff and otherwise leaves it as it is. The cutoff rises if more than the rounding is taken out.
"""

import math

from ...runtime.kernel import inlined, kernel
from ...runtime.records import Record
from ..maths.vectors import ZERO, Vec, clamp, dot

ODD, EVEN = 2.613126, 3.414214  # the inner coefficients of Butterworth's polynomial
GENTLE_SNAP = 4.5  # the cutoff settles where this passes within the resolution [m/s4]
SETTLING_TIME = 20.0  # in which it does so [s]
SETTLED_PROGRESS, MOST_PROGRESS = 1.0, 2.0  # limits to the cutoff x the step, settled and ever
ALLOWED_LOSS = 0.3  # the mean square of what is taken out, in squared resolutions
LAG_SHARE = 0.05  # of the lag, which is allowed too, or a rise of the cutoff would feed itself
MOST_EXCESS = 4.0  # a greater loss than this above it raises the cutoff no faster
LOSS_MEMORY = 4.0  # the time over which that mean is taken, times the cutoff
RISE = 0.04  # how quickly the cutoff follows the excess, beside the cutoff itself


class LowPass(Record):
    cutoff: float  # 0 while the filter is not in use [rad/s]
    loss: float  # the recent mean square of what it took out, in squared resolutions
    position: Vec  # [m]
    velocity: Vec  # [m/s]
    acceleration: Vec  # [m/s2]
    jerk: Vec  # [m/s3]


@inlined
def _settled_cutoff(unit: float, interval: float) -> float:
    """The cutoff [rad/s] for a gentle motion, given every `interval` [s] to the nearest `unit`."""
    return min(math.sqrt(math.sqrt(GENTLE_SNAP / unit)), SETTLED_PROGRESS / interval)


@inlined
def start_low_pass(
    low_pass: LowPass, position: Vec, velocity: Vec, acceleration: Vec, unit: float, interval: float
) -> None:
    """Start the filter as if its input had long had its present acceleration.

    Args:
        low_pass: The filter.
        position: The input's estimated position [m].
        velocity: Its velocity [m/s].
        acceleration: Its acceleration [m/s2].
        unit: The length to which it is rounded [m].
        interval: The time between two inputs [s].
    """
    low_pass.cutoff, low_pass.loss = _settled_cutoff(unit, interval), 0.0
    delay = ODD / low_pass.cutoff
    low_pass.velocity = velocity - acceleration * delay
    low_pass.position = position - (velocity + low_pass.velocity) * (0.5 * delay)
    low_pass.acceleration, low_pass.jerk = acceleration, ZERO


@kernel
def advance_low_pass(
    low_pass: LowPass, mean_input: Vec, unit: float, resolution: float, interval: float
) -> None:
    """Advance the filter by the midpoint rule, and adapt its cutoff.

    Args:
        low_pass: The filter.
        mean_input: The mean of the last two inputs [m].
        unit: The length to which the input is rounded [m].
        resolution: The height of its stairs, which is greater if it is also held [m].
        interval: The time between the two inputs [s].
    """
    cutoff, half = low_pass.cutoff, 0.5 * interval
    time, angle = 1.0 / cutoff, cutoff * half
    jerk = low_pass.jerk
    acceleration = low_pass.acceleration + jerk * half
    velocity = low_pass.velocity + acceleration * half
    lag = (velocity * ODD + (acceleration * EVEN + jerk * (ODD * time)) * time) * time
    lost = mean_input - low_pass.position - velocity * half - lag
    lost *= 1.0 / (1.0 + angle * (ODD + angle * (EVEN + angle * (ODD + angle))))
    snap = lost * cutoff**4
    low_pass.jerk += snap * interval
    low_pass.acceleration += (jerk + snap * half) * interval
    low_pass.velocity += (acceleration + snap * half**2) * interval
    low_pass.position += (velocity + snap * half**3) * interval

    scale = resolution**2 + LAG_SHARE**2 * dot(lag, lag)
    progress, loss = cutoff * interval, min(dot(lost, lost) / scale, 4.0 * MOST_EXCESS)
    low_pass.loss += (loss - low_pass.loss) * progress / LOSS_MEMORY
    rise = RISE * clamp(low_pass.loss - ALLOWED_LOSS, 0.0, MOST_EXCESS) * progress
    settling = math.log(_settled_cutoff(unit, interval) / cutoff) * interval / SETTLING_TIME
    low_pass.cutoff = min(cutoff * math.exp(rise + settling), MOST_PROGRESS / interval)
