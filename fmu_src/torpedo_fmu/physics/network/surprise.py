"""Doubt a signal that suddenly leaves its trend, until its next values show what it has done.

One value cannot tell a corner from a jump, a spike or the onset of noise, and noise would give its
blows before it could be proven. So the signal counts as rough from that value on. It is trusted
again once it is smooth, or has gone on further than any noise would. The signal is a position, or a
velocity, whose units are then per second.
"""

from typing import NamedTuple

from ...runtime.kernel import inlined
from ...runtime.records import Record
from ..maths.vectors import Vec, dot, norm

SURPRISE_RATIO = 4.0  # a jerk of this many times the usual one is a surprise
TURN_WEIGHT = 2.0  # a jerk that reverses counts as this many times its change
USUAL_MEMORY, USUAL_GROWTH = 0.9, 1.5  # the range of the usual jerk's change in one step
CALM_SHARE = 0.05  # a step is calm if it departs by less than this share of the greatest departure
CALM_STEPS, CALM_CORNER_STEPS = 5, 2  # in a row show a smooth signal; fewer will do after a corner
MOST_DOUBTED_STEPS = 16
GOING_ON = 0.7  # a drift from the trend goes on if it keeps this share of its speed
# A steady acceleration shows in the third step: its drift grows by more than this factor, and it
# departs by less than this share of the greatest departure.
SPEEDING_UP, STEADY_SHARE = 1.5, 0.25
WIDEST_NOISE = 0.035  # a drift that goes on beyond this is real [m]


class Reading(NamedTuple):
    """What one more value shows of a signal."""

    interval: float  # since the last value [s]
    velocity: Vec  # over that interval [m/s]
    trend: Vec  # the velocity that the earlier values foretold [m/s]
    acceleration: Vec  # of that trend [m/s2]
    departure: float  # of this value from the parabola through the three before it [m]
    jerk: float  # that would give it [m/s3]
    turn: float  # the change of that jerk, if it has reversed; or 0 [m/s3]
    harmless_jerk: float  # the most that would be no blow [m/s3]


class Surprise(Record):
    steps: int  # for which the signal has been doubted; 0 while it is trusted
    usual_jerk: float  # [m/s3]
    greatest_departure: float  # since the surprise [m]
    calm_steps: int  # in a row, up to now
    duration: float  # since the last value before the surprise [s]
    trend: Vec  # the velocity that the signal would have had without it [m/s]
    acceleration: Vec  # of that trend [m/s2]
    drift: Vec  # the signal's velocity, less the trend [m/s]
    stray: Vec  # the integral of the drift [m]
    goes_on: bool  # whether the drift has done so in every step


@inlined
def _begin(surprise: Surprise, reading: Reading) -> None:
    surprise.steps, surprise.calm_steps, surprise.goes_on = 1, 0, True
    surprise.trend, surprise.acceleration = reading.trend, reading.acceleration
    surprise.drift = reading.velocity - reading.trend
    surprise.stray, surprise.duration = surprise.drift * reading.interval, reading.interval
    surprise.greatest_departure = reading.departure


@inlined
def _is_over(surprise: Surprise, reading: Reading) -> bool:
    """Take a further value of a doubted signal, and return whether it can be trusted again."""
    interval, earlier = reading.interval, surprise.drift
    surprise.steps, surprise.duration = surprise.steps + 1, surprise.duration + interval
    surprise.trend += surprise.acceleration * interval
    surprise.drift = reading.velocity - surprise.trend
    surprise.stray += surprise.drift * interval
    surprise.greatest_departure = max(surprise.greatest_departure, reading.departure)
    is_calm = reading.departure < CALM_SHARE * surprise.greatest_departure
    is_calm |= reading.jerk < surprise.usual_jerk
    surprise.calm_steps = surprise.calm_steps + 1 if is_calm else 0
    growth = dot(surprise.drift, earlier) / (dot(earlier, earlier) + 1e-300)
    surprise.goes_on &= growth > GOING_ON
    is_steady = reading.departure < STEADY_SHARE * surprise.greatest_departure
    is_speeding_up = surprise.steps == 3 and growth > SPEEDING_UP and is_steady
    if surprise.goes_on and (is_speeding_up or norm(surprise.stray) > WIDEST_NOISE):
        surprise.usual_jerk = SURPRISE_RATIO * max(surprise.usual_jerk, reading.jerk)
        return True
    surprise.usual_jerk = (
        reading.jerk if surprise.steps > MOST_DOUBTED_STEPS else surprise.usual_jerk
    )
    is_smooth = surprise.calm_steps >= (CALM_CORNER_STEPS if surprise.goes_on else CALM_STEPS)
    return is_smooth or surprise.steps > MOST_DOUBTED_STEPS


@inlined
def note_surprise(surprise: Surprise, reading: Reading, may_begin: bool) -> None:
    """Take a `reading` of the signal of `surprise`, which may raise a doubt if one `may_begin`."""
    usual, jerk = surprise.usual_jerk, max(reading.jerk, TURN_WEIGHT * reading.turn)
    if surprise.steps > 0:
        surprise.steps = 0 if _is_over(surprise, reading) else surprise.steps
    elif may_begin and jerk > max(reading.harmless_jerk, SURPRISE_RATIO * usual):
        _begin(surprise, reading)
    else:
        most = USUAL_GROWTH * usual + 0.1 * reading.harmless_jerk
        surprise.usual_jerk = min(max(reading.jerk, USUAL_MEMORY * usual), most)
