"""What the benchmarks share: their figures, their clock and their baseline."""

import statistics
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np

from gol_gpu.core.cells import Grid
from gol_gpu.core.errors import GraphicsError
from gol_gpu.core.soup import Soup
from gol_gpu.engines.gpu.diagnostics import DENSE_LENGTH
from gol_gpu.rules.reference import step
from gol_gpu.world import World

DENSITY, SEED = 0.375, 1
SOUP = Soup.of(DENSITY, SEED)
ROUNDS, ROUND_SECONDS = 5, 0.4
_YOUNG = 1024
_CHECKED_SIDE = 1024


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


def mean_seconds(measure: Callable[[], float]) -> float:
    """Repeat a measurement until half a round has passed: a GPU takes a while to raise its clock."""
    times, deadline = list[float](), time.perf_counter() + ROUND_SECONDS / 2
    while not times or time.perf_counter() < deadline:
        times.append(measure())
    return statistics.mean(times)


def in_turns(rounds: int = ROUNDS, /, **contenders: Callable[[], float]) -> dict[str, float]:
    """Return the median of what each contender measures, after a round that warms it up."""
    rounds = min(rounds, ROUNDS)
    results = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(result[name] for result in results[1:]) for name in contenders}


def soup(width: int, height: int, rule: str = "B3/S23") -> World:
    world = World(width, height, rule)
    world.randomize(DENSITY, SEED)
    return world


def agree(alike: bool, other: str) -> None:
    if not alike:
        raise GraphicsError(f"a board that was timed differs from {other}; run `gol-gpu verify`")


class YoungSoup(AbstractContextManager["YoungSoup"]):
    """The first generations of a soup, again and again, so that no tile ever sleeps."""

    def __init__(self, width: int, height: int, rule: str = "B3/S23") -> None:
        self.world = soup(width, height, rule)
        self._generations = DENSE_LENGTH
        # The first run compiles shaders, and so says nothing about how long a round should be.
        self._run()
        while self._generations < _YOUNG and self._run() < ROUND_SECONDS / 2:
            self._generations *= 2

    def rate(self) -> float:
        """Return generations a second."""
        self.world.randomize(DENSITY, SEED)
        self._check()
        taken = mean_seconds(self._run)
        self._check()
        return self._generations / taken

    def _run(self) -> float:
        self.world.randomize(DENSITY, SEED)
        return seconds(lambda: self.world.step(self._generations))

    def _check(self) -> None:
        """Compare one pass with the reference on a part across the seam, less the margin that it spoils."""
        world = self.world
        width, height = min(world.width, _CHECKED_SIDE), min(world.height, _CHECKED_SIDE)
        part = -width // 2, -height // 2, width, height
        expected = step(world.read(*part), world.rule, DENSE_LENGTH)
        world.step(DENSE_LENGTH)
        inner = tuple(
            slice(None) if n == whole else slice(DENSE_LENGTH, -DENSE_LENGTH)
            for n, whole in ((height, world.height), (width, world.width))
        )
        agree(np.array_equal(world.read(*part)[inner], expected[inner]), "the reference")

    def __exit__(self, *exception: object) -> None:
        self.world.close()
