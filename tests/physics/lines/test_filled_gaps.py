"""A log with filled gaps or jumps gives the exact one's tension, and real corners are kept."""

from functools import partial

import numpy as np
import pytest

import heave_logs
from heave_logs import CASE, peak
from torpedo_fmu import InputError, Series, load, simulate
from torpedo_fmu.system.motion_record import recorded_motion

heave = partial(heave_logs.heave, rise=10)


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


@pytest.mark.parametrize(("step", "unit"), [(0.2, 0.01), (0.1, 0.03048), (0.005, 0.03048)])
@pytest.mark.parametrize("time", [15, 18.4, 21, 24.6])
def test_a_spike_in_a_coarse_log_gives_the_peak_without_it(time, step, unit):
    times = np.arange(0, 32, step)
    log = np.rint(heave(times, 8) / unit) * unit
    spiked = log + 0.1 * (np.arange(len(times)) == round(time / step))
    assert peak(times, spiked) == pytest.approx(peak(times, log), rel=0.02)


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


def repaired(times, values):
    """The repaired record's values at `times`, and its warnings."""
    warnings = []
    return recorded_motion(Series(times, values), "z", warnings.append).at(times), warnings


@pytest.mark.parametrize("digits", [2, 12])
@pytest.mark.parametrize("fill", ["step", "linear"])
@pytest.mark.parametrize(("seed", "step"), [(11, 0.1), (12, 0.04), (13, 0.01)])
def test_gaps_that_nearly_touch_give_the_exact_peak(seed, step, fill, digits):
    times = np.arange(0, 32, step)
    exact = heave(times, seed)
    start = times[exact[times < 27].argmax()] - 1.2
    gaps = [(start + k * (0.8 + 1.5 * step), 0.8) for k in range(3)]
    found = peak(times, filled(times, exact, gaps, fill, digits))
    assert found == pytest.approx(peak(times, exact), rel=0.02)


@pytest.mark.parametrize("seed", range(40))
def test_no_filled_gap_leaves_a_blow_in_silence(seed):
    random = np.random.default_rng([1, seed])
    step, digits = random.choice([0.005, 0.02, 0.05, 0.1, 0.2]), random.choice([2, 3, 12])
    times = np.arange(0, 50, step)
    exact = heave(times, seed)
    noisy = exact + random.normal(0, random.choice([0, 0, 1e-3]), len(times))
    spans = random.uniform(0.5, random.choice([1.5, 3, 8]), random.integers(1, 4))
    starts = random.uniform(12, 20) + np.cumsum(spans + random.uniform(step, 1, len(spans))) - spans
    log = filled(times, noisy, np.c_[starts, spans], random.choice(["step", "linear"]), digits)
    try:
        found, warnings = repaired(times, log)
    except InputError:
        assert spans.max() > 2.5
        return
    if not any("has a corner" in warning for warning in warnings):
        assert np.abs(np.diff(found - exact, 2))[times[2:] < 48].max() / step < 0.05
    assert np.abs(found - log).max() < 0.02 or any("filled gap" in text for text in warnings)


@pytest.mark.parametrize("digits", [2, 12])
@pytest.mark.parametrize("seed", [0, 1, 3])
def test_a_long_hold_that_ends_without_a_leap_is_refused_and_deleting_it_is_a_fix(seed, digits):
    times = np.arange(0, 60, 0.05)
    exact = heave(times, seed)
    sides = np.sign(exact - exact[400])
    # The hold ends where the motion passes its level again, in the other direction.
    end = 480 + np.flatnonzero((sides[480:] == sides[399]) & (sides[479:-1] == sides[401]))[0]
    log = exact.round(digits)
    log[400:end] = log[400]
    with pytest.raises(InputError, match=r"z: .* t = (19|20)\b.* delete the rows"):
        repaired(times, log)
    assert not repaired(*np.delete([times, log], np.s_[401:end], axis=1))[1]


def test_a_pause_is_kept_with_a_warning_since_a_held_gap_can_look_the_same():
    times = np.arange(0, 60, 0.05)
    given = REAL_MOTIONS["a long pause"](times)
    found, (warning,) = repaired(times, given)
    assert found == pytest.approx(given, abs=1e-12)
    assert "has a corner at about t = 25, 31 s" in warning


def test_straight_lines_between_sparse_readings_are_reported():
    times = np.arange(0, 60, 0.05)
    assert repaired(times, np.interp(times, times[::20], heave(times[::20], 2)))[1]


@pytest.mark.parametrize("step", [0.005, 0.02, 0.1])
@pytest.mark.parametrize("digits", [2, 3, 12])
def test_a_log_without_gaps_gets_no_warning(digits, step):
    times = np.arange(0, 60, step)
    for seed in range(3):
        assert not repaired(times, heave(times, seed).round(digits))[1]


def sine(times):
    return np.sin(2 * np.pi * times / 10)


TYPED_MOTIONS = {
    "a sine that starts": lambda t: sine(np.maximum(t - 8.03, 0)),
    "a sine that stops": lambda t: sine(np.minimum(t, 53)),
    "a lift of 5 s": lambda t: sine(t - np.clip(t - 30, 0, 5)) + 0.2 * np.clip(t - 30, 0, 5),
    "a lift of 8 s": lambda t: sine(t - np.clip(t - 30, 0, 8)) + 0.1 * np.clip(t - 30, 0, 8),
    "hauls": lambda t: winch_cycle(t, 2.0, 6.0),
}


@pytest.mark.parametrize("step", [0.5, 0.1, 0.01])
@pytest.mark.parametrize("kind", TYPED_MOTIONS)
def test_a_schedule_of_sines_and_ramps_is_kept_without_a_warning(kind, step):
    times = np.arange(0, 80, step)
    exact = Series(times, TYPED_MOTIONS[kind](times))
    assert recorded_motion(exact, "z", pytest.fail) is exact


@pytest.mark.parametrize("step", [0.05, 0.01])
@pytest.mark.parametrize("seed", range(4))
def test_a_fill_that_sags_by_little_more_than_a_stair_is_bridged(seed, step):
    times = np.arange(0, 40, step)
    exact = heave(times, seed)
    bends = np.abs(np.gradient(np.gradient(exact, times), times))
    row = np.argmin(np.abs(bends - 0.35) + (np.abs(times - 22) > 8))
    span = (8 * 0.012 / bends[row]) ** 0.5  # A chord this long sags by 12 mm.
    log = filled(times, exact, [(times[row] - span / 2, span)], "linear", 2)
    found = recorded_motion(Series(times, log), "z", print).rate().at(times[:-1])
    # Each of the chord's corners changes the velocity by 0.09 m/s.
    assert (
        np.abs(found - np.gradient(exact, times)[:-1])[np.abs(times[:-1] - times[row]) < 3].max()
        < 0.03
    )


def test_a_jump_while_a_coarse_log_rests_at_a_crest_is_spread():
    times, warnings = np.arange(0, 45.5, 0.05), []
    log = np.rint((5 + 0.3 * np.cos(2 * np.pi * times / 15)) / 0.03) * 0.03 + 0.15 * (times > 45)
    found = recorded_motion(Series(times, log), "z", warnings.append).values
    assert np.abs(np.diff(found)).max() < 0.3 * 0.05
    assert any("jump" in warning for warning in warnings)
