"""What each FMU says of itself is valid, complete and true."""

import html
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import fmpy
import numpy as np
import pytest
from fmpy.validation import validate_fmu

from fmu_trials import built, each_build, each_model, results_of, started, trace
from torpedo_fmu.packaging.reference import PAGE_FILE, reference_markdown
from torpedo_fmu.slaves.description import base_units


def description(model, standalone=False):
    return fmpy.read_model_description(built(model, standalone).file, validate=False)


@each_model
def test_fmpy_finds_no_problem(model):
    assert validate_fmu(str(built(model).file)) == []
    # The slow part of that is the grammar of the names, which the two builds share.
    fmpy.read_model_description(built(model, True).file, validate_model_structure=True)


@each_model
@each_build
def test_fmutool_finds_no_problem(model, standalone):
    pytest.importorskip("fmu_manipulation_toolbox")
    tool = Path(sys.executable).with_name("fmutool")
    command = [tool, "-input", built(model, standalone).file, "-check"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "compliant with FMI-2.0" in done.stdout and "No semantic error" in done.stdout
    assert not re.search("ERROR|WARNING", done.stdout + done.stderr)


@each_model
def test_every_variable_has_a_description_and_every_real_a_unit(model):
    for variable in description(model).modelVariables:
        assert variable.description, variable.name
        assert variable.unit or variable.type != "Real", variable.name


def test_units_reduce_to_their_si_exponents():
    assert base_units("N.m.s/rad") == {"kg": 1, "m": 2, "s": -1, "rad": -1}
    assert base_units("Pa/m") == {"kg": 1, "m": -2, "s": -2}
    assert base_units("1/kg") == {"kg": -1}


@each_model
def test_both_builds_have_the_same_variables(model):
    def variables(standalone):
        return [
            (v.name, v.valueReference, v.type, v.causality, v.unit, v.start, v.min, v.max)
            for v in description(model, standalone).modelVariables
        ]

    assert variables(True) == variables(False)
    files = [built(model, build).folder / "modelDescription.xml" for build in (True, False)]
    standalone, default = (ElementTree.parse(file).find("CoSimulation").attrib for file in files)
    assert default == standalone and default["canGetAndSetFMUstate"] == "true"


@each_model
@each_build
def test_outputs_follow_only_the_inputs_that_they_list(model, standalone):
    found = description(model, standalone)
    listed = {u.variable.valueReference: {v.name for v in u.dependencies} for u in found.outputs}
    outputs = [reference for reference in results_of(model) if reference in listed]
    changed = set()
    in_water = {"Position[3]": 2.0} if model == "Environment" else {}
    with started(model, standalone, in_water) as fmu:
        trace(fmu, 3)
        for scalar in fmu.model.scalars:
            if scalar.variable.causality != "input" or scalar.variable.group == "sea":
                continue
            before = fmu.slave.getReal(outputs)
            is_flag, value = scalar.variable.kind == "Boolean", fmu[scalar.name]
            fmu[scalar.name] = not value if is_flag else value + 0.5
            for reference, old, new in zip(
                outputs, before, fmu.slave.getReal(outputs), strict=True
            ):
                assert old == new or scalar.name in listed[reference], scalar.name
                changed |= {reference} if old != new else set()
    inputs = {v.name for v in found.modelVariables if v.causality == "input"}
    inputs.remove("InputsValid")  # The next test says why an output may list it.
    assert bool(changed) == any(names & inputs for names in listed.values())


@pytest.mark.parametrize("model", ["TorpedoAnchor", "Environment", "Cable", "Vessel", "Mooring"])
def test_some_output_lists_a_dependency_so_that_pyfmi_believes_the_empty_lists(model):
    listed = {u.variable.name: {v.name for v in u.dependencies} for u in description(model).outputs}
    assert any(listed.values())
    assert {name for name, knowns in listed.items() if "InputsValid" in knowns} <= {"SubSteps"}


@each_model
def test_first_values_follow_only_the_inputs_that_they_list(model):
    unknowns = [u for u in description(model).initialUnknowns if u.dependencies is not None]
    listed = {u.variable.valueReference: {v.name for v in u.dependencies} for u in unknowns}
    references = [reference for reference in results_of(model) if reference in listed]
    with started(model) as fmu:
        plain = np.array(fmu.slave.getReal(references))
        inputs = [v for v in fmu.model.variables.values() if v.causality == "input"]
        changes = [
            (v.scalar_names[-1], not v.start if v.kind == "Boolean" else max(v.minimum, 0) + 0.25)
            for v in inputs
            if v.group != "sea"
        ]
    followed = set()
    for name, value in [*changes, *[("WaveAmplitude[1]", 0.25)] * (model != "Environment")]:
        with started(model, values={name: value}) as fmu:
            for index in np.flatnonzero(fmu.slave.getReal(references) != plain):
                reference = references[index]
                assert name in listed[reference], (name, fmu.model.scalars[reference].name)
                followed.add(name)
    # Where the description lists one of these inputs, at least one must have had an effect.
    assert followed or not any(name in listed[r] for name, _ in changes for r in references)


@each_model
@each_build
def test_the_fmu_carries_a_page_with_all_its_variables(model, standalone):
    with zipfile.ZipFile(built(model, standalone).file) as archive:
        page = html.unescape(archive.read(PAGE_FILE).decode())
    assert all(v.description in page for v in description(model, standalone).modelVariables)


def test_the_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "variables.md"
    fix = "python -m torpedo_fmu.packaging.reference > docs/variables.md"
    assert page.read_text("utf-8") == reference_markdown(), fix
