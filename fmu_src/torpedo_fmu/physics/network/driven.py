"""Foresee the motion of a driven end, whose position may be rounded, rough or mistimed."""

from ...limits import LEAP, LEAP_SPEED
from ...runtime.kernel import GRAVITY, inlined, kernel
from ..maths.vectors import ZERO, Vec, norm
from .offset import Offset, add_offset, fade_offset, offset_jerk
from .resolution import filter_stairs, is_rounded, stop_filter
from .roughness import is_rough, note_roughness
from .swing import swing_jerk
from .tracking import Cubic, Tracker, extrapolate, motion_on

CLOSEST_INPUT = 0.4  # a position with no velocity is skipped within this share of the last interval


@kernel
def is_leap(tracker: Tracker, position: Vec, velocity: Vec, interval: float) -> bool:
    """Whether a driven position has jumped further than any vessel could have moved.

    Args:
        tracker: The input's tracker, which has yet to take this input.
        position: The input position [m].
        velocity: The input velocity [m/s].
        interval: The time since the last input [s].
    """
    history = tracker.history
    travel, since = norm(position - history.position), history.held_for + interval
    history.held_for = since if travel == 0.0 else 0.0
    since, interval = since + tracker.skipped_for, interval + tracker.skipped_for
    speed = max(norm(velocity), norm(history.velocity), norm(tracker.path.velocity))
    return travel > LEAP + speed * since + (LEAP_SPEED + GRAVITY * interval) * interval


@inlined
def _add_fading_offset(offset: Offset, out: Cubic) -> None:
    out.position += offset.position
    out.velocity += offset.velocity
    out.acceleration += offset.acceleration
    out.jerk += offset_jerk(offset)


@kernel
def follow_driven(
    tracker: Tracker, position: Vec, velocity: Vec, interval: float, out: Cubic
) -> None:
    """As `extrapolate`, but a rounded or rough position is followed at its own resolution.

    A jump in a moving position is made up gently.

    Args:
        tracker: The input's tracker.
        position: The input position [m].
        velocity: The input velocity [m/s].
        interval: The time since the last input [s]; 0 if there is none to go by.
        out: Receives the motion that the input is expected to make.
    """
    history, stairs, offset = tracker.history, tracker.stairs, tracker.offset
    interval += tracker.skipped_for
    is_moving = history.moves_without_velocity > 0 or stairs.swing.rate > 0.0
    if is_moving and velocity == ZERO and 0.0 < interval < CLOSEST_INPUT * history.interval:
        # So short a difference would magnify any error, as at a master's event.
        out.position, out.velocity, out.acceleration = motion_on(tracker.forecast, interval)
        out.jerk, tracker.skipped_for = tracker.forecast.jerk, interval
        return
    change, tracker.skipped_for = position - history.position, 0.0
    unexplained = change - (history.velocity + velocity) * (0.5 * interval)
    has_velocity = history.has_velocity or velocity != ZERO
    if interval > 0.0:
        # The velocity may have made its change at any time in the step.
        is_explained = norm(unexplained) <= norm(velocity - history.velocity) * interval
        rough_part = (ZERO if is_explained else unexplained) if has_velocity else change
        note_roughness(stairs.roughness, rough_part, interval, has_velocity)
    earlier = history.velocity, history.slope if history.moves_without_velocity > 4 else ZERO
    was_filtered, was_rounded = stairs.swing.rate > 0.0, is_rounded(stairs)
    extrapolate(tracker, position, velocity, interval, out)
    if offset.rate > 0.0:
        fade_offset(offset, interval)
    if history.jump != ZERO:
        change -= history.jump
        stairs.swing.position += history.jump
        add_offset(offset, -history.jump, ZERO)
    if has_velocity or interval <= 0.0:
        stop_filter(stairs)
        if is_rough(stairs.roughness):  # The velocity leads, and the position is regained slowly.
            add_offset(offset, history.jump - unexplained, ZERO)
    elif filter_stairs(stairs, position, change, earlier, interval):
        out.position, out.velocity = stairs.swing.position, stairs.swing.velocity
        out.acceleration, out.jerk = stairs.swing.acceleration, swing_jerk(stairs.swing)
    elif was_filtered:  # The filter leaves the end a few stairs off, which is made up gently too.
        reached, speed, _ = motion_on(tracker.path, interval)
        slower = speed - out.velocity - offset.velocity if was_rounded else ZERO
        add_offset(offset, reached - out.position - offset.position, slower)
    if offset.rate > 0.0:
        _add_fading_offset(offset, out)
    forecast = tracker.forecast
    forecast.position, forecast.velocity = out.position, out.velocity
    forecast.acceleration, forecast.jerk = out.acceleration, out.jerk
