"""The range of the rate law's reference, which is a penetrometer's speed over its diameter."""

from ...limits import FASTEST_PENETROMETER, SLOWEST_IN_CENTRIFUGE

SLOWEST_PENETROMETER = 0.02  # [1/s]

NOT_A_PENETROMETER = (
    "must be the speed over the diameter of the penetrometer that gave the strength, such as 0.17"
    " to 0.56 1/s, and not a laboratory test's strain rate. For a centrifuge test at N g, divide"
    f" it by N. The limits are {SLOWEST_IN_CENTRIFUGE:g} and {FASTEST_PENETROMETER:g} 1/s; to turn"
    " the rate effect off, set the rate exponent to 0"
)
