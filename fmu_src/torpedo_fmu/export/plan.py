"""A system as other masters need it: FMUs with their values baked in, and plain connections."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..cosim.master import initial_values
from ..errors import InputError
from ..limits import SERIES_CHANNELS
from ..packaging.bake import baked_fmu, fmu_file_names
from ..packaging.build import built_fmus
from ..packaging.platforms import Platform
from ..slaves.declaration import INPUTS_VALID, OUTPUTS_VALID, TABLE_DATA, Model, Value, Variable
from ..slaves.description import Unit
from ..slaves.line_ports import ASSUMED_MOBILITY
from ..system.conversions import Conversion, defined_like, find_conversions, unit_of
from ..system.series import Series
from ..system.system import Component, Signal, System
from ..system.values import variable_of
from ..system.wiring import SEA_SIGNALS, sea_signals

COUPLED_STEP = 0.005  # s. Other masters step all FMUs from the same inputs, and never roll back.
MAX_SAMPLES = 30_000_000  # The limit for all time series together.
# The signals that count how much of each list in the sea's description is in use.
_SEA_COUNTS = {"Wave": "WaveCount", "Current": "CurrentCount", "Soil": "SoilCount"}


@dataclass
class Part:
    """One FMU of an export.

    Attributes:
        model: Its declaration.
        file_name: Its file's name in the export.
        content: That file's bytes.
        settings: The values for the master to apply. Built-in FMUs also have them baked in.
        units: The unit of each wired Real that has one.
        omitted: The scalars of its declaration that the FMU does not list.
    """

    model: Model
    file_name: str
    content: bytes
    settings: dict[str, Value]
    units: dict[str, Unit] = field(default_factory=dict)
    omitted: set[str] = field(default_factory=set)


@dataclass
class Plan:
    """What an export holds, whatever its format.

    Attributes:
        name: The system's name.
        start_time: The start of the run, in seconds.
        stop_time: The end of the run, in seconds.
        step: The longest communication step that the other master should take, in seconds.
        parts: Each FMU, by its component's name.
        wires: The output that drives each connected input.
        conversions: The change of unit for each input whose source has another unit.
        warnings: What to tell the user.
    """

    name: str
    start_time: float
    stop_time: float
    step: float
    parts: dict[str, Part] = field(default_factory=dict)
    wires: dict[Signal, Signal] = field(default_factory=dict)
    conversions: dict[Signal, Conversion] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def variable(self, signal: Signal) -> Variable:
        """The variable that `signal` is, or is part of."""
        return variable_of(self.parts[signal.component].model, signal.variable)


def baked_components(
    system: System, standalone: bool = False, platforms: Sequence[Platform] = ()
) -> dict[str, bytes]:
    """The FMU of each built-in component, with its start in a system baked in.

    Args:
        system: The system, which is initialised to find the start.
        standalone: Whether to bake standalone FMUs in place of PythonFMU slaves.
        platforms: The platforms for which standalone FMUs get binaries.
    """
    starts = _start_values(system, standalone or bool(platforms))
    # If a user left these unwired, their first values would mislead.
    for port in ("mobility", "free_acceleration"):
        for line, scalar in _sent_to_lines(system, port):
            del starts[line][scalar]
    return _bake(list(system.components.values()), starts, {}, {}, standalone, platforms)


def _is_output(system: System, signal: Signal) -> bool:
    model = system.components[signal.component].declaration
    return variable_of(model, signal.variable).causality == "output"


def _sent_to_lines(system: System, port: str) -> Iterator[Signal]:
    """The scalars of a coupling port that a body drives, at each end of the built-in lines."""
    wiring = system.wiring()
    for end in wiring.ends:
        if name := getattr(end.attachment.ports, port):
            for target in system.components[end.line].signals(name):
                source = wiring.connections.get(target)
                if isinstance(source, Signal) and _is_output(system, source):
                    yield target


def _start_values(system: System, standalone: bool) -> dict[str, dict[str, Value]]:
    inputs = initial_values(system, standalone)
    starts = {name: c.parameters | inputs[name] for name, c in system.components.items()}
    for name, component in system.components.items():
        for parameter in component.roles.master_parameters:  # Other masters step in another order.
            starts[name].pop(parameter, None)
    return starts


def _bake(
    components: list[Component],
    starts: dict[str, dict[str, Value]],
    omitted: dict[str, set[str]],
    units: dict[str, dict[str, Unit]],
    standalone: bool,
    platforms: Sequence[Platform],
) -> dict[str, bytes]:
    ours = {component.name: component for component in components if component.model}
    built = built_fmus([c.declaration for c in ours.values()], standalone, platforms)
    return {
        name: baked_fmu(
            c.declaration,
            built[c.declaration],
            starts[name],
            omitted.get(name, ()),
            units.get(name),
        )
        for name, c in ours.items()
    }


def _is_unused_sea_signal(name: str, values: dict[str, Value]) -> bool:
    """Whether a signal lies past its list's count. Most do, and each one slows a master down."""
    stem, _, index = name.partition("[")
    count = next((count for start, count in _SEA_COUNTS.items() if stem.startswith(start)), None)
    if not index or count not in values:
        return False
    is_spectrum = count == "WaveCount" and values.get("WaveModel", 1) != 1
    return is_spectrum or int(index[:-1]) > float(values[str(count)])


