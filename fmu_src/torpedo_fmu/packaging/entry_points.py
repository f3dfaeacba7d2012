"""The C entry points of a model's library, which check the inputs and call the model's kernels.

    int32 model_check(block)                     checks the ranges of the parameters and inputs
    int64 model_size(block, table_count)         gives the size of the whole block, in bytes
    int64 model_fixed(block)                     counts the bytes at its end that no step changes
    int32 model_initialise(block, table, count)  starts the model
    int32 model_step(block)                      takes the step that is written in the clock
    int32 model_refresh(block)                   updates the outputs that depend directly on inputs
    int32 model_derivative(block, seed, result)  gives a directional derivative, by value reference
    int32 model_displace(block, change)          moves the states, and writes the outputs again

A status is 0 for success, n for the n-th failure message, -(r + 1) for a bad value at the value
reference r, or `START_AGAIN`. The block holds, in this order: the variables; a `Clock`; a copy of
the variables that keeps the inputs from initialisation, the sea that was last prepared and the
water density in use; the `Progress`; the model's `State`; the model's `extra_bytes`; and the waves
of a measured record. A new block is all zeros. When a host initialises the same block again, the
last `kept_bytes` of the extra bytes keep what the model left there. No step may change them.
"""

import importlib
import itertools
import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import cfunc, types

from ..physics.maths.vectors import Sym, Vec
from ..physics.sea.sea import Sea, prepare_sea
from ..physics.sea.wave_record import WAVE_BYTES, take_record
from ..physics.sea.waves import Waves
from ..runtime.kernel import OK, failure, inlined, kernel
from ..runtime.records import WORD, Record, RecordType, SpanType, floats, layout_of, size_of, view
from ..slaves.declaration import INPUTS_VALID, START_AGAIN, Model, Variable
from ..slaves.item_lists import ListedModel, is_hidden
from ..slaves.line_ports import ASSUMED_MOBILITY
from ..slaves.sea_ports import RECORD_MARK, RECORD_SIZE
from .assumed_mobility import assume_mobility, is_assumed_mobility
from .list_ports import ItemListType, list_kernels

BAD_START = failure("the start time must be a finite number")
BAD_STEP = failure("the communication step must be a finite time of at least 0")
WRONG_STEP_START = failure("a step must start at this time; to go back, restore a saved state")
NO_DERIVATIVES = failure("this model has no directional derivatives")
LATE_DENSITY = failure(
    "WaterDensity changed during the run: it must be set by the second step, and then stay the same"
)
LARGEST = sys.float_info.max
# Hosts round their time, since some count nanoseconds and some add up steps. A step may therefore
# start off the model's time by a fraction of the step, plus a fraction of the time itself.
STEP_TOLERANCE, TIME_TOLERANCE = 1e-3, 1e-9


class Clock(Record):
    """The shells write the next step here, since ctypes is slow to pass it as arguments."""

    time: float  # s, the time that the model has reached
    step_start: float  # s
    step_size: float  # s


class Progress(Record):
    """How far the run has come."""

    steps: int  # the number of steps taken


def _field_type(variable: Variable) -> types.Type:
    values: dict[int, Any] = {1: float, 3: Vec, 6: Sym}
    if variable.width in values:
        return layout_of(values[variable.width])
    return SpanType(types.float64, variable.width)


def _fixed_part(model: Model) -> Model:
    return model.fixed_part if isinstance(model, ListedModel) else model


def ports_class(model: Model) -> Any:
    """The record through which the kernels of `model` see its variables."""
    members: dict[str, types.Type] = {}
    item_lists = model.item_lists if isinstance(model, ListedModel) else ()
    model = _fixed_part(model)
    for group, run in itertools.groupby(model.variables.values(), lambda v: v.group):
        variables = list(run)
        fields = {v.field_name: _field_type(v) for v in variables}
        if not group:
            members |= fields
            continue
        # Groups with the same fields share a type, so that one can be copied to the other.
        record = RecordType("Ports." + ".".join(list(fields)[:3]) + f".{len(fields)}", fields)
        last = variables[-1].item
        members[group] = record if last is None else SpanType(record, last + 1)
    for name, item_fields, _ in item_lists:
        fields = {v.field_name: _field_type(v) for v in item_fields}
        members[name] = ItemListType(RecordType(f"Ports.{name}", fields))
    ports: Any = type("Ports", (Record,), {})
    ports.layout = RecordType(f"{model.name}.Ports", members)
    if ports.layout.size != WORD * len(model.scalars):
        raise TypeError(f"{model.name}: a field name is repeated, or a group is not contiguous")
    return ports


def _references(model: Model, chosen: Callable[[Variable], bool]) -> Any:
    return np.array([s.reference for s in model.scalars if chosen(s.variable)], np.int64)


def _optional(module: Any, name: str, default: Callable[..., int]) -> Any:
    return getattr(module, name, None) or kernel(default)


