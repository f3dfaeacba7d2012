"""The sizes and limits that the models' variables and their kernels must agree on.

This file is embedded in each PythonFMU, so it may import only the standard library.
"""

# The sea and the soil
MAX_LISTED_WAVES = 32
MAX_WAVES = 512  # components of a spectrum
DEFAULT_SPECTRUM_WAVES = 200
MAX_CURRENT_POINTS = 32
MAX_SOIL_POINTS = 64
# The soil's reference rate [1/s]. A centrifuge test at N g is run as its prototype, with the rate
# divided by N. Laboratory tests shear at 3e-6 to 2e-4 per second.
SLOWEST_IN_CENTRIFUGE, FASTEST_PENETROMETER = 3e-4, 10.0

# The anchor
MAX_FLUKES = 12
MAX_STRIPS = 200
MAX_PADEYES = 8

# A line
MAX_ELEMENTS = 10_000
EXTRA_SECTIONS = 7  # besides the main one
MAX_SECTIONS = EXTRA_SECTIONS + 1
MAX_TABLE_ROWS = 30  # of a tension-strain table, as in MoorDyn
STATIONS = 21  # evenly spaced points at which its position and tension are output

# The vessel
MAX_PARTS = 32
MAX_FAIRLEADS = 32
LEAST_FLOATING_DENSITY = 1.0  # [kg/m3] of the water

# An exported case
SERIES_CHANNELS = 32  # series that one TimeSeries FMU plays

# A mooring
MAX_LINES = 1000
MAX_POINTS = 2000
MAX_MOORING_ELEMENTS = 500_000  # in all its lines
MOORING_STATIONS = 11  # on each of its lines
NEVER = 1e30  # a time or a tension that is not reached

# What counts as a flaw in the position of a line's end, in a series and in an FMU alike.
LEAP, LEAP_SPEED = 0.25, 10.0  # no vessel departs from its motion by more [m], plus this [m/s]
JUMP_ACCELERATION = 0.980665  # a jump departs by more than this would give in a step [m/s2]
JUMP_STAIRS = 3.5  # and by this many stairs, if the position is rounded
SPARSEST_ROWS = 0.26  # between rows that are further apart, short waves look like flaws [s]
FADING_ACCELERATION = 0.04  # the most with which a jump is made up [m/s2]
