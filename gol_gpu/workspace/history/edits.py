"""Changes to a board, as values that give the same result each time that they are applied."""

from collections.abc import Callable
from dataclasses import dataclass

from gol_gpu.core.cells import Cells, Rect
from gol_gpu.core.soup import EMPTY, Soup
from gol_gpu.rules.base import Rule
from gol_gpu.workspace.start import Start
from gol_gpu.world import World, occupied_within, paint


@dataclass(frozen=True)
class Edit:
    """If `apply` refuses, it must do so before it changes the world."""

    label: str
    apply: Callable[[World], None]
    nbytes: int = 0
    restarts: bool = False
    """The result owes nothing to the board before, and begins a new run."""


def restart(label: str, start: Start) -> Edit:
    return Edit(label, start.apply, start.pattern._cells.nbytes if start.pattern else 0, restarts=True)


def draw(label: str, cells: Cells, x: int, y: int, alive: bool = True) -> Edit:
    return Edit(label, lambda world: paint(world, cells.pieces, x, y, alive), cells.nbytes)


def fill(label: str, rect: Rect, soup: Soup = EMPTY) -> Edit:
    def apply(world: World) -> None:
        parts = (
            Rect(0, 0, rect.width, rect.height).split() if soup.threshold else occupied_within(world, rect)
        )
        for tile in parts:
            world.write(soup.grid(tile), rect.x + tile.x, rect.y + tile.y)

    return Edit(label, apply)


def together(label: str, *edits: Edit) -> Edit:
    def apply(world: World) -> None:
        for edit in edits:
            edit.apply(world)

    return Edit(label, apply, sum(edit.nbytes for edit in edits))


def resize(width: int, height: int) -> Edit:
    return Edit("resize", lambda world: world.resize(width, height))


def change_rule(rule: Rule) -> Edit:
    def apply(world: World) -> None:
        world.rule = rule

    return Edit("rule change", apply)
