"""The shape and tension along a line, and their peaks."""

import math

from ...runtime.kernel import GRAVITY, inlined
from ..maths.vectors import Vec, dot, norm
from .ends import end_node
from .line import Line, nodes_of
from .loads import inertia_of
from .sections import end_section_peak, note_end_tension, note_section_peaks

SPIKE_TRANSITS = 6.0  # a peak that passes while a wave crosses so few elements is not resolved
SNAP_CROSSING = 0.5  # nor is a snap that passes while a wave crosses this share of the line
LEAST_TENSION = 1e-4  # of the line's weight; less is only the rounding error of a line at rest


@inlined
def _note_sharpness(line: Line, tension: float) -> None:
    """Follow the highest `tension` [N] with a lag, which a spike or a brief snap does not outlast.

    The own mesh has no one length of element. Once it has been slack or folded, its lag is that
    of a snap, which is sharp where it starts and is blunted by the long elements that it reaches.
    """
    state, sharpness, mesh = line.state, line.state.sharpness, line.mesh
    tension = max(tension, LEAST_TENSION * GRAVITY * mesh.mass)
    sharpness.may_snap |= line.constants.chooses_mesh and state.survey.is_folding
    lag, elapsed = SPIKE_TRANSITS / mesh.wave_rate, state.material_time - sharpness.time
    if sharpness.may_snap:
        lag = max(lag, SNAP_CROSSING * math.sqrt(mesh.mass / mesh.stiffness))
    share = elapsed / (elapsed + lag) if sharpness.peak > 0.0 else 1.0
    sharpness.smoothed += share * (tension - sharpness.smoothed)
    sharpness.time, sharpness.peak = state.material_time, max(sharpness.peak, tension)
    sharpness.smoothed_peak = max(sharpness.smoothed_peak, sharpness.smoothed)
    if sharpness.may_snap:
        sharpness.raised_peak = max(sharpness.raised_peak, 2.0 * tension - sharpness.smoothed)


@inlined
def note_element_peaks(line: Line, tension: float) -> None:
    """Raise the peaks of `line` after a sub-step whose highest tension was `tension` [N]."""
    state = line.state
    state.peak_tension = max(state.peak_tension, tension)
    state.peak_strain = max(state.peak_strain, line.trial.greatest_strain)
    note_section_peaks(line, tension)
    _note_sharpness(line, tension)


@inlined
def note_end_force(line: Line, side: int, force: Vec) -> None:
    """Raise the peak tension of `line` for the `force` [N] on the holder at `side`."""
    state, node = line.state, end_node(line, side)
    if dot(force, force) > min(state.peak_tension, end_section_peak(line, side)) ** 2:
        # A body that stops dead on a hard bed stops the end node with a force of any size. So the
        # force counts only up to twice what it would be without that node's inertia.
        without_inertia = norm(force + inertia_of(node, node.state.acceleration))
        tension = min(norm(force), 2.0 * without_inertia)
        state.peak_tension = max(state.peak_tension, tension)
        note_end_tension(line, side, tension)


@inlined
def element_at(line: Line, share: float, guess: int) -> int:
    """The element at `share` of the active length of `line`, by a search from a `guess`."""
    nodes, last = nodes_of(line), line.constants.elements
    i = min(guess, last - 1)
    while i > 0 and nodes[i].constants.share > share:
        i -= 1
    while i < last - 1 and nodes[i + 1].constants.share < share:
        i += 1
    return i


@inlined
def station_in(line: Line, i: int, share: float, at_a: float, at_b: float) -> tuple[Vec, float]:
    """The position [m] and tension [N] at a point. Tension is linear between elements' middles.

    Args:
        line: The line.
        i: The element that the point is in.
        share: The point's distance from end A, as a share of the active length.
        at_a: The tension at end A [N].
        at_b: The tension at end B [N].
    """
    nodes, last = nodes_of(line), line.constants.elements
    near, far, element = nodes[i], nodes[i + 1], nodes[i].element
    part = (share - near.constants.share) * line.mesh.length * element.constants.per_length
    position = near.state.position + (far.state.position - near.state.position) * part
    if part > 0.5:
        other, span = far.element.state.tension if i < last - 1 else at_b, far.constants.length
    else:
        other, span = nodes[i - 1].element.state.tension if i else at_a, near.constants.length
    tension, from_middle = element.state.tension, abs(part - 0.5) * element.constants.length
    return position, tension + (other - tension) * (from_middle / span)
