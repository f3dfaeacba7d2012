"""A network in motion, and lines that part."""

from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bare_fmu import BareFmu
from benchmarks.race.peer_runs import discard_output
from line_tools import RHO, G, crossing_period, follow, plain_line, wet_weight
from mooring_rig import PLAIN, THREAD, MooringKernels, coupled, fixed, free, in_a_row, line, network
from torpedo_fmu import Series, System, simulate
from torpedo_fmu.slaves.block import ModelError
from validation.mooring import LIMIT, differences, model_tensions, moordyn_tensions


def surge(prefix, start, amplitude, period, suffix=""):
    """Inputs for `follow` that move a point to and fro, from rest."""
    rate, way = 2 * np.pi / period, np.array([amplitude, 0, 0])
    return {
        f"{prefix}Position{suffix}": lambda t: start + way * (1 - np.cos(rate * t)),
        f"{prefix}Velocity{suffix}": lambda t: way * rate * np.sin(rate * t),
    }


@pytest.mark.parametrize(("amplitude", "period", "tolerance"), [(3, 10, 1e-4), (6, 4, 1e-5)])
def test_three_joined_lines_move_as_one_cable(amplitude, period, tolerance):
    """The quick motion snaps the line, which takes explicit sub-steps."""
    anchor, top = (-270, 0, 110), np.array([0, 0, 10.0])
    ends = {"PositionA": anchor, "PositionB": top, "tolerance": tolerance}
    with BareFmu("Cable", plain_line(300, 30) | ends) as cable:
        _, one = follow(cable, 10, 0.02, "TensionB", **surge("", top, amplitude, period, "B"))
    points = [fixed(*anchor), free(), free(), coupled(*top)]
    mooring = MooringKernels(in_a_row(points, 300, 30, tolerance=tolerance))
    motion = surge("Point[4].", top, amplitude, period)
    _, three = follow(mooring, 10, 0.02, "Line[3].TensionB", **motion)
    assert np.sqrt(np.mean((three - one) ** 2)) < 0.01 * np.ptp(one)
    assert np.ptp(one) > 0.3 * one[0]


def test_lines_that_resist_bending_move_the_same_when_solved_together():
    beam, top = PLAIN | {"bendingStiffness": 1e6}, np.array([40, 0, 50.0])
    alone = MooringKernels(in_a_row([fixed(0, 0, 50), coupled(*top)], 50, 20, beam))
    points = [fixed(0, 0, 50), coupled(*top), fixed(80, 0, 50)]
    joined = MooringKernels(in_a_row(points, 100, 40, beam))
    motion = surge("Point[2].", top, 1, 5)
    first, second = (follow(m, 5, 0.01, "Line[1].TensionA", **motion)[1] for m in (alone, joined))
    assert np.abs(first - second).max() < 0.02 * np.ptp(first)


def test_a_weight_swings_with_the_period_of_its_mass_and_added_mass():
    points = [coupled(0, 0, 20), free(), free(Mass=5000, Volume=1, AddedMass=0.5)]
    mooring = MooringKernels(in_a_row(points, 10, 2, THREAD))
    follow(mooring, 2, 0.05, "MaxTension", **surge("Point[1].", np.array([0, 0, 20]), 0.05, 4))
    mooring["Point[1].Position"], mooring["Point[1].Velocity"] = (0.1, 0, 20), (0, 0, 0)
    times, places = follow(mooring, 60, 0.05, "Point[3].Position")
    period = 2 * np.pi * np.sqrt(10 * (5000 + 0.5 * RHO) / ((5000 - RHO) * G))
    assert crossing_period(times, places[:, 0]) == pytest.approx(period, rel=3e-3)


def test_a_small_buoy_rides_a_long_wave():
    points = [fixed(0, 0, 30), free(Mass=0.5 * RHO, Volume=1, DragArea=1)]
    sea = {"WaveCount": 1, "WaveAmplitude": 1.5, "WavePeriod": 15, "WaveRampTime": 15}
    mooring = MooringKernels(in_a_row(points, 60, 4, THREAD), SeabedDepth=200, **sea)
    times, places = follow(mooring, 45, 0.05, "Point[2].Position")
    assert np.ptp(places[times > 20, 2]) == pytest.approx(3.0, rel=0.05)


