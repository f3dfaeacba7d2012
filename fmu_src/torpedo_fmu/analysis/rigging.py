"""A drop's installation wire: its static state before release, and its figures."""

import copy
import dataclasses
import math

import numpy as np

from ..cosim.master import Master
from ..cosim.result import Result
from ..system.pose import attitude
from ..system.system import WIRE, Signal, System
from .quantities import format_force

_MAX_ITERATIONS = 25
_TOLERANCE = 1e-3  # m/s2 at the centre of mass, and at one length from it
_NUDGE = 1e-3  # rad, and share of the wire's strain; for derivatives
_LONGEST_TURN = 0.2  # rad in one iteration
_TOP = [Signal(WIRE, f"PositionA[{axis}]") for axis in (1, 2)]
_RATES = [*(f"der(Velocity[{axis}])" for axis in (1, 2, 3)), "der(Omega[1])", "der(Omega[2])"]


def has_wire(system: System) -> bool:
    """Return whether `system` is a drop case with an installation wire."""
    return system.drop is not None and WIRE in system.components


def _top(system: System) -> np.ndarray:
    return np.array([system.connections[signal] for signal in _TOP], float)


class _Rigging:
    """A drop with its hook at one place, and five numbers that say how it hangs from there.

    They are the wire's lean to the north and east [rad], its strain over the straight distance, and
    the lean of the anchor's nose to the north and east [rad].
    """

    def __init__(self, system: System) -> None:
        assert system.drop
        self._system, self._values = system, system.drop.values
        anchor = system.components["Anc"]
        w, x, y, z = anchor.value("InitialQuater")
        nose = np.array([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
        self._hook_to_tip = self._values["installation_wire.hook_m"]
        self._hook = np.array(anchor.value("InitialPosition")) - self._hook_to_tip * nose
        self._height = self._hook[2] + self._values["installation_wire.top_height_m"]

    def system(self, state: np.ndarray) -> System:
        """Return a copy of the system that hangs as `state` says."""
        own = {name: copy.deepcopy(self._system.components[name]) for name in ("Anc", WIRE)}
        reach = self._height * state[:2]
        own[WIRE].set("cableLength", math.hypot(self._height, *reach) / (1 + state[2]))
        tilt, heading = math.hypot(*state[3:]), math.atan2(state[4], state[3])
        nose = np.r_[
            math.sin(tilt) * np.array([math.cos(heading), math.sin(heading)]), math.cos(tilt)
        ]
        own["Anc"].set("InitialPosition", self._hook + self._hook_to_tip * nose)
        own["Anc"].set("InitialQuater", attitude(math.degrees(tilt), math.degrees(heading)))
        top = dict(zip(_TOP, (self._hook[:2] + reach).tolist(), strict=True))
        components, connections = self._system.components | own, self._system.connections | top
        return dataclasses.replace(self._system, components=components, connections=connections)

    def _accelerations(self, state: np.ndarray) -> np.ndarray:
        trial = self.system(state)
        trial.set("Anc.UnstableTilt", 0.0)  # That is a disturbance of the balance, and comes later.
        with Master(trial) as master:
            rates = master.instances["Anc"].get(_RATES)
        length = self._values["anchor.length_m"]
        return np.array([rates[name] for name in _RATES]) * [1, 1, 1, length, length]

    def _upright_strain(self) -> float:
        """Return the strain at which a vertical wire bears the anchor, from two that are taut."""
        strains = (0.02, 0.04)
        low, high = (self._accelerations(np.array([0, 0, strain, 0, 0]))[2] for strain in strains)
        return float(strains[0] - low * (strains[1] - strains[0]) / (high - low))

    def _jacobian(self, state: np.ndarray, accelerations: np.ndarray) -> np.ndarray:
        nudges = _NUDGE * np.array([1, 1, state[2], 1, 1])
        nudged = [self._accelerations(state + step) - accelerations for step in np.diag(nudges)]
        return np.column_stack(nudged) / nudges

    def equilibrium(self) -> np.ndarray | None:
        """Return the state in which the anchor hangs still, by Newton's method, or None."""
        state, jacobian, before = np.array([0, 0, self._upright_strain(), 0, 0]), None, math.inf
        for _ in range(_MAX_ITERATIONS):
            if not 0 < state[2] < 1 or math.hypot(*state[3:]) > 1:
                break
            accelerations = self._accelerations(state)
            if (error := float(np.abs(accelerations).max())) < _TOLERANCE:
                return state
            if jacobian is None or error > 0.3 * before:
                jacobian = self._jacobian(state, accelerations)
            step, before = np.linalg.lstsq(jacobian, -accelerations)[0], error
            state = state + step / max(1.0, np.abs(step).max() / _LONGEST_TURN)
        return None


def rigged(system: System) -> System:
    """Return a system in which the anchor hangs in equilibrium at its release point.

    The wire is paid out and its top is moved, as a crew would do, until the wire balances the
    anchor's weight, the current and the mooring line's pull. Each trial only initialises the FMUs.
    The case's own tilt is then added to that at which the anchor hangs.

    Args:
        system: Any system. One without an installation wire is returned as it is.

    Raises:
        InputError: The anchor cannot hang there.
    """
    if not (system.drop and has_wire(system)):
        return system
    rigging, values = _Rigging(system), system.drop.values
    if (state := rigging.equilibrium()) is None:
        raise system.refusal(
            "the anchor cannot hang still from [installation_wire] at its release point; check that"
            " it sinks, and that its mooring line is long enough to hang in a loop"
        )
    tilt, heading = (math.radians(values[f"release.tilt{k}_deg"]) for k in ("", "_heading"))
    state[3:] += tilt * math.cos(heading), tilt * math.sin(heading)
    return rigging.system(state)


def figures(result: Result) -> dict[str, float]:
    """Return how the installation wire of a drop's `result` hung before the release."""
    north, east = _top(result.system).tolist()
    return {
        "hook_load_n": result.initial[f"{WIRE}.TensionB"],
        "wire_top_tension_n": result.initial[f"{WIRE}.TensionA"],
        "wire_length_m": result.system.components[WIRE].value("cableLength"),
        "wire_top_north_m": north,
        "wire_top_east_m": east,
    }


def describe(result: Result) -> list[str]:
    """Return how the installation wire of a drop's `result` hung, as a line of text."""
    hook, top, length, north, east = figures(result).values()
    return [
        f"installation wire   {format_force(hook, digits=4):>11} at the hook and"
        f" {format_force(top, digits=4)} at the top; {length:.1f} m paid out, from"
        f" {north:z.1f} m north and {east:z.1f} m east"
    ]
