"""The highest tension in each section of a line, and the warnings for one that is overloaded."""

from collections.abc import Iterator
from typing import NamedTuple

from ..cosim.result import Result
from ..limits import EXTRA_SECTIONS
from ..slaves.line_properties import LINE_TYPE_NAMES
from ..system.system import WIRE, Component, System
from .checks import Check, RunEnd, first_of, force_text, largest, only_if

# With no breaking load, a section is taken to have parted beyond these static strains.
_MAX_STRAIN, _MAX_ROPE_STRAIN = 0.05, 0.2


class Section(NamedTuple):
    """A stretch of one type of line.

    Attributes:
        title: Its name in a sentence, such as "section 2 of C".
        key: The start of its keys in a summary, such as `section_2`.
        outputs: The start of the names of its outputs, such as `C.Section[2].`.
        parameters: The start of the names of its properties within the component.
        origin: The name of its line's end A, from which distances count.
    """

    title: str
    key: str
    outputs: str
    parameters: str
    origin: str = "end A"


class Peak(NamedTuple):
    """A section's highest tension."""

    tension: float  # [N]
    distance: float  # unstretched, from end A of its line [m]
    time: float  # [s]
    strain: float  # static, at that tension
    share: float  # of the breaking load; 0 if that is not known
    origin: str  # the name of end A

    def text(self, with_share: bool) -> str:
        """The peak in words, which give its share of the breaking load if `with_share`."""
        share = f" ({self.share:.0%} of the breaking load)" if with_share else ""
        return (
            f"{force_text(self.tension, digits=4)}{share}, {self.distance:.1f} m from"
            f" {self.origin} at {self.time:.2f} s"
        )

    def __str__(self) -> str:
        return self.text(bool(self.share))


def cable_title(system: System, cable: Component) -> str:
    """Return the name in a sentence of this `cable` of the `system`."""
    in_drop = "the installation wire" if cable.name == WIRE else "the line"
    return in_drop if system.drop else cable.name


def cable_sections(run: Result | RunEnd, cable: Component) -> list[Section]:
    """Return the sections of `cable` in the `run`, from end A."""
    name, whole = cable.name, cable_title(run.system, cable)
    numbers = [k for k in range(1, EXTRA_SECTIONS + 1) if cable.value(f"Section[{k}].length")]
    main = f"the main section of {whole}" if numbers else whole
    origin = "the far end" if run.system.drop else "end A"
    sections = [Section(main, "main_section", f"{name}.MainSection.", "", origin)]
    for k in numbers:
        title, own = f"section {k} of {whole}", f"Section[{k}]."
        sections.append(Section(title, f"section_{k}", f"{name}.{own}", own, origin))
    return sections


def peak_of(run: Result | RunEnd, section: Section) -> Peak:
    """Return the peak of `section` in the finished `run`."""
    final = run.final if isinstance(run, Result) else run
    ports = ("", "Distance", "Time", "Strain")
    tension, distance, time, strain = (final[f"{section.outputs}MaxTension{p}"] for p in ports)
    share = final[f"{section.outputs}BreakingLoadShare"]
    return Peak(tension, distance, time, strain, share, section.origin)


def peak_figures(result: Result, sections: list[Section]) -> dict[str, float]:
    """Return the figures of `sections` in `result`. A share is left out where it is not known."""
    peaks = {section.key: peak_of(result, section) for section in sections}
    highest_share = max(peak.share for peak in peaks.values())
    figures = {"breaking_load_share": highest_share} if highest_share else {}
    for key, peak in peaks.items():
        figures[f"{key}_peak_tension_n"] = peak.tension
        figures[f"{key}_peak_distance_m"] = peak.distance
        figures[f"{key}_peak_time_s"] = peak.time
        if peak.share:
            figures[f"{key}_breaking_load_share"] = peak.share
    return figures


def overloads(run: RunEnd, line: Component, sections: list[Section]) -> Iterator[Check]:
    """Yield the checks that a real line, and its table, would have borne each section's peak.

    Args:
        run: The end of a run.
        line: The component that has the sections.
        sections: Those to judge, each by its own type.
    """
    for section in sections:
        peak, prefix = peak_of(run, section), f"{line.name}.{section.parameters}"
        kind = LINE_TYPE_NAMES[int(line.value(section.parameters + "lineType")) - 1]
        subject = section.title + ("" if kind == "Generic" else f" ({kind})")
        unrated, rated = (
            f"{subject} stretched by {peak.strain:.1%} under {peak.text(with_share)}"
            for with_share in (False, True)
        )
        table = line.declaration.variables[section.parameters + "tableTension"].scalar_names
        table_end = largest(run[f"{line.name}.{scalar}"] for scalar in table)
        is_rope = run[prefix + "dynamicStiffness"] > 0
        limit = _MAX_STRAIN + is_rope * (_MAX_ROPE_STRAIN - _MAX_STRAIN)
        yield Check(peak.share > 1, f"{rated}; a real one would have parted")
        yield Check(
            (peak.share == 0) & (table_end == 0) & (peak.strain > limit),
            f"{unrated}; beyond {limit:.0%} a real one may have parted. Give its breaking load to"
            " check that",
        )
        beyond = "that is beyond its table, whose last slope was continued"
        yield from only_if(
            (table_end > 0) & (peak.tension > table_end),
            first_of(
                Check(peak.share > 0, f"{rated}; {beyond}"), Check(True, f"{unrated}; {beyond}")
            ),
        )
