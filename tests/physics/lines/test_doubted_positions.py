"""With no velocity given, the onset of noise is no blow, and a real corner is still turned."""

import numpy as np
import pytest

from heave_logs import heave
from streamed_ends import WIRE, stream

CONVERGED = 0.1  # the limit for a peak tension


@pytest.mark.parametrize("onset", [0, 3])
@pytest.mark.parametrize("step", [0.01, 0.05])
def test_noise_gives_no_blow_from_its_first_value_on(step, onset):
    times = step * np.arange(round((onset + 1.5) / step))
    exact = stream(heave(times, 20), step)[0].max()
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(0, 3e-3, len(times)) * (times >= onset)
        assert stream(heave(times, 20) + noise, step)[0].max() < (1 + CONVERGED) * exact


DECEPTIVE_NOISES = {
    "slow to zigzag": (0.025, 0, [74, 533, 875, 931]),
    "small at first": (0.075, 0, [297, 599, 875]),
    "amid waves": (0.1, 24, [165, 394, 894, 937]),
}


@pytest.mark.parametrize("kind", DECEPTIVE_NOISES)
def test_noise_that_passes_for_a_motion_at_first_gives_no_blow(kind):
    step, onset, seeds = DECEPTIVE_NOISES[kind]
    times = step * np.arange(round((onset + 1.5) / step))
    exact = stream(heave(times, 20), step)[0].max()
    for seed in seeds:
        noise = np.random.default_rng(seed).normal(0, 3e-3, len(times)) * (times >= onset)
        assert stream(heave(times, 20) + noise, step)[0].max() < (1 + CONVERGED) * exact


@pytest.mark.parametrize("step", [0.01, 0.04])
def test_straight_lines_between_sparse_samples_give_the_smooth_motions_peak(step):
    times, rows = step * np.arange(round(40 / step)), np.arange(0, 41, 0.2)
    found = stream(np.interp(times, rows, heave(rows, 21)), step)[0].max()
    assert found == pytest.approx(stream(heave(times, 21), step)[0].max(), rel=CONVERGED)


@pytest.mark.parametrize("step", [0.01, 0.05])
@pytest.mark.parametrize("speed", [0.3, -0.3])
def test_a_sudden_start_gives_the_blow_that_it_has_with_its_velocity(speed, step):
    since = step * np.arange(round(4 / step)) - 1.004
    depths = 5 + speed * np.maximum(since, 0)
    found, given = stream(depths, step), stream(depths, step, speed * (since > 0))
    assert found[0].max() == pytest.approx(given[0].max(), rel=CONVERGED)
    assert found[1, -1] == pytest.approx(depths[-1] + speed * step, abs=1e-3)


STROKES = {
    "trapezoid": lambda t: np.interp((t + 0.013) % 1.5, [0, 0.5, 0.75, 1.25, 1.5], [0, 0, 1, 1, 0]),
    "clipped sine": lambda t: np.clip(1.4 * np.sin(6.8 * np.maximum(t - 0.5, 0)), 0, 1),
    "quick swing": lambda t: 0.5 - 0.5 * np.cos(12 * np.maximum(t - 0.503, 0)),
}


@pytest.mark.parametrize("step", [0.002, 0.005])
@pytest.mark.parametrize("kind", STROKES)
def test_short_exact_strokes_of_a_taut_wire_give_its_elastic_tension(kind, step):
    times = step * np.arange(round(4 / step))
    tensions = stream(5 - 0.05 * STROKES[kind](times), step, line=WIRE)[0]
    assert tensions.max() == pytest.approx(tensions[0] + 5e7 * 0.05 / 29.95, rel=CONVERGED)
