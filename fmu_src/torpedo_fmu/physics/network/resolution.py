"""Follow a position that comes in stairs, such as a rounded log, at its own resolution.

A stiff line turns each stair into a blow. So where no velocity is given, and the position's changes
are multiples of one length or come after rests, their size is taken as the record's resolution. The
motion is then estimated from them, as swing.py describes.
"""

from ...runtime.kernel import inlined, kernel
from ...runtime.records import Record
from ..maths.vectors import ZERO, Vec, dot, norm
from .roughness import Roughness, is_rough, mean_stair
from .swing import Swing, follow_swing, forget_frequency, learn_frequency, start_swing

MOST_STAIRS = 200.0  # a change of more stairs than this in one step counts as smooth
MOST_PROVEN_STAIRS = 1e4  # or than this, once the input is known to be rounded
PROVING_TURNS = 2  # as it is once its jerk has turned this often in a row; a corner turns it once
FINEST_STAIR = 9e-6  # which is just under a round length, so that none is found by turns [m]
SLACK = 0.2  # how far a second rounding, as of feet to millimetres, may move a change, in stairs
EVEN_STEPS = 1e-3  # steps that differ by less than this share are equal
ROUGHEST_GRID = 2.1  # rounding alone makes a position no rougher than this many stairs
UNIT_MEMORY = 0.8  # the share of its estimate that the unit keeps at each such change
# One value off the grid makes two such changes. It takes more to show that the grid has changed.
MOST_STRAYS, STRAY_MEMORY = 2.5, 0.9
HELD_MEMORY = 0.95  # the share of its resolution that a held signal keeps at each change
STEADY_CHANGES = 3  # so many equal ones may be a ramp
LONGEST_REST = 5.0  # stairs that are further apart than this are lone ones [s]
# The first values of a noise may be small by chance. Its stairs are taken to start at this share of
# the widest noise, and to shrink no faster than over this time [s].
FIRST_STAIR, SHRINKING_TIME = 0.2, 3.0
STEADYING_TIME = 0.1  # over which the acceleration before a doubt is averaged [s]
CALM_ADAPTATION = 0.28  # of the filter's rate, which would overshoot if it were quicker
SLOWEST_RATE = 2.4  # a slower filter would magnify the motion in waves [1/s]


class StairFilter(Record):
    last_change: Vec  # of the input [m]
    last_bend: Vec  # that change less the one before it [m]
    earlier_bend: Vec  # the bend before that [m]
    has_flickered: bool  # whether a change has stood one stair apart from those on either side
    turns: int  # steps in a row in which its jerk has reversed, until they prove the rounding
    strays: float  # the recent changes that were off the grid [1]
    steady_changes: int  # equal ones in a row, of the last such run
    since_steady: int  # the steps that have followed that run
    last_interval: float  # over which the last change was made [s]
    rest: float  # the time since it last changed [s]
    unit: Vec  # along each axis, the length of which its changes are multiples; or 0 [m]
    held_stair: float  # the recent height of the stairs that came after a rest [m]
    resolution: float  # the last that was found [m]
    roughness: Roughness  # which serves where no grid is found
    swing: Swing  # the estimate of the motion


@inlined
def is_rounded(stairs: StairFilter) -> bool:
    """Whether the input of `stairs` is known to be rounded, held or rough, and not just steady."""
    is_proven = stairs.turns >= PROVING_TURNS or is_rough(stairs.roughness)
    return is_proven and stairs.swing.rate > 0.0


@inlined
def is_next_stair(stairs: StairFilter, change: Vec) -> bool:
    """Whether a `change` [m] of the input of `stairs` is one stair more or less than the last."""
    unit = norm(stairs.unit)
    return abs(norm(change - stairs.last_change) - unit) < SLACK * unit


@inlined
def count_steady_changes(stairs: StairFilter, change: Vec) -> None:
    """Take the next `change` [m] of the input of `stairs`, which may equal the last."""
    is_equal = norm(change - stairs.last_change) < EVEN_STEPS * norm(change)
    if is_equal:
        stairs.steady_changes = stairs.steady_changes + 1 if stairs.since_steady == 0 else 2
    stairs.since_steady = 0 if is_equal else stairs.since_steady + 1


@inlined
def has_ramp_stopped(stairs: StairFilter, change: Vec) -> bool:
    """Whether the `change` [m] that was last counted in `stairs` ends a steady speed.

    That speed has looked like stairs, but a rounded motion would not stop within two steps.
    """
    was_steady = stairs.steady_changes >= STEADY_CHANGES and stairs.since_steady == 2
    return was_steady and change == ZERO and not is_rounded(stairs)


