"""Measure the roughness of a signal that lies on no grid.

Noise makes it rough. So does a rounded log to which a lever arm is added, or a sampled signal whose
rate does not fit the step. Each value then departs from the parabola through the three before it,
and those departures zigzag. A smooth motion's never do, a corner's turn once, and a jump's twice.
The signal is a position, or a velocity, whose units are then per second.
"""

import math

from ...runtime.kernel import inlined, kernel
from ...runtime.records import Record
from ..maths.vectors import Vec, dot, minmod, norm
from .surprise import Reading, Surprise, note_surprise

HARMLESS_ACCELERATION = 0.02  # a departure counts if it exceeds what this gives in a step [m/s2]
HARMLESS_SPEED = 0.01  # and it may be a surprise if it exceeds what this gives [m/s]
LEAST_SHARE = 0.15  # each departure of a zigzag is at least this share of the greatest
ZIGZAG_STEPS = 4.5  # its two turns are at most this far apart
# Or this far [s] in a position, if they change its speed by less than this share of the recent top.
ZIGZAG_TIME, CHORD_BEND = 0.3, 0.35
PROVING_ZIGZAGS = 3  # a jump makes one, and a spike two
DENSITY_MEMORY = 0.9  # the share of their density that is kept at each step
LONGEST_QUIET = 5.0  # without a zigzag, after which the signal counts as smooth again [s]
STAIRS_IN_DEPARTURE = 2.0  # one stair gives a departure of this many
ROUNDING_DEPARTURE = math.sqrt(20 / 12)  # the RMS departure of a rounded signal, in stairs
AVERAGING_TIME = 3.0  # of that RMS [s]
FADING_TIME, MOST_GROWTH = 20.0, 2.0  # of the roughness [s]; and its growth in one zigzag


class Roughness(Record):
    velocity: Vec  # over the last interval [m/s]
    earlier_velocity: Vec  # over the one before it [m/s]
    acceleration: Vec  # over the last two [m/s2]
    earlier_acceleration: Vec  # over the two before the last [m/s2]
    trend_velocity: Vec  # on which the last three velocities agree, over the last interval [m/s]
    trend_acceleration: Vec  # on which the last three accelerations agree [m/s2]
    last_interval: float  # [s]
    earlier_interval: float  # [s]
    last_departure: Vec  # [m]
    earlier_size: float  # of the departure before it [m]
    jerk: Vec  # that would give it [m/s3]
    last_turn: float  # the greater departure of the last pair that turned [m]
    since_turn: float  # [s]
    last_apart: float  # the time between that turn and the one before it, if they were close [s]
    top_speed: float  # of late [m/s]
    density: float  # the share of the last few steps that made a zigzag [1]
    zigzags: int  # since the signal was last smooth, until they prove that it is rough
    quiet: float  # the time since the last zigzag [s]
    size: float  # the height of one stair that would give the greatest recent zigzag [m]
    mean_square: float  # of the recent departures, less what jumps have added [m2]
    surprise: Surprise


@inlined
def is_rough(roughness: Roughness) -> bool:
    """Whether the signal of this `roughness` has zigzagged too often for a jump or a spike."""
    return roughness.zigzags >= PROVING_ZIGZAGS


@inlined
def is_doubted(roughness: Roughness) -> bool:
    """Whether the signal of this `roughness` is rough, or may yet prove so."""
    return is_rough(roughness) or roughness.surprise.steps > 0


@inlined
def take_as_rough(roughness: Roughness) -> None:
    """Let the signal of this `roughness` count as if it had just proved rough."""
    roughness.zigzags, roughness.quiet, roughness.surprise.steps = PROVING_ZIGZAGS, 0.0, 0


@inlined
def mean_stair(roughness: Roughness) -> float:
    """The length to which a signal of this `roughness` is rounded, in effect [m]."""
    return math.sqrt(roughness.mean_square) / ROUNDING_DEPARTURE


