"""Looking ahead: what the brush would bring if it were stamped where it hovers.

Two scratch boards run side by side, one with the brush and one without. Nothing travels faster than a cell a
generation. So in N generations the brush reaches N cells, and those depend on nothing beyond another N.
"""

import time
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from gol_gpu.analysis.excerpt import Excerpt
from gol_gpu.analysis.outcome import Outcome, outcome_of
from gol_gpu.board import Board
from gol_gpu.core.cells import Cells, Rect, pieces_of_rows
from gol_gpu.core.clock import REAL_TIME, Deadline
from gol_gpu.core.errors import BoardError

MAX_BRUSH_SIDE = 1024
_TURN_SECONDS = 0.008
# A forecast for a place that the pointer has left is finished all the same, if it is quick.
_PATIENCE_TURNS = 8
_TRAIL_SAMPLES = 50
# Room for structures that lie partly within reach.
_SPARE = 64


@dataclass(frozen=True)
class Question:
    brush: Cells
    place: Rect
    generations: int


@dataclass(frozen=True, eq=False)
class Forecast:
    """The origins of its cells are from `corner`, which is near the question's place and not wrapped."""

    question: Question
    revision: int
    corner: tuple[int, int]
    gained: Cells
    """Alive at the end only with the brush."""
    lost: Cells
    """Alive at the end only without it."""
    trail: Cells
    """Where the two have differed on the way."""
    ends: tuple[Excerpt, Excerpt]
    """What the detector needs of the two boards."""


class LookAhead:
    def __init__(self, board: Board, start_worker: Callable[[], Executor]) -> None:
        self._board, self._start_worker = board, start_worker
        self.question: Question | None = None
        self.forecast: Forecast | None = None
        """The latest, which may be to an earlier question."""
        self._scratch: list[Board] = []
        self._job: tuple[Question, Generator[None, None, Forecast]] | None = None
        self._turns = 0
        self._worker: Executor | None = None
        self._naming: tuple[Forecast, Future[Outcome]] | None = None
        self._named: tuple[Forecast, Outcome] | None = None

    @property
    def outcome(self) -> Outcome | None:
        """The names for the present question. While the board plays they are a little behind the forecast."""
        return self._named[1] if self._named and self._named[0].question == self.question else None

    @property
    def busy(self) -> bool:
        return bool(self.question) and not (
            self._is_current and self._named and self._named[0] is self.forecast
        )

    @property
    def _is_current(self) -> bool:
        wanted = self.question, self._board.revision
        return self.forecast is not None and (self.forecast.question, self.forecast.revision) == wanted

    def ask(self, question: Question | None) -> None:
        self.question = None
        if (
            question is None
            or question.place.width > self._board.topology.width
            or question.place.height > self._board.topology.height
        ):
            self.forecast = self._job = self._named = question = None
        elif max(question.place[2:]) > MAX_BRUSH_SIDE:
            raise BoardError(f"Looking ahead works for brushes of up to {MAX_BRUSH_SIDE:,} cells a side.")
        self.question = question

    def update(self) -> None:
        """Work for a small part of a frame."""
        if not self.question:
            return
        if self._job and self._job[0] != self.question and self._turns > _PATIENCE_TURNS:
            self._job = None
        if not self._job and not self._is_current:
            self._job, self._turns = (self.question, self._run(self.question)), 0
        job, self._job, deadline = self._job, None, time.perf_counter() + _TURN_SECONDS
        try:
            while job and time.perf_counter() < deadline:
                next(job[1])
            self._job, self._turns = job, self._turns + 1
        except StopIteration as end:
            self.forecast = end.value
        self._name()

    def _name(self) -> None:
        if self._naming and self._naming[1].done():
            (named, future), self._naming = self._naming, None
            self._named = named, future.result()
        forecast = self.forecast
        if forecast and not self._naming and not (self._named and self._named[0] is forecast):
            self._worker = self._worker or self._start_worker()
            self._naming = (
                forecast,
                self._worker.submit(outcome_of, *forecast.ends, forecast.gained, forecast.lost),
            )

    def _run(self, question: Question) -> Generator[None, None, Forecast]:
        board, place, generations = self._board, question.place, question.generations
        region = _surroundings(place, 2 * generations + _SPARE, board)
        revision, cells, rule = board.revision, board.cells_within(region), board.rule
        topology = board.topology.resized(region.width, region.height)
        self._scratch = self._scratch or [board.blank(topology) for _ in range(2)]
        changed, _ = self._scratch
        for scratch in self._scratch:
            scratch.reset(topology=topology)
            scratch.rule = rule
            for piece in cells.pieces:
                scratch.paint([piece], *cells.origin, alive=True)
                yield
        place = place._replace(x=place.x - region.x, y=place.y - region.y)
        changed.paint(question.brush.pieces, place.x, place.y, alive=True)

        whole = Rect(0, 0, region.width, region.height)
        reach = place.grown(generations).clipped(whole) or whole
        stride, trail = 8 * -(-generations // (8 * _TRAIL_SAMPLES)), np.zeros(1, np.uint8)
        for goal in [*range(0, generations, stride), generations]:
            for scratch in self._scratch:
                while scratch.generation < goal:
                    scratch.step_until(goal, Deadline(_TURN_SECONDS / 2, REAL_TIME))
                    yield
            snapshots = [scratch.engine.snapshot(reach) for scratch in self._scratch]
            one, other = (snapshot.rows() for snapshot in snapshots)
            trail = trail | (one ^ other)
        x, y = snapshots[0].rect[:2]
        gained, lost, passed = (
            Cells(pieces_of_rows(rows, x, y)) for rows in (one & ~other, other & ~one, trail)
        )
        yield
        core = _around([gained, lost], whole)
        ends = [Excerpt.of(scratch, core) for scratch in self._scratch]
        return Forecast(question, revision, (region.x, region.y), gained, lost, passed, (ends[0], ends[1]))

    def close(self) -> None:
        self.ask(None)
        while self._scratch:
            self._scratch.pop().close()
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)
        self._worker = self._naming = None


def _surroundings(place: Rect, margin: int, board: Board) -> Rect:
    """Return a rectangle about a place with at least this margin, or one lap of the torus if that is less."""
    # Whole multiples, so that a turned brush needs no new boards and no block is cut.
    width, height = (
        min(side, -(-(max(place[2:]) + 2 * margin) // 128) * 128) for side in board.topology.size
    )
    return Rect(place.x - (width - place.width) // 2, place.y - (height - place.height) // 2, width, height)


def _around(groups: list[Cells], whole: Rect) -> Rect:
    """Return a rectangle that holds the first cell of every structure with one of these cells."""
    boxes = [(*g.origin, g.origin[0] + g.width, g.origin[1] + g.height) for g in groups if g.population]
    if not boxes:
        return Rect(0, 0, 1, 1)
    (left, top), (right, bottom) = np.min(boxes, axis=0)[:2].tolist(), np.max(boxes, axis=0)[2:].tolist()
    core = Rect(left, top, right - left, bottom - top).grown(_SPARE)
    return core._replace(width=min(core.width, whole.width), height=min(core.height, whole.height))
