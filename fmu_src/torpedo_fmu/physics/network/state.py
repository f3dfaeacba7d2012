"""The records of a network: its lines, its points, its failures and its step control."""

from typing import Annotated

from ...runtime.dispatch import by_record_class
from ...runtime.kernel import inlined
from ...runtime.records import Record, Span, trailing_array
from ..lines.ends import end_node
from ..lines.line import Line
from ..lines.nodes import Motion, Node, Water, WaterSample
from ..lines.tridiagonal import EndEquations
from ..maths.rigid_body import Mat
from ..maths.vectors import Sym, Vec
from .body_fit import BodyFit
from .energy_check import EnergyCheck
from .tracking import Tracker

SCALE_MEMORY = 30.0  # the time over which the scales that errors are measured against fade [s]
FIXED, ATTACHED, FREE = 0, 1, 2  # the kinds of point; one that is not in use counts as fixed
NO_END = -1


class ForceIntegrals(Record):
    """The line's force on an attachment, and its integrals since the communication step began."""

    force: Vec  # [N]
    impulse: Vec  # [N s]
    moment: Vec  # the integral of the impulse [N s2]


class Body(Record):
    """How the holder of an end yields to the line through this communication step."""

    is_mobile: bool  # False for an end that is driven
    has_been_mobile: bool  # by its own Mobility port; a body that the line has found does not count
    mobility: Sym  # acceleration per unit force [1/kg]
    mass: Sym  # the inverse of that [kg]
    free_acceleration: Vec  # without the line [m/s2]
    sharing: float  # from 0 if it is heavy or has no other lines, to 1; see shared_body.py
    is_light: bool  # it has been found too light for several lines to correct their forecasts fully


@inlined
def sends_mobility(body: Body) -> bool:
    """Whether `body` yields by the mobility that it sends, and not by one that was found for it."""
    return body.is_mobile and body.has_been_mobile


class Exchange(Record):
    """The account of what the body has been told to apply, against what the line did."""

    start_force: Vec  # the output at the start of the step [N]
    restart_force: Vec  # the load with which the step began, after its new inputs [N]
    mean_force: Vec  # over the last step [N]
    held_force_error: float  # of a body that holds the force fixed through a step [N]
    tracking_force: float  # that it took to close the gap at the step's start [N]
    force_scale: float  # the recent peak of the force [N]
    sent_force: Vec  # the start of the linear force that the body was told to apply [N]
    sent_rate: Vec  # [N/s]
    applied_force: Vec  # the forecast that the body was applying as the last step ended [N]
    trailing: float  # the mean square of the force's relative error, at a shared body [1]
    owed_impulse: Vec  # what the body has yet to receive [N s]
    owed_moment: Vec  # [N s2]
    longest_step: float  # of late; the next may be as long again [s]
    repayment: Vec  # that was last added to a found body's force [N]
    steps_in_arrears: int  # in a row, in which a found body could not be paid; see found_body.py
    mean_acceleration: Vec  # of an end with no mobility, smoothed over short steps [m/s2]


class Ringing(Record):
    """Running measures of a body's vibration on the line."""

    jerk_squared: float  # mean square of the rate of the line's share of its acceleration [m2/s6]
    jerk_rate_squared: float  # mean square of the rate of that [m2/s8]
    acceleration_scale: float  # the recent peak [m/s2]


class AttachmentState(Record):
    body: Body
    tracker: Tracker  # follows the input motion
    load: ForceIntegrals
    force_rate: Vec  # over the last sub-step [N/s]
    force_rate_change: Vec  # from the sub-step before it [N/s]
    exchange: Exchange
    body_fit: BodyFit
    energy_check: EnergyCheck


class Attachment(Record):
    """How the outside moves a point."""

    steps_before_body: bool  # constant: the body is given the new force for the same step
    state: AttachmentState
    trial: ForceIntegrals  # scratch: the load at the end of the sub-step that is being tried


class PointConstants(Record):
    """A point's place in the network's equations, and what it carries if it is free."""

    first_link: int
    link_count: int
    has_loads: bool  # False for a bare joint between lines
    mass: float  # [kg]
    displaced_mass: float  # when submerged [kg]
    added_mass: float  # when submerged [kg]
    drag: float  # force per speed squared [N s2/m2]
    height: float  # over which it goes from dry to wet [m]
    bed_spring: float  # [N/m]
    friction: float  # Coulomb coefficient on the seabed [1]
    applied_force: Vec  # [N]


class PointState(Motion):
    kind: int
    first_end: int  # of the lines' ends here, as 2 x member + side; or NO_END
    jerk: Vec  # of a free point, over the last sub-step [m/s3]
    jerk_change: Vec  # from the sub-step before it [m/s3]
    ringing: Ringing
    friction_anchor: Vec  # to which the seabed holds it by a spring [m]
    water: Water  # at the time of Network.water_sample
    water_rate: Water  # the same per second


