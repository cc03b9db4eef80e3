"""The translucent preview of a brush, or of what it would bring."""

import math
from collections.abc import Sequence

import moderngl
import numpy as np
from pyglm import glm

from gol_gpu.core.cells import Cells, Rect
from gol_gpu.gl import Gpu
from gol_gpu.render.camera import Camera
from gol_gpu.render.themes import Colour

_MOST_TEXELS = 4096


class Preview:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._made: tuple[Cells, int, moderngl.Texture] | None = None

    def draw(
        self,
        into: moderngl.Framebuffer,
        camera: Camera,
        cells: Cells,
        at: Sequence[int],
        colour: Colour,
        alpha: float,
    ) -> None:
        """Draw cells with their top left at a cell that is not wrapped."""
        if not cells.population:
            return
        # From afar a texel stands for several cells, so that none is lost between pixels.
        needed = max(1, 1 / camera.scale, max(cells.width, cells.height) / _MOST_TEXELS)
        side = 1 << math.ceil(math.log2(needed))
        corner = camera.pixel_of(glm.dvec2(at[0], at[1]))
        extent = (math.ceil((length + side) * camera.scale) + 2 for length in (cells.width, cells.height))
        box = Rect(math.floor(corner.x), math.floor(corner.y), *extent).clipped(Rect(0, 0, *camera.screen))
        if box is None:
            return
        self._gpu.ctx.enable(moderngl.BLEND)
        self._gpu.shader("preview.frag").draw(
            into,
            (box.x, camera.screen[1] - box.y - box.height, box.width, box.height),
            cells=self._texture(cells, side),
            screenHeight=camera.screen[1],
            corner=tuple(corner),
            side=side * camera.scale,
            colour=(*colour, alpha),
        )
        self._gpu.ctx.disable(moderngl.BLEND)

    def _texture(self, cells: Cells, side: int) -> moderngl.Texture:
        if self._made is None or self._made[:2] != (cells, side):
            if self._made:
                self._made[2].release()
            # The dead border is what the shader finds outside the brush.
            grid = np.pad(cells.reduced(side), 1) * np.uint8(255)
            texture = self._gpu.ctx.texture((grid.shape[1], grid.shape[0]), 1, grid.tobytes())
            texture.repeat_x = texture.repeat_y = False
            self._made = cells, side, texture
        return self._made[2]
