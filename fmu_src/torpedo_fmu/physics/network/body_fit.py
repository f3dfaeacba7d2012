"""Find a body that sends no mobility (1 / its effective mass), from its response to the force.

The line knows the force that a body is about to apply. It fits the end's acceleration to that
force, along its pull, for each way in which a body may apply it. The fit is on third differences,
which leave out the body's other, smoother loads.

A smooth prescribed motion can fit too, since force and acceleration both follow the position. Only
a body also responds to a wrinkle, which is a change in the force within a few steps. So each step
in a wrinkle scores the number of correct digits in the predicted acceleration, less one, up to 3.
With a few digits a body is likely, and found_body.py couples the line to it while it fits. With
more it is proven, and energy_check.py may stop the run. See docs/coupling.md.
"""

import math
from typing import Annotated

from ...runtime.kernel import GRAVITY, inlined, not_inlined
from ...runtime.records import Record, Span
from ..force_trend import ForceTrend, mean_through_step
from ..maths.vectors import ZERO, Vec, dot, norm

EXTRAPOLATED, HELD, LATE, WAYS = 0, 1, 2, 4  # LATE is added to either, for a force a step late
HISTORY = 4  # [steps]
MEMORY = 0.8  # the weight that is left to a step's evidence after the next
LEAST_FIT = 0.9  # the squared correlation from which a mobility is used
GREATEST_MISS = 0.3  # of the mobility's last forecast, as a share of the recent signal
# In a wrinkle, the squares of the force's fourth differences are between these multiples of the
# third's; 4 would be a plain zigzag.
LEAST_ROUGHNESS, GREATEST_ROUGHNESS = 0.5, 3.7
WRINKLE_SHARE = 0.01  # A step with less than this share of those squares is past the wrinkle.
LIKELY_DIGITS, PROOF_DIGITS = 2.5, 8.0
PROOF_DIGITS_FROM_REST = 4.0  # No prescribed motion starts from rest as a body does.
BETTER = 0.1  # Another way takes over if it leaves this share of what the present one cannot fit.
MOST_DOUBTS = 5  # For a proven body it must do so for more steps in a row, or it may be chance.
# A snap is over in a few steps, so a body is likely as soon as it responds to one.
SNAP_SHARE = 1 / 3  # of the force, by which it rises in that step
SUDDEN_SHARE = 0.99  # of the recent squares, which that step must have
LEAST_ANSWER = 1e-4 * GRAVITY  # A smaller response may be rounding [m/s2].
# A step has a steady acceleration if its mean velocity is the mean of those at its ends, to within
# half this share of their difference. Euler's method gives a share of 1.
PARABOLA_SHARE = 0.25
SLOWEST_FALL, FASTEST_FALL = 0.3 * GRAVITY, 1.5 * GRAVITY  # of an end that is let go [m/s2]


class ForceFit(Record):
    """The evidence that a body applies the force in one way. The sums fade with each step."""

    coming: Vec  # what the body would apply through this step [N]
    forces: Annotated[Span[Vec], HISTORY]  # and did in the earlier ones, from the latest [N]
    squares: float  # of their third differences [N2]
    third: float  # the latest of those [N]
    third_squares: float  # as `squares`, but without the steps before the history was full [N2]
    fourth_squares: float  # the same of their fourth differences [N2]
    products: float  # with the acceleration's third differences [N m/s2]
    miss: float  # the error of the last one's forecast, as a share of their recent size [1]
    evidence: float  # since the last plain miss [digits]


class BodyFit(Record):
    trend: ForceTrend  # of the force that was sent, as a built-in body follows it
    position: Vec  # the last input [m]
    velocity: Vec  # [m/s]
    accelerations: Annotated[Span[Vec], HISTORY]  # the means of the last steps [m/s2]
    squares: float  # the fading sum of their third differences, squared [m2/s4]
    ways: Annotated[Span[ForceFit], WAYS]
    way: int  # the one that fits best
    doubts: int  # steps in a row in which another way has fitted better
    axis: Vec  # of the force [1]
    steps: int  # that have been taken into the fit
    known_steps: int  # those of them that its evidence is from
    waited: float  # since the last inputs, if the master holds them for several steps [s]
    least_mass: float  # of a body that the line could be coupled to, at the last step [kg]
    unevenness: float  # above 0 if the position has not followed the velocity of late [m/s]
    proven_mass: float  # of the body, once it is certain that there is one; until then 0 [kg]
    mobility: float  # of the body that has been found for found_body.py; 0 for none [1/kg]
    has_been_let_go: bool  # from rest, in the last step
    began_with_fall: bool  # its evidence starts where it was let go from rest


