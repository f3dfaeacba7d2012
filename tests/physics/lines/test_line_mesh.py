"""The mesh that a line chooses for itself, its folds, and the warnings for a given mesh."""

from pathlib import Path

import numpy as np
import pytest

from bare_fmu import BareFmu
from line_tools import G, follow, plain_line, wet_weight
from plausible_drops import drop, moored_leg
from torpedo_fmu import load, simulate
from validation.convergence import SNAP, errors, figures, silent_misses

CASES = Path(__file__).with_name("cases")


def run(name, changes=None, record=None):
    case = name if name == "torpedo-drop" else CASES / name
    return simulate(load(case, changes), record=record)


def mesh_warnings(result):
    return " ".join(text for text in result.summary["warnings"] if "do not trust" in text)


def assert_same_drop(found, reference, length):
    for key in ("tip_depth_m", "impact_speed_m_s", "capacity_vertical_n"):
        assert found[key] == pytest.approx(reference[key], rel=0.02)
    assert found["tilt_deg"] == pytest.approx(reference["tilt_deg"], rel=0.1, abs=0.2)
    assert found["offset_m"] == pytest.approx(reference["offset_m"], rel=0.1, abs=0.01 * length)
    assert found["peak_line_tension_n"] == pytest.approx(reference["peak_line_tension_n"], rel=0.1)


@pytest.mark.parametrize("number", [0, 1, 3, 8, 10])
def test_seeded_drop_and_its_leg_agree_with_a_finer_mesh(number):
    assert max(errors(number, figures(number), figures(number, 2)).values()) < 1


@pytest.mark.parametrize("number", [114, 615, 632, 704])
def test_the_fold_of_chain_or_rope_gives_the_tilt_and_offset_of_a_finer_mesh(number):
    assert max(errors(number, figures(number), figures(number, 3)).values()) < 1


@pytest.mark.parametrize("number", [452, 530])
def test_the_snap_of_a_loop_of_rope_is_as_high_as_on_a_finer_mesh(number):
    assert max(errors(number, figures(number), figures(number, 4)).values()) < 1


@pytest.mark.parametrize("number", [275, 4591, 650], ids=["rope-and-chain", "wire", "rope"])
def test_a_peak_that_is_a_brief_snap_is_warned_of(number):
    found = figures(number)
    assert found[SNAP]
    assert not silent_misses(number, found, figures(number, 4))


@pytest.mark.parametrize("number", [935, 1238])
def test_a_snap_that_a_finer_mesh_raises_above_the_peak_is_warned_of(number):
    warnings = " ".join(simulate(drop(number)).summary["warnings"])
    assert "check it with line.mesh_refinement = 4" in warnings


@pytest.mark.parametrize("number", [913, 952, 1012, 1026])
def test_the_load_that_the_clay_leaves_for_a_padeye_is_that_of_a_fine_even_mesh(number):
    own, even = (
        simulate(moored_leg(number, count), record=["C.ForceB"])["C.ForceB"][0]
        for count in ({}, {"line.elements": 10_000})
    )
    assert np.linalg.norm(own) == pytest.approx(np.linalg.norm(even), rel=0.02)


@pytest.mark.parametrize("name", ["torpedo-drop", "anchor-design", "water-entry"])
def test_built_in_drops_do_not_warn_of_their_lines(name):
    assert not simulate(load(name)).summary["warnings"]


def test_a_narrow_loop_of_wire_starts_with_no_hinge_and_no_blow_on_a_fine_mesh():
    default, fine = (simulate(drop(199, {"line.mesh_refinement": times})) for times in (1, 6))
    assert fine.initial["C.ForceB[1]"] == pytest.approx(default.initial["C.ForceB[1]"], rel=0.02)
    assert fine.final["C.MaxTension"] == pytest.approx(default.final["C.MaxTension"], rel=0.02)


@pytest.mark.parametrize(
    ("name", "line", "elements", "length"),
    [
        ("torpedo-drop", {}, 680, 13.2),
        ("torpedo-drop", {"line.type": "chain", "line.diameter_m": 0.076}, 600, 13.2),
        ("two-fins-on-polyester.toml", {}, 700, 12.8),
    ],
    ids=["wire", "chain", "polyester"],
)
def test_own_mesh_gives_the_drop_of_a_fine_even_one(name, line, elements, length):
    own, even = run(name, line), run(name, line | {"line.elements": elements})
    assert_same_drop(own.summary, even.summary, length)
    assert not mesh_warnings(even)


