"""A line's stages in the search for its static shape, which network/equilibrium.py runs.

Every corner in the force laws is rounded by a `Smoothing`. Drag and the clay's resistance turn with
the line; they are held fixed within a Newton step, and relaxed towards their new values after it.
"""

import math

from ...runtime.columns import larger
from ...runtime.kernel import GRAVITY, inlined, kernel
from ..maths.vectors import Sym, Vec, clamp, dot, isotropic, norm
from ..sea.sea import Sea, current_at
from .elements import (
    TINY_SQUARED_LENGTH,
    add_bending,
    element_matrix,
    tangent_between,
)
from .first_mesh import FEWEST_ELEMENTS
from .line import Line, nodes_of
from .loads import morison_drag, wetting_band
from .material import fit_static_laws, material_tension
from .mesh import euler_load, mean_element
from .nodes import Element
from .seabed import buried_end, find_static_reactions, relax_seabed_loads, static_friction
from .smoothing import Smoothing, corner_width, positive_part, ramp
from .survey import LEAST_BUCKLING

LEAST_STIFFNESS = 1e-13  # that double precision can factor, as a share of an element's axial one
LEAST_SUPPORT = 0.01  # the share of a node's weight on the seabed at which it counts as lying there


@inlined
def _chords(line: Line, i: int) -> tuple[Vec, Vec]:
    """From the node before to node `i`, and from there to the node after."""
    nodes = nodes_of(line)
    before, after = nodes[max(i - 1, 0)], nodes[min(i + 1, line.constants.elements)]
    here = nodes[i].state.position
    return here - before.state.position, after.state.position - here


@kernel
def lay_straight(line: Line, end_a: Vec, end_b: Vec) -> None:
    """Put the nodes of `line` on the straight line from `end_a` to `end_b` [m]."""
    nodes, last = nodes_of(line), line.constants.elements
    for i in range(last):
        nodes[i].state.position = end_a + (end_b - end_a) * nodes[i].constants.share
    nodes[last].state.position = end_b


@kernel
def relax_turning_loads(line: Line, sea: Sea, share: float) -> tuple[float, float]:
    """Move the loads that turn with the line towards those of its present shape.

    Args:
        line: The line.
        sea: The sea.
        share: The part of the way to move them.

    Returns:
        How far the drag, and the seabed's loads, were from those values in all [N].
    """
    nodes, drag_change, seabed_change = nodes_of(line), 0.0, 0.0
    for i in range(line.constants.elements + 1):
        node, (before, after) = nodes[i], _chords(line, i)
        depth, tangent = node.state.position.z, tangent_between(before, after)
        height, bottom = wetting_band(
            node, before.z, after.z, i == 0 or i == line.constants.elements
        )
        flow = current_at(sea.current, depth) - node.state.velocity
        wet = clamp((depth + bottom) / height, 0.0, 1.0)
        drag = morison_drag(node.constants.properties, wet, tangent, flow).force
        node.search.friction = static_friction(line, sea, node, tangent, drag)
        change = drag + node.search.friction - node.search.drag
        node.search.drag += change * share
        drag_change += norm(change)
        seabed_change += relax_seabed_loads(line, sea, i, tangent, share)
    return drag_change, seabed_change


@kernel
def load_scale(line: Line) -> float:
    """The size of the weight, buoyancy and drag on the whole of `line` [N]."""
    nodes, scale = nodes_of(line), 0.0
    for i in range(line.constants.elements + 1):
        own = nodes[i].constants.properties
        scale += GRAVITY * max(own.mass, own.displaced_mass)
        scale += norm(nodes[i].search.drag)
    return scale


@inlined
def least_softness(line: Line, force: float) -> float:
    """The softness whose error in `line` is negligible beside its stretch under `force` [N]."""
    first = nodes_of(line)[0].element.constants
    strain = force / (first.stiffness * first.length)
    return max(1e-6 * min(strain, 1.0) / line.constants.elements, 1e-15)


