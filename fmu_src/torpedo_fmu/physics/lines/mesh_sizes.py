"""How long the elements should be at each node, from the line's present shape and motion."""

import math

from ...runtime.columns import smaller
from ...runtime.kernel import GRAVITY, inlined, kernel
from ..maths.vectors import clamp, dot, norm
from ..sea.sea import Sea
from .first_mesh import coarsest_length, finest_length
from .folds import LAST_SLACK, material_velocity, slack_of
from .line import Line, nodes_of
from .nodes import SectionProperties
from .seabed import buried_end, depth_in_bed

# `LineConstants.refinement` divides each of these.
NODE_ANGLE = 0.2  # the most that the line should turn at a node [rad]
GRADING = 0.6  # the growth in the elements' length per length of line
STIFF_GRADING = 0.3  # in its place for a line with bending stiffness, which buckles beside a bend
# Chain and rope that double back have no stiffness to round the fold, or the ripples that it sheds.
LIMP_NODE_ANGLE, LIMP_GRADING = 0.14, 0.3  # in place of those two
# Fibre rope, which is hardly denser than the water, needs short elements further from the fold.
ROPE_GRADING, DENSEST_ROPE = 0.15, 2.0  # in place of LIMP_GRADING; its density over the water's
TOUCHDOWN_SHARE = 0.5  # of the coarsest length
QUICK_TOUCHDOWN_SHARE = 0.125  # the least that a touchdown asks for, when it moves quickly
LANDING_JOLT = 0.25  # the square root of a landing node's jolt over the highest tension
TAKE_UP_JOLT = 0.1  # the same, with no root, for the closing of one element's slack
BURIED_SHARE = 0.125  # of the depth of an end in the clay
BURIED_END_SHARE = 0.25  # of that length, at the end itself, whose angle is wanted
HOLDER_SHARE = 0.001  # the mass of the element at an end, over that of the body there
END_ERROR = 0.003  # what a grounded end node's weight may add to its force, over the peak tension

DOUBLING_BACK = math.cos(math.radians(100))  # of an element's direction to that of the first
LEAST_LIMP_ELEMENT = 0.95  # the finest element is halved only if it stays over this, in diameters
ROOMY, FULL = 0.55, 0.75  # the shares of the storage between which those finer lengths fade
MEMORY = 30.0  # a touchdown, body, loop or slack that has gone is allowed for this long [s]


@inlined
def _density_for_grounded_end(line: Line, i: int) -> float:
    """Elements per length [1/m] at which an end node's weight hardly adds to its tension."""
    nodes = nodes_of(line)
    own, tension = nodes[i].constants, nodes[max(i - 1, 0)].element.state.tension
    weight = GRAVITY * (own.properties.mass - own.properties.displaced_mass) / own.length
    error = END_ERROR * line.state.survey.highest_tension / line.constants.refinement + 1e-30
    return 0.5 * weight / math.sqrt(error * (2.0 * max(tension, 0.0) + error))


@inlined
def _density_for_landing(line: Line, i: int) -> float:
    """Elements per length [1/m] at which the nodes of a touchdown land without ringing the line.

    A node that stops from the speed v beside a kink k jolts the tension by the impedance x v k.
    Both v and k fall with the elements' length.
    """
    nodes, last, speed, kink = nodes_of(line), line.constants.elements, 0.0, 0.0
    for j in range(max(i - 1, 0), min(i + 1, last) + 1):
        speed = max(speed, abs(dot(nodes[j].state.velocity, line.state.bed_normal)))
        kink = max(kink, nodes[j].sizing.kink)
    element = nodes[min(i, last - 1)].element
    jolt = element.constants.mass * element.constants.wave_rate * speed * kink
    share = max(min(jolt, element.state.tension), 0.0) / (line.state.survey.highest_tension + 1e-30)
    density = (
        line.constants.refinement * math.sqrt(share) / (LANDING_JOLT * nodes[i].constants.length)
    )
    return min(density, 0.99 / (QUICK_TOUCHDOWN_SHARE * coarsest_length(line)))


