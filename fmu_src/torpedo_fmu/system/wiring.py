"""The connections that a system gets automatically, from the roles that its models declare.

An input that the user has connected or set keeps that source. docs/coupling.md has the rules.
"""

import functools
from collections import Counter
from typing import NamedTuple

from ..slaves.declaration import Model
from ..slaves.roles import BodyAttachment, LineAttachment
from ..slaves.sea_ports import SEA_COUNTS, SEA_INPUTS, WATER_DENSITY
from .component import Component, Connections, Signal
from .line_connections import check_line_to_line, connect_rigid_body
from .motion_record import recorded_motion
from .sea_lists import items_beyond_counts, unused_settings
from .series import Series
from .shared_points import shared_point
from .values import variable_of
from .velocity_record import recorded_velocity

SEA_SIGNALS = dict.fromkeys(name for variable in SEA_INPUTS for name in variable.scalar_names)


class MovingEnd(NamedTuple):
    """An attachment of a line that a body, a series or a winch moves.

    Attributes:
        line: The name of the line's component.
        attachment: The attachment, as the line declares it.
        is_fed_back: Whether its load goes to some component.
        body: The built-in body that moves it and takes its force, if there is one.
        coupled_inputs: That body's inputs for the force, if the two share all the coupling ports.
            The line then steps first, and these inputs get its new outputs.
    """

    line: str
    attachment: LineAttachment
    is_fed_back: bool
    body: str | None = None
    coupled_inputs: tuple[Signal, ...] = ()

    def __str__(self) -> str:
        return f"{self.attachment.label} of {self.line}"

    @property
    def error_signal(self) -> Signal:
        """The output on which step control acts."""
        end = self.attachment
        return Signal(self.line, end.interface_error if self.is_fed_back else end.tracking_error)


class Wiring(NamedTuple):
    """All of a system's connections, the line ends that move, and warnings about both.

    Attributes:
        without_sea: The connections but for the hundreds that the sea gets automatically.
        sea_inputs: For each component, the inputs that those give the sea's outputs of like name.
    """

    connections: Connections
    ends: list[MovingEnd]
    warnings: list[str]
    without_sea: Connections
    sea_inputs: dict[str, list[str]]


def sea_signals(components: dict[str, Component]) -> set[Signal]:
    """The outputs that describe the sea. They do not change during a run.

    Args:
        components: A system's components, by name.
    """
    providers = [name for name, component in components.items() if component.roles.provides_sea]
    return {Signal(name, scalar) for name in providers for scalar in SEA_SIGNALS}


@functools.lru_cache(maxsize=256)
def _sea_links(sea: str, user: str, model: Model) -> dict[Signal, Signal]:
    known = model.variables
    if not all(name in known and known[name].causality == "input" for name in SEA_COUNTS):
        return {}
    # An FMU of an export, or of another version, may list only some of the signals.
    return {Signal(user, s): Signal(sea, s) for s in SEA_SIGNALS if s in model.references}


