"""Cutting a pass into draw calls of bounded size."""

from typing import NamedTuple

import numpy as np

from gol_gpu.core.cells import Integers, Rect
from gol_gpu.engines.gpu.packing import BLOCK_HEIGHT, BLOCK_WIDTH, texels_under
from gol_gpu.engines.gpu.tiles import TILE_TEXELS

# Up to this many texels, one draw with the slower seam shader beats five separate ones.
_SMALL_BOARD = 1 << 13


class Draw(NamedTuple):
    part: Rect | range
    """Texels, or entries of a list of tiles."""
    seam: bool
    """Whether it needs the seam shader."""

    @property
    def texels(self) -> int:
        part = self.part
        return len(part) * TILE_TEXELS**2 if isinstance(part, range) else part.width * part.height


def _whole_blocks(cells: int, block: int) -> range:
    """Return the texels along one axis whose two neighbours are whole blocks, as they are themselves."""
    count, rest = divmod(cells, block)
    return range(1, count - 1) if rest else range(count)


def board_draws(width: int, height: int, most: int, framed: bool = True) -> list[Draw]:
    """Return draws of up to `most` texels that cover a board. If `framed`, the seam may get its own."""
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
        Draw(Rect(part.x, part.y + y, part.width, min(rows, part.height - y)), seam)
        for part, seam in parts
        if part.width
        for rows in [max(1, most // part.width)]
        for y in range(0, part.height, rows)
    ]


def tile_draws(tiles: Integers, width: int, height: int, most: int) -> tuple[Integers, list[Draw]]:
    """Return some tiles in the order to list them in, and draws of up to `most` texels for that list."""
    y, x = np.divmod(tiles, -(-width // (TILE_TEXELS * BLOCK_WIDTH)))
    seam = np.zeros(len(tiles), bool)
    for along, cells, block in ((x, width, BLOCK_WIDTH), (y, height, BLOCK_HEIGHT)):
        if cells % block:
            seam |= (along == 0) | ((along + 1) * TILE_TEXELS > _whole_blocks(cells, block).stop)
    inner, step = len(tiles) - int(seam.sum()), max(1, most // TILE_TEXELS**2)
    return np.concatenate([tiles[~seam], tiles[seam]]), [
        Draw(entries[start : start + step], needs_seam)
        for entries, needs_seam in ((range(inner), False), (range(inner, len(tiles)), True))
        for start in range(0, len(entries), step)
    ]
