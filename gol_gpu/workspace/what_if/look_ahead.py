"""Looking ahead: what the brush would bring if it were stamped where it hovers.

Two scratch boards run side by side, one with the brush and one without. Nothing travels faster than a cell a
generation. So in N generations the brush reaches N cells, and those depend on nothing beyond another N.
"""

import time
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from gol_gpu.analysis.census import excerpt_of
from gol_gpu.analysis.excerpt import Excerpt
from gol_gpu.analysis.outcome import Outcome, outcome_of
from gol_gpu.core.cells import Cells, Rect
from gol_gpu.core.errors import BoardError
from gol_gpu.engines.gpu.packing import pieces_of_texels, texels_under
from gol_gpu.world import World, cells_within, ensure_size, gpu_engine, paint, step_until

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
    def __init__(self, world: World, start_worker: Callable[[], Executor]) -> None:
        self._world, self._start_worker = world, start_worker
        self.question: Question | None = None
        self.forecast: Forecast | None = None
        """The latest, which may be to an earlier question."""
        self._scratch: list[World] = []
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
        wanted = self.question, gpu_engine(self._world).revision
        return self.forecast is not None and (self.forecast.question, self.forecast.revision) == wanted

    def ask(self, question: Question | None) -> None:
        self.question = None
        if (
            question is None
            or question.place.width > self._world.width
            or question.place.height > self._world.height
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
        world, place, generations = self._world, question.place, question.generations
        region = _surroundings(place, 2 * generations + _SPARE, world)
        revision, cells, rule = gpu_engine(world).revision, cells_within(world, region), world.rule
        self._scratch = self._scratch or [World(region.width, region.height) for _ in range(2)]
        changed, _ = self._scratch
        for scratch in self._scratch:
            ensure_size(scratch, region.width, region.height)
            scratch.clear()
            scratch.rule = rule
            for piece in cells.pieces:
                paint(scratch, [piece], *cells.origin, alive=True)
                yield
        place = place._replace(x=place.x - region.x, y=place.y - region.y)
        paint(changed, question.brush.pieces, place.x, place.y, alive=True)

        whole = Rect(0, 0, region.width, region.height)
        texels = texels_under(place.grown(generations).clipped(whole) or whole)
        stride, trail = 8 * -(-generations // (8 * _TRAIL_SAMPLES)), np.zeros(1, np.uint64)
        for goal in [*range(0, generations, stride), generations]:
            for scratch in self._scratch:
                while scratch.generation < goal:
                    step_until(scratch, goal, time.perf_counter() + _TURN_SECONDS / 2)
                    yield
            one, other = (np.frombuffer(gpu_engine(s).read_packed(texels), np.uint64) for s in self._scratch)
            trail = trail | (one ^ other)
        gained, lost, passed = (
            Cells(pieces_of_texels(texels, bits.tobytes())) for bits in (one & ~other, other & ~one, trail)
        )
        yield
        core = _around([gained, lost], whole)
        ends = [excerpt_of(gpu_engine(scratch), rule, core) for scratch in self._scratch]
        return Forecast(question, revision, (region.x, region.y), gained, lost, passed, (ends[0], ends[1]))

    def close(self) -> None:
        self.ask(None)
        while self._scratch:
            self._scratch.pop().close()
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)
        self._worker = self._naming = None


def _surroundings(place: Rect, margin: int, world: World) -> Rect:
    """Return a rectangle about a place with at least this margin, or one lap of the torus if that is less."""
    # Whole multiples, so that a turned brush needs no new boards and no block is cut.
    width, height = (
        min(side, -(-(max(place[2:]) + 2 * margin) // 128) * 128) for side in (world.width, world.height)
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
