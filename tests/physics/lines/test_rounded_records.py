"""A rounded record of an end's position gives the tension of the exact one."""

import time

import numpy as np
import pytest

from bare_fmu import BareFmu
from heave_logs import CASE, heave, peak
from line_tools import follow
from torpedo_fmu import Series, load, simulate
from torpedo_fmu.system.motion_record import recorded_motion

CHAIN = {
    "lineType": 2, "diameter": 0.08, "cableLength": 350, "SeabedDepth": 100,
    "PositionA": (300, 0, 100), "PositionB": (0, 0, 5),
}  # fmt: skip
TENTH_FOOT = 0.03048
ROUNDINGS = {
    "centimetres": lambda z: z.round(2),
    "float32": lambda z: (z + 300).round(2).astype("f4").astype(float) - 300,
    "feet to millimetres": lambda z: (np.rint(z / TENTH_FOOT) * TENTH_FOOT).round(3),
    "feet to centimetres": lambda z: (np.rint(z / TENTH_FOOT) * TENTH_FOOT).round(2),
    "offset": lambda z: (z - 0.123456).round(2) + 0.123456,
    "scale": lambda z: (z / 1.2345).round(2) * 1.2345,
    "a row off the grid": lambda z: z.round(2) + 0.005 * (np.arange(len(z)) == 200),
}


@pytest.mark.parametrize("gap", [0.1, 0.02])
@pytest.mark.parametrize(("seed", "kind"), list(enumerate(ROUNDINGS)))
def test_a_rounded_log_gives_the_exact_peak(seed, kind, gap):
    times = np.arange(0, 30.001, gap)
    exact = heave(times, seed)
    assert peak(times, ROUNDINGS[kind](exact)) == pytest.approx(peak(times, exact), rel=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_uneven_time_stamps_give_the_exact_peak(seed):
    times = np.r_[0, np.sort(np.random.default_rng(seed).uniform(0, 30, 600)), 30]
    exact = heave(times, seed)
    assert peak(times, exact.round(2)) == pytest.approx(peak(times, exact), rel=0.02)


@pytest.mark.parametrize("fill", ["linear", "step"])
def test_filled_gaps_are_bridged(fill):
    times = np.arange(0, 30.001, 0.05)
    exact = heave(times)
    is_kept = (times < 15) | (np.arange(len(times)) % 90 > 10)
    filled = Series(times[is_kept], exact[is_kept].round(2), fill).at(times)
    assert peak(times, filled) == pytest.approx(peak(times, exact), rel=0.02)


def test_a_log_in_feet_gives_the_exact_peak(tmp_path):
    times = np.arange(0, 30.001, 0.05)
    rows = np.c_[times, heave(times) / 0.3048]
    np.savetxt(tmp_path / "log.csv", rows, ("%.2f", "%.1f"), ",", "\n", "time,down [ft]", "", "")
    case = tmp_path / "log.xml"
    case.write_text(CASE.read_text().replace("jump.csv:down:step", "log.csv:down"))
    found = simulate(load(case)).final["C.MaxTension"]
    assert found == pytest.approx(peak(times, heave(times)), rel=0.02)


@pytest.mark.parametrize(("gap", "frequency"), [(0.02, 2), (0.001, 30)])
def test_quick_motion_is_kept_and_does_not_roughen_the_rest(gap, frequency):
    times = np.arange(0, 60, gap)
    burst = 0.1 * np.sin(2 * np.pi * frequency * times) * np.exp(-((times - 50) ** 2))
    exact = heave(times) + burst
    smooth = recorded_motion(Series(times, exact.round(2)), "z", print).values
    assert np.abs(smooth - exact.round(2)).max() < 0.01
    assert np.abs(smooth - exact).max() < 0.01
    assert np.std((smooth - exact)[times < 40]) < 0.5 * 0.01 / 12**0.5


def test_a_crest_that_barely_reaches_a_level_is_no_blow():
    times = np.arange(0, 60, 0.01)
    for seed in range(60):
        exact = heave(times, seed)
        errors = (
            recorded_motion(Series(times, np.rint(exact / 0.05) * 0.05), "z", print).values - exact
        )
        assert np.abs(np.diff(errors[:-100], 2)).max() / 0.01**2 < 0.4


def test_schedules_and_exact_records_are_left_alone():
    times = np.arange(600) * 0.1
    uneven = np.delete(times, np.arange(7, 600, 13))
    for kept in (
        Series(times, np.interp(times, [0, 10, 20, 30, 40, 50], [0, 0, 5, 5, 0, 1])),
        Series(10 * np.arange(40), np.random.default_rng(0).integers(0, 9, 40) / 10),
        Series(times, heave(times).round(6)),
        Series(uneven, 0.5 * uneven + 0.02 * np.sin(uneven)),
        *(Series(times, 0.1 * np.sin(20 * np.pi * times / rows)) for rows in (6, 8, 10, 12)),
    ):
        assert recorded_motion(kept, "z", print) is kept


def test_a_jump_in_an_exact_record_is_spread_out_and_is_not_taken_for_its_resolution():
    times = np.arange(600) * 0.1
    given = heave(times) + 0.1 * (times > 30)
    found = recorded_motion(Series(times, given), "z", print).values
    assert (found == given)[np.abs(times - 30) > 2.5].all()
    assert np.abs(np.diff(found - heave(times), 2)).max() / 0.1**2 < 0.1


def test_a_million_rows_take_a_few_seconds():
    times = np.arange(1e6) * 0.02
    exact, start = heave(times), time.process_time()
    smooth = recorded_motion(Series(times, exact.round(2)), "z", print).values
    assert time.process_time() - start < 10
    assert np.std(smooth - exact) < 0.5 * 0.01 / 12**0.5


@pytest.mark.parametrize("step", [0.1, 0.02])
@pytest.mark.parametrize(
    ("kind", "stair"), [("float32", 0.01), ("feet to millimetres", TENTH_FOOT)]
)
def test_a_second_rounding_does_not_hide_the_stairs_from_a_bare_fmu(kind, stair, step):
    peaks = []
    for rounded in (lambda z: np.rint(z / stair) * stair, ROUNDINGS[kind]):
        with BareFmu("Cable", CHAIN | {"PositionB": (0, 0, rounded(heave(0.0)))}) as cable:
            log = {"PositionB": lambda t, rounded=rounded: (0, 0, rounded(heave(t)))}
            peaks.append(follow(cable, 30, step, "PeakTension", **log)[1].max())
    assert peaks[1] == pytest.approx(peaks[0], rel=0.02)


@pytest.mark.parametrize(("step", "noise"), [(0.005, 0.002), (0.04, 0.003), (0.05, 0.004)])
def test_a_noise_below_the_resolution_is_smoothed_and_reported(step, noise):
    times, warnings = np.arange(0, 30.001, step), []
    exact = heave(times, 3)
    log = (exact + np.random.default_rng(3).normal(0, noise, len(times))).round(2)
    assert peak(times, log) == pytest.approx(peak(times, exact), rel=0.02)
    recorded_motion(Series(times, log), "z", warnings.append)
    assert ["has a noise" in warning for warning in warnings] == [True]


@pytest.mark.parametrize("stair", [0.05, 0.1])
@pytest.mark.parametrize("dwell", [1, 5])
def test_typed_stairs_are_smoothed_only_with_a_warning(dwell, stair):
    times, warnings = np.arange(1000) * 0.1, []
    recorded_motion(Series(times, stair * (times // dwell)), "z", warnings.append)
    assert [":step" in warning for warning in warnings] == [True]
    recorded_motion(Series(times, np.rint(heave(times) / stair) * stair), "z", pytest.fail)
