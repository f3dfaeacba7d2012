"""Warnings for a line whose results are outside the valid range of its model."""

from collections.abc import Iterator

from ..limits import MAX_ELEMENTS, NEVER
from ..system.system import Component
from .checks import Check, Number, RunEnd, first_of, is_false, only_if
from .line_sections import cable_sections, cable_title, overloads

# The elements may be this many times as long as the model would choose them.
_MAX_BEND_COARSENESS, _MAX_CLAY_COARSENESS = 2.5, 2.5
# The peak tension may be this many times the highest that lasted, on a given and on the own mesh.
_MAX_PEAK_SHARPNESS, _MAX_SNAP_SHARPNESS = 1.1, 1.2
# A finer mesh can double a snap. A released line nearly always snaps a little as it recoils.
_MAX_SNAP_SENSITIVITY, _MAX_RECOIL_SENSITIVITY = 0.2, 0.3


def checks(run: RunEnd, line: Component) -> Iterator[Check]:
    """Yield the checks of `line` in `run`: for an overload of each section, and of its mesh."""
    yield from overloads(run, line, cable_sections(run, line))
    count, keys = f"{line.name}.numElements", run.system.parameter_keys
    subject, is_given = cable_title(run.system, line), run.is_true(count)
    remedy = f"leave out {keys.get(count, count)}, so that the model chooses the mesh"
    yield from only_if(is_given, given_mesh_checks(run, f"{line.name}.", subject, remedy))
    refinement = f"{line.name}.meshRefinement"
    is_held = (run[f"{line.name}.ReleasedAtA"] >= NEVER) & (
        run[f"{line.name}.ReleasedAtB"] >= NEVER
    )
    own_mesh = first_of(
        *snap_checks(run, f"{line.name}.", subject, keys.get(refinement, refinement), is_held),
        Check(
            run[f"{line.name}.BendCoarseness"] > _MAX_BEND_COARSENESS,
            f"{subject} crumpled into more folds than its mesh has room for, so its peak tension is"
            f" uncertain; check it with {keys.get(count, count)} = {MAX_ELEMENTS}, which is slow",
        ),
    )
    yield from only_if(is_false(is_given), own_mesh)


def snap_checks(
    run: RunEnd, outputs: str, subject: str, refinement: str, is_held: Number
) -> Iterator[Check]:
    """Yield the checks for a snap that sets the peak tension, and for one that may, in that order.

    Args:
        run: The run.
        outputs: The start of the names of the line's outputs, such as `C.`.
        subject: The line's name in a sentence.
        refinement: The key that refines the model's own mesh.
        is_held: Whether neither end of the line has been released.
    """
    sharpness, rise = run[outputs + "PeakSharpness"], run[outputs + "SnapSensitivity"]
    yield Check(
        sharpness > _MAX_SNAP_SHARPNESS,
        f"the peak tension of {subject} is a brief snap, {sharpness - 1:.0%} above the highest"
        " tension that lasted; its size depends on how the slack line lay and on the line's"
        " damping, so do not trust it",
    )
    yield Check(
        ((rise > _MAX_SNAP_SENSITIVITY) & is_held) | (rise > _MAX_RECOIL_SENSITIVITY),
        f"{subject} snaps as it is drawn tight, by an amount that depends on how it lay, so"
        f" its peak tension may be {rise:.0%} higher; check it with {refinement} = 4",
    )


def given_mesh_checks(run: RunEnd, outputs: str, subject: str, remedy: str) -> Iterator[Check]:
    """Yield a check for each kind of number that a given mesh may be too coarse for.

    Args:
        run: The run.
        outputs: The start of the names of the line's outputs, such as `C.`.
        subject: The line's name in a sentence.
        remedy: What the user can do about it.
    """
    coarseness = run[outputs + "BendCoarseness"]
    affected = "its peak tension, or the anchor's tilt and offset"
    if not run.system.named("TorpedoAnchor"):
        affected = "its peak tension, or its tension while it is nearly slack"
    yield from first_of(
        Check(
            coarseness > _MAX_BEND_COARSENESS,
            f"the elements of {subject} are at least {coarseness:.0f} times too long for a fold or"
            f" a sharp bend in it, so do not trust {affected}; {remedy}",
        ),
        Check(
            run[outputs + "PeakSharpness"] > _MAX_PEAK_SHARPNESS,
            f"the peak tension of {subject} is a spike too brief for its elements, as when they go"
            f" slack or land one by one, so do not trust it; {remedy}",
        ),
    )
    coarseness = run[outputs + "ClayCoarseness"]
    yield Check(
        coarseness > _MAX_CLAY_COARSENESS,
        f"the elements of {subject} are {coarseness:.0f} times too long for its buried part, so"
        f" do not trust the load or its angle at the buried end; {remedy}",
    )