def test_a_clump_sticks_on_the_bed_and_then_slides_against_its_friction():
    points = [free(Mass=1e4), coupled(50, 0, 100)]
    spring = THREAD | {"axialStiffness": 1e7}
    values = in_a_row(points, 50, 1, spring, seabedFriction=0.5)
    values["Point"][0]["AppliedForce"] = (-1e3, 0, 0)
    mooring = MooringKernels(values, SeabedDepth=100)
    pull = {
        "Point[2].Position": lambda t: (50 + 0.005 * t * t, 0, 100),
        "Point[2].Velocity": lambda t: (0.01 * t, 0, 0),
    }
    times, rows = follow(
        mooring, 40, 0.05, lambda m: (m["Point[1].Position"][0], m["Line[1].TensionB"]), **pull
    )
    assert np.ptp(rows[times < 6, 0]) < 0.02
    assert rows[times > 15, 1].mean() == pytest.approx(0.5 * 1e4 * G + 1e3, rel=0.03)


@pytest.mark.parametrize("gives_rates", [True, False])
def test_a_body_moves_its_points_whether_or_not_its_rates_are_given(gives_rates):
    offset, lines = np.array([-20.0, 0, 10]), [line(1, 2, 300)]

    def turn(t):
        return Rotation.from_euler("y", 0.1 * (1 - np.cos(t)))

    def omega(t):
        return np.array([0, 0.1 * np.sin(t), 0])

    inputs = {"Body[1].Quater": lambda t: turn(t).as_quat(scalar_first=True)}
    inputs |= {"Body[1].Omega": omega} if gives_rates else {}
    body = MooringKernels(network([fixed(-290, 0, 110), {"Kind": "Body", "Offset": offset}], lines))
    _, on_body = follow(body, 8, 0.01, "Line[1].TensionB", **inputs)
    point = MooringKernels(network([fixed(-290, 0, 110), coupled(*offset)], lines))
    inputs = {
        "Point[2].Position": lambda t: turn(t).apply(offset),
        "Point[2].Velocity": lambda t: turn(t).apply(np.cross(omega(t), offset)),
    }
    _, at_point = follow(point, 8, 0.01, "Line[1].TensionB", **inputs)
    limit = 1e-6 if gives_rates else 0.02
    assert np.sqrt(np.mean((on_body - at_point) ** 2)) < limit * np.ptp(at_point)


def test_a_body_with_a_zero_quaternion_is_refused():
    points = [fixed(-290, 0, 110), {"Kind": "Body"}]
    with pytest.raises(ModelError, match="Quater is all zero"):
        MooringKernels(network(points, [line(1, 2, 300)], Body=[{"Quater": (0, 0, 0, 0)}]))


def hanging_weight(**failure):
    """A weight on two lines in a row. The lower one leaves the joint."""
    points = [coupled(0, 0, 10), free(), free(Mass=4000, DragArea=4)]
    return MooringKernels(in_a_row(points, 40, 8, Failure=[{"Point": 2, "Lines": 2} | failure]))


def test_a_line_parts_at_a_time_and_its_weight_falls_at_its_terminal_speed():
    mooring = hanging_weight(Time=1.0)
    times, parted = follow(mooring, 15, 0.05, "Failure[1].HasParted")
    assert np.array_equal(parted, times > 1.01)
    assert mooring["Failure[1].PartedAt"] == pytest.approx(1.0)
    load = 4000 * G + 20 * wet_weight()
    assert mooring["Failure[1].PartingLoad"] == pytest.approx(load, rel=1e-4)
    assert mooring["Line[1].TensionA"] == pytest.approx(20 * wet_weight(), rel=0.01)
    drag = 0.5 * RHO * (4 + 20 * np.pi * 0.1 * 0.008)
    assert mooring["Point[3].Velocity"][2] <= np.sqrt(load / drag) * 1.01
    assert mooring["Point[3].Velocity"][2] > 0.6 * np.sqrt(load / drag)  # the line folds across


def test_a_line_parts_on_its_input_and_stays_parted():
    mooring = hanging_weight()
    follow(mooring, 1, 0.05, "MaxTension", **{"Failure[1].Trigger": lambda t: 0.49 < t < 0.51})
    assert mooring["Failure[1].PartedAt"] == pytest.approx(0.5)
    assert mooring["Line[2].TensionA"] < 1e-3
    assert mooring["Point[3].Velocity"][2] > 2


