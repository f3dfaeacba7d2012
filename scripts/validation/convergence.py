"""The default mesh against finer ones, on seeded drops and on their moored legs.

The reference has every element length divided by four, and a quarter of the time step's tolerance.
It is shown to be converged by a run with half of each, which is held to the same limits.
"""

import json
import math
from pathlib import Path

import numpy as np

import torpedo_fmu
from plausible_drops import drop, drop_values, moored_leg
from torpedo_fmu.packaging.build import built_fmus
from torpedo_fmu.packaging.cache import cached
from torpedo_fmu.packaging.fingerprints import fingerprint

from .comparison import Curve, Findings, Plot, Row

DROPS, MOST_MISSES, MOST_SNAPS = 100, 5, 5
DEFAULT, CHECK, REFERENCE = 1, 2, 4  # refinements
# Each number's name, and its allowed error as a share of the reference.
LIMITS = {
    "tip_depth_m": ("depth", 0.02),
    "impact_speed_m_s": ("impact speed", 0.02),
    "capacity_vertical_n": ("vertical capacity", 0.02),
    "capacity_horizontal_n": ("horizontal capacity", 0.02),
    "capacity_long_term_n": ("long-term capacity", 0.02),
    "tilt_deg": ("tilt", 0.1),
    "offset_m": ("offset", 0.1),
    "peak_line_tension_n": ("peak tension", 0.1),
    "padeye_load_n": ("padeye's static load", 0.03),
    "padeye_angle_deg": ("padeye's static angle", 0.03),
}
LEAST_TILT_DEG, LEAST_OFFSET_SHARE = 0.2, 0.01  # errors that are always allowed
# Words of a warning, and the numbers that it says not to trust.
SNAP, LESSER_SNAP = "is a brief snap", "snaps as it is drawn tight"
UNSTABLE = "is unstable as it falls"
CAPACITIES = {key for key in LIMITS if key.startswith("capacity")}
DOUBTS = {
    SNAP: {"peak_line_tension_n"},
    LESSER_SNAP: {"peak_line_tension_n"},
    UNSTABLE: {"tilt_deg", "offset_m", "tip_depth_m", "peak_line_tension_n", *CAPACITIES},
    "how far such an anchor topples": {"tilt_deg", "tip_depth_m", *CAPACITIES},
    "no pull test supports the capacity": CAPACITIES,
}


def figures(number: int, refinement: int = DEFAULT) -> dict[str, float]:
    """Run a drop and its moored leg, and return the numbers of `LIMITS`.

    The result also has each key of `DOUBTS`, as 1 if the drop gave that warning and otherwise 0.

    Args:
        number: Which drop, from 0.
        refinement: Divides the mesh's lengths and the time step's tolerance.
    """
    results = []
    for system in (drop(number), moored_leg(number)):
        if refinement != DEFAULT:
            system.set("C.meshRefinement", refinement)
            system.set("C.tolerance", system.components["C"].value("tolerance") / refinement)
        results.append(torpedo_fmu.simulate(system, record=["C.ForceB"]))
    north, east, down = results[1]["C.ForceB"][0]
    found = results[0].summary | {
        "padeye_load_n": math.hypot(north, east, down),
        "padeye_angle_deg": math.degrees(math.atan2(-down, math.hypot(north, east))),
    }
    warned = {words: float(words in " ".join(found["warnings"])) for words in DOUBTS}
    return {key: float(found[key]) for key in LIMITS} | warned


def errors(number: int, found: dict[str, float], reference: dict[str, float]) -> dict[str, float]:
    """Return each number's error over its limit.

    Args:
        number: Which drop, from 0.
        found: Its `figures` on the mesh to be judged.
        reference: Those on a finer one.
    """
    length = drop_values(number)["anchor.length_m"]
    least = {"tilt_deg": LEAST_TILT_DEG, "offset_m": LEAST_OFFSET_SHARE * length}
    return {
        key: abs(found[key] - reference[key]) / max(share * abs(reference[key]), least.get(key, 0))
        for key, (_, share) in LIMITS.items()
    }


def silent_misses(number: int, found: dict[str, float], reference: dict[str, float]) -> set[str]:
    """Return the numbers that are outside their limits, and that no warning puts in doubt.

    Args:
        number: Which drop, from 0.
        found: Its `figures` on the mesh to be judged.
        reference: Those on a finer one.
    """
    missed = {key for key, error in errors(number, found, reference).items() if error > 1}
    return missed.difference(*(keys for words, keys in DOUBTS.items() if found[words]))


def _kept_figures(number: int, refinement: int) -> dict[str, float]:
    """As `figures`, but from an earlier run of the same drop on the same FMUs if there is one."""
    builds = built_fmus(["Cable", "TorpedoAnchor", "Environment"]).values()
    key = fingerprint([], *(fmu.guid for fmu in builds), json.dumps(drop_values(number)), *DOUBTS)

    def make(folder: Path) -> None:
        (folder / "figures.json").write_text(json.dumps(figures(number, refinement)), "utf-8")

    kept = cached(f"benchmark-drop-{number}-{refinement}-{key}", make) / "figures.json"
    return json.loads(kept.read_text("utf-8"))


def compare(reference: Path) -> Findings:
    """Run the study, which takes a few minutes the first time.

    Args:
        reference: The folder of other people's data, of which it needs none.
    """
    findings, curves = Findings(), []
    finest = [_kept_figures(number, REFERENCE) for number in range(DROPS)]
    for title, refinement in (("Default", DEFAULT), ("Refined twice", CHECK)):
        found = [errors(i, _kept_figures(i, refinement), finest[i]) for i in range(DROPS)]
        worst = np.array([max(row.values()) for row in found])
        name = f"{title}: drops of {DROPS} that miss any limit"
        findings.rows.append(Row(name, "", int((worst > 1).sum()), None, MOST_MISSES))
        for key, (label, _) in LIMITS.items() if refinement == DEFAULT else ():
            of_key = 100 * np.array([row[key] for row in found])
            findings.rows.append(Row(f"{title}: worst {label}", "% of limit", of_key.max(), None))
        masses = [drop_values(number)["anchor.mass_kg"] for number in range(DROPS)]
        curves.append(Curve(title, masses, 100 * worst, points=True))
    default = [_kept_figures(number, DEFAULT) for number in range(DROPS)]
    silent = sum(bool(silent_misses(i, default[i], finest[i])) for i in range(DROPS))
    findings.rows.append(Row("Default: drops that miss with no warning", "", silent, None, 0))
    for words, kind in ((SNAP, "a snap at the peak"), (LESSER_SNAP, "another snap")):
        snaps = sum(row[words] for row in default)
        findings.rows.append(
            Row(f"Default: drops that warn of {kind}", "", snaps, None, MOST_SNAPS)
        )
    labels = "Each drop's worst number", "Anchor's mass [kg]", "Error [% of its limit]"
    findings.plots.append(Plot(*labels, curves, log_x=True))
    return findings
