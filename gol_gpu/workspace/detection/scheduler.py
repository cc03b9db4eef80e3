"""Keeping up with what is on the board: which part to survey next, and what is known so far.

One worker surveys the part in view, for colours and the pointer. Another sweeps the board tile by tile, for
the census. A small board is surveyed whole, and the second worker does for both.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
from pyglm import glm

from gol_gpu.analysis.catalogue import lone_survey
from gol_gpu.analysis.census import occupied_tiles
from gol_gpu.analysis.excerpt import TILE
from gol_gpu.analysis.species import Species
from gol_gpu.analysis.survey import Survey
from gol_gpu.analysis.worker import Job, Priority, Report
from gol_gpu.core.cells import Cells, Rect
from gol_gpu.render.camera import Camera
from gol_gpu.workspace.detection.client import DetectorClient
from gol_gpu.workspace.history.timeline import Segment, Timeline
from gol_gpu.world import gpu_engine

SMALL_BOARD = 640 * 640
# Time for unknown shapes in one survey: some, and more by the cell. At rest there is more, but not for ever.
_SECONDS, _SECONDS_A_CELL, _SECONDS_AT_REST, _PATIENCE_SECONDS = 0.002, 1.5e-8, 0.1, 3.0
_VIEW_SNAP = 64
_runs = itertools.count()


@dataclass(frozen=True)
class Census:
    counts: Counter[Species]
    unidentified_cells: int
    generations: tuple[int, int]
    """The first and the last that its parts were surveyed at."""
    region: Rect | None
    """None for the whole board."""
    tiles: tuple[int, int]
    """How many it covers, and of how many."""
    complete: bool


def view_region(camera: Camera) -> Rect | None:
    """Return the part of the board that is on the screen, with some to spare, unless it is too large."""
    if max(camera.screen) / camera.scale > TILE:
        return None
    starts, lengths = [], []
    for corner, pixels, side in zip(camera.point_at(glm.dvec2()), camera.screen, camera.board, strict=True):
        length = (math.ceil(pixels / camera.scale / _VIEW_SNAP) + 3) * _VIEW_SNAP
        starts.append((math.floor(corner % side / _VIEW_SNAP) - 1) * _VIEW_SNAP if length < side else 0)
        lengths.append(min(length, side))
    return Rect(*starts, *lengths)


class DetectionScheduler:
    def __init__(
        self, timeline: Timeline, camera: Camera, start_worker: Callable[[Priority], Executor]
    ) -> None:
        self._timeline, self._world, self._camera = timeline, timeline.world, camera
        self._viewer = DetectorClient(timeline, partial(start_worker, Priority.YIELDS_ONCE_STARTED))
        self._sweeper = DetectorClient(timeline, lambda: start_worker(self._sweeper_priority()))
        self.generations_surveyed = 0
        self.revision = 0
        """Changes whenever what is known does."""
        self._subject: tuple[object, ...] = ()
        self._forget()

    def _sweeper_priority(self) -> Priority:
        if self.is_small:
            return Priority.NORMAL
        # Its start may cost some frames only if there is nothing else to show.
        return Priority.YIELDS if self._view else Priority.YIELDS_ONCE_STARTED

    def _forget(self) -> None:
        self._view: Report | None = None
        self._stamped: list[tuple[Segment, Survey]] = []
        self._tiles: dict[Rect, Report] = {}
        self._sweep: list[Rect] = []
        self._ahead: list[Rect] = []
        self.appeared: Counter[Species] | None = Counter()
        """How many of each have appeared in this run; None if there are too many to follow."""
        self._run, self._reset = next(_runs), False
        self._viewed: tuple[object, ...] = ()
        self._swept: tuple[object, ...] = ()
        self._patience = {self._viewer: 0.0, self._sweeper: 0.0}
        self._owing = True
        self.revision += 1
        for client in self._patience:
            client.recall()

    @property
    def surveys(self) -> list[Survey]:
        """What is known of the part in view."""
        stamps = [survey for segment, survey in self._stamped if self._timeline.led_here(segment)]
        return [self._view.survey, *stamps] if self._view else stamps

    @property
    def samples(self) -> list[Survey]:
        """Some of each kind, from all over the board."""
        return self.surveys + [report.survey for report in self._tiles.values()]

    @property
    def busy(self) -> bool:
        return bool(self._subject) and (self._owing or self._viewer.busy or self._sweeper.busy)

    @property
    def is_small(self) -> bool:
        return self._world.width * self._world.height <= SMALL_BOARD and max(self._camera.board) <= TILE

    def census(self, whole_board: bool = True) -> Census | None:
        """Return what has been counted. Until the sweep has done a tile, that is the part in view."""
        of_board = bool(whole_board and self._tiles) or not self._view or self.is_small
        reports = list(self._tiles.values()) if of_board or not self._view else [self._view]
        if not reports:
            return None
        counts: Counter[Species] = Counter()
        for report in reports:
            counts.update(report.counts)
        surveys = [report.survey for report in reports]
        generations = [survey.generation for survey in surveys]
        return Census(
            counts,
            sum(survey.unidentified_cells for survey in surveys),
            (min(generations), max(generations)),
            None if of_board else surveys[0].core,
            (len(reports), max(len(reports), len(self._sweep)) if of_board else 1),
            all(survey.complete for survey in surveys),
        )

    def reset_appearances(self) -> None:
        self._reset, self._swept, self.appeared = True, (), self.appeared and Counter()
        self._sweeper.recall()
        self.revision += 1

    def expect(self, cells: Cells, x: int, y: int) -> None:
        """Take it that a pattern has just been stamped, so that it has its colour before any survey."""
        world = self._world
        if survey := lone_survey(cells, x, y, (world.width, world.height), world.rule, world.generation):
            self._stamped = [*self._stamped[-15:], (self._timeline.segment, survey)]
            self.revision += 1

    def update(self, at_rest: bool) -> None:
        timeline, world = self._timeline, self._world
        if self._subject != (
            subject := (timeline.root, world.width, world.height, world.rule, self.is_small)
        ):
            if self._subject[-1:] != subject[-1:]:
                # Whether a worker yields depends on the size of the board.
                self._sweeper.close()
            self._forget()
            self._subject = subject
        for client in self._patience:
            if report := client.exchange():
                self._take(report, client)
        self._owing = not self.is_small and self._ask_for_view(at_rest)
        # The first colours come sooner if one worker has the processor to itself while it starts.
        if self._view or not self._viewer.busy:
            self._owing |= self._ask_for_tile(at_rest)

    def stop(self) -> None:
        if self._subject:
            self._forget()
            self._subject = ()
            for client in self._patience:
                client.close()

    def _take(self, report: Report, client: DetectorClient) -> None:
        self.revision += 1
        if client is self._viewer or self.is_small:
            self._view, self._stamped = report, []
        if client is self._sweeper:
            self._tiles[report.survey.core], self._reset = report, False
            self.appeared = report.appeared
            self.generations_surveyed += report.generations

    def _ask_for_view(self, at_rest: bool) -> bool:
        """Return whether the view has a survey coming to it that could not be asked for yet."""
        client, core = self._viewer, view_region(self._camera)
        wanted = gpu_engine(self._world).revision, self._timeline.segment, core
        unfinished = at_rest and self._view and not self._view.survey.complete and self._patience[client] > 0
        if core is None or (wanted == self._viewed and not unfinished):
            return False
        if not client.busy and client.rested:
            if wanted != self._viewed:
                self._viewed, self._patience[client] = wanted, _PATIENCE_SECONDS
            client.fetch(core, Job(self._seconds(client, core, at_rest)))
        return True

    def _ask_for_tile(self, at_rest: bool) -> bool:
        """Return whether the sweep has further to go."""
        client, wanted = self._sweeper, (self._timeline.segment, gpu_engine(self._world).revision)
        changed = wanted != self._swept
        # A small board is read at every change, so that the worker always finds the newest waiting.
        if (client.busy and not (changed and self.is_small)) or not client.rested:
            return True
        if changed and (not self._ahead or wanted[:1] != self._swept[:1]):
            self._begin_sweep()
            self._swept, self._patience[client] = wanted, _PATIENCE_SECONDS
        elif not self._ahead and at_rest and self._patience[client] > 0:
            self._ahead = [core for core, report in self._tiles.items() if not report.survey.complete][:1]
        if not self._ahead:
            return False
        core = self._ahead.pop()
        seconds = self._seconds(client, core, at_rest and not (changed and self.is_small))
        client.fetch(core, Job(seconds, self.is_small, self._run, self._timeline.segment.depth, self._reset))
        return True

    def _begin_sweep(self) -> None:
        board, middle = self._camera.board, self._camera.point_at(self._camera.stage_middle)

        def distance(tile: Rect) -> float:
            away = np.abs(np.add(tile[:2], np.divide(tile[2:], 2)) - np.mod(tuple(middle), board))
            return float(np.minimum(away, board - away).max())

        self._sweep = [Rect(0, 0, *board)]
        if max(board) > TILE:
            self._sweep = occupied_tiles(gpu_engine(self._world)) or [
                Rect(0, 0, *np.minimum(board, TILE).tolist())
            ]
        self._ahead = sorted(self._sweep, key=distance, reverse=True)
        self._tiles = {core: self._tiles[core] for core in self._sweep if core in self._tiles}

    def _seconds(self, client: DetectorClient, core: Rect, at_rest: bool) -> float:
        seconds = max(_SECONDS + _SECONDS_A_CELL * core.width * core.height, _SECONDS_AT_REST * at_rest)
        self._patience[client] -= seconds
        return seconds
