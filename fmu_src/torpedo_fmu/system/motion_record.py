"""Recover the motion of a line's end from its record, whose flaws would be blows to the line."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..limits import FADING_ACCELERATION, JUMP_ACCELERATION, JUMP_STAIRS, LEAP, LEAP_SPEED
from .bridge import ROUNDING_NOISE
from .gaps import LongGapError, bridge_gaps, doubtful_corners, straighten_holds
from .holds import is_motion
from .noise import flickers, noise_of, unrounded_times
from .rounding import FINEST, Grid, grid_of, without_rounding
from .sags import without_sags
from .series import Series
from .spikes import find_spikes

_FEWEST_ROWS = 30  # A shorter table is a schedule that someone typed.
_SCHEDULE_GAP = 1.99  # So is one whose rows are further apart than this, in seconds.
_SLOWEST_SENSOR = 0.51  # Values that change less often than this are steps, in seconds.
_LEAST_JUMP = 1e-3  # In metres.
_JUMP_RATIO = 2.5  # A jump is this many times as great as the second differences around it.
_CLEAR_OF_JUMP = [1, 1, 1, 0, 0, 0, 0, 1, 1]  # Those of them that it or a spike leaves unchanged.
_IF_REAL = "If the end really moved so, connect its velocity too, and the record is kept"
_NOISE_BOUND = 3.5  # No row is taken to be further from the motion, in standard deviations.
_CLEAR_STAIR, _FEWEST_STAIRS = 0.02, 4.5  # Stairs of more metres may be real, if few or long.
_LISTED = 5  # A warning gives the times of this many repairs.
_MOVING_TIME = 1.0  # A record is moving if it changes within this many seconds on either side.
_WAVE_TIME, _WAVE_CHANGES = 8.0, 16  # A rounded one may rest at a crest, so this often will do too.


def is_record(series: Series) -> bool:
    """Whether `series` has too many rows, too close together, for a schedule that was typed."""
    times = series.times
    return len(times) >= _FEWEST_ROWS and bool(np.median(np.diff(times)) <= _SCHEDULE_GAP)


def recorded_motion(
    series: Series, port: str, warn: Callable[[str], object], has_velocity: bool = False
) -> Series:
    """Return the motion of which `series` is a record, or `series` itself if that has no flaw.

    Short filled gaps are bridged, jumps are spread out, and rounding and noise are smoothed.

    Args:
        series: One coordinate of a position.
        port: The input that it drives, for messages.
        warn: Is told of any change that is more than rounding, and of corners left in a log.
        has_velocity: Whether its velocity is given too. The end then follows that, so only
            rounding and noise are taken out.

    Raises:
        InputError: If it has a long gap that was filled, or a leap that no vessel can make.
    """
    if not is_record(series) or series.interpolation == "step":
        return series
    name = f"{port}: {series.source}"
    if has_velocity:
        return _only_smoothed(series, name, warn)
    times, values = _without_repeats(series.times, series.values)
    times = unrounded_times(times, values)
    try:
        values = _repaired(times, values, name, warn)
    except LongGapError as gap:
        raise InputError(
            f"{name} is held or runs straight from about t = {gap.start:.12g} s to "
            f"{gap.end:.12g} s, like a filled gap that is too long to bridge. Run the parts before "
            "and after it separately, or delete the rows between to join its ends with a curve "
            f"(with a straight line if the series is read as linear). {_IF_REAL}"
        ) from None
    if np.array_equal(values, series.values) and np.array_equal(times, series.times):
        return series
    return replace(series, times=times, values=values)


def _uncertainty(
    times: np.ndarray, values: np.ndarray, name: str, warn: Callable[[str], object]
) -> Grid | None:
    """The rounding of a record or, if its noise is greater, a grid whose errors cover that."""
    grid, noise = grid_of(times, values), noise_of(times, values)
    if grid is not None and noise <= grid.rounding * grid.resolution:
        is_noisy = flickers(times, values, grid)
        noise = max(noise, ROUNDING_NOISE * grid.resolution) if is_noisy else 0.0
    if noise > 0:
        warn(f"{name} has a noise of about {noise:.1g} m from row to row, so it was smoothed")
        return Grid(_NOISE_BOUND * noise, 1.0)
    if grid and grid.resolution > _CLEAR_STAIR and _may_be_steps(times, values, grid):
        warn(
            f"{name} moves by stairs of {grid.resolution:.2g} m, which were smoothed as "
            "rounding. If they are real steps, read the series with :step"
        )
    return grid


def _may_be_steps(times: np.ndarray, values: np.ndarray, grid: Grid) -> bool:
    """Whether a record's stairs are so few, or so long, that someone may have typed them."""
    if np.ptp(values) < _FEWEST_STAIRS * grid.resolution:
        return True
    dwell = np.median(np.diff(times[1:][np.diff(values) != 0], append=times[-1]))
    return bool(dwell > max(_SLOWEST_SENSOR, 1.5 * np.median(np.diff(times))))


def _only_smoothed(series: Series, name: str, warn: Callable[[str], object]) -> Series:
    if (grid := _uncertainty(series.times, series.values, name, warn)) is None:
        return series
    is_measured = np.ones(len(series.times), bool)
    return replace(series, values=without_rounding(series.times, series.values, grid, is_measured))


def _listed(times: np.ndarray) -> str:
    """Say when the first few groups of some `times` start."""
    starts = times[np.diff(times, prepend=-np.inf) > _MOVING_TIME]
    listed = ", ".join(f"{time:.12g}" for time in starts[:_LISTED])
    more = f" and {len(starts) - _LISTED} later times" if len(starts) > _LISTED else ""
    return f"about t = {listed} s{more}"


