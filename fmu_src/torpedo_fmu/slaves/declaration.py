"""The one declaration of a model's variables.

The FMI model description, the memory layout, the range checks, the C shell's tables and the
reference pages are all generated from it.
"""

import math
import struct
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from .roles import CouplingPorts, Roles

Causality = Literal["parameter", "calculatedParameter", "input", "output", "local"]
Kind = Literal["Real", "Integer", "Boolean", "Enumeration", "String"]
Value = float | str

TABLE_DATA = "TableData"
# With this status a step asks the shell to initialise the model again, and then to repeat the step.
START_AGAIN = 2**30


class Variable(NamedTuple):
    """A scalar, or a vector of `width` scalars named `name[1]`, `name[2]` and so on.

    Attributes:
        name: Its name in the FMU.
        causality: Its FMI causality.
        unit: Its SI unit; "1" for a pure number, and empty for a count, a choice or a flag.
        description: One line for the model description and the reference pages.
        start: Its default. A tuple shorter than `width` is padded with its last value.
        width: The number of scalars.
        kind: Its FMI type.
        minimum: The lowest value allowed.
        maximum: The highest value allowed.
        positive: Whether it must be more than zero.
        usable: The narrower range that its FMU declares, if the model can use no value outside
            it. The model's kernels refuse those, and say why.
        choices: An Enumeration's items, numbered from 1.
        feedthrough: The inputs that change this value without a step.
        starts_from: The inputs on which its initial value depends; None means all of them.
        derivative_of: The state of which this is the time derivative.
        recorded: Whether a run writes this output to results.csv by default.
        group: Kernels see the variable as `ports.<group>.<field>`, if this is given.
        item: Kernels see it as `ports.<group>[item].<field>`, if this is given too.
        field: Its name in kernels, if that is not the default of `field_name`.
        choice_numbers: The numbers of the `choices`, in another maker's FMU.
        tunable: Whether it is a parameter of another maker's FMU that may change during a run.
    """

    name: str
    causality: Causality
    unit: str
    description: str
    start: Value | tuple[float, ...] = 0.0
    width: int = 1
    kind: Kind = "Real"
    minimum: float = -math.inf
    maximum: float = math.inf
    positive: bool = False
    usable: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    feedthrough: tuple[str, ...] = ()
    starts_from: tuple[str, ...] | None = None
    derivative_of: str = ""
    recorded: bool = True
    group: str = ""
    item: int | None = None
    field: str = ""
    choice_numbers: tuple[int, ...] = ()
    tunable: bool = False

    @property
    def items(self) -> dict[str, int]:
        """The number of each of its choices."""
        numbers = self.choice_numbers or range(1, len(self.choices) + 1)
        return dict(zip(self.choices, numbers, strict=True))

    @property
    def plain_kind(self) -> str:
        """Its type in the names of FMI's functions, where an Enumeration is an Integer."""
        return "Integer" if self.kind == "Enumeration" else self.kind

    @property
    def settable(self) -> bool:
        """Whether a master may set it."""
        return self.causality in ("parameter", "input")

    @property
    def field_name(self) -> str:
        """Its name in kernels: by default `A.B` becomes `A_B`, and `der(X)` becomes `der_X`."""
        return self.field or self.name.replace(".", "_").replace("der(", "der_").rstrip(")")

    @property
    def scalar_names(self) -> list[str]:
        """The FMI name of each of its scalars."""
        if self.width == 1:
            return [self.name]
        stem, close = (self.name[:-1], ")") if self.name.endswith(")") else (self.name, "")
        return [f"{stem}[{i}]{close}" for i in range(1, self.width + 1)]

    @property
    def starts(self) -> tuple[Value, ...]:
        """The default of each of its scalars."""
        given = self.start if isinstance(self.start, tuple) else (self.start,)
        return given + given[-1:] * (self.width - len(given))

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and highest value allowed, both included."""
        if self.choices:
            return min(self.items.values()), max(self.items.values())
        if self.kind == "Boolean":
            return 0, 1
        return (1e-300 if self.positive else self.minimum), self.maximum

    @property
    def as_declared(self) -> "Variable":
        """The same variable, with the limits that a model description gives it."""
        if not self.usable:
            return self
        return self._replace(minimum=self.usable[0], maximum=self.usable[1], positive=False)

    @property
    def requirement(self) -> str:
        """The allowed values, as the part of a message that follows the words "must be"."""
        if self.choices:
            return "one of " + ", ".join(f"{i} ({c})" for c, i in self.items.items())
        low, high = self.bounds
        digits = 10 if self.kind == "Integer" else 6
        limits = [f"at least {low:.{digits}g}"] if low > -math.inf else []
        limits = ["more than 0"] if self.positive else limits
        limits += [f"at most {high:.{digits}g}"] if high < math.inf else []
        unit = "" if self.unit in ("", "1") else f" {self.unit}"
        return " and ".join(limits) + unit if limits else "a finite number"

    def accepts(self, value: float) -> bool:
        """Whether `value` is finite, within the bounds, and whole if the type requires that."""
        if self.choices:
            return value in self.items.values()
        low, high = self.bounds
        whole = self.kind == "Real" or (math.isfinite(value) and value == int(value))
        return math.isfinite(value) and low <= value <= high and whole


class Scalar(NamedTuple):
    """One FMI variable. Its value reference is the index of its 8 bytes in the model's memory."""

    name: str
    reference: int
    start: Value
    variable: Variable

    @property
    def complaint(self) -> str:
        """The error message for when a kernel refuses this scalar's value."""
        if self.variable.settable:
            return f"{self.name} must be {self.variable.requirement}"
        return f"the solution diverged: {self.name} is not a finite number"