@inlined
def _count_zigzags(
    roughness: Roughness, departure: Vec, least: float, interval: float, longest: float
) -> None:
    """Take a `departure` that counts above `least` [m]. A zigzag may take `longest` [s]."""
    sizes = norm(departure), norm(roughness.last_departure)
    roughness.quiet += interval
    roughness.density *= DENSITY_MEMORY
    roughness.since_turn += interval
    is_turn = dot(departure, roughness.last_departure) < 0.0
    # A smooth motion's departures turn too, but only as they die away.
    is_turn &= max(sizes) > roughness.earlier_size or roughness.since_turn <= interval
    if is_turn and min(sizes) > max(least, LEAST_SHARE * max(sizes)):
        turns, apart = (max(sizes), roughness.last_turn), roughness.since_turn
        is_chord = apart <= longest and max(turns) < CHORD_BEND * roughness.top_speed * interval
        is_close = apart <= ZIGZAG_STEPS * interval
        if (is_close or is_chord) and min(turns) > LEAST_SHARE * max(turns):
            size = max(turns) / STAIRS_IN_DEPARTURE
            # Chords between sparse samples sag further, the more steps they span.
            size *= max(0.5 * min(apart, roughness.last_apart) / interval, 1.0)
            most = MOST_GROWTH * roughness.size if is_rough(roughness) else math.inf
            roughness.size = max(roughness.size, min(size, most))
            roughness.zigzags, roughness.quiet = min(roughness.zigzags + 1, PROVING_ZIGZAGS), 0.0
            roughness.density += 1.0 - DENSITY_MEMORY
        roughness.last_turn, roughness.since_turn = max(sizes), 0.0
        roughness.last_apart = apart if apart <= longest else 0.0
    roughness.last_departure, roughness.earlier_size = departure, sizes[1]
    roughness.size *= FADING_TIME / (FADING_TIME + interval)
    if roughness.quiet > LONGEST_QUIET:
        roughness.zigzags = 0
        roughness.size = roughness.size if roughness.surprise.steps > 0 else 0.0


@inlined
def _update_trend(roughness: Roughness, velocity: Vec, acceleration: Vec, interval: float) -> None:
    """Take the `velocity` and `acceleration` of the last `interval`. One odd value is outvoted."""
    before, earlier = roughness.last_interval, roughness.earlier_interval
    steady = minmod(minmod(acceleration, roughness.acceleration), roughness.earlier_acceleration)
    last = roughness.velocity + steady * (0.5 * (interval + before))
    first = roughness.earlier_velocity + steady * (before + 0.5 * (interval + earlier))
    roughness.trend_velocity = velocity + minmod(last - velocity, first - velocity)
    roughness.trend_acceleration, roughness.earlier_acceleration = steady, roughness.acceleration
    roughness.earlier_velocity, roughness.velocity = roughness.velocity, velocity
    roughness.acceleration = acceleration
    roughness.earlier_interval, roughness.last_interval = before, interval


@kernel
def note_roughness(
    roughness: Roughness, change: Vec, interval: float, is_velocity: bool, may_surprise: bool
) -> None:
    """Take a new value of the signal.

    Args:
        roughness: What is known of the signal so far.
        change: Its change since the last value [m].
        interval: The time since the last value [s].
        is_velocity: Whether the signal is a velocity, whose corners are no blows.
        may_surprise: Whether this value may raise a doubt.
    """
    if roughness.last_interval == 0.0:
        roughness.last_interval = roughness.earlier_interval = interval
    before, earlier = roughness.last_interval, roughness.earlier_interval
    velocity, span = change * (1.0 / interval), 0.5 * (interval + before)
    acceleration = (velocity - roughness.velocity) * (1.0 / span)
    jerk = (acceleration - roughness.acceleration) * (3.0 / (interval + before + earlier))
    departure, surprise = jerk * (interval * before * earlier), roughness.surprise
    per_speed, longest = (1.0, 0.0) if is_velocity else (interval, ZIGZAG_TIME)
    least = HARMLESS_ACCELERATION * before * per_speed
    _count_zigzags(roughness, departure, least, interval, longest)
    if is_rough(roughness):
        surprise.steps = 0
    else:
        reading = Reading(
            interval, velocity, roughness.trend_velocity + roughness.trend_acceleration * span,
            roughness.trend_acceleration, norm(departure), norm(jerk),
            norm(jerk - roughness.jerk), dot(jerk, roughness.jerk) < 0.0,
            HARMLESS_SPEED * per_speed / interval**3,
        )  # fmt: skip
        note_surprise(surprise, reading, may_surprise)
    if surprise.steps > 0:
        suspected = min(norm(surprise.drift) * interval, surprise.greatest_departure)
        roughness.size = max(roughness.size, suspected)
    kept = AVERAGING_TIME / (AVERAGING_TIME + interval)
    squared = min(dot(departure, departure), (STAIRS_IN_DEPARTURE * roughness.size) ** 2)
    roughness.mean_square += (squared - roughness.mean_square) * (1.0 - kept)
    roughness.jerk = jerk
    roughness.top_speed = max(norm(velocity), kept * roughness.top_speed)
    _update_trend(roughness, velocity, acceleration, interval)