@inlined
def _push(history: Span[Vec], value: Vec, is_first: bool) -> None:
    for k in range(HISTORY - 1, 0, -1):
        history[k] = value if is_first else history[k - 1]
    history[0] = value


@inlined
def _third_difference(history: Span[Vec], axis: Vec) -> float:
    return dot(history[0] - history[3] + (history[2] - history[1]) * 3.0, axis)


@inlined
def fitted_mobility(way: ForceFit) -> float:
    """That of a `way` [1/kg], or 0 if the end accelerates against the force."""
    return max(way.products, 0.0) / (way.squares + 1e-300)


@inlined
def _add_step(way: ForceFit, fit: BodyFit, response: float) -> None:
    _push(way.forces, way.coming, fit.known_steps == 0)
    third, size = _third_difference(way.forces, fit.axis), math.sqrt((1.0 - MEMORY) * fit.squares)
    error, fourth = abs(response - fitted_mobility(way) * third), third - way.third
    way.miss = error / size if size > 0.0 else 1.0
    way.squares = MEMORY * way.squares + third * third
    # Any other start would look like a wrinkle that is answered, until the history is full.
    if fit.known_steps >= HISTORY or fit.began_with_fall:
        way.third_squares = MEMORY * way.third_squares + third * third
        way.fourth_squares = MEMORY * way.fourth_squares + fourth * fourth
    way.products, way.third = MEMORY * way.products + third * response, third
    roughness = way.fourth_squares / (way.third_squares + 1e-300)
    is_rough = LEAST_ROUGHNESS < roughness < GREATEST_ROUGHNESS
    is_rough &= min(third * third, 0.25 * fourth * fourth) > WRINKLE_SHARE * way.third_squares
    if way.miss > GREATEST_MISS:
        way.evidence = 0.0
    elif is_rough and 10.0 * error < abs(response):
        way.evidence -= math.log10(max(10.0 * error / abs(response), 1e-3))


@inlined
def fits(fit: BodyFit, way: ForceFit) -> bool:
    """Whether the end of `fit` has of late moved as a body that acts in this `way`."""
    mobility = fitted_mobility(way)
    is_telling = fit.began_with_fall or fit.known_steps > HISTORY + 1  # Any start fits at first.
    is_close = mobility * way.products > LEAST_FIT * fit.squares and way.miss < GREATEST_MISS
    return is_telling and is_close and mobility * fit.least_mass < 1.0


@inlined
def _unexplained(fit: BodyFit, way: ForceFit) -> float:
    return (1.0 + 1e-9) * fit.squares - fitted_mobility(way) * way.products


@inlined
def _choose_way(fit: BodyFit) -> None:
    best = fit.way
    for way in range(WAYS):
        if _unexplained(fit, fit.ways[way]) < _unexplained(fit, fit.ways[best]):
            best = way
    is_better = _unexplained(fit, fit.ways[best]) < BETTER * _unexplained(fit, fit.ways[fit.way])
    fit.doubts = fit.doubts + 1 if is_better else 0
    if fit.doubts > (MOST_DOUBTS if fit.proven_mass > 0.0 and best != EXTRAPOLATED else 0):
        fit.way, fit.doubts = best, 0


@inlined
def _forget(fit: BodyFit) -> None:
    """Start the evidence afresh, since an end that was clamped could not answer the force."""
    fit.known_steps, fit.squares, fit.began_with_fall = 0, 0.0, True
    for k in range(WAYS):
        way = fit.ways[k]
        way.squares = way.third_squares = way.fourth_squares = way.products = way.third = 0.0