class _Wirer:
    """Adds the automatic connections to a copy of the user's."""

    def __init__(self, components: dict[str, Component], connections: Connections) -> None:
        self.components, self.connections = components, dict(connections)
        self.ends: list[MovingEnd] = []
        self.warnings: list[str] = []
        self.sea_inputs: dict[str, list[str]] = {}
        for line in components.values():
            for end in line.roles.line_attachments:
                self.warnings += check_line_to_line(components, connections, line, end)
                if ports := end.rigid_body:
                    connect_rigid_body(components, self.connections, line, ports)
        self._receivers: dict[Signal, list[Component]] = {}
        for target, source in self.connections.items():
            if isinstance(source, Signal):
                self._receivers.setdefault(source, []).append(components[target.component])

    def _is_taken(self, target: Signal) -> bool:
        """Whether an input is connected, or has been given a value."""
        is_set = target.variable in self.components[target.component].parameters
        return target in self.connections or is_set

    def _feeds(self, outputs: list[Signal], inputs: list[Signal]) -> bool:
        return [self.connections.get(target) for target in inputs] == outputs

    def _holder(
        self, line: Component, end: LineAttachment, receivers: list[Component]
    ) -> tuple[Component, BodyAttachment] | None:
        """The point of a body that both moves this end and takes its force."""
        position, force = line.signals(end.ports.position), line.signals(end.ports.force)
        for body in {body.name: body for body in receivers}.values():
            for point in body.roles.body_attachments:
                if self._feeds(force, body.signals(point.ports.force)):
                    shared = shared_point(body, point) or point
                    places = filter(
                        None, (point.ports.position, shared.ports.position, shared.centre)
                    )
                    if any(self._feeds(body.signals(place), position) for place in places):
                        return body, point
        return None

    def _follow_point(
        self, line: Component, end: LineAttachment, body: Component, point: BodyAttachment
    ) -> None:
        """Where the user connected the body's centre, connect the point at which the line acts."""
        if not point.centre:
            return
        variables = body.declaration.variables
        is_offset = any(
            body.parameters.get(scalar, start) != start
            for name in point.offsets
            for scalar, start in zip(
                variables[name].scalar_names, variables[name].starts, strict=True
            )
        )
        for port, centre, own in (
            (end.ports.position, point.centre, point.ports.position),
            (end.ports.velocity, body.roles.all_rates[point.centre], point.ports.velocity),
        ):
            if self._feeds(body.signals(centre), line.signals(port)):
                self.connections.update(zip(line.signals(port), body.signals(own), strict=True))
                if is_offset:  # One warning is enough for the position and the velocity.
                    is_offset = False
                    self.warnings.append(
                        f"{line.name}.{port} follows {body.name}.{own} in place of"
                        f" {body.name}.{centre}, since that is where the line's force acts"
                    )

    def _follow_own_ports(
        self, line: Component, end: LineAttachment, body: Component, point: BodyAttachment
    ) -> None:
        """A line at a shared point takes its motion from the attachment that takes its force."""
        shared = shared_point(body, point) or point
        self._follow_point(line, end, body, shared)
        for port, of_shared, own in zip(end.ports[:2], shared.ports, point.ports, strict=False):
            if self._feeds(body.signals(of_shared), line.signals(port)):
                self.connections.update(zip(line.signals(port), body.signals(own), strict=True))

    def _couple(
        self, line: Component, end: LineAttachment, body: Component, point: BodyAttachment
    ) -> tuple[Signal, ...]:
        """Connect all the coupling ports, and return the body's inputs among them.

        The ports only work together, so none is added if the user has taken any of them.
        """
        wanted: dict[Signal, Signal] = {}
        for port, at_line, at_body in zip(end.ports._fields, end.ports, point.ports, strict=True):
            inputs, outputs = line.signals(at_line), body.signals(at_body)
            if port.startswith("force"):
                inputs, outputs = outputs, inputs
            wanted.update(zip(inputs, outputs, strict=True))
        for target, source in wanted.items():
            if self._is_taken(target) and self.connections.get(target) != source:
                self.warnings.append(
                    f"{target} keeps the source that it was given, so {end.label} of {line.name}"
                    f" and {body.name} exchange only motion and force, which takes shorter steps"
                )
                return ()
        self.connections.update(wanted)
        return tuple(target for target in wanted if target.component == body.name)

    def _supply_velocity(self, line: Component, end: LineAttachment) -> None:
        """An end that follows a declared position gets the velocity declared with it."""
        positions, velocities = line.signals(end.ports.position), line.signals(end.ports.velocity)
        for position, velocity in zip(positions, velocities, strict=True):
            source = self.connections.get(position)
            if isinstance(source, Signal) and not self._is_taken(velocity):
                mover = self.components[source.component]
                name = variable_of(mover.declaration, source.variable).name
                if rate := mover.roles.all_rates.get(name):
                    axis = mover.signals(name).index(source)
                    self.connections[velocity] = mover.signals(rate)[axis]

    def wire_end(self, line: Component, end: LineAttachment) -> None:
        """Couple `end`, one attachment of a `line`, to whatever moves it."""
        loads = [s for name in (end.ports.force, *end.other_loads) for s in line.signals(name)]
        receivers = [receiver for load in loads for receiver in self._receivers.get(load, [])]
        moving = MovingEnd(line.name, end, is_fed_back=bool(receivers))
        if not end.rigid_body and (holder := self._holder(line, end, receivers)):
            self._follow_own_ports(line, end, *holder)
            inputs = self._couple(line, end, *holder)
            moving = moving._replace(body=holder[0].name, coupled_inputs=inputs)
        self._supply_velocity(line, end)

        position = line.signals(end.ports.position)
        for port, velocity in zip(position, line.signals(end.ports.velocity), strict=True):
            if isinstance(source := self.connections.get(port), Series):
                self._repair_record(port, source, velocity)
        motions = position + [s for name in end.other_motions for s in line.signals(name)]
        if any(isinstance(self.connections.get(port), Signal | Series) for port in motions):
            self.ends.append(moving)
        if not any(p in self.connections or p.variable in line.parameters for p in position):
            key = f"{line.name}.{end.ports.position}"
            self.warnings.append(f"{key} is not connected, so that end is fixed at 0,0,0")

    def _repair_record(self, port: Signal, record: Series, velocity: Signal) -> None:
        """Repair the `record` that drives the `port` of a position, and that of its `velocity`."""
        warn, given = self.warnings.append, self.connections.get(velocity)
        self.connections[port] = motion = recorded_motion(
            record, str(port), warn, given is not None
        )
        if isinstance(given, Series):
            self.connections[velocity] = recorded_velocity(given, motion, str(velocity), warn)

    def count_lines_on_bodies(self) -> None:
        """Tell each line that shares a body how many do, which keeps a light body stable."""
        coupled = [end for end in self.ends if end.coupled_inputs]
        counts = Counter(end.body for end in coupled)
        for end in coupled:
            target = Signal(end.line, end.attachment.lines_on_body)
            if counts[end.body] > 1 and not self._is_taken(target):
                self.connections[target] = float(counts[end.body])

    def supply_series_rates(self, component: Component) -> None:
        """Let a series that drives an input of `component` also drive the input for its rate."""
        for quantity, rate in component.roles.all_rates.items():
            pairs = zip(component.signals(quantity), component.signals(rate), strict=True)
            for driven, target in pairs:
                source = self.connections.get(driven)
                if isinstance(source, Series) and not self._is_taken(target):
                    self.connections[target] = source.rate()

    def compare_densities(self) -> None:
        """Warn if the models that do not take the sea's density disagree on it."""
        has_sea = any(component.roles.provides_sea for component in self.components.values())
        densities = {
            f"{component.name}.{name}": component.value(name)
            for component in self.components.values()
            if (name := component.roles.water_density)
            if component.roles.provides_sea or name in component.parameters or not has_sea
        }
        if len(set(densities.values())) > 1:
            found = ", ".join(f"{key} = {density:g}" for key, density in densities.items())
            self.warnings.append(f"the models' water densities differ: {found}")

    def supply_sea(self, sea: Component) -> None:
        """Send the sea's description to every component that has inputs for it."""
        own = list(self.connections)
        self.warnings += unused_settings(sea.name, sea.value, sea.given_lengths)
        self.warnings += items_beyond_counts(
            sea.name, sea.declaration, sea.parameters, sea.given_lengths
        )
        for name, component in self.components.items():
            links = dict(_sea_links(sea.name, name, component.declaration))
            given = [*component.parameters, *(s.variable for s in own if s.component == name)]
            if component.roles.water_density in component.parameters:
                given.append(WATER_DENSITY)
            for scalar in given if links else ():
                links.pop(Signal(name, scalar), None)
            if links:
                self.sea_inputs[name] = [scalar for _, scalar in links]
                self.connections.update(links)


def wire(components: dict[str, Component], connections: Connections) -> Wiring:
    """Complete a system's connections.

    Args:
        components: The system's components, by name.
        connections: The user's connections, which are left unchanged.
    """
    wirer = _Wirer(components, connections)
    for component in components.values():
        for end in component.roles.line_attachments:
            wirer.wire_end(component, end)
    wirer.count_lines_on_bodies()
    for component in components.values():
        wirer.supply_series_rates(component)
    wirer.compare_densities()
    without_sea = dict(wirer.connections)
    if sea := next((c for c in components.values() if c.roles.provides_sea), None):
        wirer.supply_sea(sea)
    return Wiring(wirer.connections, wirer.ends, wirer.warnings, without_sea, wirer.sea_inputs)
