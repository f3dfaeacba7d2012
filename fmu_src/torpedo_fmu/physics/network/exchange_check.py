"""Choose and feed the check that stops an exchange which has gone wrong. See docs/coupling.md."""

import math
from typing import Any

from ...runtime.kernel import OK, inlined
from ..lines.ends import axial_stiffness
from ..maths.vectors import ZERO, norm
from .body_fit import fit_last_step, note_sent_force
from .energy_check import LastStep, check_energy
from .found_body import stiffness_and_mass
from .rough_velocity import BODY, PRESCRIBED
from .sent_forces import force_scale, sends_forecast
from .shared_body import check_trailing
from .state import (
    ATTACHED,
    NO_END,
    Network,
    Point,
    end_at,
    line_count,
    members_of,
    points_of,
)
from .tracking import is_last_input


@inlined
def _drive(network: Network, index: int) -> float:
    """The highest acceleration of a network's winches, and of its attachments but one [m/s2]."""
    highest = 0.0
    for m in range(line_count(network)):
        member = members_of(network)[m]
        for side in range(2):
            highest = max(highest, abs(member.line.state.ends[side].retracted_acceleration))
            other = points_of(network)[member.ends[side].point].state
            if other.kind == ATTACHED and other.first_end != index:
                highest = max(highest, norm(other.acceleration))
    return highest


@inlined
def _stiffness(network: Network, index: int) -> float:
    """The sum of the axial stiffnesses of a point's lines, from that of its end `index` [N/m]."""
    total = 0.0
    while index != NO_END:
        total += axial_stiffness(members_of(network)[index >> 1].line)
        index = end_at(network, index).next_end
    return total


@inlined
def check_exchange(
    network: Network, point: Point, inputs: Any, outputs: Any, duration: float
) -> int:
    """Learn how a body that sends no mobility moves, and fail if the exchange has gone wrong.

    Args:
        network: The network, before its attachments take their new inputs.
        point: One of its points.
        inputs: The point's input ports.
        outputs: Its output ports.
        duration: The length of the coming step [s].
    """
    state, interval, status = point.attachment.state, network.last_duration, OK
    exchange, end = state.exchange, point.state.first_end
    if end != NO_END and inputs.LinesOnBody > 1.0 and sends_forecast(point.attachment):
        scale = force_scale(network, exchange)
        return check_trailing(state, _stiffness(network, end), scale, interval)
    if state.body.has_been_mobile or end == NO_END:
        return OK
    fit = state.body_fit
    is_stale = is_last_input(state.tracker, inputs.Position, inputs.Velocity)
    if is_stale and fit.velocity != ZERO and interval > 0.0:  # The master has exchanged nothing.
        fit.waited, fit.mobility, fit.has_been_let_go = fit.waited + interval, 0.0, False
        return OK
    if interval > 0.0:
        (stiffness, mass), since = stiffness_and_mass(network, point), fit.waited + interval
        felt_mass = (math.sqrt(stiffness * mass) + stiffness * interval) * interval
        least_mass = math.inf if fit.waited > 0.0 else felt_mass
        fit_last_step(fit, inputs.Position, inputs.Velocity, since, least_mass)
        last = LastStep(
            since, exchange.mean_force, exchange.force_scale, exchange.tracking_force,
            _drive(network, end), _stiffness(network, end) if inputs.Velocity != ZERO else 0.0,
        )  # fmt: skip
        status = check_energy(state.energy_check, fit, last)
        is_body = fit.mobility > 0.0 or fit.proven_mass > 0.0
        state.tracker.velocities.source = BODY if is_body else PRESCRIBED
    note_sent_force(fit, outputs.Force, fit.waited + duration)
    fit.waited = 0.0
    return status
