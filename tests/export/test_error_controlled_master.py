"""The coupled drop under a master that compares each step with two half steps, as PyFMI's does."""

import fmpy
import numpy as np
import pytest
from fmpy.fmi2 import FMU2Slave

from torpedo_fmu import load, simulate
from torpedo_fmu.export.plan import plan_export

TOLERANCE = 1e-4  # This is PyFMI's default, both absolute and relative.


class JacobiMaster:
    def __init__(self, plan, folder):
        """Start the FMUs. Like PyFMI's, this master exchanges once in initialisation mode."""
        self.fmus, self.wires = {}, {}
        for name, part in plan.parts.items():
            (folder / part.file_name).write_bytes(part.content)
            unpacked = fmpy.extract(folder / part.file_name, folder / name)
            guid = fmpy.read_model_description(unpacked, validate=False).guid
            slave = FMU2Slave(guid=guid, unzipDirectory=unpacked, modelIdentifier=part.model.name)
            slave.instantiate()
            slave.setupExperiment(startTime=0.0)
            slave.enterInitializationMode()
            self.fmus[name] = slave
        for target, source in plan.wires.items():
            pair = self.wires.setdefault((source.component, target.component), ([], []))
            for references, (name, scalar) in zip(pair, (source, target), strict=True):
                references.append(plan.parts[name].model.references[scalar])
        self.exchange()
        for slave in self.fmus.values():
            slave.exitInitializationMode()

    def exchange(self):
        """Read every output, then set every input, and return those values."""
        values = [self.fmus[a].getReal(outputs) for (a, _), (outputs, _) in self.wires.items()]
        for ((_, b), (_, inputs)), found in zip(self.wires.items(), values, strict=True):
            self.fmus[b].setReal(inputs, found)
        return np.concatenate(values)

    def step(self, time, duration):
        """Step every FMU, exchange, and return the values that were exchanged."""
        for slave in self.fmus.values():
            slave.doStep(time, duration)
        return self.exchange()

    def try_step(self, time, duration):
        """Take two half steps if they agree with a whole one, and return the relative error."""
        states = [(slave, slave.getFMUstate()) for slave in self.fmus.values()]
        whole = self.step(time, duration)
        for slave, state in states:
            slave.setFMUstate(state)
        self.step(time, duration / 2)
        halves = self.step(time + duration / 2, duration / 2)
        error = np.sqrt(np.mean(abs(halves - whole) / (TOLERANCE * (1 + abs(halves)))))
        for slave, state in states:
            if error > 1:
                slave.setFMUstate(state)
            slave.freeFMUstate(state)
        return error


def test_the_outputs_converge_as_the_step_shrinks_so_the_master_gets_through(tmp_path):
    """In its first 0.2 s, the line's force on the anchor passes through zero several times."""
    system, time, step, stop = load("torpedo-drop"), 0.0, 0.01, 0.2
    plan = plan_export(system)
    master = JacobiMaster(plan, tmp_path)
    while time < stop:
        assert step > 1e-7, f"the step collapsed at t = {time} s"
        step = min(step, stop - time + 1e-6)
        error = master.try_step(time, step)
        time += step * (error <= 1)
        step *= np.clip(0.9 / np.sqrt(error + 1e-9), 0.2, 6)
    result = simulate(system)
    expected = np.interp(time, result.time, result["Anc.Velocity[3]"])
    (found,) = master.fmus["Anc"].getReal([plan.parts["Anc"].model.references["Velocity[3]"]])
    assert found == pytest.approx(expected, rel=1e-3)
