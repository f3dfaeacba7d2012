"""Exported cases give our own master's results under other people's masters."""

import io
import zipfile
from xml.etree import ElementTree

import fmpy
import numpy as np
import pytest
from fmpy.ssp.simulation import simulate_ssp
from fmpy.ssp.ssd import read_ssd
from fmpy.validation import validate_fmu

import torpedo_fmu
from bare_fmu import BareFmu
from fmu_trials import built, each_build
from other_maker import other_fmu
from torpedo_fmu.cli import main
from torpedo_fmu.errors import InputError
from torpedo_fmu.export.osp import write_osp
from torpedo_fmu.export.plan import plan_export
from torpedo_fmu.export.ssp import write_ssp
from torpedo_fmu.packaging.bake import fmu_file_names
from torpedo_fmu.system.series import Series
from torpedo_fmu.system.system import System

STEP, DROP_TIME = 0.005, 7.0


@pytest.fixture(scope="module")
def drop():
    return torpedo_fmu.simulate(torpedo_fmu.load("torpedo-drop"))


def export(out, standalone=True):
    assert (
        main(["export", "torpedo-drop", "--out", str(out), *["--pythonfmu"] * (not standalone)])
        == 0
    )
    return str(out)


def under_fmpy(system, path):
    """simulate_ssp's result, whose row i is the state after step i."""
    write_ssp(plan_export(system, standalone=True), path)
    return simulate_ssp(str(path), stop_time=system.stop_time - 1e-9, step_size=system.step)


def hanging_line(name="C", system=None):
    system = system or System(stop_time=4.0, step=0.02)
    system.add(name, "Cable", {"cableLength": 60, "numElements": 10})
    system.connect(f"{name}.PositionA", [0, 0, 5])
    return system


@each_build
def test_the_drop_gives_the_same_result_in_simulate_ssp(standalone, drop, tmp_path):
    path = export(tmp_path / "drop.ssp", standalone)
    result = simulate_ssp(path, stop_time=DROP_TIME, step_size=STEP)  # it checks the schema
    assert result["Anc.AtRest"][-1]
    for key, name in {"tip_depth_m": "TipDepth", "impact_speed_m_s": "ImpactSpeed"}.items():
        assert result[f"Anc.{name}"][-1] == pytest.approx(drop.summary[key], rel=0.01)
    early = drop["C.MaxTension"][np.searchsorted(drop.time, 0.2)]
    assert result["C.MaxTension"][round(0.2 / STEP)] == pytest.approx(early, rel=0.01)


def test_the_ssp_is_read_by_pyssp_and_tells_openmodelica_its_step(tmp_path):
    pyssp = pytest.importorskip("pyssp_standard")
    path = export(tmp_path / "drop.ssp")
    with pyssp.SSP(path, mode="r") as package, package.system_structure as structure:
        structure.__check_compliance__()
        assert {element.name for element in structure.system.elements} == {"Anc", "Env", "C"}
        assert len(structure.connections()) == len(read_ssd(path).system.connections) < 200
    root = ElementTree.fromstring(zipfile.ZipFile(path).read("SystemStructure.ssd"))
    master = root.find("{*}System/*/*[@type='org.openmodelica']/*/*/{*}FixedStepMaster")
    assert float(master.get("stepSize")) == STEP and root.get("name").isidentifier()
    assert DROP_TIME < float(root.find("{*}DefaultExperiment").get("stopTime")) < 20


def test_the_exported_fmus_are_valid_without_their_idle_sea_signals(tmp_path):
    export(tmp_path)
    for name in ("Anc", "Env", "C"):
        assert validate_fmu(str(tmp_path / f"{name}.fmu")) == []
        assert not any(".py" in n for n in zipfile.ZipFile(tmp_path / f"{name}.fmu").namelist())
        found = fmpy.read_model_description(tmp_path / f"{name}.fmu", validate=False)
        strengths = [float(v.start or 0) for v in found.modelVariables if "SoilStrength[" in v.name]
        assert strengths == ([0, 0, 0] if name == "Env" else [5e3, 5e3, 166.4e3])


