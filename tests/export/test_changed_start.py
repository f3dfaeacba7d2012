"""A start that is changed in an exported system reaches the line only after its first step."""

import pytest
from fmpy.ssp.simulation import simulate_ssp
from fmpy.ssp.ssd import Parameter, ParameterSet

from bare_fmu import BareFmu
from line_tools import plain_line
from mooring_rig import MooringKernels, coupled, fixed, line, network
from torpedo_fmu import Series, System, load, simulate
from torpedo_fmu.export.plan import plan_export
from torpedo_fmu.export.ssp import write_ssp

START = "Anc.InitialPosition[3]"


def exported_run(system, path, changes):
    write_ssp(plan_export(system), path)
    values = ParameterSet(name="changes")
    values.parameters = [Parameter(name=name, value=value) for name, value in changes.items()]
    return simulate_ssp(str(path), stop_time=1.0, step_size=0.005, parameter_set=values)[-1]


@pytest.mark.parametrize("shift", [1.0, -0.02])
def test_a_changed_start_gives_what_a_new_export_gives(shift, tmp_path):
    system = load("torpedo-drop")
    depth = system.components["Anc"].parameters["InitialPosition[3]"] + shift
    changed = exported_run(system, tmp_path / "changed.ssp", {START: depth})
    system.set(START, depth)
    expected = exported_run(system, tmp_path / "new.ssp", {})
    assert changed["C.MaxTension"] == pytest.approx(expected["C.MaxTension"], rel=0.02)
    assert changed["Anc.Position[3]"] == pytest.approx(expected["Anc.Position[3]"], abs=0.005)


def test_a_mooring_starts_again_from_its_first_true_inputs():
    def leg(north):
        return MooringKernels(network([fixed(0, 0, 90), coupled(north, 0, 5)], [line(1, 2, 130)]))

    late, expected = leg(80), leg(81)
    late["InputsValid"] = 0
    late.step(0.005)
    late["InputsValid"], late["Point[2].Position"] = 1, (81, 0, 5)
    for mooring in (late, expected):
        mooring.step(0.005)
    assert late["Point[2].Force"] == pytest.approx(expected["Point[2].Force"], rel=1e-6)


@pytest.mark.parametrize("winch", ["RetractedLengthA", "RetractedLengthB"])
def test_a_cable_starts_again_from_its_winchs_first_true_length(winch):
    values = plain_line(130, 10, PositionA=(0, 0, 5), PositionB=(80, 0, 5))
    with BareFmu("Cable", values) as late, BareFmu("Cable", values | {winch: 20}) as expected:
        late["InputsValid"] = 0
        late.step(0.005)
        late["InputsValid"], late[winch] = 1, 20
        for cable in (late, expected):
            cable.step(0.005)
        assert late["ActiveLength"] == pytest.approx(110)
        assert late["ForceB"] == pytest.approx(expected["ForceB"], rel=1e-6)


def test_a_mooring_keeps_its_baked_points_through_a_first_step_of_zeros(tmp_path):
    system = System(stop_time=0.1, step=0.005)
    system.add("M", "Mooring", network([fixed(0, 0, 90), coupled(100, 0, 5)], [line(1, 2, 135)]))
    system.connect("M.Point[2].Position", [Series([0, 1], [100, 100]), 0, 5])
    write_ssp(plan_export(system), tmp_path / "leg.ssp")
    found = simulate_ssp(str(tmp_path / "leg.ssp"), stop_time=0.1, step_size=0.005)
    static = simulate(system)["M.Point[2].Force[1]"][0]
    assert found["M.Point[2].Force[1]"] == pytest.approx(static, rel=1e-6)
