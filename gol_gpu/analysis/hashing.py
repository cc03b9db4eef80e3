"""64-bit hashes of shapes, the same wherever a shape lies.

A *place* is a cell as one number, `y << 16 | x`, so places add as points do, and sort in reading order.
A shape's hash is the sum, over its cells, of a scramble of their distance from its first cell.
"""

import numpy as np
from numpy.typing import NDArray

from gol_gpu.core.cells import Integers

Hashes = NDArray[np.uint64]
ROW = 1 << 16


def places_of(points: Integers) -> Integers:
    return points[..., 1] * ROW + points[..., 0]


def scramble(numbers: Integers) -> Hashes:
    h = (numbers + 1).view(np.uint64)
    for factor in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        h *= np.uint64(factor)
        h ^= h >> np.uint64(31)
    return h


def hash_groups(places: Integers, group: NDArray[np.integer], count: int) -> tuple[Integers, Hashes]:
    """Return the first place and the hash of each group of cells."""
    first = np.full(count, np.iinfo(np.int64).max)
    np.minimum.at(first, group, places)
    hashes = np.zeros(count, np.uint64)
    np.add.at(hashes, group, scramble(places - first[group]))
    return first, hashes


def hash_shapes(shapes: list[Integers]) -> tuple[list[int], list[int]]:
    """Return the first place and the hash of each array of points."""
    group = np.repeat(np.arange(len(shapes)), [len(points) for points in shapes])
    first, hashes = hash_groups(places_of(np.concatenate(shapes)), group, len(shapes))
    return first.tolist(), hashes.tolist()
