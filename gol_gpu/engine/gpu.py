"""The GPU engine: a fragment shader draws the next generations from one texture into the other."""

import itertools
from dataclasses import dataclass

from gol_gpu.engine.base import Engine
from gol_gpu.engine.packing import BLOCK_HEIGHT, BLOCK_WIDTH, TEXEL_BYTES, pack, texels_under, unpack
from gol_gpu.engine.soup import EMPTY, Soup
from gol_gpu.engine.tally import Tally
from gol_gpu.gl import Gpu, Target
from gol_gpu.life.cells import Grid, Rect
from gol_gpu.life.errors import GraphicsError
from gol_gpu.life.rule import Rule

# Generations a pass. Each length is a shader of its own, compiled when first needed.
PASS_LENGTHS = (8, 3, 1)
# Texels a draw call: some milliseconds of work on a slow device of its kind, far below any watchdog.
_SOFTWARE_DRAW, _HARDWARE_DRAW = 1 << 17, 1 << 21
# The queue is drained after this many full draws' worth of texels, or this many calls.
_QUEUED_DRAWS, _QUEUED_CALLS = 16, 256
# Up to this many texels, one draw with the slower seam shader beats five separate ones.
_SMALL_BOARD = 1 << 12

# Unique across engines, so that a revision also tells one board from another.
_revisions = itertools.count()

Snapshot = list[tuple[Rect, bytes]]
"""The texels of the parts of a board that hold live cells."""


@dataclass
class _Pass:
    """A pass of which `done` draws have been made."""

    rule: Rule
    generations: int
    done: int = 0


def _whole_blocks(cells: int, block: int) -> range:
    """Return the texels along one axis whose two neighbours are whole blocks, as they are themselves."""
    count, rest = divmod(cells, block)
    return range(1, count - 1) if rest else range(count)


