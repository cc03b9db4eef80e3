"""What the left button does, and the brush and selection that it works with.

Cells here are not wrapped: a stroke or a selection simply runs on across the seam.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from itertools import pairwise

import numpy as np

from gol_gpu.core.cells import Cells, Rect, pieces_of_grid
from gol_gpu.core.errors import BoardError, PatternError
from gol_gpu.core.soup import Soup, fresh_seed
from gol_gpu.formats import library, rle
from gol_gpu.pattern import Pattern
from gol_gpu.rules.base import Rule
from gol_gpu.workspace.history import edits
from gol_gpu.world import World, cells_within, gpu_engine

Cell = tuple[int, int]

# Some 10 MB of RLE, which clipboards still take.
MAX_COPIED_CELLS = 5_000_000
_MOST_CARRIED_CELLS = 4096**2


class Tool(Enum):
    DRAW = "draw"
    STAMP = "stamp"
    SELECT = "select"
    MOVE = "move"
    BUTTERFLY = "butterfly"


class Turn(Enum):
    """Transpose, flip x, flip y."""

    LEFT = True, False, True
    RIGHT = True, True, False
    FLIP_X = False, True, False
    FLIP_Y = False, False, True


@dataclass(frozen=True)
class Brush:
    cells: Cells
    name: str
    rule: Rule
    key: str | None = None
    """Its name in the library, if it is from there."""

    def rect_at(self, cell: Cell) -> Rect:
        """Return where the brush lands when it is centred on a cell."""
        width, height = self.cells.width, self.cells.height
        return Rect(cell[0] - width // 2, cell[1] - height // 2, width, height)


class Tools:
    def __init__(
        self,
        world: World,
        record: Callable[[edits.Edit, edits.Edit | None], None],
        stamped: Callable[[Cells, int, int], None],
        fork: Callable[[Cell], None],
    ) -> None:
        self._world, self._record, self._stamped, self._fork = world, record, stamped, fork
        self.carried: tuple[Cells, int, int] | None = None
        """While the selection is being dragged: its cells, and how far."""
        self.tool = Tool.DRAW
        self.selection: Rect | None = None
        self._brush = self._library_brush("glider")
        self._pressed: Cell | None = None
        self._stroke: edits.Edit | None = None
        self._afloat: tuple[object, Cells, Cells] | None = None
        self._alive = self._moved = False

    @property
    def brush(self) -> Brush | None:
        return self._brush if self.tool is Tool.STAMP else None

    def choose(self, tool: Tool) -> None:
        self.tool, self._pressed, self.carried = tool, None, None
        if tool not in (Tool.SELECT, Tool.MOVE):
            self.selection = None

    def pick(self, key: str) -> None:
        """Take a library pattern as the brush, or put it down if it is the brush already."""
        if self.brush and self.brush.key == key:
            self.choose(Tool.DRAW)
        else:
            self._take(self._library_brush(key))

    def take_pattern(self, pattern: Pattern) -> None:
        if not pattern.population:
            raise PatternError("the pattern has no live cells")
        self._take(Brush(pattern._cells, pattern.name or "Pasted pattern", pattern.rule))

    def press(self, cell: Cell) -> None:
        self._pressed, self._moved, self._stroke = cell, False, None
        if self.tool is Tool.DRAW:
            self._alive = not self._world.read(*cell, 1, 1)[0, 0]
            self._draw_through([cell, cell])
        elif self.tool is Tool.STAMP:
            rect = self._brush.rect_at(cell)
            self._check_fits(rect.width, rect.height)
            self._record(edits.draw("stamp", self._brush.cells, rect.x, rect.y), None)
            self._stamped(self._brush.cells, rect.x, rect.y)
        elif self.tool is Tool.BUTTERFLY:
            self._fork(cell)
        elif self.tool is Tool.SELECT:
            self.selection = None
        elif self.selection and self.can_carry(cell):
            self.carried = self._lifted(self.selection)[0], 0, 0

    def can_carry(self, cell: Cell) -> bool:
        """Return whether a drag from this cell would move the selection."""
        rect, world = self.selection, self._world
        if self.tool is not Tool.MOVE or not rect or rect[2:] == (world.width, world.height):
            return False
        inside = (cell[0] - rect.x) % world.width < rect.width and (
            cell[1] - rect.y
        ) % world.height < rect.height
        return inside and rect.width * rect.height <= _MOST_CARRIED_CELLS

    def drag(self, *path: Cell) -> None:
        """Move the pressed pointer through these cells."""
        if self._pressed is None or (set(path) == {self._pressed} and not self._moved):
            return
        cell = path[-1]
        if self.tool is Tool.DRAW:
            self._draw_through([self._pressed, *path])
            self._pressed = cell
        elif self.carried:
            self._moved = True
            self.carried = self.carried[0], cell[0] - self._pressed[0], cell[1] - self._pressed[1]
        elif self.tool is Tool.SELECT:
            self._moved = True
            (x, width), (y, height) = map(
                _stretch, self._pressed, cell, (self._world.width, self._world.height)
            )
            self.selection = Rect(x, y, width, height)

    def release(self) -> None:
        """Let go of the button, and put down what was carried."""
        carried, self.carried, self._pressed = self.carried, None, None
        if carried and carried[1:] != (0, 0):
            self.shift(*carried[1:])

    def cancel(self) -> None:
        self._pressed = self.carried = None

    def shift(self, dx: int, dy: int) -> None:
        """Move the selection with its cells. Moved again, it leaves behind what it had landed on."""
        if old := self.selection:
            (cells, own), world = self._lifted(old), self._world
            new = old._replace(x=old.x + dx, y=old.y + dy)
            lifting = edits.draw("move", own, old.x + own.origin[0], old.y + own.origin[1], alive=False)
            self._record(lifting, None)
            left, top = cells.origin
            own = Cells(
                piece
                for p in cells.pieces
                for under in [world.read(new.x + left + p.x, new.y + top + p.y, p.width, p.height)]
                for piece in pieces_of_grid(p.grid() & ~under, left + p.x, top + p.y)
            )
            self._record(edits.draw("move", cells, new.x + left, new.y + top), lifting)
            self.selection, self._afloat = new, ((new, gpu_engine(world).revision), cells, own)

    def _lifted(self, rect: Rect) -> tuple[Cells, Cells]:
        """Return the cells that a move takes along, and those of them that were not there before."""
        if self._afloat and self._afloat[0] == (rect, gpu_engine(self._world).revision):
            return self._afloat[1:]
        cells = cells_within(self._world, rect)
        return cells, cells

    def select_all(self) -> None:
        self.choose(Tool.SELECT)
        self.selection = Rect(0, 0, self._world.width, self._world.height)

    def turn(self, turn: Turn) -> None:
        """Rotate or flip the brush or, without one, the selected cells about their middle."""
        if self.brush:
            self._brush = replace(self._brush, cells=self._brush.cells.turned(*turn.value))
        elif old := self.selection:
            transpose, flip_x, flip_y = turn.value
            width, height = (old.height, old.width) if transpose else (old.width, old.height)
            self._check_fits(width, height)
            # Rounding towards zero brings four quarter turns back to the same place.
            new = Rect(
                old.x + int((old.width - width) / 2), old.y + int((old.height - height) / 2), width, height
            )
            cells = cells_within(self._world, old)
            dx, dy = cells.origin[::-1] if transpose else cells.origin
            cells = cells.turned(*turn.value)
            x = new.x + (width - dx - cells.width if flip_x else dx)
            y = new.y + (height - dy - cells.height if flip_y else dy)
            label = "rotation" if transpose else "flip"
            self._record(edits.together(label, edits.fill(label, old), edits.draw(label, cells, x, y)), None)
            self.selection = new

    def delete(self, label: str = "deletion") -> None:
        if self.selection:
            self._record(edits.fill(label, self.selection), None)

    def fill(self, density: float) -> None:
        if self.selection:
            self._record(edits.fill("random fill", self.selection, Soup.of(density, fresh_seed())), None)

    def selection_as_rle(self) -> str:
        cells = cells_within(self._world, self.selection) if self.selection else Cells()
        if not cells.population:
            raise BoardError("the selection has no live cells")
        if cells.population > MAX_COPIED_CELLS:
            raise BoardError(
                f"the selection has {cells.population:,} live cells and the clipboard's limit is "
                f"{MAX_COPIED_CELLS:,}; select less, or save the board"
            )
        return b"".join(rle.write(Pattern(cells, rule=self._world.rule))).decode()

    def _draw_through(self, path: list[Cell]) -> None:
        lines = [np.linspace(a, b, max(abs(b[0] - a[0]), abs(b[1] - a[1])) + 1) for a, b in pairwise(path)]
        points = np.rint(np.concatenate(lines)).astype(np.int64)
        x, y = np.unique(points % (self._world.width, self._world.height), axis=0).T
        cells = Cells.at(x, y)
        edit = edits.draw("drawing", cells, *cells.origin, alive=self._alive)
        self._record(edit, self._stroke)
        self._stroke = edit

    def _take(self, brush: Brush) -> None:
        self._check_fits(brush.cells.width, brush.cells.height)
        self._brush = brush
        self.choose(Tool.STAMP)

    def _check_fits(self, width: int, height: int) -> None:
        if width > self._world.width or height > self._world.height:
            raise BoardError(
                f"{width}x{height} cells do not fit the {self._world.width}x{self._world.height} board; "
                "make the board larger first"
            )

    @staticmethod
    def _library_brush(key: str) -> Brush:
        pattern = library.entries()[key].pattern
        return Brush(pattern._cells, library.title(pattern.name), pattern.rule, key)


def _stretch(anchor: int, end: int, most: int) -> tuple[int, int]:
    """Return the start and length of the cells from `anchor` to `end`, but no more than `most`."""
    length = min(abs(end - anchor) + 1, most)
    return anchor if end >= anchor else anchor - length + 1, length
