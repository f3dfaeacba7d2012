"""Stop a run that the exchange of motion and force alone has made wrong. See docs/coupling.md.

The check goes through the cycles of an end's acceleration. Where body_fit.py has proved that a body
is there, it knows the force that the body applied, so it keeps an account of the energy created and
of the error in the peak force. Other ends may be driven, and prescribed motion must never stop a
line. They are stopped only by signs that it does not give.
"""

import math
from typing import NamedTuple

from ...runtime.kernel import GRAVITY, OK, inlined, not_inlined
from ...runtime.records import Record
from ..force_trend import CURVED_STEPS
from ..maths.vectors import Vec, dot, norm
from .body_fit import EXTRAPOLATED, HELD, BodyFit
from .named_steps import name_step, step_failures
from .pulses import Pulses, check_pulses

ALLOWED_ERROR = 0.02  # of the peak force
# Besides created energy, three things add to a peak. Their weights are from runs with a hanging
# mass on wire and chain. The phase is that of the vibration in one step.
UNRESOLVED_WEIGHT = 5.0  # of its amplitude, times the fourth power of the phase
JOLT_WEIGHT = 0.8  # of the greatest error in the force that the body applied, times the phase
TRACKING_WEIGHT = 0.5  # of the force that it took to close a gap
LOAD_MEMORY = 0.99  # the share of a body's other loads that is still counted after each step
TAUT = 0.1  # A force of this share of the recent peak shows the direction of the pull.
LEAST_FIT = 0.8  # the squared correlation of the changes in acceleration and force, for a body
CLOSE_FIT = 0.95  # the same, for a body that feels little but the line
LEAST_SWING = 0.01  # A smaller swing of force, as a share of its peak, does no harm.
# A cycle's gain of energy counts if it lies between these multiples of what a held force creates.
# A force that reaches the body a step late creates three times as much.
LEAST_GAIN, GREATEST_GAIN = 0.03, 3.5
GROUP_CYCLES, GROUP_GROWTH = 4, 1.12  # the least of a group of cycles whose growth is measured
SPEEDING_UP = 1.06  # A group must grow this much faster than the last, which a ramp does not.
# A rattle is a cycle with this phase in each step [rad], and this swing as a share of the peak.
RATTLE_PHASE, RATTLE_SWING = 1.0, 0.05
RATTLES = 12  # stop the run. Noise in a prescribed motion gives a few by chance.
# In a kick, the force jumps by this factor to half its highest or more, and the end's acceleration
# jumps likewise, to this many times gravity. The end gains at least this speed [m/s].
KICK_JUMP, KICK_SPEED = 3.0, 1.0
KICKS = 2  # stop the run; so does one whose force is gone again in the next step
KICK_PHASE = 4.0  # that is assumed for the step of a kick [rad]
# The phase of the vibration that the step which is named will span [rad].
HELD_PHASE, EXTRAPOLATED_PHASE = 0.003, 0.1

_CREATES_ENERGY = step_failures(
    "the exchange of motion and force with a body at an end of the line is creating energy:"
    " use a communication step of {} s or less, or also wire Mobility, FreeAcceleration,"
    " ForceOffset and ForceRate; if that end's motion is prescribed, set checksEnergy to false"
)


class LastStep(NamedTuple):
    """What the line knows of the step that has ended, besides the end's motion."""

    length: float  # [s]
    mean_force: Vec  # of the line on the end [N]
    peak: float  # the recent peak of that force [N]
    tracking_force: float  # that it took to close the gap to the input at the step's start [N]
    drive: float  # the highest acceleration of the other ends and the winches [m/s2]
    stiffness: float  # of the lines at this end, if they were straight and held [N/m]


