"""Changes to a board, as values that give the same result each time that they are applied."""

from collections.abc import Callable
from dataclasses import dataclass

from gol_gpu.board import Board, Keyframe
from gol_gpu.core.cells import Cells, Rect
from gol_gpu.core.soup import EMPTY, Soup
from gol_gpu.rules.base import Rule
from gol_gpu.workspace.start import Start


@dataclass(frozen=True)
class Edit:
    """If `apply` refuses, it must do so before it changes the board."""

    label: str
    apply: Callable[[Board], None]
    nbytes: int = 0
    restarts: bool = False  # Whether the edit replaces the whole board, and so begins a new run.


def restart(label: str, start: Start) -> Edit:
    return Edit(label, start.apply, start.pattern._cells.nbytes if start.pattern else 0, restarts=True)


def restore(label: str, keyframe: Keyframe) -> Edit:
    return Edit(label, lambda board: board.restore(keyframe), keyframe.nbytes, restarts=True)


def draw(label: str, cells: Cells, x: int, y: int, alive: bool = True) -> Edit:
    return Edit(label, lambda board: board.paint(cells.pieces, x, y, alive), cells.nbytes)


def fill(label: str, rect: Rect, soup: Soup = EMPTY) -> Edit:
    def apply(board: Board) -> None:
        parts = Rect(0, 0, rect.width, rect.height).split() if soup.threshold else board.occupied_within(rect)
        for part in parts:
            board.write(soup.grid(part), rect.x + part.x, rect.y + part.y)

    return Edit(label, apply)


def together(label: str, *edits: Edit) -> Edit:
    def apply(board: Board) -> None:
        for edit in edits:
            edit.apply(board)

    return Edit(label, apply, sum(edit.nbytes for edit in edits))


def resize(width: int, height: int) -> Edit:
    return Edit("resize", lambda board: board.resize(width, height))


def change_rule(rule: Rule) -> Edit:
    def apply(board: Board) -> None:
        board.rule = rule

    return Edit("rule change", apply)
