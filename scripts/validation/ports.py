"""Position, velocity and force alone against all the ports, under a fixed-step Jacobi master.

Each seeded case hangs a body of 1 to 200 t on 20 to 400 m of wire, in air or in water.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fmpy.fmi1 import FMICallException

from bare_fmu import BareFmu

from .comparison import Findings, Row

CASES, CYCLES = 50, 12
PHASES, REFERENCE_PHASE = (0.1, 0.2), 0.025  # of the body's vibration, in one step [rad]
FIRST_PEAK = 8.0  # is over by this phase [rad]
LIMIT = 2.0  # [%]
GRAVITY = 9.80665
# The range of the line's first stretch, over that which the body's weight in air gives it.
STARTS = {"Hanging": (0.75, 0.75), "Sudden load": (0.0, 0.0), "Snap": (-3.0, -0.3)}
TO_LINE = {"Position": "PositionB", "Velocity": "VelocityB"}
TO_BODY = {"Force": "ForceB"}
MORE_TO_LINE = {"Mobility": "MobilityB", "FreeAcceleration": "FreeAccelerationB"}
MORE_TO_BODY = {"ForceOffset": "ForceOffsetB", "ForceRate": "ForceRateB"}


class Case(NamedTuple):
    body: dict[str, object]
    line: dict[str, object]
    frequency: float  # of the body on the line [rad/s]


def hanging_body(number: int, start: str) -> Case:
    """Make one of the cases.

    Args:
        number: Which, from 0.
        start: One of `STARTS`.
    """
    random = np.random.default_rng([20270102, number])
    mass, length, strain = 10 ** random.uniform([3, 1.3, -3.3], [5.3, 2.6, -2.3])
    stiffness, top = mass * GRAVITY / strain, (10.0, -2000.0)[number % 2]
    per_metre, size = stiffness / 2e7, (mass / 6000) ** (1 / 3)
    end = (0, 0, top + length * (1 + strain * random.uniform(*STARTS[start])))
    body = {"GivenMass": mass, "ShankLength": 5 * size, "ShankDiameter": size / 2, "FlukeCount": 0}
    line = {"cableLength": length, "axialStiffness": stiffness, "cableWeight": per_metre}
    line |= {"diameter": math.sqrt(per_metre / 4700), "PositionA": (0, 0, top), "PositionB": end}
    frequency = math.sqrt(stiffness / length / (mass + per_metre * length / 3))
    return Case(body | {"InitialPosition": end}, line, frequency)


def peaks(case: Case, phase: float, all_ports: bool) -> np.ndarray:
    """Return the line's `MaxTension` after the first peak, and at the end.

    Args:
        case: The body and its line.
        phase: Of its vibration, in one step [rad].
        all_ports: Whether to wire the coupling ports too.
    """
    to_line, to_body, found = TO_LINE, TO_BODY, []
    if all_ports:
        to_line, to_body = to_line | MORE_TO_LINE, to_body | MORE_TO_BODY
    with BareFmu("TorpedoAnchor", case.body) as body:
        first = {port: body[output] for output, port in to_line.items()}
        with BareFmu("Cable", case.line | first) as line:
            for _ in range(round(2 * math.pi * CYCLES / phase)):
                for output, port in to_line.items():
                    line[port] = body[output]
                for port, output in to_body.items():
                    body[port] = line[output]
                body.step(phase / case.frequency)
                line.step(phase / case.frequency)
                found.append(line["MaxTension"])
    return np.array([found[round(FIRST_PEAK / phase)], found[-1]])


def compare(reference: Path) -> Findings:
    """Run the study, which takes about two minutes.

    Args:
        reference: The folder of other people's data, of which it needs none.
    """
    findings = Findings()
    for start in STARTS:
        cases = [hanging_body(number, start) for number in range(CASES)]
        expected = [peaks(case, REFERENCE_PHASE, all_ports=True) for case in cases]
        for phase in PHASES:
            errors, name = [], f"{start}, at a phase of {phase} a step"
            for case, true in zip(cases, expected, strict=True):
                try:
                    errors.append(100 * abs(peaks(case, phase, all_ports=False) / true - 1))
                except FMICallException:
                    continue
            first, highest = np.max(errors, axis=0)
            findings.rows += [
                Row(f"{name}: worst first peak", "%", first, None, LIMIT),
                Row(f"{name}: worst highest peak", "%", highest, None, LIMIT),
                Row(f"{name}: runs that stop", "", CASES - len(errors), None),
            ]
    return findings
