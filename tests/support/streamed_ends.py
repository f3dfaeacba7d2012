"""Drive the top end of a bare Cable, one value at a time."""

import numpy as np

from bare_fmu import BareFmu

CHAIN = {
    "lineType": 2, "diameter": 0.08, "cableLength": 350, "SeabedDepth": 100,
    "PositionA": (300, 0, 100),
}  # fmt: skip
# It stands upright, and is taut when its top is at a depth of 5 m.
WIRE = {
    "lineType": 1, "diameter": 0.03, "axialStiffness": 5e7, "cableLength": 29.95,
    "SeabedDepth": 200, "PositionA": (0, 0, 35),
}  # fmt: skip


def stream(depths, steps, speeds=None, line=CHAIN):
    """The peak tension of each step, and the end's depth after it."""
    rows = []
    with BareFmu("Cable", line | {"PositionB": (0, 0, depths[0])}) as cable:
        for row, step in enumerate(np.broadcast_to(steps, len(depths))):
            cable["PositionB"] = (0, 0, depths[row])
            cable["VelocityB"] = (0, 0, 0 if speeds is None else speeds[row])
            cable.step(float(step))
            rows.append((cable["PeakTension"], cable["Station[21].Position"][2]))
    return np.transpose(rows)