class Cycle(Record):
    """The motion along the line's pull, since the acceleration last turned against it."""

    speed: float  # gained since the cycle began [m/s]
    highest_speed: float  # [m/s]
    lowest_speed: float  # [m/s]
    highest_acceleration: float  # [m/s2]
    highest_force: float  # [N]
    lowest_force: float  # [N]
    tracking_force: float  # the highest [N]
    jolt: float  # the greatest error in the force that a body applies [N]
    gains_squared: float  # the sum over the steps, of the speed gained in each [m2/s2]
    changes_squared: float  # the same of the change in acceleration [m2/s4]
    drive_changes_squared: float  # the same of the change in the drive [m2/s4]
    force_changes_squared: float  # the same of the change in the force that a body applies [N2]
    products: float  # of those two changes [N m/s2]
    excess_impulse: float  # of that force, over the line's [N s]
    excess_work: float  # of that impulse, at `speed` [J]


class Account(Record):
    """How wrong the exchange has made the run, if a body is there."""

    created: float  # the part of the vibration's amplitude squared that is due to it [m2/s2]
    highest_force: float  # of the cycles so far [N]
    trusted_force: float  # the highest that is left when each one's error is taken off [N]
    other_load: float  # on the body besides the line's, which the line will have to bear [N]
    is_sustained: bool  # the vibration has stopped dying out, and most of its energy was created
    shortening: float  # of the step, which would have made the worst cycle right [1]


class EnergyCheck(Record):
    axis: Vec  # of the force, when the line was last taut [1]
    acceleration: float  # along that, in the last step [m/s2]
    drive: float  # of the last step [m/s2]
    cycle: Cycle
    account: Account
    amplitude: float  # of the speed in the last cycle [m/s]
    group_cycles: int  # growing ones in a row, since the present group began
    group_amplitude: float  # when it began [m/s]
    group_growth: float  # of the amplitude in each cycle of the group before; 0 if none [m/s]
    rattles: int  # in the present series of short cycles that fit a body closely
    highest_force: float  # since the start [N]
    last_force: float  # [N]
    kicks: int
    was_kicked: bool  # in the last step
    pulses: Pulses


@inlined
def _shortening(phase: float, way: int) -> float:
    """The factor that a step needs if it spans `phase` [rad], for a body that acts in a `way`."""
    return min(0.5, (EXTRAPOLATED_PHASE if way == EXTRAPOLATED else HELD_PHASE) / (phase + 1e-300))


@not_inlined
def _step_needed(longest: float) -> int:
    """The failure that names a step of no more than `longest` [s]."""
    return name_step(_CREATES_ENERGY, longest)


@inlined
def _update_account(
    check: EnergyCheck, body: BodyFit, fit: float, gained: float, last: LastStep
) -> None:
    """Add a cycle that has this `fit` to a `body`, and has `gained` this share of energy."""
    cycle, account = check.cycle, check.account
    amplitude = 0.5 * (cycle.highest_speed - cycle.lowest_speed) + 1e-100
    mobility = max(cycle.products, 0.0) / (cycle.force_changes_squared + 1e-300)
    middle = 0.5 * (cycle.highest_speed + cycle.lowest_speed)
    created = 2.0 * mobility * (cycle.excess_work - middle * cycle.excess_impulse)
    # An error fades no faster than if the body's other loads were all damping. And where the far
    # end drives the vibration, it builds up only as far as resonance magnifies that drive.
    crest = cycle.highest_acceleration + 1e-100
    driven = math.sqrt(cycle.drive_changes_squared / (cycle.changes_squared + 1e-300))
    fading = 1.0 + 2.0 * math.pi * (math.sqrt(max(1.0 - fit, 0.0)) + driven)
    account.created = min(max(account.created + created, 0.0) / fading, amplitude * amplitude)
    share = account.created / (amplitude * amplitude)
    rise = min(crest / (mobility + 1e-100), cycle.highest_force - cycle.lowest_force)
    phase = min(crest / amplitude, math.sqrt(mobility * last.stiffness)) * last.length
    of_rise = max(1.0 - math.sqrt(max(1.0 - share, 0.0)), min(UNRESOLVED_WEIGHT * phase**4, 1.0))
    sudden = max(TRACKING_WEIGHT * cycle.tracking_force, JOLT_WEIGHT * min(phase, 1.0) * cycle.jolt)
    error = math.sqrt((of_rise * rise) ** 2 + sudden * sudden) if fit > LEAST_FIT else 0.0
    account.trusted_force = max(account.trusted_force, cycle.highest_force - error)
    allowed = ALLOWED_ERROR * max(cycle.highest_force, account.other_load)
    account.is_sustained = share > 0.5 and of_rise * rise > allowed
    account.is_sustained &= gained * amplitude * amplitude > -LEAST_GAIN * created
    if account.is_sustained or cycle.highest_force > account.highest_force:
        account.shortening = min(_shortening(phase, body.way), 0.5 * allowed / (sudden + 1e-100))
    account.highest_force = max(account.highest_force, cycle.highest_force)