@inlined
def energy_scale(line: Line, force: float) -> float:
    """The work of `force` [N] over one element of `line` [J]."""
    return force * mean_element(line)


@kernel
def straighten_elements(line: Line) -> None:
    """Let each element of `line` bend, and bear compression until it would coil as spare line."""
    nodes, coil = nodes_of(line), line.mesh.length / FEWEST_ELEMENTS
    for i in range(line.constants.elements):
        element, nodes[i].state.hinge = nodes[i].element, 0.0
        element.state.least_tension = -euler_load(element, max(element.constants.length, coil))


@inlined
def _has_buckled(element: Element) -> bool:
    least, length = element.state.least_tension, element.constants.length
    elastic = material_tension(element, element.trial.length - length, 0.0)
    return least < 0.0 and least - elastic > LEAST_BUCKLING * length * element.law.stiffness


@inlined
def _strengthen_hanging_loop(line: Line) -> bool:
    """If `line` has buckled clear of the seabed, let it bear more. Returns whether it now does.

    Such a line has no spare length to coil. It hangs in a narrow loop, whose compression is of the
    order of (EI w^2)^(1/3) for its weight w per length. A hinge there would start it with a blow.
    """
    nodes, last, has_buckled, is_stronger = nodes_of(line), line.constants.elements, False, False
    for i in range(last + 1):
        if nodes[i].search.support > LEAST_SUPPORT * GRAVITY * nodes[i].constants.properties.mass:
            return False
        has_buckled |= _has_buckled(nodes[i].element)
    for i in range(last if has_buckled else 0):
        element, own = nodes[i].element, nodes[i].element.constants
        strut = math.pi * (own.bending * own.length / (GRAVITY * own.mass)) ** (1.0 / 3.0)
        least = -euler_load(element, max(own.length, strut))
        if least < element.state.least_tension < 0.0:
            element.state.least_tension, is_stronger = least, True
    return is_stronger


@kernel
def release_buckled_elements(line: Line) -> bool:
    """Let the buckled elements of `line` act as chain, as they do in motion.

    A loop that hangs free is first tried with more strength. Returns whether anything has changed.
    """
    if _strengthen_hanging_loop(line):
        return True
    nodes, has_released = nodes_of(line), False
    for i in range(line.constants.elements):
        if _has_buckled(nodes[i].element):
            nodes[i].element.state.least_tension, has_released = 0.0, True
            nodes[i].state.hinge = nodes[i + 1].state.hinge = 1.0
    return has_released


@inlined
def _stretch_static(line: Line, smoothing: Smoothing) -> None:
    nodes = nodes_of(line)
    fit_static_laws(line)
    for i in range(line.constants.elements):
        trial, chord = nodes[i].element.trial, nodes[i + 1].trial.position - nodes[i].trial.position
        length = trial.length = math.sqrt(dot(chord, chord) + TINY_SQUARED_LENGTH)
        trial.axis = chord * (1.0 / length)
    for i in range(line.constants.elements):
        element, trial, length = (
            nodes[i].element,
            nodes[i].element.trial,
            nodes[i].element.trial.length,
        )
        least = smoothing.compression * element.state.least_tension
        elastic = material_tension(element, length - element.constants.length, 0.0)
        corner = element.constants.stiffness * smoothing.softness * smoothing.force
        excess = positive_part(elastic - least, corner * length)
        tension = trial.tension = excess.value + least
        trial.matrix_along = excess.slope * (element.law.stiffness + corner / excess.value)
        trial.matrix_across = larger(tension / length, LEAST_STIFFNESS * trial.matrix_along)


