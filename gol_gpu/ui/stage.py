"""The board itself, with the brush, the selection and the cell under the pointer."""

import moderngl
from imgui_bundle import imgui
from pyglm import glm

from gol_gpu.gl import Gpu
from gol_gpu.life.cells import Rect
from gol_gpu.life.errors import GraphicsError
from gol_gpu.render.board import BoardRenderer, Look
from gol_gpu.render.ghost import Ghost
from gol_gpu.render.overview import Overview
from gol_gpu.ui.style import packed, px
from gol_gpu.ui.widgets import theme_of
from gol_gpu.workspace.tools import Cell, Tool
from gol_gpu.workspace.workspace import Workspace

_DRIFT_RADIANS_A_SECOND = 0.08
# A cell smaller than this many pixels is not outlined under the pointer.
_OUTLINED_FROM = 5


class Stage:
    def __init__(self, workspace: Workspace, gpu: Gpu, overview: Overview) -> None:
        self._workspace = workspace
        self._renderer, self._ghost = BoardRenderer(gpu, overview), Ghost(gpu)
        self._drift = 0.0

    def draw(self, into: moderngl.Framebuffer, pointed: Cell | None) -> None:
        workspace, camera, tools = self._workspace, self._workspace.camera, self._workspace.tools
        theme = theme_of(workspace)
        if workspace.playback.playing:
            self._drift += _DRIFT_RADIANS_A_SECOND * workspace.frame_seconds
        try:
            self._renderer.draw_workspace(into, workspace, Look(theme, workspace.settings.heat, self._drift))
        except GraphicsError as error:
            if not workspace.settings.heat:
                raise
            workspace.settings.heat = False
            workspace.tell(f"Heat needs three more copies of the board: {error}", is_error=True)
            self._renderer.draw_workspace(into, workspace, Look(theme, False, self._drift))

        if selection := tools.selection:
            middle = glm.dvec2(selection.x + selection.width / 2, selection.y + selection.height / 2)
            shift = camera.nearest_copy(middle) - middle
            self._outline(
                selection._replace(x=selection.x + round(shift.x), y=selection.y + round(shift.y)), 0.14, 1
            )
        if pointed and tools.brush:
            rect = tools.brush.rect_at(pointed)
            self._ghost.draw(into, camera, tools.brush.cells, rect, theme.accent)
            self._outline(rect, 0.05, 0.3)
        elif pointed and tools.tool is Tool.DRAW and camera.scale >= _OUTLINED_FROM * camera.display_scale:
            self._outline(Rect(*pointed, 1, 1), 0.15, 0.8)

    def _outline(self, rect: Rect, fill: float, line: float) -> None:
        io, accent = imgui.get_io(), theme_of(self._workspace).accent

        def corner(x: int, y: int) -> tuple[float, float]:
            at = self._workspace.camera.pixel_of(glm.dvec2(x, y)) / io.display_framebuffer_scale.x
            # Kept near the screen, where floats are exact.
            return round(min(max(at.x, -9), io.display_size.x + 9)), round(
                min(max(at.y, -9), io.display_size.y + 9)
            )

        low, high = corner(rect.x, rect.y), corner(rect.x + rect.width, rect.y + rect.height)
        canvas = imgui.get_background_draw_list()
        canvas.add_rect_filled(low, high, packed(accent, fill))
        canvas.add_rect(low, high, packed(accent, line), thickness=px(1))
