"""Extrapolate a force input that comes with no rate. See docs/coupling.md.

A force that is held through each step lags by half a step, so a body on a stiff line gains energy.
Applying the mean that its trend leads to removes that lag. A step or a ramp is still held.
A sudden edge may be a rounded step, so it is never extrapolated past the least that it can reach.
"""

from typing import Annotated, Any

from ..runtime.kernel import inlined, not_inlined
from ..runtime.records import Record, Span
from .maths.vectors import ZERO, Vec, clamp, dot, norm

CURVED_STEPS = 3  # A force is extrapolated once it has changed along a curve for this many steps.
STRAIGHT = 1e-7  # A slope that changes by less than this share of itself is that of a ramp.
STRAIGHT_EDGE = 0.03  # the same within an edge, which may ride on noise or on a slower curve
# Of the second difference. With 1/12, a mass on a spring keeps its energy to the fourth order of
# the step. A little more leaves it a loss, and much more excites the line's own vibration.
BEND_WEIGHT = 0.125
# An edge begins where the third difference is this many times its recent size. Later ones of that
# size are a line's shaking, which must not be held.
EDGE_RATIO = 4.0
ROUGHNESS_MEMORY = 0.8  # the share of that size that is left after each step
EDGE_STEPS = 8  # for which an edge lasts
SHORT_SHARE = 0.25  # A step of less than this share of the next is too short to give a slope.


class ForceTrend(Record):
    """One force or torque input at the last communication point, and its trend up to there."""

    given: Vec  # [N]
    slopes: Annotated[Span[Vec], 3]  # over the steps before that, from the latest [N/s]
    roughness: float  # the recent peak of their second difference [N/s]
    interval: float  # since the input was given; 0 before the first step [s]
    owed: Vec  # the impulse that was held back while a curve might have been an edge [N s]
    curved_steps: int  # in a row, in which it was neither constant nor a ramp
    edge_steps: int  # that are left, in which the force may level off at once
    has_own_rate: bool  # its source has sent a ForceRate, so it is never extrapolated


@inlined
def _surest_slope(trend: ForceTrend, size: float, axis: Vec) -> float:
    """The least slope that the coming step can have, after one of `size` along `axis` [N/s]."""
    last, second, third = (
        dot(trend.slopes[0], axis), dot(trend.slopes[1], axis), dot(trend.slopes[2], axis),
    )  # fmt: skip
    least = min(size, 2.0 * size - last, 3.0 * (size - last) + second)
    return max(min(least, last, second, third) if trend.edge_steps > 0 else least, 0.0)


@inlined
def _lead(trend: ForceTrend, slope: Vec, duration: float) -> Vec:
    """What to add to a curved force with this `slope`: its trend and debt, as far as is safe."""
    size, turn = norm(slope), slope - trend.slopes[0]
    axis, by_trend = slope * (1.0 / size), (slope * 0.5 + turn * BEND_WEIGHT) * duration
    span = max(duration, trend.interval)
    lead, surest = by_trend + trend.owed * (1.0 / span), _surest_slope(trend, size, axis)
    room, along = surest * (0.5 + 0.5 * surest / size) * duration, dot(lead, axis)
    if trend.curved_steps < CURVED_STEPS:
        lead = ZERO
    elif trend.edge_steps > 0:
        lead = axis * clamp(along, 0.0, room)
    else:
        lead -= axis * max(along - max(room, dot(by_trend, axis)), 0.0)
    trend.owed += (by_trend - lead) * duration
    return lead


@not_inlined
def mean_through_step(trend: ForceTrend, load: Vec, duration: float) -> Vec:
    """The value to apply through the coming step, for an input that has no rate [N or N m].

    Args:
        trend: The input's trend, which is brought up to date.
        load: Its new value.
        duration: The length of the coming step [s].
    """
    slope = (load - trend.given) * (1.0 / trend.interval) if trend.interval > 0.0 else ZERO
    slopes = trend.slopes
    if trend.interval < SHORT_SHARE * duration:
        slope = slopes[0] + (slope - slopes[0]) * (trend.interval / (SHORT_SHARE * duration))
    size = norm(slope)
    roughness = norm(slope - slopes[0] * 2.0 + slopes[1])
    is_edge = roughness > EDGE_RATIO * trend.roughness
    trend.edge_steps = EDGE_STEPS if is_edge else max(trend.edge_steps - 1, 0)
    trend.roughness = max(roughness, ROUGHNESS_MEMORY * trend.roughness)
    straight = STRAIGHT_EDGE if trend.edge_steps > 0 else STRAIGHT
    is_curved = norm(slope - slopes[0]) > straight * size > 0.0
    trend.curved_steps = trend.curved_steps + 1 if is_curved else 0
    if not is_curved or dot(slope, slopes[0]) < 0.0:
        trend.owed = ZERO
    applied = load + _lead(trend, slope, duration) if is_curved else load
    slopes[2], slopes[1], slopes[0] = slopes[1], slopes[0], slope
    trend.given, trend.interval = load, duration
    return applied


@inlined
def extrapolate_force(trend: ForceTrend, inputs: Any, duration: float) -> None:
    """Put the force to apply in an attachment's ports, until `restore_force` is called.

    Args:
        trend: The trend of its force, which is brought up to date.
        inputs: Its ports.
        duration: The length of the coming step [s].
    """
    trend.has_own_rate |= inputs.ForceRate != ZERO
    is_unused = inputs.Force == ZERO and trend.given == ZERO and trend.slopes[0] == ZERO
    if not (trend.has_own_rate or is_unused):
        inputs.Force = mean_through_step(trend, inputs.Force, duration)


@inlined
def restore_force(trend: ForceTrend, inputs: Any) -> None:
    """Give an attachment's ports `inputs` the host's force again, if `trend` replaced it."""
    if not trend.has_own_rate:
        inputs.Force = trend.given
