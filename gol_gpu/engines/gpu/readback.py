"""Reading texels without waiting for the GPU."""

from gol_gpu.core.cells import Rect
from gol_gpu.engines.gpu.packing import TEXEL_BYTES
from gol_gpu.gl import Gpu, Target


class Readback:
    """Copies that are queued behind the work asked for so far. Collected a frame later, they cost no wait."""

    def __init__(self, gpu: Gpu, source: Target, parts: list[Rect]) -> None:
        self._buffers = [
            gpu.ctx.buffer(reserve=p.width * p.height * TEXEL_BYTES, dynamic=True) for p in parts
        ]
        for part, buffer in zip(parts, self._buffers, strict=True):
            source.framebuffer.read_into(buffer, part, components=4, dtype=source.dtype)
        gpu.check()

    def collect(self) -> list[bytes]:
        data = [buffer.read() for buffer in self._buffers]
        self.release()
        return data

    def release(self) -> None:
        while self._buffers:
            self._buffers.pop().release()
