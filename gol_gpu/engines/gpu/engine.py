"""The GPU engine: a shader computes the next generations from one texture into the other."""

import itertools
import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from gol_gpu.core.cells import Grid, Integers, Rect
from gol_gpu.core.soup import EMPTY, Soup
from gol_gpu.core.tasks import run_until
from gol_gpu.engines.base import Engine
from gol_gpu.engines.gpu import autotune, cost_model, strips
from gol_gpu.engines.gpu.activity import Activity
from gol_gpu.engines.gpu.allocation import board_textures
from gol_gpu.engines.gpu.dispatcher import Call, PassDispatcher
from gol_gpu.engines.gpu.draws import Draw
from gol_gpu.engines.gpu.packing import BLOCK_HEIGHT, BLOCK_WIDTH, TEXEL_BYTES, pack, texels_under, unpack
from gol_gpu.engines.gpu.tile_stats import TileStats
from gol_gpu.engines.gpu.tiles import TILE_HEIGHT, TILE_TEXELS, TILE_WIDTH, Mask, stretches, tile_shape
from gol_gpu.gl import Gpu, Target
from gol_gpu.rules.base import Rule

# A busy board is compared after this many passes at the latest. That costs about one pass in software, and
# tens on a GPU, where it is mostly Python's time.
_SOFTWARE_WAIT, _HARDWARE_WAIT = 81, 729
# `occupied` gives whole squares of this many cells.
_OCCUPIED_SIDE = 256
_EVERYWHERE = np.s_[:, :]

# Unique across engines, so that a revision also tells one board from another.
_revisions = itertools.count(1)

Snapshot = list[tuple[Rect, bytes]]
"""The texels of the parts of a board that hold live cells."""


@dataclass
class _Pass:
    """Each of its `steps` is a draw."""

    rule: Rule
    most: int
    steps: Iterator[None]
    pieces: int = 1
    """How many draws the caller still has time for."""


