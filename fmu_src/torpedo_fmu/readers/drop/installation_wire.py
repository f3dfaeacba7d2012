"""[installation_wire]: the wire from which the anchor hangs until its hook opens."""

import math
from typing import Annotated

from ...errors import InputError
from ...system.system import WIRE, System
from .anchor import Anchor
from .keys import Parameters, Value
from .line import LineProperties
from .release import Release
from .sea import Sea

_HOOK_LENGTH = 1.0  # m; the hook is the wire's last section


class InstallationWire(LineProperties):
    hook_m: Annotated[
        float | None,
        Value(
            "Distance from the tip to the hook; by default the length", positive=True, maximum=1e3
        ),
    ] = None
    hook_mass_kg: Annotated[
        float, Value("Mass of the hook, which stays on the wire", minimum=0, maximum=1e5)
    ] = 0.0
    top_height_m: Annotated[
        float,
        Value("Height of the wire's fixed top above the still surface", minimum=0, maximum=1e3),
    ] = 0.0
    elements: Annotated[
        int | None,
        Value(
            "Number of elements; by default the model chooses", sets="C.numElements", positive=True
        ),
    ] = None
    mesh_refinement: Annotated[
        float | None,
        Value("Divides the element lengths of the model's own mesh", sets="C.meshRefinement"),
    ] = None

    def _span(self, anchor: Anchor, release: Release, sea: Sea) -> float:
        """The distance from the wire's top down to the hook."""
        hook = sea.depth_m - release.height_m - (self.hook_m or anchor.length_m)
        return hook + self.top_height_m

    def _check(self, anchor: Anchor, release: Release, sea: Sea) -> None:
        if (self.hook_m or 0) > anchor.length_m:
            raise InputError("installation_wire.hook_m must be at most anchor.length_m")
        if (self.hook_m or math.inf) <= (anchor.centre_of_mass_m or anchor.length_m / 2):
            raise InputError("installation_wire.hook_m must be above the anchor's centre of mass")
        if release.speed_m_s or any(release.drift_m_s) or not release.height_m:
            raise InputError(
                "an anchor hangs still from [installation_wire], clear of the seabed: give"
                " release.height_m above 0, and no release.speed_m_s or release.drift_m_s"
            )
        if self._span(anchor, release, sea) < 2 * _HOOK_LENGTH:
            raise InputError(
                f"the hook must be {2 * _HOOK_LENGTH:g} m or more below the wire's top; lower"
                " release.height_m, or raise installation_wire.top_height_m"
            )

    def parameters(self, anchor: Anchor, release: Release, sea: Sea, step: float) -> Parameters:
        """The wire's parameters, and those of the anchor that hangs from it.

        Args:
            anchor: The anchor.
            release: Its release. The hold is at least one row, so that the wire is loaded.
            sea: The sea.
            step: The time between rows [s].
        """
        self._check(anchor, release, sea)
        self.hook_m = self.hook_m or anchor.length_m
        release.hold_s = max(release.hold_s, step)
        wire = {k.removeprefix("C."): v for k, v in self.declared_parameters().items()}
        if self.hook_mass_kg:
            hook = {"lineType": self.type, "diameter": self.diameter_m, "length": _HOOK_LENGTH}
            hook["cableWeight"] = self.hook_mass_kg / _HOOK_LENGTH
            wire |= {f"Section[1].{name}": value for name, value in hook.items()}
        wire |= {
            "cableLength": self._span(anchor, release, sea),  # analysis/rigging.py corrects this
            "releaseTimeB": release.hold_s,
        }
        at_padeye = math.isclose(self.hook_m, anchor.padeye_m or 0) and not anchor.padeye_offset_m
        return {f"{WIRE}.{name}": value for name, value in wire.items()} | {
            "Anc.ReleaseTime": 0.0,  # It is the wire that holds the anchor.
            "Anc.Padeye[2].SameAs": int(at_padeye),
            "Anc.Padeye[2].Origin": "Tip",
            "Anc.Padeye[2].Offset": [0.0, 0.0, -self.hook_m],
        }

    def connect(self, system: System) -> None:
        """Fix the wire's end A above the anchor of `system`, and hook its end B to the anchor."""
        system.connect(f"{WIRE}.PositionA", [0.0, 0.0, -self.top_height_m])
        system.connect(f"{WIRE}.PositionB", "Anc.Padeye[2].Position")
        system.connect(f"{WIRE}.VelocityB", "Anc.Padeye[2].Velocity")
        system.connect("Anc.Padeye[2].Force", f"{WIRE}.ForceB")
