"""The entry points of the Cable model: a network of one line between two attached points."""

from typing import Annotated, Any

from ...runtime.kernel import OK, failure, inlined, kernel
from ...runtime.records import WORD, Record, Span, floats, size_of
from ..lines.line import STORAGE_ALIGNMENT, storage_bytes
from ..maths.vectors import ZERO
from ..sea.sea import Sea
from .cable_ports import capacity, publish, publish_start, read_parameters
from .exchange import (
    LEAP_MESSAGE,
    POSITION_LEAPT,
    attach,
    begin_exchange,
    has_left_its_start,
    is_start_input,
)
from .exchange_check import check_exchange
from .parting import part
from .points import hold_still
from .pulses import PULSE_MESSAGE, VELOCITY_PULSED
from .sent_forces import finish_exchange, start_exchange
from .start import start
from .state import Extent, Member, Point, Release, SingleLine
from .stepping import advance, begin_step
from .winch_inputs import has_winch_left_its_start, is_last_winch_input, plan_winches, start_winches

POSITION_A_LEAPT = failure(LEAP_MESSAGE.format("PositionA"))
POSITION_B_LEAPT = failure(LEAP_MESSAGE.format("PositionB"))
VELOCITY_A_PULSED = failure(PULSE_MESSAGE.format("VelocityA"))
VELOCITY_B_PULSED = failure(PULSE_MESSAGE.format("VelocityB"))


class State(Record):
    """The fixed part of the Cable's block. The line's storage follows it."""

    network: SingleLine
    member: Member
    points: Annotated[Span[Point], 4]  # the holders of ends A and B, and those ends when released
    releases: Annotated[Span[Release], 2]
    sea_revision: int  # of the sea in which the start was found
    start_is_assumed: bool  # the master had no true inputs for the first step
    sea: Sea


_POINTS_OFFSET = size_of(Member)
_RELEASES_OFFSET = _POINTS_OFFSET + 4 * size_of(Point)
_NETWORK_WORDS = (size_of(State) - size_of(Sea)) // WORD
_PADDING = -size_of(State) % STORAGE_ALIGNMENT
_STORAGE_OFFSET = size_of(State) + _PADDING - size_of(SingleLine)


@kernel
def extra_bytes(ports: Any, count: int) -> int:
    """The bytes that a Cable with these `ports` needs behind `State`.

    It has no table data, so their `count` is not used.
    """
    return _PADDING + storage_bytes(capacity(ports))


@inlined
def _place(extent: Extent, offset: int, count: int) -> None:
    extent.offset, extent.count = offset, count


@inlined
def _join(state: State, inputs: Any) -> None:
    """Put the line between its two holders."""
    network = state.network
    _place(network.members, 0, 1)
    _place(network.points, _POINTS_OFFSET, 4)
    _place(network.releases, _RELEASES_OFFSET, 2)
    for side in range(2):
        release = state.releases[side]
        state.member.ends[side].point = release.point = release.end = side
        release.loose_point = 2 + side
        attach(state.points[side], inputs[side])
        hold_still(state.points[2 + side], ZERO)


@kernel
def _start_afresh(ports: Any, state: State, time: float) -> int:
    network, words = state.network, floats(state, 0)
    for i in range(_NETWORK_WORDS):
        words[i] = 0.0
    state.sea_revision = state.sea.revision
    _join(state, ports.motions)
    status = read_parameters(network, ports, _STORAGE_OFFSET)
    if status == OK:
        status = start_winches(state.member, ports.motions)
    if status == OK:
        status = start(network, state.sea, time)
    if status == OK:
        for side in range(2):
            start_exchange(state.points[side], ports.loads[side])
        publish_start(network, ports)
    return status


@kernel
def _is_start_outdated(state: State, inputs: Any) -> bool:
    """Whether any input that the start used has changed. Some masters set them only later."""
    is_same = state.sea.revision == state.sea_revision
    for side in range(2):
        is_same &= is_start_input(state.points[side], inputs[side])
        is_same &= is_last_winch_input(state.member.ends[side], inputs[side])
    return not is_same


@kernel
def _was_start_wrong(state: State, inputs: Any) -> bool:
    """Whether the first true inputs, which come after one step, belie the assumed ones."""
    is_wrong, interval = state.sea.revision != state.sea_revision, state.network.last_duration
    for side in range(2):
        is_wrong |= has_left_its_start(state.points[side], inputs[side], interval)
        is_wrong |= has_winch_left_its_start(state.member.ends[side], inputs[side], interval)
    return is_wrong


@kernel
def initialise(ports: Any, state: State, time: float, data: Span[float], count: int) -> int:
    """Find the static state.

    Args:
        ports: The Cable's variables.
        state: Its state, with the sea prepared.
        time: The start time [s].
        data: Table data, of which a Cable has none.
        count: The length of `data`.
    """
    return _start_afresh(ports, state, time)


@kernel
def step(ports: Any, state: State, time: float, duration: float) -> int:
    """Take one communication step.

    Args:
        ports: The Cable's variables.
        state: Its state.
        time: The start of the step [s].
        duration: Its length [s].
    """
    network, inputs, outputs = state.network, ports.motions, ports.loads
    is_first = network.last_duration == 0.0
    if is_first:
        starts_again = _is_start_outdated(state, inputs)
    else:
        starts_again = state.start_is_assumed and _was_start_wrong(state, inputs)
    if starts_again:
        status = _start_afresh(ports, state, time)
        if status != OK:
            return status
    state.start_is_assumed = is_first and ports.InputsValid == 0.0
    status = plan_winches(state.member, inputs, network.last_duration, duration)
    if status != OK:
        return status
    begin_step(network, state.sea, time, duration)
    for side in range(2):
        if ports.releases[side].Release != 0.0 and not state.releases[side].has_parted:
            part(network, state.releases[side], time)
        point = state.points[side]
        if ports.checksEnergy:
            status = check_exchange(network, point, inputs[side], outputs[side], duration)
        if status == OK:
            status = begin_exchange(network, point, inputs[side], outputs[side], duration)
        if status == POSITION_LEAPT:
            return POSITION_B_LEAPT if side else POSITION_A_LEAPT
        if status == VELOCITY_PULSED:
            return VELOCITY_B_PULSED if side else VELOCITY_A_PULSED
        if status != OK:
            return status
    status = advance(network, state.sea, time, duration)
    if status != OK:
        return status
    for side in range(2):
        finish_exchange(network, state.points[side], outputs[side], duration)
    publish(network, ports)
    return OK
