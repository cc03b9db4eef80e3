"""The commands that work on a board without a window: run and render."""

import json
import time
from pathlib import Path

import click
from tqdm import tqdm

from gol_gpu.cli.options import (
    Size,
    board_options,
    engine_option,
    generations_option,
    json_option,
    output_option,
)
from gol_gpu.export.picture import PICTURE_ENDINGS, check_resolution, save_picture
from gol_gpu.formats.saving import PATTERN_ENDINGS, check_writable
from gol_gpu.life.cells import Rect
from gol_gpu.render.themes import THEMES
from gol_gpu.workspace.bounds import live_bounds
from gol_gpu.workspace.start import Start
from gol_gpu.world import World, step_until

_FIT_MARGIN = 4


def advance(world: World, generations: int) -> None:
    first, goal = world.generation, world.generation + generations
    with tqdm(total=generations, unit=" gen", unit_scale=True, delay=0.5, leave=False, disable=None) as bar:
        while world.generation < goal:
            step_until(world, goal, time.perf_counter() + 0.1)
            bar.update(world.generation - first - bar.n)


@click.command()
@board_options
@generations_option
@output_option("Save the board as .rle or .rle.gz.")
@engine_option
@json_option
def run(start: Start, generations: int, output: Path | None, engine: str, as_json: bool) -> None:
    """Advance a board without a window."""
    if output:
        check_writable(output, PATTERN_ENDINGS)
    with start.world(engine) as world:
        try:
            advance(world, generations)
        except KeyboardInterrupt:
            if output:
                world.save(output)
            saved = f"; saved that board to {output}" if output else ""
            raise click.ClickException(f"interrupted at generation {world.generation}{saved}") from None
        if output:
            world.save(output)
        facts = {
            "generation": world.generation,
            "population": world.population,
            "width": world.width,
            "height": world.height,
            "rule": str(world.rule),
        }
    seed = start.published
    line = "generation {generation}, population {population}, {width}x{height} torus, rule {rule}"
    line += ", seed {seed}" if seed else ""
    click.echo(json.dumps(facts | seed) if as_json else line.format_map(facts | seed))


@click.command()
@board_options
@generations_option
@output_option("The picture to write, a .png.", required=True)
@click.option("--resolution", type=Size(), help="In pixels. Default: about 1024, in the board's shape.")
@click.option("--fit", is_flag=True, help="Show the live cells in place of the whole board.")
@click.option("--theme", type=click.Choice(list(THEMES)), default="dark", show_default=True)
def render(
    start: Start, generations: int, output: Path, resolution: tuple[int, int] | None, fit: bool, theme: str
) -> None:
    """Write a picture of a board."""
    check_writable(output, PICTURE_ENDINGS)
    if resolution:
        check_resolution(resolution)
    with start.world() as world:
        advance(world, generations)
        rect = Rect(0, 0, world.width, world.height)
        if fit:
            rect = live_bounds(world).grown(_FIT_MARGIN)
        save_picture(world, output, rect, resolution, THEMES[theme])