def _unused_sea(
    system: System, plan: Plan, starts: dict[str, dict[str, Value]]
) -> dict[str, set[str]]:
    """The unused signals that each FMU leaves out, since OMSimulator takes minutes to load all."""
    wired, unused = {*plan.wires, *plan.wires.values()}, {}
    for name, component in system.components.items():
        if component.model:
            # The Environment's signals are its parameters, under the names of their fields.
            values = {
                v.field: starts[name].get(v.name, v.starts[0])
                for v in component.declaration.variables.values()
                if v.settable and v.group in ("sea", "settings")
            }
            unused[name] = {
                signal
                for signal in SEA_SIGNALS
                if _is_unused_sea_signal(signal, values) and Signal(name, signal) not in wired
            }
    return unused


def _unused_attachments(
    system: System, plan: Plan, starts: dict[str, dict[str, Value]], model: Model
) -> set[str]:
    """The scalars of a body's further padeyes or fairleads that no component of that model uses.

    OMSimulator's time to load grows with the square of their number. All of a model's FMUs list the
    same ones, since OSP has one description of the ports for each model.
    """
    names = {name for name, c in system.components.items() if c.declaration is model}
    used = {s.variable for s in (*plan.wires, *plan.wires.values()) if s.component in names}
    used.update(*(starts[name] for name in names))
    unused: set[str] = set()
    for attachment in model.roles.body_attachments[1:]:
        position = model.variables[attachment.ports.position]
        own = (
            v
            for v in model.variables.values()
            if (v.group, v.item) == (position.group, position.item)
        )
        scalars = {scalar for variable in own for scalar in variable.scalar_names}
        if used.isdisjoint(scalars):
            unused |= scalars
    return unused


def _series_components(
    system: System, plan: Plan, driven: dict[Signal, Series]
) -> Iterator[Component]:
    """Make TimeSeries components that hold each series at every step, and wire them in `plan`."""
    if not driven:
        return
    rows = math.ceil((plan.stop_time - plan.start_time) / plan.step) + 1
    if rows * len(driven) > MAX_SAMPLES:
        raise InputError(
            f"{system.source}: its time series need more than the limit of {MAX_SAMPLES:,} samples"
            " in an export; shorten the run, or lengthen --step"
        )
    times, targets = plan.start_time + plan.step * np.arange(rows), list(driven)
    for first in range(0, len(targets), SERIES_CHANNELS):
        name, group = (
            f"Series{first // SERIES_CHANNELS + 1}",
            targets[first : first + SERIES_CHANNELS],
        )
        while name in system.components:
            name += "_"
        samples = np.column_stack([driven[target].at(times) for target in group])
        table = np.r_[len(group), plan.start_time, plan.step, samples.ravel()].astype("<f8")
        plan.wires.update({t: Signal(name, f"Value[{i}]") for i, t in enumerate(group, 1)})
        yield Component(name, "TimeSeries", parameters={TABLE_DATA: table.tobytes().hex()})


def _wired_units(system: System, plan: Plan) -> dict[str, dict[str, Unit]]:
    """The units of each component's wired variables. A series has the unit of its input."""
    units: dict[str, dict[str, Unit]] = {}
    for target, source in plan.wires.items():
        given = wanted = unit_of(system.components[target.component], target.variable)
        if source.component in system.components:
            given = unit_of(system.components[source.component], source.variable)
        for signal, unit, other in ((source, given, wanted), (target, wanted, given)):
            if unit.name:
                units.setdefault(signal.component, {})[signal.variable] = defined_like(unit, other)
    return units


def _settings(component: Component, starts: dict[str, Value], plan: Plan) -> dict[str, Value]:
    model = component.declaration
    if not component.model:
        return {k: v for k, v in starts.items() if Signal(component.name, k) not in plan.wires}
    # Masters differ over enumerations and long text, so those are only baked.
    variables = {name: variable_of(model, name) for name in starts}
    return {
        name: starts[name]
        for name, variable in variables.items()
        if variable.causality == "parameter" and variable.kind not in ("Enumeration", "String")
    }


