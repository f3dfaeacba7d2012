"""Position, velocity and force alone, under a master that steps all FMUs from the same inputs."""

import re

import numpy as np
import pytest
from fmpy.fmi1 import FMICallException

from anchor_rig import FINNED, anchor
from bare_fmu import BareFmu
from line_tools import G, plain_line
from mooring_rig import PLAIN, MooringKernels, coupled, fixed, line, network
from three_ports import MASS, STIFFNESS, THREE_PORTS, TOP, pulls, wire
from torpedo_fmu import load, simulate
from torpedo_fmu.cosim.master import initial_values
from torpedo_fmu.slaves.block import ModelError
from validation.ports import hanging_body, peaks


def hang(values, step, duration):
    start = {"InitialPosition": values["PositionB"], "PadeyeOrigin": 1}
    with anchor(FINNED, start) as body, BareFmu("Cable", values) as cable:
        return pulls(body, cable, THREE_PORTS, step, duration)


class HeldForceMass(dict):
    """Another maker's body: a point mass that holds the force through each step."""

    def step(self, duration):
        gain = (self["Force"] / MASS + (0, 0, G)) * duration
        self["Position"] = self["Position"] + (self["Velocity"] + gain / 2) * duration
        self["Velocity"] = self["Velocity"] + gain


def named_step(message):
    return float(re.search(r"creating energy: use a communication step of (\S+) s", message)[1])


@pytest.mark.parametrize("length", [30, 100])
@pytest.mark.parametrize("phase", [0.005, 0.1, 0.2])
def test_the_anchor_rings_on_its_wire_without_gaining_energy(length, phase):
    values, frequency, peak = wire(length)
    found = hang(values, phase / frequency, min(20, 4000 * phase / frequency))
    assert found.max() == pytest.approx(peak, rel=0.02)
    first, *_, last = np.array_split(found, 3)
    assert np.ptp(last) < np.ptp(first)


@pytest.mark.parametrize(("length", "line_mass"), [(400, 34), (400, 200)])
@pytest.mark.parametrize("phase", [0.15, 0.2])
def test_a_line_as_heavy_as_the_anchor_runs_and_its_own_vibration_dies(length, line_mass, phase):
    values, frequency, _ = wire(length, 0.1, line_mass)
    found = hang(values, phase / frequency, 120 / frequency)
    assert found.max() == pytest.approx(MASS * G + 0.1 * STIFFNESS / length, rel=0.02)
    first, *_, last = np.array_split(np.abs(np.diff(found, 2)), 4)
    assert last.max() < first.max()


def let_fall(fall, elements=30):
    """80 t falls onto 30 m of wire, by this many times the stretch that its weight gives.

    The closed form has no wave along the wire, which this number of elements damps.
    """
    stretch = MASS * G * 30 / STIFFNESS
    values, frequency, _ = wire(30, -(1 + fall) * stretch)
    return values | {"numElements": elements}, frequency, MASS * G * (1 + np.sqrt(1 + 2 * fall))


@pytest.mark.parametrize("fall", [0, 3, 10])
@pytest.mark.parametrize("phase", [0.1, 0.2])
def test_a_snap_peaks_within_2_percent_of_the_closed_form(fall, phase):
    values, frequency, peak = let_fall(fall)
    found = hang(values, phase / frequency, 12 / frequency)
    assert found.max() == pytest.approx(peak, rel=0.02)


@pytest.mark.parametrize("fall", [0, 3, 10])
@pytest.mark.parametrize("phase", [0.1, 0.2])
def test_a_snap_on_the_lines_own_mesh_peaks_within_2_percent_of_that_at_a_tiny_step(fall, phase):
    values, frequency, _ = let_fall(fall, elements=0)
    found, expected = (hang(values, step / frequency, 12 / frequency) for step in (phase, 0.005))
    assert found.max() == pytest.approx(expected.max(), rel=0.02)


def snap_peak(length, line_mass, fall, phase, depth, release, all_ports):
    """80 t is held for `release` rad, and then falls by `fall` static stretches onto a line."""
    frequency = wire(length, 0, line_mass)[1]
    ends = {"PositionA": (0, 0, depth)}
    ends["PositionB"] = 0, 0, depth + length * (1 - fall * MASS * G / STIFFNESS)
    start = {"InitialPosition": ends["PositionB"], "PadeyeOrigin": 1}
    ports = THREE_PORTS[:2] + [("Mobility", "MobilityB"), ("FreeAcceleration", "FreeAccelerationB")]
    with anchor(FINNED, start, ReleaseTime=release / frequency) as body:
        first = {port: body[output] for output, port in ports[2:] if all_ports}
        with BareFmu("Cable", plain_line(length, 0, line_mass, STIFFNESS, **ends | first)) as cable:
            for _ in range(round((release + 7) / phase)):
                if all_ports:
                    body["ForceOffset"], body["ForceRate"] = (
                        cable["ForceOffsetB"],
                        cable["ForceRateB"],
                    )
                wired = [*ports[: 4 if all_ports else 2], THREE_PORTS[2]]
                pulls(body, cable, wired, phase / frequency, phase / frequency)
            return cable["MaxTension"]


