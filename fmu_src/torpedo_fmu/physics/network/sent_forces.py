"""The force that an attachment sends its body at the end of a step. See docs/coupling.md."""

from typing import Any

from ...runtime.kernel import GRAVITY, inlined, kernel
from ..lines.ends import mass_matrix
from ..maths.vectors import ZERO, ZERO_MATRIX, Sym, Vec, dot, norm, times
from .blending import integrals
from .found_body import add_to_debt, repayment
from .shared_body import even_out_rate, gentle_forecast
from .state import (
    ATTACHED,
    NO_END,
    SCALE_MEMORY,
    Attachment,
    Exchange,
    Network,
    Point,
    end_at,
    node_at,
    points_of,
    sends_mobility,
)

# A master that controls its error compares one step with two half steps, and shortens them until
# every output agrees. So below this step, nothing that a body is sent scales with the step.
SHORT_STEP = 8e-4  # [s]
STEP_MEMORY = 0.98  # the share of a long step's length that is still allowed for after each step
# A body extrapolates a force that has no rate. This one tells it not to, and moves nothing [N/s].
NEGLIGIBLE_RATE = Vec(0.0, 0.0, 1e-30)


@inlined
def sends_forecast(attachment: Attachment) -> bool:
    """Whether the body at `attachment` steps with the line, and so needs its force ahead."""
    return sends_mobility(attachment.state.body) and not attachment.steps_before_body


@inlined
def force_scale(network: Network, exchange: Exchange) -> float:
    """The force against which the errors of an `exchange` in `network` are measured [N]."""
    return max(exchange.force_scale, 0.1 * GRAVITY * network.control.state.lines_mass)


@inlined
def end_masses(network: Network, point: Point) -> Sym:
    """The mass of the end nodes at a `point` of `network`, with their added mass [kg]."""
    mass, index = ZERO_MATRIX, point.state.first_end
    while index != NO_END:
        mass, index = mass + mass_matrix(node_at(network, index)), end_at(network, index).next_end
    return mass


@kernel
def start_exchange(point: Point, outputs: Any) -> None:
    """Take the static force on an attached `point` as the first value of its ports `outputs`."""
    state, force = point.attachment.state, point.attachment.state.load.force
    state.exchange.sent_force = state.exchange.applied_force = outputs.Force = force
    state.exchange.force_scale = outputs.Tension = norm(force)


@inlined
def _linear_force(impulse: Vec, moment: Vec, duration: float) -> tuple[Vec, Vec]:
    """The start and rate of the force whose first and second integrals over the step are these."""
    mean, weighted = impulse * (1.0 / duration), moment * (1.0 / (duration * duration))
    return weighted * 6.0 - mean * 2.0, (mean * 6.0 - weighted * 12.0) * (1.0 / duration)


@inlined
def _forecast(exchange: Exchange, force: Vec, duration: float) -> tuple[Vec, Vec]:
    """The start and rate of the force for the next step, with what the body is still owed."""
    impulse, moment = exchange.owed_impulse, exchange.owed_moment
    span = max(exchange.longest_step, SHORT_STEP)
    if duration < SHORT_STEP:  # A held force with these gains repays it in two such spans.
        return force + impulse * (1.5 / span) + moment * (1.0 / span**2), NEGLIGIBLE_RATE
    start, rate = _linear_force(impulse, moment + impulse * span, span)
    return exchange.mean_force + start, rate


@inlined
def _smoothing_of_acceleration(point: Point, duration: float) -> Vec:
    """How far the extrapolated acceleration is ahead of its mean over SHORT_STEP [m/s2].

    It jumps at each communication point, however short the step, and the ends' inertia with it.
    """
    tracker, exchange = point.attachment.state.tracker, point.attachment.state.exchange
    closing = tracker.blend_acceleration + tracker.blend_jerk * duration
    latest = point.state.acceleration - closing
    lead = (latest - exchange.mean_acceleration) * max(0.0, 1.0 - duration / SHORT_STEP)
    exchange.mean_acceleration = latest - lead
    return lead


