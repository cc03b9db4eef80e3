"""Looking ahead: what the brush would bring if it were stamped where it hovers.

Two scratch boards run side by side, one with the brush and one without. In N generations the brush
affects cells up to N times the rule's range away, and those depend on nothing beyond twice that distance.
"""

from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from gol_gpu.analysis.excerpt import Excerpt
from gol_gpu.analysis.outcome import Outcome, outcome_of
from gol_gpu.analysis.worker import Priority
from gol_gpu.board import Board
from gol_gpu.core.cells import Cells, Rect, pieces_of_rows
from gol_gpu.core.errors import BoardError
from gol_gpu.core.tasks import Steps, Task, is_running
from gol_gpu.workspace.editing.tools import Brush, Cell
from gol_gpu.workspace.state import WorkspaceState

MAX_BRUSH_SIDE = 1024
_SLICE_SECONDS = 0.008
# A forecast for a place that the pointer has left is cancelled once it has run this many frames.
_MAX_STALE_FRAMES = 8
_TRAIL_SAMPLES = 50
# This many more cells are run on every side, for structures that lie only partly within reach.
_SPARE = 64


@dataclass(frozen=True)
class Question:
    brush: Cells
    place: Rect
    generations: int


@dataclass(frozen=True, eq=False)
class Forecast:
    """The origins of its cells are measured from `corner`, which is near the brush and is not wrapped."""

    question: Question
    revision: int
    corner: tuple[int, int]
    gained: Cells  # These are alive at the end only with the brush.
    lost: Cells  # These are alive at the end only without it.
    trail: Cells  # In these the two boards have differed on the way.
    ends: list[Excerpt]  # The detector gets this part of each of the two boards at the end.


