"""The record of one line, and where its nodes are stored.

A block of memory can hold many lines. Each finds its own storage, which has its nodes and then the
rows of its bending matrix, by offsets from the start of its own record. No constant is added to
those, which keeps the addresses in the solver's loops cheap.
"""

from typing import Annotated, NamedTuple

from ...limits import MAX_SECTIONS
from ...runtime.columns import columns, copy_into
from ...runtime.kernel import inlined, kernel
from ...runtime.records import WORD, Record, Span, size_of, temporary, trailing_array
from ..maths.vectors import Vec
from .line_types import Material
from .nodes import Node, SectionProperties, WaterSample

BANDWIDTH = 7  # bending joins the same component of nodes that are two apart
STORAGE_ALIGNMENT = 2 * WORD  # [bytes]


class Gains(NamedTuple):
    """What a unit change of acceleration does to a sub-step's result; 0 in an explicit one."""

    position: float  # [s2]
    velocity: float  # [s]


class Section(Record):
    end: float  # unstretched distance from end A of the whole line [m]
    properties: SectionProperties  # per metre
    material: Material


class SectionPeak(Record):
    """The highest tension in a section since the start."""

    tension: float  # [N]
    distance: float  # unstretched, from end A of the whole line [m]
    time: float  # [s]


class LineConstants(Record):
    """Fixed at the start."""

    elements: int  # constant only if a count was given
    capacity: int  # the most elements that the storage holds
    chooses_mesh: bool  # no count was given, so elements are split and merged
    refinement: float  # divides every length by which that mesh is chosen [1]
    stride: int  # entries in each column of the nodes
    nodes_offset: int  # of node 0, from the start of the `Line` record [bytes]
    band_offset: int  # of the bending matrix, likewise [bytes]
    total_length: float  # unstretched, with what is on the winches [m]
    water_density: float  # [kg/m3]
    damping_ratio: float  # [1]
    bed_stiffness: float  # [Pa/m]
    friction_along: float  # Coulomb coefficient on a hard bed [1]
    friction_across: float  # [1]
    has_bending: bool
    has_creep: bool  # some section is viscoelastic
    has_table: bool  # some section has a tension-strain table
    largest_diameter: float  # by volume, of any section [m]
    section_count: int
    sections: Annotated[Span[Section], MAX_SECTIONS]


class Mesh(Record):
    """What follows from the mesh. It is constant unless the mesh adapts or a winch runs."""

    start: float  # the length on the winch at end A [m]
    length: float  # unstretched, between the winches [m]
    shortest_element: float  # unstretched [m]
    damped_length: float  # longer elements have its viscosity; 0 for no such limit [m]
    damped_share: float  # that length over the coarsest, when it was set [1]
    growth_rate: float  # of the lengths, relative to them [1/s]
    mass: float  # dry, between the winches [kg]
    stiffness: float  # of all the elements in series [N/m]
    wave_rate: float  # the highest wave speed over element length [1/s]
    damping_rate: float  # the highest damping over mass [1/s]
    bending_rate: float  # half the highest frequency of bending [1/s]


class LineEnd(Record):
    """What the owner tells the line about one end, besides its motion."""

    is_free: bool  # nothing holds it, so the seabed may push it out
    holder_mass: float  # of a body there, when the line could last move it; otherwise 0 [kg]
    landing_time: float  # in which it stops if a hard bed stops that body; 0 if none can [s]
    shed_share: float  # of the end node's line, which the next node carries in its place [1]
    retracted_length: float  # on the winch [m]
    retracted_speed: float  # [m/s]
    retracted_acceleration: float  # [m/s2]


class Survey(Record):
    """What the latest look at the line's shape and motion found."""

    elapsed: float  # since then [s]
    calls_left: float  # of `adapt_mesh` until the next, at the most
    turning_rate: float  # the highest speed between two nodes, over their element's length [1/s]
    highest_tension: float  # [N]
    can_fold: bool  # the mesh adapts, or has elements short enough for a fold's damping
    is_folding: bool  # a fold runs, or may start where the line is nearly slack
    fold_force: float  # if one runs, the highest mass per length x that speed squared; or 0 [N]
    snap_wait: float  # how much longer a snap is expected, since slack was last taken up [s]
    rope_loop_wait: float  # how much longer fibre rope counts as a loop, since it was one [s]
    crowding: float  # the share by which bends are coarsened, for want of storage [1]
    bend_coarseness: float  # the greatest length yet of an element over what its bend needs [1]
    clay_coarseness: float  # the same for buried line [1]


class Sharpness(Record):
    """The elements' highest tension, and what is left of it once brief spikes are smoothed out."""

    time: float  # of the last sub-step [s]
    smoothed: float  # at that time [N]
    peak: float  # since the start [N]
    smoothed_peak: float  # since the start [N]
    raised_peak: float  # the peak if each snap stood twice as far above the smoothed tension [N]
    may_snap: bool  # the line chooses its mesh, and has been folded or nearly slack