@inlined
def _take_motion(fit: BodyFit, position: Vec, velocity: Vec, interval: float) -> None:
    gain = norm(velocity - fit.velocity)
    off_parabola = norm((position - fit.position) * (2.0 / interval) - velocity - fit.velocity)
    fit.unevenness = MEMORY * fit.unevenness + off_parabola - PARABOLA_SHARE * gain
    fit.has_been_let_go = fit.velocity == ZERO and gain < FASTEST_FALL * interval
    fit.has_been_let_go &= off_parabola < PARABOLA_SHARE * gain
    if fit.has_been_let_go:
        _forget(fit)
    _push(fit.accelerations, (velocity - fit.velocity) * (1.0 / interval), fit.known_steps == 0)
    fit.position, fit.velocity = position, velocity


@inlined
def _answers_a_snap(fit: BodyFit, response: float) -> bool:
    """Whether a sudden rise of the force was followed by as sudden a `response` [m/s2].

    A kink in a prescribed motion comes before that in the force, and not after it.
    """
    way = fit.ways[EXTRAPOLATED]
    is_snap = way.third > SNAP_SHARE * norm(way.coming)
    is_snap &= fit.known_steps > (1 if fit.began_with_fall else HISTORY)
    is_snap &= way.third * way.third > SUDDEN_SHARE * way.squares
    return is_snap and response > LEAST_ANSWER and response**2 > SUDDEN_SHARE * fit.squares


@inlined
def _likely_mobility(fit: BodyFit, answers_a_snap: bool) -> float:
    """That of a body which extrapolates, if one is proven or likely; otherwise 0 [1/kg]."""
    way = fit.ways[EXTRAPOLATED]
    if fit.way != EXTRAPOLATED or fit.velocity == ZERO or fit.unevenness > 0.0:
        return 0.0
    is_likely = fit.mobility > 0.0 or way.evidence > LIKELY_DIGITS
    if fit.proven_mass > 0.0:
        return fitted_mobility(way) if fits(fit, way) else 1.0 / fit.proven_mass
    return fitted_mobility(way) if answers_a_snap or (is_likely and fits(fit, way)) else 0.0


@not_inlined
def fit_last_step(
    fit: BodyFit, position: Vec, velocity: Vec, interval: float, least_mass: float
) -> None:
    """Take the step that has ended into a fit.

    Args:
        fit: The fit of an end that has no mobility.
        position: Its position input at the step's end [m].
        velocity: Its velocity input [m/s].
        interval: The length of the step [s].
        least_mass: Of a body that the line could be coupled to at this step [kg].
    """
    _take_motion(fit, position, velocity, interval)
    response = _third_difference(fit.accelerations, fit.axis)
    fit.squares, fit.least_mass = MEMORY * fit.squares + response * response, least_mass
    for way in range(WAYS):
        _add_step(fit.ways[way], fit, response)
    answers_a_snap = _answers_a_snap(fit, response)
    _choose_way(fit)
    fit.steps, fit.known_steps = fit.steps + 1, fit.known_steps + 1
    is_early = fit.began_with_fall and fit.known_steps < 4 * HISTORY
    if fit.ways[fit.way].evidence >= (PROOF_DIGITS_FROM_REST if is_early else PROOF_DIGITS):
        fit.proven_mass = 1.0 / (fitted_mobility(fit.ways[fit.way]) + 1e-30)
    mobility = _likely_mobility(fit, answers_a_snap)
    fit.mobility = mobility if mobility * least_mass < 1.0 else 0.0


@inlined
def has_begun_to_fall(fit: BodyFit) -> bool:
    """Whether the end of `fit` was let go in the last step, and drops as only a body does."""
    return fit.has_been_let_go and fit.accelerations[0].z > SLOWEST_FALL


@inlined
def note_sent_force(fit: BodyFit, force: Vec, duration: float) -> None:
    """Tell `fit` the output `force` [N] with which a step of `duration` [s] begins."""
    for way in range(LATE):
        fit.ways[way + LATE].coming = fit.ways[way].coming if fit.steps > 0 else force
    fit.ways[HELD].coming = force
    fit.ways[EXTRAPOLATED].coming = mean_through_step(fit.trend, force, duration)
    size = norm(force)
    if size > 0.0:
        fit.axis = force * (1.0 / size)
