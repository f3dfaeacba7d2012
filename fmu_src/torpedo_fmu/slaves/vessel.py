"""The Vessel FMU: a floating rigid body of hulls, floats, foils and superstructures."""

import math
from typing import TypedDict

from ..limits import LEAST_FLOATING_DENSITY, MAX_FAIRLEADS, MAX_PARTS
from .base import KernelSlave
from .declaration import (
    Model,
    Variable,
    calculated,
    input_port,
    output_port,
    parameter,
    repeated,
    table_data,
)
from .roles import Balance, BodyAttachment, CouplingPorts, Roles, StartOrder, rigid_body_ports
from .sea_ports import SEA_INPUTS, WATER_DENSITY


class _Range(TypedDict):
    minimum: float
    maximum: float


class _VectorRange(_Range):
    width: int


_POSITION: _VectorRange = {"width": 3, "minimum": -1e4, "maximum": 1e4}
_LOAD: _Range = {"minimum": -1e15, "maximum": 1e15}

_PART = [
    parameter(
        "Kind", "",
        "Hulls and floats displace water; a rudder follows RudderAngle; only the wind acts on a "
        "superstructure", 1,
        choices=("Unused", "Hull", "Float", "Centreboard", "Rudder", "Superstructure"),
    ),
    parameter("Position", "m", "Centre of the part's bounding box, in vessel axes", **_POSITION),
    parameter("Length", "m", "Length of a hull, or mean chord of a foil", minimum=0, maximum=1e4),
    parameter("Beam", "m", "Beam of a hull, or thickness of a foil", minimum=0, maximum=1e4),
    parameter("Height", "m", "Keel to deck, or span of a foil", minimum=0, maximum=1e4),
    parameter(
        "Fullness", "1", "A hull's or float's waterplane area over length x beam", 1.0,
        minimum=0.4, maximum=1,
    ),
    parameter(
        "Area", "m2", "Reference area of cd and cl at rest; 0 gives length x wetted height, or a "
        "superstructure's projected areas",
        minimum=0, maximum=1e8,
    ),
    parameter(
        "Table", "", "Number of the drag and lift table in TableData; 0 uses the built-in estimate",
        0, kind="Integer", minimum=0, maximum=2 * MAX_PARTS,
    ),
    parameter(
        "RotationTable", "", "Number of the rotation table in TableData; 0 integrates over strips",
        0, kind="Integer", minimum=0, maximum=2 * MAX_PARTS,
    ),
    parameter(
        "AxialDrag", "1", "Without a table, cd in flow from ahead; -1 estimates the skin friction",
        -1.0, minimum=-1, maximum=100,
    ),
    parameter(
        "CrossFlowDrag", "1", "Without a table, cd in flow from the side", 1.0,
        minimum=0, maximum=100,
    ),
    parameter(
        "WindDrag", "1", "Without a table, cd in the wind of the portion above the water", 1.0,
        minimum=0, maximum=100,
    ),
    parameter(
        "AddedMassFactor", "1",
        "Multiplies the estimated added mass, wave damping and diffraction in surge, sway, heave",
        1.0, width=3, minimum=0, maximum=100,
    ),
]  # fmt: skip

# With nothing given, the vessel is a box the size of a supply ship, at a draught of 5 m.
_DEFAULT_HULL = {
    "Part[1].Kind": 2,
    "Part[1].Length": 80.0,
    "Part[1].Beam": 18.0,
    "Part[1].Height": 10.0,
}


def _state_output(name: str, unit: str, description: str, width: int = 1) -> Variable:
    """Declare an output whose first value depends on no input."""
    return output_port(name, unit, description, width=width, starts_from=())


def _unrecorded(name: str, unit: str, description: str, width: int = 3) -> Variable:
    return _state_output(name, unit, description, width)._replace(recorded=False)


def _diagnostic(name: str, unit: str, description: str, width: int = 3) -> Variable:
    return output_port(name, unit, description, width=width, recorded=False)


def _initial(name: str, unit: str, description: str, limit: float, width: int = 3) -> Variable:
    return parameter(
        f"Initial{name}", unit, description, width=width, minimum=-limit, maximum=limit
    )


_FAIRLEAD = [
    input_port("Force", "N", "Force of the line on this fairlead", width=3, **_LOAD),
    input_port("ForceOffset", "N", "Added to the line's force during the step", width=3),
    input_port("ForceRate", "N/s", "Rate of change of ForceOffset during the step", width=3),
    _unrecorded("Position", "m", "Position of this fairlead"),
    _unrecorded("Velocity", "m/s", "Velocity of this fairlead"),
    _unrecorded("FreeAcceleration", "m/s2", "Fairlead's acceleration without its line's force")
    ._replace(starts_from=None),
    _unrecorded("Mobility", "1/kg", "Acceleration per unit force: xx, yy, zz, xy, xz, yz", 6),
    parameter("Offset", "m", "Position of this fairlead in vessel axes", **_POSITION),
    parameter(
        "SameAs", "", "Number of another fairlead at which this one lies; 0 uses Offset", 0,
        kind="Integer", minimum=0, maximum=MAX_FAIRLEADS,
    ),
]  # fmt: skip


