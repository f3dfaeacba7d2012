"""Extrapolate an input that is known only at communication points."""

import math

from ...limits import JUMP_ACCELERATION, JUMP_STAIRS
from ...runtime.kernel import inlined, kernel
from ...runtime.records import Record
from ..maths.vectors import ZERO, Vec, dot, minmod, norm
from .offset import Offset, add_offset
from .resolution import StairFilter, is_rounded
from .rough_velocity import VelocityFilter
from .roughness import Roughness

JUMP_RATIO = 3.0  # a slope this many times the expected one is a jump in the input
# A moving position has jumped if it departs from its trend by this many times as much as of late.
SURPRISE_RATIO, SURPRISE_MEMORY = 10.0, 0.9
STAIR_SURPRISE_RATIO = 2.5  # a rounded one, by this many times
UNGUIDED_SHARE = 0.1  # of the least jump, for a stair or with no velocity, which hits harder
LONE_STAIRS = 1.5  # one that may yet prove to be rounded, by this many stairs
WIDEST_NOISE, NOISE_STRAIN = 0.035, 1e-4  # noise strays less than this [m], and of a line's length
SLIGHT_ROUGHNESS = 0.15  # the most that passes for noise in a velocity, at that full scale [m/s]
REGAINING_TIME = 5.0  # after a jump or an easing, a position's own rate leads for this time [s]


class Cubic(Record):
    position: Vec  # [m]
    velocity: Vec  # [m/s]
    acceleration: Vec  # [m/s2]
    jerk: Vec  # [m/s3]


class InputHistory(Record):
    """The input at the last communication point, and its trend up to there."""

    position: Vec  # [m]
    velocity: Vec  # [m/s]
    mean_velocity: Vec  # from the change of position [m/s]
    slope: Vec  # of the signal that is extrapolated: a velocity, or a body's acceleration [its/s]
    curvature: Vec  # the rate of that slope [its/s2]
    interval: float  # over which the slope was found [s]
    moves_without_velocity: int  # steps in a row in which the position moved with none given
    moves: int  # steps in a row in which the position moved, or had a velocity
    surprise: float  # the recent departure of `mean_velocity` from its trend [m/s]
    jump: Vec  # that the position made in the last step, beside its motion [m]
    jumps: int  # steps in a row in which it made one
    regaining_left: float  # the time for which a jump or an easing is still being made up [s]
    held_for: float  # the time for which the position has not changed [s]
    has_velocity: bool  # a velocity is given, so it leads and the position only stops drift


class Tracker(Record):
    history: InputHistory
    stairs: StairFilter  # of a position that has no velocity
    slip: Roughness  # of a position, beside the integral of its given velocity
    velocities: VelocityFilter
    widest_noise: float  # at the scale of its lines; 0 until that is known [m]
    crest: Vec  # the position at which the velocity was last other than zero [m]
    crest_left: float  # the time for which it still leads, if it reads zero [s]
    forecast: Cubic  # of a driven end, from the last input that was taken
    skipped_for: float  # the time since then, if later inputs have been skipped [s]
    offset: Offset  # of a driven end from its input
    had_stairs: bool  # the last step's blend was lengthened for them
    path: Cubic  # through this step, from its start
    blend_time: float  # in which the gap to the input closes [s]
    easing_time: float  # the least of that, for a while after a sudden change of speed [s]
    landing_left: float  # the time until it has regained a body that struck a hard bed [s]
    gap: Vec  # to the input at the step's start [m]
    blend_acceleration: Vec  # the part of the path that closes the gap [m/s2]
    blend_jerk: Vec  # [m/s3]
    planned_gap: Vec  # what the blend leaves of the gap at the step's end [m]
    planned_gap_rate: Vec  # [m/s]
    tracking_error: Vec  # the unplanned part of the gap, as a velocity [m/s]


@inlined
def motion_on(path: Cubic, elapsed: float) -> tuple[Vec, Vec, Vec]:
    """The position, velocity and acceleration on `path` after the time `elapsed` [s]."""
    growth = path.jerk * elapsed
    velocity = path.velocity + (path.acceleration + growth * 0.5) * elapsed
    mean_velocity = path.velocity + (path.acceleration + growth * (1 / 3)) * (0.5 * elapsed)
    return path.position + mean_velocity * elapsed, velocity, path.acceleration + growth


@kernel
def start_tracker(tracker: Tracker, position: Vec, velocity: Vec) -> None:
    """Start `tracker` from the first input: `position` [m] and `velocity` [m/s]."""
    tracker.path.position, tracker.path.velocity = position, velocity
    tracker.history.position, tracker.history.velocity = position, velocity


@inlined
def scale_tracker(tracker: Tracker, length: float) -> None:
    """Tell `tracker` the `length` of the longest line [m]. A model basin's noise is to scale."""
    tracker.widest_noise = widest = min(NOISE_STRAIN * length, WIDEST_NOISE)
    tracker.stairs.roughness.surprise.widest_noise = tracker.slip.surprise.widest_noise = widest
    tracker.velocities.roughness.surprise.widest_noise = widest
    tracker.velocities.slight = SLIGHT_ROUGHNESS * math.sqrt(widest / WIDEST_NOISE)


@inlined
def is_last_input(tracker: Tracker, position: Vec, velocity: Vec) -> bool:
    """Whether `position` and `velocity` are exactly the input that `tracker` last took."""
    velocities = tracker.velocities
    given = velocities.given if velocities.swing.rate > 0.0 else tracker.history.velocity
    return position == tracker.history.position and velocity == given


