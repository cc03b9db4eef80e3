"""A pattern: live cells, their rule, and what their file said about them."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from gol_gpu.core.cells import Cells, Grid, Integers, as_grid, pieces_of_grid
from gol_gpu.core.errors import PatternError, whole
from gol_gpu.core.repr_png import repr_png
from gol_gpu.rules.base import Rule
from gol_gpu.rules.families import LIFE
from gol_gpu.rules.reference import step_plane


@dataclass(frozen=True, eq=False, repr=False)
class Pattern:
    """Live cells, cropped to their bounding box. Make one with `load`, `parse` or `from_array`.

    Patterns are equal when their cells and rule are.
    """

    _cells: Cells
    _: KW_ONLY
    rule: Rule = LIFE
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    generation: int = 0
    position: tuple[int, int] | None = None
    """The top left corner in Golly's coordinates, where 0, 0 is the middle of a torus."""
    torus: tuple[int, int] | None = None
    """Width and height of the board that the pattern came from."""
    _holes: bool = False
    """The cells are the dead ones of an endless live plane, as in some files with a B0 rule."""

    def __post_init__(self) -> None:
        if not isinstance(self._cells, Cells):
            raise PatternError("make a Pattern with load, parse or Pattern.from_array")

    @classmethod
    def from_array(cls, cells: ArrayLike, rule: str | Rule = "B3/S23") -> Pattern:
        """Return the pattern of the non-zero entries of an array indexed [y, x]."""
        return cls(Cells(pieces_of_grid(as_grid(cells))), rule=Rule.parse(rule))

    @property
    def width(self) -> int:
        return self._cells.width

    @property
    def height(self) -> int:
        return self._cells.height

    @property
    def population(self) -> int:
        return self._cells.population

    def coordinates(self) -> Integers:
        """Return (n, 2) integers x, y in reading order; the least of each is 0."""
        return self._cells.coordinates()

    def to_array(self) -> Grid:
        """Return a new uint8 array [y, x] of 0 and 1."""
        return self._cells.grid()

    def evolve(self, generations: int = 1) -> Pattern:
        """Return the pattern after `generations` on the unbounded plane."""
        generations = whole(generations, "generations", 0)
        if not generations:
            return self
        cells = step_plane(self._cells, self.rule, generations)
        position = self.position and (self.position[0] + cells.origin[0], self.position[1] + cells.origin[1])
        generation = self.generation + generations
        return replace(self, _cells=cells, generation=generation, position=position, torus=None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._outline() == other._outline() and np.array_equal(self.coordinates(), other.coordinates())

    def __hash__(self) -> int:
        return hash(self._outline())

    def _outline(self) -> tuple[object, ...]:
        return self.rule, self.width, self.height, self.population, self._holes

    def _repr_png_(self) -> bytes:
        return repr_png(self._cells.pieces, self.width, self.height, margin=1)

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Pattern{name} {self.width}x{self.height}, {self.population} cells, {self.rule}>"