@pytest.mark.parametrize(("length", "line_mass"), [(100, 34), (400, 34)])
@pytest.mark.parametrize("fall", [0, 1, 3])
@pytest.mark.parametrize("depth", [TOP, 10], ids=["in air", "in water"])
@pytest.mark.parametrize("release", [0, 2])
def test_a_snap_that_rings_along_the_line_peaks_as_with_all_the_ports(
    length, line_mass, fall, depth, release
):
    """A wave goes up and down these lines in two to four steps."""
    expected = snap_peak(length, line_mass, fall, 0.025, depth, release, all_ports=True)
    found = snap_peak(length, line_mass, fall, 0.2, depth, release, all_ports=False)
    assert found == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("steps", [[5, 15], [2, 10], [10, 10, 1], [10] * 9 + [0.01, 9.99]])
@pytest.mark.parametrize("all_ports", [False, True])
def test_uneven_steps_create_no_energy(steps, all_ports):
    values, _, peak = wire(100, 0.08)
    start = {"InitialPosition": values["PositionB"], "PadeyeOrigin": 1}
    found = []
    with anchor(FINNED, start) as body, BareFmu("Cable", values | {"numElements": 20}) as cable:
        for step in np.resize(steps, 1500) / 1000:
            if all_ports:
                cable["MobilityB"] = body["Mobility"]
                cable["FreeAccelerationB"] = body["FreeAcceleration"]
                body["ForceOffset"], body["ForceRate"] = cable["ForceOffsetB"], cable["ForceRateB"]
            found.extend(pulls(body, cable, THREE_PORTS, float(step), step))
    assert max(found) == pytest.approx(peak, rel=0.02)


@pytest.mark.parametrize(("delay", "line_steps"), [(1, 1), (0, 5)])
def test_a_late_force_or_a_stale_motion_is_stopped(delay, line_steps):
    values, _, peak = wire(100, 0.03)
    start = {"InitialPosition": values["PositionB"], "PadeyeOrigin": 1}
    with anchor(FINNED, start) as body, BareFmu("Cable", values) as cable:
        forces = [cable["ForceB"]]

        def exchange_and_step():
            forces.append(cable["ForceB"])
            cable["PositionB"], cable["VelocityB"] = body["Position"], body["Velocity"]
            body["Force"] = forces[-1 - delay]
            body.step(0.01)
            for _ in range(line_steps):
                cable.step(0.01 / line_steps)

        with pytest.raises(FMICallException):
            for _ in range(1000):
                exchange_and_step()
    assert np.abs(forces).max() < 1.2 * peak


def test_a_body_that_bounces_in_air_gains_no_energy_from_changes_of_mesh():
    for number in (1, 3, 5, 7, 9):
        first, highest = peaks(hanging_body(number, "Snap"), 0.1, all_ports=True)
        assert highest < 1.025 * first


def test_a_body_ends_a_snap_at_the_speed_that_it_fell_with():
    """So the impulse that it missed between the communication points has been paid."""
    values, frequency, _ = let_fall(10)
    start = {"InitialPosition": values["PositionB"], "PadeyeOrigin": 1}
    with anchor(FINNED, start) as body, BareFmu("Cable", values) as cable:
        heights = []
        for _ in range(75):
            pulls(body, cable, THREE_PORTS, 0.2 / frequency, 0.2 / frequency)
            heights.append(values["PositionB"][2] - body["Position"][2])
    assert max(heights[30:]) == pytest.approx(0, abs=0.05 * np.ptp(heights))


@pytest.mark.parametrize("fall", [0, 3])
@pytest.mark.parametrize("phase", [0.35, 0.5, 1.0])
def test_a_step_that_would_give_a_wrong_peak_stops_within_two_cycles(fall, phase, capfd):
    values, frequency, peak = let_fall(fall)
    with pytest.raises(FMICallException):
        hang(values, phase / frequency, 12 / frequency)
    needed = named_step("".join(capfd.readouterr()))
    assert hang(values, needed, 12 / frequency).max() == pytest.approx(peak, rel=0.02)


