"""Foresee the motion of a driven end, whose position may be rounded, rough or mistimed."""

from ...limits import LEAP, LEAP_SPEED
from ...runtime.kernel import GRAVITY, inlined, kernel
from ..maths.vectors import ZERO, Vec, norm
from .given_velocity import follow_velocity, note_crest
from .offset import Offset, fade_offset, offset_jerk
from .position_alone import follow_position
from .resolution import stop_filter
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


@inlined
def _is_too_soon(tracker: Tracker, velocity: Vec, interval: float) -> bool:
    """Whether a position's difference would magnify any error, as at a master's event."""
    history = tracker.history
    is_moving = history.moves_without_velocity > 0 or tracker.stairs.swing.rate > 0.0
    return is_moving and velocity == ZERO and 0.0 < interval < CLOSEST_INPUT * history.interval


@kernel
def follow_driven(
    tracker: Tracker, position: Vec, velocity: Vec, interval: float, out: Cubic
) -> None:
    """As `extrapolate`, but a rounded or rough input is followed at its own resolution.

    A jump in a moving position is made up gently.

    Args:
        tracker: The input's tracker.
        position: The input position [m].
        velocity: The input velocity [m/s].
        interval: The time since the last input [s]; 0 if there is none to go by.
        out: Receives the motion that the input is expected to make.
    """
    offset, forecast, interval = tracker.offset, tracker.forecast, interval + tracker.skipped_for
    if _is_too_soon(tracker, velocity, interval):
        out.position, out.velocity, out.acceleration = motion_on(forecast, interval)
        out.jerk, tracker.skipped_for = forecast.jerk, interval
        return
    tracker.skipped_for = 0.0
    if offset.rate > 0.0:
        fade_offset(offset, interval)
    note_crest(tracker, position, velocity, interval)
    if interval <= 0.0:
        extrapolate(tracker, position, velocity, interval, out)
        stop_filter(tracker.stairs)
    elif velocity != ZERO or tracker.history.has_velocity:
        follow_velocity(tracker, position, velocity, interval, out)
    else:
        follow_position(tracker, position, interval, out)
    tracker.velocities.given = velocity
    if offset.rate > 0.0:
        _add_fading_offset(offset, out)
    forecast.position, forecast.velocity = out.position, out.velocity
    forecast.acceleration, forecast.jerk = out.acceleration, out.jerk