class Declarer:
    """A function that declares variables of one causality."""

    def __init__(self, causality: Causality) -> None:
        self._causality: Causality = causality

    def __call__(
        self,
        name: str,
        unit: str,
        description: str,
        start: Value | tuple[float, ...] = 0.0,
        *,
        width: int = 1,
        kind: Kind = "Real",
        minimum: float = -math.inf,
        maximum: float = math.inf,
        positive: bool = False,
        usable: tuple[float, float] | None = None,
        choices: tuple[str, ...] = (),
        feedthrough: tuple[str, ...] = (),
        starts_from: tuple[str, ...] | None = None,
        derivative_of: str = "",
        recorded: bool = True,
    ) -> Variable:
        """Declare a variable. The arguments are the attributes of `Variable` of the same names.

        A variable with `choices` is an Enumeration, whatever its `kind`.
        """
        return Variable(
            name,
            self._causality,
            unit,
            description,
            start,
            width=width,
            kind="Enumeration" if choices else kind,
            minimum=minimum,
            maximum=maximum,
            positive=positive,
            usable=usable,
            choices=choices,
            feedthrough=feedthrough,
            starts_from=starts_from,
            derivative_of=derivative_of,
            recorded=recorded,
        )


parameter = Declarer("parameter")
calculated = Declarer("calculatedParameter")
input_port = Declarer("input")
output_port = Declarer("output")
local = Declarer("local")


def grouped(
    group: str, item: int | None, name_pattern: str, variables: Iterable[Variable]
) -> list[Variable]:
    """Gather variables into one record of the kernel's ports.

    Args:
        group: The record's name in kernels.
        item: Its index, if the group is an array of records.
        name_pattern: Makes each FMI name; `{}` stands for the variable's own name.
        variables: The record's fields.
    """
    return [
        v._replace(name=name_pattern.format(v.name), group=group, item=item, field=v.field_name)
        for v in variables
    ]


def repeated(group: str, prefix: str, count: int, variables: list[Variable]) -> list[Variable]:
    """Declare an array of records.

    Args:
        group: The array's name in kernels, which see `ports.<group>[0].Name` and so on.
        prefix: Its name in the FMU, which has `prefix[1].Name` and so on.
        count: The number of records.
        variables: The fields of each record.
    """
    return [
        v for i in range(count) for v in grouped(group, i, f"{prefix}[{i + 1}].{{}}", variables)
    ]


INPUTS_VALID = input_port(
    "InputsValid",
    "1",
    "If 0 in the first step, inputs set to 0 keep their start: for masters that send zeros first",
    1.0,
)
OUTPUTS_VALID = output_port(
    "OutputsValid",
    "1",
    "Always 1: a source for InputsValid, which then reads 0 until the master has exchanged values",
    1.0,
    starts_from=(),
    recorded=False,
)


def table_data(description: str) -> Variable:
    """Declare the String that carries tables too large for parameters.

    The kernel's `initialise` receives the decoded numbers as `data`.

    Args:
        description: What the numbers mean.
    """
    encoding = "little-endian doubles in hexadecimal; empty keeps those baked into the FMU"
    return parameter(TABLE_DATA, "", f"{description}: {encoding}", "", kind="String")


def encode_table_data(numbers: Iterable[float]) -> str:
    """The value of the `table_data` parameter that carries `numbers`."""
    values = list(numbers)
    return struct.pack(f"<{len(values)}d", *values).hex()


class Model:
    """A model's name, variables, kernels and roles.

    Args:
        name: The name of the model and of its FMU.
        description: One line for the model description.
        kernels: The module of `physics` that implements it; see docs/architecture.md.
        variables: Its variables, in the order of their value references.
        step_size: The communication step that its FMU suggests, in seconds.
        roles: What a master needs to know to start, wire, step and record it.
    """

    def __init__(
        self,
        name: str,
        description: str,
        kernels: str,
        variables: Iterable[Variable],
        *,
        step_size: float = 0.01,
        roles: Roles | None = None,
    ) -> None:
        self.name, self.description, self.kernels = name, description, kernels
        self.step_size = step_size
        self.roles = roles or Roles()
        self.variables = {v.name: v for v in (*variables, INPUTS_VALID, OUTPUTS_VALID)}

    @cached_property
    def scalars(self) -> list[Scalar]:
        """All its scalars, in the order of their value references."""
        flat = [
            (name, start, variable)
            for variable in self.variables.values()
            for name, start in zip(variable.scalar_names, variable.starts, strict=True)
        ]
        return [Scalar(name, i, start, variable) for i, (name, start, variable) in enumerate(flat)]

    @cached_property
    def references(self) -> dict[str, int]:
        """The value reference of each scalar, by name."""
        return {scalar.name: scalar.reference for scalar in self.scalars}

    @property
    def attachments(self) -> list[CouplingPorts]:
        """The coupling ports of all its attachments, on the line's side and then the body's."""
        lines, bodies = self.roles.line_attachments, self.roles.body_attachments
        return [line.ports for line in lines] + [body.ports for body in bodies]

    @property
    def has_derivatives(self) -> bool:
        """Whether it declares the time derivative of any state."""
        return any(variable.derivative_of for variable in self.variables.values())

    def start_image(self, overrides: Mapping[str, Value]) -> bytes:
        """An FMU's `start.bin`: a double for each value reference, then its table data.

        Args:
            overrides: Start values that replace the defaults, by scalar name.
        """
        starts = (overrides.get(scalar.name, scalar.start) for scalar in self.scalars)
        numbers = [0.0 if isinstance(value, str) else value for value in starts]
        tables = bytes.fromhex(str(overrides.get(TABLE_DATA, "")))
        return struct.pack(f"<{len(numbers)}d", *numbers) + tables