@inlined
def _length_for_take_up(line: Line, i: int) -> float:
    """The length [m] that resolves how the slack of element `i` closes, which ends in a snap."""
    near, far, element = nodes_of(line)[i], nodes_of(line)[i + 1], nodes_of(line)[i].element
    chord, length = far.state.position - near.state.position, element.constants.length
    if slack_of(element, chord) < LAST_SLACK * length:
        return math.inf
    parting = material_velocity(far, far.state) - material_velocity(near, near.state)
    rate = dot(chord, parting) / (norm(chord) + 1e-100) - element.state.chord_offset_rate
    jolt = element.constants.mass * element.constants.wave_rate * rate
    allowed = TAKE_UP_JOLT * line.state.survey.highest_tension / line.constants.refinement
    return length * allowed / jolt if jolt > 0.0 else math.inf


@inlined
def _remembered_length(line: Line, sea: Sea, i: int, elapsed: float) -> float:
    """The length that a touchdown or a body asks for at node `i`, now or not long ago [m]."""
    nodes, last, refinement = nodes_of(line), line.constants.elements, line.constants.refinement
    node, own = nodes[i], nodes[i].constants.properties
    density = node.state.mesh_density * MEMORY / (MEMORY + elapsed)
    before, after = nodes[max(i - 1, 0)].sizing.depth, nodes[min(i + 1, last)].sizing.depth
    if min(before, node.sizing.depth, after) <= 0.0 < max(before, node.sizing.depth, after):
        density = max(density, _density_for_landing(line, i))
    behind, ahead = nodes[max(i - 2, 0)].sizing.depth, nodes[min(i + 2, last)].sizing.depth
    if min(behind, node.sizing.depth, ahead) <= 0.0 < max(behind, node.sizing.depth, ahead):
        # This reaches further, since a split in the touchdown itself would disturb the tension.
        density = max(density, 0.99 / (TOUCHDOWN_SHARE * coarsest_length(line)))
    holder_mass = line.state.ends[min(i, 1)].holder_mass
    if (i == 0 or i == last) and holder_mass > 0.0:
        per_metre = own.mass / node.constants.length
        density = max(density, refinement * per_metre / (HOLDER_SHARE * holder_mass))
    is_grounded = max(before, after) > 0.0 and node.sizing.depth < own.diameter
    if (i == 0 or i == last) and is_grounded:
        density = max(density, _density_for_grounded_end(line, i))
    node.state.mesh_density = density = min(density, 1.0 / finest_length(line, own))
    return 1.0 / (density + 1e-30)


@inlined
def _cuts_clay(line: Line, i: int, end_depth: float) -> bool:
    """Whether node `i` is on the way down to an end at `end_depth` [m], and has not merely sunk."""
    nodes, last = nodes_of(line), line.constants.elements
    depth, diameter = nodes[i].sizing.depth, nodes[i].constants.properties.diameter
    descent = abs(nodes[min(i + 1, last)].sizing.depth - nodes[max(i - 1, 0)].sizing.depth)
    return depth > diameter and (depth > BURIED_SHARE * end_depth or descent > diameter)


@inlined
def _limp_share(line: Line) -> float:
    """How far the rules for a limp loop hold in `line`, from 0 to 1.

    They need an own mesh, no bending stiffness anywhere, and a line that doubles back. They fade
    as the storage fills, so that they never take room from the other rules.
    """
    nodes, constants, least = nodes_of(line), line.constants, 0.0
    if constants.has_bending or not constants.chooses_mesh:
        return 0.0
    first = nodes[1].state.position - nodes[0].state.position
    for i in range(constants.elements):
        chord = nodes[i + 1].state.position - nodes[i].state.position
        least = smaller(least, dot(first, chord) * nodes[i].element.constants.per_length)
    if least >= DOUBLING_BACK * nodes[0].element.constants.length:
        return 0.0
    return clamp((FULL - constants.elements / constants.capacity) / (FULL - ROOMY), 0.0, 1.0)


@inlined
def _has_rope(line: Line) -> bool:
    has_rope = False
    for k in range(line.constants.section_count):
        own = line.constants.sections[k].properties
        has_rope |= own.mass < DENSEST_ROPE * own.displaced_mass
    return has_rope


