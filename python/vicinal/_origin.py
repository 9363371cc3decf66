"""Where `float` starts to count, so that coordinates far from zero keep their detail."""

import numpy as np

from ._arrays import Floats

_MAX_SAMPLES = 1001


def origin_near(center: Floats, extent: float) -> Floats:
    """Zero if that is near enough, and else so round a point that subtracting it is exact."""
    if not (np.isfinite(center).all() and 0 < extent < 1e300):
        return np.where(np.isfinite(center), center, 0)
    step = 2.0 ** np.floor(np.log2(extent))
    return np.where(np.abs(center) > extent, center - np.fmod(center, step / 4), 0)


def origin_of_bounds(points: Floats) -> Floats:
    if len(points) == 0:
        return np.zeros(3)
    low, high = bounds_of(points)
    with np.errstate(all="ignore"):
        return origin_near(low / 2 + high / 2, (high - low).max())


def origin_of_crowd(points: Floats) -> Floats:
    """A few far points, such as the corners of a floor, do not move it."""
    sample = points[:: len(points) // _MAX_SAMPLES + 1]
    with np.errstate(all="ignore"):
        center = np.sort(sample, axis=0)[len(sample) // 2]
        return origin_near(center, float(np.median(np.abs(sample - center).max(axis=1))))


def bounds_of(points: Floats) -> tuple[Floats, Floats]:
    # numpy reduces a column several times as fast as it does a narrow table.
    return np.array([column.min() for column in points.T]), np.array([column.max() for column in points.T])
