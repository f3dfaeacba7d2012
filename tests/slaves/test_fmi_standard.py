"""Points of the text of FMI 2.0.5 that the schema and the validators do not check."""

import ctypes
import math
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import fmpy
import numpy as np
import pytest
from fmpy.fmi1 import FMICallException
from fmpy.fmi2 import (
    FMU2Slave,
    defaultCallbacks,
    fmi2CallbackFunctions,
    fmi2LastSuccessfulTime,
    fmi2StepFinishedTYPE,
)

from fmu_trials import built, each_build, instantiated, started
from torpedo_fmu.slaves import find_model

STATES = ("Position", "Velocity", "Quater", "Omega")


def description(model, standalone):
    return fmpy.read_model_description(built(model, standalone).file, validate=False)


@each_build
def test_an_fmu_carries_its_licences_and_needs_no_tool(standalone):
    with zipfile.ZipFile(built("Cable", standalone).file) as archive:
        names = [name for name in archive.namelist() if name.startswith("documentation/licenses/")]
        texts = {Path(name).name: archive.read(name).decode() for name in names}
    assert (Path(__file__).parents[2] / "LICENSE").read_text() in texts["license.txt"]
    assert "2-Clause BSD" in texts["fmi.txt"] and "SUCH DAMAGE" in texts["fmi.txt"]
    theirs = distribution("pythonfmu").read_text("licenses/LICENSE")
    assert texts.get("pythonfmu.txt") == (None if standalone else theirs)
    assert not description("Cable", standalone).coSimulation.needsExecutionTool


@each_build
def test_a_wrong_guid_and_a_step_past_the_stop_time_are_errors(standalone, capsys):
    with pytest.raises(Exception, match="Failed to instantiate"):
        instantiated("Environment", standalone, guid=built("Environment", standalone).guid + "0")
    slave = instantiated("Environment", standalone)
    slave.setupExperiment(startTime=2.0, stopTime=3.0)
    slave.enterInitializationMode()
    slave.exitInitializationMode()
    assert slave.getRealStatus(fmi2LastSuccessfulTime) == 2.0
    for step, cause in ((1.5, "would pass the experiment's stop time"), (-1.0, "finite time")):
        with pytest.raises(FMICallException) as failure:
            slave.doStep(2.0, step)
        assert failure.value.status == 3  # fmi2Error, since fmi2Fatal would end every instance
        assert cause in capsys.readouterr().out
    slave.freeInstance()


@each_build
def test_the_callbacks_are_copied_and_each_finished_step_is_signalled(standalone, capsys):
    fmu, finished = built("Environment", standalone), []
    callbacks = fmi2CallbackFunctions.from_buffer_copy(defaultCallbacks)
    callbacks.stepFinished = signal = fmi2StepFinishedTYPE(lambda _, state: finished.append(state))
    slave = FMU2Slave(guid=fmu.guid, unzipDirectory=str(fmu.folder), modelIdentifier="Environment")
    slave.instantiate(callbacks=callbacks)
    ctypes.memset(ctypes.byref(callbacks), 0, ctypes.sizeof(callbacks))
    slave.enterInitializationMode()
    slave.exitInitializationMode()
    slave.doStep(0.0, 1.0)
    with pytest.raises(FMICallException):
        slave.doStep(0.0, 1.0)
    assert signal and finished == [0] and "must start at this time" in capsys.readouterr().out
    slave.freeInstance()


@each_build
def test_a_state_can_be_saved_over_an_earlier_one(standalone):
    with started("Environment", standalone) as fmu:
        state = fmu.slave.getFMUstate()
        fmu.step(1.0)
        fmu.slave.fmi2GetFMUstate(fmu.slave.component, ctypes.byref(state))
        fmu.step(1.0)
        fmu.slave.setFMUstate(state)
        assert fmu.slave.getRealStatus(fmi2LastSuccessfulTime) == 1.0
        fmu.slave.freeFMUstate(state)
        assert state.value is None
        with pytest.raises(FMICallException):
            fmu.slave.setFMUstate(state)