# The vessel can use less of these than the declarations that it shares allow.
_USABLE = {
    f"Fairlead[{MAX_FAIRLEADS}].SameAs": (0, MAX_FAIRLEADS - 1),  # It cannot name itself.
    WATER_DENSITY: (LEAST_FLOATING_DENSITY, 2e4),
}


def _narrowed(variable: Variable) -> Variable:
    return variable._replace(usable=_USABLE.get(variable.name))


def _damping_ratio(motion: str, meaning: str, start: float = 0.0) -> Variable:
    text = f"{meaning}, as a fraction of critical"
    return parameter(f"{motion}Damping", "1", text, start, minimum=0, maximum=10)


def _fairlead(number: int) -> BodyAttachment:
    motion = ("Position", "Velocity", "FreeAcceleration", "Mobility")
    ports = (*motion, "Force", "ForceOffset", "ForceRate")
    names = CouplingPorts(*(f"Fairlead[{number}].{port}" for port in ports))
    return BodyAttachment(names, same_as=f"Fairlead[{number}].SameAs")


_ROLES = Roles(
    start_order=StartOrder.BODY,
    body_attachments=tuple(_fairlead(k) for k in range(1, MAX_FAIRLEADS + 1)),
    centre=rigid_body_ports(),
    rates=(("Position", "Velocity"),),
    water_density="Rho",
    fixed_step_aid="ExtrapolatesForce",
    balance=Balance(("Imbalance.Linear", "Imbalance.Angular"), request="StartInBalance"),
)

