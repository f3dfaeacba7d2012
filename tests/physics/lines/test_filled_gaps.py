"""A log with filled gaps or jumps gives the exact one's tension, and real corners are kept."""

from pathlib import Path

import numpy as np
import pytest

from torpedo_fmu import InputError, Series, load, simulate
from torpedo_fmu.system.motion_record import recorded_motion

CASE = Path(__file__).with_name("cases") / "jump.xml"


def heave(times, seed):
    random = np.random.default_rng(seed)
    angles = np.multiply.outer(times, random.uniform(0.5, 1.2, 4)) + random.uniform(0, 6.3, 4)
    return 5 + np.sin(np.minimum(times / 10, 1) * np.pi / 2) ** 2 * 0.35 * np.sin(angles).sum(-1)


def peak(times, values):
    system = load(CASE)
    system.connect("C.PositionB[3]", Series(times, values), replace=True)
    return simulate(system).final["C.MaxTension"]


def filled(times, values, gaps, fill, digits):
    """Round `values`, fill the `gaps` (each a start and a duration), and round them again."""
    is_kept = np.all([(times <= start) | (times >= start + span) for start, span in gaps], axis=0)
    return Series(times[is_kept], values[is_kept].round(digits), fill).at(times).round(digits)


@pytest.mark.parametrize("digits", [2, 3, 6, 12])
@pytest.mark.parametrize("fill", ["step", "linear"])
@pytest.mark.parametrize(("seed", "step"), [(1, 0.1), (2, 0.05), (3, 0.02), (4, 0.005)])
def test_short_filled_gaps_give_the_exact_peak(seed, step, fill, digits):
    times, random = np.arange(0, 32, step), np.random.default_rng(seed)
    gaps = np.c_[[11, 16, 21, 26] + random.uniform(0, 2, 4), random.uniform(0.3, 1.2, 4)]
    exact = heave(times, seed)
    found = peak(times, filled(times, exact, gaps, fill, digits))
    assert found == pytest.approx(peak(times, exact), rel=0.02)


@pytest.mark.parametrize("digits", [2, 12])
@pytest.mark.parametrize("fill", ["step", "linear"])
def test_a_gap_of_two_seconds_over_the_highest_crest_gives_the_exact_peak(fill, digits):
    times = np.arange(0, 40, 0.05)
    exact = heave(times, 5)
    crest = times[exact[times < 28].argmax()]
    found = peak(times, filled(times, exact, [(crest - 0.7, 2)], fill, digits))
    assert found == pytest.approx(peak(times, exact), rel=0.02)


@pytest.mark.parametrize("digits", [2, 12])
@pytest.mark.parametrize("fill", ["step", "linear"])
def test_a_long_filled_gap_is_refused_with_the_input_the_time_and_the_fix(fill, digits):
    times = np.arange(0, 50, 0.05)
    log = filled(times, heave(times, 6), [(22, 6)], fill, digits)
    with pytest.raises(InputError, match=r"C.PositionB\[3\].* t = 2[12].* s to 2[78].* delete the"):
        peak(times, log)


@pytest.mark.parametrize("digits", [2, 12])
def test_readings_that_are_each_logged_five_times_give_the_exact_peak(digits):
    times = 0.02 * np.arange(1600)
    exact = heave(times, 7)
    found = peak(times, np.repeat(exact[::5], 5).round(digits))
    assert found == pytest.approx(peak(times, exact), rel=0.02)


@pytest.mark.parametrize("digits", [2, 12])
@pytest.mark.parametrize("step", [0.1, 0.01])
@pytest.mark.parametrize("rows", [1, 10_000], ids=["spike", "jump"])
def test_a_jump_of_ten_centimetres_gives_the_exact_peak(rows, step, digits):
    times = np.arange(0, 32, step)
    exact = heave(times, 8)
    log = exact.round(digits)
    log[round(20 / step) :][:rows] += 0.1
    assert peak(times, log) == pytest.approx(peak(times, exact), rel=0.02)


def test_a_leap_in_a_log_is_refused_with_the_input_and_the_time():
    times = 0.05 * np.arange(640)
    with pytest.raises(InputError, match=r"C.PositionB\[3\].* jumps by 3 m at t = 20 s"):
        peak(times, heave(times, 9) + 3 * (times > 19.99))


