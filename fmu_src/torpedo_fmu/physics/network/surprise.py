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
QUICK_SHARE = 0.5  # one of a quick swing is smooth if its departure changes by less than this share
SMOOTH_STEPS, CALM_STEPS = 5, 2  # so many smooth steps end a doubt, or calm ones after a corner
CORNER_STEPS = 5  # a corner is known within these
# A doubt lasts no longer than this, unless the jerk reverses as often as that of noise does.
MOST_DOUBTED_STEPS, STEPS_PER_TURN = 16, 3
GOING_ON = 0.7  # a drift from the trend goes on if it keeps this share of its speed
# A steady acceleration shows in the third step: its drift grows by more than this factor, and it
# departs by less than this share of the greatest departure.
SPEEDING_UP, STEADY_SHARE = 1.5, 0.25


class Reading(NamedTuple):
    """What one more value shows of a signal."""

    interval: float  # since the last value [s]
    velocity: Vec  # over that interval [m/s]
    trend: Vec  # the velocity that the earlier values foretold [m/s]
    acceleration: Vec  # of that trend [m/s2]
    departure: float  # of this value from the parabola through the three before it [m]
    jerk: float  # that would give it [m/s3]
    jerk_change: float  # since the last value [m/s3]
    has_turned: bool  # whether the jerk has reversed
    harmless_jerk: float  # the most that would be no blow [m/s3]


class Surprise(Record):
    widest_noise: float  # a drift that goes on beyond this is real [m]
    steps: int  # for which the signal has been doubted; 0 while it is trusted
    usual_jerk: float  # [m/s3]
    greatest_departure: float  # since the surprise [m]
    turns: int  # of the jerk since then
    calm_steps: int  # in a row, up to now
    smooth_steps: int  # likewise
    swing: float  # the greatest departure of those smooth steps [m]
    duration: float  # since the last value before the surprise [s]
    trend: Vec  # the velocity that the signal would have had without it [m/s]
    acceleration: Vec  # of that trend [m/s2]
    drift: Vec  # the signal's velocity, less the trend [m/s]
    corner: float  # its size soon after the surprise, before the trend grew stale [m/s]
    stray: Vec  # the integral of the drift [m]
    goes_on: bool  # whether the drift has done so in every step, and may be a corner's


@inlined
def _begin(surprise: Surprise, reading: Reading) -> None:
    surprise.steps, surprise.calm_steps, surprise.goes_on = 1, 0, True
    surprise.smooth_steps = surprise.turns = 0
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
    surprise.goes_on &= surprise.steps <= CORNER_STEPS
    if surprise.steps <= CORNER_STEPS:
        surprise.corner = norm(surprise.drift)
    surprise.greatest_departure = max(surprise.greatest_departure, reading.departure)
    is_calm = reading.departure < CALM_SHARE * surprise.greatest_departure
    is_calm |= reading.jerk < surprise.usual_jerk
    surprise.calm_steps = surprise.calm_steps + 1 if is_calm else 0
    change = reading.departure * reading.jerk_change / (reading.jerk + 1e-300)
    surprise.swing = max(reading.departure, surprise.swing if surprise.smooth_steps > 0 else 0.0)
    is_swing = is_calm or change < QUICK_SHARE * surprise.swing
    surprise.smooth_steps = surprise.smooth_steps + 1 if is_swing else 0
    growth = dot(surprise.drift, earlier) / (dot(earlier, earlier) + 1e-300)
    surprise.goes_on &= growth > GOING_ON
    is_steady = reading.departure < STEADY_SHARE * surprise.greatest_departure
    is_speeding_up = surprise.steps == 3 and growth > SPEEDING_UP and is_steady
    is_real = surprise.goes_on and (is_speeding_up or norm(surprise.stray) > surprise.widest_noise)
    is_smooth = surprise.smooth_steps >= SMOOTH_STEPS
    is_smooth |= surprise.goes_on and surprise.calm_steps >= CALM_STEPS
    surprise.turns += reading.has_turned
    is_smooth |= surprise.steps > max(MOST_DOUBTED_STEPS, STEPS_PER_TURN * surprise.turns)
    if is_real or is_smooth:
        # A quick motion may be far from its greatest jerk just now.
        jerk = SURPRISE_RATIO * max(reading.jerk, reading.jerk_change)
        jerk = reading.jerk if is_speeding_up else jerk  # Noise can look like that by chance.
        surprise.usual_jerk = max(surprise.usual_jerk, jerk)
        return True
    return False


@inlined
def note_surprise(surprise: Surprise, reading: Reading, may_begin: bool) -> None:
    """Take a `reading` of the signal of `surprise`, which may raise a doubt if one `may_begin`."""
    usual = surprise.usual_jerk
    jerk = max(reading.jerk, TURN_WEIGHT * reading.jerk_change * reading.has_turned)
    if surprise.steps > 0:
        surprise.steps = 0 if _is_over(surprise, reading) else surprise.steps
    elif may_begin and jerk > max(reading.harmless_jerk, SURPRISE_RATIO * usual):
        _begin(surprise, reading)
    else:
        most = USUAL_GROWTH * usual + 0.1 * reading.harmless_jerk
        surprise.usual_jerk = min(max(reading.jerk, USUAL_MEMORY * usual), most)
