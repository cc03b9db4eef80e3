"""Carries excerpts of the board to one worker and its reports back, and never waits for either."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace

from gol_gpu.analysis.excerpt import Excerpt, texels_needed
from gol_gpu.analysis.worker import Job, Report, examine
from gol_gpu.core.cells import Rect
from gol_gpu.engines.gpu.readback import Readback
from gol_gpu.workspace.history.timeline import Segment, Timeline
from gol_gpu.workspace.playback.pace import Throttle
from gol_gpu.world import gpu_engine


@dataclass(frozen=True)
class _Parcel:
    readback: Readback
    excerpt: Excerpt
    job: Job
    segment: Segment


class DetectorClient:
    def __init__(self, timeline: Timeline, start_worker: Callable[[], Executor]) -> None:
        self._timeline, self._start_worker = timeline, start_worker
        self._worker: Executor | None = None
        self._waiting: _Parcel | None = None
        self._sent: tuple[Future[Report], Segment] | None = None
        self._reading = Throttle(0.1)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._sent)

    @property
    def rested(self) -> bool:
        """Whether another readback keeps within its share of the time."""
        return self._reading.ready

    def fetch(self, core: Rect, job: Job) -> None:
        """Begin to read a part of the board, in place of any that is still waiting for the worker."""
        world = self._timeline.world
        engine, board = gpu_engine(world), (world.width, world.height)
        self._drop_waiting()
        with self._reading.working():
            readback = Readback(engine.gpu, engine.front, texels_needed(core, board))
        excerpt = Excerpt(core, board, world.rule, world.generation, [])
        self._waiting = _Parcel(readback, excerpt, job, self._timeline.segment)

    def exchange(self) -> Report | None:
        """Hand over what is waiting if the worker is free. Return its report, unless an edit came between."""
        report = None
        if self._sent and self._sent[0].done():
            (future, segment), self._sent = self._sent, None
            answer = future.result()
            report = answer if segment is self._timeline.segment else None
        if (parcel := self._waiting) and not self._sent:
            self._worker, self._waiting = self._worker or self._start_worker(), None
            excerpt = replace(parcel.excerpt, data=parcel.readback.collect())
            self._sent = self._worker.submit(examine, excerpt, parcel.job), parcel.segment
        return report

    def recall(self) -> None:
        """Take no notice of what is under way."""
        self._drop_waiting()
        self._sent = None

    def close(self) -> None:
        self.recall()
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)
            self._worker = None

    def _drop_waiting(self) -> None:
        if self._waiting:
            self._waiting.readback.release()
            self._waiting = None