def test_a_line_parts_at_its_tension_within_a_long_communication_step():
    values = in_a_row([fixed(0, 0, 50), coupled(0, 0, 150)], 100, 10)
    mooring = MooringKernels(values | {"Failure": [{"Lines": 1, "Tension": 5e5}]})
    rate = 2 * np.pi / 20
    pull = {
        "Point[2].Position": lambda t: (0, 0, 151 - np.cos(rate * t)),
        "Point[2].Velocity": lambda t: (0, 0, rate * np.sin(rate * t)),
    }
    follow(mooring, 5, 0.25, "MaxTension", **pull)
    assert mooring["Failure[1].PartingLoad"] == pytest.approx(5e5, rel=0.01)
    assert mooring["Failure[1].PartedAt"] == pytest.approx(np.arccos(0.48) / rate, abs=0.05)
    assert not mooring["Point[2].Force"].any()


def test_lines_that_leave_a_point_together_stay_joined():
    points = [fixed(0, 0, 10), coupled(30, 0, 10), fixed(60, 0, 10)]
    failure = {"Point": 2, "Lines": "1,2", "Time": 0.5}
    mooring = MooringKernels(in_a_row(points, 80, 20, Failure=[failure]))
    follow(mooring, 60, 0.1, "MaxTension")
    joint = mooring["Line[1].Station[11].Position"]
    assert joint == pytest.approx(mooring["Line[2].Station[1].Position"])
    whole = MooringKernels(in_a_row([points[0], free(), points[2]], 80, 20))
    assert joint == pytest.approx(whole["Point[2].Position"], abs=0.1)


def test_a_buoy_that_loses_its_line_comes_to_float():
    points = [fixed(0, 0, 40), free(Mass=2 * RHO, Volume=8, DragArea=8, AddedMass=1)]
    mooring = MooringKernels(in_a_row(points, 20, 4, Failure=[{"Lines": 1, "Time": 0.2}]))
    times, places = follow(mooring, 60, 0.05, "Point[2].Position")
    assert places[times > 40, 2].mean() == pytest.approx(-0.5, abs=0.03)


@pytest.mark.parametrize("cause", [{"releaseTensionB": 3e5}, {"ReleaseB": True}])
def test_a_cable_parts_at_a_tension_or_on_its_input(cause):
    ends = {"PositionA": (0, 0, 50), "PositionB": (0, 0, 150)}
    pull = {
        "PositionB": lambda t: (0, 0, 150 + 0.05 * t * t),
        "VelocityB": lambda t: (0, 0, 0.1 * t),
    }
    with BareFmu("Cable", plain_line(100, 10) | ends | cause) as cable:
        follow(cable, 4, 0.05, "TensionB", **pull)
        assert cable["TensionB"] == 0
        if "ReleaseB" in cause:
            assert cable["ReleasedAtB"] == 0
        else:
            assert cable["ReleaseLoadB"] == pytest.approx(3e5, rel=0.01)


def test_the_bridled_spar_follows_moordyn(shared):
    """scripts/validate.py runs four more moorings."""
    pytest.importorskip("moordyn")
    path = shared / "reference" / "moordyn" / "spar_bridles.dat"
    with ProcessPoolExecutor(1, initializer=discard_output) as child:
        theirs = child.submit(moordyn_tensions, path, 1e-3).result()
    assert differences(model_tensions(path), theirs).max() < LIMIT


@pytest.mark.parametrize(("heave", "snaps"), [(0.05, False), (3, True)])
def test_a_line_that_snaps_on_its_own_mesh_is_warned_of(heave, snaps):
    system = System(stop_time=6, step=0.05)
    system.add("Env", "Environment", {"Bathymetry.Depth": 300, "Soil.NumPoints": 0})
    ends = [("Fixed", (300, 0, 300)), ("Coupled", (0, 0, 10))]
    system.add("M", "Mooring", {
        "LineType": [{"lineType": "Wire", "diameter": 0.05}],
        "Point": [{"Kind": kind, "Position": position} for kind, position in ends],
        "Line": [{"PointA": 1, "PointB": 2, "Length": 425}],
    })  # fmt: skip
    times = np.arange(0, 7, 0.02)
    system.connect("M.Point[2].Position[3]", Series(times, 10 + heave * (1 - np.cos(3 * times))))
    warnings = simulate(system).summary["warnings"]
    assert ["line 1 of M" in text and "snap" in text for text in warnings] == [True] * snaps
