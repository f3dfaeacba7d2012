"""Small systems, and stand-ins for other makers' FMUs, to test the master and the readers."""

import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np

from mooring_rig import coupled, fixed, line, network
from torpedo_fmu import Series, System
from torpedo_fmu.packaging.platforms import host_platform
from torpedo_fmu.packaging.wrapper import wrapper_binary

GRAVITY = 9.81
SEA = '<Lib SimObject="Environment" Name="Env"/>'
ANCHOR = '<Lib SimObject="TorpedoAnchor" Name="Anc"/>'
CABLE = '<Lib SimObject="Cable" Name="C" cableLength="100" numElements="10" diameter="0.02"/>'


def xml(objects=SEA + ANCHOR + CABLE, connections="", start="", end=1, step=0.01):
    return f"""<Contents>
      <OBJECTS>{objects}</OBJECTS>
      <INTERCONNECTIONS><Connection {connections}/></INTERCONNECTIONS>
      <INITIALIZATION><InitialCondition {start}/></INITIALIZATION>
      <SIMULATION>
        <Timing TStart="0" TEnd="{end}"/><Integrator><StepControl StepMax="{step}"/></Integrator>
      </SIMULATION>
    </Contents>"""


def free_fall(**timing):
    """An anchor so high in the air that it falls freely throughout the run."""
    system = System(**timing)
    system.add("Env", "Environment")
    system.add("Anc", "TorpedoAnchor", {"InitialPosition": (0, 0, -1e7)})
    return system


def hanging(mass, stiffness, step, duration=16.0):
    """A rod on 100 m of line whose top starts abruptly to heave. Only Force is wired back."""
    length = (100 * mass / 7850 / (np.pi / 4)) ** (1 / 3)
    system = System(stop_time=duration, step=step)
    system.add("Env", "Environment", {"Bathymetry.Depth": 2000})
    rod = {"ShankLength": length, "ShankDiameter": length / 10, "FlukeCount": 0}
    depth = 110 + 100 * mass * 8.5 / stiffness
    system.add("Anc", "TorpedoAnchor", {**rod, "InitialPosition": (0, 0, depth)})
    line = {"numElements": 20, "axialStiffness": stiffness, "diameter": (stiffness / 7e10) ** 0.5}
    system.add("C", "Cable", line)
    times = np.arange(0, duration + 0.01, 0.05)
    system.connect("C.PositionA", [0, 0, Series(times, 10.5 - 0.5 * np.cos(times * np.pi / 4))])
    system.connect("C.PositionB", "Anc.Position")
    system.connect("C.VelocityB", "Anc.Velocity")
    system.connect("Anc.Force", "C.ForceB")
    return system


def rod_on_a_wire(model, mass, speed=0.0):
    """A rod under water, at the end of 30 m of wire that is just taut and takes its weight."""
    length = (100 * mass / 7850 / (np.pi / 4)) ** (1 / 3)
    system = System(stop_time=1.5, step=0.005)
    system.add("Env", "Environment")
    rod = {"ShankLength": length, "ShankDiameter": length / 10, "FlukeCount": 0}
    start = {"InitialPosition": (0, 0, 40), "InitialVelocity": (speed, 0, 0)}
    system.add("Anc", "TorpedoAnchor", rod | start)
    wire = {"axialStiffness": 7e8, "diameter": 0.1}
    if model == "Cable":
        system.add("C", model, wire | {"cableLength": 30, "PositionA": (0, 0, 10)})
    else:
        points = [fixed(0, 0, 10), coupled(0, 0, 40)]
        system.add("C", model, network(points, [line(1, 2, 30)]) | {"LineType": [wire]})
    end = "C.{}B" if model == "Cable" else "C.Point[2].{}"
    system.connect(end.format("Position"), "Anc.PadeyePosition")
    system.connect("Anc.Force", end.format("Force"))
    return system


_RIG = """
from pythonfmu import Boolean, Fmi2Causality as C, Fmi2Slave, Fmi2Variability as V, Integer, Real

class Rig(Fmi2Slave):
    '''A weight that moves up and down, a winch that runs while it is on, and a step counter.'''

    def __init__(self, **arguments):
        super().__init__(**arguments)
        self.mass, self.speed, self.fault, self.start = 1.0, 0.0, 0, 0.0
        self.force, self.on, self.gear = 0.0, False, 1
        self.travel, self.rate, self.length, self.steps, self.late = 0.0, 0.0, 0.0, 0, False
        self.shortest = 1e9
        for name in ("mass", "speed", "start"):
            self.register_variable(Real(name, causality=C.parameter, variability=V.fixed))
        self.register_variable(Integer("fault", causality=C.parameter, variability=V.fixed))
        self.register_variable(Real("force", causality=C.input))
        self.register_variable(Boolean("on", causality=C.input, variability=V.discrete))
        self.register_variable(Integer("gear", causality=C.input, variability=V.discrete))
        for name in ("travel", "rate", "length", "shortest"):
            self.register_variable(Real(name, causality=C.output))
        self.register_variable(Integer("steps", causality=C.output, variability=V.discrete))
        self.register_variable(Boolean("late", causality=C.output, variability=V.discrete))
        depth = lambda: self.start + self.travel
        self.register_variable(Real("depth", causality=C.output, getter=depth, setter=bool))

    def do_step(self, time, step):
        if time > 0.495 and self.fault == 1:
            raise RuntimeError("the drum has seized")
        if time > 0.495 and self.fault == 2:
            return False
        if time > 0.495 and self.fault == 3:
            self.length = float("nan")
        acceleration = 9.81 + self.force / self.mass
        self.travel += step * (self.rate + 0.5 * step * acceleration)
        self.rate += step * acceleration
        self.length += step * self.speed * self.gear * self.on
        self.steps, self.late = self.steps + 1, time + step > 0.5001
        self.shortest = min(self.shortest, step)
        return True
"""


def build_rigs(folder: Path) -> dict[str, Path]:
    """Build one plain PythonFMU three ways: with rollback, without it, and with fixed steps."""
    (folder / "rig.py").write_text(_RIG)
    command = [sys.executable, "-m", "pythonfmu", "build", "-f", "rig.py"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    platform, built = host_platform(), {}
    capabilities = {
        "rollback": ("true", "true"),
        "no_rollback": ("false", "true"),
        "fixed_step": ("false", "false"),
    }
    for name, (rolls_back, varies_step) in capabilities.items():
        built[name] = folder / f"{name} rigå.fmu"
        with zipfile.ZipFile(folder / "Rig.fmu") as old, zipfile.ZipFile(built[name], "w") as new:
            for entry in old.namelist():
                if entry.startswith("resources"):
                    new.writestr(entry, old.read(entry))
            description = old.read("modelDescription.xml").decode()
            for flag, stock, value in (
                ("canGetAndSetFMUstate", "false", rolls_back),
                ("canHandleVariableCommunicationStepSize", "true", varies_step),
            ):
                assert f'{flag}="{stock}"' in description
                description = description.replace(f'{flag}="{stock}"', f'{flag}="{value}"')
            new.writestr("modelDescription.xml", description)
            new.write(wrapper_binary(), f"binaries/{platform.folder}/Rig{platform.suffix}")
    return built
