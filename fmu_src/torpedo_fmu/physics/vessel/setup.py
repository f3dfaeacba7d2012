"""The vessel's constants, from its parameters: parts, floating condition, mass and seakeeping."""

import math
from typing import Any

from ...limits import LEAST_FLOATING_DENSITY, MAX_PARTS
from ...runtime.kernel import OK, failure, kernel
from ...runtime.records import WORD, Span, floats
from ..coefficients import BAD_TABLE, table_size
from ..maths.rigid_body import diagonal_mass, mass_at
from ..maths.vectors import ZERO, Sym, Vec, clamp
from .hydrodynamics.given import BAD_HYDRODYNAMICS
from .parts import estimate_drag_and_lift, estimate_foil_added_mass, set_draught, set_shape
from .seakeeping import prepare_seakeeping
from .state import FLOAT, NO_TABLE, UNUSED, Vessel, parts_of, table_at
from .windage import set_windage

# These are the usual first estimates of the radii of gyration, over the beam and over the length.
ROLL_GYRATION, PITCH_GYRATION = 0.35, 0.25
SEARCH_DEPTH = 1e5  # The floating position is sought within this distance of the surface [m].
MISSING_TABLE = -2

NO_SIZE = failure(
    "a part has no size: give each used Part[k] a Length and a Height, and hulls and floats a Beam"
)
NO_KIND = failure("a Part[k] has a size but its Kind is Unused: set its Kind, or its Length to 0")
NOTHING_FLOATS = failure(
    "no hull or float reaches the water: give one, with its keel below z = 0, or give a Mass"
)
NO_WATER = failure(
    f"WaterDensity must be at least {LEAST_FLOATING_DENSITY:g} kg/m3 for a vessel to float: raise"
    " the Environment's Rho, or give the vessel its own"
)
NO_FREEBOARD = failure(
    "the vessel has no freeboard: lower Mass, or raise a hull's Height or its Position (z is down)"
)


@kernel
def _table_start(number: float, data: Span[float], count: int) -> int:
    """Return where table `number` starts in `data`: NO_TABLE for 0, or MISSING_TABLE if absent."""
    start = 0
    for remaining in range(int(number) - 1, -1, -1):
        size = table_size(floats(data, WORD * start), count - start)
        if size == 0:
            return MISSING_TABLE
        if remaining == 0:
            return start
        start += size
    return NO_TABLE


@kernel
def _read_parts(ports: Any, vessel: Vessel, data: Span[float], count: int) -> int:
    """Keep the shapes of the parts that are used, and their tables. Return a status."""
    for k in range(MAX_PARTS):
        given = ports.parts[k]
        if given.Kind == UNUSED:
            if given.Length > 0.0 and k > 0:  # The first part has a length by default.
                return NO_KIND
            continue
        if min(given.Length, given.Height, given.Beam if given.Kind <= FLOAT else 1.0) < 1e-6:
            return NO_SIZE
        part = parts_of(vessel)[vessel.constants.part_count]
        vessel.constants.part_count += 1
        set_shape(part, given, ports.CentreOfMass)
        part.table = _table_start(given.Table, data, count)
        part.rotation_table = _table_start(given.RotationTable, data, count)
        if part.table == MISSING_TABLE or part.rotation_table == MISSING_TABLE:
            return BAD_TABLE
    for i in range(count):
        table_at(vessel, 0)[i] = data[i]
    return OK


@kernel
def _displacement(vessel: Vessel, depth: float) -> float:
    """Return the volume that the level vessel displaces with its centre of mass at `depth` [m3]."""
    volume = 0.0
    for k in range(vessel.constants.part_count):
        part = parts_of(vessel)[k]
        if part.buoyant:
            draught = clamp(depth + part.centre.z + 0.5 * part.height, 0.0, part.height)
            volume += part.waterplane_area * draught
    return volume


