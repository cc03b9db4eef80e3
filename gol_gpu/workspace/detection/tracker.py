"""Single structures and the camera: which one is under the pointer, flying to one, following a spaceship."""

import numpy as np
from pyglm import glm

from gol_gpu.analysis.species import Species
from gol_gpu.analysis.survey import Survey
from gol_gpu.core.cells import Rect
from gol_gpu.render.camera import Camera
from gol_gpu.workspace.detection.scheduler import DetectionScheduler
from gol_gpu.world import World

# A spaceship goes unnamed while it passes close to something; after this many generations it is lost.
_LOST_AFTER = 24
_ROOM_AROUND = 20
# The pointer may miss a structure by this many pixels.
_REACH_PIXELS = 5


class ObjectTracker:
    """A *sighting* is a survey of one structure."""

    def __init__(self, world: World, camera: Camera, detection: DetectionScheduler) -> None:
        self._world, self._camera, self._lookout = world, camera, detection
        self.followed: Survey | None = None
        self._place = glm.dvec2()
        self._checked = -1
        self._visited: set[int] = set()

    def sighting_at(self, cell: tuple[int, int]) -> Survey | None:
        reach = int(min(_REACH_PIXELS * self._camera.display_scale / self._camera.scale, _ROOM_AROUND))
        found = (survey.at(cell, self._world.generation, reach) for survey in self._lookout.surveys)
        return next(filter(None, found), None)

    def follow(self, sighting: Survey) -> None:
        if sighting.moving[0]:
            self._go_to(sighting)

    def let_go(self) -> None:
        self.followed = None

    def visit(self, species: Species) -> None:
        """Fly to the nearest of a species that has not been visited, and start again when all have been."""
        camera, candidates = self._camera, []
        here = camera.point_at(camera.stage_middle)
        for survey in (each.of_species(species) for each in self._lookout.samples):
            away = (survey.middles_at(self._world.generation) - (here.x, here.y)) % survey.board
            distance, keys = (
                np.hypot(*np.minimum(away, np.array(survey.board) - away).T),
                survey.world_lines(),
            )
            visited = np.isin(keys, np.fromiter(self._visited, np.uint64))
            # Among those visited, the furthest: the nearest is the one that is on show.
            for best in np.lexsort([np.where(visited, -distance, distance), visited])[:1]:
                rank = visited[best], -distance[best] if visited[best] else distance[best]
                candidates.append((rank, int(keys[best]), survey.only(np.array([best]))))
        if candidates:
            (again, _), key, sighting = min(candidates, key=lambda candidate: candidate[0])
            self._visited = {key} if again else self._visited | {key}
            width, height = (np.ptp(sighting.orbits[sighting.orbit[0]].envelope, axis=0) + 1).tolist()
            camera.fit(Rect(0, 0, width, height).grown(_ROOM_AROUND))
            self._go_to(sighting)

    def update(self) -> bool:
        """Keep the camera on the spaceship. Return whether it has just been lost."""
        if self.followed and self._checked != self._lookout.revision:
            self._checked = self._lookout.revision
            self.followed = self._found_again(self.followed)
            if not self.followed:
                return True
        if self.followed:
            before, self._place = self._place, self._middle_of(self.followed)
            self._camera.carry(self._place - before)
        return False

    def _middle_of(self, sighting: Survey) -> glm.dvec2:
        return glm.dvec2(*sighting.middles_at(self._world.generation)[0])

    def _go_to(self, sighting: Survey) -> None:
        self._place, self._checked = self._middle_of(sighting), self._lookout.revision
        self._camera.look_at(self._place)
        self.followed = sighting if sighting.moving[0] else None

    def _found_again(self, sighting: Survey) -> Survey | None:
        if not self._lookout.surveys:
            return sighting if self._lookout.samples else None
        survey = self._lookout.surveys[0]
        ships = survey.only(survey.moving)
        if again := ships.only(ships.world_lines() == sighting.world_lines()[0]):
            # The new sighting may be measured from another copy of the torus.
            self._place += self._middle_of(again) - self._middle_of(sighting)
            return again
        covered = (
            (sighting.origins_at(survey.generation) - survey.core[:2]) % survey.board < survey.core[2:]
        ).all()
        return None if covered and abs(survey.generation - sighting.generation) > _LOST_AFTER else sighting
