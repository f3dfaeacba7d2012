"""An FMU takes each `min` and `max` that it declares, unless another value conflicts with it."""

import re

import fmpy
import pytest
from fmpy.fmi1 import FMICallException

from fmu_trials import built, each_build, instantiated, started
from torpedo_fmu import InputError, System, simulate
from torpedo_fmu.slaves import ALL_MODULES, find_model
from torpedo_fmu.slaves.declaration import encode_table_data
from torpedo_fmu.slaves.sea_ports import RECORD_MARK

STEP = 1e-3
RECORD = encode_table_data([0.6, 1.0, 0.0, 1, RECORD_MARK])  # This is one wave.
TABLES = encode_table_data([2, 1, -3.2, 3.2, 1.0, *[1.0, 0.0] * 2] * 64)
HUGE_HULL = {"Part[1].Length": 1e4, "Part[1].Beam": 1e4, "Part[1].Height": 100}


def rising_table(owner, rows):
    """A tension-strain table whose last strain is still to be set."""
    strains = {f"{owner}tableStrain[{k}]": 0.01 * k for k in range(1, int(rows))}
    return strains | {f"{owner}tableTension[{k}]": 1e6 * k for k in range(1, int(rows) + 1)}


def hull(part):
    return {f"{part}.Kind": 2, f"{part}.Beam": 18, f"{part}.Height": 10}


# The limits that conflict with another value's default, and other values with which they are taken.
CONFLICTS = {
    r"WaveModel max": lambda: {"WaveRecordSize": 1, "TableData": RECORD},
    r"WaveCount max": lambda: {"WaveModel": 2},
    r"Waves\.NumWaves max": lambda: {"Waves.Model": 2},
    r"ShankThickness max": lambda: {"ShankDiameter": 1e3},
    r"BallastLength max": lambda: {"ShankLength": 1e3, "ShankThickness": 0.1},
    r"GivenCentreOfMass max": lambda: {"ShankLength": 1e3},
    r"(.*)tableStrain\[(\d+)\] max": rising_table,
    r"(?:.*Force|Torque|.*Thrust)\S* m..": lambda: HUGE_HULL,
    r"Mass max": lambda: HUGE_HULL,
    r"SeabedDepth min": lambda: {"InitialPosition[3]": -100},
    r"InitialPosition\[3\] max": lambda: {"InitialPosition[1]": 1e8, "SeabedSlope[1]": 1},
    r"InitialQuater\[[23]\] m..": lambda: {"InitialQuater[1]": 1e3, "InitialQuater[4]": 1e3},
    r"Part\[1\]\.Position\[3\] m..": lambda: hull("Part[2]") | {"Part[2].Length": 80},
    r"Part\[1\]\.(?:Length|Beam|Height) min": lambda: (
        hull("Part[2]") | {"Part[2].Length": 80, "Part[1].Kind": 1}
    ),
    r"(Part\[\d+\])\.Length max": hull,
    r"Part\[1\]\.(?:Rotation)?Table max": lambda: {"TableData": TABLES},
}
# Only 80 MB of coefficients in TableData would go with this one.
NEEDS_ITS_DATA = "HydrodynamicsSize max"


def declared_limits(model):
    for variable in fmpy.read_model_description(built(model, True).file, False).modelVariables:
        if variable.causality in ("parameter", "input"):
            for side, limit in (("min", variable.min), ("max", variable.max)):
                if limit is not None:
                    yield variable.name, side, float(limit)


class Trials:
    """Starts one instance again and again, from a state that has a vessel's panel method done."""

    def __init__(self, model):
        self.model, self.slave = find_model(model), instantiated(model, standalone=True)
        self.slave.enterInitializationMode()
        self.slave.getReal([self.model.references["OutputsValid"]])
        self.state = self.slave.getFMUstate()

    def takes(self, values):
        """Whether the FMU starts with these values, and then takes a step."""
        self.slave.setFMUstate(self.state)
        try:
            for name, value in values.items():
                scalar = self.model.scalars[self.model.references[name]]
                kind = scalar.variable.plain_kind
                setter = getattr(self.slave, f"set{kind}")
                setter([scalar.reference], [int(value) if kind == "Integer" else value])
            self.slave.exitInitializationMode()
            self.slave.doStep(0.0, STEP)
        except FMICallException:
            return False
        return True


@pytest.mark.parametrize("model", [name for name in ALL_MODULES if name != "TimeSeries"])
def test_each_declared_limit_is_taken_alone_or_with_the_values_that_it_needs(model, capsys):
    trials, limits, refused = Trials(model), list(declared_limits(model)), {}
    for name, side, limit in limits:
        if trials.takes({name: limit}):
            continue
        label, cause = f"{name} {side}", capsys.readouterr().out
        matches = ((re.fullmatch(key, label), values) for key, values in CONFLICTS.items())
        others = next((values(*match.groups()) for match, values in matches if match), None)
        if label == NEEDS_ITS_DATA:
            assert "of TableData are not hydrodynamic coefficients" in cause
        elif others is None or not trials.takes(others | {name: limit}):
            refused[label] = capsys.readouterr().out or cause
    trials.slave.freeInstance()
    assert len(limits) > 1000 and not refused


@pytest.mark.parametrize("model", ALL_MODULES)
def test_each_declared_limit_is_inside_the_range_that_a_case_may_give(model):
    declaration = find_model(model)
    for name, _, limit in declared_limits(model):
        assert declaration.scalars[declaration.references[name]].variable.accepts(limit), name


@each_build
def test_the_least_declared_depth_is_taken(standalone):
    variables = fmpy.read_model_description(built("Environment", standalone).file, False)
    least = next(float(v.min) for v in variables.modelVariables if v.name == "Bathymetry.Depth")
    with started("Environment", standalone, {"Bathymetry.Depth": least}) as fmu:
        assert fmu["SeabedDepth"] == least


def test_a_vessel_in_a_sea_of_no_density_needs_its_own():
    system = System(stop_time=0.1)
    system.add("Env", "Environment", {"Rho": 0})
    system.add("Ship", "Vessel")
    with pytest.raises(InputError, match="WaterDensity must be at least 1 .* the vessel its own"):
        simulate(system)
    system.set("Ship.Rho", 1000)
    assert simulate(system).calculated["Ship.TotalMass"] == pytest.approx(1000 * 80 * 18 * 5)
