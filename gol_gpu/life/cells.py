"""Sets of live cells, held so that both a vast sparse pattern and a dense soup stay small."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gol_gpu.life.errors import BoardError

Grid = NDArray[np.uint8]
"""Cells as 0 and 1, indexed [y, x]."""

Integers = NDArray[np.int64]

ORIENTATIONS = [np.array([[x, 0], [0, y]])[:, ::order] for order in (1, -1) for x in (1, -1) for y in (1, -1)]
"""The eight ways to turn and flip (n, 2) points: `points @ orientation`. The first leaves them alone."""

_TILE = 1024
_BAND_CELLS = 1 << 22


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def clipped(self, bounds: Rect) -> Rect | None:
        """Return the part within `bounds`, if there is one."""
        x, y = max(self.x, bounds.x), max(self.y, bounds.y)
        width = min(self.x + self.width, bounds.x + bounds.width) - x
        height = min(self.y + self.height, bounds.y + bounds.height) - y
        return Rect(x, y, width, height) if width > 0 and height > 0 else None

    def grown(self, margin: int) -> Rect:
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def tiles(self, side: int = 2048) -> Iterator[Rect]:
        """Yield the rectangle in parts small enough to hold at a byte a cell."""
        for dy in range(0, self.height, side):
            for dx in range(0, self.width, side):
                yield Rect(self.x + dx, self.y + dy, min(side, self.width - dx), min(side, self.height - dy))


def as_grid(cells: ArrayLike) -> Grid:
    """Return a new grid in which everything but zero is alive."""
    try:
        array = np.asarray(cells)
    except ValueError:
        raise BoardError("cells must be a 2-D array, with rows of one length") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise BoardError(f"cells must be a 2-D array of numbers, not {array.ndim}-D of {array.dtype}")
    return array.astype(bool).view(np.uint8)


@dataclass(frozen=True, eq=False)
class Piece:
    """A rectangle of cells, eight to a byte, with a live cell on each of its edges."""

    x: int
    y: int
    width: int
    bits: NDArray[np.uint8]

    @property
    def height(self) -> int:
        return len(self.bits)

    def grid(self, rows: slice = slice(None)) -> Grid:
        return np.unpackbits(self.bits[rows], axis=1, count=self.width)


def pieces_of_grid(grid: Grid, x: int = 0, y: int = 0) -> Iterator[Piece]:
    """Yield the live cells of a grid whose top left is at x, y."""
    for tile in Rect(0, 0, grid.shape[1], grid.shape[0]).tiles(_TILE):
        part = grid[tile.y : tile.y + tile.height, tile.x : tile.x + tile.width]
        rows, columns = np.flatnonzero(part.any(axis=1)), np.flatnonzero(part.any(axis=0))
        if len(rows):
            part = part[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            left, top = x + tile.x + int(columns[0]), y + tile.y + int(rows[0])
            yield Piece(left, top, part.shape[1], np.packbits(part, axis=1))


def pieces_of_runs(x: Integers, y: Integers, length: Integers) -> Iterator[Piece]:
    """Yield the cells of horizontal runs that do not overlap, without visiting the space between them."""
    if not len(x):
        return
    # Cut the runs at tile borders, then group them by tile.
    first = x // _TILE
    parts = (x + length - 1) // _TILE - first + 1
    run = np.repeat(np.arange(len(x)), parts)
    column = first[run] + np.arange(len(run)) - (np.cumsum(parts) - parts)[run]
    start = np.maximum(x[run], column * _TILE)
    stop = np.minimum((x + length)[run], (column + 1) * _TILE)
    y = y[run]
    tile = (y // _TILE << 32) + column
    order = np.argsort(tile, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(tile[order])) + 1):
        starts, stops, rows = start[group], stop[group], y[group]
        left, top = int(starts.min()), int(rows.min())
        width = int(stops.max()) - left
        edges = np.zeros((rows.max() - top + 1, width + 1), np.uint8)
        edges[rows - top, starts - left] = 1
        edges[rows - top, stops - left] ^= 1
        yield Piece(left, top, width, np.packbits(np.bitwise_xor.accumulate(edges, axis=1)[:, :-1], axis=1))


class Cells:
    """Live cells as pieces that do not overlap, moved so that the least x and y are 0.

    `origin` is where that corner was among the pieces given.
    """

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        given = list(pieces)
        left, top = min((p.x for p in given), default=0), min((p.y for p in given), default=0)
        self.origin = left, top
        self.pieces = [replace(p, x=p.x - left, y=p.y - top) for p in given]
        self.width = max((p.x + p.width for p in self.pieces), default=0)
        self.height = max((p.y + p.height for p in self.pieces), default=0)
        self.population = sum(int(np.bitwise_count(p.bits).sum()) for p in self.pieces)
        self.nbytes = sum(p.bits.nbytes for p in self.pieces)

    @classmethod
    def at(cls, x: Integers, y: Integers) -> Cells:
        """Return the cells at these distinct coordinates."""
        return cls(pieces_of_runs(x, y, np.ones_like(x)))

    def bands(self) -> Iterator[tuple[int, int, Grid]]:
        """Yield x, y and the grid of each band of rows that holds live cells, from the top down."""
        rows = max(1, min(_TILE, _BAND_CELLS // max(1, self.width)))
        by_band = defaultdict(list)
        for piece in self.pieces:
            for band in range(piece.y // rows, (piece.y + piece.height - 1) // rows + 1):
                by_band[band].append(piece)
        for band, pieces in sorted(by_band.items()):
            top, left = band * rows, min(p.x for p in pieces)
            right = max(p.x + p.width for p in pieces)
            grid = np.zeros((min(rows, self.height - top), right - left), np.uint8)
            for piece in pieces:
                part = piece.grid(slice(max(0, top - piece.y), top + rows - piece.y))
                x, y = piece.x - left, max(0, piece.y - top)
                grid[y : y + len(part), x : x + piece.width] |= part
            yield left, top, grid

    def coordinates(self) -> Integers:
        """Return (n, 2) integers x, y in reading order."""
        parts = [np.argwhere(grid)[:, ::-1] + (x, y) for x, y, grid in self.bands()]
        return np.concatenate([np.zeros((0, 2), np.int64), *parts])

    def grid(self) -> Grid:
        grid = np.zeros((self.height, self.width), np.uint8)
        for p in self.pieces:
            grid[p.y : p.y + p.height, p.x : p.x + p.width] |= p.grid()
        return grid

    def reduced(self, side: int) -> Grid:
        """Return a grid with an entry for each square of `side` cells: 1 if any of them is alive."""
        grid = np.zeros((-(-self.height // side), -(-self.width // side)), np.uint8)
        for piece in self.pieces:
            y, x = np.nonzero(piece.grid())
            grid[(y + piece.y) // side, (x + piece.x) // side] = 1
        return grid

    def turned(self, transpose: bool = False, flip_x: bool = False, flip_y: bool = False) -> Cells:
        """Return the cells transposed, then flipped. Flips are about the origin, as `origin` then shows."""
        pieces: list[Piece] = []
        for piece in self.pieces:
            x, y, grid = piece.x, piece.y, piece.grid()
            if transpose:
                x, y, grid = y, x, grid.T
            if flip_x:
                x, grid = -x - grid.shape[1], grid[:, ::-1]
            if flip_y:
                y, grid = -y - grid.shape[0], grid[::-1]
            pieces += pieces_of_grid(grid, x, y)
        return Cells(pieces)

    def complement(self, x: int, y: int, width: int, height: int) -> Cells:
        """Return the dead cells of a torus on which these cells have their top left at x, y."""
        bits = np.full((height, -(-width // 8)), 255, np.uint8)
        for left, top, grid in self.bands():
            rows = (y + top + np.arange(len(grid))) % height
            band = np.roll(np.pad(grid, ((0, 0), (0, width - grid.shape[1]))), x + left, axis=1)
            bits[rows] ^= np.packbits(band, axis=1)
        return Cells(
            piece
            for top in range(0, height, 256)
            for piece in pieces_of_grid(np.unpackbits(bits[top : top + 256], axis=1, count=width), 0, top)
        )
