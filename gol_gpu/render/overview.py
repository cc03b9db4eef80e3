"""Shade maps of the whole board at the far levels, renewed only where tiles have changed.

A far view then costs the same on any board. Where renewing takes more than a frame, it goes into a second set
of maps, so that the set on show is always of one generation.
"""

import math
import time
from collections.abc import Iterator

from gol_gpu.core.cells import Rect
from gol_gpu.engines.base import Engine
from gol_gpu.engines.shade_map import MAX_LEVEL, Region, ShadeMap
from gol_gpu.gl import Gpu
from gol_gpu.workspace.playback.pace import Throttle

FIRST_LEVEL = 4
# Changes are drawn in squares of this many cells, which are whole texels at every level.
_SQUARE = 1 << MAX_LEVEL + 1
_QUICK_CELLS = 8192**2
_TEXELS_A_DRAW = 512
_TURN_SECONDS = 0.008


class _Pyramid:
    def __init__(self, gpu: Gpu, engine: Engine) -> None:
        self.engine, self.revision, self.source = engine, 0, engine.view_source(gpu)
        self.maps = {
            level: ShadeMap.blank(gpu, Region.whole(engine.topology, level))
            for level in range(FIRST_LEVEL, MAX_LEVEL + 2)
        }

    def stale(self) -> list[Rect]:
        return self.engine.changed_since(self.revision, _SQUARE)

    def renew(self, stale: list[Rect]) -> Iterator[None]:
        """Yields after each draw."""
        for level, into in self.maps.items():
            for part in into.region.texels_of(stale):
                for piece in part.split(_TEXELS_A_DRAW):
                    if level == FIRST_LEVEL:
                        self.source.shade(into, into.region, piece)
                    else:
                        into.coarsen(self.maps[level - 1], piece)
                    yield
        self.revision = self.engine.revision


class Overview:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._pyramids: list[_Pyramid] = []
        self._job: tuple[int, Iterator[None]] | None = None
        self._in_passing = Throttle(0.04)

    @property
    def busy(self) -> bool:
        """Whether it is part of the way to the board's revision, and must start again at a change."""
        return self._job is not None

    @property
    def revision(self) -> int:
        return self._pyramids[0].revision if self._pyramids else 0

    def maps(self, engine: Engine) -> dict[int, ShadeMap]:
        """Return the maps by level. They may be of an earlier revision."""
        if not self._pyramids or self._pyramids[0].engine is not engine:
            self.release()
            self._pyramids = [_Pyramid(self._gpu, engine)]
            self.renew(engine)
        return self._pyramids[0].maps

    def tend(self, engine: Engine, urgent: bool) -> None:
        """Catch up with the board for part of a frame; unless it is urgent, only now and then."""
        if urgent or self.busy or self._in_passing.ready:
            with self._in_passing.working(continued=self.busy):
                self.renew(engine, time.perf_counter() + _TURN_SECONDS)

    def renew(self, engine: Engine, deadline: float = math.inf) -> None:
        self.maps(engine)
        shown, job, self._job = self._pyramids[0], self._job, None
        if shown.revision == engine.revision:
            return
        if job is None or job[0] != engine.revision:
            stale = shown.stale()
            if deadline == math.inf or sum(rect.width * rect.height for rect in stale) <= _QUICK_CELLS:
                for _ in shown.renew(stale):
                    pass
                return engine.wait()
            self._pyramids[1:] = self._pyramids[1:] or [_Pyramid(self._gpu, engine)]
            job = engine.revision, self._pyramids[1].renew(self._pyramids[1].stale())
        for _ in job[1]:
            engine.wait()
            if time.perf_counter() >= deadline:
                self._job = job
                return
        self._pyramids.reverse()

    def release(self) -> None:
        self._job = None
        while self._pyramids:
            self._pyramids[-1].source.release()
            for shade_map in self._pyramids.pop().maps.values():
                shade_map.release()
