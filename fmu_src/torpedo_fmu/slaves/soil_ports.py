"""The soil's part of the sea's description, which sea_ports.py turns into ports."""

import math

from ..limits import FASTEST_PENETROMETER, MAX_SOIL_POINTS, SLOWEST_IN_CENTRIFUGE
from .declaration import Variable, parameter

SECONDS_PER_YEAR = 365.25 * 86400


def _factor(
    name: str, description: str, start: float, maximum: float, least: float = 0
) -> Variable:
    return parameter(f"Soil.{name}", "1", description, start, minimum=least, maximum=maximum)


_PROFILE = [
    parameter(
        "Soil.Depth", "m", "Depth of each point below the mudline; repeat one to start a layer",
        (0.0, 100.0), width=MAX_SOIL_POINTS, minimum=0,
    ),
    parameter(
        "Soil.Strength", "Pa", "Intact undrained shear strength at each point",
        (5e3, 205e3), width=MAX_SOIL_POINTS, minimum=0, maximum=1e7,
    ),
    parameter(
        "Soil.Sensitivity", "1", "Intact over remoulded strength at each point", 3.0,
        width=MAX_SOIL_POINTS, minimum=1, maximum=1000,
    ),
    parameter(
        "Soil.Density", "kg/m3", "Bulk density at each point", 1600.0,
        width=MAX_SOIL_POINTS, minimum=1000, maximum=3000,
    ),
    parameter(
        "Soil.RelativeDensity", "1", "Relative density at each point; above 0, the point is sand",
        width=MAX_SOIL_POINTS, minimum=0, maximum=1,
    ),
    parameter(
        "Soil.ConeResistance", "Pa", "Cone resistance at each point; above 0, the point is sand",
        width=MAX_SOIL_POINTS, minimum=0, maximum=2e8,
    ),
]  # fmt: skip

_SITE_RATES = [
    parameter(
        "Soil.ReferenceRate", "1/s",
        "Speed over diameter of the penetrometer that gave the strength; not a laboratory's rate",
        0.17, positive=True, usable=(SLOWEST_IN_CENTRIFUGE, FASTEST_PENETROMETER),
    ),
    parameter(
        "Soil.Consolidation", "m2/s", "Horizontal coefficient of consolidation, for set-up",
        10 / SECONDS_PER_YEAR, positive=True,
    ),
]  # fmt: skip

# The bearing factors are from ABS (2017) pp. 5, 7 and 30, and Zhang (2019) p. 23. The rate law and
# the drag coefficients are Zhang's set, and the set-up curve is from ABS p. 13.
COEFFICIENTS = [
    _factor("TipBearing", "Bearing factor on the nose", 12.0, 50),
    _factor("TopBearing", "Bearing factor on the tail", 9.0, 50),
    _factor("EdgeBearing", "Bearing factor on the edges of the fins", 7.5, 50),
    _factor("LateralBearing", "Bearing factor across the anchor, with full adhesion", 9.0, 50),
    _factor("LineBearing", "Bearing factor across a buried line", 7.6, 50, least=1),
    _factor("FailureZone", "Diameters above and below a face over which it bears", 1.5, 10, 0.01),
    _factor("DeepCover", "Diameters of cover from which bearing in uplift is full", 4.5, 50, 0.01),
    _factor("Adhesion", "Adhesion factor at installation; -1 takes 1 / sensitivity", -1.0, 1, -1),
    _factor("LongTermAdhesion", "Adhesion factor after set-up; -1 takes the API's", -1.0, 1, -1),
    _factor("LineAdhesion", "Adhesion factor along a buried line", 1.0, 1),
    _factor("RateExponent", "Exponent of the strain-rate law; 0 turns the law off", 0.07, 0.3),
    _factor(
        "FrictionRateRatio",
        "Strain rate of friction over that of bearing; -1 takes 2 (1 / exponent - 1)",
        -1.0, 1e3, -1,
    ),
    parameter(
        "Soil.FlukeRateWidth", "", "The width in a fin's strain rate: its own or the shank's", 1,
        choices=("Thickness", "Diameter"),
    ),
    _factor("ConeDrag", "Drag coefficient of a conical nose in the soil", 0.22, 10),
    _factor("EllipsoidDrag", "Drag coefficient of an ellipsoidal nose in the soil", 0.24, 10),
    _factor("FlatDrag", "Drag coefficient of a flat end in the soil", 0.8, 10),
    # This gives Zhang's overall 0.63 for an anchor with four flukes.
    _factor("EdgeDrag", "Drag coefficient of the edges of the fins in the soil", 1.92, 10),
    _factor("OpenCavity", "Share of the cavity above a penetrating anchor that is open", 1.0, 1),
    _factor("SetUpTimeFactor", "ch t / d2 at the middle of the set-up curve", 6.5, 1e4, 1e-3),
    _factor("SetUpExponent", "Exponent of the set-up curve", 0.42, 5, least=0.01),
    _factor("RemouldingSlip", "Diameters of slip that halve an anchor's age", 0.1, 1e6, 1e-3),
    parameter(
        "Soil.SandConsolidation", "m2/s", "Coefficient of consolidation of sand, for its drainage",
        0.1, positive=True,
    ),
    parameter(
        "Soil.SandCriticalAngle", "rad", "Friction angle of sand at its critical state",
        math.radians(32), minimum=math.radians(15), maximum=math.radians(45),
    ),
    _factor("SandEarthPressure", "Horizontal over vertical effective stress in sand", 0.5, 3),
    _factor("SandBearing", "Bearing factor on the undrained strength of sand", 12.0, 50),
    _factor("SandFriction", "Side friction over effective stress; -1 takes the API's", -1.0, 2, -1),
    _factor("BedFriction", "Coulomb coefficient on a hard bed, and for a line in sand", 0.5, 1e3),
]  # fmt: skip

# Each setting is listed under the name of the port that carries it to the other models.
SOIL_SETTINGS = {
    "SoilCount": parameter(
        "Soil.NumPoints", "", "Points in the soil profile; 0 is a hard bed", 2,
        kind="Integer", minimum=0, maximum=MAX_SOIL_POINTS,
    ),
    **{v.name.replace(".", ""): v for v in (*_PROFILE, *_SITE_RATES, *COEFFICIENTS)},
}  # fmt: skip
