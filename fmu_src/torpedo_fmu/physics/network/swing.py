"""Estimate a smooth motion from a rounded position, with no delay.

Along each axis the motion is taken to swing about a level, as a vessel does in waves. A filter of
position, velocity and acceleration corrects that forecast, and learns the frequency, which is zero
for a steady speed or acceleration. The better it forecasts, the less it needs of each new value,
and so the less of the rounding it passes. It is kept just quick enough to stay near the input.
A low-pass would pass less still, but only by delaying the motion by tens of stairs.
"""

import math

from ...runtime.kernel import inlined, kernel
from ...runtime.records import Record
from ..maths.vectors import ZERO, Vec, clamp, norm

GENTLE_JERK = 0.185  # the filter is never too slow to follow this within the resolution [m/s3]
STEADY_ERROR = 0.15  # the filter's rate holds at this squared error, in squared resolutions
# Its poles, over its rate: a real one, and a pair. Between these two values of the rate x the step,
# they move to -1, since a filter that is nearly as quick as its input would ring.
REAL_POLE, PAIR_DECAY, PAIR_FREQUENCY = 1.8, 0.17, 1.15
SLOW_PROGRESS, QUICK_PROGRESS = 0.7, 1.6
# They also do so for a while after a sudden change, which shows as a squared error above this.
SUDDEN_ERROR, CALMING = 1.3, 0.25  # the second is the rate of forgetting it, over the filter's
LEARNING_TIME = 20.0  # over which the frequency is found [s]
LEAST_SPEED = 0.5  # a slower motion tells nothing of it [resolutions/s]
MOST_PHASE = 0.77  # of the swing in one step [rad]


class Swing(Record):
    rate: float  # of the filter; 0 while it is not in use [1/s]
    upset: float  # the recent squared error beyond SUDDEN_ERROR, in squared resolutions
    position: Vec  # [m]
    velocity: Vec  # [m/s]
    acceleration: Vec  # [m/s2]
    squared_speed: Vec  # the recent mean, along each axis [m2/s2]
    return_work: Vec  # that of the velocity times the jerk which opposes it [m2/s4]
    squared_frequency: Vec  # the second over the first [1/s2]


@inlined
def _by_axis(a: Vec, b: Vec) -> Vec:
    return Vec(a.x * b.x, a.y * b.y, a.z * b.z)


@inlined
def swing_jerk(swing: Swing) -> Vec:
    """The jerk that is forecast for `swing` [m/s3]."""
    return -_by_axis(swing.squared_frequency, swing.velocity)


@inlined
def start_swing(swing: Swing, position: Vec, velocity: Vec, acceleration: Vec) -> None:
    """Start `swing` from this `position` [m], `velocity` [m/s] and `acceleration` [m/s2]."""
    swing.position, swing.velocity, swing.acceleration = position, velocity, acceleration
    swing.upset = 0.0


@inlined
def forget_frequency(swing: Swing) -> None:
    """Let `swing` forecast a steady acceleration, and learn its frequency anew."""
    swing.squared_speed = swing.return_work = swing.squared_frequency = ZERO


@inlined
def _forecast(swing: Swing, interval: float) -> None:
    """Let `swing` go on for the time `interval` [s], by the series of its sine and cosine."""
    phase = swing.squared_frequency * (interval * interval)  # squared
    phase_squared = _by_axis(phase, phase)
    sine = (Vec(1.0, 1.0, 1.0) - phase * (1 / 6) + phase_squared * (1 / 120)) * interval
    versine = (Vec(0.5, 0.5, 0.5) - phase * (1 / 24) + phase_squared * (1 / 720)) * interval**2
    velocity, acceleration, jerk = swing.velocity, swing.acceleration, swing_jerk(swing)
    gained = _by_axis(velocity, sine) + _by_axis(acceleration, versine)
    swing.position += gained
    swing.velocity += _by_axis(acceleration, sine) + _by_axis(jerk, versine)
    swing.acceleration -= _by_axis(swing.squared_frequency, gained)


@inlined
def _gains(progress: float, upset: float) -> tuple[float, float, float]:
    """The shares of an error that go to the position, its change in a step, and the change of that.

    `progress` is the filter's rate times the step, and `upset` is that of `Swing`.
    """
    slow = clamp((QUICK_PROGRESS - progress) / (QUICK_PROGRESS - SLOW_PROGRESS), 0.0, 1.0)
    slow /= 1.0 + upset
    real = 1.0 - math.exp(-progress * (1.0 + slow * (REAL_POLE - 1.0)))
    kept = math.exp(-progress * (1.0 + slow * (PAIR_DECAY - 1.0)))
    angle = slow * PAIR_FREQUENCY * progress
    along, across = 1.0 - kept * math.cos(angle), kept * math.sin(angle)
    pair = along * along + across * across
    products, product = pair + 2.0 * along * real, pair * real
    return real + 2.0 * along - products + product, products - 1.5 * product, product


@inlined
def learn_frequency(
    swing: Swing, velocity: Vec, jerk: Vec, resolution: float, interval: float
) -> None:
    """Fit the frequency to one more step of the motion.

    Args:
        swing: The estimate, which need not have been started.
        velocity: That of the motion [m/s].
        jerk: That of the motion [m/s3].
        resolution: The length below which a motion may be noise [m].
        interval: The length of the step [s].
    """
    share = interval / (interval + LEARNING_TIME * (1.0 + swing.upset))
    swing.squared_speed += (_by_axis(velocity, velocity) - swing.squared_speed) * share
    swing.return_work -= (_by_axis(jerk, velocity) + swing.return_work) * share
    work, speed, least = swing.return_work, swing.squared_speed, (LEAST_SPEED * resolution) ** 2
    most = (MOST_PHASE / interval) ** 2
    swing.squared_frequency = Vec(
        clamp(work.x / (speed.x + least), 0.0, most),
        clamp(work.y / (speed.y + least), 0.0, most),
        clamp(work.z / (speed.z + least), 0.0, most),
    )


@kernel
def follow_swing(
    swing: Swing, position: Vec, resolution: float, adaptation: float, interval: float
) -> None:
    """Bring the estimate up to a new input.

    Args:
        swing: An estimate that has been started.
        position: The input [m].
        resolution: The height of its stairs [m].
        adaptation: How quickly the filter's rate follows its error, beside that rate itself.
        interval: The time since the last input [s].
    """
    slowest, earlier = (GENTLE_JERK / resolution) ** (1 / 3), swing.acceleration
    swing.rate = swing.rate if swing.rate > 0.0 else slowest
    _forecast(swing, interval)
    error, progress = position - swing.position, swing.rate * interval
    # A quick filter's forecast has rounding of its own, which must not make it quicker still.
    squared = (norm(error) / resolution) ** 2 * math.exp(-3.0 * progress)
    swing.upset = max(squared - SUDDEN_ERROR, swing.upset * math.exp(-CALMING * progress))
    rate = swing.rate * math.exp(min(adaptation * min(squared - STEADY_ERROR, 6.0) * progress, 1.0))
    swing.rate = clamp(rate, min(slowest, 2.0 / interval), 2.0 / interval)
    first, second, third = _gains(swing.rate * interval, swing.upset)
    swing.position += error * first
    swing.velocity += error * (second / interval)
    swing.acceleration += error * (third / (interval * interval))
    jerk = (swing.acceleration - earlier) * (1.0 / interval)
    learn_frequency(swing, swing.velocity, jerk, resolution, interval)
