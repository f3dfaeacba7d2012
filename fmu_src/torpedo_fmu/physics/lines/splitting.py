"""Split an element in two, or merge two, with no jump in the tension.

The unstretched length and the mass are kept exactly. But two chords of a curve are longer than one,
by far more than a stiff line stretches. So each new element gets an offset to its length at rest,
which leaves its tension and that tension's rate as they were. The offset then dies away.
"""

import math

from ...runtime.columns import copy_into, move_entries
from ...runtime.kernel import GRAVITY, inlined, kernel
from ...runtime.records import temporary
from ..maths.vectors import ZERO, Vec, dot, norm
from .line import Line, nodes_of
from .material import material_tension
from .mesh import lump_between
from .nodes import Node, Water

SETTLING_RATE = 1.0  # of an offset, over that of a pendulum as long as its element
SETTLING_BRAKE = 10.0  # and over its own rate per length, which keeps it small in a quick fold
CLEARLY_SLACK = 0.05  # as a share of an element's length
SHARPEST_CURVE = 1.0  # beside a greater kink, a new node goes on the chord [rad]


@inlined
def _chord(line: Line, i: int) -> tuple[float, float]:
    """How far element `i` is longer than its unstretched length [m], and the rate of that [m/s]."""
    near, far = nodes_of(line)[i], nodes_of(line)[i + 1]
    chord = far.state.position - near.state.position
    length = norm(chord) + 1e-100
    rate = dot(chord, far.state.velocity - near.state.velocity) / length
    return length - near.element.constants.length, rate - length * line.mesh.growth_rate


@inlined
def _extension(line: Line, i: int) -> tuple[float, float]:
    """The extension of the material of element `i` [m], and its rate [m/s]."""
    state, (surplus, rate) = nodes_of(line)[i].element.state, _chord(line, i)
    return surplus - state.chord_offset, rate - state.chord_offset_rate


@kernel
def _set_extension(line: Line, i: int, extension: float, extension_rate: float) -> None:
    """Give element `i` the offset that leaves it this extension [m] and rate [m/s]."""
    element, (surplus, rate) = nodes_of(line)[i].element, _chord(line, i)
    state, constants = element.state, element.constants
    state.chord_offset, state.chord_offset_rate = surplus - extension, rate - extension_rate
    if extension * constants.stiffness < state.least_tension:
        state.chord_offset_rate = 0.0  # It would run on, and do work once the line was taut.
    if max(extension, surplus) < -CLEARLY_SLACK * constants.length:
        state.chord_offset = 0.0  # It has no tension to keep.


@kernel
def _curvatures(line: Line, i: int) -> tuple[Vec, Vec, Vec]:
    """The second derivatives along the line of position, velocity and acceleration at node `i`."""
    nodes = nodes_of(line)
    if i == 0 or i == line.constants.elements or nodes[i].sizing.kink > SHARPEST_CURVE:
        return ZERO, ZERO, ZERO
    before, here, after = nodes[i - 1].state, nodes[i].state, nodes[i + 1].state
    a = nodes[i - 1].element.constants.per_length / nodes[i].constants.length
    b = nodes[i].element.constants.per_length / nodes[i].constants.length
    return (
        before.position * a - here.position * (a + b) + after.position * b,
        before.velocity * a - here.velocity * (a + b) + after.velocity * b,
        before.acceleration * a - here.acceleration * (a + b) + after.acceleration * b,
    )


@inlined
def _tension_slope(line: Line, i: int) -> float:
    """The tension's gradient along element `i`: the lesser of those to its neighbours [N/m]."""
    nodes, tension = nodes_of(line), nodes_of(line)[i].element.state.tension
    before = (tension - nodes[i - 1].element.state.tension) / nodes[i].constants.length
    after = (nodes[i + 1].element.state.tension - tension) / nodes[i + 1].constants.length
    if i == 0 or i == line.constants.elements - 1:
        before = after = after if i == 0 else before
    slope = 0.0 if before * after <= 0.0 else before if abs(before) < abs(after) else after
    most = 2.0 * max(tension, 0.0) * nodes[i].element.constants.per_length
    return max(-most, min(slope, most))


@inlined
def _average_water(out: Water, other: Water) -> None:
    out.velocity = (out.velocity + other.velocity) * 0.5
    out.acceleration = (out.acceleration + other.acceleration) * 0.5
    out.elevation = 0.5 * (out.elevation + other.elevation)


