"""`gol-gpu bench`: this GPU's speed beside a NumPy baseline, measured in turns within one run."""

import json
import statistics
import time
from collections.abc import Callable

import click
import numpy as np
from tqdm import tqdm

from gol_gpu.cli.options import Size, json_option
from gol_gpu.engine.activity import PASS_LENGTHS
from gol_gpu.gl import current_gpu
from gol_gpu.life.cells import Grid
from gol_gpu.life.errors import GraphicsError
from gol_gpu.life.limits import DEFAULT_SIDE
from gol_gpu.world import World

_ROUNDS, _ROUND_SECONDS = 5, 0.4
_DENSITY, _SEED = 0.375, 1


class _Baseline:
    """Life as one would write it in NumPy: a byte a cell and four rolls. It knows no other rule."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    def step(self, generations: int) -> None:
        for _ in range(generations):
            across = self.grid + np.roll(self.grid, 1, axis=1) + np.roll(self.grid, -1, axis=1)
            nine = across + np.roll(across, 1, axis=0) + np.roll(across, -1, axis=0)
            self.grid = ((nine == 3) | ((nine == 4) & self.grid.view(bool))).view(np.uint8)


def _seconds(step: Callable[[int], None], generations: int) -> float:
    started = time.perf_counter()
    step(generations)
    return time.perf_counter() - started


def _round_length(step: Callable[[int], None]) -> int:
    """Return a number of generations that takes about a round's time."""
    generations = PASS_LENGTHS[0]
    while _seconds(step, generations) < _ROUND_SECONDS / 2:
        generations *= 2
    return generations


def measure(width: int, height: int) -> dict[str, float]:
    """Return the median generations a second of the GPU and of the baseline."""
    with World(width, height, engine="numpy") as reference, World(width, height) as world:
        for board in (world, reference):
            board.randomize(_DENSITY, _SEED)
        baseline = _Baseline(reference.read())
        # This also compiles the shader and warms the caches.
        for runner in (world, baseline, reference):
            runner.step(PASS_LENGTHS[0])
        expected = reference.read()
        if not (np.array_equal(world.read(), expected) and np.array_equal(baseline.grid, expected)):
            raise GraphicsError("the board to be timed differs from the reference; run `gol-gpu verify`")
        runners = {"gpu": world.step, "numpy": baseline.step}
        lengths = {name: _round_length(step) for name, step in runners.items()}
        rounds = [
            {name: lengths[name] / _seconds(step, lengths[name]) for name, step in runners.items()}
            for _ in tqdm(range(_ROUNDS), unit=" rounds", leave=False, disable=None)
        ]
    return {name: statistics.median(rates[name] for rates in rounds) for name in runners}


@click.command()
@click.option("--size", type=Size(), default=str(DEFAULT_SIDE), show_default=True, help="The soup's size.")
@json_option
def bench(size: tuple[int, int], as_json: bool) -> None:
    """Time this GPU beside a NumPy baseline."""
    gpu, rates, cells = current_gpu(), measure(*size), size[0] * size[1]
    speedup = rates["gpu"] / rates["numpy"]
    if as_json:
        engines = {
            name: {"generations_per_second": rate, "cell_updates_per_second": rate * cells}
            for name, rate in rates.items()
        }
        device = {"device": gpu.name, "software_renderer": gpu.software, "width": size[0], "height": size[1]}
        click.echo(json.dumps(device | {"engines": engines, "speedup_over_numpy": speedup}))
        return
    click.echo(f"Device: {gpu.description}")
    click.echo(f"Life on a {size[0]}x{size[1]} soup, median of {_ROUNDS} rounds")
    for label, rate in (("Shader engine", rates["gpu"]), ("NumPy baseline", rates["numpy"])):
        click.echo(f"{label:<16}{rate:>12,.1f} generations/s{rate * cells / 1e9:>12,.2f} billion cells/s")
    click.echo(f"The shader engine is {speedup:,.1f} times as fast.")
