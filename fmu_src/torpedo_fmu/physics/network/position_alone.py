"""Foresee the motion of a driven end from its position alone, through stairs, noise and corners."""

from ...runtime.kernel import inlined
from ..maths.vectors import ZERO, Vec, norm
from .offset import add_offset, clear_offset
from .resolution import (
    count_steady_changes,
    filter_stairs,
    has_ramp_stopped,
    is_next_stair,
    is_rounded,
    stop_filter,
)
from .roughness import is_doubted, note_roughness
from .swing import swing_jerk
from .tracking import Cubic, Tracker, extrapolate, take_over

VESSEL_ACCELERATION = 2.0  # the most that two steps after a corner are taken to show [m/s2]
CATCHING_UP = 0.6  # the rate at which a corner's lag fades, times that lag, over its speed
MAKING_UP = 7.0  # what an acceleration gained while in doubt is made up in this many times as long


@inlined
def _end_doubt(tracker: Tracker, interval: float, out: Cubic) -> None:
    """Turn a corner that has proved real, and make up gently for the wait."""
    history, roughness = tracker.history, tracker.stairs.roughness
    surprise = roughness.surprise
    gain = roughness.acceleration - surprise.acceleration
    if surprise.duration < 2.5 * interval and norm(gain) > VESSEL_ACCELERATION:
        gain = ZERO  # The corner fell within a step.
    out.acceleration, out.jerk = surprise.acceleration + gain, ZERO
    out.velocity = roughness.velocity + out.acceleration * (0.5 * interval)
    history.velocity, history.slope, history.curvature = out.velocity, out.acceleration, ZERO
    tracker.stairs.swing.rate = 0.0
    take_over(tracker, interval, not surprise.goes_on, out)
    # The quicker the corner, the sooner its lag can be made up unnoticed.
    lag = max(norm(tracker.offset.position), 2.0 * surprise.corner * interval, 1e-300)
    tracker.offset.rate = max(tracker.offset.rate, CATCHING_UP * surprise.corner / lag)
    # The speed that an acceleration has gained meanwhile is no blow.
    share = min(norm(gain) * surprise.duration / (norm(surprise.drift) + 1e-300), 1.0)
    tracker.blend_time = MAKING_UP * share * share * surprise.duration if surprise.goes_on else 0.0
    tracker.had_stairs = False


@inlined
def follow_position(tracker: Tracker, position: Vec, interval: float, out: Cubic) -> None:
    """Extrapolate a smooth position, and filter one that is rounded, rough or in doubt.

    Args:
        tracker: The input's tracker.
        position: The input position [m].
        interval: The time since the last input [s].
        out: Receives the motion that the input is expected to make, without the offset.
    """
    history, stairs, change = tracker.history, tracker.stairs, position - tracker.history.position
    swing, roughness, surprise = stairs.swing, stairs.roughness, stairs.roughness.surprise
    count_steady_changes(stairs, change)
    if has_ramp_stopped(stairs, change):
        stop_filter(stairs)
        clear_offset(tracker.offset)
        surprise.steps, history.regaining_left = 0, 0.0
    elif surprise.steps == 1 and change == ZERO:  # That was a lone stair, or a stop within a step.
        surprise.steps, swing.rate = 0, swing.rate if stairs.unit != ZERO else 0.0
    was_filtered, was_doubted = swing.rate > 0.0, surprise.steps > 0
    was_rounded = is_rounded(stairs)
    earlier = history.velocity, history.slope if history.moves_without_velocity > 4 else ZERO
    extrapolate(tracker, position, ZERO, interval, out)
    jump = ZERO if was_doubted else history.jump
    is_clear = norm(jump) > tracker.widest_noise and not was_rounded  # Such a jump raises no doubt.
    may_surprise = not (change == ZERO or was_rounded or is_next_stair(stairs, change))
    note_roughness(roughness, change - jump if is_clear else change, interval, False, may_surprise)
    if jump != ZERO and surprise.steps == 0:
        change -= jump
        swing.position += jump
        add_offset(tracker.offset, -jump, ZERO)
    is_filtered = filter_stairs(stairs, position, change, earlier, interval)
    if was_doubted and change != ZERO and not (is_doubted(roughness) or is_rounded(stairs)):
        _end_doubt(tracker, interval, out)
    elif is_filtered:
        out.position, out.velocity = swing.position, swing.velocity
        out.acceleration, out.jerk = swing.acceleration, swing_jerk(swing)
    elif was_filtered:  # The filter leaves the end a few stairs off.
        take_over(tracker, interval, was_rounded, out)
