"""Logs of a vessel's heave, and the peak tension that each gives in a slack chain."""

from pathlib import Path

import numpy as np

from torpedo_fmu import Series, load, simulate

CASE = Path(__file__).parents[1] / "physics" / "lines" / "cases" / "jump.xml"


def heave(times, seed=0, rise=20):
    """The depth of a fairlead in four random waves, which build up over `rise` seconds."""
    random = np.random.default_rng(seed)
    angles = np.multiply.outer(times, random.uniform(0.5, 1.2, 4)) + random.uniform(0, 6.3, 4)
    return 5 + np.sin(np.minimum(times / rise, 1) * np.pi / 2) ** 2 * 0.35 * np.sin(angles).sum(-1)


def peak(times, values):
    """The chain's peak tension over 30 s, with its top end at the depths `values`."""
    system = load(CASE)
    system.connect("C.PositionB[3]", Series(times, values), replace=True)
    return simulate(system).final["C.MaxTension"]
