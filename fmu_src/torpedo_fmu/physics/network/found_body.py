"""Couple a line to a body that body_fit.py has found, as if it sent its mobility.

A body that knows the force only at communication points misses what happens between them, as in a
snap. The line knows both that force and what a built-in body makes of it. So it keeps an account
of the impulse that the body is owed, moves its end as if that had been paid, and pays it off in
`Force`. See docs/coupling.md.
"""

import math

from ...runtime.kernel import inlined, not_inlined
from ..lines.catch_up import carries_wave, move_end
from ..maths.vectors import ZERO, Vec, dot, isotropic, norm
from .blending import unforeseen_velocity
from .body_fit import EXTRAPOLATED, has_begun_to_fall
from .body_forecast import free_motion
from .state import NO_END, AttachmentState, Network, Point, end_at, members_of
from .tracking import Cubic

# A slack line cannot pay, and its end must not drift away from the body. So what is owed fades
# once it has gone unpaid for this many steps, as it does before a body is found.
ARREARS_STEPS = 100
KEPT = 0.95  # the share of it that is then left after each step
REPAYMENT_STEPS = 4.0
# A repayment must not add to a peak. For a force F that has S yet to swing before its crest, it is
# at most CREST_SHARE F + (S - RIPPLE_SHARE F) / 2, which leaves room for the line's own ripple.
CREST_SHARE, RIPPLE_SHARE = 0.004, 0.1
# A slack bight falls with its body and cannot be pushed, so a late start is made up this gently.
FALL_BLEND_STEPS = 12.0


@inlined
def add_to_debt(state: AttachmentState, impulse: Vec, moment: Vec, duration: float) -> None:
    """Add what the line gave an attachment in a step, less what a body there applied.

    Args:
        state: The attachment.
        impulse: The integral of the line's force over the step [N s].
        moment: The integral of that [N s2].
        duration: The length of the step [s].
    """
    exchange, fit = state.exchange, state.body_fit
    applied = fit.ways[EXTRAPOLATED].coming * duration
    kept = 1.0 if fit.mobility > 0.0 and exchange.steps_in_arrears < ARREARS_STEPS else KEPT
    earlier = exchange.owed_moment * kept if fit.mobility > 0.0 else ZERO
    exchange.owed_moment = earlier + moment + (exchange.owed_impulse - applied * 0.5) * duration
    exchange.owed_impulse = exchange.owed_impulse * kept + impulse - applied


@inlined
def stiffness_and_mass(network: Network, point: Point) -> tuple[float, float]:
    """The sums over the lines at a `point` of `network`, each from end to end [N/m, kg]."""
    stiffness, mass, index = 0.0, 0.0, point.state.first_end
    while index != NO_END:
        mesh, index = members_of(network)[index >> 1].line.mesh, end_at(network, index).next_end
        stiffness, mass = stiffness + mesh.stiffness, mass + mesh.mass
    return stiffness, mass


@inlined
def repayment(network: Network, point: Point, force: Vec, duration: float) -> Vec:
    """What to add to the force that is sent to a found body [N].

    Args:
        network: The network.
        point: The point at which that body is attached.
        force: The lines' true force [N].
        duration: The length of the step that has ended [s].
    """
    state, (stiffness, _) = point.attachment.state, stiffness_and_mass(network, point)
    exchange, fit, size = state.exchange, state.body_fit, norm(force)
    rate, mass = 1.0 / (REPAYMENT_STEPS * exchange.longest_step), 1.0 / fit.mobility
    wanted = (exchange.owed_impulse * 2.0 + exchange.owed_moment * rate) * rate
    inertia = mass * dot(fit.accelerations[0], fit.axis)
    speed = dot(fit.velocity + fit.accelerations[0] * duration, fit.axis)
    to_swing = math.sqrt(inertia * inertia + stiffness * mass * speed * speed) - abs(inertia)
    most = CREST_SHARE * size + 0.5 * min(max(to_swing - RIPPLE_SHARE * size, 0.0), size)
    share = min(1.0, most / (norm(wanted) + 1e-300))
    exchange.steps_in_arrears = 0 if share > 0.5 else exchange.steps_in_arrears + 1
    # The body extrapolates the force, so this must not change much in a short step.
    exchange.repayment += (wanted * share - exchange.repayment) * (duration / exchange.longest_step)
    return exchange.repayment


@inlined
def yield_as_body(state: AttachmentState, interval: float, target: Cubic) -> None:
    """Let an end yield as its found body does, and make `target` its motion without the line.

    Args:
        state: The attachment of that body.
        interval: The length of the last step [s].
        target: The extrapolation of the inputs.
    """
    body, exchange, mobility = state.body, state.exchange, state.body_fit.mobility
    body.is_mobile, state.tracker.history.has_velocity = True, False
    body.mobility, body.mass = isotropic(mobility), isotropic(1.0 / mobility)
    target.position += exchange.owed_moment * mobility
    target.velocity += exchange.owed_impulse * mobility
    target.acceleration, target.jerk = free_motion(state.body_fit, mobility, interval)


@inlined
def _carry_waves(network: Network, point: Point, interval: float) -> bool:
    index = point.state.first_end
    while index != NO_END:
        if not carries_wave(members_of(network)[index >> 1].line, index & 1, interval):
            return False
        index = end_at(network, index).next_end
    return True


@not_inlined
def make_up_last_step(network: Network, point: Point, interval: float, target: Cubic) -> None:
    """Move a point by what it missed in the last step, and its lines by the axial wave of that.

    Args:
        network: The network.
        point: An attached point that has lines, before its path is planned.
        interval: The length of that step [s].
        target: Where the point should have come to.
    """
    state, index = point.attachment.state, point.state.first_end
    tracker, span = state.tracker, state.exchange.longest_step
    shift = target.position - point.state.position - tracker.planned_gap
    gain = unforeseen_velocity(tracker, point.state.velocity, target)
    if _carry_waves(network, point, span):
        point.state.position += shift
        point.state.velocity += gain
        while index != NO_END:
            line = members_of(network)[index >> 1].line
            state.exchange.owed_impulse += move_end(line, index & 1, shift, gain, span)
            index = end_at(network, index).next_end
    elif has_begun_to_fall(state.body_fit):
        tracker.blend_time = FALL_BLEND_STEPS * interval
        tracker.planned_gap += shift
        tracker.planned_gap_rate += gain
