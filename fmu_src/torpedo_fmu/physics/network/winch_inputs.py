"""Follow the inputs of the winch at each end, and tell the line how much is retracted."""

import math
from typing import Any

from ...runtime.kernel import GRAVITY, OK, failure, inlined, kernel
from ...runtime.records import temporary
from ..lines.line import LineEnd
from ..lines.winches import fit_mesh_to_winches, slide_material, stop_winches, winch_speed
from ..maths.vectors import ZERO, Vec, clamp
from .blending import plan_path
from .state import End, Member, Winch
from .tracking import Cubic, extrapolate, motion_on, start_tracker

AT_REST = 1e-22  # winches have stopped when their gaps [m] and speeds [m/s], squared, sum to less
# A winch cannot push line out faster than that falls, and a hard stop would snatch it.
QUICKEST = 0.15 * GRAVITY  # the acceleration of a winch that is catching up [m/s2]
BRAKING = 0.04 * GRAVITY  # its deceleration as it arrives [m/s2]
OVERRUN = 1e-3  # the share of the line's length by which an integrated speed may pass zero

NONE_RETRACTED = failure(
    "RetractedSpeedA or RetractedSpeedB has paid out more than was on its winch: start with a "
    "greater RetractedLength there"
)
ALL_RETRACTED = failure(
    "RetractedLengthA and RetractedLengthB leave no line out: keep their sum under cableLength"
)


@inlined
def _along_x(value: float) -> Vec:
    """A tracker follows a motion in space, so a length is given to it as a motion along x."""
    return Vec(value, 0.0, 0.0)


@inlined
def is_last_winch_input(end: End, inputs: Any) -> bool:
    """Whether the ports `inputs` give the winch at `end` exactly what it last took."""
    is_same: bool = inputs.RetractedLength == end.winch.given_length
    return is_same and inputs.RetractedSpeed == end.winch.given_speed


@inlined
def has_winch_left_its_start(end: End, inputs: Any, interval: float) -> bool:
    """Whether a winch's inputs differ from its first by more than one step can explain.

    Args:
        end: An end, after its first step.
        inputs: Its input ports.
        interval: The length of that step [s].
    """
    winch, gain = end.winch, 2.0 * GRAVITY * interval
    reach = (abs(winch.given_speed) + 0.5 * gain) * interval
    is_away: bool = abs(inputs.RetractedLength - winch.given_length) > reach
    return is_away or abs(inputs.RetractedSpeed - winch.given_speed) > gain


@kernel
def start_winches(member: Member, inputs: Any) -> int:
    """Take the first input ports of both ends, `inputs`, and mesh the line of `member`."""
    line = member.line
    for side in range(2):
        winch, end = member.ends[side].winch, line.state.ends[side]
        end.retracted_length = winch.given_length = inputs[side].RetractedLength
        end.retracted_speed = winch.given_speed = inputs[side].RetractedSpeed
        start_tracker(winch.tracker, _along_x(winch.given_length), _along_x(winch.given_speed))
    line.state.is_winching = winch_speed(line) > 0.0
    return OK if fit_mesh_to_winches(line) else ALL_RETRACTED


@kernel
def _take_input(winch: Winch, given: Any, interval: float, target: Cubic) -> None:
    """While the given length stands still, the given speed drives the winch."""
    length, speed = given.RetractedLength, given.RetractedSpeed
    if length == winch.given_length:
        winch.hauled += 0.5 * (winch.given_speed + speed) * interval
    else:
        winch.hauled = 0.0
    winch.given_length, winch.given_speed = length, speed
    extrapolate(winch.tracker, _along_x(length + winch.hauled), _along_x(speed), interval, target)


@kernel
def _plan_winch(winch: Winch, end: LineEnd, target: Cubic, interval: float, step: float) -> None:
    """Follow the target. If that is too sudden, close in on it, and brake gently."""
    tracker, length, speed = winch.tracker, end.retracted_length, end.retracted_speed
    plan_path(tracker, _along_x(length), _along_x(speed), target, interval, step)
    gap, closing_speed = target.position.x - length, speed - target.velocity.x
    if winch.is_catching_up:
        winch.is_catching_up = abs(gap) + abs(closing_speed) * step > 2.0 * BRAKING * step * step
    else:
        # An input that only sets off at less than g is seen up to two steps late, and leaves less.
        unseen = 2.0 * interval
        is_far = abs(gap) > GRAVITY * unseen**2 or abs(closing_speed) > GRAVITY * unseen
        winch.is_catching_up = is_far and abs(tracker.blend_acceleration.x) > GRAVITY
    if winch.is_catching_up:
        gap -= 0.5 * closing_speed * step
        half_loss = 0.5 * BRAKING * step
        wanted = math.copysign(math.sqrt(half_loss**2 + 2.0 * BRAKING * abs(gap)) - half_loss, gap)
        acceleration = clamp((wanted - closing_speed) / step, -QUICKEST, QUICKEST)
        tracker.path.acceleration = target.acceleration + _along_x(acceleration)
        tracker.path.jerk = ZERO


@kernel
def plan_winches(member: Member, inputs: Any, interval: float, duration: float) -> int:
    """Plan each winch's motion through a communication step, or stop both if they are at rest.

    Args:
        member: The line, with its ends.
        inputs: The input ports of both ends.
        interval: The length of the last step [s]; 0 before the first.
        duration: The length of the coming one [s].
    """
    line, motion = member.line, 0.0
    targets = temporary(Cubic), temporary(Cubic)
    for side in range(2):
        end, target = line.state.ends[side], targets[side]
        _take_input(member.ends[side].winch, inputs[side], interval, target)
        if target.position.x < -OVERRUN * line.constants.total_length:
            return NONE_RETRACTED
        gap = target.position.x - end.retracted_length
        motion += gap**2 + target.velocity.x**2 + end.retracted_speed**2
    if motion > AT_REST:
        line.state.is_winching = True
        for side in range(2):
            winch = member.ends[side].winch
            _plan_winch(winch, line.state.ends[side], targets[side], interval, duration)
    elif line.state.is_winching:
        stop_winches(line)
    return OK


@kernel
def run_winches(member: Member, elapsed: float) -> int:
    """Bring the winches of `member`, and its mesh, to the time `elapsed` into the step [s]."""
    line = member.line
    for side in range(2):
        end, path = line.state.ends[side], member.ends[side].winch.tracker.path
        length, speed, acceleration = motion_on(path, elapsed)
        end.retracted_length, end.retracted_speed = length.x, speed.x
        end.retracted_acceleration = acceleration.x
    if not fit_mesh_to_winches(line):
        return ALL_RETRACTED
    slide_material(line)
    return OK
