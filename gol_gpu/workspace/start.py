"""How a run starts: from a pattern, a soup, or the opening scene."""

from __future__ import annotations

from dataclasses import dataclass, replace

from gol_gpu.pattern import Pattern
from gol_gpu.rules.base import Rule
from gol_gpu.rules.life_like import LIFE
from gol_gpu.workspace.opening_scene import draw_scene
from gol_gpu.world import World, ensure_size, place, size_for


@dataclass(frozen=True)
class Start:
    """A recipe that gives the same board each time. With neither pattern nor density it is the scene."""

    size: tuple[int, int]
    rule: Rule = LIFE
    pattern: Pattern | None = None
    density: float | None = None
    seed: int = 0

    @classmethod
    def of(cls, pattern: Pattern, size: tuple[int, int] | None = None, rule: Rule | None = None) -> Start:
        return cls(size_for(pattern, size), rule or pattern.rule, pattern)

    @property
    def is_scene(self) -> bool:
        return self.pattern is None and self.density is None

    @property
    def is_unbounded(self) -> bool:
        """Whether it is a pattern that came without a torus, and so was meant for the unbounded plane."""
        return self.pattern is not None and self.pattern.torus is None and not self.rule._fills_empty_space

    @property
    def published(self) -> dict[str, int]:
        """What a result must state for the board to be made again, beyond what was asked for."""
        return {} if self.density is None else {"seed": self.seed}

    def apply(self, world: World) -> None:
        ensure_size(world, *self.size)
        world.rule = self.rule
        if self.pattern is not None:
            place(world, replace(self.pattern, rule=self.rule))
        else:
            world.randomize(self.density or 0, self.seed)
        if self.is_scene:
            draw_scene(world)

    def world(self, engine: str = "gpu") -> World:
        world = World(*self.size, engine=engine)
        self.apply(world)
        return world
