"""How kernels and entry points reach a model's lists of items. See slaves/item_lists.py."""

import operator
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from ..runtime.kernel import OK, inlined, kernel
from ..runtime.records import OVERLOAD_OPTIONS, WORD, RecordType, SpanType, ViewType, floats
from ..slaves.declaration import Model, Variable
from ..slaves.item_lists import LISTED_WORDS, ListedModel
from .assumed_mobility import assume_mobility, is_assumed_mobility

_LARGEST = sys.float_info.max


class ItemListType(ViewType):
    """Numba's type for a variable whose value is the number of words from it to a list's items."""

    def __init__(self, item: RecordType) -> None:
        self.item, self.size = item, WORD
        super().__init__(f"ItemList[{item}]")


register_model(ItemListType)(models.OpaqueModel)


@intrinsic
def _items(_: Any, listed: ItemListType, skip: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return cgutils.pointer_add(builder, *values)

    return SpanType(listed.item)(listed, types.intp), generate


@overload(operator.getitem, jit_options=OVERLOAD_OPTIONS, strict=False)
def _getitem(listed: Any, index: Any) -> Any:
    if isinstance(listed, ItemListType):
        return lambda listed, index: _items(listed, WORD * int(floats(listed, 0)[0]))[index]
    return None


class ListKernels(NamedTuple):
    """What the entry points do with the lists. Each takes the block; the last two, its copy too."""

    words: Callable[..., int]  # the number of scalars in all the lists
    check_settable: Callable[..., int]  # this and the next two return a status
    check_inputs: Callable[..., int]
    check_outputs: Callable[..., int]
    start: Callable[..., int]  # resets the outputs, and keeps the inputs
    restore_zeros: Callable[..., int]  # restores the inputs, or returns 1 if any has a real value


def _tables(
    model: ListedModel, chosen: Callable[[Variable], bool], as_vectors: bool
) -> tuple[Any, Any, Any]:
    """For each list with chosen fields: its variable's slot, its width, and its range of fields.
    For each such field: its place in an item; and its lowest, highest and start values."""
    places: list[int] = []
    lists, values = [], []
    for listed in model.item_lists:
        scalars = [(v, *scalar) for v in listed.fields for scalar in enumerate(v.starts)]
        first = len(places)
        for place, (variable, index, start) in enumerate(scalars):
            if chosen(variable) and not (as_vectors and index):
                places.append(place)
                values.append((*variable.bounds, start))
        if len(places) > first:
            lists.append((model.references[listed.name], len(scalars), first, len(places)))
    return np.array(lists), np.array(places), np.clip(np.array(values, float), -_LARGEST, _LARGEST)


def _for_each(
    model: ListedModel, chosen: Callable[[Variable], bool], action: Any, as_vectors: bool = False
) -> Any:
    """A kernel that does `action` at each chosen scalar, until its status is not OK.

    With `as_vectors`, it visits only the first scalar of each variable.
    """
    lists, places, limits = _tables(model, chosen, as_vectors)

    @kernel
    def visit(values: Any, kept: Any) -> int:
        for k in range(len(lists)):
            slot, width = lists[k, 0], lists[k, 1]
            first, count = slot + int(values[slot]), int(values[slot + 1])
            for j in range(lists[k, 2], lists[k, 3]):
                low, high, start = limits[j, 0], limits[j, 1], limits[j, 2]
                for i in range(count):
                    status: int = action(
                        values, kept, first + i * width + places[j], low, high, start
                    )
                    if status != OK:
                        return status
        return OK

    return visit


@inlined
def _check(values: Any, kept: Any, slot: int, low: float, high: float, start: float) -> int:
    return OK if low <= values[slot] <= high else -1 - slot


@inlined
def _reset(values: Any, kept: Any, slot: int, low: float, high: float, start: float) -> int:
    values[slot] = start
    return OK


@inlined
def _copy(values: Any, kept: Any, slot: int, low: float, high: float, start: float) -> int:
    kept[slot] = values[slot]
    return OK


@inlined
def _restore(values: Any, kept: Any, slot: int, low: float, high: float, start: float) -> int:
    values[slot] = kept[slot]
    return OK


@inlined
def _is_real(values: Any, kept: Any, slot: int, low: float, high: float, start: float) -> int:
    return 1 if values[slot] != 0.0 and values[slot] != kept[slot] else OK


@inlined
def _assume(values: Any, kept: Any, slot: int, low: float, high: float, start: float) -> int:
    return assume_mobility(values, kept, slot)


def list_kernels(model: Model) -> ListKernels:
    """The kernels for the lists of `model`. If it has none, they do nothing."""
    if not isinstance(model, ListedModel):
        return ListKernels(*[inlined(lambda *blocks: 0)] * len(ListKernels._fields))

    def is_input(variable: Variable) -> bool:
        return variable.causality == "input"

    def checker(chosen: Callable[[Variable], bool]) -> Any:
        check = _for_each(model, chosen, _check)
        return inlined(lambda block: check(floats(block, 0), floats(block, 0)))

    words = model.references[LISTED_WORDS]
    reset = _for_each(model, lambda v: v.causality == "output", _reset)
    copy, has_real_input = _for_each(model, is_input, _copy), _for_each(model, is_input, _is_real)
    restore = _for_each(model, is_input, _restore)
    assume = _for_each(model, is_assumed_mobility, _assume, as_vectors=True)
    return ListKernels(
        inlined(lambda block: int(floats(block, 0)[words])),
        checker(lambda v: v.settable),
        checker(is_input),
        # What is recorded by default follows from all the rest, so it shows any NaN.
        checker(lambda v: v.causality == "output" and v.recorded),
        inlined(lambda values, kept: reset(values, kept) + copy(values, kept)),
        inlined(
            lambda values, kept: (
                has_real_input(values, kept) or assume(values, kept) or restore(values, kept)
            )
        ),
    )
