"""Gives a line its body's mobility for a first step in which the master sends only zeros.

`Mobility` starts at zero, even in an export: left unwired, any other value would hold for the whole
run. But a light body needs it from the first step, so an export hides it in `AssumedMobility`. It
also bakes in `FreeAcceleration`, which has no effect with no mobility. A master that overwrites
that with zeros shows that it has these ports wired, and will send their true values next.
"""

import itertools
from typing import Any

from ..runtime.kernel import OK, inlined
from ..slaves.declaration import Variable
from ..slaves.line_ports import ASSUMED_MOBILITY, MOTION_INPUTS

_PLACES = {
    variable.name: end - variable.width
    for variable, end in zip(
        MOTION_INPUTS, itertools.accumulate(v.width for v in MOTION_INPUTS), strict=True
    )
}
_TO_ACCELERATION = _PLACES["FreeAcceleration"] - _PLACES[ASSUMED_MOBILITY.name]
_TO_MOBILITY = _PLACES["Mobility"] - _PLACES[ASSUMED_MOBILITY.name]


def is_assumed_mobility(variable: Variable) -> bool:
    """Whether `variable` is the `AssumedMobility` of a line's end."""
    return variable.field_name == ASSUMED_MOBILITY.name


@inlined
def _is_zero(values: Any, first: int) -> bool:
    return bool(values[first] == 0.0 and values[first + 1] == 0.0 and values[first + 2] == 0.0)


@inlined
def assume_mobility(values: Any, kept: Any, slot: int) -> int:
    """Put an end's assumed mobility among the inputs that replace the zeros, if it is wired.

    Args:
        values: The model's variables.
        kept: Their copy, which has the inputs from initialisation.
        slot: The value reference of the first scalar of the end's `AssumedMobility`.
    """
    acceleration, mobility = slot + _TO_ACCELERATION, slot + _TO_MOBILITY
    is_wired = _is_zero(values, acceleration) and not _is_zero(kept, acceleration)
    if is_wired and _is_zero(kept, mobility):
        for i in range(6):
            kept[mobility + i] = values[slot + i]
    return OK