@kernel
def _stairs_in(size: float, unit: float, most: float) -> float:
    """How many stairs of `unit` make up `size`, within the slack; 0 if no whole number does."""
    if not 0.0 < size < most * unit:
        return 0.0
    count = float(round(size / unit))
    return count if abs(size - count * unit) < SLACK * unit else 0.0


@kernel
def _flicker(change: float, bend: float, last_bend: float, earlier_bend: float) -> float:
    """The stair by which the last change along one axis stood apart from its neighbours, or 0 [m].

    A rounded record does this all the time, and a smooth motion does not.
    """
    stair = 0.5 * abs(bend - last_bend)
    if stair < FINEST_STAIR or abs(bend + last_bend) > SLACK * stair:
        return 0.0
    if earlier_bend / last_bend > 2.2:  # Through a smooth peak of speed, the bends are 3, 1 and -1.
        return 0.0
    return stair if change == 0.0 or _stairs_in(abs(change), stair, MOST_STAIRS) > 0.0 else 0.0


@kernel
def _unit_after(
    stairs: StairFilter, unit: float, change: float, is_after_rest: bool, flicker: float
) -> float:
    """The unit along one axis, once the input has made this change [m]."""
    size = abs(change)
    if SLACK * flicker > unit:  # the unit was unknown, or was that of a second, finer rounding
        unit = flicker
    if size == 0.0:
        return unit
    count = _stairs_in(size, unit, MOST_PROVEN_STAIRS if is_rounded(stairs) else MOST_STAIRS)
    if stairs.has_flickered and count > 0.0:
        return UNIT_MEMORY * unit + (1.0 - UNIT_MEMORY) * size / count
    common, rest, least = unit, size, max(max(size, unit) / MOST_STAIRS, FINEST_STAIR)
    while common >= least:  # Euclid's algorithm
        remainder = abs(rest - common * round(rest / common))
        if remainder < 1e-4 * common:
            return common
        common, rest = remainder, common
    return size if is_after_rest else 0.0


@inlined
def _forget_grid(stairs: StairFilter) -> None:
    stairs.unit, stairs.held_stair = ZERO, 0.0
    stairs.has_flickered, stairs.turns, stairs.strays = False, 0, 0.0


@inlined
def stop_filter(stairs: StairFilter) -> None:
    """Take the input of `stairs` as smooth."""
    _forget_grid(stairs)
    stairs.swing.rate, stairs.swing.acceleration = 0.0, ZERO


@inlined
def _count_turns(stairs: StairFilter, change: Vec, interval: float) -> None:
    """Count the reversals of the jerk by a stair or more, unless uneven steps explain them."""
    if stairs.swing.rate > 0.0 and stairs.turns < PROVING_TURNS:
        bend, least = change - stairs.last_change, 0.5 * norm(stairs.unit)
        turn = dot(bend - stairs.last_bend, stairs.last_bend - stairs.earlier_bend)
        unexplained = change - stairs.last_change * (interval / stairs.last_interval)
        is_turn = turn < -least * least and norm(unexplained) >= 0.5 * norm(bend)
        stairs.turns = stairs.turns + 1 if is_turn else 0
    stairs.last_interval = interval


