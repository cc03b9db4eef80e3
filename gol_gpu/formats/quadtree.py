"""Cells as a tree of squares in which equal squares are one node, as macrocell files have them.

A node of level n is 2**n cells wide. Level 3 is a leaf: 64 bits, a byte for each row from the lowest on, with
the leftmost cell in its highest bit. Node 0 is empty space of any level, and the last node is the root.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gol_gpu.core.cells import Cells, Integers, Piece, pieces_of_bits
from gol_gpu.core.limits import check_extent
from gol_gpu.core.tasks import stop_if_cancelled

LEAF = 3
_PIECE_LEVEL = 10


@dataclass(frozen=True)
class Quadtree:
    """The arrays have an entry for each node."""

    levels: Integers
    children: Integers  # [node, y, x]. Each comes before its parent and is one level lower, or is 0.
    leaves: NDArray[np.uint64]

    def by_level(self) -> Iterator[Integers]:
        """Yield the nodes of each level above the leaves, from the bottom up."""
        order = np.argsort(self.levels, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(self.levels[order])) + 1)
        return (group for group in groups if self.levels[group[0]] > LEAF)

    def cells(self) -> Cells:
        """Return the live cells. Their origin is from the root's top left."""
        alive, children = self.leaves != 0, self.children.copy()
        for nodes in self.by_level():
            children[nodes] *= alive[children[nodes]]
            alive[nodes] = children[nodes].any(axis=(1, 2))
        return Cells(replace(self, children=children)._pieces() if alive[-1] else ())

    def _pieces(self) -> Iterator[Piece]:
        # A few lines can describe more cells than there are atoms, so the size is found before any is made.
        (left, right), (top, bottom) = ([self._edge(axis, far) for far in (0, 1)] for axis in (1, 0))
        check_extent(right - left + 1, bottom - top + 1)
        nodes, level = np.array([[len(self.levels) - 1]]), int(self.levels[-1])
        x = y = 0
        while level > _PIECE_LEVEL:
            level -= 1
            rows = slice((top >> level) - 2 * y, (bottom >> level) - 2 * y + 1)
            columns = slice((left >> level) - 2 * x, (right >> level) - 2 * x + 1)
            nodes, x, y = self._opened(nodes)[rows, columns], left >> level, top >> level

        @cache
        def pieces_of_node(node: int) -> list[Piece]:
            grid = np.array([[node]])
            for _ in range(level - LEAF):
                grid = self._opened(grid)
            rows = self.leaves[grid].view(np.uint8).reshape(len(grid), -1, 8).transpose(0, 2, 1)
            return list(pieces_of_bits(rows.reshape(-1, len(grid))))

        for row, column in np.argwhere(nodes).tolist():
            stop_if_cancelled()
            for piece in pieces_of_node(int(nodes[row, column])):
                yield replace(piece, x=piece.x + (x + column << level), y=piece.y + (y + row << level))

    def _opened(self, nodes: Integers) -> Integers:
        """Return a grid of nodes as the grid of their children."""
        return self.children[nodes].transpose(0, 2, 1, 3).reshape(2 * len(nodes), -1)

    def _edge(self, axis: int, far: int) -> int:
        """Return the first or, if `far`, the last row (axis 0) or column (axis 1) with a live cell."""
        nodes, at = np.array([len(self.levels) - 1]), 0
        for _ in range(int(self.levels[-1]) - LEAF):
            halves = np.moveaxis(self.children[nodes], axis + 1, 0)
            half = far if halves[far].any() else 1 - far
            nodes, at = np.unique(halves[half]), 2 * at + half
        cells = np.unpackbits(np.bitwise_or.reduce(self.leaves[nodes], keepdims=True).view(np.uint8))
        return 8 * at + int(np.flatnonzero(cells.reshape(8, 8).any(axis=1 - axis))[-far])


def quadtree_of(cells: Cells, x: int, y: int, level: int) -> Quadtree:
    """Return the tree of a root of this level in which some live cells have their top left at x, y."""
    found = [_leaves_of(piece, x + piece.x, y + piece.y) for piece in cells.pieces]
    places, which = np.unique(np.concatenate([places for places, _ in found]), return_inverse=True)
    bits = np.zeros(len(places), np.uint64)
    np.bitwise_or.at(bits, which, np.concatenate([bits for _, bits in found]))
    leaves, nodes = np.unique(bits, return_inverse=True)
    layers, nodes = [np.zeros((1, 2, 2), np.int64), np.zeros((len(leaves), 2, 2), np.int64)], nodes + 1
    for _ in range(level - LEAF):
        parents, which = np.unique(places >> 1 & ~(1 << 31), return_inverse=True)
        children = np.zeros((len(parents), 2, 2), np.int64)
        children[which, places >> 32 & 1, places & 1] = nodes
        distinct, nodes = np.unique(children, axis=0, return_inverse=True)
        places, nodes = parents, nodes.ravel() + sum(map(len, layers))
        layers.append(distinct)
    levels = np.repeat([0, *range(LEAF, level + 1)], list(map(len, layers)))
    return Quadtree(levels, np.concatenate(layers), np.pad(leaves, (1, len(levels) - len(leaves) - 1)))


def _leaves_of(piece: Piece, x: int, y: int) -> tuple[Integers, NDArray[np.uint64]]:
    """Return the place, y << 32 | x, and the bits of the leaves in which a piece at x, y has live cells."""
    rows = np.packbits(np.pad(piece.grid(), ((y % 8, -(y + piece.height) % 8), (x % 8, 0))), axis=1)
    squares = np.ascontiguousarray(rows.reshape(-1, 8, rows.shape[1]).transpose(0, 2, 1))
    leaves = squares.view(np.uint64)[..., 0]
    ys, xs = np.nonzero(leaves)
    return (ys + y // 8) << 32 | (xs + x // 8), leaves[ys, xs]
