"""What a line shows of its ends to whatever holds them."""

import math
from typing import NamedTuple

from ...runtime.kernel import inlined
from ..maths.vectors import Sym, Vec, axisymmetric
from .line import Line, nodes_of
from .loads import masses
from .nodes import Element, Node

IMMOVABLE = 1e30  # the mass [kg] or stiffness [N/m] of a holder that the line cannot move


class Impedance(NamedTuple):
    axis: Vec  # of the element at the end
    along: float  # force per speed [N s/m]
    across: float  # [N s/m]


@inlined
def end_node(line: Line, side: int) -> Node:
    """The node of `line` at end A if `side` is 0, and at end B if it is 1."""
    return nodes_of(line)[side * line.constants.elements]


@inlined
def end_element(line: Line, side: int) -> Element:
    """The element of `line` at end A if `side` is 0, and at end B if it is 1."""
    return nodes_of(line)[side * (line.constants.elements - 1)].element


@inlined
def mass_matrix(node: Node) -> Sym:
    """The mass of `node` with its added mass [kg]."""
    along, across = masses(node)
    return axisymmetric(node.trial.tangent, along, across)


@inlined
def end_impedance(line: Line, side: int, duration: float, counts_inertia: bool) -> Impedance:
    """How a line resists a change in the velocity of one end.

    Args:
        line: The line.
        side: Which end.
        duration: How long the change lasts [s].
        counts_inertia: Whether a slack end resists with its node's inertia, or not at all.
    """
    element, mesh = end_element(line, side), line.mesh
    mass = element.constants.mass
    stiffness, tension = element.law.stiffness, element.state.tension
    along = min(math.sqrt(stiffness * mass), mesh.mass / duration + stiffness * duration)
    across = math.sqrt(max(tension, 0.0) * mass * element.constants.per_length)
    if tension <= 0.0:
        along = across = 0.5 * mass / duration if counts_inertia else 0.0
    return Impedance(element.trial.axis, along, across)


@inlined
def axial_stiffness(line: Line) -> float:
    """The stiffness of `line` from end to end, if it were straight and taut [N/m]."""
    nodes, compliance = nodes_of(line), 0.0
    for i in range(line.constants.elements):
        compliance += 1.0 / nodes[i].element.law.stiffness
    return 1.0 / compliance


@inlined
def crossing_times(line: Line) -> tuple[float, float]:
    """The times that an axial wave takes to cross the longest element of `line`, and all [s]."""
    nodes, longest, total = nodes_of(line), 0.0, 0.0
    for i in range(line.constants.elements):
        time = 1.0 / nodes[i].element.constants.wave_rate
        longest, total = max(longest, time), total + time
    return longest, total
