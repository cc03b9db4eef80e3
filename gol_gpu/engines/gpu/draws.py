"""Cutting a pass into draw calls of bounded size.

Where a side of the board is not a multiple of a block's, the last block is *partial*. Texels that are or that
adjoin partial blocks need a slower variant of the stepping shader.
"""

from typing import NamedTuple

import numpy as np

from gol_gpu.core.cells import Integers, Rect
from gol_gpu.engines.gpu.packing import BLOCK_HEIGHT, BLOCK_WIDTH, texels_under
from gol_gpu.engines.gpu.tiles import TILE_TEXELS

# Up to this many texels, one draw with the slower shader is quicker than five separate draws.
_SMALL_BOARD = 1 << 13


class Draw(NamedTuple):
    part: Rect | range  # Either a rectangle of texels, or entries of a list of tiles.
    partial_blocks: bool

    @property
    def texels(self) -> int:
        part = self.part
        return len(part) * TILE_TEXELS**2 if isinstance(part, range) else part.width * part.height


def _whole_blocks(cells: int, block: int) -> range:
    """Return the texels along one axis whose two neighbours are whole blocks, as they are themselves."""
    count, rest = divmod(cells, block)
    return range(1, count - 1) if rest else range(count)


def board_draws(width: int, height: int, max_texels: int, framed: bool = True) -> list[Draw]:
    """Return draws of up to `max_texels` that cover a board. If `framed`, its edges may get their own."""
    board = texels_under(Rect(0, 0, width, height))
    xs, ys = _whole_blocks(width, BLOCK_WIDTH), _whole_blocks(height, BLOCK_HEIGHT)
    inner = Rect(xs.start, ys.start, len(xs), len(ys))
    if inner != board and (not (framed and xs and ys) or board.width * board.height <= _SMALL_BOARD):
        parts = [(board, True)]
    else:
        parts = [
            (inner, False),
            (Rect(0, 0, board.width, ys.start), True),
            (Rect(0, ys.stop, board.width, board.height - ys.stop), True),
            (Rect(0, ys.start, xs.start, len(ys)), True),
            (Rect(xs.stop, ys.start, board.width - xs.stop, len(ys)), True),
        ]
    return [
        Draw(Rect(part.x, part.y + y, part.width, min(rows, part.height - y)), slow)
        for part, slow in parts
        if part.width
        for rows in [max(1, max_texels // part.width)]
        for y in range(0, part.height, rows)
    ]


def tile_draws(tiles: Integers, width: int, height: int, max_texels: int) -> tuple[Integers, list[Draw]]:
    """Return some tiles in the order to list them in, and draws of up to `max_texels` for that list."""
    y, x = np.divmod(tiles, -(-width // (TILE_TEXELS * BLOCK_WIDTH)))
    slow = np.zeros(len(tiles), bool)
    for along, cells, block in ((x, width, BLOCK_WIDTH), (y, height, BLOCK_HEIGHT)):
        if cells % block:
            slow |= (along == 0) | ((along + 1) * TILE_TEXELS > _whole_blocks(cells, block).stop)
    inner, step = len(tiles) - int(slow.sum()), max(1, max_texels // TILE_TEXELS**2)
    return np.concatenate([tiles[~slow], tiles[slow]]), [
        Draw(entries[start : start + step], partial_blocks)
        for entries, partial_blocks in ((range(inner), False), (range(inner, len(tiles)), True))
        for start in range(0, len(entries), step)
    ]
