"""Moving the camera at the user's request. Each move ends the following of a spaceship."""

import math

from pyglm import glm

from gol_gpu.analysis.bounds import live_bounds
from gol_gpu.workspace.detection.tracker import ObjectTracker
from gol_gpu.workspace.opening_scene import DISPLAY
from gol_gpu.workspace.state import WorkspaceState

# This many cells are left free around a fitted pattern.
_FIT_MARGIN = 12


class Navigation:
    def __init__(self, state: WorkspaceState, tracker: ObjectTracker) -> None:
        self._board, self._camera, self._tracker = state.board, state.camera, tracker
        self._opened_on_scene = state.start.is_scene

    def pan(self, pixels: glm.dvec2) -> None:
        self._tracker.stop_following()
        self._camera.pan(pixels)

    def look_at(self, point: glm.dvec2) -> None:
        self._tracker.stop_following()
        self._camera.look_at(point)

    def fit_live_cells(self) -> None:
        self._tracker.stop_following()
        topology, bounds = self._board.topology, live_bounds(self._board).grown(_FIT_MARGIN)
        self._camera.fit(topology.bounds if topology.limited(bounds) == topology.bounds else bounds)

    def show_whole_board(self) -> None:
        self._tracker.stop_following()
        self._camera.fit(self._board.topology.bounds)

    def show_opening_view(self) -> None:
        topology = self._board.topology
        if self._opened_on_scene and DISPLAY.width < topology.width and DISPLAY.height < topology.height:
            self._camera.fit(DISPLAY.moved(*topology.origin))
        else:
            self.fit_live_cells()
        self._camera.advance(math.inf)
