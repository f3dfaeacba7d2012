"""Take an attachment's inputs at a communication point, and plan its path. See docs/coupling.md."""

from typing import Any

from ...runtime.kernel import GRAVITY, OK, failure, inlined, kernel
from ...runtime.records import temporary
from ..lines.ends import IMMOVABLE, end_element, end_impedance
from ..lines.mesh_sizes import MEMORY
from ..maths.vectors import ZERO, ZERO_MATRIX, Sym, Vec, dot, inverse, isotropic, norm, times, trace
from .blending import BLEND_STEPS, plan_path
from .body_fit import has_begun_to_fall
from .body_forecast import foresee_halt, foresee_motion
from .driven import follow_driven, is_leap
from .easing import ease_sudden_speed
from .found_body import make_up_last_step, yield_as_body
from .landing import cushion_landing
from .offset import fit_offset_to_step
from .points import hold_still
from .resolution import stop_filter
from .sent_forces import SHORT_STEP, end_masses, force_scale, sends_forecast
from .shared_body import (
    CROSSED_SHARE,
    IMPLICIT_SHARING,
    share_body,
    share_with_forecasts,
)
from .state import (
    ATTACHED,
    NO_END,
    Attachment,
    AttachmentState,
    Body,
    Network,
    Point,
    end_at,
    line_count,
    members_of,
    node_at,
    sends_mobility,
)
from .tracking import (
    Cubic,
    extrapolate,
    is_last_input,
    scale_tracker,
    start_tracker,
    update_trend,
)

BAD_MOBILITY = failure("each Mobility input must be zero or a positive definite matrix")
LEAP_MESSAGE = (
    "{} has jumped further in one step than any vessel can move: check its record for a gap or a "
    "spike, interpolate between sparse samples, and give its first value before the first step"
)
POSITION_LEAPT = failure(LEAP_MESSAGE.format("the Position input of a coupled point or body"))


@inlined
def attach(point: Point, inputs: Any) -> None:
    """Let the input ports `inputs` move `point`, from the motion that they now give."""
    point.state.kind = ATTACHED
    start_tracker(point.attachment.state.tracker, inputs.Position, inputs.Velocity)
    fit = point.attachment.state.body_fit
    fit.position, fit.velocity = inputs.Position, inputs.Velocity


@inlined
def is_start_input(point: Point, inputs: Any) -> bool:
    """Whether the ports `inputs` still give the motion with which `point` was attached."""
    return is_last_input(point.attachment.state.tracker, inputs.Position, inputs.Velocity)


@inlined
def has_left_its_start(point: Point, inputs: Any, interval: float) -> bool:
    """Whether an input is further from a point than any fall in the first step would take it.

    Args:
        point: An attached point, after its first step.
        inputs: Its input ports.
        interval: The length of that step [s].
    """
    state, gain = point.state, 2.0 * GRAVITY * interval
    is_away = norm(inputs.Position - state.position) > 0.5 * gain * interval
    return state.kind == ATTACHED and (is_away or norm(inputs.Velocity - state.velocity) > gain)


@kernel
def _set_mobility(body: Body, mobility: Sym) -> int:
    size = trace(mobility)
    body.is_mobile = size != 0.0
    if not body.is_mobile:
        body.mobility, body.mass = ZERO_MATRIX, isotropic(IMMOVABLE)
        return OK
    w = body.mobility = mobility + isotropic(1e-12 * size)  # a guided body has directions with none
    body.mass = inverse(w)
    is_positive_definite = w.xx > 0.0 and w.xx * w.yy - w.xy * w.xy > 0.0 and body.mass.zz > 0.0
    return OK if is_positive_definite else BAD_MOBILITY


