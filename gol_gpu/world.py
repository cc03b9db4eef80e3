"""`World`: a board, its rule and its generation count."""

from __future__ import annotations

import copy
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gol_gpu.analysis.census import count, survey_board
from gol_gpu.analysis.survey import Structure
from gol_gpu.core.cells import Cells, Grid, Piece, Rect, as_grid, pieces_of_grid
from gol_gpu.core.errors import BoardError, whole
from gol_gpu.core.limits import DEFAULT_SIDE, MAX_SIDE, board_size
from gol_gpu.core.repr_png import repr_png
from gol_gpu.core.soup import EMPTY, Soup, fresh_seed
from gol_gpu.engines.base import Engine
from gol_gpu.engines.gpu.allocation import what_fits
from gol_gpu.engines.gpu.engine import GpuEngine
from gol_gpu.engines.gpu.packing import pieces_of_texels, texels_under
from gol_gpu.engines.numpy import NumpyEngine
from gol_gpu.formats import saving
from gol_gpu.formats.paths import user_path
from gol_gpu.gl import current_gpu
from gol_gpu.pattern import Pattern
from gol_gpu.rules.base import Rule

_UNTITLED = Pattern(Cells())
# A multiple of the period of all that soups commonly leave.
_USUAL_PERIODS = 120
SETTLING_SPAN = 1200


def _new_engine(kind: str, width: int, height: int) -> Engine:
    if kind == "gpu":
        width, height = board_size(width, height, lambda: what_fits(current_gpu()))
        return GpuEngine(current_gpu(), width, height)
    if kind == "numpy":
        return NumpyEngine(*board_size(width, height))
    raise BoardError(f"engine must be 'gpu' or 'numpy', not {kind!r}")