@kernel
def _floating_depth(vessel: Vessel, mass: float, rho: float) -> float:
    """Find by bisection the depth of the centre of mass at which the level vessel floats [m]."""
    shallow, deep, depth = -SEARCH_DEPTH, SEARCH_DEPTH, 0.0
    for _ in range(70):
        depth = 0.5 * (shallow + deep)
        if rho * _displacement(vessel, depth) < mass:
            shallow = depth
        else:
            deep = depth
    return depth


@kernel
def _set_part_coefficients(ports: Any, vessel: Vessel, depth: float) -> None:
    used = 0
    for k in range(MAX_PARTS):
        given = ports.parts[k]
        if given.Kind != UNUSED:
            part = parts_of(vessel)[used]
            set_draught(part, depth)
            estimate_drag_and_lift(part, given)
            estimate_foil_added_mass(part, ports.Rho)
            set_windage(part, given, depth)
            used += 1


@kernel
def _set_mass_matrices(ports: Any, vessel: Vessel) -> None:
    constants = vessel.constants
    stern = port = math.inf
    bow = starboard = -math.inf
    for k in range(constants.part_count):
        part = parts_of(vessel)[k]
        sway = part.foil_added_mass
        constants.foil_mass += mass_at(part.wetted_centre, Sym(0.0, sway, 0.0, 0.0, 0.0, 0.0))
        constants.foil_mass += diagonal_mass(ZERO, Vec(0.0, 0.0, sway * part.length**2 / 12.0))
        if part.buoyant:
            stern = min(stern, part.centre.x - 0.5 * part.length)
            bow = max(bow, part.centre.x + 0.5 * part.length)
            port = min(port, part.centre.y - 0.5 * part.beam)
            starboard = max(starboard, part.centre.y + 0.5 * part.beam)
    given, mass = ports.GyrationRadius, constants.mass
    roll = given.x if given.x > 0.0 else ROLL_GYRATION * (starboard - port)
    pitch = given.y if given.y > 0.0 else PITCH_GYRATION * (bow - stern)
    yaw = given.z if given.z > 0.0 else max(PITCH_GYRATION * (bow - stern), roll)
    inertia = Vec(roll * roll, pitch * pitch, yaw * yaw) * mass
    constants.rigid_mass = diagonal_mass(Vec(mass, mass, mass), inertia)


@kernel
def set_constants(ports: Any, vessel: Vessel, data: Span[float], count: int) -> int:
    """Set the vessel's constants and calculated parameters, and return a status.

    Args:
        ports: The FMU's variables.
        vessel: The vessel's records.
        data: The packed coefficient tables, one after another, and then any from files.
        count: How many numbers `data` holds.
    """
    if ports.Rho < LEAST_FLOATING_DENSITY:  # Its own Rho cannot be so low, so this is the sea's.
        return NO_WATER
    count -= int(ports.HydrodynamicsSize)
    status = _read_parts(ports, vessel, data, count) if count >= 0 else BAD_HYDRODYNAMICS
    if status != OK:
        return status
    depth = ports.CentreOfMass.z
    mass = ports.Mass if ports.Mass > 0.0 else ports.Rho * _displacement(vessel, depth)
    if ports.Mass > 0.0 and ports.HydrodynamicsSize == 0:  # Files fix the waterline.
        depth = _floating_depth(vessel, mass, ports.Rho)
    if _displacement(vessel, depth) == 0.0:
        return NOTHING_FLOATS
    if _displacement(vessel, depth + 1e-9) <= _displacement(vessel, depth):
        return NO_FREEBOARD
    vessel.constants.mass, vessel.constants.rest_depth = mass, depth
    ports.TotalMass, ports.Sinkage = mass, depth - ports.CentreOfMass.z
    _set_part_coefficients(ports, vessel, depth)
    _set_mass_matrices(ports, vessel)
    return prepare_seakeeping(ports, vessel, floats(data, WORD * count))