def plan_draws(width: int, height: int, most: int) -> list[tuple[Rect, bool]]:
    """Return a pass's draws of up to `most` texels, each with whether it needs the seam shader."""
    board = texels_under(Rect(0, 0, width, height))
    xs, ys = _whole_blocks(width, BLOCK_WIDTH), _whole_blocks(height, BLOCK_HEIGHT)
    inner = Rect(xs.start, ys.start, len(xs), len(ys))
    if inner != board and (not xs or not ys or board.width * board.height <= _SMALL_BOARD):
        parts = [(board, True)]
    else:
        parts = [
            (inner, False),
            (Rect(0, 0, board.width, ys.start), True),
            (Rect(0, ys.stop, board.width, board.height - ys.stop), True),
            (Rect(0, ys.start, xs.start, len(ys)), True),
            (Rect(xs.stop, ys.start, board.width - xs.stop, len(ys)), True),
        ]
    return [
        (Rect(part.x, part.y + y, part.width, min(rows, part.height - y)), seam)
        for part, seam in parts
        if part.width
        for rows in [max(1, most // part.width)]
        for y in range(0, part.height, rows)
    ]


class GpuEngine(Engine):
    """`front` always holds a whole generation; `revision` changes whenever its cells may have."""

    def __init__(self, gpu: Gpu, width: int, height: int) -> None:
        super().__init__(width, height)
        self.gpu = gpu
        self.front, self._back, self._tally = self._allocate()
        self._draw_texels = _SOFTWARE_DRAW if gpu.software else _HARDWARE_DRAW
        self._draws = plan_draws(width, height, self._draw_texels)
        self._pass: _Pass | None = None
        self._queued = 0
        self._tallied: tuple[int, int] | None = None
        self.revision = next(_revisions)
        self.fill(EMPTY)

    def _allocate(self) -> tuple[Target, Target, Tally]:
        gpu, name = self.gpu, f"a {self.width}x{self.height} board"
        texels = texels_under(Rect(0, 0, self.width, self.height))[2:]
        if max(texels) > gpu.max_side:
            raise GraphicsError(
                f"{name} is too large for {gpu.name}, whose textures hold at most "
                f"{gpu.max_side * BLOCK_WIDTH}x{gpu.max_side * BLOCK_HEIGHT} cells; choose a smaller size"
            )
        made: list[Target] = []
        try:
            made.append(Target(gpu, texels, "u4"))
            made.append(Target(gpu, texels, "u4"))
            return made[0], made[1], Tally(gpu, texels)
        except GraphicsError:
            for target in made:
                target.release()
            raise GraphicsError(
                f"{name} needs {2 * texels[0] * texels[1] * TEXEL_BYTES >> 20:,} MiB, "
                f"more than {gpu.name} can give; choose a smaller size"
            ) from None

    def work(self, rule: Rule, most: int) -> None:
        current = self._pass
        if current is None or current.rule != rule or current.generations > most:
            current = _Pass(rule, next(length for length in PASS_LENGTHS if length <= most))
        # Taken out while it is worked on, so that an interruption leaves no half-counted pass behind.
        self._pass = None
        texels, seam = self._draws[current.done]
        shader = self.gpu.shader(
            "step.frag",
            GENERATIONS=current.generations,
            SEAM=seam,
            BIRTH=sum(1 << count for count in rule.birth),
            SURVIVAL=sum(1 << count for count in rule.survival),
        )
        shader.draw(self._back.framebuffer, texels, board=self.front.texture, size=(self.width, self.height))
        current.done += 1
        if current.done < len(self._draws):
            self._pass = current
        else:
            self._changed()
            generation = self.generation + current.generations
            self.front, self._back, self.generation = self._back, self.front, generation
        self._bound_queue(texels)

    def _bound_queue(self, drawn: Rect) -> None:
        limit = self._draw_texels * _QUEUED_DRAWS
        self._queued += max(drawn.width * drawn.height, limit // _QUEUED_CALLS)
        if self._queued >= limit:
            self.wait()

    def wait(self) -> None:
        self.gpu.ctx.finish()
        self._queued = 0
        self.gpu.check()

    def _changed(self) -> None:
        self._pass = self._tallied = None
        self.revision = next(_revisions)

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
        self._changed()
        self.front.texture.write(pack(blocks), viewport=texels)

    def fill(self, soup: Soup) -> None:
        self._changed()
        shader = self.gpu.shader("soup.frag")
        for texels, _ in self._draws:
            shader.draw(
                self._back.framebuffer,
                texels,
                size=(self.width, self.height),
                keys=soup.keys,
                threshold=soup.threshold,
            )
            self._bound_queue(texels)
        self.front, self._back = self._back, self.front
        # Some drivers find out that memory is short only when a texture is first drawn into.
        self.wait()

    def population(self) -> int:
        self._tallied = self._tallied or self._tally.update(self.front, fingerprint=False)
        return self._tallied[0]

    def fingerprint(self) -> tuple[int, int]:
        """Return the population and a 64-bit hash of the cells."""
        if not self._tallied or not self._tallied[1]:
            self._tallied = self._tally.update(self.front, fingerprint=True)
        return self._tallied

    def occupied(self) -> list[Rect]:
        self.population()
        return self._tally.occupied(self.width, self.height)

    def snapshot(self, most_bytes: int) -> Snapshot | None:
        """Return the cells in the form that is quickest to restore, unless that takes too many bytes."""
        parts = [texels_under(rect) for rect in self.occupied()]
        if sum(part.width * part.height for part in parts) * TEXEL_BYTES > most_bytes:
            return None
        return [(part, self.front.read(part)) for part in parts]

    def restore(self, snapshot: Snapshot) -> None:
        self.fill(EMPTY)
        for part, data in snapshot:
            self.front.texture.write(data, viewport=part)

    def copy(self) -> Engine:
        twin = GpuEngine(self.gpu, self.width, self.height)
        self.gpu.ctx.copy_framebuffer(twin.front.framebuffer, self.front.framebuffer)
        twin.generation = self.generation
        return twin

    def close(self) -> None:
        for resource in (self.front, self._back, self._tally):
            resource.release()
