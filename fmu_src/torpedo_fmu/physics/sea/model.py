"""The Environment model: it describes the sea, and evaluates it at a probe and on a cylinder."""

from typing import Any

from ...limits import FASTEST_PENETROMETER, SLOWEST_IN_CENTRIFUGE
from ...runtime.kernel import GRAVITY, OK, failure, kernel
from ...runtime.records import Record, Span
from ..maths.vectors import ZERO
from ..soil.profile import soil_at
from ..soil.reference_rate import NOT_A_PENETROMETER
from .cylinder import write_cylinder_loads
from .sea import Sea, current_at, prepare_sea, seabed_depth
from .waves import elevation, wave_motion
from .wind import Wind, gust_at, prepare_wind, profile_factor

BAD_REFERENCE_RATE = failure(f"Soil.ReferenceRate {NOT_A_PENETROMETER}")


class State(Record):
    """The Environment's part of the memory block."""

    time: float  # [s]
    sea: Sea
    wind: Wind


@kernel
def refresh(ports: Any, state: State) -> int:
    """Set the outputs for the present inputs of the probe and the body, and return a status.

    Args:
        ports: The FMU's variables.
        state: The model's state.
    """
    sea, point = state.sea, ports.ProbePosition
    height = elevation(sea.waves, point.x, point.y, state.time)
    bed = seabed_depth(sea.seabed, point.x, point.y)
    ports.ProbeElevation, ports.ProbeSeabedDepth = height, bed
    ports.ProbeVelocity = ports.ProbeAcceleration = ZERO
    ports.ProbePressure = ports.ProbeSoilStrength = 0.0
    blowing = state.wind.speed * profile_factor(state.wind, -point.z)
    blowing += gust_at(state.wind, state.time)[0]
    ports.ProbeWind = state.wind.direction * blowing if point.z < -height else ZERO
    if point.z >= min(-height, 0.0):
        motion = wave_motion(sea.waves, point, state.time)
        ports.ProbePressure = max(0.0, ports.sea.WaterDensity * GRAVITY * (point.z + motion.head))
        if point.z <= bed:
            ports.ProbeVelocity = current_at(sea.current, point.z) + motion.velocity
            ports.ProbeAcceleration = motion.acceleration
    if point.z >= bed and sea.soil.count > 0:
        ports.ProbeSoilStrength = soil_at(sea.soil, 0.0, point.z - bed).soil.strength
    write_cylinder_loads(ports, sea, state.time)
    return OK


@kernel
def initialise(ports: Any, state: State, time: float, data: Span[float], count: int) -> int:
    """Publish and prepare the sea, set the outputs, and return a status.

    Args:
        ports: The FMU's variables.
        state: The model's state.
        time: The start time [s].
        data: The numbers of `TableData`, which this model does not use.
        count: How many numbers `data` holds.
    """
    if not SLOWEST_IN_CENTRIFUGE <= ports.settings.SoilReferenceRate <= FASTEST_PENETROMETER:
        return BAD_REFERENCE_RATE
    ports.sea = ports.settings
    status = prepare_sea(state.sea, ports.sea)
    if status != OK:
        return status
    prepare_wind(state.wind, ports.sea)
    ports.MaxWaveElevation = state.sea.waves.max_elevation
    state.time = time
    return refresh(ports, state)


@kernel
def step(ports: Any, state: State, time: float, duration: float) -> int:
    """Move to the end of a communication step, set the outputs, and return a status.

    Args:
        ports: The FMU's variables.
        state: The model's state.
        time: The time at the start of the step [s].
        duration: The length of the step [s].
    """
    state.time = time + duration
    return refresh(ports, state)