def test_an_export_lists_only_the_padeyes_and_fairleads_in_use(tmp_path):
    system = hanging_line()
    system.add("Ship", "Vessel", {"Fairlead[7].Offset": (9, 0, 0)})
    system.add("Anc", "TorpedoAnchor", {"InitialPosition": (40, 0, 20)})
    system.add("Spare", "TorpedoAnchor")
    system.connect("C.PositionB", "Anc.Padeye[3].Position")
    write_osp(plan_export(system), tmp_path / "osp.xml")
    for name, model, expected in [
        ("Ship", "Vessel", {"Fairlead[1]", "Fairlead[7]"}),
        ("Anc", "TorpedoAnchor", {"Padeye[3]"}),
        ("Spare", "TorpedoAnchor", {"Padeye[3]"}),
    ]:
        assert validate_fmu(str(tmp_path / f"{name}.fmu")) == []
        found = fmpy.read_model_description(tmp_path / f"{name}.fmu", validate=False)
        listed = {variable.name for variable in found.modelVariables}
        items = {n.partition(".")[0] for n in listed if n.startswith(("Fairlead[", "Padeye["))}
        ports = ElementTree.parse(tmp_path / f"{model}_OspModelDescription.xml")
        members = {variable.get("ref") for variable in ports.findall(".//{*}Variable")}
        assert items == expected and len(members) == 12 and members <= listed


def test_the_same_case_gives_the_same_bytes(tmp_path):
    for name in ("first.ssp", "second.ssp"):
        export(tmp_path / name)
    assert (tmp_path / "first.ssp").read_bytes() == (tmp_path / "second.ssp").read_bytes()


def test_a_time_series_travels_with_the_export(tmp_path):
    system, times = hanging_line(), np.linspace(0, 3, 13)
    heave = Series(times, 10 + np.sin(times) ** 2)
    system.connect("C.PositionB", [40, 0, heave])
    result = under_fmpy(system, tmp_path / "line.ssp")["C.TensionB"]

    def inputs(time):
        return {"PositionB": (40, 0, heave.at(time)), "VelocityB[3]": float(heave.rate().at(time))}

    values = system.components["C"].parameters | inputs(0.0) | {"PositionA[3]": 5.0}
    with BareFmu("Cable", values | {"numElements": 10}) as by_hand:
        for tension in result:
            for name, value in inputs(by_hand.time).items():
                by_hand[name] = value
            by_hand.step(system.step)
            assert tension == pytest.approx(by_hand["TensionB"], rel=1e-6)
    assert np.ptp(result) > 100


def test_two_of_a_model_keep_their_own_values_and_odd_names(tmp_path):
    names = ["line <1>", "line &1?"]
    system = hanging_line(names[1], hanging_line(names[0]))
    system.add("Env", "Environment", {"Waves.Model": "JONSWAP", "Waves.Hs": 3, "Waves.NumWaves": 9})
    for name, north in zip(names, (30, 50), strict=True):
        system.connect(f"{name}.PositionB", [north, 0, 5])
    expected, result = torpedo_fmu.simulate(system), under_fmpy(system, tmp_path / "two.ssp")
    for name in names:
        tension = f"{name}.TensionB"
        np.testing.assert_allclose(result[tension], expected[tension][1:], rtol=1e-9)
    parts = plan_export(system).parts.values()
    guids = {fmpy.read_model_description(io.BytesIO(p.content), validate=False).guid for p in parts}
    assert len(guids) == 3  # libcosim takes FMUs with one GUID for the same


def test_file_names_are_safe_and_distinct():
    found = fmu_file_names(["../a", "A", "a", "nul"])
    assert list(found.values()) == ["___a.fmu", "A.fmu", "a_.fmu", "nul_.fmu"]


