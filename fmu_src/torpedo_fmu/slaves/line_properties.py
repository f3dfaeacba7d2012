"""The variables that describe what a line is made of, and those that report its highest tension."""

import math

from ..limits import MAX_TABLE_ROWS
from .declaration import Variable, output_port, parameter

LINE_TYPE_NAMES = ("Generic", "Chain", "Wire", "Polyester", "Nylon", "HMPE", "Studlink")
_LEAST_MODULUS = 1e-100  # [Pa] Far below this, the numbers of a static shape overflow.


def _size(name: str, unit: str, description: str, default: str) -> Variable:
    return parameter(name, unit, f"{description}; 0 gives {default}", minimum=0)


def _coefficient(name: str, description: str, maximum: float = 100) -> Variable:
    text = f"{description}; -1 takes it from the line type"
    return parameter(name, "1", text, -1.0, minimum=-1, maximum=maximum)


LINE_PROPERTIES = [
    parameter(
        "lineType", "", "Type of line, which supplies every property that is not given", 1,
        choices=LINE_TYPE_NAMES,
    ),
    parameter(
        "diameter", "m", "Nominal diameter; for a chain, that of its bar", 0.05,
        minimum=1e-5, maximum=10,
    ),
    _size("cableWeight", "kg/m", "Dry mass per length", "the type's, or tensile area x 7900"),
    _size("tensileCrossSectionArea", "m2", "Area that carries tension", "0.75 of nominal"),
    _size(
        "displacementCrossSectionArea", "m2", "Area that displaces water",
        "the type's, or 0.90 of nominal",
    ),
    parameter(
        "EModulus", "Pa", "Young's modulus of a Generic line", 1e11,
        positive=True, usable=(_LEAST_MODULUS, math.inf),
    ),
    _size("hydrodynamicDiameter", "m", "Diameter d for drag", "the nominal one"),
    _size(
        "axialStiffness", "N", "Static axial stiffness EA", "the type's, or modulus x tensile area"
    ),
    parameter(
        "bendingStiffness", "N.m2",
        "Bending stiffness EI; 0 bends freely, and -1 takes it from the line type",
        -1.0, minimum=-1,
    ),
    _coefficient("normalDrag", "Drag coefficient across the line, on d"),
    _coefficient("tangentialDrag", "Drag coefficient along the line, on pi d"),
    _coefficient("normalAddedMass", "Added-mass coefficient across the line"),
    _coefficient("tangentialAddedMass", "Added-mass coefficient along the line"),
    _size("breakingLoad", "N", "Minimum breaking load", "the type's; Generic has none"),
    _size(
        "dynamicStiffness", "N", "EA for quick loads, at no mean tension",
        "the type's, or none if the static stiffness is given",
    ),
    _coefficient("dynamicStiffnessSlope", "Dynamic stiffness gained per mean tension", 1e4),
    _size(
        "creepDamping", "N.s", "Dashpot by which a rope goes from its dynamic to its static strain",
        "a time constant of 300 s",
    ),
    parameter(
        "axialDamping", "N.s", "Tension per strain rate, besides that of the damping ratio",
        minimum=0,
    ),
    parameter(
        "tableStrain", "1", "Rising strains of a tension-strain table, which replaces EA",
        width=MAX_TABLE_ROWS, minimum=0, maximum=100,
    ),
    parameter(
        "tableTension", "N", "Rising tensions at those strains", width=MAX_TABLE_ROWS, minimum=0
    ),
]  # fmt: skip

SECTION_PEAK = [
    output_port("MaxTension", "N", "Highest tension in it since the start", recorded=False),
    output_port(
        "MaxTensionDistance", "m", "Where that was: unstretched distance from the line's end A",
        recorded=False,
    ),
    output_port("MaxTensionTime", "s", "When that was", recorded=False),
    output_port("MaxTensionStrain", "1", "Static strain at that tension", recorded=False),
    output_port(
        "BreakingLoadShare", "1", "That tension over the breaking load; 0 if that is not known",
        recorded=False,
    ),
]  # fmt: skip
