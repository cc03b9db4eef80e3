"""A copy of part of a board, with enough around it to understand every structure that starts within.

A large board is surveyed in *sectors*, which are squares of 4,096 cells a side.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gol_gpu.analysis.shapes import MAX_SIZE
from gol_gpu.board import Board
from gol_gpu.core.cells import Rect
from gol_gpu.core.topology import Topology
from gol_gpu.engines.base import Snapshot
from gol_gpu.rules.base import Rule

Words = NDArray[np.uint64]  # Rows of cells, 64 to a word, with the leftmost in the lowest bit.

SECTOR_SIDE = 4096
MARGIN = MAX_SIZE + 64


def occupied_sectors(board: Board) -> list[Rect]:
    """Return the sectors of a board that may hold live cells."""
    corners = {
        (x, y)
        for rect in board.engine.occupied()
        for y in range(rect.y // SECTOR_SIDE * SECTOR_SIDE, rect.y + rect.height, SECTOR_SIDE)
        for x in range(rect.x // SECTOR_SIDE * SECTOR_SIDE, rect.x + rect.width, SECTOR_SIDE)
    }
    return [sector for sector in board.topology.bounds.split(SECTOR_SIDE) if sector[:2] in corners]


def _with_margin(core: Rect) -> Rect:
    rect = core.grown(MARGIN)
    return rect._replace(width=-(-rect.width // 64) * 64)


def rects_needed(core: Rect, topology: Topology) -> list[Rect]:
    """Return the parts of the board from which the excerpt of `core` is made."""
    return [part for part, _ in topology.parts(topology.limited(_with_margin(core)))]


@dataclass(frozen=True)
class Excerpt:
    core: Rect  # The part to survey. It may run across the seam, but is no larger than the board.
    topology: Topology
    rule: Rule
    generation: int
    snapshots: list[Snapshot]  # There is one for each of `rects_needed`.

    @classmethod
    def of(cls, board: Board, core: Rect) -> "Excerpt":
        snapshots = [board.engine.snapshot(rect) for rect in rects_needed(core, board.topology)]
        return cls(core, board.topology, board.rule, board.generation, snapshots)

    def words(self) -> Words:
        """Return the core with its margin as a part of the plane, so that later steps meet no seam."""
        parts = [(snapshot.rect, snapshot.rows()) for snapshot in self.snapshots]
        return self.topology.unroll(_with_margin(self.core), parts).view(np.uint64)
