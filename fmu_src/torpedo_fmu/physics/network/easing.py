"""Ease a driven end into a sudden change of speed, as at the corner of a schedule.

A real line takes that as a wave, whose tension is its impedance times the change. Elements cannot
carry a front that is steeper than they are long: they ring, and their viscosity adds a spike that
grows as the step shrinks. So the end gains the speed while a wave crosses a few of them, and then
regains its position gently.
"""

from ...runtime.kernel import GRAVITY, inlined, kernel
from ..lines.ends import longest_crossing
from ..maths.vectors import norm
from .body_fit import has_begun_to_fall
from .state import NO_END, Network, Point, end_at, members_of
from .tracking import REGAINING_TIME, Cubic

SUDDEN = 0.1 * GRAVITY  # an unforeseen change of speed is sudden if it takes more than this [m/s2]
CROSSINGS = 8.0  # of an element, in the blend's time. Most of the speed is gained in half of that.
EASING_STEPS = 3.0  # the fewest in that time, since a blend of two overshoots the speed


@kernel
def _easing_time(network: Network, point: Point) -> float:
    """The blend's time that the elements of all the lines at a point can resolve [s]."""
    crossing, index = 0.0, point.state.first_end
    while index != NO_END:
        crossing = max(crossing, longest_crossing(members_of(network)[index >> 1].line))
        index = end_at(network, index).next_end
    return CROSSINGS * crossing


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
    unforeseen = norm(target.velocity - point.state.velocity - tracker.planned_gap_rate)
    if unforeseen > SUDDEN * interval > 0.0:
        tracker.easing_time = max(_easing_time(network, point), EASING_STEPS * interval)
        history.regaining_left = REGAINING_TIME
    if history.regaining_left > 0.0:
        tracker.blend_time = max(tracker.blend_time, tracker.easing_time + interval)
    else:
        tracker.easing_time = 0.0
