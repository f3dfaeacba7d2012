"""Tables of the models' variables, for the page in each FMU and for docs/variables.md.

`python -m torpedo_fmu.packaging.reference > docs/variables.md` writes the latter again.
"""

import html
import re
from collections.abc import Iterable, Mapping

from ..slaves import ALL_MODULES, find_model
from ..slaves.declaration import TABLE_DATA, Model, Value, Variable
from ..slaves.item_lists import is_hidden
from ..slaves.sea_ports import SEA_INPUTS

PAGE_FILE = "documentation/index.html"

Table = list[list[str]]  # the first row is the heading

_SECTIONS = {
    "parameter": "Parameters",
    "input": "Inputs",
    "output": "Outputs",
    "calculatedParameter": "Calculated parameters",
    "local": "Local variables",
}
_SEA = "The sea's description"
_SEA_NOTE = (
    "Environment publishes its parameters on these outputs, and the other models take them on "
    "inputs of the same names. Unwired, a model sees still water over a hard bed at SeabedDepth. "
    "The Vessel needs a WaterDensity of at least 1, unless its own Rho is given."
)
_CONVENTIONS = (
    "Units are SI. Axes are north, east and down, with the still surface at z = 0. A vector is one "
    "FMI variable for each element, counted from 1; a short list of start values is filled with "
    "its last value."
)
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 75rem; margin: 2rem auto;
  padding: 0 1rem; background: #fff }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem }
tr { border-bottom: 1px solid #dde }
td:first-child { font-family: ui-monospace, monospace; white-space: nowrap }
"""


def _start(variable: Variable, starts: Mapping[str, Value]) -> str:
    if variable.name == TABLE_DATA:
        return "baked in" if starts.get(TABLE_DATA) else "empty"
    if variable.kind == "String":
        return str(variable.start)
    pairs = zip(variable.scalar_names, variable.starts, strict=True)
    values = [float(starts.get(name, default)) for name, default in pairs]
    if variable.choices:
        return f"{values[0]:g} ({variable.choices[int(values[0]) - 1]})"
    if variable.kind == "Boolean":
        return "true" if values[0] else "false"
    while len(values) > 1 and values[-1] == values[-2]:
        values.pop()
    return ", ".join(f"{value:.8g}" for value in values)


def _allowed(variable: Variable) -> str:
    if variable.kind in ("String", "Boolean"):
        return ""
    words = variable.as_declared._replace(unit="").requirement.removeprefix("a finite number")
    return re.sub(r"at least (.*) and at most", r"\1 to", words.removeprefix("one of "))


def _table(variables: Iterable[Variable], starts: Mapping[str, Value]) -> Table:
    """A table with a row for each variable. Numbered copies that are alike share a row."""
    variables = list(variables)
    settable = variables[0].settable
    copies: dict[tuple[str, ...], list[str]] = {}
    for variable in variables:
        elements = f"[1..{variable.width}]" if variable.width > 1 else ""
        numbered = re.fullmatch(r"(\w+)\[(\d+)\](\..*)", variable.name)
        prefix, number, rest = numbered.groups() if numbered else ("", "", variable.name)
        name = rest[:-1] + elements + ")" if rest.endswith(")") else rest + elements
        cells = [variable.unit.strip("1") and variable.unit]
        if settable:
            cells += [_start(variable, starts), _allowed(variable)]
        copies.setdefault((prefix, name, *cells, variable.description), []).append(number)
    table = [["Name", "Unit", *(["Start", "Allowed"] if settable else []), "Description"]]
    for (prefix, name, *cells), numbers in copies.items():
        is_range = len(numbers) > 1 and int(numbers[-1]) - int(numbers[0]) == len(numbers) - 1
        which = f"{numbers[0]}..{numbers[-1]}" if is_range else ",".join(numbers)
        table.append([f"{prefix}[{which}]{name}" if prefix else name, *cells])
    return table


def _tables(model: Model, starts: Mapping[str, Value]) -> dict[str, Table]:
    own = [variable for variable in model.variables.values() if variable.group != "sea"]
    own = [variable for variable in own if not is_hidden(variable)]
    used = {variable.causality for variable in own}
    return {
        title: _table((v for v in own if v.causality == causality), starts)
        for causality, title in _SECTIONS.items()
        if causality in used
    }


def _html_table(table: Table) -> str:
    rows = (
        "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) + "</tr>\n"
        for tag, row in (("td" if index else "th", row) for index, row in enumerate(table))
    )
    return f"<table>\n{''.join(rows)}</table>\n"


def documentation_page(model: Model, starts: Mapping[str, Value]) -> str:
    """The page inside the FMU of `model`, with `starts` in place of the declared start values."""
    body = f"<h1>{model.name}</h1>\n<p>{html.escape(model.description)}.</p>\n"
    body += f"<p>An FMI 2.0 co-simulation FMU of torpedo-fmu. {_CONVENTIONS}</p>\n"
    for title, table in _tables(model, starts).items():
        body += f"<h2>{title}</h2>\n{_html_table(table)}"
    if sea := [variable for variable in model.variables.values() if variable.group == "sea"]:
        body += f"<h2>{_SEA}</h2>\n<p>{_SEA_NOTE}</p>\n{_html_table(_table(sea, starts))}"
    return (
        f'<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f"<title>{model.name}</title>\n<style>{_STYLE}</style>\n</head>\n"
        f"<body>\n{body}</body>\n</html>\n"
    )


def _markdown_table(table: Table) -> str:
    heading, *rows = ([cell.replace("|", r"\|") for cell in row] for row in table)
    lines = [heading, ["---"] * len(heading), *([f"`{name}`", *rest] for name, *rest in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def reference_markdown() -> str:
    """The text of docs/variables.md."""
    parts = [
        "# Variables",
        "<!-- Generated: python -m torpedo_fmu.packaging.reference > docs/variables.md -->",
        f"Every variable of every FMU. {_CONVENTIONS}",
    ]
    for model in map(find_model, ALL_MODULES):
        parts += [f"## {model.name}", f"{model.description}."]
        for title, table in _tables(model, {}).items():
            parts += [f"### {title}", _markdown_table(table)]
    parts += [f"## {_SEA}", _SEA_NOTE, _markdown_table(_table(SEA_INPUTS, {}))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(reference_markdown(), end="")
