"""Sums over a board, reduced on the GPU: its population, where it is occupied, and its fingerprint."""

import numpy as np
from numpy.typing import NDArray

from gol_gpu.engine.packing import BLOCK_HEIGHT, BLOCK_WIDTH
from gol_gpu.gl import Gpu, Target
from gol_gpu.life.cells import Rect

_SPAN = 16
_TILE_WIDTH, _TILE_HEIGHT = _SPAN * BLOCK_WIDTH, _SPAN * BLOCK_HEIGHT
_ROWS_A_DRAW = 64


def _reduced(size: tuple[int, int]) -> tuple[int, int]:
    return -(-size[0] // _SPAN), -(-size[1] // _SPAN)


class Tally:
    """Two rounds of sums: over tiles of 256×128 cells, then over squares of those.

    A third round could pass 32 bits, so the few numbers left are added in Python.
    """

    def __init__(self, gpu: Gpu, texels: tuple[int, int]) -> None:
        self._gpu = gpu
        self._tiles = Target(gpu, _reduced(texels), "u4")
        self._totals = Target(gpu, _reduced(self._tiles.size), "u4")

    def update(self, board: Target, fingerprint: bool) -> tuple[int, int]:
        """Return the population and, if asked for, a 64-bit hash of the cells."""
        for source, into in ((board, self._tiles), (self._tiles, self._totals)):
            first = source is board
            shader = self._gpu.shader(
                "tally.frag", SPAN=_SPAN, FROM_BOARD=first, FINGERPRINT=first and fingerprint
            )
            for part in Rect(0, 0, *into.size).tiles(_ROWS_A_DRAW):
                shader.draw(into.framebuffer, part, source=source.texture)
        population, low, high, _ = map(int, self._read(self._totals).sum(axis=(0, 1), dtype=np.uint64))
        return population, (high % 2**32) << 32 | low % 2**32

    def occupied(self, width: int, height: int) -> list[Rect]:
        """Return, for each row of tiles at the last update, its stretches that hold live cells."""
        used = np.pad(self._read(self._tiles)[..., 0] > 0, ((0, 0), (1, 1)))
        rows, columns = np.nonzero(np.diff(used, axis=1))
        stretches = zip(
            (rows[::2] * _TILE_HEIGHT).tolist(),
            (columns[::2] * _TILE_WIDTH).tolist(),
            (columns[1::2] * _TILE_WIDTH).tolist(),
            strict=True,
        )
        return [Rect(x, y, min(end, width) - x, min(_TILE_HEIGHT, height - y)) for y, x, end in stretches]

    @staticmethod
    def _read(target: Target) -> NDArray[np.uint32]:
        return np.frombuffer(target.read(), np.uint32).reshape(target.size[1], target.size[0], 4)

    def release(self) -> None:
        self._tiles.release()
        self._totals.release()
