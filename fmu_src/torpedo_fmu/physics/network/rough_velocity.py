"""Filter a given velocity that is rough, as when it is rounded, noisy or sampled out of step.

A body's velocity or a schedule's may be as rough, and must be followed. But their positions agree
with them. So a velocity is filtered only if its position does not, or if its roughness is slight.
"""

from ...runtime.kernel import inlined
from ...runtime.records import Record
from ..maths.vectors import ZERO, Vec
from .roughness import Roughness, is_doubted, is_rough, note_roughness
from .swing import Swing, follow_swing, start_swing

FINEST_ROUGHNESS, SLIGHT_ROUGHNESS = 1e-4, 0.15  # [m/s]
UNCHECKED, PRESCRIBED, BODY = 0, 1, 2  # what `checksEnergy` takes the source of a velocity for


class VelocityFilter(Record):
    given: Vec  # at the last communication point [m/s]
    source: int
    roughness: Roughness
    swing: Swing  # whose position is the estimate of the velocity


@inlined
def filter_velocity(
    velocities: VelocityFilter, velocity: Vec, interval: float, slip: Roughness
) -> bool:
    """Take a new input. Returns whether the estimate is to be followed in its place.

    Args:
        velocities: The filter.
        velocity: The input [m/s].
        interval: The time since the last one [s].
        slip: That of the position, beside the integral of the input.
    """
    roughness, swing, earlier = velocities.roughness, velocities.swing, velocities.given
    note_roughness(roughness, velocity - earlier, interval, True, True)
    is_slight = roughness.size < SLIGHT_ROUGHNESS
    is_noisy = is_rough(roughness) and is_slight and velocities.source == PRESCRIBED
    # A real step in velocity may leave a slip too, but only a small part of what it travels.
    disagrees = is_doubted(slip) and (is_slight or slip.size > 0.5 * roughness.size * interval)
    if velocities.source == BODY or not (is_noisy or (disagrees and is_doubted(roughness))):
        swing.rate = 0.0
        return False
    if swing.rate == 0.0:
        trend = roughness.trend_velocity if is_rough(roughness) else roughness.surprise.trend
        start_swing(swing, earlier, trend, ZERO)
    follow_swing(swing, velocity, max(roughness.size, FINEST_ROUGHNESS), interval)
    return True
