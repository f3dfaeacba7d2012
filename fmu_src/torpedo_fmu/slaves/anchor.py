"""The TorpedoAnchor FMU: a rigid body of shank and flukes in air, water and soil."""

import math

from ..limits import MAX_FLUKES, MAX_PADEYES, MAX_STRIPS
from .anchor_outputs import CAPACITIES, EVENTS
from .base import KernelSlave
from .declaration import (
    Model,
    Variable,
    calculated,
    grouped,
    input_port,
    local,
    output_port,
    parameter,
    table_data,
)
from .roles import Balance, BodyAttachment, Condition, CouplingPorts, Roles, StartOrder
from .sea_ports import SEA_INPUTS

STATES = ("Position", "Velocity", "Quater", "Omega")
_SEA = tuple(variable.name for variable in SEA_INPUTS)
_FURTHER_PADEYES = [f"Padeye[{number}]" for number in range(2, MAX_PADEYES + 1)]
_AXIS_POINTS = ("CentreOfMass", "Tip", "Tail")
_LONGEST = 1e3  # [m] of any dimension


def _line_forces(without: str | None = None) -> tuple[str, ...]:
    """The force inputs of the padeyes, but for one. The main padeye's name is empty."""
    padeyes = [name for name in ("", *_FURTHER_PADEYES) if name != without]
    return tuple(f"{p}.{port}".lstrip(".") for p in padeyes for port in ("Force", "ForceOffset"))


_LOADS = (*_line_forces(), "Torque")


def _length(name: str, description: str, start: float = 0.0, least: float = 0.0) -> Variable:
    return parameter(name, "m", description, start, minimum=least, maximum=_LONGEST)


def _coefficient(name: str, description: str, start: float) -> Variable:
    """A coefficient. One that starts at -1 is estimated from the geometry unless it is set."""
    least = min(start, 0.0)
    text = description + ("; -1 takes it from the geometry" if least else "")
    return parameter(name, "1", text, start, minimum=least, maximum=1e3)


def _vector(
    name: str, unit: str, description: str, starts_from: tuple[str, ...] | None
) -> Variable:
    return output_port(name, unit, description, width=3, starts_from=starts_from)


def _rate(state: str, unit: str, width: int = 3, feedthrough: tuple[str, ...] = ()) -> Variable:
    return local(
        f"der({state})", unit, f"Time derivative of {state}",
        width=width, derivative_of=state, feedthrough=feedthrough,
    )  # fmt: skip


_LINE_INPUTS = [
    input_port("Force", "N", "Force at the padeye: north, east, down", width=3),
    input_port("ForceOffset", "N", "Added to Force through the next step", width=3),
    input_port("ForceRate", "N/s", "Rate of change of ForceOffset through the next step", width=3),
]

_INPUTS = [
    *_LINE_INPUTS,
    input_port("Torque", "N.m", "Applied torque, in body axes like Omega", width=3),
    input_port(
        "Release", "", "While false, the anchor is held at its start; once free, it stays free", 1,
        kind="Boolean",
    ),
]  # fmt: skip


def _padeye_outputs(prefix: str, padeye: str) -> list[Variable]:
    """A padeye's motion, under names that start with `prefix`, and its response to a force."""
    response = ("Torque", "Release", *_SEA)
    return [
        _vector(f"{prefix}Position", "m", "Position of the padeye", ()),
        _vector(f"{prefix}Velocity", "m/s", "Velocity of the padeye", ("Release",)),
        output_port(
            "FreeAcceleration", "m/s2",
            "Padeye's acceleration minus Mobility times the force on it",
            width=3, recorded=False, starts_from=(*response, *_line_forces(without=padeye)),
        ),
        output_port(
            "Mobility", "1/kg",
            "Padeye's acceleration per unit force: xx, yy, zz, xy, xz, yz; 0 while held still",
            width=6, recorded=False, starts_from=response,
        ),
    ]  # fmt: skip


