"""The butterfly view: a board in which one cell was flipped, run in step with a twin in which it was not.

The flip is an ordinary edit of the window's own board. So keeping the twin is an undo.
"""

import math

import numpy as np

from gol_gpu.core.cells import Cells
from gol_gpu.core.errors import BoardError
from gol_gpu.workspace.history import edits
from gol_gpu.workspace.history.keyframe import Keyframe
from gol_gpu.workspace.history.timeline import HISTORY_BYTES, Timeline
from gol_gpu.world import World, gpu_engine

MAX_BUTTERFLY_CELLS = 1 << 28


class Butterfly:
    def __init__(self, timeline: Timeline, cell: tuple[int, int]) -> None:
        self._timeline, world = timeline, timeline.world
        keyframe = world.width * world.height <= MAX_BUTTERFLY_CELLS and Keyframe.take(world, HISTORY_BYTES)
        if not keyframe:
            raise BoardError("The butterfly view works on boards of up to 16,384² cells.")
        self.cell, self.forked_at = cell, world.generation
        self.differences = World(world.width, world.height)
        """Its live cells are those in which the two differ."""
        fork = edits.Edit("fork", keyframe.restore, restarts=True)
        self._twin = Timeline(World(world.width, world.height), fork, HISTORY_BYTES // 4)
        self.dropped_edits = timeline.edits_ahead
        if self.dropped_edits:
            # The twin will not see the edits that lie ahead, so an undo must not bring them back.
            timeline.record(edits.together("fork"))
        zero = np.zeros(1, np.int64)
        self._flip = edits.draw("flip", Cells.at(zero, zero), *cell, alive=not world.read(*cell, 1, 1)[0, 0])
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
        return self._compared != gpu_engine(self._timeline.world).revision

    @property
    def counts(self) -> list[tuple[int, int]]:
        """The generations at which the two were compared, in order, each with the cells that differed."""
        return self._twin.populations()

    def update(self, deadline: float) -> None:
        world = self._timeline.world
        if not self.lags:
            return
        if world.generation < self.forked_at:
            self.differences.clear()
            self.count = 0
        elif self._twin.travel(world.generation, deadline):
            gpu_engine(self.differences).show_differences(gpu_engine(world), gpu_engine(self._twin.world))
            self.count = self.differences.population
            self._twin.note_population(self.count)
        else:
            return
        self._compared = gpu_engine(world).revision

    def close(self) -> None:
        self.differences.close()
        self._twin.world.close()
