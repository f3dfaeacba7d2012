"""A drop from an installation wire, against the statics of a hanging weight."""

import math

import fmpy
import numpy as np
import pytest

from plausible_drops import drop
from torpedo_fmu import InputError, load, simulate
from torpedo_fmu.cli import main

WIRE = {"installation_wire.type": "wire", "installation_wire.diameter_m": 0.03}
STILL = {"release.height_m": 40, "release.speed_m_s": 0, "release.hold_s": 3}
LOOP = {"line.type": "wire", "line.diameter_m": 0.03, "line.length_m": 120, "line.elements": 40}
LOOP |= {"line.far_end_m": [30, 0, 230], "sea.current_m_s": [0, 0.4]}


def test_the_wire_carries_the_anchor_and_the_drop_is_that_of_a_free_one():
    hung = simulate(load("troll", STILL | WIRE | {"installation_wire.hook_mass_kg": 200}))
    free, summary = simulate(load("troll", STILL)).summary, hung.summary
    weight = (2905 - 1025 * hung.calculated["Anc.DisplacedVolume"]) * 9.81
    per_metre = (5293 - 1025 * math.pi / 4 * 1.18**2) * 0.03**2 * 9.81
    span, hook = 300 - 40 - 4.4, (200 - 5293 * 0.03**2) * 9.81
    assert summary["hook_load_n"] == pytest.approx(weight, rel=1e-3)
    assert summary["wire_top_tension_n"] == pytest.approx(
        weight + hook + per_metre * span, rel=2e-3
    )
    stretch = (weight + hook + per_metre * span / 2) * span / (97.1e9 * 0.03**2)
    assert span - summary["wire_length_m"] == pytest.approx(stretch, rel=0.01)
    assert summary["release_time_s"] == pytest.approx(3, abs=0.011)
    for key in ("impact_speed_m_s", "tip_depth_m", "fall_time_s"):
        assert summary[key] == pytest.approx(free[key], rel=3e-3)
    assert summary["peak_line_tension_n"] == 0 and not summary["warnings"]


@pytest.mark.parametrize("padeye", [{}, {"anchor.padeye_m": 4.0}])
def test_with_a_loop_and_a_current_the_anchor_hangs_still_over_its_target(padeye):
    result = simulate(load("troll", STILL | WIRE | LOOP | padeye))
    summary, held = result.summary, result.time < 3
    assert np.ptp(result["Anc.Position"][held], axis=0).max() < 0.02
    assert result["Anc.TipDepth"][held] == pytest.approx(-40, abs=0.005)
    # The top stands away from the loop's far end, and upstream.
    assert summary["wire_top_north_m"] < -0.5 and summary["wire_top_east_m"] < -0.5
    alone = simulate(load("troll", STILL | LOOP | padeye)).summary
    assert summary["tip_depth_m"] == pytest.approx(alone["tip_depth_m"], rel=5e-3)


@pytest.mark.parametrize("number", [3000, 3005, 3025])
def test_an_anchor_that_is_unstable_as_it_falls_can_hang_from_a_wire(number):
    summary = simulate(drop(number, WIRE | {"installation_wire.diameter_m": 0.05})).summary
    assert any("is unstable as it falls" in text for text in summary["warnings"])
    assert summary["hook_load_n"] < summary["wire_top_tension_n"]


def test_a_warning_for_the_wire_names_it_and_its_own_key():
    summary = simulate(drop(3004, WIRE | {"installation_wire.diameter_m": 0.095})).summary
    (warning,) = (text for text in summary["warnings"] if "the installation wire snaps" in text)
    assert "installation_wire.mesh_refinement" in warning


def test_the_fmus_built_for_a_case_have_the_wire_as_it_hangs(tmp_path):
    changes = [f"--set={key}={value}" for key, value in (STILL | WIRE).items()]
    assert main(["build", "--case", "troll", *changes, "--out", str(tmp_path)]) == 0
    variables = fmpy.read_model_description(tmp_path / "Wire.fmu").modelVariables
    (length,) = (float(v.start) for v in variables if v.name == "cableLength")
    assert length == pytest.approx(simulate(load("troll", STILL | WIRE)).summary["wire_length_m"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"release.speed_m_s": 5}, "hangs still"),
        ({"release.height_m": 299}, "top_height_m"),
        ({"installation_wire.hook_m": 5}, "at most anchor.length_m"),
        ({"anchor.mass_kg": 300}, "check that it sinks"),
    ],
)
def test_rigging_that_cannot_hang_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        simulate(load("troll", STILL | WIRE | changes))
