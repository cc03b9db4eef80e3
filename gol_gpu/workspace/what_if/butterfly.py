"""The butterfly view: a board in which one cell was flipped, run in step with a twin in which it was not.

The flip is an ordinary edit of the window's own board. So keeping the twin is an undo.
"""

import math

import numpy as np

from gol_gpu.core.cells import Cells
from gol_gpu.core.clock import REAL_TIME, Clock, Deadline
from gol_gpu.core.errors import BoardError
from gol_gpu.workspace.history import edits
from gol_gpu.workspace.history.timeline import HISTORY_BYTES, Timeline

MAX_BUTTERFLY_CELLS = 1 << 28


class Butterfly:
    def __init__(self, timeline: Timeline, cell: tuple[int, int], clock: Clock) -> None:
        self._timeline, board = timeline, timeline.board
        keyframe = board.topology.width * board.topology.height <= MAX_BUTTERFLY_CELLS and board.keyframe(
            HISTORY_BYTES
        )
        if not keyframe:
            raise BoardError("The butterfly view works on boards of up to 16,384² cells.")
        self.cell, self.forked_at = cell, board.generation
        self.differences = board.blank()
        """Its live cells are those in which the two differ."""
        fork = edits.Edit("fork", lambda twin: twin.restore(keyframe), restarts=True)
        self._twin = Timeline(board.blank(), fork, clock, HISTORY_BYTES // 4)
        self.dropped_edits = timeline.edits_ahead
        if self.dropped_edits:
            # The twin will not see the edits that lie ahead, so an undo must not bring them back.
            timeline.record(edits.together("fork"))
        zero = np.zeros(1, np.int64)
        self._flip = edits.draw("flip", Cells.at(zero, zero), *cell, alive=not board.is_alive(*cell))
        timeline.record(self._flip)
        self._compared: int | None = None
        self.count = 0
        self.update(math.inf)

    @property
    def holds(self) -> bool:
        """Whether the flip is still the last edit."""
        return self._timeline.undoable is self._flip

    @property
    def lags(self) -> bool:
        return self._compared != self._timeline.board.revision

    @property
    def counts(self) -> list[tuple[int, int]]:
        """The generations at which the two were compared, in order, each with the cells that differed."""
        return self._twin.populations()

    def update(self, deadline: float) -> None:
        board = self._timeline.board
        if not self.lags:
            return
        if board.generation < self.forked_at:
            self.differences.reset()
            self.count = 0
        elif self._twin.seek(board.generation, Deadline(deadline - REAL_TIME(), REAL_TIME)):
            self.differences.engine.write_differences(board.engine, self._twin.board.engine)
            self.count = self.differences.population
            self._twin.note_population(self.count)
        else:
            return
        self._compared = board.revision

    def close(self) -> None:
        self.differences.close()
        self._twin.board.close()