@inlined
def _bend_limits(line: Line, own: SectionProperties, limp_share: float) -> tuple[float, float]:
    """The most that a node with these `own` properties should turn [rad], and its least length."""
    refinement, finest = line.constants.refinement, 1.001 * finest_length(line, own)
    if limp_share > 0.5 and 0.5 * finest * refinement > LEAST_LIMP_ELEMENT * own.diameter:
        finest *= 0.5
    return (NODE_ANGLE + limp_share * (LIMP_NODE_ANGLE - NODE_ANGLE)) / refinement, finest


@inlined
def _grade_lengths(line: Line, limp_share: float) -> None:
    """Shorten the wanted lengths until they grow only gradually along the line."""
    nodes, last = nodes_of(line), line.constants.elements
    in_loop = ROPE_GRADING if _has_rope(line) else LIMP_GRADING
    usual = STIFF_GRADING if line.constants.has_bending else GRADING
    grading = (usual + limp_share * (in_loop - usual)) / line.constants.refinement
    for i in range(last):
        graded = nodes[i].sizing.wanted_length + grading * nodes[i].element.constants.length
        nodes[i + 1].sizing.wanted_length = min(nodes[i + 1].sizing.wanted_length, graded)
    for back in range(last):
        i = last - 1 - back
        graded = nodes[i + 1].sizing.wanted_length + grading * nodes[i].element.constants.length
        nodes[i].sizing.wanted_length = min(nodes[i].sizing.wanted_length, graded)


@kernel
def find_wanted_lengths(line: Line, sea: Sea, elapsed: float) -> None:
    """Set each node's wanted length, and note how far the mesh falls short in bends and in clay.

    Args:
        line: A line that has been surveyed.
        sea: The sea.
        elapsed: The time since the last call [s].
    """
    nodes, last, survey = nodes_of(line), line.constants.elements, line.state.survey
    refinement, limp_share = line.constants.refinement, _limp_share(line)
    end_depth = depth_in_bed(sea, buried_end(line, sea)) if sea.soil.count else 0.0
    survey.snap_wait = max(survey.snap_wait - elapsed, 0.0)
    is_rope_loop = limp_share > 0.0 and _has_rope(line)
    survey.rope_loop_wait = MEMORY if is_rope_loop else max(survey.rope_loop_wait - elapsed, 0.0)
    is_buried = end_depth > line.constants.largest_diameter
    for i in range(last + 1):
        nodes[i].sizing.depth = depth_in_bed(sea, nodes[i].state.position)
    for i in range(last + 1):
        node, sizing = nodes[i], nodes[i].sizing
        length = node.constants.length
        angle, finest = _bend_limits(line, node.constants.properties, limp_share)
        for_bend = max(angle * length / (sizing.kink + 1e-30), finest)
        coarseness = length / for_bend
        if line.constants.chooses_mesh:  # it is about to be refined, as far as its storage allows
            coarseness = min(coarseness, 1.0 + survey.crowding)
        survey.bend_coarseness = max(survey.bend_coarseness, coarseness)
        wanted = min(for_bend * (1.0 + survey.crowding), _remembered_length(line, sea, i, elapsed))
        if i < last and survey.is_folding:
            for_take_up = _length_for_take_up(line, i)
            wanted = min(wanted, for_take_up * (1.0 + survey.crowding))
            if for_take_up < coarsest_length(line):
                survey.snap_wait = MEMORY
        if is_buried and _cuts_clay(line, i, end_depth):
            for_clay = max(BURIED_SHARE * end_depth / refinement, 2.0 * finest)
            longer = max(nodes[i - 1].element.constants.length, node.element.constants.length)
            coarseness = min(longer / for_clay, 1.0 if line.constants.chooses_mesh else math.inf)
            survey.clay_coarseness = max(survey.clay_coarseness, coarseness)
            wanted = min(wanted, for_clay if 0 < i < last else BURIED_END_SHARE * for_clay)
        sizing.wanted_length = max(wanted, finest)
    _grade_lengths(line, limp_share)
