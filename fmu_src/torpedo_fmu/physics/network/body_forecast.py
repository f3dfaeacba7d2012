"""Foresee the step of a body that sends no mobility, from its fit. See docs/coupling.md.

Extrapolating such a body's motion would amplify the line's own vibration.
"""

from ...runtime.kernel import GRAVITY, inlined, not_inlined
from ..maths.vectors import Vec, dot, minmod, norm
from .body_fit import HELD, BodyFit, fits, fitted_mobility
from .tracking import Cubic

HARD_BRAKING = 0.5 * GRAVITY  # Only soil brakes a body harder than this, or its line [m/s2].
LINES_SHARE = 0.25  # of that braking, from which it is put down to the line


@inlined
def free_motion(fit: BodyFit, mobility: float, interval: float) -> tuple[Vec, Vec]:
    """A body's acceleration without the line [m/s2] and the rate of that, as a step begins.

    Args:
        fit: The fit of its end.
        mobility: Its acceleration per unit force [1/kg].
        interval: The length of the last step [s].
    """
    forces = fit.ways[fit.way].forces
    free = fit.accelerations[0] - forces[0] * mobility
    earlier = fit.accelerations[1] - forces[1] * mobility
    change = minmod(free - earlier, earlier - fit.accelerations[2] + forces[2] * mobility)
    return free + change * 0.5, change * (1.0 / interval)


@not_inlined
def foresee_motion(fit: BodyFit, interval: float, target: Cubic) -> bool:
    """If an end answers the force as a body does, expect that of it, and return True.

    Args:
        fit: The fit of that end.
        interval: The length of the last step [s].
        target: The extrapolation of its motion, which is corrected along the line's pull.
    """
    way, axis = fit.ways[fit.way], fit.axis
    if not fits(fit, way):
        return False
    free, jerk = free_motion(fit, fitted_mobility(way), interval)
    acceleration = free + way.coming * fitted_mobility(way)
    target.acceleration += axis * dot(acceleration - target.acceleration, axis)
    target.jerk += axis * dot(jerk - target.jerk, axis)
    return True


@inlined
def foresee_halt(fit: BodyFit, duration: float, target: Cubic) -> None:
    """Expect a body that is braked hard, and not by the line, to stop and not to turn back.

    Args:
        fit: The fit of an end.
        duration: The length of the coming step [s].
        target: The extrapolation of its motion, which is corrected.
    """
    velocity, braking = target.velocity, norm(target.acceleration)
    is_by_line = norm(fit.ways[HELD].coming) >= LINES_SHARE * fit.proven_mass * braking
    turns_back = dot(velocity, velocity + target.acceleration * duration) <= 0.0
    if turns_back and braking > HARD_BRAKING and not is_by_line:
        share = max(norm(velocity) / (braking * duration), 2 / 3)  # of the step, until it stops
        target.acceleration = velocity * ((3.0 * share - 4.0) / duration)
        target.jerk = velocity * (6.0 * (1.0 - share) / (duration * duration))