MODEL = Model(
    "Vessel",
    "A floating body of hulls and foils in current, waves and wind, with thrust and fairleads",
    "vessel.model",
    [
        input_port("Thrust", "N", "Forward force at ThrustPosition", **_LOAD),
        input_port("SideThrust", "N", "Force to starboard at ThrustPosition", **_LOAD),
        input_port(
            "RudderAngle", "rad", "Rudder angle; positive turns the vessel to starboard",
            minimum=-math.pi / 2, maximum=math.pi / 2,
        ),
        input_port("Force", "N", "Any other force, at the centre of mass", width=3, **_LOAD),
        input_port("Torque", "N.m", "Any other moment, in vessel axes", width=3, **_LOAD),
        input_port(
            "TargetOffset", "m", "Station-keeping target, north and east of the initial position",
            width=2, minimum=-1e7, maximum=1e7,
        ),
        input_port(
            "TargetTurn", "rad", "Station-keeping heading, to starboard of the initial heading",
            minimum=-1e4, maximum=1e4,
        ),
        _state_output("Position", "m", "Position of the origin of the vessel axes", 3),
        _state_output("Velocity", "m/s", "Velocity of the origin of the vessel axes", 3),
        _state_output("Quater", "1", "Attitude, scalar first, from vessel axes into NED", 4),
        _state_output("Omega", "rad/s", "Angular velocity in vessel axes", 3),
        _state_output("Roll", "rad", "Heel, positive with the starboard side down"),
        _state_output("Pitch", "rad", "Trim, positive with the bow up"),
        _state_output("Heading", "rad", "Heading from north towards east, counting whole turns"),
        output_port("WaterSpeed", "m/s", "Horizontal speed relative to the current"),
        output_port("WaveElevation", "m", "Height of the undisturbed surface at the origin"),
        output_port("FlowForce", "N", "Drag and lift of all parts", width=3),
        output_port("FlowMoment", "N.m", "Moment of the drag and lift, in vessel axes", width=3),
        output_port("RudderForce", "N", "The rudders' drag and lift, in vessel axes", width=3),
        _state_output("ControlForce", "N", "Force of station keeping: forward and to starboard", 2),
        _state_output("ControlMoment", "N.m", "Yaw moment of station keeping"),
        output_port("WindForce", "N", "The wind's force on all parts", width=3),
        output_port("WindMoment", "N.m", "Moment of the wind's force, in vessel axes", width=3),
        output_port("DriftForce", "N", "Mean and slow wave drift force: north, east", width=2),
        output_port("DriftMoment", "N.m", "Yaw moment of the wave drift"),
        _diagnostic(
            "UncoveredWaves", "1",
            "Largest share so far of the waves' variance outside the hydrodynamic files' range", 1,
        ),
        _diagnostic("Imbalance.Linear", "m/s2", "With StartInBalance: mean force over mass"),
        _diagnostic("Imbalance.Angular", "rad/s2", "The same for the moment, in vessel axes"),
        _unrecorded("SubSteps", "1", "Internal steps tried since the start", 1),
        *map(_narrowed, repeated("fairleads", "Fairlead", MAX_FAIRLEADS, _FAIRLEAD)),
        parameter(
            "Mass", "kg", "Mass; 0 gives the displacement with the origin at the surface",
            minimum=0, maximum=1e12,
        ),
        parameter("CentreOfMass", "m", "Centre of mass, in vessel axes", **_POSITION),
        parameter(
            "GyrationRadius", "m",
            "Radii of gyration in roll, pitch and yaw; 0 gives 0.35 x beam or 0.25 x length",
            width=3, minimum=0, maximum=1e4,
        ),
        _damping_ratio("Heave", "Least damping of heave, counting that of the radiated waves"),
        _damping_ratio("Roll", "Viscous damping of roll, added to the radiated waves'", 0.08),
        _damping_ratio("Pitch", "Least damping of pitch, counting that of the radiated waves"),
        parameter(
            "LinearDamping", "N.s/m", "Linear damping in surge and sway, added to the parts' drag",
            width=2, minimum=0, maximum=1e12,
        ),
        parameter(
            "LinearRollDamping", "N.m.s/rad", "Linear damping in roll, added to RollDamping",
            minimum=0, maximum=1e15,
        ),
        parameter(
            "LinearYawDamping", "N.m.s/rad", "Linear damping in yaw", minimum=0, maximum=1e15,
        ),
        parameter(
            "MunkFactor", "1", "Fraction of the ideal-flow Munk moment that acts on the hulls", 1.0,
            minimum=0, maximum=1,
        ),
        parameter("ThrustPosition", "m", "Where the thrust acts, in vessel axes", **_POSITION),
        parameter(
            "StationKeeping", "", "What the station-keeping controller holds", 1,
            choices=("Off", "Heading", "PositionAndHeading"),
        ),
        parameter(
            "ControlPeriod", "s",
            "Response period of station keeping; its poles are at 2 pi / period", 60.0,
            minimum=0.1, maximum=1e5,
        ),
        parameter(
            "MaxControlForce", "N", "Largest station-keeping force; 0 is no limit", minimum=0,
        ),
        parameter(
            "MaxControlMoment", "N.m", "Largest station-keeping moment; 0 is no limit", minimum=0
        ),
        parameter(
            "Rho", "kg/m3", "Water density", 1025.0, minimum=LEAST_FLOATING_DENSITY, maximum=2e4
        ),
        parameter(
            "Tolerance", "1", "Error allowed in an internal step, in m, m/s, rad and rad/s", 1e-5,
            minimum=1e-12, maximum=1e-2,
        ),
        parameter(
            "ExtrapolatesForce", "", "Extrapolate a smoothly varying force that has no rate",
            1, kind="Boolean",
        ),
        parameter(
            "StartInBalance", "", "Start under the mean loads; run and export find the position",
            0, kind="Boolean",
        ),
        _initial("Position", "m", "Position at the start", 1e8),
        _initial("Velocity", "m/s", "Velocity at the start", 100),
        _initial("Quater", "1", "Attitude at the start", 1e3, 4)._replace(start=(1.0, 0.0)),
        _initial("Omega", "rad/s", "Angular velocity at the start", 100),
        _initial("Heading", "rad", "Turn about the vertical, added to InitialQuater", 1e4, 1),
        *(
            variable._replace(start=_DEFAULT_HULL.get(variable.name, variable.start))
            for variable in repeated("parts", "Part", MAX_PARTS, _PART)
        ),
        table_data("The parts' coefficient tables, one after another, then any hydrodynamics"),
        parameter(
            "HydrodynamicsSize", "",
            "Numbers in TableData that come from hydrodynamic files; 0 estimates from the parts", 0,
            kind="Integer", minimum=0, maximum=10_000_000,
        ),
        calculated("TotalMass", "kg", "Mass, as given or from the displacement"),
        calculated("Sinkage", "m", "Depth of the origin when the vessel floats level and at rest"),
        calculated("MetacentricHeight", "m", "Transverse and longitudinal GM", width=2),
        calculated(
            "AddedMass", "kg", "Added mass in slow surge and sway, and in heave at its period",
            width=3,
        ),
        calculated("RadiationFitError", "1", "RMS error of the radiation memory over the inertia"),
        calculated(
            "NaturalPeriod", "s", "Undamped periods of heave, roll and pitch; 0 if unstable",
            width=3,
        ),
        *map(_narrowed, SEA_INPUTS),
    ],
    step_size=0.1,
    roles=_ROLES,
)  # fmt: skip


class Vessel(KernelSlave):
    """The PythonFMU slave of the vessel."""

    model = MODEL
