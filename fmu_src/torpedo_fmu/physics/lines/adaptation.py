"""Keep a line's own mesh fitted to its shape, and watch a mesh that the user has given.

The first mesh is coarse. Elements are halved where they are too long, and only the nodes that this
has made are ever removed. So the joints between sections stay on nodes.
"""

from ...runtime.kernel import inlined, kernel
from ..sea.sea import Sea
from .first_mesh import coarsest_length
from .line import Line, nodes_of
from .mesh import find_rates, lump_between
from .mesh_sizes import find_wanted_lengths
from .seabed import depth_in_bed
from .splitting import remove_node, settle_offsets, split_element
from .survey import survey_line

MERGING_MARGIN = 0.75  # a merged element is at most this share of the wanted length
SURVEY_TURN = 0.25  # the line is surveyed when an element may have turned this far [rad] ...
SURVEY_STEPS = 12  # ... or after this many calls
# A shorter sub-step counts as part of a call. Otherwise a master that compares one step with two
# half steps could meet a new mesh between the halves, however short it made them.
SHORTEST_COUNTED_STEP = 5e-6  # [s]
WATCH_STEPS = 96  # in place of SURVEY_STEPS, if the survey serves only the warnings
STATIC_HALVINGS = 3  # between two static searches, since a coarse mesh places a bend only roughly
LIGHT_END = 0.2  # at the seabed, an end node has at most this share of its body's mass
DAMPED_SHARE = 0.125  # of the coarsest length: the viscosity that is kept through a snap
# Only viscosity limits a snap in a loop of fibre rope, so there a mesh has as little as a fine one.
ROPE_REFINEMENT = 4.0  # the least refinement whose viscosity such a loop keeps
TALLEST_BODY = 30.0  # the body at an end that is higher above the seabed cannot strike it [m]
CROWDED = 0.85  # beyond this share of the storage, bends get a coarser mesh


@inlined
def _is_too_long(line: Line, i: int) -> bool:
    near, far = nodes_of(line)[i], nodes_of(line)[i + 1]
    return near.element.constants.length > min(near.sizing.wanted_length, far.sizing.wanted_length)


@inlined
def _can_remove(line: Line, i: int) -> bool:
    nodes = nodes_of(line)
    before, node, after = nodes[i - 1], nodes[i], nodes[i + 1]
    wanted = min(before.sizing.wanted_length, node.sizing.wanted_length, after.sizing.wanted_length)
    is_newest = node.constants.level > max(before.constants.level, after.constants.level)
    return is_newest and 2.0 * node.constants.length < MERGING_MARGIN * wanted


@kernel
def _fit_mesh(line: Line, sea: Sea) -> None:
    """Merge and split once towards the wanted lengths."""
    constants, survey = line.constants, line.state.survey
    i, has_changed = 1, False
    while i < constants.elements:
        if _can_remove(line, i):
            remove_node(line, i)
            has_changed = True
        i += 1
    i = 0
    while i < constants.elements < constants.capacity:
        if _is_too_long(line, i):
            split_element(line, i, sea.soil.count == 0)
            i, has_changed = i + 1, True
        i += 1
    if constants.elements > CROWDED * constants.capacity:
        survey.crowding = min(1.1 * survey.crowding + 0.1, 20.0)
    else:
        survey.crowding = max(0.99 * survey.crowding - 0.01, 0.0)
    if has_changed:
        find_rates(line)
        survey_line(line)


@inlined
def _relieve_light_bodies(line: Line, sea: Sea) -> None:
    """Line that lands beside a light body rests on the seabed, and not on that body.

    So near the seabed, the next node takes over most of an end node that would outweigh its body.
    """
    nodes, last = nodes_of(line), line.constants.elements
    for side in range(2 if last > 2 else 0):
        end, element = line.state.ends[side], nodes[side * (last - 1)].element.constants
        height, shed = -depth_in_bed(sea, nodes[side * last].state.position), 0.0
        is_near = height < (2.0 if end.shed_share else 1.0) * element.length
        if is_near and 0.0 < end.holder_mass < element.mass and not end.is_free:
            shed = 1.0 - 2.0 * LIGHT_END * end.holder_mass / element.mass
        if abs(shed - end.shed_share) > 0.5 * (1.0 - max(shed, end.shed_share)):
            end.shed_share = shed
            lump_between(line, side * (last - 1), side * (last - 1) + 1)
            find_rates(line)