@inlined
def _take_inputs(attachment: Attachment, inputs: Any, interval: float, target: Cubic) -> int:
    """Set the body's mobility, and find the motion that it would make without the line."""
    state = attachment.state
    body, exchange, history = state.body, state.exchange, state.tracker.history
    was_mobile = sends_mobility(body)
    earlier_acceleration = body.free_acceleration + times(body.mobility, state.load.force)
    status = _set_mobility(body, inputs.Mobility)
    if status != OK:
        return status
    if body.is_mobile != was_mobile:
        history.slope = history.curvature = exchange.owed_impulse = exchange.owed_moment = ZERO
        interval = 0.0
    if body.is_mobile:
        target.position = inputs.Position + times(body.mobility, exchange.owed_moment)
        target.velocity = inputs.Velocity + times(body.mobility, exchange.owed_impulse)
        target.acceleration = body.free_acceleration = inputs.FreeAcceleration
        change = target.acceleration + times(body.mobility, state.load.force) - earlier_acceleration
        target.jerk, _ = update_trend(history, change, interval)
        history.position, history.velocity = inputs.Position, inputs.Velocity
        history.has_velocity, body.has_been_mobile = False, True
        stop_filter(state.tracker.stairs)
    elif attachment.steps_before_body or body.has_been_mobile:  # a body that is held or stuck
        extrapolate(state.tracker, inputs.Position, inputs.Velocity, interval, target)
    elif is_leap(state.tracker, inputs.Position, inputs.Velocity, interval) and interval > 0.0:
        return POSITION_LEAPT
    else:
        if state.body_fit.has_been_let_go:  # Its acceleration will go on, though it began suddenly.
            history.slope = state.body_fit.accelerations[0]
        follow_driven(state.tracker, inputs.Position, inputs.Velocity, interval, target)
        if state.body_fit.mobility > 0.0:
            yield_as_body(state, interval, target)
        elif history.has_velocity and foresee_motion(state.body_fit, interval, target):
            history.has_velocity = False  # A body's position is no coarser than its velocity.
    return OK


@inlined
def _expect_rest(state: AttachmentState, velocity: Vec, duration: float, target: Cubic) -> None:
    """A body that the seabed has stopped stays so, and the gap to it is closed without a jerk."""
    if velocity != ZERO:
        foresee_halt(state.body_fit, duration, target)
    elif state.body.has_been_mobile or state.body_fit.proven_mass > 0.0:
        target.velocity = target.acceleration = target.jerk = ZERO
        state.tracker.history.has_velocity = True


@kernel
def _tracking_force(network: Network, point: Point, interval: float) -> float:
    """The force that it takes to bring the lines' ends back to their input [N]."""
    body, error = point.attachment.state.body, point.attachment.state.tracker.tracking_error
    admittance = interval * trace(body.mobility) / 3.0  # a light body gives way instead
    force, index = 0.0, point.state.first_end
    while index != NO_END:
        line = members_of(network)[index >> 1].line
        axis, along, across = end_impedance(line, index & 1, interval, body.is_mobile)
        axial = dot(error, axis)
        force += abs(axial) * along / (1.0 + along * admittance)
        force += norm(error - axis * axial) * across / (1.0 + across * admittance)
        index = end_at(network, index).next_end
    return force


@inlined
def _tell_lines_of_body(network: Network, point: Point) -> None:
    """A line keeps its end light beside the body there, and is ready for a snap if it is slack."""
    state, index = point.attachment.state, point.state.first_end
    mass = 3.0 / trace(state.body.mobility) if state.body.is_mobile else state.body_fit.proven_mass
    while index != NO_END and (mass > 0.0 or has_begun_to_fall(state.body_fit)):
        line = members_of(network)[index >> 1].line
        end, survey = line.state.ends[index & 1], line.state.survey
        if end.holder_mass == 0.0 and not state.body.has_been_mobile:
            survey.calls_left = 0.0  # A body that has just been found may be in a snap already.
        element = end_element(line, index & 1).state
        if element.tension <= element.least_tension:
            if survey.snap_wait == 0.0:
                survey.calls_left = 0.0
            survey.snap_wait = MEMORY
        end.holder_mass = mass if mass > 0.0 else end.holder_mass
        index = end_at(network, index).next_end


