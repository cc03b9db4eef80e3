"""What the benchmarks share: their figures, their clock and their baseline."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from gol_gpu.life.cells import Grid
from gol_gpu.world import World

DENSITY, SEED = 0.375, 1
ROUNDS = 5


class Figure(NamedTuple):
    key: str
    label: str
    value: float
    unit: str


class Baseline:
    """Life as one would write it in NumPy: a byte a cell and four rolls. It knows no other rule."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    def step(self, generations: int = 1) -> None:
        for _ in range(generations):
            across = self.grid + np.roll(self.grid, 1, axis=1) + np.roll(self.grid, -1, axis=1)
            nine = across + np.roll(across, 1, axis=0) + np.roll(across, -1, axis=0)
            self.grid = ((nine == 3) | ((nine == 4) & self.grid.view(bool))).view(np.uint8)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_turns(contenders: Mapping[str, Callable[[], float]], rounds: int = ROUNDS) -> dict[str, float]:
    """Return the median of what each contender measures, after a round that warms it up."""
    results = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(result[name] for result in results[1:]) for name in contenders}


def soup(width: int, height: int, rule: str = "B3/S23", engine: str = "gpu") -> World:
    world = World(width, height, rule, engine)
    world.randomize(DENSITY, SEED)
    return world