@pytest.mark.parametrize(
    ("name", "length"), [("deep-water-leg.toml", 17), ("laboratory-drop.toml", 0.352)]
)
def test_own_mesh_is_converged_at_any_scale(name, length):
    assert_same_drop(run(name).summary, run(name, {"line.mesh_refinement": 2}).summary, length)


def test_a_system_gets_the_mesh_that_a_drop_case_does():
    peak = run("torpedo-drop").summary["peak_line_tension_n"]
    assert run("drop-as-system.xml").final["C.MaxTension"] == pytest.approx(peak, rel=0.1)


def test_mass_and_length_are_kept_while_the_mesh_adapts():
    result = run("torpedo-drop", record=["C.Elements", "C.ActiveMass", "C.ActiveLength"])
    assert np.diff(result["C.Elements"]).min() < 0 < np.diff(result["C.Elements"]).max()
    assert result["C.ActiveMass"] == pytest.approx(170 * 5293 * 0.09**2, rel=1e-12)
    assert result["C.ActiveLength"] == pytest.approx(170, rel=1e-12)


def test_chain_that_is_drawn_from_a_heap_takes_its_mass_times_the_speed_squared():
    """Momentum gives m v^2, whatever spreads the pick-up. There is no friction and no water."""
    ends = {"PositionA": (0, 0, 10), "PositionB": (0.5, 0, 10), "SeabedDepth": 10}
    chain = {"lineType": 2, "diameter": 0.02, "cableLength": 60, "seabedFriction": 0, "Rho": 0}
    pull = {
        "PositionB": lambda t: (0.5 + 8 * (t - 0.2 * (1 - np.exp(-5 * t))), 0, 10),
        "VelocityB": lambda t: (8 * (1 - np.exp(-5 * t)), 0, 0),
    }
    with BareFmu("Cable", chain | ends) as cable:
        times, forces = follow(cable, 4, 0.005, "ForceB", **pull)
    # The heap is 60 m of chain spread over 0.5 m, so it is picked up 1% quicker than it is pulled.
    assert -forces[times > 2, 0].mean() == pytest.approx(8.0 * 8**2 * 60 / 59.5, rel=0.03)
    assert -forces[times > 2, 0].min() < 2 * 8.0 * 8**2


@pytest.mark.parametrize("line_type", [2, 4], ids=["chain", "polyester"])
def test_chain_and_rope_do_not_push(line_type):
    ends = {"PositionA": (0, 0, 10), "PositionB": (20, 0, 10), "SeabedDepth": 10}
    line = {"lineType": line_type, "diameter": 0.076, "cableLength": 20, "seabedFriction": 0}
    push = {"PositionB": lambda t: (20 - t * t, 0, 10), "VelocityB": lambda t: (-2 * t, 0, 0)}
    with BareFmu("Cable", line | ends) as cable:
        read = lambda c: [c[f"Station[{k}].Tension"] for k in range(2, 21)] + [c["ForceA"][0]]  # noqa: E731
        _, rows = follow(cable, 2, 0.01, read, **push)
    assert rows[:, :-1].min() > -1e-9
    assert rows[:, -1].min() > -10  # an element's own weight and drag act on the end


def test_wire_bends_as_its_wires_do_when_they_slip():
    """That is EI = EA (d / 15)^2 / 16, which opens a narrow loop."""
    sags = []
    for given in ({}, {"bendingStiffness": 97.1e9 * 0.09**4 / 3600}, {"bendingStiffness": 0}):
        wire = {"lineType": 3, "diameter": 0.09, "cableLength": 6, "numElements": 60}
        with BareFmu("Cable", wire | given | {"PositionA": (0, 0, 9), "PositionB": (1, 0, 9)}) as c:
            sags.append(c["Station[11].Position"][2])
    assert sags[0] == pytest.approx(sags[1], rel=1e-9)
    assert sags[0] < sags[2] - 0.05


@pytest.mark.parametrize("elements", [0, 7])
def test_a_joint_falls_on_a_node(elements):
    """3 m of soft line in 100 m: the stations, 5 m apart, show the stretch where it belongs."""
    soft = {
        "Section[1].length": 3,
        "Section[1].axialStiffness": 1e5,
        "Section[1].cableWeight": 1e-6,
    }
    ends = {"PositionA": (0, 0, -200), "PositionB": (0, 0, -99), "Rho": 0}
    with BareFmu("Cable", plain_line(100, elements, 1e-6, 1e12) | soft | ends) as cable:
        assert cable["Station[20].Position"][2] == pytest.approx(-105, abs=1e-4)
        assert elements in (0, cable["Elements"])