@inlined
def _find_resolution(stairs: StairFilter, change: Vec, interval: float) -> float:
    """The resolution [m]; 0 if the input is smooth, or has made only a lone stair."""
    unit, last, has_changed = stairs.unit, stairs.last_change, change != ZERO
    is_repeated = stairs.swing.rate > 0.0 or (has_changed and unit != ZERO)
    is_even = abs(interval - stairs.last_interval) < EVEN_STEPS * interval
    _count_turns(stairs, change, interval)
    stairs.last_change, stairs.rest = change, 0.0 if has_changed else stairs.rest + interval
    bend, last_bend = change - last, stairs.last_bend
    flicker = Vec(
        _flicker(change.x, bend.x, last_bend.x, stairs.earlier_bend.x),
        _flicker(change.y, bend.y, last_bend.y, stairs.earlier_bend.y),
        _flicker(change.z, bend.z, last_bend.z, stairs.earlier_bend.z),
    )
    flicker = flicker if is_even else ZERO  # One longer step among others would look the same.
    stairs.last_bend, stairs.earlier_bend = bend, last_bend
    stairs.has_flickered |= flicker != ZERO
    is_crest = norm(bend - last_bend) < 0.5 * norm(bend)  # It may pass one without a change.
    stairs.unit = Vec(
        _unit_after(stairs, unit.x, change.x, last.x == 0.0 and not is_crest, flicker.x),
        _unit_after(stairs, unit.y, change.y, last.y == 0.0 and not is_crest, flicker.y),
        _unit_after(stairs, unit.z, change.z, last.z == 0.0 and not is_crest, flicker.z),
    )
    if is_rounded(stairs) and has_changed:
        is_stray = norm(stairs.unit) < (1.0 - SLACK) * norm(unit)
        stairs.strays = stairs.strays + 1.0 if is_stray else STRAY_MEMORY * stairs.strays
        stairs.unit = unit if is_stray and stairs.strays < MOST_STRAYS else stairs.unit
    if has_changed:
        held = norm(change) if last == ZERO and not is_crest else 0.0
        stairs.held_stair = max(held, HELD_MEMORY * stairs.held_stair)
    if stairs.rest > LONGEST_REST or stairs.unit == ZERO:
        _forget_grid(stairs)
    return max(norm(stairs.unit), stairs.held_stair) if is_repeated else 0.0


@inlined
def _doubted_resolution(stairs: StairFilter, grid: float, interval: float) -> float:
    """The resolution [m] of an input that is rough, or may yet prove so, and shows this `grid`."""
    roughness, swing = stairs.roughness, stairs.swing
    resolution = max(grid, mean_stair(roughness)) if is_rough(roughness) else grid
    if ROUGHEST_GRID * grid < roughness.size:
        resolution = roughness.size
        # The filter had grown quick only because it took the roughness for motion.
        swing.rate *= min(stairs.resolution / resolution, 1.0) ** (1 / 3)
    is_new = swing.rate == 0.0 or not is_rough(roughness)
    last = FIRST_STAIR * roughness.surprise.widest_noise if is_new else stairs.resolution
    return max(resolution, last * SHRINKING_TIME / (SHRINKING_TIME + interval), FINEST_STAIR)


@inlined
def _stand_by(stairs: StairFilter, interval: float) -> None:
    """Follow a smooth input, so that the filter is ready if it turns rough."""
    roughness, swing = stairs.roughness, stairs.swing
    share = interval / (interval + STEADYING_TIME)
    swing.rate = 0.0
    swing.acceleration += (roughness.trend_acceleration - swing.acceleration) * share
    if roughness.size == 0.0:
        widest = roughness.surprise.widest_noise
        learn_frequency(swing, roughness.earlier_velocity, roughness.jerk, widest, interval)


@kernel
def filter_stairs(
    stairs: StairFilter, position: Vec, change: Vec, earlier: tuple[Vec, Vec], interval: float
) -> bool:
    """Take a new input. Returns whether it comes in stairs, so that the estimate is to be followed.

    Args:
        stairs: The filter.
        position: The input [m].
        change: Its change since the last one [m].
        earlier: The velocity [m/s] and acceleration [m/s2] that were followed until now.
        interval: The time since the last input [s].
    """
    resolution = _find_resolution(stairs, change, interval)
    roughness, swing = stairs.roughness, stairs.swing
    # A first move from rest is followed as a lone stair.
    is_surprised = roughness.surprise.steps > (1 if roughness.earlier_velocity == ZERO else 0)
    is_in_doubt = is_surprised or is_rough(roughness)
    if is_in_doubt:
        resolution = _doubted_resolution(stairs, resolution, interval)
    elif resolution < FINEST_STAIR or (stairs.since_steady == 0 and swing.rate == 0.0):
        _stand_by(stairs, interval)
        return False
    elif not is_rounded(stairs):  # A steady speed looks like stairs, and its start like a swing.
        forget_frequency(swing)
    stairs.resolution = resolution
    if swing.rate == 0.0:
        velocity, acceleration = earlier
        if is_in_doubt:  # Noise may have spoilt the motion that was followed.
            acceleration = swing.acceleration
            velocity = roughness.trend_velocity - acceleration * (0.5 * interval)
            velocity = roughness.surprise.trend if is_surprised else velocity
        start_swing(swing, position - change, velocity, acceleration)
    follow_swing(swing, position, resolution, CALM_ADAPTATION, interval)
    swing.rate = max(swing.rate, SLOWEST_RATE)
    return True
