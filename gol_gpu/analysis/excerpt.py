"""A snapshot of part of a board, with enough around it to understand everything that starts within."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gol_gpu.analysis.shapes import MAX_SIZE
from gol_gpu.core.cells import Rect
from gol_gpu.engines.gpu.packing import BLOCK_HEIGHT, bit_rows, pack, texels_under, unpack
from gol_gpu.rules.base import Rule
from gol_gpu.rules.reference import step

Words = NDArray[np.uint64]
"""Rows of cells, 64 to a word, the leftmost in the lowest bit."""

TILE = 4096
MARGIN = MAX_SIZE + 64


def tiles(width: int, height: int, occupied: list[Rect]) -> list[Rect]:
    """Return the tiles of a board that meet any of some rectangles."""
    corners = {
        (x, y)
        for rect in occupied
        for y in range(rect.y // TILE * TILE, rect.y + rect.height, TILE)
        for x in range(rect.x // TILE * TILE, rect.x + rect.width, TILE)
    }
    return [tile for tile in Rect(0, 0, width, height).split(TILE) if tile[:2] in corners]


def _stretches(start: int, length: int, side: int) -> list[tuple[int, int]]:
    """Return the start and length of the parts of an axis that a stretch covers as it wraps."""
    start %= side
    if length >= side:
        return [(0, side)]
    return (
        [(start, length)] if start + length <= side else [(start, side - start), (0, start + length - side)]
    )


def _frame(core: Rect) -> Rect:
    frame = core.grown(MARGIN)
    return frame._replace(width=-(-frame.width // 64) * 64)


def texels_needed(core: Rect, board: tuple[int, int]) -> list[Rect]:
    """Return the rectangles of texels that make up the excerpt of `core`."""
    frame = _frame(core)
    return [
        texels_under(Rect(x, y, width, height))
        for x, width in _stretches(frame.x, frame.width, board[0])
        for y, height in _stretches(frame.y, frame.height, board[1])
    ]


@dataclass(frozen=True)
class Excerpt:
    core: Rect
    """It may run across the seam, but is no larger than the board."""
    board: tuple[int, int]
    rule: Rule
    generation: int
    data: list[bytes]
    """For each rectangle of `texels_needed`."""

    def stepped(self) -> "Excerpt":
        """Return the next generation of an excerpt whose core is the whole board."""
        (width, height), (data,) = self.board, self.data
        grid = unpack(data, texels_under(self.core).width)
        grid[:height, :width] = step(grid[:height, :width], self.rule)
        return replace(self, generation=self.generation + 1, data=[pack(grid).tobytes()])

    def words(self) -> Words:
        """Return the core with its margin. The torus is unrolled, so nothing later need know of the seam."""
        frame, (width, height) = _frame(self.core), self.board
        ys = np.arange(frame.y, frame.y + frame.height) % height
        rows = np.zeros((frame.height, -(-width // 16) * 2), np.uint8)
        for texels, data in zip(texels_needed(self.core, self.board), self.data, strict=True):
            part, within = bit_rows(data, texels.width), ys - texels.y * BLOCK_HEIGHT
            wanted = (within >= 0) & (within < len(part))
            rows[wanted, 2 * texels.x : 2 * (texels.x + texels.width)] = part[within[wanted]]
        xs = (np.arange(frame.x, frame.x + frame.width) % width).reshape(-1, 8)
        result = np.take(rows, xs[:, 0] >> 3, axis=1)
        # Bytes that do not lie on a byte of the board are put together bit by bit.
        if len(odd := np.flatnonzero((xs[:, 0] % 8 > 0) | (xs[:, 0] + 8 > width))):
            bits = np.take(rows, xs[odd].ravel() >> 3, axis=1) >> (xs[odd].ravel() % 8).astype(np.uint8) & 1
            result[:, odd] = np.packbits(bits, axis=1, bitorder="little")
        return result.view(np.uint64)
