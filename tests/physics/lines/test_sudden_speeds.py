"""A sudden change of an end's speed sends the wave that the line's impedance gives, at any step."""

from pathlib import Path

import numpy as np
import pytest

from streamed_ends import stream
from torpedo_fmu import Series, System, load, simulate

STIFFNESS, MASS, SPEED = 4e8, 30.0, 0.5
BLOW = np.sqrt(STIFFNESS * MASS) * SPEED
# It stands upright and taut. A wave from its top takes 0.55 s to reach its foot.
WIRE = {"lineType": 1, "axialStiffness": STIFFNESS, "cableWeight": MASS, "cableLength": 1995}
FOOT = (0, 0, 2005)
STANDING = WIRE | {"SeabedDepth": 3000, "PositionA": FOOT}
RINGS = pytest.mark.xfail(
    reason="a speed from the start is not eased, and the elements ring by 18%"
)


@pytest.mark.parametrize(
    ("start", "step"),
    [(0.2003, 0.02), (0.2003, 0.005), (0.2003, 0.0005), (-1e-9, 0.02), (-1e-9, 0.0005),
     pytest.param(-1e-9, 0.005, marks=RINGS)],
)  # fmt: skip
def test_a_bare_fmu_gives_the_wave_of_a_step_in_its_velocity(start, step):
    since = step * np.arange(round((start + 0.5) / step)) - start
    at_rest = stream([5], step, line=STANDING)[0][0]
    tensions = stream(5 - SPEED * np.maximum(since, 0), step, -SPEED * (since > 0), STANDING)[0]
    assert tensions.max() - at_rest == pytest.approx(BLOW, rel=0.1)


@pytest.mark.parametrize("step", [0.002, 0.0005])
def test_a_bare_fmu_gives_the_wave_of_a_corner_in_its_position(step):
    since = step * np.arange(round(0.7 / step)) - 0.2003
    tensions = stream(5 - SPEED * np.maximum(since, 0), step, line=STANDING)[0]
    assert tensions.max() - tensions[0] == pytest.approx(BLOW, rel=0.1)


@pytest.mark.parametrize("short_steps", [10, 50, 150])
def test_long_steps_soon_after_a_corner_do_not_overshoot(short_steps):
    steps = np.array([0.002] * (250 + short_steps) + [1.0] * 3)
    lift = lambda times: 5 - SPEED * np.maximum(times - 0.5003, 0)  # noqa: E731
    depths = stream(lift(np.cumsum(steps) - steps), steps, line=STANDING)[1]
    assert np.abs(depths - lift(np.cumsum(steps))).max() < 0.2 * SPEED


@pytest.mark.parametrize("elements", [1, 2, 5])
def test_a_coarse_mesh_does_not_leave_the_end_far_behind(elements):
    line = STANDING | {"numElements": elements}
    since = 0.01 * np.arange(200) - 0.2003
    lift = 5 - SPEED * np.maximum(since, 0)
    depths = stream(lift, 0.01, -SPEED * (since > 0), line)[1]
    assert np.abs(depths[:-1] - lift[1:]).max() < 0.05


@pytest.mark.parametrize("step", [None, 0.05, 0.0005])
def test_a_schedule_of_straight_lines_gives_the_wave_of_its_corner(step):
    values = {f"C.{name}": value for name, value in WIRE.items()} | {"Env.Bathymetry.Depth": 3000}
    system = load(Path(__file__).with_name("cases") / "jump.xml", values)
    system.connect("C.PositionA", FOOT, replace=True)
    lift = Series([0, 0.5, 2.5], [5, 5, 5 - 2 * SPEED], "linear")
    system.connect("C.PositionB[3]", lift, replace=True)
    system.step, system.stop_time = step or system.step, 1
    result = simulate(system)
    assert result.final["C.MaxTension"] - result["C.TensionB"][0] == pytest.approx(BLOW, rel=0.1)


def test_a_long_rope_at_the_same_point_does_not_soften_a_short_wires_peak():
    system = System(stop_time=2, step=0.05)
    system.add("Env", "Environment", {"Bathymetry.Depth": 3000, "Soil.NumPoints": 0})
    wire = {"lineType": "Wire", "diameter": 0.05, "axialStiffness": 2e8}
    ends = [("Fixed", (0, 0, 60)), ("Fixed", (1500, 0, 10)), ("Coupled", (0, 0, 10))]
    system.add("M", "Mooring", {
        "LineType": [wire, {"lineType": "Nylon", "diameter": 0.1}],
        "Point": [{"Kind": kind, "Position": position} for kind, position in ends],
        "Line": [
            {"Type": 1, "PointA": 1, "PointB": 3, "Length": 49.95},
            {"Type": 2, "PointA": 2, "PointB": 3, "Length": 1470},
        ],
    })  # fmt: skip
    lift = Series([0, 1, 1.25, 1.5, 9], [10, 10, 9.9, 10, 10], "linear")
    system.connect("M.Point[3].Position[3]", lift)
    tensions = simulate(system)["M.Line[1].TensionA"]
    assert tensions.max() - tensions[0] == pytest.approx(2e8 * 0.1 / 49.95, rel=0.05)
