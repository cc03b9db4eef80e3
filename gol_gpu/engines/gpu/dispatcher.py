"""Running shaders over a board or some of its tiles, in calls of bounded size and with a bounded queue."""

from collections.abc import Callable
from typing import Any

from gol_gpu.core.cells import Integers
from gol_gpu.core.soup import Soup
from gol_gpu.engines.gpu import strips
from gol_gpu.engines.gpu.draws import Draw, board_draws, tile_draws
from gol_gpu.engines.gpu.rule_circuit import rule_defines
from gol_gpu.engines.gpu.tiles import TILE_TEXELS, TileList, tile_shape
from gol_gpu.gl import Gpu, Target
from gol_gpu.rules.base import Rule

# Texels a draw call: some milliseconds of work on a slow device of its kind, far below any watchdog.
_SOFTWARE_DRAW, _HARDWARE_DRAW = 1 << 17, 1 << 21
# The queue is drained after this many full draws' worth of texels, or this many calls.
_QUEUED_DRAWS, _QUEUED_CALLS = 16, 256

Call = Callable[..., None]
"""A draw that is ready to be made. It takes the target, and further uniforms by name."""


class PassDispatcher:
    def __init__(self, gpu: Gpu, width: int, height: int, compute: bool) -> None:
        self._gpu, self._size = gpu, (width, height)
        self._compute = compute
        self._draw_texels = _SOFTWARE_DRAW if gpu.software else _HARDWARE_DRAW
        self.tiles_a_draw = max(1, self._draw_texels // TILE_TEXELS**2)
        # A GPU takes the seam kernel's branch only beside the seam. A software renderer would take it
        # everywhere, and so draws a frame along the seam apart, as the fragment shader always does.
        self.whole = board_draws(width, height, self._draw_texels, not self._compute or gpu.software)
        self._list = TileList(gpu, tile_shape(width, height))
        self._queued = 0

    def of_tiles(self, tiles: Integers) -> list[Draw]:
        """Return the draws for some tiles. They hold until the next call of this."""
        listed, draws = tile_draws(tiles, *self._size, self._draw_texels)
        self._list.load(listed)
        return draws

    def shading(self, name: str, draw: Draw, **defines: int) -> Call:
        """Return the call that runs a fragment shader."""
        part, weight = draw.part, self._weight(draw)
        shader = self._gpu.shader(
            name, "tiles.vert" if isinstance(part, range) else "fullscreen.vert", **defines
        )

        def call(into: Target, **uniforms: Any) -> None:
            if isinstance(part, range):
                self._list.draw(shader, into, part, size=self._size, **uniforms)
            else:
                shader.draw(into.framebuffer, part, size=self._size, **uniforms)
            self._note(weight)

        return call

    def stepping(self, draw: Draw, rule: Rule, length: int) -> Call:
        """Return the call that advances `board` by some generations."""
        gpu, defines = self._gpu, {"GENERATIONS": length, "SEAM": draw.seam, **rule_defines(rule)}
        if not (self._compute and (kernel := gpu.kernel("step.comp", **defines))):
            return self.shading("step.frag", draw, **defines)
        (groups, where), weight = strips.dispatch(draw, gpu.software), self._weight(draw)

        def call(into: Target, board: object) -> None:
            kernel.run(
                into, (groups,), board=board, tiles=self._list.target.texture, size=self._size, **where
            )
            self._note(weight)

        return call

    def fill_random(self, soup: Soup, into: Target, draws: list[Draw]) -> None:
        for draw in draws:
            self.shading("soup.frag", draw)(into, keys=soup.keys, threshold=soup.threshold)
        # Some drivers find out that memory is short only when a texture is first drawn into.
        self.wait()

    def _weight(self, draw: Draw) -> int:
        return max(draw.texels, self._draw_texels * _QUEUED_DRAWS // _QUEUED_CALLS)

    def _note(self, weight: int) -> None:
        self._queued += weight
        if self._queued >= self._draw_texels * _QUEUED_DRAWS:
            self.wait()

    def wait(self) -> None:
        self._gpu.ctx.finish()
        self._queued = 0
        self._gpu.check()

    def release(self) -> None:
        self._list.release()