def _repaired(
    times: np.ndarray, values: np.ndarray, name: str, warn: Callable[[str], object]
) -> np.ndarray:
    """The `values` of the record that messages call `name`, without their flaws."""
    grid = _uncertainty(times, values, name, warn)
    unit, rounding = (FINEST, 0.5) if grid is None else grid
    given = (values - values[0]) / unit
    spikes, heights = find_spikes(times, values, 2 * rounding * unit)
    levels, is_held = straighten_holds(
        times, given - np.bincount(spikes, heights / unit, len(times)), unit
    )
    rows, jumps = _jumps(times, levels * unit, 2 * rounding * unit)
    is_leap = np.abs(jumps) > LEAP + LEAP_SPEED * (times[rows] - times[rows - 1])
    if is_leap.any():
        raise InputError(
            f"{name} jumps by {jumps[is_leap][0]:.3g} m at t = {times[rows[is_leap][0]]:.12g} s, "
            "further than any vessel can move between two rows. Delete a spike's rows, or correct "
            "the offset of the rows that follow"
        )
    is_moving = _is_moving(times, levels, rows, grid is not None)
    rows, jumps = rows[is_moving], jumps[is_moving]
    steps = np.cumsum(np.bincount(rows, jumps, len(times)))
    survey, is_guessed = bridge_gaps(times, levels - steps / unit, is_held)
    corners = doubtful_corners(survey, unit)
    repaired = values + unit * (survey.levels - given)
    if grid is not None:
        repaired, sags = without_sags(survey, repaired, grid, ~is_guessed)
        corners = corners[~sags[np.searchsorted(times, corners)]]
    repaired = repaired + steps + _spreading(times, rows, jumps)
    # Smoothing alone moves a row by its rounding and half a resolution at most.
    if (is_moved := np.abs(repaired - values) > (rounding + 0.501) * unit).any():
        warn(
            f"{name} seems to have a filled gap or a jump at {_listed(times[is_moved])}, so it was "
            f"smoothed there, by up to {np.abs(repaired - values).max():.2g} m. {_IF_REAL}"
        )
    if corners.size:
        warn(
            f"{name} has a corner at {_listed(corners)}, where its velocity jumps. It was kept, "
            "and its blow to the line may set the peak tension. If a logger filled a gap there, "
            "delete the gap's rows. If the end really moved so, connect its velocity too"
        )
    return np.asarray(repaired)


def _without_repeats(times: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows with new readings, if a logger wrote each reading of a slower sensor many times."""
    rows = np.flatnonzero(np.diff(values)) + 1
    if len(rows) < _FEWEST_ROWS or (spacings := np.diff(rows)).min() == 1:
        return times, values
    stride = int(np.gcd.reduce(spacings))
    kept = np.arange(rows[0] % stride, len(times), stride)
    if stride == 1 or np.median(np.diff(times[kept])) > _SLOWEST_SENSOR:
        return times, values
    return times[kept], values[kept]


def _jumps(times: np.ndarray, values: np.ndarray, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows at which `values`, known to within `unit`, have jumped, and by how much."""
    spans = np.diff(times)
    speeds = np.diff(values) / spans
    bends = np.abs(np.diff(speeds, prepend=speeds[0])) * spans
    least = np.maximum(JUMP_ACCELERATION * spans**2, max(JUMP_STAIRS * unit, _LEAST_JUMP))
    if (bends <= least).all():
        return np.zeros(0, int), np.zeros(0)
    from scipy import ndimage

    least = np.maximum(least, JUMP_STAIRS * unit * spans / ndimage.minimum_filter1d(spans, 5))
    usual = ndimage.median_filter(speeds, 5, mode="mirror")
    nearby = ndimage.maximum_filter(bends, footprint=_CLEAR_OF_JUMP, mode="constant")
    least = np.maximum(least, _JUMP_RATIO * nearby)
    is_jump = np.abs(speeds - usual) * spans > least
    rows = np.flatnonzero(is_jump)
    if not rows.size:
        return rows, np.zeros(0)
    middles = times[:-1] + spans / 2
    expected = np.interp(middles[rows], middles[~is_jump], speeds[~is_jump])
    return rows + 1, (speeds[rows] - expected) * spans[rows]


def _is_moving(
    times: np.ndarray, levels: np.ndarray, rows: np.ndarray, is_rounded: bool
) -> np.ndarray:
    """Which of the jumps at `rows` come amid a motion, and so are not the steps of a schedule."""
    changes = np.diff(levels, prepend=levels[0])
    changes[np.clip(rows[:, None] + np.arange(-2, 3), 0, len(times) - 1)] = 0.0
    moves = is_motion(changes)
    count = np.cumsum(moves)
    start, end = np.searchsorted(times, [times[rows] - _MOVING_TIME, times[rows] + _MOVING_TIME])
    is_amid = (count[start] < count[rows]) & (count[rows] < count[end - 1])
    start, end = np.searchsorted(times, [times[rows] - _WAVE_TIME, times[rows] + _WAVE_TIME])
    return np.asarray(is_amid | (is_rounded & (count[end - 1] - count[start] >= _WAVE_CHANGES)))


def _spreading(times: np.ndarray, rows: np.ndarray, jumps: np.ndarray) -> np.ndarray:
    """What to add to a record to turn each of its `jumps`, at `rows`, into a gentle move."""
    added = np.zeros(len(times))
    for row, jump in zip(rows, jumps, strict=True):
        duration = (2 * np.pi * abs(jump) / FADING_ACCELERATION) ** 0.5
        start = max(times[row] - duration / 2, times[0])
        near = np.arange(*np.searchsorted(times, [start, start + duration]))
        share = (times[near] - start) / duration
        added[near] += jump * (share - np.sin(2 * np.pi * share) / (2 * np.pi) - (near >= row))
    return added
