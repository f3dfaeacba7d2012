"""Filter a given velocity that is rough, as when it is rounded, noisy or sampled out of step.

A body's velocity or a schedule's may be as rough, and must be followed. But their positions agree
with them. So a velocity is filtered only if its position does not, or if its roughness is slight.
"""

from ...runtime.kernel import inlined
from ...runtime.records import Record
from ..maths.vectors import ZERO, Vec
from .roughness import Roughness, is_doubted, is_rough, note_roughness
from .swing import Swing, follow_swing, start_swing

LEEWAY = 1.6  # times the roughness. An error in the estimate is made up from the position.
QUICK_ADAPTATION = 0.45  # of the filter's rate, since the input may yet prove to be a body's
FINEST_ROUGHNESS, HARMLESS_ROUGHNESS = 1e-4, 2e-3  # [m/s]
# Noise zigzags in more than this share of the steps, and a schedule's steps in velocity do not.
NOISY_DENSITY, NOISE_MEMORY = 0.26, 5.0  # It is then expected to go on for this time [s].
UNCHECKED, PRESCRIBED, BODY = 0, 1, 2  # what `checksEnergy` takes the source of a velocity for


class VelocityFilter(Record):
    given: Vec  # at the last communication point [m/s]
    source: int
    slight: float  # the most roughness that passes for noise [m/s]
    noisy_for: float  # the time for which it still counts as noisy [s]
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
    is_slight = roughness.size < velocities.slight or (swing.rate > 0.0 and is_rough(roughness))
    if roughness.density > NOISY_DENSITY and roughness.size > HARMLESS_ROUGHNESS:
        velocities.noisy_for = NOISE_MEMORY
    velocities.noisy_for -= interval
    is_noisy = velocities.noisy_for > 0.0 and is_rough(roughness) and is_slight
    is_noisy &= velocities.source == PRESCRIBED
    # A real step in velocity may leave a slip too, but only a small part of what it travels.
    disagrees = is_doubted(slip) and (is_slight or slip.size > 0.5 * roughness.size * interval)
    if velocities.source == BODY or not (is_noisy or (disagrees and is_doubted(roughness))):
        swing.rate = 0.0
        return False
    if swing.rate == 0.0:
        surprise = roughness.surprise
        trend = surprise.trend if surprise.steps == 1 else roughness.trend_velocity
        start_swing(swing, earlier, trend, ZERO)
    resolution = max(LEEWAY * roughness.size, FINEST_ROUGHNESS)
    follow_swing(swing, velocity, resolution, QUICK_ADAPTATION, interval)
    return True