@kernel
def assemble_static(line: Line, sea: Sea, smoothing: Smoothing) -> None:
    """Find each node's unbalance and stiffness at the trial positions. The ends are left free.

    Args:
        line: The line.
        sea: The sea.
        smoothing: How far the corners of the force laws are rounded.
    """
    nodes, last, width = nodes_of(line), line.constants.elements, corner_width(line, smoothing)
    floor = LEAST_STIFFNESS if line.constants.has_bending else 0.0
    _stretch_static(line, smoothing)
    find_static_reactions(line, sea, smoothing)
    for i in range(last + 1):
        node, depth = nodes[i], nodes[i].state.position.z
        rise, fall = depth - nodes[i - 1].state.position.z, nodes[i + 1].state.position.z - depth
        height, bottom = wetting_band(
            node, rise * (i > 0), fall * (i < last), (i == 0) | (i == last)
        )
        wet, own = ramp(node.trial.position.z + bottom, height, width), node.constants.properties
        buoyancy, force, m = GRAVITY * own.displaced_mass, node.trial.unbalance, node.trial.matrix
        node.search.support = -dot(force, line.state.bed_normal)
        node.trial.unbalance = Vec(
            force.x, force.y, force.z + (GRAVITY * own.mass - wet.value * buoyancy)
        )
        node.trial.matrix = Sym(m.xx, m.yy, m.zz + wet.slope * buoyancy, m.xy, m.xz, m.yz)
    for i in range(last + 1):
        node, before, after = nodes[i], nodes[i - 1].element, nodes[i].element
        pull = after.trial.axis * after.trial.tension - before.trial.axis * before.trial.tension
        node.trial.unbalance += node.search.drag + pull
        # Straight wire between two slack elements is held by almost nothing. A spring to the
        # ground, which has no force, lets its matrix be factored.
        grounding = isotropic(floor * (before.trial.matrix_along + after.trial.matrix_along))
        node.trial.matrix += element_matrix(before) + element_matrix(after) + grounding
    line.trial.is_banded = line.constants.has_bending
    if line.constants.has_bending:
        add_bending(line)


@kernel
def keep_unbalance(line: Line) -> None:
    """Keep the unbalance of `line` as that from which a Newton step starts."""
    nodes = nodes_of(line)
    for i in range(line.constants.elements + 1):
        nodes[i].search.unbalance = nodes[i].trial.unbalance


@kernel
def restore_unbalance(line: Line) -> None:
    """Put back the kept unbalance, after `line` was assembled again only for its stiffness."""
    nodes = nodes_of(line)
    for i in range(line.constants.elements + 1):
        nodes[i].trial.unbalance = nodes[i].search.unbalance


@kernel
def take_direction(line: Line, sea: Sea) -> tuple[float, bool]:
    """Take the solution as the direction of search.

    Args:
        line: A line whose linear system has been solved.
        sea: The sea.

    Returns:
        The work of the kept unbalance along that direction [J], and whether any node would move
        by more than the rounding error of its position.
    """
    nodes, last, work, farthest = nodes_of(line), line.constants.elements, 0.0, 0.0
    for i in range(last + 1):
        search = nodes[i].search
        search.direction = nodes[i].solver.solution
        work += dot(search.unbalance, search.direction)
        farthest = max(farthest, norm(search.direction))
    return work, farthest > 1e-14 * (line.constants.total_length + norm(buried_end(line, sea)))


@kernel
def move_along_direction(line: Line, share: float) -> None:
    """Put the trial positions of `line` at `share` of the Newton step."""
    nodes = nodes_of(line)
    for i in range(line.constants.elements + 1):
        nodes[i].trial.position = nodes[i].state.position + nodes[i].search.direction * share


@kernel
def work_along_direction(line: Line) -> float:
    """The work of the present unbalance of `line` along the whole Newton step [J]."""
    nodes, work = nodes_of(line), 0.0
    for i in range(line.constants.elements + 1):
        work += dot(nodes[i].trial.unbalance, nodes[i].search.direction)
    return work


@kernel
def accept_positions(line: Line) -> None:
    """Make the trial positions the shape of `line`."""
    nodes = nodes_of(line)
    for i in range(line.constants.elements + 1):
        nodes[i].state.position = nodes[i].trial.position
