"""Which part of the board is on the screen.

Pixels are the framebuffer's, from its top left. Board points are doubles and are not wrapped: the
torus is laid out again and again in every direction.
"""

import math

from pyglm import glm

from gol_gpu.core.cells import Rect

MAX_CELL_PIXELS = 64
_EASING_SECONDS = 0.07
_FIT_FILL = 0.9


class Camera:
    def __init__(self, board: tuple[int, int], screen: tuple[int, int]) -> None:
        self.board, self.screen = board, screen
        self.stage = Rect(0, 0, *screen)
        """The part of the screen that no panel covers."""
        self.display_scale = 1.0
        self.centre = glm.dvec2(*board) / 2
        """The board point in the middle of the screen."""
        self.scale = 1.0
        """Pixels a cell."""
        self._goal_scale = self.scale
        self._anchor = self._middle
        # Set during a flight: the board point that is to end up under the anchor.
        self._goal_point: glm.dvec2 | None = None

    @property
    def _middle(self) -> glm.dvec2:
        return glm.dvec2(*self.screen) / 2

    @property
    def stage_middle(self) -> glm.dvec2:
        return glm.dvec2(self.stage.x + self.stage.width / 2, self.stage.y + self.stage.height / 2)

    @property
    def moving(self) -> bool:
        return self.scale != self._goal_scale or self._goal_point is not None

    @property
    def scale_range(self) -> tuple[float, float]:
        """The least and the greatest scale: from the whole board to large cells."""
        most = MAX_CELL_PIXELS * self.display_scale
        return min(self._scale_to_fit(*self.board), most / 4), most

    def point_at(self, pixel: glm.dvec2) -> glm.dvec2:
        return self.centre + (pixel - self._middle) / self.scale

    def cell_at(self, pixel: glm.dvec2) -> tuple[int, int]:
        point = self.point_at(pixel)
        return math.floor(point.x), math.floor(point.y)

    def pixel_of(self, point: glm.dvec2) -> glm.dvec2:
        return self._middle + (point - self.centre) * self.scale

    def seen(self) -> Rect:
        """Return the cells on the stage; of an axis that is on it whole, one lap."""
        x, y = self.cell_at(glm.dvec2(self.stage.x, self.stage.y))
        width, height = (max(1, math.ceil(pixels / self.scale)) for pixels in self.stage[2:])
        x, width = (x, width) if width < self.board[0] else (0, self.board[0])
        y, height = (y, height) if height < self.board[1] else (0, self.board[1])
        return Rect(x, y, width, height)

    def nearest_copy(self, point: glm.dvec2) -> glm.dvec2:
        """Return the copy of a board point that is nearest to the middle of the stage."""
        board = glm.dvec2(*self.board)
        laps = (self.point_at(self.stage_middle) - point) / board
        return point + glm.dvec2(round(laps.x), round(laps.y)) * board

    def change_board(self, board: tuple[int, int]) -> None:
        """Follow a resize about the middle of the board: keep the same cells in view, if any are left."""
        old, new = (glm.dvec2(width // 2, height // 2) for width, height in (self.board, board))
        self.centre += new - self.nearest_copy(old)
        self.board = board
        seen = self.point_at(self.stage_middle)
        self.zoom(1)
        if self._goal_scale > self.scale or not (0 <= seen.x <= board[0] and 0 <= seen.y <= board[1]):
            self.look_at(glm.dvec2(*board) / 2)

    def pan(self, pixels: glm.dvec2) -> None:
        """Move the board with the pointer."""
        self.centre -= pixels / self.scale
        self._goal_point = None

    def carry(self, cells: glm.dvec2) -> None:
        """Move along with something on the board, without disturbing a flight or a zoom."""
        self.centre += cells
        if self._goal_point is not None:
            self._goal_point = self._goal_point + cells

    def zoom(self, factor: float, anchor: glm.dvec2 | None = None) -> None:
        """Start easing to a scale `factor` times the one last asked for, about a pixel."""
        self.zoom_to(self._goal_scale * factor, anchor)

    def zoom_to(self, scale: float, anchor: glm.dvec2 | None = None) -> None:
        least, most = self.scale_range
        self._goal_scale = min(max(scale, least), most)
        self._anchor, self._goal_point = self.stage_middle if anchor is None else anchor, None

    def look_at(self, point: glm.dvec2) -> None:
        """Start a flight that brings a board point to the middle of the stage."""
        self._anchor, self._goal_point = self.stage_middle, self.nearest_copy(point)

    def fit(self, rect: Rect) -> None:
        """Start a flight to where a rectangle fills the stage."""
        self.zoom_to(self._scale_to_fit(rect.width, rect.height))
        self.look_at(glm.dvec2(rect.x + rect.width / 2, rect.y + rect.height / 2))

    def frame(self, rect: Rect) -> None:
        """Show a rectangle at once, as large as the screen allows, with no margin and no limit of scale."""
        self.scale = self._goal_scale = min(self.screen[0] / rect.width, self.screen[1] / rect.height)
        self.centre, self._goal_point = glm.dvec2(rect.x + rect.width / 2, rect.y + rect.height / 2), None

    def advance(self, seconds: float) -> None:
        """Ease towards the goal; `math.inf` arrives at once."""
        if not self.moving:
            return
        left = math.exp(-seconds / _EASING_SECONDS)
        point, before = self.point_at(self._anchor), self.scale
        self.scale = self._goal_scale * (before / self._goal_scale) ** left
        if abs(self.scale / self._goal_scale - 1) < 1e-3:
            self.scale = self._goal_scale
        if self._goal_point is not None:
            # Eased in pixels, so that the goal never swings off the screen while zooming in.
            away = (point - self._goal_point) * left * min(1.0, before / self.scale)
            point = self._goal_point + away
            if glm.length(away) * self.scale < 0.25:
                point, self._goal_point = self._goal_point, None
        self.centre = point - (self._anchor - self._middle) / self.scale

    def _scale_to_fit(self, width: int, height: int) -> float:
        return _FIT_FILL * min(max(1, self.stage.width) / width, max(1, self.stage.height) / height)