class PointTrial(Motion):
    """Scratch: a motion that is being tried, and the point's own equation, without its lines."""

    unbalance: Vec  # [N]
    matrix: Sym  # [kg; N/m in the static search]
    next_water: Water  # at the end of the sample that is being taken
    held_share: float  # of the friction anchor's spring force that the seabed can bear [1]


class PointSolver(Record):
    """Scratch: the point's equation with its lines, as the elimination reduces it."""

    matrix: Sym  # and then its inverse
    right: Vec
    solution: Vec  # [m/s2; m in the static search]
    start_unbalance: Vec  # the point's own, at the start of a static Newton step [N]


class Point(Record):
    constants: PointConstants
    state: PointState
    trial: PointTrial
    solver: PointSolver
    attachment: Attachment


class Link(Record):
    """The block of the points' matrix that joins a point to a later one."""

    later_point: int
    block: Mat  # scratch [kg; N/m in the static search]


class Winch(Record):
    tracker: Tracker  # follows the retracted length, as a motion along x
    given_length: float  # the last input [m]
    given_speed: float  # the last input [m/s]
    hauled: float  # by the given speed, since the given length last changed [m]
    is_catching_up: bool  # with an input that was too sudden to follow


class End(Record):
    """One end of a line."""

    point: int
    next_end: int  # at the same point, as 2 x member + side; or NO_END
    force: Vec  # on the point, after the last sub-step [N]
    trial_force: Vec  # scratch: the same, at the trial motion [N]
    winch: Winch


class Member(Record):
    line: Line  # first: the offset of its storage is counted from here
    ends: Annotated[Span[End], 2]  # A and B
    link: int  # between its two points
    equations: EndEquations  # scratch
    trial_peak: float  # scratch: the highest tension in the sub-step [N]


class Release(Record):
    """A line's end that can leave its point. Ends with the same `loose_point` leave together."""

    end: int  # 2 x member + side
    point: int
    loose_point: int  # the free point that it goes to, which is out of use until then
    time: float  # at which it leaves [s]
    tension: float  # at which it leaves [N]
    last_tension: float  # after the last sub-step [N]
    has_parted: bool
    parted_at: float  # NEVER until then [s]
    parting_load: float  # the highest tension of the ends that left [N]


class ControlConstants(Record):
    tolerance: float  # [1]
    tension_floor: float  # an error in tension that is always allowed [N]


class ControlState(Record):
    is_explicit: bool
    shares_light_body: bool  # with other lines, in this communication step
    vibrates_freely: bool  # neither waves nor its ends drive it, in this communication step
    was_explicit: bool  # the last accepted sub-step was
    lines_mass: float  # dry, at the start of the communication step [kg]
    wanted_step: float  # the sub-step that accuracy allows [s]
    last_step: float  # [s]
    tension_high: float  # upper envelope of the line's highest tension [N]
    tension_low: float  # its lower envelope [N]
    speed_scale: float  # the recent peak of the nodes' mean speed [m/s]


class StepControl(Record):
    constants: ControlConstants
    state: ControlState


class Extent(Record):
    """Where one of a network's arrays lies."""

    first: int  # the index of its first item among those of all the owner's networks
    offset: int  # from the end of the `Network` record [bytes]
    count: int


class Network(Record):
    """Lines that are joined, and so are solved together. Its points are in elimination order."""

    members: Extent
    points: Extent
    links: Extent
    releases: Extent
    control: StepControl
    water_sample: WaterSample  # at the points
    parts_on_tension: bool  # some release has a limit on its tension
    time_to_parting: float  # until one of those is due, at its tension's present rate [s]
    last_duration: float  # of the last communication step; 0 before the first [s]
    passes: int  # explicit sub-steps and Newton iterations since the start


class SingleLine(Network):
    """A network that has one line, and points that carry nothing. It compiles to less code."""


line_count = by_record_class(
    SingleLine, inlined(lambda network: 1), inlined(lambda network: network.members.count)
)


@inlined
def members_of(network: Network) -> Span[Member]:
    """The lines of `network`, with their ends."""
    return trailing_array(network, Member, network.members.offset)


@inlined
def points_of(network: Network) -> Span[Point]:
    """The points of `network`."""
    return trailing_array(network, Point, network.points.offset)


@inlined
def links_of(network: Network) -> Span[Link]:
    """The links between the points of `network`."""
    return trailing_array(network, Link, network.links.offset)


@inlined
def releases_of(network: Network) -> Span[Release]:
    """The ends that can leave their points in `network`."""
    return trailing_array(network, Release, network.releases.offset)


@inlined
def end_at(network: Network, index: int) -> End:
    """The end in `network` whose `index` is 2 x member + side."""
    return members_of(network)[index >> 1].ends[index & 1]


@inlined
def node_at(network: Network, index: int) -> Node:
    """The node at the end in `network` whose `index` is 2 x member + side."""
    return end_node(members_of(network)[index >> 1].line, index & 1)
