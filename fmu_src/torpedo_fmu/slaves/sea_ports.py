"""The sea's description: Environment's parameters and outputs, and the other models' inputs."""

from ..limits import (
    DEFAULT_SPECTRUM_WAVES,
    MAX_CURRENT_POINTS,
    MAX_LISTED_WAVES,
    MAX_WAVES,
)
from .declaration import Variable, grouped, parameter
from .soil_ports import SOIL_SETTINGS

WATER_DENSITY, RECORD_SIZE = "WaterDensity", "WaveRecordSize"
# A measured record has too many waves for ports, so it ends the TableData of every model. It is
# each wave's frequency, amplitude and phase, longest first; then their number; and then this mark.
RECORD_MARK, MAX_RECORD_WAVES = -7.25e300, 16_384
# These count what is in use of each list. Any FMU that takes the sea has inputs for all of them.
SEA_COUNTS = ("WaveCount", "CurrentCount", "SoilCount")

# Each setting is listed under the name of the port that carries it to the other models.
_SETTINGS = {
    WATER_DENSITY: parameter(
        "Rho", "kg/m3", "Water density, also for each model whose own Rho is left at its default",
        1025.0, minimum=0, maximum=2e4,
    ),
    "SeabedDepth": parameter(
        "Bathymetry.Depth", "m", "Water depth at north = east = 0", 500.0,
        positive=True, maximum=1e6,
    ),
    "SeabedSlope": parameter(
        "Bathymetry.Slope", "1", "Depth gained per metre to the north and to the east",
        width=2, minimum=-1, maximum=1,
    ),
    "WaveModel": parameter(
        "Waves.Model", "", "Listed waves, a spectrum (ISSC is Pierson-Moskowitz) or a record", 1,
        choices=("Component", "JONSWAP", "ISSC", "Record"),
    ),
    "WaveCount": parameter(
        "Waves.NumWaves", "",
        f"Number of listed waves (at most {MAX_LISTED_WAVES}), "
        f"or of a spectrum's components (0 gives {DEFAULT_SPECTRUM_WAVES})", 0,
        kind="Integer", minimum=0, maximum=MAX_WAVES,
    ),
    "WaveAmplitude": parameter(
        "Waves.Amplitude", "m", "Amplitude of each listed wave",
        width=MAX_LISTED_WAVES, minimum=0, maximum=50,
    ),
    "WavePeriod": parameter(
        "Waves.Period", "s", "Period of each listed wave", 10.0,
        width=MAX_LISTED_WAVES, minimum=0.05, maximum=1e5,
    ),
    "WaveHeading": parameter(
        "Waves.Heading", "rad", "Direction of travel of each listed wave, from north towards east",
        width=MAX_LISTED_WAVES,
    ),
    "WavePhase": parameter(
        "Waves.Phase", "rad", "Phase p of each listed wave, a cos(k x - w t + p)",
        width=MAX_LISTED_WAVES,
    ),
    "SignificantWaveHeight": parameter(
        "Waves.Hs", "m", "Significant wave height of the spectrum", minimum=0, maximum=50
    ),
    "PeakPeriod": parameter(
        "Waves.Tp", "s", "Peak period of the spectrum", 10.0, minimum=0.2, maximum=100
    ),
    "PeakEnhancement": parameter(
        "Waves.Gamma", "1", "JONSWAP's peak enhancement factor", 3.3, minimum=1, maximum=20
    ),
    "MeanWaveHeading": parameter(
        "Waves.MeanHeading", "rad", "Mean direction of travel, from north towards east"
    ),
    "WaveSpreading": parameter(
        "Waves.Spreading", "1", "Exponent n of cos^n spreading; 0 is a long-crested sea",
        minimum=0, maximum=1000,
    ),
    "WaveSeed": parameter(
        "Waves.Seed", "", "Seed of the spectrum's frequencies, phases and headings", 1,
        kind="Integer", minimum=0, maximum=2**31 - 1,
    ),
    "WaveRampTime": parameter(
        "Waves.RampTime", "s", "The waves grow from calm at time 0 until this time", minimum=0
    ),
    RECORD_SIZE: parameter(
        "Waves.RecordSize", "", "Number of waves in the measured record that ends TableData", 0,
        kind="Integer", minimum=0, maximum=MAX_RECORD_WAVES,
    ),
    "WindModel": parameter(
        "Wind.Model", "", "A steady wind, or one with gusts from the NPD spectrum", 1,
        choices=("Steady", "Gusting"),
    ),
    "WindSpeed": parameter(
        "Wind.Speed", "m/s", "Mean wind speed over an hour, 10 m above the sea",
        minimum=0, maximum=100,
    ),
    "WindHeading": parameter(
        "Wind.Heading", "rad", "Direction towards which the wind blows, from north towards east"
    ),
    "WindSeed": parameter(
        "Wind.Seed", "", "Seed of the gusts' frequencies and phases", 1,
        kind="Integer", minimum=0, maximum=2**31 - 1,
    ),
    "CurrentCount": parameter(
        "Current.NumPoints", "", "Points in the current profile; 0 is still water", 0,
        kind="Integer", minimum=0, maximum=MAX_CURRENT_POINTS,
    ),
    "CurrentDepth": parameter(
        "Current.Depth", "m", "Depth of each point of the current profile",
        width=MAX_CURRENT_POINTS, minimum=0,
    ),
    "CurrentNorth": parameter(
        "Current.North", "m/s", "Current towards the north at each point",
        width=MAX_CURRENT_POINTS, minimum=-50, maximum=50,
    ),
    "CurrentEast": parameter(
        "Current.East", "m/s", "Current towards the east at each point",
        width=MAX_CURRENT_POINTS, minimum=-50, maximum=50,
    ),
    **SOIL_SETTINGS,
}  # fmt: skip

# An unwired model sees still water over a hard bed far below.
_UNWIRED = {"SeabedDepth": 1e5, "SoilCount": 0.0}


def _signal(name: str, setting: Variable) -> Variable:
    """Declare the port that carries a setting. All are Real, so one call copies them all."""
    low, high = setting.bounds
    items = "".join(f"; {i} is {choice}" for i, choice in enumerate(setting.choices, 1))
    return setting._replace(
        name=name,
        description=setting.description + items,
        kind="Real",
        choices=(),
        minimum=0 if setting.positive else low,
        maximum=high,
        usable=None,  # Only the Environment's kernels refuse a value outside that range.
        recorded=False,
        starts_from=(),
    )


_SIGNALS = grouped("sea", None, "{}", (_signal(*entry) for entry in _SETTINGS.items()))

SEA_SETTINGS = [v._replace(group="settings", field=name) for name, v in _SETTINGS.items()]
SEA_OUTPUTS = [v._replace(causality="output") for v in _SIGNALS]
SEA_INPUTS = [v._replace(causality="input", start=_UNWIRED.get(v.name, v.start)) for v in _SIGNALS]
