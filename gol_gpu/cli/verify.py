"""`gol-gpu verify`: this GPU against the reference engine, bit for bit."""

from collections.abc import Callable, Iterator
from functools import partial

import click
import numpy as np
from tqdm import tqdm

from gol_gpu.core.cells import Grid
from gol_gpu.engines.gpu.diagnostics import uses_compute
from gol_gpu.headless import shared_gpu
from gol_gpu.rules.reference import step
from gol_gpu.world import World

_RULES = ("B3/S23", "B36/S23", "B3678/S34678", "B1357/S02468", "B0123478/S01234678", "B03/S23")
# The sizes go from a single cell up, even and uneven on either axis. The large ones suit the compute shader.
_SMALL_SIZES = (1, 1), (2, 3), (5, 37), (16, 8), (64, 64), (300, 300)
_LARGE_SIZES = (1021, 1019), (1024, 1031), (1079, 1024), (1024, 1024)
# These steps use every length of pass, alone and together.
_STEPS = (1, 3, 6, 8, 21)
_LONG_STEPS = (200, 7, 1, 300)
# If it were asked for more generations at once, a fast GPU would let no tile sleep.
_SLOW_STEP = 48

Comparison = tuple[str, Grid, Grid]  # What was done, what the GPU has, and what it should have.


def _soups(rule: str) -> Iterator[Comparison]:
    for width, height in _SMALL_SIZES + _LARGE_SIZES:
        with World(width, height, rule) as gpu, World(width, height, rule, "numpy") as reference:
            worlds, name = (gpu, reference), f"{width}x{height}"
            for world in worlds:
                world.randomize(0.4, seed=width)
            yield f"{name}, random fill", gpu.read(), reference.read()
            for generations in _STEPS:
                patch = np.random.default_rng(generations).integers(0, 2, (min(height, 19), min(width, 23)))
                for world in worlds:
                    world.write(patch, -7, -5)
                    world.stamp(patch, width // 2, -generations)
                    world.step(generations)
                yield f"{name}, generation {gpu.generation}", gpu.read(), reference.read()
            if gpu.population != reference.population:
                raise _Mismatch(f"{name}: population {gpu.population}, but should be {reference.population}")


def _large_board(software: bool) -> Iterator[Comparison]:
    """Check a board that takes several draws a pass. It repeats one soup, so the reference need not."""
    unit = np.random.default_rng(1).integers(0, 2, (487, 509), np.uint8)
    repeats = 9 if software else 35
    with World(unit.shape[1] * repeats, unit.shape[0] * repeats) as world:
        for y in range(0, world.height, len(unit)):
            world.write(np.tile(unit, repeats), 0, y)
        world.step(sum(_STEPS))
        expected = np.tile(step(unit, generations=sum(_STEPS)), repeats)
        for y in range(0, world.height, len(unit)):
            yield f"{world.width}x{world.height}, from row {y}", world.read(0, y, height=len(unit)), expected


def _without_compute(comparisons: Callable[[], Iterator[Comparison]]) -> Iterator[Comparison]:
    with shared_gpu().without_compute():
        yield from comparisons()


def _sleeping_tiles() -> Iterator[Comparison]:
    """Check boards that are mostly empty, with a soup across the corner of the torus."""
    # The last is large enough for the compute shader.
    for size, soup, steps in (
        ((1024, 512), (40, 40), _LONG_STEPS),
        ((1031, 519), (40, 40), _LONG_STEPS),
        ((3077, 1541), (900, 1700), _STEPS),
    ):
        patch = np.random.default_rng(2).integers(0, 2, soup)
        with World(*size) as gpu, World(*size, engine="numpy") as reference:
            for generations in steps:
                for world in (gpu, reference):
                    world.stamp(patch, -generations - 20, -20)
                    _step_slowly(world, generations)
                yield "{}x{}, generation {}".format(*size, gpu.generation), gpu.read(), reference.read()


def _step_slowly(world: World, generations: int) -> None:
    for done in range(0, generations, _SLOW_STEP):
        world.step(min(_SLOW_STEP, generations - done))


class _Mismatch(Exception):
    pass


def _compare(comparisons: Iterator[Comparison]) -> int:
    count = 0
    for what, actual, expected in tqdm(comparisons, unit=" boards", leave=False, disable=None):
        if len(wrong := np.argwhere(actual != expected)):
            raise _Mismatch(f"{what}: {len(wrong)} cells differ, the first at {wrong[0, 1]}, {wrong[0, 0]}")
        count += 1
    return count


@click.command()
def verify() -> None:
    """Check this GPU against the reference engine, bit for bit."""
    gpu = shared_gpu()
    click.echo(f"Device: {gpu.description}")
    checks: dict[str, Callable[[], Iterator[Comparison]]] = {rule: partial(_soups, rule) for rule in _RULES}
    checks["B3/S23, large board"] = partial(_large_board, gpu.software)
    checks["B3/S23, sleeping tiles"] = _sleeping_tiles
    if computing := uses_compute(gpu):
        for name in [name for name in checks if name.startswith("B3/S23")]:
            checks[f"{name}, fragments only"] = partial(_without_compute, checks[name])
    failures = 0
    for name, comparisons in checks.items():
        try:
            click.echo(f"ok      {name}: {_compare(comparisons())} comparisons")
        except _Mismatch as mismatch:
            click.echo(f"FAILED  {name}: {mismatch}")
            failures += 1
    if failures:
        raise click.ClickException(
            f"{failures} of {len(checks)} checks differ from the reference; "
            "update the graphics driver, "
            + "set GOL_GPU_NO_COMPUTE=1, " * computing
            + "or use --engine numpy"
        )
    click.echo("Every board matches the reference engine.")
