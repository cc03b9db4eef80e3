"""A whole world at one moment, kept so that a replay need not start at the beginning."""

from __future__ import annotations

from dataclasses import dataclass

from gol_gpu.engines.gpu.engine import Snapshot
from gol_gpu.pattern import Pattern
from gol_gpu.rules.base import Rule
from gol_gpu.world import World, ensure_size, gpu_engine


@dataclass(frozen=True, eq=False)
class Keyframe:
    size: tuple[int, int]
    rule: Rule
    generation: int
    credits: Pattern
    snapshot: Snapshot
    nbytes: int

    @classmethod
    def take(cls, world: World, most_bytes: int) -> Keyframe | None:
        """Return the world as it is now, unless that takes more than `most_bytes`."""
        snapshot = gpu_engine(world).snapshot(most_bytes)
        if snapshot is None:
            return None
        nbytes = sum(len(data) for _, data in snapshot)
        return cls(
            (world.width, world.height), world.rule, world.generation, world._credits, snapshot, nbytes
        )

    def restore(self, world: World) -> None:
        ensure_size(world, *self.size)
        engine = gpu_engine(world)
        engine.restore(self.snapshot)
        world.rule, engine.generation, world._credits = self.rule, self.generation, self.credits
