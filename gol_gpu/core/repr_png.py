"""The picture by which a pattern or a world shows itself in a notebook. It needs no OpenGL."""

import io
from collections.abc import Iterable

import numpy as np

from gol_gpu.core.cells import Piece

_SIDE, _MAX_CELL_PIXELS, _GAPS_FROM_PIXELS = 512, 16, 4
_DEAD, _ALIVE = (12, 17, 33), (111, 232, 210)
_FAINTEST = 0.35


def repr_png(pieces: Iterable[Piece], width: int, height: int, margin: int = 0) -> bytes:
    """Return a PNG of an area, shaded by density where a pixel has to stand for several cells."""
    from PIL import Image

    width, height = width + 2 * margin, height + 2 * margin
    side = -(-max(width, height) // _SIDE)
    pixels = min(max(1, _SIDE // max(width, height)), _MAX_CELL_PIXELS)
    counts = np.zeros((-(-height // side), -(-width // side)))
    for piece in pieces:
        rows, columns = np.arange(piece.height) + piece.y + margin, np.arange(piece.width) + piece.x + margin
        (ys, tops), (xs, lefts) = (np.unique(along // side, return_index=True) for along in (rows, columns))
        sums = np.add.reduceat(piece.grid(), lefts, axis=1, dtype=np.int32)
        counts[np.ix_(ys, xs)] += np.add.reduceat(sums, tops, axis=0)
    dot = np.ones((pixels, pixels))
    if pixels >= _GAPS_FROM_PIXELS:
        dot[-1] = dot[:, -1] = 0
    shades = np.kron((counts > 0) * (_FAINTEST + (1 - _FAINTEST) * np.sqrt(counts) / side), dot)
    colours = np.rint(_DEAD + shades[..., None] * np.subtract(_ALIVE, _DEAD)).astype(np.uint8)
    Image.fromarray(colours).save(file := io.BytesIO(), "PNG")
    return file.getvalue()
