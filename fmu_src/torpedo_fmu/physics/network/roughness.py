"""Measure the roughness of a position that lies on no grid.

Noise makes it rough. So does a rounded log to which a lever arm is added, or a sampled signal whose
rate does not fit the step. Each value then departs from the parabola through the three before it,
and those departures zigzag. A smooth motion's never do, a corner's turn once, and a jump's twice.
"""

import math

from ...limits import JUMP_ACCELERATION
from ...runtime.kernel import inlined, kernel
from ...runtime.records import Record
from ..maths.vectors import ZERO, Vec, dot, norm

HARMLESS_ACCELERATION = 0.05  # a departure counts if it exceeds what this gives in a step [m/s2]
LEAST_SHARE = 0.15  # each of a zigzag's three departures is at least this share of the greatest
PROVING_ZIGZAGS = 3  # a jump makes one, and a spike two
LONGEST_QUIET = 5.0  # without a zigzag, after which the position counts as smooth again [s]
STAIRS_IN_DEPARTURE = 3.0  # rounding gives departures of up to about this many stairs
FADING_TIME, MOST_GROWTH = 8.0, 1.5  # of the roughness [s]; and its growth in one zigzag
# A motion that loses this share of its speed within its first few steps is suspected for some more.
FIRST_STEPS, SUDDEN_LOSS, SUSPECTED_STEPS = 4, 0.3, 8


class Roughness(Record):
    velocity: Vec  # over the last interval [m/s]
    acceleration: Vec  # over the last two [m/s2]
    last_interval: float  # [s]
    earlier_interval: float  # [s]
    last_departure: Vec  # [m]
    earlier_departure: Vec  # [m]
    steps: int  # since the position first moved, until `FIRST_STEPS` have passed
    zigzags: int  # since the position was last smooth, until they prove that it is rough
    quiet: float  # the time since the last zigzag [s]
    size: float  # the height of the stairs that would be as rough [m]


@inlined
def is_rough(roughness: Roughness) -> bool:
    """Whether the position of this `roughness` has zigzagged too often for a jump or a spike."""
    return roughness.zigzags >= PROVING_ZIGZAGS


@inlined
def _suspect_start(roughness: Roughness, velocity: Vec, interval: float) -> None:
    """Noise that is there from the start would give its blows before it could be proven."""
    last, gain = roughness.velocity, norm(velocity - roughness.velocity)
    roughness.steps += roughness.steps > 0 or velocity != ZERO
    has_slowed = velocity != ZERO and dot(velocity, last) < (1.0 - SUDDEN_LOSS) * dot(last, last)
    if has_slowed and gain > JUMP_ACCELERATION * interval and not is_rough(roughness):
        roughness.zigzags, roughness.size = PROVING_ZIGZAGS, gain * interval
        roughness.quiet = LONGEST_QUIET - SUSPECTED_STEPS * interval


@kernel
def note_roughness(roughness: Roughness, change: Vec, interval: float, leeway: float) -> None:
    """Take a new value of the position.

    Args:
        roughness: What is known of the position so far.
        change: Its change since the last value, less any that a given velocity explains [m].
        interval: The time since the last value [s].
        leeway: A departure of up to this much is no sign of roughness [m].
    """
    before = roughness.last_interval if roughness.last_interval > 0.0 else interval
    earlier = roughness.earlier_interval if roughness.earlier_interval > 0.0 else before
    velocity = change * (1.0 / interval)
    acceleration = (velocity - roughness.velocity) * (2.0 / (interval + before))
    weight = 3.0 * interval * before * earlier / (interval + before + earlier)
    departure, last = (acceleration - roughness.acceleration) * weight, roughness.last_departure
    if roughness.steps < FIRST_STEPS and leeway == 0.0:
        _suspect_start(roughness, velocity, interval)
    roughness.quiet += interval
    if dot(departure, last) < 0.0 and dot(last, roughness.earlier_departure) < 0.0:
        sizes = norm(departure), norm(last), norm(roughness.earlier_departure)
        least = leeway + HARMLESS_ACCELERATION * interval * before
        if min(sizes) > max(least, LEAST_SHARE * max(sizes)):
            most = MOST_GROWTH * roughness.size if is_rough(roughness) else math.inf
            roughness.size = max(roughness.size, min(max(sizes) / STAIRS_IN_DEPARTURE, most))
            roughness.zigzags, roughness.quiet = min(roughness.zigzags + 1, PROVING_ZIGZAGS), 0.0
    roughness.size *= FADING_TIME / (FADING_TIME + interval)
    if roughness.quiet > LONGEST_QUIET:
        roughness.zigzags, roughness.size = 0, 0.0
    roughness.velocity, roughness.acceleration = velocity, acceleration
    roughness.earlier_interval, roughness.last_interval = before, interval
    roughness.earlier_departure, roughness.last_departure = last, departure