class GpuEngine(Engine):
    """`front` always holds a whole generation; `revision` changes whenever its cells may have."""

    def __init__(self, gpu: Gpu, width: int, height: int) -> None:
        super().__init__(width, height)
        self.gpu, shape = gpu, tile_shape(width, height)
        self.computes = strips.suit(width, height) and autotune.uses_compute(gpu)
        """Whether the board is stepped by the compute shader."""
        self.front, self._back = board_textures(gpu, width, height)
        self._dispatcher = dispatcher = PassDispatcher(gpu, width, height, self.computes)
        self.activity = Activity(width, height, _SOFTWARE_WAIT if gpu.software else _HARDWARE_WAIT)
        self._stats = TileStats(gpu, shape, dispatcher.tiles_a_draw)
        # The tiles that are awake and their draws, unless all are; and the calls that were made last.
        self._awake: Integers = np.zeros(0, np.int64)
        self._draws: list[Draw] = []
        self._calls: tuple[tuple[Rule, int, list[Draw]], list[Call]] | None = None
        self._pass: _Pass | None = None
        self._edge_marks: Target | None = None
        self.revision = next(_revisions)
        self._changed_at = np.zeros(shape, np.int64)
        # The revisions at which the stats had all populations, and all hashes; and its progress to the next.
        self._counted = self._hashed = self.revision
        self._counting: tuple[int, bool, Iterator[None]] | None = None
        self._population = self.revision, 0
        for target in (self.front, self._back):
            dispatcher.fill_random(EMPTY, target, dispatcher.whole)

    # Stepping

    def work(self, rule: Rule, most: int, pieces: int = 1) -> None:
        goal = self.generation + most
        while pieces > 0 and (most := goal - self.generation):
            # Taken out while it is worked on, so that an interruption leaves no half-counted pass behind.
            current, self._pass = self._pass, None
            if current is None or current.rule != rule or current.most > most:
                current = _Pass(rule, most, iter(()))
                current.steps = self._make_pass(current)
            current.pieces = pieces
            for _ in current.steps:
                self._pass = current
                break
            pieces = min(current.pieces, pieces - 1)

    def _make_pass(self, job: _Pass) -> Iterator[None]:
        activity, rule = self.activity, job.rule
        length = activity.length_for(job.most)
        if not activity.serves(rule, length):
            length = yield from self._plan(rule, job.most)
        elif not activity.awake_count:
            # The board is the same after every pass, however many.
            self.revision, self.generation = next(_revisions), self.generation + job.most // length * length
            return
        dispatcher = self._dispatcher
        awake, draws = (slice(None), dispatcher.whole) if activity.all_awake else (self._awake, self._draws)
        if not self._calls or self._calls[0] != (rule, length, draws):
            self._calls = (rule, length, draws), [dispatcher.stepping(draw, rule, length) for draw in draws]
        calls = self._calls[1]
        # Python would take longer over a small pass than the GPU, so several share their bookkeeping.
        passes = activity.passes_in(job.most, length, job.pieces // max(1, len(calls)))
        job.most, job.pieces = length, job.pieces - (passes * len(calls) if passes > 1 else 1)
        activity.begin_pass()
        for done in range(passes):
            for index, call in enumerate(calls):
                if index and passes == 1:
                    yield
                call(self._back, board=self.front.texture)
            if not done:
                self._changed_at.ravel()[awake] = self.revision = next(_revisions)
            self.front, self._back, self.generation = self._back, self.front, self.generation + length
            if self._edge_marks and calls:
                self._mark_edges(self._edge_marks)
        activity.end_passes(rule, length, passes)

    def _plan(self, rule: Rule, most: int) -> Generator[None, None, int]:
        activity, stats = self.activity, self._stats
        if not activity.all_new:
            tiles = np.flatnonzero(activity.awake | self.changed_since(self._counted))
            yield from stats.update(tiles, self.front, other=self._back)
            self._counted = self.revision
        pays = partial(cost_model.sleep_pays, self.gpu, most)
        length = activity.plan(rule, most, stats.differs, stats.populations > 0, pays)
        if not activity.all_awake:
            self._awake = np.flatnonzero(activity.awake)
            self._draws = self._dispatcher.of_tiles(self._awake)
        return length

    def wait(self) -> None:
        self._dispatcher.wait()

    def watch_edges(self) -> None:
        self._edge_marks = self._edge_marks or Target(self.gpu, (max(self.front.size), 1), components=1)
        self._edge_marks.framebuffer.clear()

    def _mark_edges(self, marks: Target) -> None:
        size, board = (self.width, self.height), self.front.texture
        self.gpu.shader("edge.frag").draw(marks.framebuffer, (0, 0, *marks.size), board=board, size=size)

    def reached_an_edge(self) -> bool:
        if not self._edge_marks or not self._edge_marks.read().strip(b"\0"):
            return False
        marks, self._edge_marks = self._edge_marks, None
        marks.release()
        return True

    # Reading and editing

    def _edit(self, tiles: tuple[slice, slice] | Mask) -> None:
        """Take note that the front is about to change in these tiles."""
        self._pass = None
        self.activity.disturb(tiles)
        self._changed_at[tiles] = self.revision = next(_revisions)

    def _put(self, texels: Rect, data: bytes) -> None:
        x, y, width, height = texels
        rows, columns = (
            slice(a // TILE_TEXELS, -(-(a + n) // TILE_TEXELS)) for a, n in ((y, height), (x, width))
        )
        self._edit((rows, columns))
        self.front.texture.write(data, viewport=texels)

    def _blocks(self, rect: Rect) -> tuple[Rect, Grid, Grid]:
        """Return the texels under a rectangle, their cells, and the rectangle as a view of those."""
        texels = texels_under(rect)
        blocks = unpack(self.front.read(texels), texels.width)
        x, y = rect.x % BLOCK_WIDTH, rect.y % BLOCK_HEIGHT
        return texels, blocks, blocks[y : y + rect.height, x : x + rect.width]

    def read(self, rect: Rect) -> Grid:
        return self._blocks(rect)[2]

    def read_packed(self, texels: Rect) -> bytes:
        return self.front.read(texels)

    def write(self, x: int, y: int, grid: Grid) -> None:
        texels, blocks, part = self._blocks(Rect(x, y, grid.shape[1], grid.shape[0]))
        part[...] = grid
        self._put(texels, pack(blocks).tobytes())

    def paint(self, x: int, y: int, grid: Grid, alive: bool) -> None:
        (height, width), left, top = grid.shape, x % BLOCK_WIDTH, y % BLOCK_HEIGHT
        texels = texels_under(Rect(x, y, width, height))
        blocks = np.zeros((texels.height * BLOCK_HEIGHT, texels.width * BLOCK_WIDTH), np.uint8)
        blocks[top : top + height, left : left + width] = grid
        brush, under = pack(blocks).ravel(), np.frombuffer(self.front.read(texels), np.uint16)
        self._put(texels, (under | brush if alive else under & ~brush).tobytes())

    def fill(self, soup: Soup) -> None:
        if soup.threshold:
            self._edit(_EVERYWHERE)
            self._dispatcher.fill_random(soup, self._back, self._dispatcher.whole)
            self.front, self._back = self._back, self.front
            return
        draws = self._editing_draws(self._maybe_occupied() | self.activity.unsettled)
        self._dispatcher.fill_random(soup, self._back, draws)
        self.front, self._back = self._back, self.front
        self._dispatcher.fill_random(soup, self._back, draws)
        self.activity.clear()
        self._stats.populations[...] = self._stats.hashes[...] = 0
        self._counted = self._hashed = self.revision

    def show_differences(self, one: "GpuEngine", other: "GpuEngine") -> None:
        """Bring alive just the cells in which two boards of this size differ."""
        tiles = one._maybe_occupied() | other._maybe_occupied() | self._maybe_occupied()
        for draw in self._editing_draws(tiles):
            self._dispatcher.shading("differ.frag", draw)(
                self.front, board=one.front.texture, other=other.front.texture
            )

    def _editing_draws(self, tiles: Mask) -> list[Draw]:
        self._edit(tiles)
        return self._dispatcher.whole if tiles.all() else self._dispatcher.of_tiles(np.flatnonzero(tiles))

    def snapshot(self, most_bytes: int) -> Snapshot | None:
        """Return the cells in the form that is quickest to restore, unless that takes too many bytes."""
        parts = [texels_under(rect) for rect in self.occupied()]
        if sum(part.width * part.height for part in parts) * TEXEL_BYTES > most_bytes:
            return None
        return [(part, self.front.read(part)) for part in parts]

    def restore(self, snapshot: Snapshot) -> None:
        self.fill(EMPTY)
        for part, data in snapshot:
            self._put(part, data)

    def copy(self) -> "GpuEngine":
        twin = GpuEngine(self.gpu, self.width, self.height)
        for part in map(texels_under, self.occupied()):
            twin._put(part, self.front.read(part))
        twin.generation = self.generation
        return twin

    def close(self) -> None:
        self._pass = self._counting = self._calls = None
        for resource in (self.front, self._back, self._stats, self._dispatcher, self._edge_marks):
            if resource:
                resource.release()

    # What is known of the tiles

    def changed_since(self, revision: int) -> Mask:
        """Return the tiles whose cells may have changed since a revision. At revision 0 all are empty."""
        return self._changed_at > revision

    def count(self, fingerprint: bool = False, deadline: float = math.inf) -> bool:
        """Work towards knowing the population, and perhaps the fingerprint. Return whether that is done."""
        since = self._hashed if fingerprint else self._counted
        if since == self.revision:
            return True
        job, self._counting = self._counting, None
        if job is None or job[:2] != (self.revision, fingerprint):
            tiles = np.flatnonzero(self.changed_since(since))
            job = self.revision, fingerprint, self._stats.update(tiles, self.front, fingerprint)
        if not run_until(job[2], deadline):
            self._counting = job
            return False
        self._counted, self._hashed = self.revision, self.revision if fingerprint else self._hashed
        return True

    def population(self) -> int:
        if self._population[0] != self.revision:
            self.count()
            self._population = self.revision, int(self._stats.populations.sum(dtype=np.int64))
        return self._population[1]

    def fingerprint(self) -> tuple[int, int]:
        """Return the population and a 64-bit hash of the cells."""
        self.count(fingerprint=True)
        return self.population(), int(self._stats.hashes.sum())

    def _maybe_occupied(self) -> Mask:
        return (self._stats.populations > 0) | self.changed_since(self._counted)

    def occupied(self) -> list[Rect]:
        # Where too much has changed to count it in passing, the board is busy and so taken to be occupied.
        if np.count_nonzero(self.changed_since(self._counted)) <= 4 * self._dispatcher.tiles_a_draw:
            self.count()
        side = _OCCUPIED_SIDE
        return [
            Rect(
                x * side, y * side, min(end * side, self.width) - x * side, min(side, self.height - y * side)
            )
            for y, x, end in stretches(self._maybe_occupied(), side // TILE_WIDTH, side // TILE_HEIGHT)
        ]
