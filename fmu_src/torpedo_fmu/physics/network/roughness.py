"""Measure the roughness of a position that lies on no grid.

Noise makes it rough. So does a rounded log to which a lever arm is added, or a sampled signal whose
rate does not fit the step. Each value then departs from the parabola through the three before it,
and those departures zigzag. A smooth motion's never do, a corner's turn once, and a jump's twice.
"""

import math

from ...runtime.kernel import GRAVITY, inlined, kernel
from ...runtime.records import Record
from ..maths.vectors import ZERO, Vec, dot, minmod, norm

HARMLESS_ACCELERATION = 0.02  # a departure counts if it exceeds what this gives in a step [m/s2]
LEAST_SHARE = 0.15  # each of a zigzag's three departures is at least this share of the greatest
PROVING_ZIGZAGS = 3  # a jump makes one, and a spike two
LONGEST_QUIET = 5.0  # without a zigzag, after which the position counts as smooth again [s]
STAIRS_IN_DEPARTURE = 2.0  # one stair gives a departure of this many
ROUNDING_DEPARTURE = math.sqrt(20 / 12)  # the RMS departure of a rounded position, in stairs
AVERAGING_TIME = 3.0  # of that RMS [s]
FADING_TIME, MOST_GROWTH = 20.0, 2.0  # of the roughness [s]; and its growth in one zigzag
# A motion that loses this share of its speed within its first few steps is suspected for some more.
FIRST_STEPS, SUDDEN_LOSS, SUSPECTED_STEPS = 10, 0.3, 16
IMPOSSIBLE_ACCELERATION = 1.05 * GRAVITY  # So is one that gains speed at this rate [m/s2].
UNFORESEEN_SHARE = 0.7  # Neither is, unless the parabola misses that change by this share of it.


class Roughness(Record):
    velocity: Vec  # over the last interval [m/s]
    earlier_velocity: Vec  # over the one before it [m/s]
    median_velocity: Vec  # of those over the last three [m/s]
    acceleration: Vec  # over the last two [m/s2]
    last_interval: float  # [s]
    earlier_interval: float  # [s]
    last_departure: Vec  # [m]
    earlier_departure: Vec  # [m]
    steps: int  # since the position first moved, until `FIRST_STEPS` have passed
    zigzags: int  # since the position was last smooth, until they prove that it is rough
    quiet: float  # the time since the last zigzag [s]
    size: float  # the height of one stair that would give the greatest recent zigzag [m]
    mean_square: float  # of the recent departures, less what jumps have added [m2]


@inlined
def is_rough(roughness: Roughness) -> bool:
    """Whether the position of this `roughness` has zigzagged too often for a jump or a spike."""
    return roughness.zigzags >= PROVING_ZIGZAGS


@inlined
def mean_stair(roughness: Roughness) -> float:
    """The length to which a position of this `roughness` is rounded, in effect [m]."""
    return math.sqrt(roughness.mean_square) / ROUNDING_DEPARTURE


@inlined
def _suspect_start(roughness: Roughness, velocity: Vec, departure: Vec, interval: float) -> None:
    """Noise that is there from the start would give its blows before it could be proven."""
    last, gain = roughness.velocity, norm(velocity - roughness.velocity)
    roughness.steps += roughness.steps > 0 or velocity != ZERO
    if velocity == ZERO or last == ZERO:  # A lone stair and a sudden start have their own rules.
        return
    has_slowed = dot(velocity, last) < (1.0 - SUDDEN_LOSS) * dot(last, last)
    least = HARMLESS_ACCELERATION if has_slowed else IMPOSSIBLE_ACCELERATION
    if is_rough(roughness):
        roughness.size = max(roughness.size, norm(departure) / STAIRS_IN_DEPARTURE)
    elif gain > least * interval and norm(departure) > UNFORESEEN_SHARE * gain * interval:
        roughness.zigzags, roughness.size = PROVING_ZIGZAGS, gain * interval
        roughness.quiet = LONGEST_QUIET - SUSPECTED_STEPS * interval


@kernel
def note_roughness(roughness: Roughness, change: Vec, interval: float, has_velocity: bool) -> None:
    """Take a new value of the position.

    Args:
        roughness: What is known of the position so far.
        change: Its change since the last value, less any that a given velocity explains [m].
        interval: The time since the last value [s].
        has_velocity: Whether one is given.
    """
    before = roughness.last_interval if roughness.last_interval > 0.0 else interval
    earlier = roughness.earlier_interval if roughness.earlier_interval > 0.0 else before
    velocity = change * (1.0 / interval)
    acceleration = (velocity - roughness.velocity) * (2.0 / (interval + before))
    weight = 3.0 * interval * before * earlier / (interval + before + earlier)
    departure, last = (acceleration - roughness.acceleration) * weight, roughness.last_departure
    if roughness.steps < FIRST_STEPS and not has_velocity:
        _suspect_start(roughness, velocity, departure, interval)
    roughness.quiet += interval
    if dot(departure, last) < 0.0 and dot(last, roughness.earlier_departure) < 0.0:
        sizes = norm(departure), norm(last), norm(roughness.earlier_departure)
        least = HARMLESS_ACCELERATION * interval * before
        if min(sizes) > max(least, LEAST_SHARE * max(sizes)):
            most = MOST_GROWTH * roughness.size if is_rough(roughness) else math.inf
            roughness.size = max(roughness.size, min(max(sizes) / STAIRS_IN_DEPARTURE, most))
            roughness.zigzags, roughness.quiet = min(roughness.zigzags + 1, PROVING_ZIGZAGS), 0.0
    roughness.size *= FADING_TIME / (FADING_TIME + interval)
    squared = min(dot(departure, departure), (STAIRS_IN_DEPARTURE * roughness.size) ** 2)
    roughness.mean_square += (squared - roughness.mean_square) / (1.0 + AVERAGING_TIME / interval)
    if roughness.quiet > LONGEST_QUIET:
        roughness.zigzags, roughness.size = 0, 0.0
    differences = roughness.velocity - velocity, roughness.earlier_velocity - velocity
    roughness.median_velocity = velocity + minmod(differences[0], differences[1])
    roughness.earlier_velocity = roughness.velocity
    roughness.velocity, roughness.acceleration = velocity, acceleration
    roughness.earlier_interval, roughness.last_interval = before, interval
    roughness.earlier_departure, roughness.last_departure = last, departure