def _padeye_place(prefix: str) -> list[Variable]:
    return [
        parameter(
            f"{prefix}Origin", "",
            f"The point on the axis from which {prefix}Offset is measured", 1,
            choices=_AXIS_POINTS,
        ),
        parameter(
            f"{prefix}Offset", "m",
            "From that point to the padeye, in body axes: z is towards the nose",
            width=3, minimum=-1e3, maximum=1e3,
        ),
    ]  # fmt: skip


def _further_padeye(index: int, name: str) -> list[Variable]:
    same_as = parameter(
        "SameAs", "", "The padeye at which this one lies (1 is the main one); 0 uses Offset", 0,
        kind="Integer", minimum=0, maximum=MAX_PADEYES,
        usable=(0, MAX_PADEYES - 1) if name == _FURTHER_PADEYES[-1] else None,  # It is not its own.
    )  # fmt: skip
    outputs = [output._replace(recorded=False) for output in _padeye_outputs("", name)]
    variables = [*_LINE_INPUTS, *outputs, *_padeye_place(""), same_as]
    return grouped("padeyes", index, name + ".{}", variables)


_PADEYES = [v for entry in enumerate(_FURTHER_PADEYES) for v in _further_padeye(*entry)]

_OUTPUTS = [
    *_padeye_outputs("Padeye", ""),
    _vector("Position", "m", "Position of the centre of mass: north, east, down", ()),
    _vector("Velocity", "m/s", "Velocity of the centre of mass: north, east, down", ("Release",)),
    output_port(
        "Quater", "1", "Attitude, scalar first, from body axes to NED; 1,0,0,0 is nose down",
        width=4, starts_from=(),
    ),
    _vector("Omega", "rad/s", "Angular velocity in body axes", ("Release",)),
    output_port("TipDepth", "m", "Depth of the tip below the mudline; negative above it"),
    output_port("Tilt", "rad", "Angle between the axis and nose down", starts_from=()),
    output_port("ImpactSpeed", "m/s", "Speed at the first touch of the seabed; 0 until then"),
    _vector("WeightForce", "N", "Dry weight", ()),
    _vector("BuoyancyForce", "N", "Buoyancy of the wetted parts", None),
    _vector("WaterForce", "N", "Drag, lift and the reaction of the added mass", None),
    _vector("SoilForce", "N", "Load from the soil or the hard bed", None),
    *CAPACITIES,
    *EVENTS,
    output_port("CentreDepth", "m", "Depth of the centre of mass in the seabed", recorded=False),
    output_port("MaxDepth", "m", "Greatest depth of the anchor in the seabed", recorded=False),
    output_port("Cover", "m", "Depth of the shank's top below the mudline", recorded=False),
    output_port("SubSteps", "1", "Internal steps tried since the start", recorded=False),
    output_port("AtRest", "", "The seabed holds the anchor still", kind="Boolean"),
    output_port("HasJacobians", "", "False while any part touches the seabed", kind="Boolean"),
    _rate("Position", "m/s"),
    _rate("Velocity", "m/s2", feedthrough=_LOADS),
    _rate("Quater", "1/s", width=4),
    _rate("Omega", "rad/s2", feedthrough=_LOADS),
]  # fmt: skip

