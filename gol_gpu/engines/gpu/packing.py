"""The bit layout of a board's texture; shaders/layout.glsl describes it and is the counterpart."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gol_gpu.core.cells import Grid, Piece, Rect, pieces_of_bits

BLOCK_WIDTH, BLOCK_HEIGHT = 16, 8
TEXEL_BYTES = 16
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def texels_under(rect: Rect) -> Rect:
    """Return the rectangle of texels that holds a rectangle of cells."""
    left, top = rect.x // BLOCK_WIDTH, rect.y // BLOCK_HEIGHT
    right, bottom = -(-(rect.x + rect.width) // BLOCK_WIDTH), -(-(rect.y + rect.height) // BLOCK_HEIGHT)
    return Rect(left, top, right - left, bottom - top)


def pack(grid: Grid) -> NDArray[np.uint16]:
    """Return the texture data for a grid made of whole blocks."""
    rows = np.ascontiguousarray(np.packbits(grid, axis=1, bitorder="little")).view(np.uint16)
    # [texel y, half of the word, component, texel x] becomes [texel y, texel x, component, half].
    return np.ascontiguousarray(rows.reshape(-1, 2, 4, rows.shape[1]).transpose(0, 3, 2, 1))


def bit_rows(data: bytes, texels_across: int) -> NDArray[np.uint8]:
    """Return the rows held in texture data, eight cells to a byte, the leftmost in the lowest bit."""
    halves = np.frombuffer(data, np.uint16).reshape(-1, texels_across, 4, 2)
    rows = np.ascontiguousarray(halves.transpose(0, 3, 2, 1)).reshape(-1, texels_across)
    return rows.view(np.uint8)


def pieces_of_texels(texels: Rect, data: bytes) -> Iterator[Piece]:
    """Yield the live cells held in texture data."""
    rows = np.frombuffer(bit_rows(data, texels.width).tobytes().translate(_MIRRORED), np.uint8)
    return pieces_of_bits(rows.reshape(-1, 2 * texels.width), texels.x * BLOCK_WIDTH, texels.y * BLOCK_HEIGHT)


def unpack(data: bytes, texels_across: int) -> Grid:
    """Return the grid held in texture data."""
    return np.unpackbits(bit_rows(data, texels_across), axis=1, bitorder="little")