@inlined
def _grows_exponentially(check: EnergyCheck, amplitude: float, is_growing: bool) -> bool:
    if not is_growing:
        check.group_cycles, check.group_amplitude, check.group_growth = 0, amplitude, 0.0
        return False
    check.group_cycles += 1
    if check.group_cycles < GROUP_CYCLES or amplitude < GROUP_GROWTH * check.group_amplitude:
        return False
    growth, earlier = (amplitude - check.group_amplitude) / check.group_cycles, check.group_growth
    check.group_cycles, check.group_amplitude, check.group_growth = 0, amplitude, growth
    return growth > SPEEDING_UP * earlier > 0.0


@inlined
def _is_flung(check: EnergyCheck, speed_gain: Vec, held: Vec, step: float) -> bool:
    size, earlier = norm(held), check.last_force
    was_one_step = check.was_kicked and size * KICK_JUMP < earlier
    least_gain = max(KICK_SPEED, KICK_JUMP * max(GRAVITY, abs(check.acceleration)) * step)
    is_jump = size > max(KICK_JUMP * earlier, 0.5 * check.highest_force)
    check.was_kicked = is_jump and dot(speed_gain, held) > least_gain * size
    check.kicks += check.was_kicked
    check.last_force, check.highest_force = size, max(check.highest_force, size)
    return was_one_step or check.kicks >= KICKS


@inlined
def _judge_cycle(check: EnergyCheck, body: BodyFit, last: LastStep) -> int:
    cycle, earlier, step = check.cycle, check.amplitude, last.length
    # The speed that is left over belongs to a slower motion.
    amplitude = 0.5 * (cycle.highest_speed - cycle.lowest_speed) - 0.25 * abs(cycle.speed)
    check.amplitude = amplitude = max(amplitude, 1e-100)
    squares = cycle.force_changes_squared * cycle.changes_squared
    fit = max(cycle.products, 0.0) ** 2 / (squares + 1e-300)
    swing = cycle.highest_force - cycle.lowest_force
    is_body = fit > LEAST_FIT and swing > LEAST_SWING * cycle.highest_force
    # These two are shares of the vibration's energy.
    by_holding = cycle.gains_squared / (amplitude * amplitude)
    gained = 2.0 * math.log(amplitude / max(earlier, 1e-100))
    _update_account(check, body, fit, gained, last)
    is_growing = is_body and LEAST_GAIN * by_holding < gained < GREATEST_GAIN * by_holding
    phase = math.sqrt(cycle.changes_squared / (cycle.gains_squared + 1e-300)) * step
    is_rattle = phase > RATTLE_PHASE and swing > RATTLE_SWING * last.peak
    is_quick = fit > CLOSE_FIT and phase > 0.5 * RATTLE_PHASE
    check.rattles = check.rattles + is_rattle if is_quick else 0
    is_wrong = _grows_exponentially(check, amplitude, is_growing) or check.rattles >= RATTLES
    return _step_needed(step * _shortening(phase, body.way)) if is_wrong else OK


