"""The variables that the Cable and the Mooring share, as slaves/line_ports.py declares them."""

from typing import Any

from ...runtime.kernel import OK, failure, inlined
from ..lines.line import Line
from ..lines.outputs import element_at, station_in

NEGATIVE_FRICTION = failure(
    "seabedFriction and seabedLateralFriction must each be at least 0, or exactly -1 if not given"
)


@inlined
def read_line_settings(line: Line, ports: Any) -> int:
    """Set the constants of `line` that come from the `LINE_SETTINGS` among a model's `ports`."""
    constants, along, across = line.constants, ports.seabedFriction, ports.seabedLateralFriction
    constants.water_density, constants.bed_stiffness = ports.Rho, ports.seabedStiffness
    constants.refinement = ports.meshRefinement
    along = ports.sea.SoilBedFriction if along == -1.0 else along
    constants.friction_along, constants.friction_across = along, along if across == -1.0 else across
    return NEGATIVE_FRICTION if min(along, constants.friction_across) < 0.0 else OK


@inlined
def publish_mesh(line: Line, out: Any) -> None:
    """Write the state of the mesh of `line` to the ports `out`, which `MESH_OUTPUTS` declares."""
    survey = line.state.survey
    sharpness, out.Elements = line.state.sharpness, line.constants.elements
    out.PeakSharpness = sharpness.peak / sharpness.smoothed_peak if sharpness.peak > 0.0 else 1.0
    out.SnapSensitivity = max(sharpness.raised_peak / (sharpness.peak + 1e-30) - 1.0, 0.0)
    out.BendCoarseness, out.ClayCoarseness = survey.bend_coarseness, survey.clay_coarseness


@inlined
def publish_stations(
    line: Line, stations: Any, first: int, count: int, at_a: float, at_b: float
) -> None:
    """Write the position and tension at evenly spaced points of a line.

    Args:
        line: The line.
        stations: An array of the ports that `STATION` declares.
        first: The index there of the line's first station, at end A.
        count: The number of its stations.
        at_a: The tension at end A [N].
        at_b: The tension at end B [N].
    """
    i = stride = 0
    for k in range(count):
        share, station = k / (count - 1), stations[first + k]
        found = element_at(line, share, i + stride)
        i, stride = found, found - i
        station.Position, station.Tension = station_in(line, i, share, at_a, at_b)
