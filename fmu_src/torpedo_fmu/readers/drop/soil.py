"""[soil] and [[soil.layers]]: the profile of clay and sand, in any of its forms."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from ...errors import InputError
from ...files import named_file
from ...limits import FASTEST_PENETROMETER, SLOWEST_IN_CENTRIFUGE
from ...physics.soil.reference_rate import NOT_A_PENETROMETER
from ...slaves.declaration import Variable
from ...slaves.environment import MODEL as ENVIRONMENT
from ...system.units import si_factor
from ...system.values import listed, one_or_several, scalar_value
from ..soil_profile import on_common_depths, reduced, scaled, soil_from_file
from ..soil_table import check_first_depth
from .cone import CONE_KEYS, Cone
from .depth_tables import Rows, checked_rows
from .keys import THIS_KEY, Key, Parameters, Table, Value
from .sea import Sea
from .soil_coefficients import SoilCoefficients

_GRADIENT_DEPTH = 200.0  # m; a strength gradient is followed to here, deeper than any anchor goes
_LEAST_CONE = 1e-6  # MPa; this stands for 0 at one end of a sand layer, since 0 would mean clay
_FORMS = ("soil.strength_kpa", "soil.file", "soil.layers", *CONE_KEYS)  # a case gives one
_FORMS_AND_GRADIENT = (*_FORMS, "soil.gradient_kpa_m")

Curves = dict[str, np.ndarray]  # for each property, a row of depths and a row of values in SI units


class _Property(NamedTuple):
    """A property that varies with depth."""

    key: str  # in [soil] and in each layer
    name: str  # of the Environment's parameter, after "Soil."
    unit: str = ""  # of the key, if it is not the parameter's

    @property
    def factor(self) -> float:
        """The factor from the key's unit to SI units."""
        return si_factor(self.unit) if self.unit else 1.0

    @property
    def limits(self) -> Variable:
        """The Environment's variable for this property, with its range in the key's unit."""
        variable = ENVIRONMENT.variables[f"Soil.{self.name}"]
        low, high = variable.minimum / self.factor, variable.maximum / self.factor
        return variable._replace(unit=self.unit or variable.unit, minimum=low, maximum=high)

    def one_or_rows(self, value: Any) -> float | Rows:
        """Check one value, or rows of [depth, value]."""
        if isinstance(value, int | float | str):
            return scalar_value(self.limits, value, THIS_KEY)
        rows = checked_rows(value, {"value": self.limits})
        if self.name == "Strength":
            check_first_depth(rows[0][0], THIS_KEY)
        return rows

    def one_or_ends(self, value: Any) -> float | list[float]:
        """Check one value, or a layer's [top, bottom]."""
        if len(items := one_or_several(value, THIS_KEY, "the top and the bottom")) not in (1, 2):
            raise InputError(f"{THIS_KEY} must be one value or [top, bottom]")
        ends = [scalar_value(self.limits, item, THIS_KEY) for item in items]
        return ends if len(ends) == 2 else ends[0]

    def curve(self, value: float | Rows) -> np.ndarray:
        """A row of depths [m] and a row in SI units, from one `value` or a table by depth."""
        rows = value if isinstance(value, list) else [[0.0, value]]
        return np.array(rows).T * [[1.0], [self.factor]]


_STRENGTH = _Property("strength_kpa", "Strength", "kPa")
_SENSITIVITY = _Property("sensitivity", "Sensitivity")
_DENSITY = _Property("density_kg_m3", "Density")
_PROPERTIES = (_STRENGTH, _SENSITIVITY, _DENSITY)
_RELATIVE_DENSITY = _Property("relative_density", "RelativeDensity")
_CONE_RESISTANCE = _Property("cone_resistance_mpa", "ConeResistance", "MPa")
_SAND_PROPERTIES = (_RELATIVE_DENSITY, _CONE_RESISTANCE)


checked_strengths = _STRENGTH.one_or_rows


def keys_replaced_by_table(name: object, folder: Path) -> set[str]:
    """The keys whose values the soil table `name`, found from `folder`, also holds."""
    profile = soil_from_file(named_file(str(name), folder)).profile
    return {f"soil.{quantity.key}" for quantity in _PROPERTIES if quantity.name in profile}


