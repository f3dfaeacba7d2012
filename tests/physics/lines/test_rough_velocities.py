"""A rough velocity gives the exact one's tension or an error, and a real step in one is kept."""

import numpy as np
import pytest
from fmpy.fmi1 import FMICallException

from heave_logs import CASE, heave, peak
from streamed_ends import CHAIN, WIRE, stream
from torpedo_fmu import Series, load, simulate
from torpedo_fmu.system.velocity_record import recorded_velocity

CONVERGED = 0.1  # the limit for a peak tension


def speed(times, seed):
    return (heave(times + 1e-4, seed) - heave(times - 1e-4, seed)) / 2e-4


def noise(times, size, seed=0):
    return np.random.default_rng(seed).normal(0, size, len(times))


def sampled(times, rate):
    return np.floor(rate * times + 1e-9) / rate


ROUGH = {
    "sampled at 10 Hz": lambda t, k: (heave(sampled(t, 10), k), speed(sampled(t, 10), k)),
    "sampled at 30 Hz": lambda t, k: (heave(sampled(t, 30), k), speed(sampled(t, 30), k)),
    "rounded": lambda t, k: (heave(t, k).round(2), speed(t, k).round(2)),
    "noisy": lambda t, k: (heave(t, k) + noise(t, 3e-3), speed(t, k) + noise(t, 3e-3, 1)),
    "noisy, of an exact position": lambda t, k: (heave(t, k), speed(t, k) + noise(t, 5e-3)),
}


@pytest.mark.parametrize("step", [0.025, 0.075, 0.12])
@pytest.mark.parametrize(("seed", "kind"), list(enumerate(ROUGH, 400)))
def test_a_rough_velocity_gives_the_exact_peak(seed, kind, step):
    times = step * np.arange(round(40 / step))
    depths, speeds = ROUGH[kind](times, seed)
    found, exact = (
        stream(depths, step, speeds),
        stream(heave(times, seed), step, speed(times, seed)),
    )
    assert found[0].max() == pytest.approx(exact[0].max(), rel=CONVERGED)
    assert np.abs(found[1] - exact[1]).max() < 0.15


def test_the_difference_of_a_rounded_position_stops_the_run_and_names_the_input(capfd):
    depths = heave(0.02 * np.arange(1500), 405).round(2)
    with pytest.raises(FMICallException):
        stream(depths, 0.02, np.diff(depths, prepend=depths[0]) / 0.02)
    assert "VelocityB comes in pulses" in capfd.readouterr().out


def test_the_difference_of_an_exact_table_is_followed_to_the_end():
    times, rows = 0.01 * np.arange(2501), np.arange(0, 26, 0.5)
    depths = np.interp(times, rows, heave(rows, 406))
    found = stream(depths[:-1], 0.01, np.diff(depths) / 0.01)[1]
    assert np.abs(found - depths[1:]).max() < 0.01


@pytest.mark.parametrize("line", [CHAIN, WIRE], ids=["chain", "wire"])
@pytest.mark.parametrize("top_speed", [0.02, 0.07])
def test_real_steps_in_a_slow_velocity_are_kept(top_speed, line):
    times = 0.02 * np.arange(501)
    phase = (times + 0.007) % 2
    depths = 5 - top_speed * np.minimum(phase, 2 - phase)
    found = stream(depths[:-1], 0.02, np.where(phase < 1, -top_speed, top_speed), line)[1]
    # A reversal is seen within one step.
    assert np.abs(found - depths[1:]).max() < 2 * top_speed * 0.02


LOGGED = {
    "rounded": lambda t, z, v: (z.round(2), v.round(2)),
    "noisy": lambda t, z, v: (z + noise(t, 4e-3), v + noise(t, 4e-3, 1)),
    "differenced": lambda t, z, v: (z.round(2), np.gradient(z.round(2), t)),
    "differenced millimetres": lambda t, z, v: (z.round(3), np.gradient(z.round(3), t)),
}


@pytest.mark.parametrize("gap", [0.2, 0.02])
@pytest.mark.parametrize("kind", LOGGED)
def test_a_log_of_position_and_velocity_gives_the_exact_peak(kind, gap):
    times, system = np.arange(0, 32, gap), load(CASE)
    exact = heave(times, 7)
    depths, speeds = LOGGED[kind](times, exact, speed(times, 7))
    system.connect("C.PositionB[3]", Series(times, depths), replace=True)
    system.connect("C.VelocityB[3]", Series(times, speeds))
    assert simulate(system).final["C.MaxTension"] == pytest.approx(peak(times, exact), rel=0.02)


def test_a_logged_velocity_is_replaced_only_by_a_rate_that_is_better_and_with_a_warning():
    times, sparse, warnings = np.arange(0, 40, 0.02), np.arange(41.0), []
    position, exact = Series(times, heave(times, 8)), speed(times, 8)
    noisy = Series(times, exact + noise(times, 5e-3))
    for velocity, given in [
        (Series(times, exact), position),
        (noisy, Series(sparse, heave(sparse, 8))),
        (noisy, Series(times, heave(times, 9))),
    ]:
        assert recorded_velocity(velocity, given, "C.VelocityB[3]", warnings.append) is velocity
    found = recorded_velocity(noisy, position, "C.VelocityB[3]", warnings.append)
    assert found.at(times[:-1]) == pytest.approx(exact[:-1], abs=1e-3)
    assert len(warnings) == 1 and "C.VelocityB[3]" in warnings[0] and "0.005 m/s" in warnings[0]
