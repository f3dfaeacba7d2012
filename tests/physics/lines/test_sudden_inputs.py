"""Winches and ends whose inputs are sudden, rounded or incomplete."""

from pathlib import Path

import numpy as np
import pytest
from fmpy.fmi1 import FMICallException

from bare_fmu import BareFmu
from line_tools import follow
from torpedo_fmu import Series, SimulationError, load, simulate
from torpedo_fmu.system.motion_record import recorded_motion

CASES = Path(__file__).with_name("cases")
CHAIN = {
    "lineType": 2, "diameter": 0.08, "cableLength": 350, "SeabedDepth": 100,
    "PositionA": (300, 0, 100), "PositionB": (0, 0, 5),
}  # fmt: skip


def heave(time):
    return 5 + 0.75 * (1 - np.cos(0.7 * time))


@pytest.mark.parametrize("elements", [50, 0])
@pytest.mark.parametrize("ramp", [1e-9, 0.5], ids=["step", "ramp"])
def test_paying_out_never_raises_the_tension(ramp, elements):
    ends = []
    for step in (0.05, 0.01, 0.002):
        system = load(CASES / "winch-payout-step.xml", {"C.numElements": elements})
        haul = Series([0, 1, 1 + ramp], [5, 5, 0], "linear" if ramp > 0.1 else "step")
        system.connect("C.RetractedLengthB", haul, replace=True)
        system.step, system.stop_time = step, 8
        result = simulate(system)
        assert result.final["C.MaxTension"] < 1.02 * result["C.TensionB"][0]
        assert result["C.ActiveLength"][-1] == pytest.approx(850, abs=1e-6)
        ends.append(result["C.TensionB"][-1])
    assert ends == pytest.approx([ends[-1]] * 3, rel=0.02)


@pytest.mark.parametrize("end", "AB")
@pytest.mark.parametrize("port", ["RetractedSpeed", "RetractedLength"])
def test_either_input_alone_drives_a_winch(port, end):
    given = {port + end: (lambda t: 1.0) if port == "RetractedSpeed" else (lambda t: t)}
    with BareFmu("Cable", CHAIN) as cable:
        _, lengths = follow(cable, 10, 0.05, "ActiveLength", **given)
    assert lengths[-1] == pytest.approx(340, abs=0.01)


def test_a_winch_cannot_pay_out_more_than_it_holds(capsys):
    with (
        BareFmu("Cable", CHAIN | {"RetractedLengthB": 2}) as cable,
        pytest.raises(FMICallException),
    ):
        follow(cable, 5, 0.05, "ActiveLength", RetractedSpeedB=lambda t: -1.0)
    assert "paid out more than was on its winch" in capsys.readouterr().out


@pytest.mark.parametrize("step", [0.05, 0.002])
def test_a_step_of_ten_centimetres_is_followed_gently(step):
    system = load(CASES / "jump.xml")
    system.step, system.stop_time = step, 12
    result = simulate(system, record=["C.TensionB", "C.Station[21].Position"])
    assert result.final["C.MaxTension"] < 1.1 * result["C.TensionB"][-1]
    assert result["C.Station[21].Position"][-1, 2] == pytest.approx(4.9, abs=1e-3)


@pytest.mark.parametrize("step", [0.05, 0.01, 0.002])
def test_a_step_of_five_centimetres_in_a_moving_position_is_followed_gently(step):
    peaks = []
    for jump in (0, 0.05):
        with BareFmu("Cable", CHAIN) as cable:
            log = {"PositionB": lambda t, jump=jump: (0, 0, heave(t) - jump * (t >= 8))}
            peaks.append(follow(cable, 12, step, "PeakTension", **log)[1].max())
            assert cable["Station[21].Position"][2] == pytest.approx(heave(12) - jump, abs=2e-3)
    assert peaks[1] < 1.02 * peaks[0]


@pytest.mark.parametrize("interpolation", ["smooth", "linear", "step"])
def test_a_rounded_log_gives_the_tension_of_the_exact_one(interpolation):
    times, tensions = np.arange(0, 30.01, 0.05), []
    for log in (Series(times, heave(times)), Series(times, heave(times).round(2), interpolation)):
        system = load(CASES / "jump.xml")
        system.connect("C.PositionB[3]", log, replace=True)
        result = simulate(system)
        tensions.append(result["C.TensionB"][result.time > 5])
    assert tensions[1].max() == pytest.approx(tensions[0].max(), rel=0.02)


@pytest.mark.parametrize("step", [0.1, 0.01])
def test_a_bare_fmu_follows_a_rounded_position_smoothly(step):
    rows = []
    for digits in (12, 2):
        with BareFmu("Cable", CHAIN) as cable:
            log = {"PositionB": lambda t, digits=digits: (0, 0, heave(t).round(digits))}
            read = lambda c: (c["PeakTension"], c["Station[21].Position"][2])  # noqa: E731
            times, found = follow(cable, 25, step, read, **log)
            rows.append(found[times > 5])
    assert rows[1][:, 0].max() == pytest.approx(rows[0][:, 0].max(), rel=0.02)
    assert np.abs(rows[1][:, 1] - rows[0][:, 1]).max() < 0.04


def test_smoothing_keeps_a_record_within_its_resolution_and_leaves_a_schedule_alone():
    times = np.arange(0, 60, 0.1)
    smooth = recorded_motion(Series(times, heave(times).round(2)), "z", print).values
    assert np.abs(smooth - heave(times).round(2)).max() < 0.01
    assert np.std(smooth - heave(times)) < 0.5 * 0.01 / 12**0.5
    for kept in (Series([0, 1, 2, 3], [0, 0.01, 0.03, 0]), Series(times, heave(times))):
        assert recorded_motion(kept, "z", print) is kept


@pytest.mark.parametrize("end", "AB")
def test_a_leap_is_an_error_that_names_the_input_and_the_time(end, capsys):
    with BareFmu("Cable", CHAIN) as cable:
        follow(cable, 2, 0.05, "TensionA")
        cable[f"Position{end}"] = np.add(CHAIN[f"Position{end}"], (0, 3, 0))
        with pytest.raises(FMICallException):
            cable.step(0.05)
    assert f"at t = 2 s: Position{end} has jumped" in capsys.readouterr().out


def test_a_leap_in_a_series_stops_the_run():
    system = load(CASES / "jump.xml")
    system.connect("C.PositionB[3]", Series([0, 2], [5, 2], "step"), replace=True)
    with pytest.raises(SimulationError, match=r"t = 2.* PositionB has jumped"):
        simulate(system)
