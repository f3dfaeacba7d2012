"""Plan the path on which a follower joins its extrapolated input, without ever jumping."""

import math

from ...runtime.kernel import GRAVITY, inlined, kernel
from ..maths.vectors import ZERO, Vec, norm
from .tracking import Cubic, Tracker

BLEND_STEPS = 2.0  # a gap is closed over this many steps; one would pass input noise to the line
STAIR_BLEND = 4.0  # on stairs, it is closed over this many of the filter's time constants
DRIFT_TIME = 0.2  # where a velocity is given, the position is regained over this time [s]
EASED_DRIFT = 5.0  # or over this many times as long as a sudden change of speed is eased
DRIFT_ACCELERATION = 0.05 * GRAVITY  # or longer, if it would take more than this [m/s2]
STAIR_ACCELERATION = 0.01 * GRAVITY  # the most with which a lone stair is followed [m/s2]


@inlined
def integrals(start: Vec, rate: Vec, duration: float) -> tuple[Vec, Vec]:
    """The first and second integrals over `duration` of `start` + `rate` x time."""
    first = (start + rate * (0.5 * duration)) * duration
    return first, (start + rate * (duration / 3.0)) * (0.5 * duration * duration)


@inlined
def unforeseen_velocity(tracker: Tracker, velocity: Vec, target: Cubic) -> Vec:
    """What `target` has gained on a follower's `velocity`, beyond the plan of `tracker` [m/s]."""
    return target.velocity - velocity - tracker.planned_gap_rate


@inlined
def _blend_time_for_stairs(tracker: Tracker, time: float, step: float, gap: float) -> float:
    """Lengthen a blend's `time` [s] if the input comes in stairs, or has made a sharp lone one."""
    stairs, had_stairs = tracker.stairs, tracker.had_stairs
    if stairs.unit == ZERO and stairs.swing.rate == 0.0:
        tracker.had_stairs = False
        return BLEND_STEPS * step if had_stairs else time  # a smooth start was taken for a stair
    is_sharp = stairs.rest == 0.0 and 6.0 * gap > STAIR_ACCELERATION * time * time
    # The gap that an easing leaves is no stair, though a steady speed looks like stairs.
    is_sharp &= tracker.history.moves_without_velocity < 2 or tracker.easing_time == 0.0
    tracker.had_stairs |= stairs.swing.rate > 0.0 or is_sharp
    if stairs.swing.rate > 0.0:
        return max(BLEND_STEPS * step, STAIR_BLEND / stairs.swing.rate)
    return math.sqrt(6.0 * gap / STAIR_ACCELERATION) if is_sharp else time


@kernel
def plan_path(
    tracker: Tracker, position: Vec, velocity: Vec, target: Cubic, interval: float, duration: float
) -> None:
    """Plan a path that leaves from the present motion, and joins the target smoothly.

    Args:
        tracker: Receives the path.
        position: Where the follower is [m].
        velocity: Its velocity [m/s].
        target: The motion that the input is expected to make.
        interval: The length of the last communication step [s]; 0 before the first.
        duration: The length of the coming one [s].
    """
    gap, gap_rate = target.position - position, target.velocity - velocity
    tracker.tracking_error = ZERO
    if interval > 0.0 and not tracker.had_stairs:  # no shorter step would smooth the stairs
        by_position = (gap - tracker.planned_gap) * (1.0 / interval)
        by_velocity = unforeseen_velocity(tracker, velocity, target)
        tracker.tracking_error = (
            by_position if norm(by_position) > norm(by_velocity) else by_velocity
        )
    # A gap from a long step must not be closed within the short steps that follow it.
    time = max(BLEND_STEPS * max(duration, interval), tracker.blend_time - interval)
    time, closing = _blend_time_for_stairs(tracker, time, max(duration, interval), norm(gap)), gap
    is_regaining = tracker.history.regaining_left > 0.0 and not tracker.had_stairs
    if tracker.history.has_velocity or is_regaining:
        least = max(DRIFT_TIME, EASED_DRIFT * tracker.easing_time)
        closing *= min(1.0, time / max(least, math.sqrt(6.0 * norm(gap) / DRIFT_ACCELERATION)))
    acceleration = (closing * (6.0 / time) + gap_rate * 4.0) * (1.0 / time)
    jerk = (closing * (-12.0 / time) - gap_rate * 6.0) * (1.0 / (time * time))
    path = tracker.path
    path.position, path.velocity = position, velocity
    path.acceleration, path.jerk = target.acceleration + acceleration, target.jerk + jerk
    tracker.gap, tracker.blend_time = gap, time
    tracker.blend_acceleration, tracker.blend_jerk = acceleration, jerk
    velocity_gained, distance_gained = integrals(acceleration, jerk, duration)
    tracker.planned_gap_rate = gap_rate - velocity_gained
    tracker.planned_gap = gap + gap_rate * duration - distance_gained
