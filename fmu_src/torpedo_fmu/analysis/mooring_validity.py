"""Warnings for a mooring whose lines are overloaded or snap, or whose given mesh is too coarse."""

import dataclasses
import math
from collections.abc import Iterable, Iterator

from ..cosim.master import Master
from ..errors import InputError
from ..limits import NEVER
from ..slaves.mooring_layout import parse_layout
from ..system.series import Series
from ..system.system import Component, Signal, System
from .checks import Check, RunEnd, first_of, is_false, only_if
from .line_sections import overloads
from .line_validity import given_mesh_checks, snap_checks
from .mooring_figures import mooring_sections

# With the error of the model's own mesh, these keep the static state within 1% and 0.5%.
_TENSION_TOLERANCE = 0.008  # of the higher of the line's two end tensions
_POSITION_TOLERANCE = 0.004  # of the depth
_NEGLIGIBLE_TENSION = 1e-4  # of the mooring's highest: a line with less is not judged by its own


def checks(run: RunEnd, mooring: Component) -> Iterator[Check]:
    """Yield a `mooring`'s checks in `run`: overloads, snaps, its mesh, and late failures."""
    name = mooring.name
    yield from overloads(run, mooring, mooring_sections(mooring))
    is_given = is_false(run[f"{name}.chooseMesh"])
    yield from only_if(is_given, (Check(True, text) for text in _coarse_mesh(run, mooring)))
    yield from only_if(is_given, _of_first_line(_coarse_in_bends_or_clay(run, mooring)))
    yield from _of_first_line(_snaps(run, mooring))
    for failure in parse_layout(mooring.layout).failures:
        key = f"{name}.Failure[{failure.number}]"
        time = run[f"{key}.Time"]
        yield Check(
            (time < NEVER) & is_false(run[f"{key}.HasParted"]),
            f"{key} is at {time:g} s, after the run's end; set TEnd to see it",
        )


def _of_first_line(lines: Iterable[Iterable[Check]]) -> Iterator[Check]:
    """Yield the checks of each of these `lines`, which hold only if no earlier line's has held."""
    has_warned = False
    for line_checks in lines:
        for check in only_if(is_false(has_warned), line_checks):
            has_warned = has_warned | check.holds
            yield check


def _coarse_in_bends_or_clay(run: RunEnd, mooring: Component) -> Iterator[Iterator[Check]]:
    """Yield each line's checks for a given mesh that was too coarse during the run."""
    remedy = f"set {mooring.name}.chooseMesh=true"
    for line in mooring_sections(mooring):
        coarse = given_mesh_checks(run, line.outputs, line.title, remedy)
        yield only_if(run.is_true(line.outputs + "NumElements"), coarse)


def _snaps(run: RunEnd, mooring: Component) -> Iterator[Iterator[Check]]:
    """Yield each line's checks for a snap on the model's own mesh."""
    chooses = run.is_true(f"{mooring.name}.chooseMesh")
    for line in mooring_sections(mooring):
        snaps = snap_checks(run, line.outputs, line.title, f"{mooring.name}.meshRefinement", True)
        yield only_if(chooses | is_false(run[line.outputs + "NumElements"]), first_of(*snaps))


def _start_on_own_mesh(run: RunEnd, mooring: Component) -> dict[str, float]:
    """Return the outputs of the mooring's static state, found again on the model's own mesh."""
    system, values = run.system, mooring.parameters | {"chooseMesh": 1.0}
    seas = {sea.name: sea for sea in system.named("Environment")}
    for (name, scalar), source in system.wired().items():
        if name != mooring.name:
            continue
        if isinstance(source, Signal):
            if source.component not in seas:
                values[scalar] = run.at_start[str(source)]
        elif isinstance(source, Series):
            values[scalar] = float(source.at(system.start_time))
        else:
            values[scalar] = source
    alone = System(start_time=system.start_time, stop_time=system.stop_time, step=system.step)
    alone.components = seas | {mooring.name: dataclasses.replace(mooring, parameters=values)}
    with Master(alone) as master:
        return master.read(["output"])


def _coarse_mesh(run: RunEnd, mooring: Component) -> Iterator[str]:
    name, layout, given = mooring.name, parse_layout(mooring.layout), run.at_start
    counts = [mooring.value(f"Line[{line.number}].NumElements") for line in layout.lines]
    if mooring.value("chooseMesh") or not any(counts):
        return
    try:
        fine = _start_on_own_mesh(run, mooring)
    except InputError as refusal:
        yield f"the mesh of {name} could not be checked against the model's own: {refusal}"
        return
    errors: list[tuple[float, str]] = []  # each as a share of what is allowed
    for line in mooring_sections(mooring):
        ends = [f"{line.outputs}Tension{end}" for end in "AB"]
        scale = max(*(fine[end] for end in ends), _NEGLIGIBLE_TENSION * fine[f"{name}.MaxTension"])
        error = max(abs(given[end] - fine[end]) for end in ends) / max(scale, 1e-6)
        words = f"a static tension of {line.key.replace('_', ' ')} is off by {error:.1%}"
        errors.append((error / _TENSION_TOLERANCE, words))
    seas = [sea.value("Bathymetry.Depth") for sea in run.system.named("Environment")]
    for point in layout.points:
        names = [f"{name}.Point[{point.number}].Position[{i}]" for i in (1, 2, 3)]
        if seas and point.kind == "Free" and names[0] in given:
            distance = math.dist([given[n] for n in names], [fine[n] for n in names])
            words = f"point {point.number} starts {distance:.3g} m from its place"
            errors.append((distance / (_POSITION_TOLERANCE * seas[0]), words))
    worst, words = max(errors)
    if worst > 1:
        yield (
            f"the given segments of {name} are too coarse a mesh: {words}. Set"
            f" {name}.chooseMesh=true for the model's own mesh"
        )