def with_foreign_sea():
    system = hanging_line()
    system.add("Other", built("Environment", True).file, {"Bathymetry.Depth": 45})
    system.connect("Other.ProbePosition", [1, 2, 3])
    system.connect("C.PositionB", ["Other.ProbeSeabedDepth", 0, 5])
    return system


def test_another_makers_fmu_is_packed_unchanged_with_its_settings(tmp_path):
    plan, path = plan_export(with_foreign_sea(), standalone=True), tmp_path / "other.ssp"
    write_ssp(plan, path)
    original = built("Environment", True).file.read_bytes()
    assert zipfile.ZipFile(path).read("resources/Other.fmu") == original
    other = read_ssd(str(path)).system.elements[1]
    settings = {p.name: p.value for p in other.parameterBindings[0].parameterValues[0].parameters}
    assert (settings["Bathymetry.Depth"], settings["ProbePosition[2]"]) == ("45.0", "2.0")
    assert any("Other is not one of our FMUs" in warning for warning in plan.warnings)
    write_osp(plan, tmp_path / "osp.xml")
    setting = ElementTree.parse(tmp_path / "osp.xml").find(".//*[@variable='Bathymetry.Depth']/*")
    assert setting.get("value") == "45.0"


def test_a_connection_between_types_is_refused_by_name():
    system = hanging_line()
    system.add("Anc", "TorpedoAnchor")
    system.connect("C.RetractedLengthA", "Anc.AtRest")
    with pytest.raises(InputError, match="C.RetractedLengthA is of type Real, but .* Boolean"):
        plan_export(system, standalone=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "drop.zip"], "name a FILE.ssp"),
        (["--out", "drop.ssp", "--step", "0"], "--step must be more than 0"),
        (["--out", "drop.ssp", "--platform", "all"], "room for one Linux processor"),
        (["--out", "drop.ssp", "--set", "anchor.mass_kg=-1"], "anchor.mass_kg"),
    ],
)
def test_bad_options_are_refused_and_write_nothing(options, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "torpedo-drop", *options]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_an_export_never_replaces_its_case(tmp_path, capsys):
    case = tmp_path / "case.xml"
    original = torpedo_fmu.load("water-entry").source.read_bytes()
    case.write_bytes(original)
    assert main(["export", str(case), "--out", str(case)]) == 2
    assert "is an input" in capsys.readouterr().err and case.read_bytes() == original


def test_a_baked_line_assumes_no_mobility_that_may_never_be_wired(tmp_path):
    assert main(["build", "--case", "torpedo-drop", "--out", str(tmp_path)]) == 0
    variables = fmpy.read_model_description(str(tmp_path / "C.fmu")).modelVariables
    starts = {v.name: v.start for v in variables}
    unwired = [name for name in starts if name.startswith(("Mobility", "FreeAcceleration"))]
    assert len(unwired) == 18 and {float(starts[name]) for name in unwired} == {0}
    assert float(starts["PositionB[3]"]) == pytest.approx(360 - 75 - 13.2, abs=0.01)


@each_build
def test_a_baked_fmu_runs_its_case_with_nothing_set(standalone, tmp_path):
    options = ["--case", "campos", "--set", "release.height_m=40", "--out", str(tmp_path)]
    assert main(["build", *options, *["--standalone"] * standalone]) == 0
    system = torpedo_fmu.load("campos", {"release.height_m": 40})
    path, parameters = str(tmp_path / "Anc.fmu"), system.components["Anc"].parameters
    variables = fmpy.read_model_description(path, validate_model_structure=True).modelVariables
    starts = {variable.name: variable.start for variable in variables}
    assert float(starts["GivenMass"]) == parameters["GivenMass"]
    assert f"{parameters['GivenMass']:.8g}".encode() in zipfile.ZipFile(path).read(
        "documentation/index.html"
    )
    result = fmpy.simulate_fmu(path, stop_time=0.1, validate=False, output=["TipDepth", "Mass"])
    assert result["TipDepth"][0] == pytest.approx(-40)
    assert result["Mass"][0] == pytest.approx(parameters["GivenMass"])


