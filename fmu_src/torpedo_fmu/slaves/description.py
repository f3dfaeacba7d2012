"""Writes modelDescription.xml from a model's declaration."""

import functools
import math
from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .declaration import INPUTS_VALID, TABLE_DATA, Model, Scalar, Value, Variable
from .item_lists import is_hidden

DESCRIPTION_FILE = "modelDescription.xml"
Indices = dict[str, int]  # each scalar's place in the description, from 1

_DERIVED_UNITS = {
    "N": {"kg": 1, "m": 1, "s": -2},
    "Pa": {"kg": 1, "m": -1, "s": -2},
    "J": {"kg": 1, "m": 2, "s": -2},
    "W": {"kg": 1, "m": 2, "s": -3},
    "1": {},
}
_LOG_CATEGORIES = {"logStatusError": "Errors"}


def xml_bytes(root: Element) -> bytes:
    """The indented UTF-8 document with the root element `root`."""
    indent(root)
    document: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return document + b"\n"


def base_units(unit: str) -> dict[str, int]:
    """The SI exponents of a unit written like `N.m2`, `kg/m3` or `N.s/m`."""
    exponents: dict[str, int] = {}
    numerator, _, denominator = unit.partition("/")
    for sign, factors in ((1, numerator), (-1, denominator.strip("()"))):
        for factor in filter(None, factors.split(".")):
            symbol = factor.rstrip("23456789")
            power = sign * int(factor[len(symbol) :] or 1)
            for base, exponent in _DERIVED_UNITS.get(symbol, {symbol: 1}).items():
                exponents[base] = exponents.get(base, 0) + power * exponent
    return {base: exponent for base, exponent in exponents.items() if exponent}


class Unit(NamedTuple):
    """A unit as FMI defines it: a value in SI units is `factor` times a value in it, plus `offset`.

    Attributes:
        name: How it is written.
        exponents: Each base unit with its exponent, sorted; or None if they are not known.
        factor: Its size in SI units.
        offset: Its zero in SI units, as for degrees Celsius.
    """

    name: str
    exponents: tuple[tuple[str, int], ...] | None = None
    factor: float = 1.0
    offset: float = 0.0


@functools.cache
def si_unit(name: str) -> Unit:
    """The definition of a unit that a built-in model declares, by a `name` such as `N.m`."""
    return Unit(name, tuple(sorted(base_units(name).items())))


def add_unit_definitions(parent: Element, units: Iterable[Unit], prefix: str = "") -> None:
    """Define units in a model description or in an SSP file.

    Args:
        parent: The element that lists the units.
        units: The units. Each name is defined once.
        prefix: The namespace prefix of the new elements, such as `ssc:`.
    """
    for name, unit in sorted({unit.name: unit for unit in units}.items()):
        definition = SubElement(parent, f"{prefix}Unit", name=name)
        if unit.exponents is not None:
            scale = [("factor", unit.factor)] * (unit.factor != 1)
            scale += [("offset", unit.offset)] * (unit.offset != 0)
            attributes = {key: repr(value) for key, value in (*unit.exponents, *scale)}
            SubElement(definition, f"{prefix}BaseUnit", attributes)


def value_text(variable: Variable, value: Value) -> str:
    """The `value` of `variable` as XML text. Table data is too long, and is left out."""
    if variable.kind == "String":
        return "" if variable.name == TABLE_DATA else str(value)
    if variable.kind == "Boolean":
        return "true" if value else "false"
    return repr(float(value)) if variable.kind == "Real" else str(int(value))


def _type_name(variable: Variable) -> str:
    return variable.field_name + "Choice"


def _variability(variable: Variable) -> str:
    if variable.causality in ("parameter", "calculatedParameter"):
        return "fixed"
    return "continuous" if variable.kind == "Real" else "discrete"


def _add_scalar(
    parent: Element, model: Model, indices: Indices, scalar: Scalar, start: Value, unit: str
) -> None:
    variable = scalar.variable
    element = SubElement(
        parent,
        "ScalarVariable",
        name=scalar.name,
        valueReference=str(scalar.reference),
        description=variable.description,
        causality=variable.causality,
        variability=_variability(variable),
    )
    details = SubElement(element, variable.kind)
    if variable.choices:
        details.set("declaredType", _type_name(variable))
    elif variable.kind in ("Real", "Integer"):
        for key, bound in zip(("min", "max"), variable.as_declared.bounds, strict=True):
            if math.isfinite(bound):
                details.set(key, value_text(variable, bound))
    if variable.kind == "Real":
        details.set("unit", unit)
    if variable.settable:
        details.set("start", value_text(variable, start))
    if variable.derivative_of:
        states = model.variables[variable.derivative_of].scalar_names
        state = states[variable.scalar_names.index(scalar.name)]
        details.set("derivative", str(indices[state]))


def _listed(indices: Indices, variables: Iterable[Variable]) -> str:
    found = {indices[name] for v in variables for name in v.scalar_names if name in indices}
    return " ".join(map(str, sorted(found)))