class LookAhead:
    def __init__(self, state: WorkspaceState) -> None:
        self._board, self._settings, self._tasks = state.board, state.settings, state.tasks
        self._messages, self._start_worker = state.messages, state.environment.start_worker
        self.question: Question | None = None
        self.forecast: Forecast | None = None  # The latest forecast, which may answer an earlier question.
        self._pointed: Cell | None = None
        self._scratch: list[Board] = []
        self._task: Task[None] | None = None
        self._task_question: Question | None = None
        self._task_frames = 0  # The task has worked on its question for so many frames.
        self._worker: Executor | None = None
        self._naming: tuple[Forecast, Future[Outcome]] | None = None
        self._named: tuple[Forecast, Outcome] | None = None

    @property
    def outcome(self) -> Outcome | None:
        """The names for the present question. While the board plays they are a little behind the forecast."""
        return self._named[1] if self._named and self._named[0].question == self.question else None

    @property
    def busy(self) -> bool:
        return bool(self.question) and not (self._is_current and self._is_named)

    @property
    def _is_current(self) -> bool:
        wanted = self.question, self._board.revision
        return self.forecast is not None and (self.forecast.question, self.forecast.revision) == wanted

    @property
    def _is_named(self) -> bool:
        return self._named is not None and self._named[0] is self.forecast

    def update(self, brush: Brush | None, pointed: Cell | None) -> None:
        if not self._settings.look_ahead:
            return self._close()
        # The last place holds while the pointer is on a panel, such as to change how far to look.
        self._pointed = (pointed or self._pointed) if brush else None
        place = brush.rect_at(self._pointed) if brush and self._pointed else None
        if not (brush and place and self._board.topology.fits(place.width, place.height)):
            return self._forget()
        with self._turning_off_on_failure():
            if max(place.width, place.height) > MAX_BRUSH_SIDE:
                raise BoardError(f"Looking ahead works for brushes of up to {MAX_BRUSH_SIDE:,} cells a side.")
            self.question = question = Question(brush.cells, place, self._settings.look_ahead_generations)
            self._task_frames += 1
            if self._task and self._task_question != question and self._task_frames > _MAX_STALE_FRAMES:
                self._task.cancel()
            self._update_names()
            if not is_running(self._task) and not self._is_current:
                self._task = Task(self._forecasting(question), slice_seconds=_SLICE_SECONDS)
                self._task_question, self._task_frames = question, 0
                self._tasks.start(self._task, 0)

    @contextmanager
    def _turning_off_on_failure(self) -> Iterator[None]:
        try:
            yield None
        except Exception as error:  # Whatever went wrong here, the board itself is sound.
            self._settings.look_ahead, self.question = False, None
            self._messages.show_error(f"Look ahead is off. {error}")

    def _update_names(self) -> None:
        if self._naming and self._naming[1].done():
            (named, future), self._naming = self._naming, None
            self._named = named, future.result()
        if (forecast := self.forecast) and not (self._naming or self._is_named):
            self._worker = self._worker or self._start_worker(Priority.NORMAL)
            with_brush, without = forecast.ends
            naming = self._worker.submit(outcome_of, with_brush, without, forecast.gained, forecast.lost)
            self._naming = forecast, naming

    def _forecasting(self, question: Question) -> Steps[None]:
        with self._turning_off_on_failure():
            board, generations = self._board, question.generations
            distance = generations * board.rule._range
            region = board.topology.cut_out(_surroundings(question.place, 2 * distance + _SPARE))
            revision, place = board.revision, question.place.moved(-region.x, -region.y)
            yield from self._copying(region)
            self._scratch[0].paint(question.brush.pieces, place.x, place.y)

            whole = self._scratch[0].topology.bounds
            reach = place.grown(distance).clipped(whole) or whole
            stride, trail = 8 * -(-generations // (8 * _TRAIL_SAMPLES)), np.zeros(1, np.uint8)
            for goal in [*range(0, generations, stride), generations]:
                for scratch in self._scratch:
                    yield from scratch.stepping_to(goal, self._tasks.clock)
                snapshots = [scratch.engine.snapshot(reach) for scratch in self._scratch]
                one, other = (snapshot.rows() for snapshot in snapshots)
                trail = trail | (one ^ other)
            x, y = snapshots[0].rect[:2]
            differences = one & ~other, other & ~one, trail
            gained, lost, passed = (Cells(pieces_of_rows(rows, x, y)) for rows in differences)
            yield None
            ends = [Excerpt.of(scratch, _around([gained, lost], whole)) for scratch in self._scratch]
            self.forecast = Forecast(question, revision, (region.x, region.y), gained, lost, passed, ends)

    def _copying(self, region: Rect) -> Steps[None]:
        """Make both scratch boards copies of a region of the board."""
        cells, rule = self._board.cells_within(region), self._board.rule
        topology = self._board.topology.resized(region.width, region.height)
        self._scratch = self._scratch or [self._board.blank(topology) for _ in range(2)]
        for scratch in self._scratch:
            scratch.reset(topology=topology)
            scratch.rule = rule
            for piece in cells.pieces:
                scratch.paint([piece], *cells.origin)
                yield None

    def _forget(self) -> None:
        if self._task:
            self._task.cancel()
        self.question = self.forecast = self._named = None

    def _close(self) -> None:
        self._forget()
        while self._scratch:
            self._scratch.pop().close()
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)
        self._worker = self._naming = None


def _surroundings(place: Rect, margin: int) -> Rect:
    """Return a square about a place with at least this margin."""
    # The side is rounded up, so that a brush that is turned needs no new scratch boards.
    side = -(-(max(place[2:]) + 2 * margin) // 128) * 128
    return Rect(place.x - (side - place.width) // 2, place.y - (side - place.height) // 2, side, side)


def _around(groups: list[Cells], whole: Rect) -> Rect:
    """Return a rectangle that holds the first cell of every structure with one of these cells."""
    # The pieces of each group are measured from its origin.
    pieces = (replace(p, x=p.x + g.origin[0], y=p.y + g.origin[1]) for g in groups for p in g.pieces)
    core = Cells(pieces).bounds.grown(_SPARE)
    return core._replace(width=min(core.width, whole.width), height=min(core.height, whole.height))
