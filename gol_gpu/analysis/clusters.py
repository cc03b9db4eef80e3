"""Dividing packed cells into clusters: groups that cannot affect each other for some generations.

Cells are stepped 64 at a time and labelled a run at a time, so empty space costs little.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gol_gpu.analysis.excerpt import Words
from gol_gpu.analysis.hashing import ROW, Hashes, hash_groups
from gol_gpu.analysis.shapes import HORIZON, MAX_SIZE
from gol_gpu.core.cells import Integers
from gol_gpu.rules.base import Rule

# This many words are stepped at a time, so that temporary arrays stay in the processor's cache.
_BAND_WORDS = 1 << 14
_ONE, _LAST = np.uint64(1), np.uint64(63)


def _moved_right(flat: Words) -> Words:
    moved = flat << _ONE
    moved[1:] |= flat[:-1] >> _LAST
    return moved


def advance(words: Words, rule: Rule) -> tuple[Words, Words]:
    """Return the cells HORIZON generations on, and their influence meanwhile. Both are wrong at the edges."""
    height, width = words.shape
    later, reach = np.zeros_like(words), np.zeros_like(words)

    def rows_around(flat: Words) -> tuple[Words, Words]:
        padded = np.concatenate([blank, flat, blank])
        return padded[: -2 * width], padded[2 * width :]

    blank, rows = np.zeros(width, np.uint64), max(32, _BAND_WORDS // width)
    for top in range(0, height, rows):
        first = max(0, top - HORIZON)
        cells = words[first : top + rows + HORIZON].ravel()
        if not cells.any():
            continue
        band = slice(top - first, top - first + rows)
        for _ in range(HORIZON):
            left = cells >> _ONE
            left[:-1] |= cells[1:] << _LAST
            cells, influence = rule._step_bits(cells, left, _moved_right(cells), rows_around)
            reach[top : top + rows] |= influence.reshape(-1, width)[band]
        later[top : top + rows] = cells.reshape(-1, width)[band]
    return later, reach


def _set_bits(words: Words) -> Integers:
    """Return the places of the set bits, in order."""
    data = words.view(np.uint8).ravel()
    used = np.flatnonzero(data != 0)
    bits = np.flatnonzero(np.unpackbits(data[used], bitorder="little").view(bool))
    across = 8 * words.shape[1]
    starts = 8 * used + used // across * (ROW - 8 * across)
    places: Integers = starts[bits >> 3] + (bits & 7)
    return places


@dataclass(frozen=True)
class Clusters:
    places: Integers  # The places of the live cells, in reading order.
    label: NDArray[np.int32]  # The cluster of each live cell.
    first: Integers
    hashes: Hashes

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.label, minlength=len(self.first))

    @cached_property
    def _sorted(self) -> tuple[Integers, Integers]:
        return self.places[np.argsort(self.label, kind="stable")], np.cumsum(self.sizes)

    def points(self, cluster: int) -> Integers | None:
        """Return a cluster's cells, unless it is too large to be a structure."""
        places, ends = self._sorted
        y, x = np.divmod(places[ends[cluster] - self.sizes[cluster] : ends[cluster]], ROW)
        return np.stack([x, y], axis=1) if max(y[-1] - y[0], x.max() - x.min()) < MAX_SIZE else None


def find_clusters(words: Words, reach: Words) -> Clusters:
    """Return the live cells of `words`, grouped by the connected regions of `reach`."""
    # SciPy is slow to import, and most commands never get here.
    from scipy.sparse import csgraph, csr_array

    # The last column is cleared, so that no run goes on into the next row.
    words, reach = words.copy(), reach.copy()
    for bits in (words, reach):
        bits[:, -1] &= ~(_ONE << _LAST)
    edges = _set_bits(reach ^ _moved_right(reach.ravel()).reshape(reach.shape))
    starts, stops = edges[::2].copy(), edges[1::2].copy()
    # Each run touches a range of the runs in the row below.
    low, high = np.searchsorted(stops, starts + ROW), np.searchsorted(starts, stops + ROW, side="right")
    ends = np.concatenate([[0], np.cumsum(high - low)])
    below = np.arange(ends[-1]) + np.repeat(low - ends[:-1], high - low)
    links = csr_array((np.ones(len(below)), below.astype(np.int32), ends.astype(np.int32)), (len(low),) * 2)
    count, run_label = csgraph.connected_components(links, directed=False)
    places = _set_bits(words)
    label = run_label[np.searchsorted(starts, places, side="right") - 1]
    return Clusters(places, label, *hash_groups(places, label, count))
