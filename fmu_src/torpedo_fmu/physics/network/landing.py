"""The end of a line whose body strikes a hard bed.

The body and the bed are rigid, so the body stops at once, and a line that followed it would take a
blow of any size for some microseconds. But a real bed yields, as it does under the line's own
nodes. So the end comes to rest in the time that those take, and then regains the body.
"""

from ...runtime.kernel import GRAVITY, inlined
from ..maths.vectors import ZERO, Vec, norm
from .blending import unforeseen_velocity
from .state import Network, Point, members_of
from .tracking import Cubic

LANDING_STEPS = 10.0  # the fewest communication steps in which a landing is followed
BLOW = 10.0 * GRAVITY  # a body that departs from its forecast by more than this has struck [m/s2]


@inlined
def cushion_landing(
    network: Network, point: Point, target: Cubic, earlier_acceleration: Vec, interval: float
) -> None:
    """If the body at a point has just struck a hard bed, let the lines' ends follow it gently.

    Args:
        network: The network.
        point: An attached point that has lines, before its path is planned.
        target: The motion that the body is expected to make without the lines.
        earlier_acceleration: That motion's acceleration in the last step [m/s2].
        interval: The length of that step [s]; 0 if there is none to go by.
    """
    state, index = point.attachment.state, point.state.first_end
    body, tracker = state.body, state.tracker
    time = members_of(network)[index >> 1].line.state.ends[index & 1].landing_time
    tracker.landing_left = max(tracker.landing_left - interval, 0.0)
    jump = norm(unforeseen_velocity(tracker, point.state.velocity, target))
    if time > 0.0 and body.has_been_mobile and jump > BLOW * interval > 0.0:
        tracker.landing_left, tracker.blend_time = time, max(tracker.blend_time, time + interval)
        if norm(target.acceleration) > norm(earlier_acceleration):  # the blow is already spent
            target.acceleration = body.free_acceleration = earlier_acceleration
        target.jerk = tracker.history.slope = tracker.history.curvature = ZERO
    # The gap is meant. So it is no error, once the steps are short enough to time the blow.
    if tracker.landing_left > 0.0 and LANDING_STEPS * interval < time:
        tracker.planned_gap = target.position - point.state.position
        tracker.planned_gap_rate = target.velocity - point.state.velocity