def _record_kernels(model: Model, state: Any) -> tuple[Any, Any]:
    """The kernels that give a measured record's number of waves, and take it from the table."""
    slots = _references(model, lambda v: v.settable and v.field == RECORD_SIZE)
    if not len(slots):
        return kernel(lambda block: 0), kernel(lambda block, own, extra, table, count: count)
    slot = int(slots[0])
    waves_offset = state.layout.fields["sea"][1] + Sea.layout.fields["waves"][1]
    after_waves = size_of(state) - waves_offset - size_of(Waves)

    @kernel
    def take(block: Any, own: Any, extra: int, table: Any, count: int) -> int:
        room, data = int(floats(block, 0)[slot]), floats(table, 0)
        return take_record(own.sea.waves, after_waves + extra, room, RECORD_MARK, data, count)

    return kernel(lambda block: int(floats(block, 0)[slot])), take


def entry_points(model: Model) -> dict[str, Any]:
    """The compiled C functions of `model`, by name."""
    module = importlib.import_module(f"torpedo_fmu.physics.{model.kernels}")
    ports, state = ports_class(model), module.State
    extra_bytes = _optional(module, "extra_bytes", lambda ports, count: 0)
    kept_bytes = _optional(module, "kept_bytes", lambda ports: 0)
    refresh = _optional(module, "refresh", lambda ports, state: OK)
    derivative = _optional(module, "directional_derivative", lambda p, s, seed, out: NO_DERIVATIVES)
    displace = _optional(module, "displace", lambda ports, state, change: NO_DERIVATIVES)
    initialise, step = module.initialise, module.step

    listed_words, check_listed, check_inputs, check_outputs, start_lists, restore = list_kernels(
        model
    )
    model = _fixed_part(model)
    count = len(model.scalars)
    clock_offset = WORD * count
    copy_offset = clock_offset + size_of(Clock)
    progress_offset = copy_offset + WORD * count
    state_offset = progress_offset + size_of(Progress)
    state_offset += state_offset % (2 * WORD)  # This aligns it for vector instructions.
    declared_starts = np.frombuffer(model.start_image({}), count=count).copy()
    limits = [
        s.variable.bounds if s.variable.settable else (-math.inf, math.inf) for s in model.scalars
    ]
    lowest, highest = np.clip(np.array(limits, float), -LARGEST, LARGEST).T.copy()
    settable = _references(model, lambda v: v.settable)
    results = _references(model, lambda v: not v.settable and not is_hidden(v))
    computed = _references(model, lambda v: v.causality == "output" and v.group != "sea")
    inputs = _references(
        model, lambda v: v.causality == "input" and v.group != "sea" and v != INPUTS_VALID
    )
    sea = _references(model, lambda v: v.causality == "input" and v.group == "sea")
    sea_first, sea_end = (int(sea[0]), int(sea[-1]) + 1) if len(sea) else (0, 0)
    valid = model.references[INPUTS_VALID.name]
    every_input = np.concatenate([inputs, sea])
    assumed = _references(model, is_assumed_mobility)[:: ASSUMED_MOBILITY.width].copy()
    takes_density = bool(len(sea) and model.roles.water_density)
    own_density = model.references[model.roles.water_density] if takes_density else 0
    sea_density = model.references["WaterDensity"] if takes_density else 0
    fixed_bytes = state_offset + size_of(state)
    record_size, take_wave_record = _record_kernels(model, state)

    # The offsets are those of the fixed variables. Lists of items lengthen them and their copy.
    clock_of = inlined(lambda block: view(block, Clock, clock_offset + WORD * listed_words(block)))
    kept_of = inlined(lambda block: floats(block, copy_offset + WORD * listed_words(block)))
    shift = inlined(lambda block: 2 * WORD * listed_words(block))
    progress_of = inlined(lambda block: view(block, Progress, progress_offset + shift(block)))
    state_of = inlined(lambda block: view(block, state, state_offset + shift(block)))

    @inlined
    def check_range(block: Any, slots: Any) -> int:
        values = floats(block, 0)
        for slot in slots:
            if not lowest[slot] <= values[slot] <= highest[slot]:
                return -1 - int(slot)
        return OK

    if len(sea):

        @kernel
        def update_sea(block: Any) -> int:
            values, kept = floats(block, 0), kept_of(block)
            status = check_range(block, sea)
            if status != OK:
                return status
            for slot in range(sea_first, sea_end):
                kept[slot] = values[slot]
            return prepare_sea(state_of(block).sea, view(block, ports, 0).sea)
    else:
        update_sea = kernel(lambda block: OK)

    @inlined
    def wanted_density(block: Any) -> float:
        """The sea's density, unless the model's own has been changed from its default."""
        values = floats(block, 0)
        is_default = values[own_density] == declared_starts[own_density]
        return values[sea_density] if is_default else values[own_density]

    @inlined
    def swap_densities(block: Any) -> None:
        """Kernels see the density in use as the model's parameter; hosts see what they set."""
        if takes_density:
            values, kept = floats(block, 0), kept_of(block)
            values[own_density], kept[own_density] = kept[own_density], values[own_density]

    @kernel
    def ignore_first_zeros(block: Any) -> None:
        """Restore the inputs, unless any has a new value other than 0: then they are real."""
        values, kept = floats(block, 0), kept_of(block)
        for slot in every_input:
            if values[slot] != 0.0 and values[slot] != kept[slot]:
                return
        if restore(values, kept) == OK:
            for slot in assumed:
                assume_mobility(values, kept, slot)
            for slot in every_input:
                values[slot] = kept[slot]

    @kernel
    def accept_inputs(block: Any) -> int:
        values, kept = floats(block, 0), kept_of(block)
        if values[valid] == 0.0 and progress_of(block).steps == 0:
            ignore_first_zeros(block)
        changes = 0
        for slot in range(sea_first, sea_end):
            changes += values[slot] != kept[slot]
        status = update_sea(block) if changes else OK
        return status if status != OK else check_range(block, inputs) or check_inputs(block)

    def model_check(block: Any) -> int:
        return check_range(block, settable) or check_listed(block)

    @kernel
    def own_count(block: Any, table_count: int) -> int:
        """The numbers of the table data that are the model's own, and not a measured record's."""
        size = record_size(block)
        return int(max(table_count - 3 * size - 2, 0)) if size else table_count

    def model_size(block: Any, table_count: int) -> int:
        extra = extra_bytes(view(block, ports, 0), own_count(block, table_count))
        return int(fixed_bytes + shift(block) + extra + WAVE_BYTES * record_size(block))

    def model_fixed(block: Any) -> int:
        return 0 if record_size(block) else int(kept_bytes(view(block, ports, 0)))

    def model_initialise(block: Any, table: Any, table_count: int) -> int:
        values, kept = floats(block, 0), kept_of(block)
        time = clock_of(block).time
        if not abs(time) <= LARGEST:
            return BAD_START
        room = own_count(block, table_count)
        extra = extra_bytes(view(block, ports, 0), room)
        cleared = fixed_bytes + shift(block) // 2 + extra - kept_bytes(view(block, ports, 0))
        for slot in range((cleared - copy_offset) // WORD):
            kept[slot] = 0.0
        table_count = min(take_wave_record(block, state_of(block), extra, table, table_count), room)
        for slot in results:  # A host that exchanges start values initialises several times.
            values[slot] = declared_starts[slot]
        for slot in inputs:
            kept[slot] = values[slot]
        start_lists(values, kept)
        status = update_sea(block)
        if status == OK:
            if takes_density:
                kept[own_density] = wanted_density(block)
            model_state = state_of(block)
            swap_densities(block)
            status = initialise(
                view(block, ports, 0), model_state, time, floats(table, 0), table_count
            )
            swap_densities(block)
        return status if status != OK else check_range(block, computed) or check_outputs(block)

    @kernel
    def refresh_outputs(block: Any) -> int:
        status = accept_inputs(block)
        if status == OK:
            swap_densities(block)
            status = refresh(view(block, ports, 0), state_of(block))
            swap_densities(block)
        return status if status != OK else check_range(block, computed) or check_outputs(block)

    def model_step(block: Any) -> int:
        clock = clock_of(block)
        time, duration = clock.step_start, clock.step_size
        if not 0.0 <= duration <= LARGEST:
            return BAD_STEP
        tolerance = STEP_TOLERANCE * duration + TIME_TOLERANCE * (1.0 + abs(clock.time))
        if not abs(time - clock.time) <= tolerance:
            return WRONG_STEP_START
        if duration == 0.0:
            return refresh_outputs(block)
        status, progress = accept_inputs(block), progress_of(block)
        if status != OK:
            return status
        if takes_density and wanted_density(block) != kept_of(block)[own_density]:
            # Some masters send the first true inputs only for the second step.
            return START_AGAIN if progress.steps <= 1 else LATE_DENSITY
        swap_densities(block)
        status = step(view(block, ports, 0), state_of(block), time, duration)
        swap_densities(block)
        if status == OK:
            status = check_range(block, computed) or check_outputs(block)
        if status == OK:
            clock.time = time + duration
            progress.steps += 1
        return status

    def model_refresh(block: Any) -> int:
        return refresh_outputs(block)

    def model_derivative(block: Any, seed: Any, result: Any) -> int:
        status = accept_inputs(block)
        if status == OK:
            model_state = state_of(block)
            swap_densities(block)
            status = derivative(
                view(block, ports, 0), model_state, view(seed, ports, 0), view(result, ports, 0)
            )
            swap_densities(block)
        return status

    def model_displace(block: Any, change: Any) -> int:
        model_state = state_of(block)
        swap_densities(block)
        status: int = displace(view(block, ports, 0), model_state, view(change, ports, 0))
        swap_densities(block)
        return status

    address, whole = types.voidptr, types.int64
    signatures: dict[Callable[..., int], Any] = {
        model_check: types.int32(address),
        model_size: whole(address, whole),
        model_fixed: whole(address),
        model_initialise: types.int32(address, address, whole),
        model_step: types.int32(address),
        model_refresh: types.int32(address),
        model_derivative: types.int32(address, address, address),
        model_displace: types.int32(address, address),
    }
    return {
        function.__name__: cfunc(signature, error_model="numpy", _nrt=False)(function)
        for function, signature in signatures.items()
    }
