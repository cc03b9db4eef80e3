"""Telling when a pattern from the unbounded plane gets to the seam of its torus."""

from gol_gpu.engines.base import Engine
from gol_gpu.world import World


class SeamWatch:
    def __init__(self, world: World) -> None:
        self._world = world
        self._watched: Engine | None = None
        self.news()

    def restart(self) -> None:
        """Take no notice of what has happened since the last call of `news`."""
        self._watched = None

    def news(self) -> str | None:
        world = self._world
        # A resize brings another engine.
        if self._watched is not world._engine:
            self._watched = world._engine
            self._watched.watch_edges()
        elif self._watched.reached_an_edge():
            return (
                f"The pattern has reached the seam of the {world.width}x{world.height} torus by generation "
                f"{world.generation}. From there on it may differ from the unbounded plane."
            )
        return None
