"""Which part of the board is on the screen.

Pixels are the framebuffer's, from its top left. Points on the board are doubles and are not wrapped, so the
camera can move on from one copy of the board to the next.
"""

import math

from pyglm import glm

from gol_gpu.core.cells import Rect
from gol_gpu.core.topology import Topology

MAX_CELL_PIXELS = 64
_EASING_SECONDS = 0.07
_FIT_FILL = 0.9
# The surroundings are measured in multiples of this many cells, so that small moves do not change them.
_SNAP = 64


class Camera:
    def __init__(self, topology: Topology, screen: tuple[int, int]) -> None:
        self.topology, self.screen = topology, screen
        self.free_area = Rect(0, 0, *screen)  # The part of the screen that no panel covers.
        self.display_scale = 1.0
        self.centre = glm.dvec2(*topology.size) / 2  # The board point in the middle of the screen.
        self.scale = 1.0  # The side of a cell, in pixels.
        self._goal_scale = self.scale
        self._anchor = self._middle
        # While the camera flies, this is the point of the board that is to end up under the anchor pixel.
        self._goal_point: glm.dvec2 | None = None

    @property
    def _middle(self) -> glm.dvec2:
        return glm.dvec2(*self.screen) / 2

    @property
    def free_middle(self) -> glm.dvec2:
        return glm.dvec2(*self.free_area.middle)

    @property
    def moving(self) -> bool:
        return self.scale != self._goal_scale or self._goal_point is not None

    @property
    def scale_range(self) -> tuple[float, float]:
        """The smallest and the largest scale, which show the whole board and large cells."""
        maximum = MAX_CELL_PIXELS * self.display_scale
        return min(self._scale_to_fit(*self.topology.size), maximum / 4), maximum

    def point_at(self, pixel: glm.dvec2) -> glm.dvec2:
        return self.centre + (pixel - self._middle) / self.scale

    def cell_at(self, pixel: glm.dvec2) -> tuple[int, int]:
        point = self.point_at(pixel)
        return math.floor(point.x), math.floor(point.y)

    def pixel_of(self, point: glm.dvec2) -> glm.dvec2:
        return self._middle + (point - self.centre) * self.scale

    def visible(self) -> Rect:
        """Return the cells in the free area, each of them only once."""
        x, y = self.cell_at(glm.dvec2(self.free_area.x, self.free_area.y))
        width, height = (max(1, math.ceil(pixels / self.scale)) for pixels in self.free_area[2:])
        return self.topology.limited(Rect(x, y, width, height))

    def surroundings(self, max_side: int) -> Rect | None:
        """Return the cells on the screen with some to spare, unless the screen shows more than `max_side`."""
        if max(self.screen) / self.scale > max_side:
            return None
        corner = self.topology.wrap(*self.point_at(glm.dvec2()))
        x, y = ((math.floor(at / _SNAP) - 1) * _SNAP for at in corner)
        width, height = ((math.ceil(pixels / self.scale / _SNAP) + 3) * _SNAP for pixels in self.screen)
        return self.topology.limited(Rect(x, y, width, height))

    def nearest_copy(self, point: glm.dvec2) -> glm.dvec2:
        """Return the copy of a board point that is nearest to the middle of the free area."""
        return glm.dvec2(*self.topology.nearest(point.x, point.y, self.point_at(self.free_middle)))

    def change_board(self, topology: Topology) -> None:
        """Follow a resize about the middle of the board, and keep the same cells in view if any are left."""
        self.centre += glm.dvec2(*topology.origin) - self.nearest_copy(glm.dvec2(*self.topology.origin))
        self.topology, (x, y) = topology, self.point_at(self.free_middle)
        self.zoom(1)
        if self._goal_scale > self.scale or not (0 <= x <= topology.width and 0 <= y <= topology.height):
            self.look_at(glm.dvec2(*topology.size) / 2)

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
        minimum, maximum = self.scale_range
        self._goal_scale = min(max(scale, minimum), maximum)
        self._anchor, self._goal_point = self.free_middle if anchor is None else anchor, None

    def look_at(self, point: glm.dvec2) -> None:
        """Start a flight that brings a board point to the middle of the free area."""
        self._anchor, self._goal_point = self.free_middle, self.nearest_copy(point)

    def fit(self, rect: Rect) -> None:
        """Start a flight to where a rectangle fills the free area."""
        self.zoom_to(self._scale_to_fit(rect.width, rect.height))
        self.look_at(glm.dvec2(*rect.middle))

    def frame(self, rect: Rect) -> None:
        """Show a rectangle at once, as large as the screen allows, with no margin and no limit of scale."""
        self.scale = self._goal_scale = min(self.screen[0] / rect.width, self.screen[1] / rect.height)
        self.centre, self._goal_point = glm.dvec2(*rect.middle), None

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
            # The distance is eased in pixels, so that the goal never swings off the screen while zooming in.
            away = (point - self._goal_point) * left * min(1.0, before / self.scale)
            point = self._goal_point + away
            if glm.length(away) * self.scale < 0.25:
                point, self._goal_point = self._goal_point, None
        self.centre = point - (self._anchor - self._middle) / self.scale

    def _scale_to_fit(self, width: int, height: int) -> float:
        return _FIT_FILL * min(max(1, self.free_area.width) / width, max(1, self.free_area.height) / height)
