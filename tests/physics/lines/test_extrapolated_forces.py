"""A body that extrapolates the force which it is given never overshoots it."""

import numpy as np
import pytest

from bare_fmu import BareFmu
from three_ports import MASS, TOP


def speeds(model, forces, **settings):
    with BareFmu(model, settings) as body:
        found = []
        for force in forces:
            body["Force"] = force, 0, 0
            body.step(0.01)
            assert body["Force"][0] == force
            found.append(body["Velocity"][0])
        return np.array(found)


@pytest.mark.parametrize("model", ["TorpedoAnchor", "Vessel"])
@pytest.mark.parametrize(
    "forces",
    [[0] * 5 + [1] * 5 + [-2, 3, 3], np.clip(np.arange(30) * 0.07 - 0.3, 0, 1)],
    ids=["steps", "ramp"],
)
def test_steps_and_ramps_are_applied_as_given(model, forces):
    forces = 100.0 * np.array(forces)
    assert np.array_equal(speeds(model, forces), speeds(model, forces, ExtrapolatesForce=False))


def test_a_step_in_a_smooth_force_does_not_overshoot():
    forces = np.sin(0.1 * np.arange(40)) + 100.0 * (np.arange(40) >= 20)
    applied = np.diff(speeds("TorpedoAnchor", forces, InitialPosition=(0, 0, TOP), GivenMass=MASS))
    assert (applied * MASS / 0.01).max() == pytest.approx(forces.max(), rel=1e-3)


@pytest.mark.parametrize("lag", [0.5, 1, 2, 5])
def test_a_step_through_a_first_order_lag_does_not_overshoot(lag):
    forces = 100.0 * (1 - np.exp(-np.maximum(np.arange(40) - 5, 0) / lag))
    applied = np.diff(speeds("TorpedoAnchor", forces, InitialPosition=(0, 0, TOP), GivenMass=MASS))
    assert (applied * MASS / 0.01).max() == pytest.approx(forces.max(), rel=0.005)


EDGES = {
    "cosine": lambda x: 0.5 - 0.5 * np.cos(np.pi * np.clip(x, 0, 1)),
    "quintic": lambda x: np.polyval([6, -15, 10, 0, 0, 0], np.clip(x, 0, 1)),
    "tanh": lambda x: 0.5 + 0.5 * np.tanh(4 * x - 2),
    "straight": lambda x: np.clip(x, 0, 1),
}


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("swell", [0, 1])
def test_a_step_that_is_spread_over_a_few_steps_does_not_overshoot(edge, swell):
    count = np.arange(45)
    for width in (1.5, 2, 2.5, 3, 4, 6):
        for start in (20, 20.3, 20.5, 20.8):
            forces = swell * np.sin(0.1 * count) + 100 * EDGES[edge]((count - start) / width)
            found = speeds("TorpedoAnchor", forces, InitialPosition=(0, 0, TOP), GivenMass=MASS)
            assert (np.diff(found) * MASS / 0.01).max() < 1.005 * forces.max(), (width, start)