@inlined
def _fit_damping(line: Line) -> None:
    """The damping ratio's viscosity grows with an element's length, and would blunt a snap.

    It also quiets the mesh's own ringing, so it is lowered only while a snap is expected.
    """
    survey, mesh = line.state.survey, line.mesh
    share = DAMPED_SHARE if survey.snap_wait > 0.0 else 0.0
    if survey.rope_loop_wait > 0.0:
        share *= min(line.constants.refinement / ROPE_REFINEMENT, 1.0)
    if share != mesh.damped_share:
        mesh.damped_share, mesh.damped_length = share, share * coarsest_length(line)
        lump_between(line, 0, line.constants.elements)
        find_rates(line)


@inlined
def _find_landing_times(line: Line, sea: Sea) -> None:
    """A hard bed stops the end at a body in the time in which it stops a node."""
    for side in range(2):
        node = nodes_of(line)[side * line.constants.elements]
        can_strike = sea.soil.count == 0 and node.sizing.depth > -TALLEST_BODY
        line.state.ends[side].landing_time = node.constants.bed_lag if can_strike else 0.0


@kernel
def survey_static_shape(line: Line, sea: Sea) -> bool:
    """Find the lengths that a static shape needs. Returns whether the mesh can and should split.

    Args:
        line: A line in balance.
        sea: The sea.
    """
    nodes, survey, is_coarse = nodes_of(line), line.state.survey, False
    survey.bend_coarseness = survey.clay_coarseness = 0.0
    for i in range(line.constants.elements + 1):
        nodes[i].state.mesh_density = 0.0
        nodes[i].element.state.tension = nodes[i].element.trial.tension
    survey_line(line)
    find_wanted_lengths(line, sea, 0.0)
    for i in range(line.constants.elements):
        is_coarse |= _is_too_long(line, i)
    return is_coarse and line.constants.elements < line.constants.capacity


@kernel
def refine_static_mesh(line: Line, sea: Sea) -> None:
    """Fit the own mesh of `line` in `sea` to the wanted lengths. Its shape must be found again."""
    nodes = nodes_of(line)
    for _ in range(STATIC_HALVINGS):
        _fit_mesh(line, sea)
    for i in range(line.constants.elements):
        nodes[i].element.state.chord_offset = nodes[i].element.state.chord_offset_rate = 0.0


@kernel
def adapt_mesh(line: Line, sea: Sea, elapsed: float) -> None:
    """Follow the line's shape after accepted sub-steps. The number of its nodes may change.

    Args:
        line: The line.
        sea: The sea.
        elapsed: The time since the last call [s].
    """
    survey = line.state.survey
    survey.elapsed += elapsed
    survey.calls_left -= min(1.0, elapsed / SHORTEST_COUNTED_STEP)
    if line.constants.chooses_mesh:
        settle_offsets(line, elapsed)
    turn = SURVEY_TURN / line.constants.refinement
    if survey.calls_left <= 0 or survey.elapsed * survey.turning_rate > turn:
        survey_line(line)
        find_wanted_lengths(line, sea, survey.elapsed)
        if line.constants.chooses_mesh:
            _fit_mesh(line, sea)
            _fit_damping(line)
        _relieve_light_bodies(line, sea)
        _find_landing_times(line, sea)
        ends = line.state.ends
        is_active = survey.can_fold or ends[0].holder_mass + ends[1].holder_mass > 0.0
        survey.elapsed, survey.calls_left = 0.0, SURVEY_STEPS if is_active else WATCH_STEPS
