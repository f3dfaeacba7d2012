"""Foresee the motion of a driven end that has a velocity. That leads, and the position follows."""

from ...runtime.kernel import inlined
from ..maths.vectors import ZERO, Vec, norm
from .offset import add_offset
from .resolution import LONGEST_REST, stop_filter
from .rough_velocity import BODY, filter_velocity
from .roughness import is_doubted, note_roughness, take_as_rough
from .tracking import Cubic, Tracker, extrapolate, take_over

# A rounded velocity reads zero round a crest. It gets there from less than this speed [m/s].
CREST_SPEED = 0.05
NEARLY_ZERO = Vec(1e-30, 0.0, 0.0)  # stands for it then, since zero means that none is given


@inlined
def note_crest(tracker: Tracker, position: Vec, velocity: Vec, interval: float) -> None:
    """Keep account of how long a velocity that was given is still to lead, if it reads zero.

    Args:
        tracker: The input's tracker, which has yet to take this input.
        position: The input position [m].
        velocity: The input velocity [m/s].
        interval: The time since the last input [s].
    """
    if velocity != ZERO:
        is_slow = norm(velocity) < CREST_SPEED and tracker.velocities.source != BODY
        tracker.crest, tracker.crest_left = position, LONGEST_REST if is_slow else 0.0
    else:
        is_near = norm(position - tracker.crest) < tracker.widest_noise
        tracker.crest_left = tracker.crest_left - interval if is_near else 0.0


@inlined
def follow_velocity(
    tracker: Tracker, position: Vec, velocity: Vec, interval: float, out: Cubic
) -> None:
    """Follow a velocity, filtered if it is rough, and regain a doubted position slowly.

    Args:
        tracker: The input's tracker.
        position: The input position [m].
        velocity: The input velocity [m/s].
        interval: The time since the last input [s].
        out: Receives the motion that the input is expected to make, without the offset.
    """
    history, velocities = tracker.history, tracker.velocities
    change = position - history.position
    slip = change - (velocities.given + velocity) * (0.5 * interval)
    # The velocity may have made its change at any time in the step.
    is_explained = norm(slip) <= norm(velocity - velocities.given) * interval
    note_roughness(tracker.slip, ZERO if is_explained else slip, interval, False, True)
    awaits_stair = change == ZERO and not is_explained and history.held_for < LONGEST_REST
    had_stairs = tracker.stairs.swing.rate > 0.0 or tracker.had_stairs  # before any velocity came
    if awaits_stair or had_stairs:
        take_as_rough(tracker.slip)
    is_filtered = filter_velocity(velocities, velocity, interval, tracker.slip)
    own, swing = tracker.stairs.roughness, velocities.swing
    note_roughness(own, change, interval, False, True)
    departure = max(norm(own.last_departure), own.earlier_size, 0.5 * tracker.slip.size)
    is_smooth = own.size == 0.0 and departure < velocities.roughness.size * interval
    is_replaced = is_filtered and is_smooth and change != ZERO and own.earlier_velocity != ZERO
    if is_replaced:  # The position is the better of the two.
        velocity = own.velocity + own.acceleration * (0.5 * interval)
    elif is_filtered:
        velocity = swing.position
    elif velocity == ZERO and tracker.crest_left > 0.0:
        velocity = NEARLY_ZERO
    slip = change - (history.velocity + velocity) * (0.5 * interval)
    extrapolate(tracker, position, velocity, interval, out)
    stop_filter(tracker.stairs)
    if is_replaced:
        out.acceleration, out.jerk = own.acceleration, ZERO
    elif is_filtered:
        out.acceleration, out.jerk = swing.velocity, swing.acceleration
    if had_stairs:
        take_over(tracker, interval, False, out)
    elif is_doubted(tracker.slip):
        add_offset(tracker.offset, -slip, ZERO)
    elif history.jump != ZERO:
        add_offset(tracker.offset, -history.jump, ZERO)
