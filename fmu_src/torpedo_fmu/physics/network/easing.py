"""Ease a driven end into a sudden change of speed, as at the corner of a schedule.

A real line takes that as a wave, whose tension is its impedance times the change. Elements cannot
carry a wave front that is shorter than they are: they ring, and their viscosity adds a spike that
grows as the step shrinks. So the end gains the speed while a wave crosses a few of them, and then
regains its position gently.
"""

import math

from ...runtime.kernel import GRAVITY, inlined, kernel
from ..lines.ends import crossing_times
from ..maths.vectors import norm
from .blending import BLEND_STEPS, unforeseen_velocity
from .body_fit import has_begun_to_fall
from .state import NO_END, Network, Point, end_at, members_of
from .tracking import REGAINING_TIME, Cubic

SUDDEN = 0.1 * GRAVITY  # an unforeseen change of speed is sudden if it takes more than this [m/s2]
# The eased blend lasts while a wave crosses so many elements, and for at least so many steps.
EASING_ELEMENTS, EASING_STEPS = 8.0, 3.0
# But the end's lag would change the stretch of a line if the wave crossed more than this share.
MOST_CROSSED = 0.3


@kernel
def _easing_time(network: Network, point: Point, step: float) -> float:
    """The least time for a blend that any of the lines at a point asks for [s]."""
    time, index = math.inf, point.state.first_end
    while index != NO_END:
        element, line = crossing_times(members_of(network)[index >> 1].line)
        resolved = max(EASING_ELEMENTS * element, EASING_STEPS * step)
        time, index = min(time, resolved, MOST_CROSSED * line), end_at(network, index).next_end
    return time


@inlined
def ease_sudden_speed(network: Network, point: Point, target: Cubic, interval: float) -> None:
    """Lengthen the blend of a driven point for a while, if its speed has changed suddenly.

    Args:
        network: The network.
        point: An attached point that has lines, before its path is planned.
        target: The motion that its input is expected to make.
        interval: The length of the last step [s]; 0 before the first.
    """
    state = point.attachment.state
    tracker, history, fit = state.tracker, state.tracker.history, state.body_fit
    is_body = state.body.has_been_mobile or fit.mobility > 0.0 or fit.proven_mass > 0.0
    if is_body or has_begun_to_fall(fit):
        return
    unforeseen = norm(unforeseen_velocity(tracker, point.state.velocity, target))
    if unforeseen > SUDDEN * interval > 0.0:
        time = _easing_time(network, point, interval)
        if time > BLEND_STEPS * interval:
            tracker.easing_time, history.regaining_left = time, REGAINING_TIME
    if history.regaining_left > 0.0:
        tracker.blend_time = max(tracker.blend_time, tracker.easing_time + interval)
    else:
        tracker.easing_time = 0.0