@inlined
def take_over(tracker: Tracker, interval: float, with_velocity: bool, target: Cubic) -> None:
    """Let an end make up gently what it has fallen behind.

    Args:
        tracker: The tracker of its input.
        interval: The length of the last step [s].
        with_velocity: Whether its velocity is to be made up so too, and not at once.
        target: The motion that the input is now expected to make, without the offset.
    """
    offset, (reached, speed, _) = tracker.offset, motion_on(tracker.path, interval)
    slower = speed - target.velocity - offset.velocity if with_velocity else ZERO
    add_offset(offset, reached - target.position - offset.position, slower)


@inlined
def _expected_mean_velocity(history: InputHistory, interval: float) -> Vec:
    return history.mean_velocity + history.slope * (0.5 * (interval + history.interval))


@kernel
def _leave_out_jump(tracker: Tracker, position: Vec, velocity: Vec, interval: float) -> None:
    """Find whether a moving position has jumped, and if so shift its history by as much."""
    history, stairs = tracker.history, tracker.stairs
    travel, least, ratio = position - history.position, JUMP_ACCELERATION * interval, SURPRISE_RATIO
    history.moves = history.moves + 1 if travel != ZERO or velocity != ZERO else 0
    is_moving, is_known = history.moves > 4, history.moves > 1
    if velocity != ZERO:
        expected = (velocity + history.velocity) * 0.5
        if history.mean_velocity == ZERO:  # It has waited for its next stair.
            least, ratio = UNGUIDED_SHARE * least, 0.0
        least += norm(velocity - history.velocity)
    elif is_rounded(stairs):  # A whole number of stairs keeps it on its grid.
        expected, ratio = history.mean_velocity, STAIR_SURPRISE_RATIO
        least += JUMP_STAIRS * stairs.resolution / interval
        is_moving = is_known = True
    else:
        expected = _expected_mean_velocity(history, interval)
        least *= UNGUIDED_SHARE
        least += LONE_STAIRS * stairs.resolution / interval if stairs.swing.rate > 0.0 else 0.0
        is_moving = is_moving and history.moves_without_velocity > 3
    departure = travel - expected * interval
    surprise = norm(departure) / interval
    # A departure that goes on is a change of speed, but one that is taken back was a spike.
    is_lone = history.jumps == 0 or (history.jumps == 1 and dot(departure, history.jump) < 0.0)
    if is_moving and is_lone and surprise > max(least, ratio * history.surprise):
        history.jump, history.jumps = departure, history.jumps + 1
        history.position += departure
        if velocity == ZERO:
            history.regaining_left = REGAINING_TIME
    else:
        history.jump, history.jumps = ZERO, 0
        if is_known:
            history.surprise = max(surprise, SURPRISE_MEMORY * history.surprise)


@kernel
def _velocity_of(history: InputHistory, position: Vec, velocity: Vec, interval: float) -> Vec:
    """The given velocity; or the position's own rate, if it keeps moving with none given."""
    travel = position - history.position
    # A rounded position may pass a crest with no change.
    expected = _expected_mean_velocity(history, interval)
    is_crest = history.moves_without_velocity > 2 and 2.0 * norm(expected) < norm(
        history.mean_velocity
    )
    lacks_velocity = velocity == ZERO and (travel != ZERO or is_crest)
    moves = history.moves_without_velocity + 1 if lacks_velocity else 0
    mean = travel * (1.0 / interval) if interval > 0.0 else ZERO
    history.regaining_left = max(history.regaining_left - interval, 0.0)
    if moves > 1:
        lead = interval / (interval + history.interval) if moves > 2 and interval > 0.0 else 0.0
        velocity = mean + (mean - history.mean_velocity) * lead
    history.has_velocity = moves == 0 and dot(velocity, velocity) > 0.0
    history.position, history.mean_velocity, history.moves_without_velocity = position, mean, moves
    return velocity


@kernel
def update_trend(history: InputHistory, change: Vec, interval: float) -> tuple[Vec, Vec]:
    """Estimate the first two derivatives of a signal, at this communication point.

    Args:
        history: The signal's earlier trend, which is brought up to date.
        change: How much the signal changed in the last step.
        interval: The length of that step [s]; 0 if there is none to go by.
    """
    if interval <= 0.0:
        return ZERO, ZERO
    slope = change * (1.0 / interval)
    curvature = (slope - history.slope) * (2.0 / (interval + history.interval))
    expected = norm(history.slope) + norm(history.curvature) * interval
    second = minmod(curvature, history.curvature)
    first = slope + second * (0.5 * interval)
    if norm(slope) > JUMP_RATIO * expected:  # a jump in the input, which will not go on
        first, second = minmod(slope, history.slope), ZERO
    history.slope, history.curvature, history.interval = slope, curvature, interval
    return first, second


@kernel
def extrapolate(
    tracker: Tracker, position: Vec, velocity: Vec, interval: float, out: Cubic
) -> None:
    """Take a new input, and extrapolate it from its history.

    Args:
        tracker: The input's tracker.
        position: The input position [m].
        velocity: The input velocity [m/s].
        interval: The time since the last input [s]; 0 if there is none to go by.
        out: Receives the motion that the input is expected to make.
    """
    history = tracker.history
    if interval > 0.0:
        _leave_out_jump(tracker, position, velocity, interval)
    out.position, out.velocity = position, _velocity_of(history, position, velocity, interval)
    out.acceleration, out.jerk = update_trend(history, out.velocity - history.velocity, interval)
    history.velocity = out.velocity
