"""Warnings for an anchor whose results are outside the valid range of its model."""

import math
from collections.abc import Iterator

from ..physics.soil.reference_rate import SLOWEST_PENETROMETER
from ..system.system import Component
from .checks import Check, RunEnd, first_of, force_text, is_false, largest, length_of, only_if

_MAX_TILT_DEG = 10.0  # The capacity envelope has no data for a larger tilt.
_MAX_LINE_WORK = 0.15  # the share of the fall's energy that a line may take unremarked
_DEGREES = math.degrees(1)


def checks(run: RunEnd, anchor: Component) -> Iterator[Check]:
    """Yield a check of each limit of the model, for the `anchor` in `run`."""
    seas, name = run.system.named("Environment"), anchor.name
    subject = "the anchor" if run.system.drop else name
    has_slipped = run.is_true(f"{name}.Event.FirstSlip.Happened")
    touches_seabed, rests = is_false(run[f"{name}.HasJacobians"]), run.is_true(f"{name}.AtRest")
    yield from only_if(has_slipped, _slip_checks(run, name, subject))
    has_rested = rests | has_slipped | run.is_true(f"{name}.Event.Rest.Happened")
    yield Check(
        touches_seabed & is_false(has_rested),
        f"{subject} is not at rest: it is still moving at"
        f" {length_of(run.vector(f'{name}.Velocity')):.3g} m/s, so its depth and tilt are not final"
        " and it has no capacity yet; run for longer",
    )
    has_landed = run.is_true(f"{name}.Event.Release.Happened") & run.is_true(f"{name}.ImpactSpeed")
    yield from only_if(has_landed, _fall_checks(run, name, subject))
    if seas and seas[0].value("Soil.NumPoints"):
        yield from only_if(touches_seabed, _soil_checks(run, name, subject, seas[0]))
        yield from only_if(touches_seabed & rests, _embedment_checks(run, name, subject, seas[0]))


def _slip_checks(run: RunEnd, name: str, subject: str) -> Iterator[Check]:
    slip, pull_out = f"{name}.Event.FirstSlip", f"{name}.Event.PullOut"
    slipped = (
        f"{subject} first slipped at {run[f'{slip}.Time']:.1f} s under"
        f" {force_text(run[f'{slip}.Load'])}, and"
    )
    outcomes = first_of(
        Check(
            run.is_true(f"{pull_out}.Happened"),
            f"{slipped} pulled out at {run[f'{pull_out}.Time']:.1f} s, after a peak of"
            f" {force_text(run[f'{pull_out}.Load'])}",
        ),
        Check(True, f"{slipped} has moved {run[f'{name}.Slip']:.3g} m"),
    )
    rests = run.is_true(f"{name}.AtRest")
    for holds, text in outcomes:
        stale = f"{text}; its capacities are those from before it slipped"
        yield from first_of(Check(holds & rests, text), Check(holds, stale))


def _fall_checks(run: RunEnd, name: str, subject: str) -> Iterator[Check]:
    fall = run[f"{name}.Position[3]"] - run[f"{name}.ReleasePosition[3]"]
    weight = run[f"{name}.WeightForce[3]"] + run[f"{name}.BuoyancyForce[3]"]
    first_speed = length_of(run.vector(f"{name}.InitialVelocity"))
    energy = weight * fall + 0.5 * run[f"{name}.Mass"] * first_speed**2
    share = run[f"{name}.LineWork"] / largest([energy, 1e-30])
    yield Check(
        (share > _MAX_LINE_WORK) & (energy > 0),
        f"the line has held {subject} back: it took {share:.0%} of the fall's energy, which costs"
        " depth; use a longer line, or one with less drag",
    )
    has_fallen = run[f"{name}.Event.Impact.Time"] > run[f"{name}.Event.Release.Time"]
    margin, least = run[f"{name}.StabilityMargin"], run[f"{name}.UnstableTilt"]
    unstable = (
        f"{subject} is unstable as it falls (stability margin {margin:.2f}), so its tilt, offset,"
        " depth, capacity and line tension depend on small disturbances;"
    )
    advice = first_of(
        Check(
            least == 0,
            f"{unstable} with {name}.UnstableTilt at 0, it may land upright by symmetry alone",
        ),
        Check(
            0.99 * least > run.at_start[f"{name}.Tilt"],
            f"{unstable} it started more upright than UnstableTilt, and may land so by symmetry"
            " alone",
        ),
        Check(True, f"{unstable} it was released with a tilt of at least {_DEGREES * least:g} deg"),
    )
    yield from only_if(has_fallen & (margin < 0), advice)


def _soil_checks(run: RunEnd, name: str, subject: str, sea: Component) -> Iterator[Check]:
    tip_depth, soil_points = run[f"{name}.TipDepth"], int(sea.value("Soil.NumPoints"))
    if soil_points > 1:
        profile_end = run[f"{sea.name}.Soil.Depth[{soil_points}]"]
        yield Check(
            tip_depth > profile_end,
            f"the tip of {subject} is at {tip_depth:.1f} m, below the soil profile's end at"
            f" {profile_end:g} m; the profile's last strength was used below that depth",
        )
    rate = run[f"{sea.name}.Soil.ReferenceRate"]
    yield Check(
        rate < SLOWEST_PENETROMETER,
        f"the soil's reference rate of {rate:g} 1/s is slower than a penetrometer's, so the"
        f" depth of {subject} is too small unless this is a centrifuge test's prototype",
    )


def _embedment_checks(run: RunEnd, name: str, subject: str, sea: Component) -> Iterator[Check]:
    cover, tilt = run[f"{name}.Cover"], _DEGREES * run[f"{name}.Tilt"]
    yield Check(
        tilt > _MAX_TILT_DEG,
        f"{subject} ends at {tilt:.0f} degrees of tilt; the capacity model has data only up to"
        f" {_MAX_TILT_DEG:g} degrees, and small disturbances can change how far such an anchor"
        " topples and how deep it ends",
    )
    yield from first_of(
        Check(
            cover < 0,
            f"{subject} is not fully buried; no pull test supports the capacity of such an anchor",
        ),
        Check(
            cover < 0.5 * run[f"{sea.name}.Soil.DeepCover"] * run[f"{name}.ShankDiameter"],
            f"{subject} has only {cover:.2g} m of cover, so its top gives little bearing",
        ),
    )