def _list_one_dependency(outputs: Element, indices: Indices) -> None:
    """If no output lists a dependency, let the count of sub-steps list a harmless one.

    FMI Library takes lists that are all empty for lists that are missing. PyFMI then sees an
    algebraic loop, and its search for a solution takes the sea's inputs past their limits.
    """
    is_empty = not any(unknown.get("dependencies") for unknown in outputs)
    if is_empty and {"SubSteps", INPUTS_VALID.name} <= indices.keys():
        for unknown in outputs.iterfind(f"*[@index='{indices['SubSteps']}']"):
            unknown.set("dependencies", str(indices[INPUTS_VALID.name]))


def _add_structure(root: Element, model: Model, indices: Indices) -> None:
    declared = model.variables
    states = {v.derivative_of for v in declared.values() if v.derivative_of}
    structure = SubElement(root, "ModelStructure")
    sections = {name: Element(name) for name in ("Outputs", "Derivatives", "InitialUnknowns")}
    parameters = [v for v in declared.values() if v.causality == "parameter"]
    for scalar in (scalar for scalar in model.scalars if scalar.name in indices):
        variable, index = scalar.variable, str(indices[scalar.name])
        if variable.causality == "output" or variable.derivative_of:
            section = sections["Derivatives" if variable.derivative_of else "Outputs"]
            # Between steps, a result follows its feedthrough inputs and may follow any state.
            knowns = _listed(indices, (declared[name] for name in (*variable.feedthrough, *states)))
            is_state = variable.name in states
            SubElement(section, "Unknown", index=index, dependencies=index if is_state else knowns)
        is_reported = variable.causality in ("output", "calculatedParameter")
        if is_reported or variable.derivative_of or variable.name in states:
            unknown = SubElement(sections["InitialUnknowns"], "Unknown", index=index)
            if variable.group == "sea":
                source = next(v for v in parameters if v.field == variable.field)
                name = source.scalar_names[variable.scalar_names.index(scalar.name)]
                unknown.set("dependencies", str(indices[name]))
            elif variable.starts_from is not None:
                inputs = [declared[name] for name in variable.starts_from]
                unknown.set("dependencies", _listed(indices, parameters + inputs))
    _list_one_dependency(sections["Outputs"], indices)
    structure.extend(section for section in sections.values() if len(section))


def model_description(
    model: Model,
    guid: str,
    *,
    standalone: bool,
    starts: Mapping[str, Value] = MappingProxyType({}),
    omitted: Collection[str] = (),
    units: Mapping[str, Unit] = MappingProxyType({}),
) -> Element:
    """The root element of an FMU's model description.

    Args:
        model: The model's declaration.
        guid: The FMU's GUID.
        standalone: Whether it describes the standalone build or the PythonFMU.
        starts: Start values that replace the declared ones, by scalar name.
        omitted: Scalars that no host sees. They stay in the block, at their start values.
        units: Units that replace the declared ones, by scalar name.
    """
    root = Element(
        "fmiModelDescription",
        fmiVersion="2.0",
        modelName=model.name,
        guid=guid,
        description=model.description,
        license="MIT",
        generationTool="torpedo-fmu" if standalone else "torpedo-fmu with PythonFMU",
        variableNamingConvention="structured",
    )
    SubElement(
        root,
        "CoSimulation",
        modelIdentifier=model.name,
        needsExecutionTool="false",
        canHandleVariableCommunicationStepSize="true",
        canNotUseMemoryManagementFunctions="true",
        canGetAndSetFMUstate="true",
        canSerializeFMUstate="true",
        providesDirectionalDerivative=str(model.has_derivatives).lower(),
    )
    variables = model.variables.values()
    shown = [scalar for scalar in model.scalars if scalar.name not in omitted]
    shown = [scalar for scalar in shown if not is_hidden(scalar.variable)]
    real_units = {
        s.name: units.get(s.name) or si_unit(s.variable.unit or "1")
        for s in shown
        if s.variable.kind == "Real"
    }
    add_unit_definitions(SubElement(root, "UnitDefinitions"), real_units.values())
    if enumerations := {_type_name(v): v.choices for v in variables if v.choices}:
        definitions = SubElement(root, "TypeDefinitions")
        for name, choices in enumerations.items():
            items = SubElement(SubElement(definitions, "SimpleType", name=name), "Enumeration")
            for value, choice in enumerate(choices, 1):
                SubElement(items, "Item", name=choice, value=str(value))
    categories = SubElement(root, "LogCategories")
    for name, description in _LOG_CATEGORIES.items():
        SubElement(categories, "Category", name=name, description=description)
    SubElement(
        root, "DefaultExperiment", startTime="0", stopTime="10", stepSize=str(model.step_size)
    )
    scalars = SubElement(root, "ModelVariables")
    indices = {scalar.name: index for index, scalar in enumerate(shown, 1)}
    for scalar in shown:
        start, unit = starts.get(scalar.name, scalar.start), real_units.get(scalar.name)
        _add_scalar(scalars, model, indices, scalar, start, unit.name if unit else "")
    _add_structure(root, model, indices)
    return root