@inlined
def _restart_load(network: Network, point: Point) -> None:
    """The path's acceleration jumps here, and the end nodes' inertia shares that with the body."""
    state, mass = point.attachment.state, end_masses(network, point)
    body, load, path = state.body, state.load, state.tracker.path
    jump = point.state.acceleration - path.acceleration - times(body.mobility, load.force)
    inertia, load.moment, load.impulse = times(mass, jump), ZERO, ZERO
    if body.is_mobile:
        inertia = times(body.mass, times(inverse(mass + body.mass), inertia))
    load.force += inertia
    point.state.acceleration = path.acceleration + times(body.mobility, load.force)
    index = point.state.first_end
    while index != NO_END:
        node_at(network, index).state.acceleration = point.state.acceleration
        index = end_at(network, index).next_end


@inlined
def _share(network: Network, point: Point, lines: float, duration: float, target: Cubic) -> None:
    """Allow for the other `lines` on the body at a point."""
    state, mass = point.attachment.state, end_masses(network, point)
    if point.attachment.steps_before_body:
        share_body(state, lines, mass, network.last_duration, target)
    else:
        felt_mass, index = trace(mass) / 3.0, point.state.first_end
        while index != NO_END:
            impedance = end_impedance(
                members_of(network)[index >> 1].line, index & 1, duration, False
            )
            felt_mass += CROSSED_SHARE * impedance.along * duration
            index = end_at(network, index).next_end
        share_with_forecasts(state, lines, felt_mass, duration, target)
    if state.body.sharing > IMPLICIT_SHARING:
        network.control.state.shares_light_body = True


@inlined
def _longest_line(network: Network) -> float:
    length = 0.0
    for m in range(line_count(network)):
        length = max(length, members_of(network)[m].line.mesh.length)
    return length


@kernel
def begin_exchange(
    network: Network, point: Point, inputs: Any, outputs: Any, duration: float
) -> int:
    """Take the inputs at an attached point, plan its path through the step, and report its errors.

    Args:
        network: The network.
        point: One of its points. If all its lines have left it, it goes out of use.
        inputs: The point's input ports.
        outputs: Its output ports.
        duration: The length of the communication step [s].
    """
    if point.state.first_end == NO_END:
        hold_still(point, point.state.position)
        outputs.Force = outputs.ForceOffset = outputs.ForceRate = ZERO
        outputs.Tension = outputs.InterfaceError = outputs.TrackingError = 0.0
        return OK
    attachment, interval = point.attachment, network.last_duration
    tracker, exchange = attachment.state.tracker, attachment.state.exchange
    if tracker.widest_noise == 0.0:
        scale_tracker(tracker, _longest_line(network))
    fit_offset_to_step(tracker.offset, duration)
    target, earlier_gap = temporary(Cubic), tracker.gap
    earlier_acceleration = attachment.state.body.free_acceleration
    status = _take_inputs(attachment, inputs, interval, target)
    if status != OK:
        return status
    body, fit = attachment.state.body, attachment.state.body_fit
    if not (attachment.steps_before_body or sends_mobility(body)):
        _expect_rest(attachment.state, inputs.Velocity, duration, target)
    if not body.has_been_mobile and (body.is_mobile or fit.has_been_let_go):
        make_up_last_step(network, point, interval, target)
    cushion_landing(network, point, target, earlier_acceleration, interval)
    ease_sudden_speed(network, point, target, interval)
    _tell_lines_of_body(network, point)
    if sends_forecast(attachment):  # Closing a gap any faster would turn rounding into force.
        tracker.blend_time = max(tracker.blend_time, BLEND_STEPS * SHORT_STEP + interval)
    body.sharing = 0.0
    if inputs.LinesOnBody > 1.0 and sends_mobility(body):
        _share(network, point, inputs.LinesOnBody, duration, target)
    plan_path(tracker, point.state.position, point.state.velocity, target, interval, duration)
    if interval > 0.0:
        outputs.InterfaceEnergyError += dot(exchange.mean_force, tracker.gap - earlier_gap)
        scale = force_scale(network, exchange)
        exchange.tracking_force = _tracking_force(network, point, interval)
        outputs.TrackingError = exchange.tracking_force / scale
        outputs.InterfaceError = outputs.TrackingError + exchange.held_force_error / scale
    exchange.start_force = outputs.Force
    _restart_load(network, point)
    exchange.restart_force = attachment.state.load.force
    return OK
