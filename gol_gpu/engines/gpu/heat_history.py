"""Copies of the boards last shown, from which the heat view tells what changed."""

from dataclasses import dataclass

from gol_gpu.core.errors import GraphicsError
from gol_gpu.engines.gpu.engine import GpuEngine
from gol_gpu.gl import Target

# A trail fades over this many generations, but at high speeds over no fewer than this many pictures.
_TRAIL_GENERATIONS, _TRAIL_PICTURES = 48, 14
_MOST_CELLS = 1 << 30


@dataclass
class _Copy:
    target: Target
    generation: int | None = None


class HeatHistory:
    def __init__(self, engine: GpuEngine) -> None:
        if engine.width * engine.height > _MOST_CELLS:
            raise GraphicsError("heat colours are limited to boards of 32,768² cells")
        self.engine = engine
        # The board now shown, the one before it, and the last before it that is in phase with it.
        self._copies = [_Copy(Target(engine.gpu, engine.front.size, "u4")) for _ in range(3)]
        self._revision: int | None = None

    def follow(self) -> float:
        """Take note of the board now, and return how much old heat has cooled, from 0 to 1."""
        engine, copies = self.engine, self._copies
        if self._revision == engine.revision:
            return 0.0
        self._revision, shown = engine.revision, copies[0].generation
        cooling = 0.0
        if shown is None or engine.generation < shown:
            cooling = 1.0
            for copy in copies:
                copy.generation = None
        elif engine.generation > shown:
            cooling = min((engine.generation - shown) / _TRAIL_GENERATIONS, 1 / _TRAIL_PICTURES)
            # Of the two older copies, keep the newer one whose parity differs from that of `shown`.
            older = copies[1].generation
            copies.insert(0, copies.pop(2 if older is not None and (shown - older) % 2 else 1))
        copies[0].generation = engine.generation
        engine.gpu.ctx.copy_framebuffer(copies[0].target.framebuffer, engine.front.framebuffer)
        return cooling

    def _newest(self, multiple: int) -> Target:
        for copy in self._copies[1:]:
            if copy.generation is not None and (self.engine.generation - copy.generation) % multiple == 0:
                return copy.target
        return self.engine.front

    @property
    def before(self) -> Target:
        return self._newest(1)

    @property
    def in_phase(self) -> Target:
        return self._newest(2)

    def release(self) -> None:
        for copy in self._copies:
            copy.target.release()