class World:
    """A torus of cells. Points are x, y from the top left, and wrap; arrays are indexed [y, x]."""

    def __init__(
        self,
        width: int = DEFAULT_SIDE,
        height: int | None = None,
        rule: str | Rule = "B3/S23",
        engine: str = "gpu",
    ) -> None:
        self._rule, self._kind = Rule.parse(rule), engine
        self._board = _new_engine(engine, width, width if height is None else height)
        self._closed = False
        # Carries the name, author and comments of the file that the board came from.
        self._credits = _UNTITLED

    @classmethod
    def from_pattern(cls, pattern: Pattern, size: tuple[int, int] | None = None, engine: str = "gpu") -> Self:
        """Return a world with the pattern's cells, rule, position and generation.

        Its size is `size`, else the pattern's torus, else 4096×4096 or what holds the pattern with a margin.
        """
        if not isinstance(pattern, Pattern):
            raise BoardError(
                f"from_pattern takes a Pattern, such as load gives, not {type(pattern).__name__}"
            )
        if size is not None and np.shape(size) != (2,):
            raise BoardError(f"size must be a width and a height, not {size!r}")
        world = cls(*size_for(pattern, size), engine=engine)
        place(world, pattern)
        return world

    @property
    def _engine(self) -> Engine:
        if self._closed:
            raise BoardError("this world has been closed")
        if isinstance(self._board, GpuEngine):
            self._board.gpu.check_thread()
        return self._board

    @property
    def width(self) -> int:
        return self._board.width

    @property
    def height(self) -> int:
        return self._board.height

    @property
    def rule(self) -> Rule:
        return self._rule

    @rule.setter
    def rule(self, rule: str | Rule) -> None:
        self._rule = Rule.parse(rule)

    @property
    def generation(self) -> int:
        return self._board.generation

    @property
    def population(self) -> int:
        return self._engine.population()

    def step(self, generations: int = 1) -> None:
        """Advance. After a KeyboardInterrupt the board is whole, at the generation that it reports."""
        engine = self._engine
        engine.work(self._rule, whole(generations, "generations", 0), sys.maxsize)
        engine.wait()

    def read(self, x: int = 0, y: int = 0, width: int | None = None, height: int | None = None) -> Grid:
        """Return a rectangle, by default as large as the board, as a new uint8 array of 0 and 1."""
        rect = self._rect(
            x, y, self.width if width is None else width, self.height if height is None else height
        )
        grid = np.empty((rect.height, rect.width), np.uint8)
        for part, where in self._parts(rect):
            grid[where] = self._engine.read(part)
        return grid

    def write(self, cells: ArrayLike, x: int = 0, y: int = 0) -> None:
        """Replace the rectangle whose top left is at x, y with an array; all but zero is alive."""
        grid = as_grid(cells)
        for part, where in self._parts(self._rect(x, y, grid.shape[1], grid.shape[0])):
            self._engine.write(part.x, part.y, grid[where])

    def stamp(self, pattern: Pattern | ArrayLike, x: int = 0, y: int = 0) -> None:
        """Add the live cells of a pattern or an array, with its top left at x, y."""
        if isinstance(pattern, Pattern):
            rect, pieces = self._rect(x, y, pattern.width, pattern.height), pattern._cells.pieces
        else:
            grid = as_grid(pattern)
            rect, pieces = self._rect(x, y, grid.shape[1], grid.shape[0]), list(pieces_of_grid(grid))
        paint(self, pieces, rect.x, rect.y, alive=True)

    def randomize(self, density: float = 0.25, seed: int | None = None) -> None:
        """Bring each cell alive with probability `density`, kill the rest, and go to generation 0."""
        self._start(Soup.of(density, fresh_seed() if seed is None else seed))

    def clear(self) -> None:
        """Kill every cell and go to generation 0."""
        self._start(EMPTY)

    def resize(self, width: int, height: int) -> None:
        """Change the size about the middle of the board. Cells that no longer fit are dropped."""
        old, new = self._engine, _new_engine(self._kind, width, height)
        dx, dy = new.width // 2 - old.width // 2, new.height // 2 - old.height // 2
        for rect in old.occupied():
            if kept := rect.clipped(Rect(-dx, -dy, new.width, new.height)):
                new.write(kept.x + dx, kept.y + dy, old.read(kept))
        new.generation, self._board = old.generation, new
        old.close()

    def census(self) -> dict[str, int]:
        """Return how many there are of each structure, by apgcode, the commonest first."""
        counts = count(survey_board(self._engine, self._rule))[0]
        return {species.apgcode: number for species, number in counts.items()}

    def structures(self) -> list[Structure]:
        """Return every structure on the board, in reading order."""
        found = (each for survey in survey_board(self._engine, self._rule) for each in survey.structures())
        return sorted(found, key=lambda structure: (structure.y, structure.x))

    def to_pattern(self) -> Pattern:
        """Return the board as a pattern, from which `from_pattern` makes the same world again."""
        return pattern_maker(self)(chain.from_iterable(self._pieces()))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the board as .rle, .pbm, .mc or .cells, or their .gz. A failure spoils no older file."""
        saving.save(self.to_pattern(), user_path(path))

    def copy(self) -> Self:
        """Return another world with the same cells, rule and generation."""
        twin = copy.copy(self)
        twin._board = self._engine.copy()
        return twin

    def is_settled(self) -> bool:
        """Return whether the population will be the same after each 120 of the next 1,200 generations."""
        population = self.population
        with self.copy() as ahead:
            for _ in range(SETTLING_SPAN // _USUAL_PERIODS):
                ahead.step(_USUAL_PERIODS)
                if ahead.population != population:
                    return False
        return True

    def close(self) -> None:
        """Free the board's memory. Closing twice is harmless."""
        if not self._closed:
            self._engine.close()
            self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<World {self.width}x{self.height}, {self._rule}, generation {self.generation}, {self._kind}>"

    def _repr_png_(self) -> bytes | None:
        pieces = chain.from_iterable(self._pieces())
        return None if self._closed else repr_png(pieces, self.width, self.height)

    def _pieces(self) -> Iterator[Iterator[Piece]]:
        """Yield the live cells, some milliseconds' worth at a time."""
        for part in map(texels_under, self._engine.occupied()):
            yield pieces_of_texels(part, self._engine.read_packed(part))

    def _start(self, soup: Soup) -> None:
        self._engine.fill(soup)
        self._engine.generation, self._credits = 0, _UNTITLED

    def _rect(self, x: int, y: int, width: int, height: int) -> Rect:
        rect = Rect(whole(x, "x"), whole(y, "y"), whole(width, "width", 0), whole(height, "height", 0))
        if rect.width > self.width or rect.height > self.height:
            raise BoardError(
                f"{rect.width}x{rect.height} cells do not fit the {self.width}x{self.height} board"
            )
        return rect

    def _parts(self, rect: Rect, side: int = 2048) -> Iterator[tuple[Rect, tuple[slice, slice]]]:
        """Yield the parts of a rectangle that do not cross the seam, each with its place in an array."""
        x, y = rect.x % self.width, rect.y % self.height
        for left in (x, x - self.width):
            for top in (y, y - self.height):
                inside = Rect(left, top, rect.width, rect.height).clipped(Rect(0, 0, self.width, self.height))
                for part in inside.split(side) if inside else ():
                    dx, dy = part.x - left, part.y - top
                    yield part, (slice(dy, dy + part.height), slice(dx, dx + part.width))


