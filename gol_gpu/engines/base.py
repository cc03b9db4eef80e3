"""What every engine offers."""

from __future__ import annotations

from abc import ABC, abstractmethod

from gol_gpu.core.cells import Grid, Rect
from gol_gpu.core.soup import Soup
from gol_gpu.rules.base import Rule


class Engine(ABC):
    """A torus of cells, empty at first. Rectangles lie within the board: `World` does the wrapping."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        # Kept here so that it changes in the same statement as the cells: Ctrl+C cannot part the two.
        self.generation = 0

    @abstractmethod
    def work(self, rule: Rule, most: int, pieces: int = 1) -> None:
        """Do up to so many short pieces of work towards advancing by `most` generations.

        A large board may need several calls before `generation` moves; it stays whole meanwhile.
        """

    @abstractmethod
    def wait(self) -> None:
        """Return when the work asked for has been done."""

    @abstractmethod
    def watch_edges(self) -> None:
        """From now on, look after each pass for live cells in the outermost rows and columns."""

    @abstractmethod
    def reached_an_edge(self) -> bool:
        """Return whether that has found any. If so, the watch is over."""

    @abstractmethod
    def read(self, rect: Rect) -> Grid:
        """Return a copy of these cells."""

    @abstractmethod
    def read_packed(self, texels: Rect) -> bytes:
        """Return these texels in the layout of `packing`."""

    @abstractmethod
    def write(self, x: int, y: int, grid: Grid) -> None:
        """Replace the rectangle whose top left is at x, y."""

    @abstractmethod
    def paint(self, x: int, y: int, grid: Grid, alive: bool) -> None:
        """Bring alive, or kill, the cells under the ones of a grid whose top left is at x, y."""

    @abstractmethod
    def fill(self, soup: Soup) -> None:
        """Replace every cell."""

    @abstractmethod
    def population(self) -> int:
        """Return the number of live cells."""

    @abstractmethod
    def occupied(self) -> list[Rect]:
        """Return rectangles of moderate size that do not overlap and together hold every live cell."""

    @abstractmethod
    def copy(self) -> Engine:
        """Return another engine with the same cells and generation."""

    @abstractmethod
    def close(self) -> None:
        """Free the board's memory."""
