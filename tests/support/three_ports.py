"""An anchor on a wire in air, and a master that exchanges only position, velocity and force."""

import numpy as np

from line_tools import G, plain_line

MASS, STIFFNESS, LINE_MASS, TOP, STRETCH = 8e4, 7e8, 34.0, -500.0, 0.01


def wire(length, stretch=STRETCH, line_mass=LINE_MASS):
    """80 t hangs in air, a little below its balance. Returns the line, and the closed forms."""
    spring, own_mass = STIFFNESS / length, line_mass * length
    depth = TOP + length + G * (MASS + own_mass / 2) / spring + stretch
    values = plain_line(length, 0, line_mass, STIFFNESS, PositionA=(0, 0, TOP))
    frequency = np.sqrt(spring / (MASS + own_mass / 3))
    return values | {"PositionB": (0, 0, depth)}, frequency, MASS * (G + frequency**2 * stretch)


def pulls(body, cable, ports, step, duration):
    """Step both, wired by pairs of the body's and the line's ports, of which the last is force."""
    *motions, (force_input, force) = ports
    found = []
    for _ in range(round(duration / step)):
        for output, motion in motions:
            cable[motion] = body[output]
        body[force_input] = pull = cable[force]
        found.append(np.linalg.norm(pull))
        body.step(step)
        cable.step(step)
    return np.array(found)


THREE_PORTS = [("Position", "PositionB"), ("Velocity", "VelocityB"), ("Force", "ForceB")]