@inlined
def end_force(network: Network, index: int, duration: float) -> Vec:
    """The force of one line's end on its point, without the inertia of closing a gap [N].

    Args:
        network: The network.
        index: The end, as 2 x member + side.
        duration: The length of the communication step that has ended [s].
    """
    end = end_at(network, index)
    point = points_of(network)[end.point]
    if point.state.kind != ATTACHED or point.attachment.state.body.is_mobile:
        return end.force
    tracker = point.attachment.state.tracker
    closing = tracker.blend_acceleration + tracker.blend_jerk * duration
    return end.force + times(mass_matrix(node_at(network, index)), closing)


@kernel
def finish_exchange(network: Network, point: Point, outputs: Any, duration: float) -> None:
    """Publish the force at an attached point, and the linear force for the body there to apply.

    Args:
        network: The network.
        point: One of its points.
        outputs: The point's output ports.
        duration: The length of the communication step that has ended [s].
    """
    if point.state.kind != ATTACHED:
        return
    attachment, state = point.attachment, point.attachment.state
    tracker, exchange = state.tracker, state.exchange
    force, impulse, moment = state.load.force, state.load.impulse, state.load.moment
    if not state.body.is_mobile:  # closing a gap is no real motion, so leave out its inertia
        mass = end_masses(network, point)
        acceleration, jerk = tracker.blend_acceleration, tracker.blend_jerk
        velocity_gained, distance_gained = integrals(acceleration, jerk, duration)
        force += times(mass, acceleration + jerk * duration)
        impulse += times(mass, velocity_gained)
        moment += times(mass, distance_gained)
    exchange.mean_force, exchange.held_force_error = impulse * (1.0 / duration), 0.0
    exchange.longest_step = max(duration, STEP_MEMORY * exchange.longest_step)
    if attachment.steps_before_body:
        exchange.sent_force, exchange.sent_rate = _linear_force(impulse, moment, duration)
        if state.body.sharing > 0.0:
            even_out_rate(state, duration)
    elif sends_forecast(attachment):  # send a forecast, with what the last one fell short by
        sent_impulse, sent_moment = integrals(exchange.sent_force, exchange.sent_rate, duration)
        exchange.owed_moment += exchange.owed_impulse * duration + moment - sent_moment
        exchange.owed_impulse += impulse - sent_impulse
        exchange.applied_force = exchange.sent_force + exchange.sent_rate * duration
        if state.body.is_light:
            exchange.sent_force = gentle_forecast(exchange, duration)
            exchange.sent_rate = NEGLIGIBLE_RATE
        else:
            exchange.sent_force, exchange.sent_rate = _forecast(exchange, force, duration)
    else:  # whatever holds this end has had the force of the step's start throughout
        force += times(end_masses(network, point), _smoothing_of_acceleration(point, duration))
        exchange.sent_force, exchange.sent_rate = force, ZERO
        travel = point.state.position - tracker.path.position
        outputs.InterfaceEnergyError += dot(exchange.start_force - exchange.mean_force, travel)
        if dot(travel, travel) > 0.0:
            exchange.held_force_error = norm(exchange.start_force - exchange.mean_force)
    outputs.Tension = norm(force)
    if state.body_fit.steps > 0 and not state.body.has_been_mobile:
        add_to_debt(state, impulse, moment, duration)
        if state.body.is_mobile:
            force = exchange.sent_force = force + repayment(network, point, force, duration)
    if sends_forecast(attachment) and duration < SHORT_STEP:
        force = exchange.sent_force  # An offset near zero would never meet a relative tolerance.
    outputs.Force = force
    outputs.ForceOffset, outputs.ForceRate = exchange.sent_force - force, exchange.sent_rate
    fading = min(1.0, duration / SCALE_MEMORY)
    exchange.force_scale = max(outputs.Tension, exchange.force_scale * (1.0 - fading))