def export_step(system: System, step: float | None = None) -> float:
    """The communication step to recommend to another master, in seconds.

    Args:
        system: The system to export.
        step: The user's choice, which is checked. By default it is the system's step, and at most
            `COUPLED_STEP` if a line's end moves.
    """
    if step is None:
        step = min(system.step, COUPLED_STEP) if system.wiring().ends else system.step
    if not 0 < step < math.inf:
        raise InputError(f"--step must be more than 0 s (it is {step:g})")
    return step


def plan_export(
    system: System,
    standalone: bool = True,
    platforms: Sequence[Platform] = (),
    step: float | None = None,
    stop_time: float | None = None,
) -> Plan:
    """Bake a system's FMUs and list their connections. The system is initialised, but not run.

    Args:
        system: The system to export.
        standalone: Whether to bake standalone FMUs in place of PythonFMU slaves.
        platforms: The platforms for which standalone FMUs get binaries.
        step: The other master's step, in seconds; see `export_step`.
        stop_time: The end of the exported run, in seconds. By default it is the system's.
    """
    wiring = system.wiring()
    stop_time = system.stop_time if stop_time is None else stop_time
    plan = Plan(system.name, system.start_time, stop_time, export_step(system, step))
    plan.warnings = [*system.warnings, *wiring.warnings]
    starts = _start_values(system, standalone or bool(platforms))
    for line, scalar in _sent_to_lines(system, "mobility"):  # A user may leave this port unwired.
        starts[line][scalar.replace("Mobility", ASSUMED_MOBILITY.name)] = starts[line].pop(scalar)

    driven: dict[Signal, Series] = {}
    sea = sea_signals(system.components)
    for target, source in wiring.connections.items():
        if isinstance(source, Series):
            driven[target] = source
        elif isinstance(source, Signal):  # Constants are among the start values.
            receiver = system.components[target.component]
            is_automatic = source in sea and receiver.model and target not in system.connections
            if is_automatic and _is_unused_sea_signal(target.variable, starts[target.component]):
                continue
            if _is_output(system, source):
                plan.wires[target] = source
    series_components = list(_series_components(system, plan, driven))
    starts |= {c.name: c.parameters for c in series_components}

    components = [*system.components.values(), *series_components]
    units, unused = _wired_units(system, plan), _unused_sea(system, plan, starts)
    for name in unused:
        unused[name] |= _unused_attachments(
            system, plan, starts, system.components[name].declaration
        )
    series_units = {c.name: units.get(c.name, {}) for c in series_components}
    contents = _bake(components, starts, unused, series_units, standalone, platforms)
    file_names = fmu_file_names(component.name for component in components)
    for component in components:
        name, path = component.name, component.path
        content = path.read_bytes() if path else contents[name]
        settings = _settings(component, starts[name], plan)
        plan.parts[name] = Part(
            component.declaration,
            file_names[name],
            content,
            settings,
            units.get(name, {}),
            unused.get(name, set()),
        )
        if path:
            plan.warnings.append(
                f"{name} is not one of our FMUs, so its values cannot be baked in. FMPy's"
                " simulate_ssp ignores its settings, and gives it zeros for the first step"
            )
    conversions = find_conversions(system, plan.warnings)
    plan.conversions = {key: change for key, change in conversions.items() if key in plan.wires}
    _require_matching_types(system, plan)
    _wire_validity(system, plan)
    return plan


def _require_matching_types(system: System, plan: Plan) -> None:
    for target, source in plan.wires.items():
        if plan.variable(target).causality == "parameter":
            raise InputError(
                f"{system.source}: {target} is a parameter, and other masters drive only inputs;"
                " give it one value"
            )
        wanted, given = plan.variable(target).plain_kind, plan.variable(source).plain_kind
        if wanted != given:
            raise InputError(
                f"{system.source}: {target} is of type {wanted}, but its source is of type {given};"
                " other masters connect only variables of one type"
            )


def _wire_validity(system: System, plan: Plan) -> None:
    """Wire InputsValid, so that an FMU keeps its baked inputs while a master sends it zeros."""
    seas = [name for name, component in system.components.items() if component.roles.provides_sea]
    for name in dict.fromkeys(target.component for target in plan.wires):
        component, target = system.components[name], Signal(name, INPUTS_VALID.name)
        is_taken = target in system.connections or target.variable in component.parameters
        if component.model and not is_taken:
            plan.wires[target] = Signal(seas[0] if seas else name, OUTPUTS_VALID.name)