@each_build
def test_the_derivatives_match_differences_of_fresh_starts(standalone):
    names = ("der(Velocity)", "der(Omega)", "PadeyeVelocity", "TipDepth", "WaterForce")
    offset = {"PadeyeOrigin": 3}
    with started("TorpedoAnchor", standalone, offset) as fmu:
        results = [reference for name in names for reference in fmu.references(name)]
        for known, setting, start, change in [
            ("Position[3]", "InitialPosition[3]", 20.0, 1e-2),
            ("Velocity[1]", "InitialVelocity[1]", 2.0, 1e-4),
            ("Omega[2]", "InitialOmega[2]", 0.3, 1e-5),
            ("Force[1]", "Force[1]", 0.0, 1.0),
        ]:
            sides = []
            for value in (start + change, start - change):
                with started("TorpedoAnchor", standalone, offset | {setting: value}) as moved:
                    sides.append(np.array(moved.slave.getReal(results)))
            expected = (sides[0] - sides[1]) / (2 * change)
            if known == "Force[1]":
                expected[6:] = 0  # No output follows an input without a step.
            found = fmu.slave.getDirectionalDerivative(results, fmu.references(known), [1.0])
            assert abs(expected[:6]).max() > 0
            np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-9)
        with pytest.raises(FMICallException):
            fmu.slave.getDirectionalDerivative(results, fmu.references("MaterialRho"), [1.0])


@each_build
def test_tip_depth_and_tilt_have_the_derivatives_of_their_geometry(standalone):
    half = 0.15  # Half the tilt, in rad.
    values = {"InitialQuater": (math.cos(half), math.sin(half)), "SeabedSlope": (0.0, 0.0)}
    with started("TorpedoAnchor", standalone, values | {"SeabedDepth": 500}) as fmu:
        derivative, named = fmu.slave.getDirectionalDerivative, fmu.references
        before = fmu.slave.serializeFMUstate(fmu.slave.getFMUstate())
        moved = derivative(named("Position") + named("TipDepth"), named("Position"), [1, 2, 3])
        assert moved == pytest.approx([1, 2, 3, 3])
        turn = [-0.5 * math.sin(half), 0.5 * math.cos(half), 0, 0]  # per radian of tilt
        turned = derivative(named("Tilt") + named("TipDepth"), named("Quater"), turn)
        assert turned == pytest.approx([1, -fmu["CentreOfMass"] * math.sin(2 * half)], rel=1e-6)
        assert fmu.slave.serializeFMUstate(fmu.slave.getFMUstate()) == before


@each_build
def test_each_output_declares_the_states_that_it_follows(standalone):
    found = description("TorpedoAnchor", standalone)
    unknowns = [u for u in (*found.outputs, *found.derivatives) if u.variable.type == "Real"]
    references = [unknown.variable.valueReference for unknown in unknowns]
    knowns = [v for v in found.modelVariables if v.causality == "input" and v.type == "Real"]
    knowns += [unknown.variable.derivative for unknown in found.derivatives]
    assert {v.name.partition("[")[0] for v in knowns} >= set(STATES)
    followed = set()
    with started("TorpedoAnchor", standalone) as fmu:
        for known in knowns:
            changes = fmu.slave.getDirectionalDerivative(references, [known.valueReference], [1])
            for index in np.flatnonzero(changes):
                assert known in unknowns[index].dependencies
                followed.add((unknowns[index].variable.name, known.name))
    assert ("TipDepth", "Position[3]") in followed


@each_build
def test_during_initialisation_a_parameter_is_a_known(standalone):
    slave, known = instantiated("TorpedoAnchor", standalone), find_model("TorpedoAnchor").references
    slave.enterInitializationMode()
    results = [known["Mass"], known["WeightForce[3]"]]
    (volume,) = slave.getReal([known["DisplacedVolume"]])
    found = slave.getDirectionalDerivative(results, [known["MaterialRho"]], [1.0])
    assert found == pytest.approx([volume, 9.81 * volume])
    slave.freeInstance()