class Layer(Table):
    thickness_m: Annotated[float, Value("Thickness of the layer", positive=True)]
    strength_kpa: Annotated[
        float | list[float] | None,
        Key("Undrained shear strength: one value or [top, bottom]", check=_STRENGTH.one_or_ends),
    ] = None
    relative_density: Annotated[
        float | list[float] | None,
        Key("Relative density of sand, from 0 to 1", check=_RELATIVE_DENSITY.one_or_ends),
    ] = None
    cone_resistance_mpa: Annotated[
        float | list[float] | None,
        Key("Cone resistance of sand", check=_CONE_RESISTANCE.one_or_ends),
    ] = None
    sensitivity: Annotated[
        float | list[float] | None,
        Key("Sensitivity, if it differs from the soil's", check=_SENSITIVITY.one_or_ends),
    ] = None
    density_kg_m3: Annotated[
        float | list[float] | None,
        Key("Bulk density, if it differs from the soil's", check=_DENSITY.one_or_ends),
    ] = None

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        sand = [v for v in (self.relative_density, self.cone_resistance_mpa) if v is not None]
        if (self.strength_kpa is None) != bool(sand):
            raise InputError(
                f"{THIS_KEY} needs either strength_kpa for clay, or relative_density or"
                " cone_resistance_mpa for sand"
            )
        if any(max(listed(value)) == 0 for value in sand) or 0 in listed(self.relative_density):
            raise InputError(f"{THIS_KEY}: a sand's density and resistance must be more than 0")
        if isinstance(self.cone_resistance_mpa, list):
            self.cone_resistance_mpa = [max(end, _LEAST_CONE) for end in self.cone_resistance_mpa]
        return self


