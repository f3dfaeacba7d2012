"""Give a line the axial wave of a motion that its end made unforeseen, in the step that has ended.

An end learns of that motion a step late. To make it up afterwards would send a false pulse along
the line. But the wave that the true motion would have sent is known from d'Alembert's solution,
and can be added to the nodes that it would have reached.
"""

import math
from typing import NamedTuple

from ...runtime.kernel import inlined, not_inlined
from ..maths.vectors import Vec, dot, norm
from .ends import end_node
from .folds import slack_of
from .line import Line, nodes_of

MOST_CROSSINGS = 32.0  # A line that a wave crosses more often in a step is too light to ring.
MOST_GIVEN_UP = 0.25  # of an end's motion, by bends that are pulled straighter as the wave passes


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
def _end_chord(line: Line, side: int) -> Vec:
    nodes, end = nodes_of(line), side * line.constants.elements
    return nodes[end].state.position - nodes[end + 1 - 2 * side].state.position


@not_inlined
def carries_wave(line: Line, side: int, duration: float) -> bool:
    """Whether the end `side` of `line` sends a plain axial wave in a step of `duration` [s]."""
    if duration * duration * line.mesh.stiffness > MOST_CROSSINGS**2 * line.mesh.mass:
        return False
    nodes, last, direction = nodes_of(line), line.constants.elements, 1 - 2 * side
    time_left, given_up = duration, 0.0
    for k in range(1, last):
        i = side * last + direction * k
        before, after = nodes[i - 1].element, nodes[i].element
        crossing = 1.0 / before.constants.wave_rate
        time_left -= crossing
        if time_left <= 0.0 or min(before.state.tension, after.state.tension) <= 0.0:
            break
        behind = nodes[i].state.position - nodes[i - 1].state.position
        ahead = nodes[i + 1].state.position - nodes[i].state.position
        cosine = dot(behind, ahead) / (norm(behind) * norm(ahead) + 1e-100)
        given_up += (1.0 - cosine) * time_left / crossing
    return given_up < MOST_GIVEN_UP


@inlined
def _add_wave(line: Line, side: int, outwards: Vec, departure: Departure) -> float:
    """Move the inner nodes by a wave. Returns the impulse with which it has pulled the end [N s].

    Both ends reflect it. A bend passes the share of it that lies along the next element. Slack
    takes up a pull, and a push stops where it would leave the line slack.
    """
    nodes, last = nodes_of(line), line.constants.elements
    i, direction = side * last, 1 - 2 * side
    near, back, share = nodes[i].state.position, outwards, 1.0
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
        if not delay < departure.duration or distance * taken_up < 0.0:
            return impulse
        if i == 0 or i == last:
            direction, back = -direction, -back
        else:
            far.position += back * distance
            far.velocity += back * (share * speed)
            far.acceleration += back * (share * acceleration)


@not_inlined
def move_end(line: Line, side: int, shift: Vec, gain: Vec, duration: float) -> Vec:
    """Move the end of a line, as if it had left its path during the last step.

    Args:
        line: The line.
        side: Which end.
        shift: The change in its position [m].
        gain: That in its velocity [m/s].
        duration: The length of that step [s].

    Returns:
        The impulse that the line would have given that end, besides what it did [N s].
    """
    chord, end = _end_chord(line, side), end_node(line, side).state
    outwards = chord * (1.0 / (norm(chord) + 1e-100))
    departure = Departure(norm(chord + shift) - norm(chord), dot(gain, outwards), duration)
    pull = _add_wave(line, side, outwards, departure)
    end.position += shift
    end.velocity += gain
    return outwards * -pull
