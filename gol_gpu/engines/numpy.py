"""The reference engine: a NumPy array with a byte for each cell."""

import numpy as np

from gol_gpu.core.cells import Grid, Rect
from gol_gpu.core.errors import BoardError
from gol_gpu.core.soup import Soup
from gol_gpu.engines.base import Engine
from gol_gpu.engines.gpu.packing import BLOCK_HEIGHT, BLOCK_WIDTH, pack
from gol_gpu.rules.base import Rule
from gol_gpu.rules.reference import step

# A step holds some eight copies of the board.
_MAX_CELLS = 1 << 28


class NumpyEngine(Engine):
    def __init__(self, width: int, height: int) -> None:
        super().__init__(width, height)
        if width * height > _MAX_CELLS:
            raise BoardError(
                f"a {width}x{height} board is too large for the numpy engine, whose limit is "
                f"{_MAX_CELLS:,} cells (16384x16384); choose a smaller size or the gpu engine"
            )
        self._grid: Grid = np.zeros((height, width), np.uint8)
        self._watching = self._reached = False

    def work(self, rule: Rule, most: int, pieces: int = 1) -> None:
        for _ in range(min(most, pieces)):
            self._grid, self.generation = step(self._grid, rule), self.generation + 1
            if self._watching:
                self._reached |= bool(self._grid[[0, -1]].any() or self._grid[:, [0, -1]].any())

    def watch_edges(self) -> None:
        self._watching, self._reached = True, False

    def reached_an_edge(self) -> bool:
        reached, self._watching, self._reached = self._reached, self._watching and not self._reached, False
        return reached

    def wait(self) -> None:
        """Nothing is ever queued."""

    def read(self, rect: Rect) -> Grid:
        return self._grid[rect.y : rect.y + rect.height, rect.x : rect.x + rect.width].copy()

    def read_packed(self, texels: Rect) -> bytes:
        x, y, width, height = np.multiply(texels, (BLOCK_WIDTH, BLOCK_HEIGHT) * 2)
        part = self._grid[y : y + height, x : x + width]
        return pack(np.pad(part, ((0, height - part.shape[0]), (0, width - part.shape[1])))).tobytes()

    def write(self, x: int, y: int, grid: Grid) -> None:
        self._grid[y : y + grid.shape[0], x : x + grid.shape[1]] = grid

    def paint(self, x: int, y: int, grid: Grid, alive: bool) -> None:
        under = self._grid[y : y + grid.shape[0], x : x + grid.shape[1]]
        under[...] = under | grid if alive else under & ~grid

    def fill(self, soup: Soup) -> None:
        for tile in self.occupied():
            self.write(tile.x, tile.y, soup.grid(tile))

    def population(self) -> int:
        return int(np.count_nonzero(self._grid))

    def occupied(self) -> list[Rect]:
        return list(Rect(0, 0, self.width, self.height).split())

    def copy(self) -> Engine:
        twin = NumpyEngine(self.width, self.height)
        twin._grid, twin.generation = self._grid.copy(), self.generation
        return twin

    def close(self) -> None:
        self._grid = np.zeros((0, 0), np.uint8)