@pytest.mark.parametrize("phase", [0.03, 0.1, 0.3])
def test_a_body_that_holds_the_force_is_stopped_before_its_peak_grows_far(phase):
    values, frequency, peak = wire(30)
    body = HeldForceMass(Position=np.array(values["PositionB"]), Velocity=np.zeros(3))
    with BareFmu("Cable", values) as cable:
        with pytest.raises(FMICallException):
            pulls(body, cable, THREE_PORTS, phase / frequency, 25 / frequency)
        assert cable["MaxTension"] < peak * (1.02 + phase)


def test_the_drop_has_the_peak_tension_that_all_the_ports_give():
    """The line refines its mesh at the anchor, whose mass it has to find for itself."""
    system = load("torpedo-drop")
    inputs, expected = initial_values(system), simulate(system).final

    def start(name):
        values = system.components[name].parameters | inputs[name]
        kept = [key for key in values if not re.match("Mobility|FreeAcc|Force[OR]|steps", key)]
        return {key: int(values[key]) if values[key] in range(99) else values[key] for key in kept}

    ports = [("PadeyePosition", "PositionB"), ("PadeyeVelocity", "VelocityB"), THREE_PORTS[2]]
    with (
        anchor(start("Anc"), ExtrapolatesForce=True) as body,
        BareFmu("Cable", start("C") | {"checksEnergy": True}) as cable,
    ):
        pulls(body, cable, ports, 0.01, 6.5)
        assert cable["MaxTension"] == pytest.approx(expected["C.MaxTension"], rel=0.02)
        assert body["TipDepth"] == pytest.approx(expected["Anc.TipDepth"], rel=0.002)


@pytest.mark.parametrize("step", [0.05, 0.1, 0.3])
def test_too_long_a_step_stops_and_names_one_that_is_right(step, capfd):
    with pytest.raises(FMICallException):
        hang(wire(30)[0], step, 20)
    needed = named_step("".join(capfd.readouterr()))
    assert hang(wire(30)[0], needed, 3).max() == pytest.approx(wire(30)[2], rel=0.02)


def test_a_body_that_holds_the_force_stops_and_is_right_at_the_named_step(capfd):
    values, _, peak = wire(100)

    def run(step, duration, **settings):
        body = HeldForceMass(Position=np.array(values["PositionB"]), Velocity=np.zeros(3))
        with BareFmu("Cable", values | settings) as cable:
            return pulls(body, cable, THREE_PORTS, step, duration)

    with pytest.raises(FMICallException):
        run(0.01, 10)
    assert run(named_step("".join(capfd.readouterr())), 3).max() == pytest.approx(peak, rel=0.02)
    assert run(0.01, 14, checksEnergy=False).max() > 1.5 * peak


def test_a_mooring_is_right_with_the_anchor_and_stops_with_a_held_force():
    values, _, peak = wire(100)
    end, wire_type = values["PositionB"], PLAIN | {"cableWeight": 34, "axialStiffness": STIFFNESS}
    layout = network([fixed(0, 0, TOP), coupled(*end)], [line(1, 2, 100, 20)], wire_type)
    ports = [(name, f"Point[2].{name}") for name in ("Position", "Velocity", "Force")]
    with anchor(FINNED, InitialPosition=end, PadeyeOrigin=1) as body:
        found = pulls(body, MooringKernels(layout), ports, 0.01, 15)
    assert found.max() == pytest.approx(peak, rel=0.02)
    body = HeldForceMass(Position=np.array(end), Velocity=np.zeros(3))
    with pytest.raises(ModelError, match="creating energy"):
        pulls(body, MooringKernels(layout), ports, 0.01, 15)


@pytest.mark.parametrize("point", ["", "Fairlead[1]."])
def test_a_vessel_that_pulls_on_a_stiff_line_gains_no_energy(point):
    """The held force is shown to gain some, so that the case can tell."""

    def swing(step, **settings):
        ends = {"PositionA": (50.1, 0, 0), "checksEnergy": False}
        ship = BareFmu("Vessel", settings)
        with ship, BareFmu("Cable", plain_line(50, 5, 10.25, 2e8, **ends)) as cable:
            ports = [(point + own, at_line) for own, at_line in THREE_PORTS]
            ship["Thrust"] = -3e5
            found = pulls(ship, cable, ports, step, 20)
        return np.ptp(found[len(found) // 2 :])

    converged = swing(0.005)
    assert swing(0.05) == pytest.approx(converged, rel=0.05)
    assert swing(0.05, ExtrapolatesForce=False) > 1.1 * converged
