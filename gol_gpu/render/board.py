"""Draw a board, as a camera sees it, into a framebuffer."""

import math
from dataclasses import dataclass

import moderngl
from pyglm import glm

from gol_gpu.detect.excerpt import TILE
from gol_gpu.detect.survey import Survey
from gol_gpu.engine.gpu import GpuEngine
from gol_gpu.gl import Gpu
from gol_gpu.render.earlier import EarlierBoards
from gol_gpu.render.shade_map import MAX_LEVEL, Region, ShadeMap
from gol_gpu.render.themes import Theme
from gol_gpu.render.tint_map import TintMap
from gol_gpu.workspace.camera import Camera

# The sizes of a cell, in pixels of an unscaled display, between which the grid fades in.
_GRID_FADE = 5.0, 13.0
# Copies of a board that is thinner than this fade away, or they would drown it.
_LEAST_ECHO_PIXELS = 8
# Structures lose their colours as the view comes this close to being too wide for one survey.
_TINT_FADE_CELLS = 1200


@dataclass(frozen=True)
class Look:
    theme: Theme
    heat: bool = False
    drift: float = 0.0
    """The direction of the background's gradient, in radians."""
    echo: float = 0.3
    """The strength of the copies of the torus that lie around the one in the middle."""
    seam: float = 0.3


def level_of_detail(scale: float) -> float:
    """Return the shade level for a scale: 0 while a cell is a pixel or more, then rising without jumps."""
    halvings = max(0.0, -math.log2(scale))
    # Squares a little larger than a pixel cannot alias, so nothing shimmers as the view moves.
    return min(halvings + 0.6 * min(1.0, 2 * halvings), MAX_LEVEL + 0.999)


class BoardRenderer:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._fine, self._old, self._coarse = ShadeMap(gpu), ShadeMap(gpu), ShadeMap(gpu)
        self._tints = TintMap(gpu)
        self._earlier: EarlierBoards | None = None
        self._shown: tuple[object, ...] = ()

    def draw(
        self,
        into: moderngl.Framebuffer,
        engine: GpuEngine,
        camera: Camera,
        look: Look,
        surveys: list[Survey] | None = None,
    ) -> None:
        """Draw the board, with the structures of `surveys` in their colours."""
        board, scale, theme = (engine.width, engine.height), camera.scale, look.theme
        top_left = camera.point_at(glm.dvec2(0, 0))
        corner, cells = (top_left.x, top_left.y), (camera.screen[0] / scale, camera.screen[1] / scale)
        level, blend = divmod(level_of_detail(scale), 1)
        near = scale >= 1
        self._update_maps(engine, Region.covering(board, int(level), corner, cells), near, look.heat)
        tint = glm.smoothstep(0, 1, (TILE - max(cells)) / _TINT_FADE_CELLS) if surveys else 0.0
        if surveys and tint:
            self._tints.update(surveys, engine.generation, self._fine.region, theme)
        self._gpu.shader("board.frag", NEAR=near, HEAT=look.heat, TINT=tint > 0).draw(
            into,
            (0, 0, *camera.screen),
            **self._fine.view("fine", corner),
            **self._coarse.view("coarse", corner),
            tintMap=self._tints.target.texture,
            tint=tint,
            screen=camera.screen,
            scale=scale,
            size=board,
            blend=blend,
            seamPixel=tuple(camera.pixel_of(camera.nearest_copy(glm.dvec2(0, 0)))),
            homePixel=tuple(camera.stage_middle),
            echo=look.echo * min(1.0, min(board) * scale / _LEAST_ECHO_PIXELS) ** 2,
            seamInk=look.seam,
            lineWidth=max(1, round(camera.display_scale)),
            detail=glm.smoothstep(*_GRID_FADE, scale / camera.display_scale),
            glow=(0.7 * math.sin(look.drift + 0.6), 0.7 * math.cos(look.drift + 0.6)),
            backgroundA=theme.background[0],
            backgroundB=theme.background[1],
            gridColour=theme.grid,
            seamColour=theme.seam,
            cellColour=theme.cell,
            hazeColour=theme.haze,
            birthColour=theme.birth,
            deathColour=theme.death,
            trailColour=theme.trail,
            hotColour=theme.hot,
        )

    def _update_maps(self, engine: GpuEngine, region: Region, near: bool, heat: bool) -> None:
        if self._shown == (wanted := (engine.revision, region, near, heat)):
            return
        if self._earlier and (not heat or self._earlier.engine is not engine):
            self._earlier.release()
            self._earlier = None
        if heat:
            self._earlier = self._earlier or EarlierBoards(engine)
            self._fine, self._old = self._old, self._fine
            self._fine.shade(engine, region, (self._earlier, self._old, self._earlier.follow()))
        else:
            self._fine.shade(engine, region)
        if not near:
            self._coarse.coarsen(self._fine)
        self._shown = wanted

    def release(self) -> None:
        for resource in (self._fine, self._old, self._coarse, self._tints, self._earlier):
            if resource:
                resource.release()