# What follows serves the package's upper layers and is not part of the public API.


def size_for(pattern: Pattern, size: tuple[int, int] | None = None) -> tuple[int, int]:
    """Return the size of board to open a pattern on, or refuse a size that is too small for it."""

    def roomy(side: int) -> int:
        return min(MAX_SIDE, max(DEFAULT_SIDE, -(-(side + 512) // 1024) * 1024))

    if size is None:
        return pattern.torus or (roomy(pattern.width), roomy(pattern.height))
    width, height = whole(size[0], "a board's width", 1), whole(size[1], "a board's height", 1)
    if pattern.width > width or pattern.height > height:
        raise BoardError(
            f"the pattern is {pattern.width}x{pattern.height} and does not fit a {width}x{height} board; "
            "choose a larger size"
        )
    return width, height


def pattern_maker(world: World) -> Callable[[Iterable[Piece]], Pattern]:
    """Return what makes a pattern of the pieces that the world has now, at any time and on any thread."""
    width, height = world.width, world.height
    facts = replace(world._credits, rule=world.rule, generation=world.generation, torus=(width, height))

    def make(pieces: Iterable[Piece]) -> Pattern:
        cells = Cells(pieces)
        return replace(
            facts, _cells=cells, position=(cells.origin[0] - width // 2, cells.origin[1] - height // 2)
        )

    return make


def ensure_size(world: World, width: int, height: int) -> None:
    """Give a world this size, for a caller that is about to replace all of its cells."""
    if (width, height) != (world.width, world.height):
        old, world._board = world._engine, _new_engine(world._kind, width, height)
        old.close()


def place(world: World, pattern: Pattern) -> None:
    """Replace the cells, rule and generation of a world with those of a pattern that fits it."""
    centred = world.width // 2 - pattern.width // 2, world.height // 2 - pattern.height // 2
    x, y = centred
    if pattern.position:
        x, y = pattern.position[0] + world.width // 2, pattern.position[1] + world.height // 2
        on_board = 0 <= x <= world.width - pattern.width and 0 <= y <= world.height - pattern.height
        if not on_board and pattern.torus != (world.width, world.height):
            x, y = centred
    world.randomize(float(pattern._holes), seed=0)
    paint(world, pattern._cells.pieces, x, y, alive=not pattern._holes)
    world.rule, world._engine.generation = pattern.rule, pattern.generation
    world._credits = replace(_UNTITLED, name=pattern.name, author=pattern.author, comments=pattern.comments)


def paint(world: World, pieces: list[Piece], x: int, y: int, alive: bool) -> None:
    """Bring alive, or kill, the cells under pieces moved by x, y."""
    for piece in pieces:
        grid = piece.grid()
        for part, where in world._parts(world._rect(x + piece.x, y + piece.y, piece.width, piece.height)):
            world._engine.paint(part.x, part.y, grid[where], alive)


def occupied_within(world: World, rect: Rect) -> Iterator[Rect]:
    """Yield parts of a rectangle, measured from its top left, that hold all of its live cells."""
    occupied = world._engine.occupied()
    for part, (rows, columns) in world._parts(rect, MAX_SIDE):
        for used in filter(None, map(part.clipped, occupied)):
            yield used._replace(x=used.x - part.x + columns.start, y=used.y - part.y + rows.start)


def cells_within(world: World, rect: Rect) -> Cells:
    """Return the live cells of a rectangle; their origin is from its top left."""
    return Cells(
        piece
        for x, y, width, height in occupied_within(world, rect)
        for piece in pieces_of_grid(world.read(rect.x + x, rect.y + y, width, height), x, y)
    )


def step_until(world: World, goal: int, deadline: float) -> None:
    """Advance towards generation `goal`, but stop soon after `time.perf_counter` passes `deadline`."""
    engine, batch = world._engine, 1
    while engine.generation < goal:
        started = time.perf_counter()
        engine.work(world.rule, goal - engine.generation, batch)
        engine.wait()
        now = time.perf_counter()
        if now >= deadline:
            return
        # Waiting after every draw would leave a fast GPU idle most of the time.
        if 4 * (now - started) < deadline - now:
            batch *= 2


def gpu_engine(world: World) -> GpuEngine:
    """Return the engine whose textures a view draws from."""
    engine = world._engine
    if not isinstance(engine, GpuEngine):
        raise BoardError("only a world on the gpu engine can be drawn")
    return engine