def test_buried_chain_is_resolved_by_default_and_flagged_on_a_coarse_mesh():
    def padeye(changes):
        result = run("buried-chain.xml", changes)
        return result["C.ForceB"][0], mesh_warnings(result)

    (own, quiet), (even, _) = padeye({}), padeye({"C.numElements": 10_000})
    assert own == pytest.approx(even, rel=0.03)
    assert not quiet
    assert (
        "do not trust the load or its angle at the buried end" in padeye({"C.numElements": 40})[1]
    )


def test_basin_chain_is_resolved_by_default_and_flagged_on_a_coarse_mesh():
    coarse, own, fine = (run("coarse-basin-chain.xml", {"C.numElements": n}) for n in (20, 0, 200))
    assert own.final["C.MaxTension"] == pytest.approx(fine.final["C.MaxTension"], rel=0.02)
    assert "peak tension" in mesh_warnings(coarse)
    assert not mesh_warnings(fine)


def test_case_files_that_name_the_fold_speed_still_open():
    plain = run("torpedo-drop").summary["tilt_deg"]
    assert run("torpedo-drop", {"line.fold_speed_m_s": 25}).summary["tilt_deg"] == plain
    assert (
        "foldSpeed" not in load(CASES / "jump.xml", {"C.foldSpeed": 25}).components["C"].parameters
    )


@pytest.mark.parametrize("soil_points", [0, 2], ids=["hard bed", "clay"])
def test_friction_holds_a_grounded_chain_in_a_current_from_the_start(soil_points):
    stations = [f"C.Station[{k}].Position" for k in range(1, 22)]
    changes = {"C.numElements": 40, "Env.Soil.NumPoints": soil_points}
    result = run("grounded-chain-in-current.xml", changes, [*stations, "C.TensionA"])
    assert max(np.abs(result[name][:, 1]).max() for name in stations) < 0.01
    half_element = 1.25 * wet_weight(200, np.pi / 4 * 0.18**2)
    assert result["C.TensionA"].max() < 1.05 * half_element


def test_a_chain_that_lies_still_is_not_said_to_snap():
    assert not run("grounded-chain-in-current.xml").summary["warnings"]


def test_wire_that_hangs_straight_down_to_the_seabed_gives_the_tilt_of_a_finer_mesh():
    laid = {"line.diameter_m": 0.076, "line.length_m": 250, "release.height_m": 45}
    laid |= {"sea.depth_m": 300, "line.far_end_m": [130, 0, 300], "release.tilt_deg": 0}
    own, fine = (run("torpedo-drop", laid | {"line.mesh_refinement": k}).summary for k in (1, 3))
    assert_same_drop(own, fine, 13.2)


@pytest.mark.parametrize(
    ("length", "elements"),
    [(0.545, 20), (0.545, 0), (0.83, 20), (0.83, 0), (0.9, 0), (1.2, 0)],
    ids=["10 kg, 20 elements", "10 kg", "35 kg, 20 elements", "35 kg", "45 kg", "106 kg"],
)
def test_light_anchor_lands_on_a_hard_bed_with_no_blow(length, elements):
    rod = {"Anc.ShankLength": length, "Anc.ShankDiameter": length / 10, "C.numElements": elements}
    result = run("light-anchor-hard-bed.xml", rod)
    whole_line = 100 * 166 * G
    assert result.final["C.MaxTension"] < 1.1 * whole_line
    assert abs(result.summary["interface_energy_error_j"]) < 1e-3 * whole_line * 20
    assert 279.5 < result["Anc.Position[3]"][-1] < 280


def test_water_entry_example_stays_within_its_line():
    result = simulate(load("water-entry"))
    assert result.final["C.MainSection.BreakingLoadShare"] < 0.2
    assert not [text for text in result.summary["warnings"] if text.startswith("C ")]


@pytest.mark.parametrize("height", [3, 6, 20, 25])
def test_spare_wire_lies_on_the_clay_in_a_current_and_its_top_bears_what_hangs(height):
    """The far end is 140 m above the seabed."""
    result = simulate(load("anchor-design", {"release.height_m": height}))
    per_metre = (5293 - 1025 * np.pi / 4 * 1.18**2) * 0.09**2 * G
    assert result.initial["C.TensionA"] == pytest.approx(140 * per_metre, rel=0.02)
