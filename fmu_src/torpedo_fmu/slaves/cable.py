"""The Cable FMU: a lumped-mass line between two ends."""

from ..limits import EXTRA_SECTIONS, MAX_ELEMENTS, NEVER, STATIONS
from .base import KernelSlave
from .declaration import (
    Model,
    Variable,
    calculated,
    grouped,
    input_port,
    output_port,
    parameter,
    repeated,
)
from .line_ports import (
    LINE_SETTINGS,
    LOAD_OUTPUTS,
    MESH_OUTPUTS,
    MOTION_INPUTS,
    STATION,
    coupling_ports,
)
from .line_properties import LINE_PROPERTIES, SECTION_PEAK
from .roles import LineAttachment, Roles, Shape, StartOrder, StepOrder
from .sea_ports import SEA_INPUTS

_SECTION = [
    *LINE_PROPERTIES,
    parameter("length", "m", "Length of this section; 0 leaves it out", minimum=0),
]

_END_INPUTS = [
    *MOTION_INPUTS,
    input_port("RetractedLength", "m", "Length on the winch at this end", minimum=-1e-6),
    input_port("RetractedSpeed", "m/s", "Rate at which the winch at this end hauls in"),
]  # fmt: skip

_RELEASE = [
    parameter(
        "releaseTime", "s", "From the communication point nearest this time, this end hangs free",
        NEVER,
    ),
    parameter(
        "releaseTension", "N", "The line parts at this end when its tension there reaches this",
        NEVER, positive=True,
    ),
    input_port("Release", "", "Once this has been true, this end hangs free", 0, kind="Boolean"),
    output_port(
        "ReleasedAt", "s", f"When this end was released or parted; {NEVER:g} until then", NEVER,
        recorded=False,
    ),
    output_port("ReleaseLoad", "N", "Tension at this end at that moment", recorded=False),
]  # fmt: skip


def _both_ends(group: str, variables: list[Variable]) -> list[Variable]:
    return [v for i, end in enumerate("AB") for v in grouped(group, i, "{}" + end, variables)]


def _attachment(end: str) -> LineAttachment:
    return LineAttachment(
        f"end {end}",
        coupling_ports("{}" + end),
        interface_error=f"InterfaceError{end}",
        tracking_error=f"TrackingError{end}",
        tension_scale="MaxTension",
        steps_before_body=f"stepsBeforeBody{end}",
        other_motions=(f"RetractedLength{end}",),
        other_loads=(f"Tension{end}",),
        lines_on_body=f"LinesOnBody{end}",
    )


_ROLES = Roles(
    start_order=StartOrder.LINE,
    step_order=StepOrder.LINE,
    line_attachments=(_attachment("A"), _attachment("B")),
    rates=tuple((f"RetractedLength{end}", f"RetractedSpeed{end}") for end in "AB"),
    shapes=(Shape(tuple(f"Station[{k}].Position" for k in range(1, STATIONS + 1))),),
    water_density="Rho",
    steps_before_all_bodies="stepsBeforeBodies",
    fixed_step_aid="checksEnergy",
    bulk_groups=("stations",),
)

MODEL = Model(
    "Cable",
    "A chain, wire or rope as lumped masses, with winches, water loads, seabed contact and clay",
    "network.cable",
    [
        *_both_ends("motions", _END_INPUTS),
        *_both_ends("loads", LOAD_OUTPUTS),
        output_port("PeakTension", "N", "Highest tension anywhere during the last step"),
        output_port("MaxTension", "N", "Highest tension anywhere since the start"),
        output_port("MaxStrain", "1", "Highest strain anywhere since the start"),
        output_port("ActiveLength", "m", "Unstretched length between the winches"),
        output_port("ActiveMass", "kg", "Dry mass between the winches", recorded=False),
        output_port("SubSteps", "1", "Sub-steps and iterations since the start", recorded=False),
        *MESH_OUTPUTS,
        *grouped("main_peak", None, "MainSection.{}", SECTION_PEAK),
        *repeated("peaks", "Section", EXTRA_SECTIONS, SECTION_PEAK),
        *repeated("stations", "Station", STATIONS, STATION),
        parameter(
            "cableLength", "m", "Unstretched length, with what is on the winches", 100.0,
            minimum=1e-3, maximum=1e5,
        ),
        parameter(
            "numElements", "", "Number of elements; with 0, the model chooses and adapts the mesh",
            0, kind="Integer", minimum=0, maximum=MAX_ELEMENTS,
        ),
        *grouped("line", None, "{}", LINE_PROPERTIES),
        *repeated("sections", "Section", EXTRA_SECTIONS, _SECTION),
        parameter(
            "dampingRatio", "1", "Element damping over element length x sqrt(EA x cableWeight)",
            0.8, minimum=0, maximum=100,
        ),
        *LINE_SETTINGS,
        parameter(
            "stepsBeforeBodies", "", "Sets both stepsBeforeBodyA and stepsBeforeBodyB",
            0, kind="Boolean",
        ),
        *(
            parameter(
                f"stepsBeforeBody{end}", "",
                f"The master steps the line first, and gives the body at end {end} the new force "
                "for that same step",
                0, kind="Boolean",
            )
            for end in "AB"
        ),
        *_both_ends("releases", _RELEASE),
        calculated("MassPerLength", "kg/m", "Dry mass per length of the main section"),
        calculated("Stiffness", "N", "Static axial stiffness EA of the main section"),
        *SEA_INPUTS,
    ],
    roles=_ROLES,
)  # fmt: skip


class Cable(KernelSlave):
    model = MODEL
