"""Exports in OMSimulator, PyFMI and libcosim, which exist only for x86_64.

A tool is used if it is installed. On another processor, the variable OMSIMULATOR can hold a command
that emulates it, and X86_64_PYTHON one for a Python with PyFMI and libcosimpy.
"""

import csv
import importlib.util
import json
import os
import shlex
import shutil
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from other_maker import other_fmu
from system_rig import free_fall, rod_on_a_wire
from torpedo_fmu import Series, load, simulate
from torpedo_fmu.cli import main
from torpedo_fmu.export.osp import write_osp
from torpedo_fmu.export.plan import plan_export
from torpedo_fmu.export.ssp import write_ssp
from torpedo_fmu.packaging.platforms import PLATFORMS

X86_64 = PLATFORMS["linux-x86_64"]
OMSIMULATOR = (
    shlex.split(os.environ.get("OMSIMULATOR", ""))
    or shutil.which("OMSimulator")
    and ["OMSimulator"]
)
needs_omsimulator = pytest.mark.skipif(not OMSIMULATOR, reason="needs OMSimulator")


def in_other_python(code, folder, *arguments):
    """What `code` leaves in its variable `found`. The tools print their own logs."""
    python = shlex.split(os.environ.get("X86_64_PYTHON", ""))
    ending = "json.dump(found, open('found.json', 'w'))"
    program = f"import json, sys\n{textwrap.dedent(code)}\n{ending}"
    command = [*(python or [sys.executable]), "-c", program, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return json.loads((folder / "found.json").read_text())


def needs(package):
    is_there = os.environ.get("X86_64_PYTHON") or importlib.util.find_spec(package)
    return pytest.mark.skipif(not is_there, reason=f"needs {package}, which is only for x86_64")


def in_omsimulator(ssp):
    """The last value of each variable."""
    command = [*OMSIMULATOR, "--resultFile=result.csv", "--skipCSVHeader=true", ssp.name]
    done = subprocess.run(command, cwd=ssp.parent, capture_output=True, text=True)
    assert done.returncode == 0 and "error" not in done.stdout + done.stderr, done
    with open(ssp.parent / "result.csv", newline="") as file:
        *_, last = csv.DictReader(file, skipinitialspace=True)
    return {name.partition(".Root.")[2]: float(value) for name, value in last.items() if name}


def in_libcosim(path, plan, steps, component, *names):
    code = """
        from libcosimpy.CosimExecution import CosimExecution
        from libcosimpy.CosimObserver import CosimObserver

        path, steps, component, *references = sys.argv[1:]
        loader = "from_ssp_file" if path.endswith(".ssp") else "from_osp_config_file"
        execution = getattr(CosimExecution, loader)(path)
        observer = CosimObserver.create_last_value()
        execution.add_observer(observer)
        assert execution.step(int(steps))
        index = execution.slave_index_from_instance_name(component)
        found = observer.last_real_values(index, list(map(int, references)))
    """
    references = [plan.parts[component].model.references[name] for name in names]
    return in_other_python(code, path.parent, path, steps, component, *references)


@pytest.fixture(scope="module")
def drop():
    summary = simulate(load("torpedo-drop")).summary
    return pytest.approx([summary["tip_depth_m"], summary["impact_speed_m_s"]], rel=0.01)


def pushed_in_kilonewtons(folder):
    """For 1 s, a series pushes a falling anchor north, and an FMU pushes it east with 3 kN."""
    system = free_fall(stop_time=1.0, step=0.001)
    system.add("W", other_fmu(folder, "kN", "kN", also=[X86_64]), {"u": 3})
    system.connect("Anc.Force", [Series([0, 1], [0, 4e3], "linear"), "W.y", 0])
    return system


def velocity_after_the_push():
    mass = simulate(free_fall(stop_time=0.1)).calculated["Anc.Mass"]
    return pytest.approx(np.array([2e3, 3e3]) / mass, rel=0.005)


@needs_omsimulator
def test_the_default_export_of_the_drop_runs_in_omsimulator(drop, tmp_path):
    options = ["--platform", X86_64.name] * ("OMSIMULATOR" in os.environ)
    assert main(["export", "torpedo-drop", "--out", str(tmp_path / "drop.ssp"), *options]) == 0
    found = in_omsimulator(tmp_path / "drop.ssp")
    assert [found["Anc.TipDepth"], found["Anc.ImpactSpeed"]] == drop


@needs_omsimulator
def test_omsimulator_plays_a_series_and_converts_kilonewtons(tmp_path):
    plan = plan_export(pushed_in_kilonewtons(tmp_path), platforms=[X86_64])
    write_ssp(plan, tmp_path / "pushed.ssp")
    found = in_omsimulator(tmp_path / "pushed.ssp")
    assert [found["Anc.Velocity[1]"], found["Anc.Velocity[2]"]] == velocity_after_the_push()


@needs("libcosimpy")
def test_libcosim_plays_a_series_and_converts_kilonewtons(tmp_path):
    plan = plan_export(pushed_in_kilonewtons(tmp_path), platforms=[X86_64])
    write_osp(plan, tmp_path / "osp.xml")
    found = in_libcosim(tmp_path / "osp.xml", plan, 1000, "Anc", "Velocity[1]", "Velocity[2]")
    assert found == velocity_after_the_push()


@needs("libcosimpy")
@pytest.mark.parametrize(("name", "write"), [("osp.xml", write_osp), ("drop.ssp", write_ssp)])
def test_the_drop_gives_the_same_result_in_libcosim(name, write, drop, tmp_path):
    plan = plan_export(load("torpedo-drop"), platforms=[X86_64])
    write(plan, tmp_path / name)
    steps = round(7 / plan.step)
    assert in_libcosim(tmp_path / name, plan, steps, "Anc", "TipDepth", "ImpactSpeed") == drop


def in_pyfmi(system, folder, stop_time, error_controlled, *names):
    plan = plan_export(system, platforms=[X86_64])
    write_osp(plan, folder / "osp.xml")
    code = """
        from pyfmi import Master, load_fmu

        wires, error_controlled, stop_time, names = json.loads(sys.argv[1])
        fmus = {name: load_fmu(f"{name}.fmu") for name in ("Env", "Anc", "C")}
        master = Master(list(fmus.values()), [(fmus[a], x, fmus[b], y) for a, x, b, y in wires])
        options = master.simulate_options()
        options["step_size"], options["error_controlled"] = 0.005, error_controlled
        options["filter"] = dict.fromkeys(fmus.values(), "TipDepth")
        master.simulate(final_time=stop_time, options=options)
        found = [float(fmus[fmu].get(name)[0]) for fmu, name in (key.split(".") for key in names)]
    """
    wires = [(*source, *target) for target, source in plan.wires.items()]
    return in_other_python(code, folder, json.dumps([wires, error_controlled, stop_time, names]))


@needs("pyfmi")
def test_the_drop_gives_the_same_result_in_pyfmi(drop, tmp_path):
    names = "Anc.TipDepth", "Anc.ImpactSpeed"
    assert in_pyfmi(load("torpedo-drop"), tmp_path, 7.0, False, *names) == drop


@needs("pyfmi")
def test_pyfmis_error_control_gets_through_the_release(tmp_path):
    result = simulate(load("torpedo-drop"))
    expected = np.interp(0.25, result.time, result["Anc.Velocity[3]"])
    found = in_pyfmi(load("torpedo-drop"), tmp_path, 0.25, True, "Anc.Velocity[3]")
    assert found == pytest.approx([expected], rel=1e-3)


@pytest.fixture(scope="module", params=["Cable", "Mooring"])
def light_rod(request):
    """A system whose peak tension needs the body's mobility in the first step, and that peak."""
    system = rod_on_a_wire(request.param, 1e3)
    return system, pytest.approx(simulate(system).final["C.MaxTension"], rel=0.005)


@needs_omsimulator
def test_omsimulator_gives_a_line_its_mobility_for_the_first_step(light_rod, tmp_path):
    system, peak = light_rod
    write_ssp(plan_export(system, platforms=[X86_64]), tmp_path / "rod.ssp")
    assert in_omsimulator(tmp_path / "rod.ssp")["C.MaxTension"] == peak


@needs("libcosimpy")
@pytest.mark.parametrize(("name", "write"), [("osp.xml", write_osp), ("rod.ssp", write_ssp)])
def test_libcosim_gives_a_line_its_mobility_for_the_first_step(name, write, light_rod, tmp_path):
    system, peak = light_rod
    plan = plan_export(system, platforms=[X86_64])
    write(plan, tmp_path / name)
    steps = round(plan.stop_time / plan.step)
    assert in_libcosim(tmp_path / name, plan, steps, "C", "MaxTension") == [peak]


@needs("pyfmi")
def test_pyfmi_gives_a_line_its_mobility_for_the_first_step(light_rod, tmp_path):
    system, peak = light_rod
    assert in_pyfmi(system, tmp_path, system.stop_time, False, "C.MaxTension") == [peak]
