"""Prescribed motion of an end or a winch is followed, and is not taken for a body's."""

import numpy as np
import pytest

from anchor_rig import FINNED, anchor
from bare_fmu import BareFmu
from line_tools import follow, plain_line, wet_weight
from three_ports import MASS, THREE_PORTS, pulls, wire


@pytest.mark.parametrize("slack", [-0.1, 0, 0.05])
@pytest.mark.parametrize("phase", [0, 1, np.pi / 2])
def test_a_driven_end_is_sent_the_true_force_through_snaps(slack, phase):
    frequencies = np.array([9.0, 14.0, 23.0])

    def position(time):
        return 0, 0, 100 - slack + 0.02 * (np.cos(phase) - np.cos(frequencies * time + phase)).sum()

    def velocity(time):
        return 0, 0, 0.02 * (frequencies * np.sin(frequencies * time + phase)).sum()

    start = {"PositionB": position(0), "VelocityB": velocity(0)}
    with BareFmu("Cable", plain_line(100, 5, **start)) as cable:
        for step in range(400):
            cable["PositionB"], cable["VelocityB"] = position(0.01 * step), velocity(0.01 * step)
            cable.step(0.01)
            assert np.linalg.norm(cable["ForceB"]) == pytest.approx(cable["TensionB"])


@pytest.mark.parametrize("step", [0.01, 0.1])
@pytest.mark.parametrize("kind", ["steady", "ramped", "irregular", "noisy"])
def test_prescribed_motion_never_stops_a_taut_line(kind, step):
    random = np.random.default_rng(1)
    count = 30 if kind == "irregular" else 1
    frequencies = random.normal(0.08, 0.008, count) / step
    phases, ramp = random.uniform(0, 2 * np.pi, count), (2500 if kind == "ramped" else 200) * step

    def heave(time):
        return 0.1 * min(time / ramp, 1) * np.sin(frequencies * time + phases).sum() / count**0.5

    def velocity(time):
        noise = random.normal(0, 0.01) if kind == "noisy" else 0
        return 0, 0, (heave(time + 1e-6) - heave(time)) * 1e6 + noise

    with BareFmu("Cable", plain_line(100, 5, PositionB=(0, 0, 101))) as cable:
        _, tensions = follow(
            cable, 4000 * step, step, "TensionA",
            PositionA=lambda time: (0, 0, heave(time)), VelocityA=velocity,
        )  # fmt: skip
    assert tensions.mean() == pytest.approx(1e6 + 50 * wet_weight(), rel=0.02)


def test_a_sudden_sine_on_an_undamped_spring_is_not_taken_for_a_body():
    """Its force and acceleration are in step, as a body's are, from the first moment."""
    values = plain_line(100, 1, mass=1, dampingRatio=0.01, PositionB=(0, 0, 101))
    with BareFmu("Cable", values) as cable:
        _, tensions = follow(
            cable, 10, 0.01, "TensionB",
            PositionA=lambda time: (0, 0, 0.1 * np.sin(2 * np.pi * time)),
            VelocityA=lambda time: (0, 0, 0.2 * np.pi * np.cos(2 * np.pi * time)),
        )  # fmt: skip
    assert np.ptp(tensions[-100:]) == pytest.approx(2e5, rel=0.01)


SEEN_LATE = pytest.mark.xfail(reason="each corner of a ramp of five steps is seen two steps late")


@pytest.mark.parametrize("step", [0.005, 0.01, pytest.param(0.02, marks=SEEN_LATE)])
def test_a_winch_that_starts_briskly_is_followed_and_not_caught_up_with(step):
    """A mass on a spring, whose top gains a speed in a ramp."""
    speed, ramp = 0.5, 0.1
    values, frequency, weight = wire(100, 0)
    swing = MASS * speed / ramp * 2 * np.sin(frequency * ramp / 2)
    start, found = {"InitialPosition": values["PositionB"], "PadeyeOrigin": 1}, []
    with anchor(FINNED, start) as body, BareFmu("Cable", values) as cable:
        while cable.time < 1.5:
            cable["RetractedSpeedA"] = speed * np.clip((cable.time - 0.5) / ramp, 0, 1)
            found.extend(pulls(body, cable, THREE_PORTS, step, step))
    assert max(found) == pytest.approx(weight + swing, rel=0.02)