def winch_cycle(times, rest, run):
    corners = np.cumsum([0, rest, run, rest, run])
    return np.interp(times % corners[-1], corners, [0, 0, 0.3 * run, 0.3 * run, 0])


REAL_MOTIONS = {
    "short hauls": lambda t: winch_cycle(t, 1.0, 2.0),
    "long hauls": lambda t: winch_cycle(t, 2.0, 6.0),
    "gentle hauls": lambda t: 0.5 * (1 - np.cos(np.pi * winch_cycle(t, 1.5, 3.0) / 0.9)),
    "a pause": lambda t: heave(t - np.clip(t - 25, 0, 2), 10),
    "a long pause": lambda t: heave(t - np.clip(t - 25, 0, 6), 10),
    "a lowering": lambda t: heave(t - np.clip(t - 25, 0, 6), 10) + 0.5 * np.clip(t - 25, 0, 6),
    "a stop at each side": lambda t: np.clip(heave(t, 10), 4.5, 5.5),
    "steps": lambda t: 0.137 * (t // 2.5) ** 0.5,
}


@pytest.mark.parametrize("step", [0.1, 0.02])
@pytest.mark.parametrize("kind", REAL_MOTIONS)
def test_a_motion_that_really_rests_or_runs_straight_is_kept(kind, step):
    times = np.arange(0, 60, step)
    exact = Series(times, REAL_MOTIONS[kind](times))
    assert recorded_motion(exact, "z", print) is exact
    smooth = recorded_motion(Series(times, exact.values.round(2)), "z", print).values
    assert np.abs(smooth - exact.values).max() < 0.025


def test_a_repair_is_reported_and_a_record_that_has_its_velocity_is_kept():
    times = np.arange(0, 32, 0.05)
    exact = heave(times, 5)
    given = Series(times, filled(times, exact, [(20, 1.0)], "step", 12))

    def run(position, velocity=None):
        system = load(CASE)
        system.connect("C.PositionB[3]", position, replace=True)
        if velocity:
            system.connect("C.VelocityB[3]", velocity)
        result = simulate(system, record=["C.Station[21].Position"])
        return result.summary["warnings"], np.interp(
            20.8, result.time, result["C.Station[21].Position"][:, 2]
        )

    assert not run(Series(times, exact))[0]
    (warning,), depth = run(given)
    assert "C.PositionB[3]" in warning
    assert "filled gap or a jump at about t = 20" in warning
    assert depth == pytest.approx(np.interp(20.8, times, exact), abs=0.01)
    warnings, depth = run(given, given.rate())
    assert not any("filled gap" in warning for warning in warnings)
    assert depth == pytest.approx(given.at(20.5), abs=0.01)


@pytest.mark.parametrize(("step", "noise"), [(0.01, 2e-4), (0.01, 1e-3), (0.05, 1e-3), (0.1, 5e-3)])
@pytest.mark.parametrize("digits", [4, 12])
def test_a_sensors_noise_is_smoothed_and_reported(step, noise, digits):
    times, warnings = np.arange(0, 32, step), []
    exact = heave(times, 6)
    noisy = (exact + np.random.default_rng(6).normal(0, noise, len(times))).round(digits)
    assert peak(times, noisy) == pytest.approx(peak(times, exact), rel=0.02)
    recorded_motion(Series(times, noisy), "z", warnings.append)
    assert ["has a noise" in warning for warning in warnings] == [True]


def test_rounded_time_stamps_give_the_exact_peak_and_truly_uneven_ones_are_kept():
    times = np.arange(0, 32, 1 / 30)
    exact = heave(times, 7)
    assert peak(times.round(2), exact.round(4)) == pytest.approx(peak(times, exact), rel=0.02)
    uneven = Series(times.round(2), heave(times.round(2), 7))
    assert recorded_motion(uneven, "z", print) is uneven


@pytest.mark.parametrize(("step", "period"), [(0.5, 10), (0.2, 5)])
@pytest.mark.parametrize("amplitude", [0.5, 1, 1.5, 2, 3])
def test_an_exact_sine_that_stops_is_not_taken_for_a_rounded_one(step, period, amplitude):
    times = np.arange(0, 120, step)
    exact = Series(times, amplitude * np.sin(2 * np.pi * np.minimum(times, 53) / period))
    assert np.abs(recorded_motion(exact, "z", print).values - exact.values).max() < 1e-3