_SHAPE = [
    parameter(
        "MaterialRho", "kg/m3", "Dry density of the shank's wall, the nose and the flukes", 7850.0,
        positive=True, maximum=1e6,
    ),
    parameter(
        "Rho", "kg/m3", "Water density, for buoyancy, drag and added mass", 1025.0,
        minimum=0, maximum=2e4,
    ),
    _length("ShankLength", "Length of the shank, with its nose", 12.0, 1e-3),
    _length("ShankDiameter", "Outer diameter of the shank", 1.0, 1e-4),
    _length("ShankThickness", "Wall thickness, at most the radius; 0 gives a solid shank")
    ._replace(usable=(0, _LONGEST / 2)),
    _length("FlukeSideLength", "Tip chord of each fluke, from the tail", 3.0),
    _length("FlukePointLength", "Root chord of each fluke, from the tail", 5.0),
    _length("FlukeWidth", "Span of ALL flukes together: each has FlukeWidth / FlukeCount", 4.0),
    _length("FlukeThickness", "Thickness of each fluke", 0.05),
    parameter("Material", "", "Appearance in a viewer; unused", "DiffuseSpecular", kind="String"),
    parameter(
        "FlukeCount", "", "Equal flukes round the tail, the first along body x: 0, or 2 or more", 4,
        kind="Integer", minimum=0, maximum=MAX_FLUKES,
    ),
    parameter("NoseShape", "", "Shape of the nose", 1, choices=("Flat", "Cone", "Ellipsoid")),
    _length("NoseLength", "Length of a cone or ellipsoid nose, which is solid; 0 gives a diameter"),
    parameter(
        "Sealed", "", "The bore is closed and displaces water; otherwise it is flooded", 0,
        kind="Boolean",
    ),
    _length("BallastLength", "Length of the bore that ballast fills, from the nose's end"),
    parameter("BallastRho", "kg/m3", "Density of the ballast", 7850.0, minimum=0, maximum=1e6),
    parameter(
        "GivenMass", "kg", "Dry mass, to which all densities are scaled; 0 computes it",
        minimum=0, maximum=1e10,
    ),
    _length("GivenCentreOfMass", "From the tip to the centre of mass; 0 computes it")
    ._replace(usable=(0, math.nextafter(_LONGEST, 0))),
    parameter(
        "GivenInertia", "kg.m2", "Moments of inertia about body x, y, z; 0 computes them",
        width=3, minimum=0,
    ),
    *_padeye_place("Padeye"),
]  # fmt: skip

_START = [
    parameter(
        "InitialPosition", "m", "Where InitialPoint starts: north, east, down",
        width=3, minimum=-1e8, maximum=1e8,
    ),
    parameter(
        "InitialVelocity", "m/s", "Velocity of the centre of mass at release",
        width=3, minimum=-1e3, maximum=1e3,
    ),
    parameter("InitialQuater", "1", "Attitude at the start; it is normalised", (1.0, 0.0), width=4),
    parameter(
        "InitialOmega", "rad/s", "Angular velocity at release, in body axes",
        width=3, minimum=-1e4, maximum=1e4,
    ),
    parameter(
        "InitialPoint", "", "The point on the axis that InitialPosition places", 1,
        choices=_AXIS_POINTS,
    ),
    parameter(
        "ReleaseTime", "s", "The anchor is held still until this time; 0 is free from the start",
        minimum=0,
    ),
    parameter(
        "InitialAge", "s", "Time since installation, for an anchor that starts in the soil",
        minimum=0, maximum=1e12,
    ),
    parameter(
        "UnstableTilt", "rad",
        "Least initial tilt of an anchor that is unstable as it falls; 1 degree in a system",
        minimum=0, maximum=0.5,
    ),
]  # fmt: skip

