"""The variables that the Cable and the Mooring share. docs/coupling.md explains an end's ports."""

from .declaration import input_port, output_port, parameter, table_data
from .item_lists import hidden
from .roles import CouplingPorts

# An export keeps the body's first Mobility here; see packaging/assumed_mobility.py.
ASSUMED_MOBILITY = hidden("AssumedMobility")._replace(width=6)

MOTION_INPUTS = [
    input_port("Position", "m", "Position of the end", width=3, minimum=-1e8, maximum=1e8),
    input_port("Velocity", "m/s", "Velocity of the end", width=3, minimum=-1e4, maximum=1e4),
    input_port(
        "FreeAcceleration", "m/s2",
        "Acceleration that the body at this end would have without the line",
        width=3,
    ),
    input_port(
        "Mobility", "1/kg",
        "That body's acceleration per unit force: xx, yy, zz, xy, xz, yz; 0 for a driven end",
        width=6,
    ),
    input_port(
        "LinesOnBody", "1", "Number of line ends that share that body's Mobility, with this one",
        1.0, minimum=1, maximum=1e4,
    ),
    ASSUMED_MOBILITY,
]  # fmt: skip

LOAD_OUTPUTS = [
    output_port("Force", "N", "Force on whatever holds this end", width=3),
    output_port(
        "ForceOffset", "N",
        "The body applies Force + ForceOffset + ForceRate x time into its step",
        width=3, recorded=False,
    ),
    output_port(
        "ForceRate", "N/s", "Rate of change of the force through the body's step",
        width=3, recorded=False,
    ),
    output_port(
        "InterfaceError", "1", "TrackingError, plus the error of a body that holds the force fixed",
        recorded=False,
    ),
    output_port("Tension", "N", "Magnitude of the force at this end"),
    output_port(
        "TrackingError", "1",
        "Force needed to close the gap to the inputs at the last step's start, over the tension",
        recorded=False,
    ),
    output_port(
        "InterfaceEnergyError", "J", "Energy created by the exchange, if a body takes this force"
    ),
]  # fmt: skip

STATION = [
    output_port("Position", "m", "Position of this station", width=3, recorded=False),
    output_port("Tension", "N", "Tension at this station", recorded=False),
]

MESH_OUTPUTS = [
    output_port("Elements", "1", "Present number of elements", recorded=False),
    output_port(
        "PeakSharpness", "1",
        "Highest tension so far, over the highest that outlasted a spike or a brief snap",
        recorded=False,
    ),
    output_port(
        "BendCoarseness", "1",
        "Greatest length so far of the elements in a bend or fold, over that which it needs",
        recorded=False,
    ),
    output_port(
        "ClayCoarseness", "1",
        "Greatest length so far of the elements in the clay, over that which a buried end needs",
        recorded=False,
    ),
    output_port(
        "SnapSensitivity", "1",
        "Share by which the highest tension so far would rise if each snap were twice as high",
        recorded=False,
    ),
]  # fmt: skip

LINE_SETTINGS = [
    table_data("The waves of a measured record"),
    parameter(
        "meshRefinement", "1", "Divides the element lengths of the mesh that the model chooses",
        1.0, minimum=0.5, maximum=16,
    ),
    parameter(
        "seabedFriction", "1",
        "Coulomb friction coefficient on a hard bed; -1 takes the Environment's Soil.BedFriction",
        -1.0, minimum=-1, maximum=10,
    ),
    parameter(
        "seabedLateralFriction", "1",
        "Friction coefficient across the line; -1 takes seabedFriction",
        -1.0, minimum=-1, maximum=10,
    ),
    parameter(
        "seabedStiffness", "Pa/m", "Bed pressure per metre of indentation", 3e6,
        minimum=1e2, maximum=1e10,
    ),
    parameter("Rho", "kg/m3", "Water density", 1025.0, minimum=0, maximum=2e4),
    parameter(
        "tolerance", "1", "Error allowed in a sub-step, relative to the tension's range",
        1e-3, minimum=1e-9, maximum=0.1,
    ),
    parameter(
        "checksEnergy", "",
        "Find the mobility of a body that sends none, and stop if the exchange creates energy or"
        " a velocity comes in pulses",
        1, kind="Boolean",
    ),
]  # fmt: skip


def coupling_ports(name_pattern: str) -> CouplingPorts:
    """The line's side of an attachment. In `name_pattern`, `{}` stands for a port's own name."""
    ports = MOTION_INPUTS[:4] + LOAD_OUTPUTS[:3]
    return CouplingPorts(*(name_pattern.format(port.name) for port in ports))
