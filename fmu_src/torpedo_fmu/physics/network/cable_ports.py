"""The Cable's parameters and outputs, as slaves/cable.py declares them, to and from a network."""

from typing import Any

from ...limits import EXTRA_SECTIONS, STATIONS
from ...runtime.kernel import OK, failure, kernel
from ..lines.line import Line, mesh_capacity, set_up
from ..lines.mesh import active_length
from ..lines.sections import add_section, note_end_tension, publish_peak
from .line_ports import publish_mesh, publish_stations, read_line_settings
from .parting import set_limits
from .state import Network, members_of, points_of, releases_of

MAX_OWN_ELEMENTS = 600  # of the line's own mesh, at a refinement of 1

SECTIONS_TOO_LONG = failure("the Section lengths add up to more than cableLength: shorten them")


@kernel
def capacity(ports: Any) -> int:
    """The number of elements that a Cable with these `ports` has storage for."""
    return mesh_capacity(int(ports.numElements), ports.meshRefinement, MAX_OWN_ELEMENTS)


@kernel
def _read_sections(line: Line, ports: Any) -> int:
    """The main type starts at end A, and takes the length that the listed sections leave."""
    remainder = ports.cableLength
    for i in range(EXTRA_SECTIONS):
        remainder -= ports.sections[i].length
    if remainder < -1e-9 * ports.cableLength:
        return SECTIONS_TOO_LONG
    status = add_section(line, ports.line, max(remainder, 0.0))
    for i in range(EXTRA_SECTIONS):
        if status == OK and ports.sections[i].length > 0.0:
            status = add_section(line, ports.sections[i], ports.sections[i].length)
    return status


@kernel
def read_parameters(network: Network, ports: Any, storage_offset: int) -> int:
    """Set a network's constants from the Cable's parameters.

    Args:
        network: A network whose line is joined to its points, and is otherwise zero.
        ports: The Cable's variables.
        storage_offset: Bytes from the start of the line's record to its storage.
    """
    network.control.constants.tolerance = ports.tolerance
    a, b = points_of(network)[0].attachment, points_of(network)[1].attachment
    a.steps_before_body = ports.stepsBeforeBodies != 0.0 or ports.stepsBeforeBodyA != 0.0
    b.steps_before_body = ports.stepsBeforeBodies != 0.0 or ports.stepsBeforeBodyB != 0.0
    for side in range(2):
        given = ports.releases[side]
        set_limits(network, releases_of(network)[side], given.releaseTime, given.releaseTension)

    line = members_of(network)[0].line
    constants = line.constants
    set_up(line, int(ports.numElements), capacity(ports), storage_offset)
    constants.total_length, constants.damping_ratio = ports.cableLength, ports.dampingRatio
    status = read_line_settings(line, ports)
    return status if status != OK else _read_sections(line, ports)


@kernel
def publish_start(network: Network, ports: Any) -> None:
    """Write the calculated parameters and the first outputs of `network` to the Cable's `ports`."""
    main = members_of(network)[0].line.constants.sections[0].properties
    ports.MassPerLength, ports.Stiffness, ports.MaxTension = main.mass, 1.0 / main.compliance, 0.0
    publish(network, ports)


@kernel
def publish(network: Network, ports: Any) -> None:
    """Write the shape, tensions and peaks of the line of `network` to the Cable's `ports`."""
    line = members_of(network)[0].line
    at_a, at_b = ports.loads[0].Tension, ports.loads[1].Tension
    publish_stations(line, ports.stations, 0, STATIONS, at_a, at_b)
    peak = line.state.peak_tension
    for side in range(2):
        release, outputs = releases_of(network)[side], ports.releases[side]
        outputs.ReleasedAt, outputs.ReleaseLoad = release.parted_at, release.parting_load
        if not points_of(network)[side].attachment.state.body.is_mobile:
            peak = max(peak, ports.loads[side].Tension)
            note_end_tension(line, side, ports.loads[side].Tension)
    ports.PeakTension, ports.MaxTension = peak, max(ports.MaxTension, peak)
    ports.MaxStrain = line.state.peak_strain
    publish_peak(line, 0, ports.main_peak)
    index = 1
    for i in range(EXTRA_SECTIONS):
        if ports.sections[i].length > 0.0:
            publish_peak(line, index, ports.peaks[i])
            index += 1
    ports.ActiveLength, ports.ActiveMass = active_length(line), line.mesh.mass
    publish_mesh(line, ports)
    ports.SubSteps = network.passes
