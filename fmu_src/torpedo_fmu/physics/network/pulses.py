"""Stop a run whose given velocity has struck the line in pulses that no vessel makes.

The difference of a rounded or noisy position does so. It agrees with that position, as a body's
velocity does, and each pulse begins like a real step in velocity. So it is followed as it is given,
and is known for what it is only after its blows have spoilt the run.
"""

from ...runtime.kernel import OK, failure, inlined
from ...runtime.records import Record
from ..maths.vectors import Vec, dot, norm

PULSE_STEPS = 2  # a pulse is a change of velocity that is taken back within this many steps
LEAST_SHARE = 0.5  # to at least this share
LEAST_PULSE = 0.01  # [m/s]
HARMFUL_BLOW = 0.07  # of the highest force before the pulses
# A body that rattles on the line makes two in each cycle, and has its own message before then.
PROVING_PULSES = 30
LONGEST_QUIET = 15.0  # after which the pulses are forgotten [s]

PULSE_MESSAGE = (
    "{} comes in pulses that no vessel can make, as the difference of a rounded or noisy position "
    "does, and their blows would falsify the peak tension: leave it at zero, so that the position "
    "alone is followed, or smooth it; if the pulses are real, set checksEnergy to false"
)
VELOCITY_PULSED = failure(PULSE_MESSAGE.format("the Velocity input of a coupled point or body"))


class Pulses(Record):
    gain: Vec  # the change of velocity with which a pulse may have begun [m/s]
    steps: int  # since then
    force: float  # that it has taken to follow the input since then [N]
    count: int
    blow: float  # the greatest of their forces [N]
    highest: float  # the line's highest force before them [N]
    quiet: float  # the time since the last of them [s]


@inlined
def check_pulses(pulses: Pulses, gain: Vec, step: float, force: float, highest: float) -> int:
    """Take the last step of an end that is no proven body, and return OK or a failure.

    Args:
        pulses: What is known of that end's pulses.
        gain: The change of its velocity input in the step [m/s].
        step: The length of the step [s].
        force: What it took to close the gap to the input at the step's start [N].
        highest: The line's highest force on the end so far [N].
    """
    if pulses.count == 0 and pulses.steps == 0:
        pulses.highest = highest
    sizes = norm(gain), norm(pulses.gain)
    pulses.steps, pulses.force = pulses.steps + 1, max(pulses.force, force)
    pulses.quiet += step
    if dot(gain, pulses.gain) < 0.0 and min(sizes) > max(LEAST_SHARE * max(sizes), LEAST_PULSE):
        pulses.count, pulses.quiet = pulses.count + 1, 0.0
        pulses.blow = max(pulses.blow, pulses.force)
    if sizes[0] > LEAST_SHARE * sizes[1] or pulses.steps >= PULSE_STEPS:
        pulses.gain, pulses.steps, pulses.force = gain, 0, 0.0
    if pulses.quiet > LONGEST_QUIET:
        pulses.count, pulses.blow = 0, 0.0
    is_spoilt = pulses.count >= PROVING_PULSES and pulses.blow > HARMFUL_BLOW * pulses.highest
    return VELOCITY_PULSED if is_spoilt else OK
