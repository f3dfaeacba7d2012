"""An export's FMUs are right with only position, velocity and force wired, and with all ports."""

import re

import fmpy
import numpy as np
import pytest
from fmpy.ssp.simulation import simulate_ssp

from bare_fmu import BareFmu
from system_rig import rod_on_a_wire
from torpedo_fmu import load, simulate
from torpedo_fmu.export.osp import write_osp
from torpedo_fmu.export.plan import baked_components, plan_export
from torpedo_fmu.export.ssp import write_ssp
from torpedo_fmu.packaging.build import BuiltFmu

STEP = 0.005
EXTRA_PORT = re.compile("Mobility|FreeAcceleration|ForceOffset|ForceRate")
each_line = pytest.mark.parametrize("model", ["Cable", "Mooring"])


def taken_out(plan, name, folder):
    """One FMU of an export, started with nothing set."""
    file = folder / plan.parts[name].file_name
    guid = fmpy.read_model_description(file, validate=False).guid
    unpacked = fmpy.extract(file, folder / name)
    return BareFmu(plan.parts[name].model.name, built=BuiltFmu(file, unpacked, guid))


def under_fmpy(plan, folder):
    write_ssp(plan, folder / "rod.ssp")
    return simulate_ssp(str(folder / "rod.ssp"), stop_time=plan.stop_time, step_size=STEP)


def on_three_ports(system, step, duration, folder):
    """The peak tension and the tip's depth, with an export's anchor and cable wired by hand."""
    plan = plan_export(system)
    write_osp(plan, folder / "osp.xml")
    with taken_out(plan, "Anc", folder) as body, taken_out(plan, "C", folder) as cable:
        for _ in range(round(duration / step)):
            cable["PositionB"], cable["VelocityB"] = body["PadeyePosition"], body["PadeyeVelocity"]
            body["Force"] = cable["ForceB"]
            body.step(step)
            cable.step(step)
        return cable["MaxTension"], body["TipDepth"]


def test_the_drops_fmus_are_right_when_taken_out_and_wired_by_three_ports(tmp_path):
    system = load("torpedo-drop")
    (peak, depth), expected = on_three_ports(system, STEP, 6.5, tmp_path), simulate(system).final
    assert peak == pytest.approx(expected["C.MaxTension"], rel=0.02)
    assert depth == pytest.approx(expected["Anc.TipDepth"], rel=0.002)


def test_a_body_that_rings_on_its_wire_is_right_when_taken_out(tmp_path):
    """With the first mobility left in the cable's input, the peak would be 10% too high."""
    system = rod_on_a_wire("Cable", 8e4)
    system.set("Anc.InitialPosition[3]", 40.05)
    peak, _ = on_three_ports(system, 0.01, 5.0, tmp_path)
    assert peak == pytest.approx(simulate(system).final["C.MaxTension"], rel=0.005)


@each_line
def test_an_ssp_is_right_with_the_extra_connections_deleted(model, tmp_path):
    """The zeros of simulate_ssp bring back the baked inputs, but no mobility that is unwired."""
    system = rod_on_a_wire(model, 8e4, speed=3.0)
    plan = plan_export(system)
    assert not any("Mobility" in name for name in plan.parts["C"].settings)
    plan.wires = {k: v for k, v in plan.wires.items() if not EXTRA_PORT.search(k.variable)}
    found, expected = under_fmpy(plan, tmp_path), simulate(system).final
    assert found["C.MaxTension"][-1] == pytest.approx(expected["C.MaxTension"], rel=0.02)
    plan.parts["C"].content = baked_components(system, standalone=True)["C"]
    assert np.array_equal(found, under_fmpy(plan, tmp_path))  # That FMU holds no mobility at all.


@each_line
def test_a_light_body_has_its_mobility_in_a_first_step_of_zeros(model, tmp_path):
    """With no mobility in that step, the peak would be over 10% too high."""
    system = rod_on_a_wire(model, 1e3)
    found, expected = under_fmpy(plan_export(system), tmp_path), simulate(system).final
    assert found["C.MaxTension"][-1] == pytest.approx(expected["C.MaxTension"], rel=0.005)