@inlined
def _start_cycle(cycle: Cycle, force: float) -> None:
    cycle.highest_force = cycle.lowest_force = force
    cycle.speed = cycle.highest_speed = cycle.lowest_speed = cycle.highest_acceleration = 0.0
    cycle.tracking_force = cycle.jolt = cycle.drive_changes_squared = 0.0
    cycle.excess_impulse = cycle.excess_work = 0.0
    cycle.gains_squared = cycle.changes_squared = 0.0
    cycle.force_changes_squared = cycle.products = 0.0


@inlined
def _add_to_cycle(check: EnergyCheck, body: BodyFit, last: LastStep) -> None:
    cycle, axis, applied = check.cycle, check.axis, body.ways[body.way].forces
    acceleration, force = dot(body.accelerations[0], axis), dot(body.ways[HELD].forces[0], axis)
    gain, excess = acceleration * last.length, dot(applied[0] - last.mean_force, axis) * last.length
    if body.mobility > 0.0:  # The line keeps an account of that, and pays it off.
        excess = cycle.excess_impulse = cycle.excess_work = check.account.created = 0.0
    change = dot(body.accelerations[0] - body.accelerations[1], axis)
    force_change = dot(applied[0] - applied[1], axis)
    cycle.excess_impulse += excess
    cycle.excess_work += excess * (cycle.speed + 0.5 * gain)
    cycle.speed += gain
    cycle.highest_speed = max(cycle.highest_speed, cycle.speed)
    cycle.lowest_speed = min(cycle.lowest_speed, cycle.speed)
    cycle.highest_acceleration = max(cycle.highest_acceleration, acceleration)
    cycle.highest_force = max(cycle.highest_force, force)
    cycle.lowest_force = min(cycle.lowest_force, force)
    cycle.tracking_force = max(cycle.tracking_force, last.tracking_force)
    if body.known_steps > CURVED_STEPS + 1:  # Any body holds the first few forces.
        cycle.jolt = max(cycle.jolt, abs(excess) / last.length)
    cycle.gains_squared += gain * gain
    cycle.changes_squared += change * change
    cycle.force_changes_squared += force_change * force_change
    cycle.drive_changes_squared += (last.drive - check.drive) ** 2
    cycle.products += force_change * change
    check.acceleration, check.drive = acceleration, last.drive


@not_inlined
def check_energy(check: EnergyCheck, body: BodyFit, last: LastStep) -> int:
    """Take the last step of an end that has no mobility, and return OK or a failure.

    Args:
        check: The measures of that end.
        body: Its fit, which has taken that step.
        last: What else is known of the step.
    """
    held, account, step = body.ways[HELD].forces[0], check.account, last.length
    if _is_flung(check, body.accelerations[0] * step, held, step):
        return _step_needed(step * EXTRAPOLATED_PHASE / KICK_PHASE)
    status, size = OK, norm(held)
    other_load = norm(body.accelerations[0] * body.proven_mass - body.ways[body.way].forces[0])
    account.other_load = max(other_load, LOAD_MEMORY * account.other_load)
    if norm(last.mean_force) > TAUT * last.peak:
        check.axis = last.mean_force * (1.0 / norm(last.mean_force))
    if body.steps == 1:
        account.trusted_force = size
        _start_cycle(check.cycle, size)
    elif check.acceleration > 0.0 >= dot(body.accelerations[0], check.axis):
        status = _judge_cycle(check, body, last)
        _start_cycle(check.cycle, dot(held, check.axis))
    _add_to_cycle(check, body, last)
    allowed = ALLOWED_ERROR * max(account.highest_force, account.other_load)
    is_in_doubt = account.highest_force - account.trusted_force > allowed
    if body.proven_mass > 0.0 and (is_in_doubt or account.is_sustained):
        return _step_needed(step * account.shortening)
    if status == OK and body.proven_mass == 0.0:
        gain = body.accelerations[0] * step
        return check_pulses(check.pulses, gain, step, last.tracking_force, check.highest_force)
    return status
