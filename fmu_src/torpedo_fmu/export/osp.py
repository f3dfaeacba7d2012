"""Writes a system for the Open Simulation Platform: its structure, FMUs and port descriptions."""

import re
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, fromstring

from ..files import atomic_write
from ..overwrite import Recogniser, is_our_fmu, recognised, same_as, start_of
from ..packaging.bake import fmu_file_names
from ..slaves.description import value_text, xml_bytes
from ..system.foreign import ForeignModel
from ..system.system import Signal
from ..system.values import variable_of
from .plan import Part, Plan

STRUCTURE_FILE = "OspSystemStructure.xml"
_STRUCTURE_NAMESPACE = "http://opensimulationplatform.com/MSMI/OSPSystemStructure"
_MODEL_NAMESPACE = "https://open-simulation-platform.com/OspModelDescription/1.0.1"
_EARLIER_MODEL_NAMESPACE = "https://open-simulation-platform.com/OspModelDescription/1.0.0"


class Port(NamedTuple):
    """The scalars of a linear mechanical port: north, east, down."""

    force: list[str]
    velocity: list[str]


def ports(part: Part) -> dict[str, Port]:
    """The ports that the FMU `part` lists, with names such as Padeye, Fairlead1, EndA and EndB."""
    model, found = part.model, {}
    for attachment in model.attachments:
        owner, _, end = attachment.velocity.partition("Velocity")
        name = re.sub(r"\W", "", owner) or f"End{end}"
        force, velocity = (model.variables[n] for n in (attachment.force, attachment.velocity))
        if part.omitted.isdisjoint(force.scalar_names):
            found[name] = Port(force.scalar_names, velocity.scalar_names)
    return found


def port_description(part: Part) -> Element:
    """The root element of the OspModelDescription.xml for the model of `part`."""
    root = Element("OspModelDescription", xmlns=_MODEL_NAMESPACE, version="1.0")
    groups = SubElement(root, "VariableGroups")
    for name, port in ports(part).items():
        both = SubElement(groups, "LinearMechanicalPort", name=name)
        for quantity, scalars in (("Force", port.force), ("LinearVelocity", port.velocity)):
            group = SubElement(both, quantity, name=name + quantity)
            for scalar, axis in zip(scalars, "xyz", strict=True):
                SubElement(group, "Variable", ref=scalar, axis=axis)
    return root


def _add_connections(parent: Element, plan: Plan) -> None:
    """Connect ports that are wired both ways as groups, and all other variables one by one."""
    wires = dict(plan.wires)
    members = {
        (component, name): [Signal(component, scalar) for scalar in port.force + port.velocity]
        for component, part in plan.parts.items()
        for name, port in ports(part).items()
    }
    by_force = {signals[0]: port for port, signals in members.items()}
    for body, body_signals in members.items():
        if (line := by_force.get(wires.get(body_signals[0], Signal("", "")))) is None:
            continue
        line_signals = members[line]
        # The body takes the line's force, and the line takes the body's velocity.
        targets, sources = body_signals[:3] + line_signals[3:], line_signals[:3] + body_signals[3:]
        bond = dict(zip(targets, sources, strict=True))
        if bond.items() <= wires.items():
            connection = SubElement(parent, "VariableGroupConnection")
            for simulator, name in (line, body):
                SubElement(connection, "VariableGroup", simulator=simulator, name=name)
            for target in bond:
                del wires[target]
    for target in plan.conversions:
        for (simulator, name), side in ((wires.pop(target), "in"), (target, "out")):
            connection = SubElement(parent, "SignalConnection")
            SubElement(connection, "Variable", simulator=simulator, name=name)
            SubElement(connection, "Signal", function=f"unit of {target}", name=side)
    for target, source in wires.items():
        connection = SubElement(parent, "VariableConnection")
        for simulator, name in (source, target):
            SubElement(connection, "Variable", simulator=simulator, name=name)


def system_structure(plan: Plan) -> Element:
    """The root element of OspSystemStructure.xml for `plan`."""
    root = Element("OspSystemStructure", xmlns=_STRUCTURE_NAMESPACE, version="0.1")
    SubElement(root, "StartTime").text = repr(float(plan.start_time))
    SubElement(root, "BaseStepSize").text = repr(float(plan.step))
    SubElement(root, "Algorithm").text = "fixedStep"
    simulators = SubElement(root, "Simulators")
    for name, part in plan.parts.items():
        simulator = SubElement(simulators, "Simulator", name=name, source=part.file_name)
        values = SubElement(simulator, "InitialValues") if part.settings else simulator
        for scalar, value in part.settings.items():
            variable = variable_of(part.model, scalar)
            setting = SubElement(values, "InitialValue", variable=scalar)
            SubElement(setting, variable.plain_kind, value=value_text(variable, value))
    functions = SubElement(root, "Functions") if plan.conversions else root
    for target, (factor, offset) in plan.conversions.items():
        numbers = {"factor": repr(factor), "offset": repr(offset)}
        SubElement(functions, "LinearTransformation", numbers, name=f"unit of {target}")
    if plan.wires:
        _add_connections(SubElement(root, "Connections"), plan)
    return root


def _files_beside(plan: Plan) -> dict[str, bytes]:
    """The content of each file that goes beside the structure file, by its name."""
    files = {part.file_name: part.content for part in plan.parts.values()}
    for part in (part for part in plan.parts.values() if part.model.attachments):
        files[f"{part.model.name}_OspModelDescription.xml"] = xml_bytes(port_description(part))
    return files


def _has_our_layout(path: Path, namespace: str) -> bool:
    """Whether `path` is in `namespace`, and is laid out to the byte as `xml_bytes` would do it."""
    content, attribute = start_of(path), f' xmlns="{namespace}"'.encode()
    if attribute not in content or b"<!" in content:
        return False
    content = content.replace(attribute, b"", 1)
    return xml_bytes(fromstring(content)) == content


def is_written_structure(path: Path) -> bool:
    """Whether an export wrote the structure file `path`. Its layout and its FMUs' names tell."""
    if not _has_our_layout(path, _STRUCTURE_NAMESPACE):
        return False
    simulators = fromstring(start_of(path)).iterfind(".//{*}Simulator")
    sources = {simulator.attrib["name"]: simulator.attrib["source"] for simulator in simulators}
    return bool(sources) and sources == fmu_file_names(sources)


def osp_outputs(plan: Plan, path: Path) -> dict[Path, Recogniser]:
    """The files that `write_osp` puts beside `path` for a `plan`.

    Each comes with the test that recognises it as an earlier export's.
    """
    earlier = start_of(path) if recognised(path, is_written_structure) else b""
    files = _files_beside(plan)
    foreign = {p.file_name for p in plan.parts.values() if isinstance(p.model, ForeignModel)}

    def is_ours(file: Path) -> bool:
        if same_as(files[file.name])(file):
            return True
        if file.suffix == ".xml":
            return any(
                _has_our_layout(file, n) for n in (_MODEL_NAMESPACE, _EARLIER_MODEL_NAMESPACE)
            )
        is_earlier_copy = file.name in foreign and f'source="{file.name}"'.encode() in earlier
        return is_earlier_copy or is_our_fmu(file)

    return {path.with_name(name): is_ours for name in files}


def write_osp(plan: Plan, path: Path) -> None:
    """Write `plan` as the structure file `path`, after the files beside it that it names."""
    for name, content in _files_beside(plan).items():
        atomic_write(path.with_name(name), content)
    atomic_write(path, xml_bytes(system_structure(plan)))
