"""How the edges of a board join. Above the engines, no other module knows that coordinates wrap."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from gol_gpu.core.cells import BitRows, Grid, Mask, Rect

Coordinate = TypeVar("Coordinate", int, float, NDArray[Any])


@dataclass(frozen=True)
class Topology(ABC):
    """A board's size, and where a point outside its rectangle lands.

    Where edges join, the plane is covered with *copies* of the board, each of which has every cell.
    The line along which two copies meet is the *seam*.
    """

    width: int
    height: int
    name: ClassVar[str]

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.width, self.height)

    @property
    def origin(self) -> tuple[int, int]:
        """The cell in the middle, which Golly's coordinates call 0, 0."""
        return self.width // 2, self.height // 2

    def fits(self, width: int, height: int) -> bool:
        return width <= self.width and height <= self.height

    def resized(self, width: int, height: int) -> Self:
        return replace(self, width=width, height=height)

    def __str__(self) -> str:
        return f"{self.width}x{self.height} {self.name}"

    @abstractmethod
    def wrap(self, x: Coordinate, y: Coordinate, corner: Any = (0, 0)) -> tuple[Coordinate, Coordinate]:
        """Return the copy of a point that lies in the board-sized rectangle whose top left is `corner`.

        By default that is the point on the board. A point that has no such copy comes back as it is.
        """

    @abstractmethod
    def parts(self, rect: Rect) -> Iterator[tuple[Rect, tuple[slice, slice]]]:
        """Yield the parts of the board under a rectangle, each with its index into that rectangle's array.

        The rectangle may lie anywhere, but must be no larger than the board.
        """

    @abstractmethod
    def pad(self, grid: Grid, margin: int) -> Grid:
        """Return the cells of the whole board with so many of those that lie beyond each edge."""

    @abstractmethod
    def unroll(self, rect: Rect, parts: list[tuple[Rect, BitRows]]) -> BitRows:
        """Return the cells of a rectangle of any size and place, given the parts of the board under it.

        The rectangle's width and each part's x must be multiples of eight.
        """

    @abstractmethod
    def enclosing(self, columns: Mask, rows: Mask) -> Rect:
        """Return a small rectangle over all marked columns and rows, or the whole board if none is marked."""

    @abstractmethod
    def cut_out(self, rect: Rect) -> Rect:
        """Return as much of a rectangle as can run as a smaller board of this topology."""

    @abstractmethod
    def adjacent_copies(self) -> list[tuple[int, int]]:
        """Return the top left corner of the board and of each copy that touches it."""

    def wrap_points(self, points: NDArray[Any], corner: Any = (0, 0)) -> NDArray[Any]:
        """Do as `wrap` does, for an array whose last axis is x and y."""
        return np.stack(self.wrap(points[..., 0], points[..., 1], corner), axis=-1)

    def nearest(self, x: Coordinate, y: Coordinate, to: Any) -> tuple[Coordinate, Coordinate]:
        """Return the copy of a point that is nearest to the point `to`."""
        return self.wrap(x, y, (to[0] - self.width / 2, to[1] - self.height / 2))

    def distance(self, x: Any, y: Any, to: Any) -> Any:
        """Return how far a point is from the point `to` by the shortest way, along each axis."""
        return np.abs(np.subtract(np.stack(self.nearest(x, y, to), axis=-1), to))

    def covers(self, rect: Rect, x: Any, y: Any) -> Any:
        """Return whether a copy of a point lies in a rectangle."""
        x, y = self.wrap(x, y, rect)
        return (rect.x <= x) & (x < rect.x + rect.width) & (rect.y <= y) & (y < rect.y + rect.height)

    def limited(self, rect: Rect) -> Rect:
        """Return a rectangle, with the board's extent along any axis on which it would repeat cells."""
        x, width = (rect.x, rect.width) if rect.width < self.width else (0, self.width)
        y, height = (rect.y, rect.height) if rect.height < self.height else (0, self.height)
        return Rect(x, y, width, height)


class Torus(Topology):
    """The left edge joins the right, and the top joins the bottom."""

    name = "torus"

    def wrap(self, x: Coordinate, y: Coordinate, corner: Any = (0, 0)) -> tuple[Coordinate, Coordinate]:
        width, height = self.size
        return x - (x - corner[0]) // width * width, y - (y - corner[1]) // height * height

    def parts(self, rect: Rect) -> Iterator[tuple[Rect, tuple[slice, slice]]]:
        x, y = self.wrap(rect.x, rect.y)
        for left in (x, x - self.width):
            for top in (y, y - self.height):
                if part := Rect(left, top, rect.width, rect.height).clipped(self.bounds):
                    yield part, part.moved(-left, -top).slices

    def pad(self, grid: Grid, margin: int) -> Grid:
        return np.pad(grid, margin, "wrap")

    def unroll(self, rect: Rect, parts: list[tuple[Rect, BitRows]]) -> BitRows:
        xs, ys = self.wrap(np.arange(rect.width) + rect.x, np.arange(rect.height) + rect.y)
        # The rows are gathered first, each at its place along the board.
        rows = np.zeros((rect.height, max(part.x // 8 + bits.shape[1] for part, bits in parts)), np.uint8)
        for part, bits in parts:
            wanted = (ys >= part.y) & (ys < part.y + len(bits))
            rows[wanted, part.x // 8 : part.x // 8 + bits.shape[1]] = bits[ys[wanted] - part.y]
        xs = xs.reshape(-1, 8)
        result: BitRows = np.take(rows, xs[:, 0] >> 3, axis=1)
        # A byte of the result that is not one whole byte of the board is put together bit by bit.
        if len(odd := np.flatnonzero((xs[:, 0] % 8 > 0) | (xs[:, 0] + 8 > self.width))):
            bits = np.take(rows, xs[odd].ravel() >> 3, axis=1) >> (xs[odd].ravel() % 8).astype(np.uint8) & 1
            result[:, odd] = np.packbits(bits, axis=1, bitorder="little")
        return result

    def enclosing(self, columns: Mask, rows: Mask) -> Rect:
        (x, width), (y, height) = _arc(columns), _arc(rows)
        return Rect(x, y, width, height)

    def cut_out(self, rect: Rect) -> Rect:
        width, height = min(rect.width, self.width), min(rect.height, self.height)
        return Rect(rect.x + (rect.width - width) // 2, rect.y + (rect.height - height) // 2, width, height)

    def adjacent_copies(self) -> list[tuple[int, int]]:
        return [(x * self.width, y * self.height) for x in (-1, 0, 1) for y in (-1, 0, 1)]


def _arc(marked: Mask) -> tuple[int, int]:
    """Return the start and length of the part of a circle that leaves out the widest gap between marks."""
    at = np.flatnonzero(marked)
    if not len(at):
        return 0, len(marked)
    gaps = np.diff(at, prepend=at[-1] - len(marked))
    widest = int(gaps.argmax())
    # A view across the seam is harder to read, so it is chosen only if it is much tighter.
    if gaps[widest] - gaps[0] < len(marked) / 4:
        widest = 0
    return int(at[widest]), len(marked) - int(gaps[widest]) + 1