def test_the_osp_files_bond_the_line_to_the_padeye(tmp_path):
    export(tmp_path)
    structure = ElementTree.parse(tmp_path / "OspSystemStructure.xml")
    groups = structure.findall(".//{*}VariableGroupConnection/*")
    assert [(g.get("simulator"), g.get("name")) for g in groups] == [
        ("C", "EndB"),
        ("Anc", "Padeye"),
    ]
    assert structure.find(".//*[@name='ForceB[1]']") is None
    ports = ElementTree.parse(tmp_path / "TorpedoAnchor_OspModelDescription.xml")
    assert ports.getroot().tag.startswith("{https://open-simulation-platform.com/")
    assert ports.getroot().tag.endswith("/1.0.1}OspModelDescription")
    members = [variable.get("ref") for variable in ports.findall(".//*[@name='Padeye']/*/*")]
    assert members == [f"{name}[{i}]" for name in ("Force", "PadeyeVelocity") for i in (1, 2, 3)]
    assert all((tmp_path / s.get("source")).is_file() for s in structure.find("{*}Simulators"))


def connection_units(ssp):
    """For each connected input: the units at both ends, as the SSP's structure file has them."""
    root = ElementTree.fromstring(zipfile.ZipFile(ssp).read("SystemStructure.ssd"))
    units = {
        (component.get("name"), connector.get("name")): connector[0].get("unit")
        for component in root.findall(".//{*}Component")
        for connector in component.findall(".//{*}Connector")
    }
    found = {}
    for connection in root.findall(".//{*}Connection"):
        assert "suppressUnitConversion" not in connection.attrib
        ends = [
            (connection.get(f"{end}Element"), connection.get(f"{end}Connector"))
            for end in ("start", "end")
        ]
        found[".".join(ends[1])] = tuple(units[end] for end in ends)
    return found, {unit.get("name"): unit[0].attrib for unit in root.find("{*}Units")}


def test_a_series_has_the_unit_of_its_input_and_another_unit_is_defined(tmp_path):
    system = hanging_line()
    system.add("W", other_fmu(tmp_path, takes="kN", gives="ft"))
    system.connect("C.PositionB", [40, "W.y", Series([0, 1], [10, 11])])
    system.connect("W.u", "C.TensionB")
    plan = plan_export(system)
    write_ssp(plan, tmp_path / "units.ssp")
    units, definitions = connection_units(tmp_path / "units.ssp")
    assert units["C.PositionB[3]"] == ("m", "m") and units["C.VelocityB[3]"] == ("m/s", "m/s")
    assert units["C.PositionB[2]"] == ("ft", "m") and units["W.u"] == ("N", "kN")
    assert definitions["kN"] == {"kg": "1", "m": "1", "s": "-2", "factor": "1000.0"}
    assert any("simulate_ssp and libcosim ignore" in warning for warning in plan.warnings)
    read_ssd(str(tmp_path / "units.ssp"))  # It checks the schema.
    series = fmpy.read_model_description(io.BytesIO(plan.parts["Series1"].content))
    assert [variable.unit for variable in series.modelVariables[:2]] == ["m", "m/s"]
    write_osp(plan, tmp_path / "osp.xml")
    factors = ElementTree.parse(tmp_path / "osp.xml").findall(".//{*}LinearTransformation")
    assert sorted(float(function.get("factor")) for function in factors) == [0.001, 0.3048]


def test_a_driven_parameter_is_refused_by_name(tmp_path):
    system = hanging_line()
    system.add("W", other_fmu(tmp_path))
    system.connect("W.gain", Series([0, 1], [1, 2]))
    with pytest.raises(InputError, match="W.gain is a parameter, and other masters drive only"):
        plan_export(system)