class LineState(Record):
    survey: Survey
    ends: Annotated[Span[LineEnd], 2]
    is_winching: bool
    water_moves: bool
    has_relative_flow: bool  # the water moves, or a winch has run
    has_friction_anchors: bool  # some node may have one set
    bed_normal: Vec  # unit vector into the seabed
    water_sample: WaterSample
    drag_rate: float  # the highest drag damping over mass in the last explicit sub-step [1/s]
    peak_tension: float  # since the owner last cleared it [N]
    sharpness: Sharpness
    peak_strain: float  # since the start [1]
    material_time: float  # of the last accepted sub-step [s]
    wave_speedup: float  # what ropes' dynamic stiffness does to Mesh.wave_rate [1]
    section_peaks: Annotated[Span[SectionPeak], MAX_SECTIONS]


class LineTrial(Record):
    """Scratch: what the latest evaluation of the loads found over the whole line."""

    longest_element: float  # stretched [m]
    greatest_strain: float  # [1]
    is_banded: bool  # the bending is stiff enough to need its place in the matrix
    least_depth: float  # [m]
    greatest_depth: float  # [m]
    is_submerged: bool  # every node is clear below the surface
    first_contact: int  # the nodes from this one ...
    contact_stop: int  # ... to the one before this include all that are in or near the seabed
    has_friction: bool  # it acts on those of them that touch the seabed
    contact_lag: float  # damping over stiffness of the quickest contact; vast with none [s]


class Line(Record):
    constants: LineConstants
    mesh: Mesh
    state: LineState
    trial: LineTrial


class BandRow(Record):
    """One equation of a line that resists bending, from its diagonal rightwards."""

    entries: Annotated[Span[float], BANDWIDTH]
    right: float


_LINE_BYTES, _NODE_BYTES, _ROW_BYTES = size_of(Line), size_of(Node), size_of(BandRow)
_FIRST_NODE = STORAGE_ALIGNMENT  # leaves room for node -1 [bytes]


@inlined
def _stride_for(elements: int) -> int:
    """The nodes and one beyond each end, rounded up to whole vectors.

    A long line gets an odd number of cache lines, so that its columns do not compete for a few.
    """
    return (elements + 4) & ~1 if elements < 28 else 8 * ((elements + 10) // 8 | 1)


@kernel
def mesh_capacity(count: int, refinement: float, most: int) -> int:
    """The number of elements to reserve storage for.

    Args:
        count: The number that the user gave, or 0 for the line's own mesh.
        refinement: Divides every length by which that mesh is chosen.
        most: The elements that it may have at a refinement of 1; at least 100.
    """
    return count if count else int(most * max(refinement, 1.0))


@kernel
def storage_bytes(capacity: int) -> int:
    """The size of the storage for `capacity` elements: a multiple of `STORAGE_ALIGNMENT`."""
    rows = 3 * capacity + 24  # the two halves of a line each end in twelve rows of their own
    return _FIRST_NODE + _stride_for(capacity) * _NODE_BYTES + rows * _ROW_BYTES


@inlined
def nodes_of(line: Line) -> Span[Node]:
    """The nodes of a `line`.

    Node -1, the last node's element and the node after it stay zero, so the ends need no
    loops of their own.
    """
    first = trailing_array(line, Node, line.constants.nodes_offset - _LINE_BYTES)
    return columns(first, line.constants.stride)


@inlined
def band_of(line: Line) -> Span[BandRow]:
    """The rows of the matrix of `line`, which it needs only if it resists bending."""
    return trailing_array(line, BandRow, line.constants.band_offset - _LINE_BYTES)


@kernel
def set_up(line: Line, count: int, capacity: int, storage_offset: int) -> None:
    """Give a line its storage, and clear its nodes of any earlier start.

    The owner then sets the other constants, adds the sections and builds the mesh.

    Args:
        line: A record that is all zero.
        count: The number of elements, or 0 for the line's own mesh.
        capacity: What `mesh_capacity` gives for that count.
        storage_offset: Bytes from the start of `line` to `storage_bytes` of its own. The storage
            must be zero when first used, and should start on a multiple of `STORAGE_ALIGNMENT`.
    """
    constants = line.constants
    constants.elements, constants.capacity, constants.chooses_mesh = count, capacity, count == 0
    constants.stride, constants.nodes_offset = _stride_for(capacity), storage_offset + _FIRST_NODE
    constants.band_offset = constants.nodes_offset + constants.stride * _NODE_BYTES
    line.state.has_friction_anchors = True
    nodes, blank = nodes_of(line), temporary(Node)
    for i in range(capacity + 1):
        copy_into(nodes[i], blank)
