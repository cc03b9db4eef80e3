"""`gol-gpu render`: a picture or a film of a board."""

import re
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click

from gol_gpu.analysis.bounds import live_bounds
from gol_gpu.cli.advancing import RunPlan, progress_bar
from gol_gpu.cli.options import Size, board_options, generations_option, output_option
from gol_gpu.core.cells import Rect
from gol_gpu.core.errors import BoardError
from gol_gpu.export.filming import film
from gol_gpu.export.options import FIT_MARGIN, LOOP_FRAMING, USUAL_FPS, USUAL_FRAMES, ExportOptions
from gol_gpu.render.themes import THEMES
from gol_gpu.workspace.start import Start
from gol_gpu.world import step_until


def _region(ctx: click.Context, param: click.Parameter, text: str | None) -> Rect | None:
    if text is None:
        return None
    match = re.fullmatch(r"(-?\d{1,9}),(-?\d{1,9}),([1-9]\d{0,8})[,x]([1-9]\d{0,8})", text.replace(" ", ""))
    if not match:
        raise click.BadParameter(f"{text!r} is not a region such as 100,50,300,200")
    return Rect(*map(int, match.groups()))


@click.command()
@board_options
@generations_option
@output_option("A picture (.png) or a film (.gif, .webp, .mp4).", required=True)
@click.option("--resolution", type=Size(), help="In pixels. Default: in the shape of what is shown.")
@click.option("--fit", is_flag=True, help="Show the live cells in place of the whole board.")
@click.option("--region", callback=_region, metavar="X,Y,W,H", help="Show these cells, from the top left.")
@click.option("--theme", type=click.Choice(list(THEMES)), default="dark", show_default=True)
@click.option("--heat", is_flag=True, help="Light births and deaths, with fading trails.")
@click.option("--colours/--no-colours", default=True, help="Colour the structures. Default: on.")
@click.option(
    "--frames", type=click.IntRange(min=1), metavar="F", help=f"Of a film. Default: {USUAL_FRAMES}."
)
@click.option("--step", type=click.IntRange(min=1), default=1, metavar="N", help="Generations a frame.")
@click.option("--fps", type=float, metavar="RATE", help=f"Frames a second. Default: {USUAL_FPS}.")
@click.option("--loop", is_flag=True, help="Film exactly one period of what is shown.")
def render(
    start: Start, generations: int, output: Path, fit: bool, region: Rect | None, theme: str, **options: Any
) -> None:
    """Write a picture or a film of a board."""
    shot = ExportOptions(output, theme=THEMES[theme], **options)
    if fit and region:
        raise click.UsageError("give --fit or --region, not both")
    if shot.loop and shot.frames:
        raise click.UsageError("give --frames or --loop, not both")
    shot.check()
    rect = region or Rect(0, 0, *start.size)
    if rect.width > start.size[0] or rect.height > start.size[1]:
        raise BoardError("the region is larger than the {}x{} board".format(*start.size))
    if not fit and not shot.loop:
        shot.timing(shot.size_for(rect), None)
    with start.world() as world:
        RunPlan(start, generations).run(world)
        if fit:
            filmed = ((shot.frames or USUAL_FRAMES) - 1) * shot.step * shot.is_film
            rect = live_bounds(world, LOOP_FRAMING if shot.loop else filmed).grown(FIT_MARGIN)
        elif not region and sys.stderr.isatty() and 20 * max(live_bounds(world)[2:]) < max(start.size):
            click.echo("The pattern is a speck on the whole board; add --fit to see it large.", err=True)
        with (
            progress_bar("frames") as bar,
            closing(film(world, rect, shot, partial(step_until, world))) as work,
        ):
            for progress in work:
                bar.total = progress.total
                bar.update(progress.frames - bar.n)