class Soil(Table):
    strength_kpa: Annotated[
        float | Rows | None,
        Key(
            "Undrained shear strength: [[depth, strength], ...], or one value at the mudline",
            check=_STRENGTH.one_or_rows,
            replaces=_FORMS,
        ),
    ] = None
    gradient_kpa_m: Annotated[
        float | None,
        Value("Increase in strength with depth, from the mudline's value", minimum=0, maximum=50),
    ] = None
    file: Annotated[
        str | None,
        Key(
            "CSV file or workbook of depth and strength, in place of strength_kpa",
            check=str,
            replaces=_FORMS_AND_GRADIENT,
        ),
    ] = None
    layers: Annotated[
        list[Layer] | None,
        Field(min_length=1),
        Key(
            "[[soil.layers]] from the top down, in place of strength_kpa. Each has thickness_m and"
            " strength_kpa (one value or [top, bottom]), and may have its own sensitivity and"
            " density_kg_m3. Sand has relative_density or cone_resistance_mpa, and no strength",
            replaces=_FORMS_AND_GRADIENT,
        ),
    ] = None
    strength_factor: Annotated[
        float,
        Value(
            "Factor on the strength, and on a sand's cone resistance", maximum=100, positive=True
        ),
    ] = 1.0
    sensitivity: Annotated[
        float | Rows | None,
        Key(
            "Ratio of intact to remoulded strength: one value or [[depth, value], ...]",
            check=_SENSITIVITY.one_or_rows,
        ),
    ] = 3.0
    density_kg_m3: Annotated[
        float | Rows | None,
        Key("Bulk density: one value or [[depth, value], ...]", check=_DENSITY.one_or_rows),
    ] = 1600.0
    reference_rate_1_s: Annotated[
        float,
        Value(
            "Speed over diameter of the penetrometer that gave the strength; not a lab rate",
            sets="Env.Soil.ReferenceRate",
        ),
    ] = 0.17
    ch_m2_year: Annotated[
        float,
        Value(
            "Horizontal coefficient of consolidation", sets="Env.Soil.Consolidation", unit="m2/year"
        ),
    ] = 10.0
    cone: Cone | None = None
    coefficients: SoilCoefficients | None = None
    _cone_log: Any = None
    _curves: Curves = {}

    @field_validator("reference_rate_1_s")
    @classmethod
    def _check_reference_rate(cls, rate: float) -> float:
        if not SLOWEST_IN_CENTRIFUGE <= rate <= FASTEST_PENETROMETER:
            raise InputError(f"{THIS_KEY} is {rate:g}, but {NOT_A_PENETROMETER}")
        return rate

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if (
            sum(form is not None for form in (self.strength_kpa, self.file, self.layers, self.cone))
            != 1
        ):
            raise InputError("give one of soil.strength_kpa, soil.file, soil.layers and soil.cone")
        if self.gradient_kpa_m is not None and not self._has_one_strength():
            raise InputError(
                "soil.gradient_kpa_m needs one value, the mudline's, in soil.strength_kpa"
            )
        return self

    def _has_one_strength(self) -> bool:
        strength = self.strength_kpa
        return len(strength) == 1 if isinstance(strength, list) else strength is not None

    def _curves_from_keys(self) -> Curves:
        curves = {
            quantity.name: quantity.curve(value)
            for quantity in _PROPERTIES
            if (value := getattr(self, quantity.key)) is not None
        }
        if self._has_one_strength():
            top = curves["Strength"][:, 0]
            gain = _STRENGTH.factor * (self.gradient_kpa_m or 0.0) * _GRADIENT_DEPTH
            curves["Strength"] = np.column_stack([top, top + [_GRADIENT_DEPTH, gain]])
        return curves

    def _curve_from_layers(self, quantity: _Property, layers: list[Layer]) -> np.ndarray:
        rows, top = [], 0.0
        for layer in layers:
            value = getattr(layer, quantity.key)
            if quantity not in (_SENSITIVITY, _DENSITY):
                value = value or 0.0  # Clay has no relative density, and sand has no strength.
            elif value is None and isinstance(value := getattr(self, quantity.key), list):
                raise InputError(
                    f"with soil.layers, soil.{quantity.key} must be one value;"
                    f" to vary it with depth, give each layer its own {quantity.key}"
                )
            ends, bottom = listed(value), top + layer.thickness_m
            rows += [[top, ends[0]], [bottom, ends[-1]]]
            top = bottom
        return quantity.curve(rows)

    def _curves_from_file(self, path: Path, warnings: list[str]) -> Curves:
        soil, curves = soil_from_file(path), {}
        warnings += soil.warnings(path.name)
        for _, name, _ in _SAND_PROPERTIES:
            if name in soil.profile:
                curves[name] = np.array([soil.profile["Depth"], soil.profile[name]])
        for key, name, _ in _PROPERTIES:
            if name in soil.profile and key in self.model_fields_set:
                warnings.append(f"soil.{key} takes the place of that column of {path.name}")
            elif name in soil.profile:
                curves[name] = np.array([soil.profile["Depth"], soil.profile[name]])
                setattr(self, key, None)  # so that the report shows no default that is not used
        return curves

    @property
    def cone_log(self) -> Any:
        """The cone log and its interpretation, once `parameters` has read it, or else None."""
        return self._cone_log

    def _curves_from_cone(self, cone: Cone, folder: Path, warnings: list[str]) -> Curves:
        given = {q.name: q for q in _PROPERTIES if q.key in self.model_fields_set}
        density = _DENSITY.curve(self.density_kg_m3 or 0).T.tolist() if "Density" in given else None
        found = self._cone_log = cone.read(folder, density)
        warnings += found.warnings
        if "Sensitivity" not in found.profile.keys() | given.keys():
            raise InputError("the cone log has no sleeve friction, so give soil.sensitivity")
        for quantity in (q for q in (_SENSITIVITY, _DENSITY) if q.name not in given):
            setattr(
                self, quantity.key, None
            )  # so that the report shows no default that is not used
        depths = found.profile["Depth"]
        return {
            name: np.array([depths, values])
            for name, values in found.profile.items()
            if name not in ("Depth", *given.keys() & {"Sensitivity"})
        }

    def parameters(self, sea: Sea, folder: Path, warnings: list[str]) -> Parameters:
        """The Environment's parameters for the soil. A profile's file is found from `folder`.

        The soil lies under the `sea`. Any warning about the profile is added to `warnings`.
        """
        if self.layers:
            layers = self.layers
            sand = [q for q in _SAND_PROPERTIES if any(getattr(layer, q.key) for layer in layers)]
            curves = {q.name: self._curve_from_layers(q, layers) for q in (*_PROPERTIES, *sand)}
        else:
            curves = self._curves_from_keys()
        if self.file is not None:
            curves |= self._curves_from_file(named_file(self.file, folder), warnings)
        if self.cone:
            curves |= self._curves_from_cone(self.cone, folder, warnings)
        self._curves = curves
        coefficients = self.coefficients.declared_parameters() if self.coefficients else {}
        return self.declared_parameters() | coefficients | self._profile(curves, sea, warnings)

    def other_profile(
        self, given: Rows | str, sea: Sea, folder: Path, warnings: list[str]
    ) -> Parameters:
        """The Environment's lists for another estimate of this soil, after `parameters`.

        Args:
            given: Rows of [depth, strength in kPa], or a soil table's file. It takes this soil's
                sensitivity and density if it has none.
            sea: The case's sea.
            folder: The folder from which the file is found.
            warnings: Receives any warnings about the profile.
        """
        curves = {name: self._curves[name] for name in ("Sensitivity", "Density")}
        if isinstance(given, str):
            table = soil_from_file(named_file(given, folder))
            warnings += table.warnings(given)
            depths = table.profile["Depth"]
            curves |= {k: np.array([depths, v]) for k, v in table.profile.items() if k != "Depth"}
        elif any(self._curves[q.name][1].any() for q in _SAND_PROPERTIES if q.name in self._curves):
            raise InputError("rows of strengths would leave out the sand; give a factor or a file")
        else:
            curves["Strength"] = _STRENGTH.curve(given)
        return self._profile(curves, sea, warnings)

    def _profile(self, curves: Curves, sea: Sea, warnings: list[str]) -> Parameters:
        # The profile ends where its strengths do, so that it claims no data below them.
        whole = on_common_depths(curves)
        known = whole["Depth"] <= curves["Strength"][0, -1]
        soil = reduced({name: values[known] for name, values in whole.items()})
        warnings += soil.warnings("the soil profile")
        if soil.profile["Density"].min() < sea.density_kg_m3:
            raise InputError("soil.density_kg_m3 is a bulk density: it must be above the water's")
        profile = scaled(soil.profile, self.strength_factor)
        return {f"Env.Soil.{name}": values for name, values in profile.items()}
