"""Give a line the axial wave of a motion that its end made unforeseen, in the step that has ended.

An end learns of that motion a step late. To make it up afterwards would send a false pulse along
the line. But the wave that the true motion would have sent is known from d'Alembert's solution,
and can be added to the nodes that it would have reached.
"""

import math
from typing import NamedTuple

from ...runtime.kernel import inlined, not_inlined
from ..maths.vectors import Vec, dot, norm
from .folds import slack_of
from .line import Line, nodes_of

MOST_CROSSINGS = 32.0  # A line that a wave crosses more often in a step is too light to ring.


class Departure(NamedTuple):
    """How far an end has left its path during a step, outwards along its line."""

    distance: float  # [m]
    speed: float  # [m/s]
    duration: float  # of the step [s]


@inlined
def _earlier(departure: Departure, delay: float) -> tuple[float, float, float]:
    """The distance, speed and acceleration of a `departure`, at `delay` before its end [s]."""
    distance, speed, duration = departure
    time, mean = duration - delay, distance / duration
    start, jerk = (6.0 * mean - 2.0 * speed) / duration, (6.0 * speed - 12.0 * mean) / duration**2
    return (
        (0.5 * start + jerk * time / 6.0) * time * time,
        (start + 0.5 * jerk * time) * time,
        start + jerk * time,
    )


@inlined
def outwards(line: Line, side: int) -> Vec:
    """The unit vector in which the end `side` of `line` points."""
    nodes, end = nodes_of(line), side * line.constants.elements
    chord = nodes[end].state.position - nodes[end + 1 - 2 * side].state.position
    return chord * (1.0 / (norm(chord) + 1e-100))


@inlined
def can_ring(line: Line, duration: float) -> bool:
    """Whether an axial wave in `line` is slow enough to matter in a step of `duration` [s]."""
    return duration * duration * line.mesh.stiffness < MOST_CROSSINGS**2 * line.mesh.mass


@not_inlined
def add_wave(line: Line, side: int, departure: Departure) -> float:
    """Move a line's inner nodes by the wave of a departure, which both ends reflect.

    A bend passes the share of it that lies along the next element. Slack takes up a pull, and a
    push stops where it would leave the line slack.

    Args:
        line: The line.
        side: The end that has departed. Its owner moves that node, afterwards.
        departure: By how much.

    Returns:
        The impulse with which the wave has pulled on that end [N s].
    """
    nodes, last = nodes_of(line), line.constants.elements
    i, direction = side * last, 1 - 2 * side
    near, back, share = nodes[i].state.position, outwards(line, side), 1.0
    delay = taken_up = impulse = 0.0
    distance = departure.distance
    while True:
        element, far = nodes[i + min(direction, 0)].element, nodes[i + direction].state
        length, earlier_back = norm(near - far.position), back
        near, back = far.position, (near - far.position) * (1.0 / (length + 1e-100))
        turned = dot(back, earlier_back)
        share, taken_up, distance = share * turned, taken_up * turned, distance * turned
        impedance = math.sqrt(element.law.stiffness * element.constants.mass)
        if distance > 0.0 >= element.state.tension:
            slack = max(slack_of(element, back * length), 0.0)
            taken_up, distance = taken_up + slack, max(distance - slack, 0.0)
        slackens = -impedance * distance > element.state.tension * departure.duration
        if distance == 0.0 or slackens:
            return impulse
        if i == side * last:
            impulse += impedance * distance * (2.0 if delay > 0.0 else 1.0)
        delay, i = delay + element.constants.mass / impedance, i + direction
        whole, speed, acceleration = _earlier(departure, delay)
        distance = share * whole - taken_up
        if delay >= departure.duration or distance * taken_up < 0.0:
            return impulse
        if i == 0 or i == last:
            direction, back = -direction, -back
        else:
            far.position += back * distance
            far.velocity += back * (share * speed)
            far.acceleration += back * (share * acceleration)
