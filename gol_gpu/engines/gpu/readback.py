"""Reading a texture without waiting for the GPU."""

from gol_gpu.core.cells import Rect
from gol_gpu.engines.base import Readback, Snapshot
from gol_gpu.engines.gpu.packing import TEXEL_BYTES, TexelSnapshot, texels_under
from gol_gpu.gl import Gpu, Target


class BufferReadback(Readback):
    """Copies into pixel buffers, which the GPU makes once it has done the work that was asked for before."""

    def __init__(self, gpu: Gpu, source: Target, rects: list[Rect]) -> None:
        self._buffers = [
            (texels, gpu.ctx.buffer(reserve=texels.width * texels.height * TEXEL_BYTES, dynamic=True))
            for texels in map(texels_under, rects)
        ]
        for texels, buffer in self._buffers:
            source.framebuffer.read_into(buffer, texels, components=4, dtype=source.dtype)
        gpu.check()

    def collect(self) -> list[Snapshot]:
        self.snapshots = [TexelSnapshot.of_texels(texels, buffer.read()) for texels, buffer in self._buffers]
        self.release()
        return self.snapshots

    def release(self) -> None:
        while self._buffers:
            self._buffers.pop()[1].release()