_COEFFICIENTS = [
    _coefficient("SkinFriction", "Friction coefficient on the wetted area", 0.003),
    _coefficient("AxialDrag", "Total drag coefficient along the axis, on FrontalArea", -1.0),
    _coefficient("CrossFlowDrag", "Drag coefficient across the shank, on its diameter", 1.0),
    _coefficient("FlukeDrag", "Drag coefficient of a fluke broadside on", 1.2),
    _coefficient("FlukeLiftSlope", "Lift coefficient of a fluke per radian", -1.0),
    _coefficient("AxialAddedMassRatio", "Added mass along the axis, per shank volume", -1.0),
    _coefficient("CrossAddedMassRatio", "Added mass across the axis, per shank volume", -1.0),
    table_data("A fluke's drag and lift table, which replaces its formulas"),
    parameter(
        "BedFriction", "1", "Coulomb coefficient on a hard bed; -1 takes Soil.BedFriction", -1.0,
        minimum=-1, maximum=1e3,
    ),
    parameter(
        "StripCount", "", "Strips along the anchor, for cross-flow and soil loads", 20,
        kind="Integer", minimum=4, maximum=MAX_STRIPS,
    ),
    parameter(
        "Tolerance", "1", "Relative error allowed in an internal step clear of the seabed", 1e-7,
        minimum=1e-13, maximum=1,
    ),
    parameter(
        "ExtrapolatesForce", "", "Extrapolate a smoothly varying force that has no rate",
        1, kind="Boolean",
    ),
]  # fmt: skip


def _property(name: str, unit: str, description: str, width: int = 1) -> Variable:
    return calculated(name, unit, description, width=width, starts_from=())


_PROPERTIES = [
    _property("Mass", "kg", "Dry mass"),
    _property("Length", "m", "From tail to tip: the shank, or the flukes if they are longer"),
    _property("CentreOfMass", "m", "From the tip to the centre of mass"),
    _property("CentreOfBuoyancy", "m", "From the tip to the centre of buoyancy under water"),
    _property("Inertia", "kg.m2", "Moments of inertia about body x, y, z", 3),
    _property("FlukeSpan", "m", "Span of one fluke, from the shank's wall"),
    _property("DisplacedVolume", "m3", "Water displaced when fully submerged"),
    _property("FrontalArea", "m2", "Area of the shank and the flukes seen from ahead"),
    _property("AxialDragArea", "m2", "Drag coefficient times area when moving nose first"),
    _property("AxialAddedMass", "kg", "Added mass along the axis"),
    _property("CrossAddedMass", "kg", "Added mass along body x and y", 2),
    _property(
        "StabilityMargin", "1",
        "Side force's righting arm at a small angle of attack, over Length; negative is unstable",
    ),
]  # fmt: skip

_PADEYE = BodyAttachment(
    CouplingPorts(
        "PadeyePosition", "PadeyeVelocity", "FreeAcceleration", "Mobility",
        "Force", "ForceOffset", "ForceRate",
    ),
    centre="Position",
    offsets=("PadeyeOrigin", "PadeyeOffset"),
)  # fmt: skip

_FURTHER_ATTACHMENTS = [
    BodyAttachment(
        CouplingPorts(*(f"{name}.{port}" for port in ("Position", "Velocity", *_PADEYE.ports[2:]))),
        offsets=(f"{name}.Origin", f"{name}.Offset"),
        same_as=f"{name}.SameAs",
    )
    for name in _FURTHER_PADEYES
]

_ROLES = Roles(
    start_order=StartOrder.BODY,
    body_attachments=(_PADEYE, *_FURTHER_ATTACHMENTS),
    rates=(("Position", "Velocity"),),
    water_density="Rho",
    fixed_step_aid="ExtrapolatesForce",
    finished="AtRest",
    balance=Balance(
        ("der(Velocity)", "der(Omega)"), embedment="TipDepth", disturbance="UnstableTilt"
    ),
    # The anchor touches the seabed, and the seabed is soil.
    bounded_error=Condition(nonzero=("SoilCount",), zero=("HasJacobians",)),
    defaults_in_a_system=(("UnstableTilt", math.radians(1)),),
)

MODEL = Model(
    "TorpedoAnchor",
    "A torpedo anchor as a rigid body: free fall in air and water, embedment and capacity in soil",
    "anchor.model",
    [*_INPUTS, *_OUTPUTS, *_SHAPE, *_START, *_COEFFICIENTS, *_PROPERTIES, *_PADEYES, *SEA_INPUTS],
    roles=_ROLES,
)  # fmt: skip


class TorpedoAnchor(KernelSlave):
    model = MODEL