@inlined
def _move_half_way(node: Node, far: Node) -> None:
    """Make `node`, which is a copy of its neighbour towards end A, the mean of that and `far`."""
    own, other = node.state, far.state
    stretch = own.position - own.friction_anchor.position if own.friction_anchor.is_set else ZERO
    if other.friction_anchor.is_set:
        stretch += other.position - other.friction_anchor.position
    own.position = (own.position + other.position) * 0.5
    own.velocity = (own.velocity + other.velocity) * 0.5
    own.acceleration = (own.acceleration + other.acceleration) * 0.5
    own.jerk = (own.jerk + other.jerk) * 0.5
    own.friction_anchor.position = own.position - stretch * 0.5
    own.friction_anchor.is_set &= other.friction_anchor.is_set
    own.mesh_density = min(own.mesh_density, other.mesh_density)
    _average_water(own.water, other.water)
    _average_water(own.water_rate, other.water_rate)
    own.slide_velocity = (own.slide_velocity + other.slide_velocity) * 0.5
    own.slide_acceleration = (own.slide_acceleration + other.slide_acceleration) * 0.5
    node.constants.share = 0.5 * (node.constants.share + far.constants.share)
    node.constants.level = max(node.constants.level, far.constants.level) + 1.0
    node.sizing.wanted_length = 0.5 * (node.sizing.wanted_length + far.sizing.wanted_length)


@kernel
def split_element(line: Line, i: int, is_bed_hard: bool) -> None:
    """Put a node at the middle of an element, on the cubic through its neighbours.

    Args:
        line: A line that has been surveyed, and has storage for one more element.
        i: The element's index.
        is_bed_hard: Whether the seabed has no soil.
    """
    nodes, last = nodes_of(line), line.constants.elements
    length, stiffness = nodes[i].element.constants.length, nodes[i].element.constants.stiffness
    (extension, rate), tension_step = _extension(line, i), 0.25 * length * _tension_slope(line, i)
    near, far = _curvatures(line, i), _curvatures(line, i + 1)
    sag, depths = length * length / 16.0, (nodes[i].sizing.depth, nodes[i + 1].sizing.depth)
    move_entries(nodes[i + 1], nodes[i], last + 1 - i)
    line.constants.elements = last + 1
    _move_half_way(nodes[i + 1], nodes[i + 2])
    state = nodes[i + 1].state
    bulge, normal = (near[0] + far[0]) * -sag, line.state.bed_normal
    room = (max(depths[0], depths[1], 0.0) - 0.5 * (depths[0] + depths[1])) * normal.z
    if is_bed_hard:  # the curve must not cut into it
        bulge -= normal * max(dot(bulge, normal) - room, 0.0)
    state.position += bulge
    nodes[i + 1].sizing.depth = 0.5 * (depths[0] + depths[1]) + dot(bulge, normal) / normal.z
    state.velocity -= (near[1] + far[1]) * sag
    state.acceleration -= (near[2] + far[2]) * sag
    lump_between(line, i, i + 2)
    for j in range(i, i + 2):
        element, gained = nodes[j].element, tension_step if j > i else -tension_step
        share = stiffness / element.constants.stiffness
        element.state.tension += gained
        element.state.mean_tension += gained
        _set_extension(line, j, (extension + gained / stiffness) * share, rate * share)


@kernel
def remove_node(line: Line, i: int) -> None:
    """Merge the two elements of `line` that meet at node `i`."""
    nodes, last = nodes_of(line), line.constants.elements
    before, after = _extension(line, i - 1), _extension(line, i)
    kept, lost = nodes[i - 1].element.state, nodes[i].element.state
    kept.tension = 0.5 * (kept.tension + lost.tension)
    kept.tension_rate = 0.5 * (kept.tension_rate + lost.tension_rate)
    kept.mean_tension = 0.5 * (kept.mean_tension + lost.mean_tension)
    move_entries(nodes[i], nodes[i + 1], last - i)
    copy_into(nodes[last], temporary(Node))
    line.constants.elements = last - 1
    lump_between(line, i - 1, i)
    _set_extension(line, i - 1, before[0] + after[0], before[1] + after[1])


@kernel
def absorb_overstretch(line: Line) -> None:
    """Move into the offsets of `line` any stretch that its last sub-step left beyond its tensions.

    An implicit sub-step leaves an error in length that another as long would hardly feel. But a
    much shorter one would turn it into a blow, so this comes before a sub-step is taken again.
    A line on a running winch is left alone, since it has the lengths of the refused sub-step's end.
    """
    nodes, may_absorb = nodes_of(line), line.constants.chooses_mesh and not line.state.is_winching
    for i in range(line.constants.elements if may_absorb else 0):
        element, (extension, rate) = nodes[i].element, _extension(line, i)
        excess = material_tension(element, extension, rate) - element.state.tension
        if excess > 0.0 and material_tension(element, extension, 0.0) > element.state.least_tension:
            element.state.chord_offset += excess / element.law.stiffness


@kernel
def settle_offsets(line: Line, elapsed: float) -> None:
    """Steer each offset of `line` to zero, critically damped, for the time `elapsed` [s]."""
    nodes = nodes_of(line)
    for i in range(line.constants.elements):
        state, per_length = nodes[i].element.state, nodes[i].element.constants.per_length
        frequency = SETTLING_RATE * math.sqrt(GRAVITY * per_length)
        frequency += SETTLING_BRAKE * abs(state.chord_offset_rate) * per_length
        rate = state.chord_offset_rate - elapsed * frequency * frequency * state.chord_offset
        rate /= (1.0 + elapsed * frequency) ** 2
        state.chord_offset_rate = rate if abs(rate) > 1e-30 else 0.0
