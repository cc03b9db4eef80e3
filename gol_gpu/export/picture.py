"""A still picture of a board."""

import math
from contextlib import ExitStack
from pathlib import Path

from PIL import Image

from gol_gpu.formats.saving import replacing
from gol_gpu.gl import Target
from gol_gpu.life.cells import Rect
from gol_gpu.life.errors import BoardError
from gol_gpu.render.board import BoardRenderer, Look
from gol_gpu.render.themes import Theme
from gol_gpu.workspace.camera import MAX_CELL_PIXELS, Camera
from gol_gpu.world import World, gpu_engine

PICTURE_ENDINGS = (".png",)
MAX_PICTURE_SIDE = 8192
_USUAL_SIDE = 1024


def check_resolution(resolution: tuple[int, int]) -> None:
    if max(resolution) > MAX_PICTURE_SIDE:
        raise BoardError(
            "a {}x{} picture is too large: ".format(*resolution)
            + f"the limit is {MAX_PICTURE_SIDE} pixels a side"
        )


def natural_resolution(rect: Rect) -> tuple[int, int]:
    """Return a size in the rectangle's shape, at whole pixels a cell unless it is too large for that."""
    scale = _USUAL_SIDE / max(rect.width, rect.height)
    if scale >= 0.5:
        scale = min(max(1, math.floor(scale)), MAX_CELL_PIXELS)
    return max(1, round(rect.width * scale)), max(1, round(rect.height * scale))


def photograph(world: World, camera: Camera, look: Look) -> Image.Image:
    engine = gpu_engine(world)
    with ExitStack() as cleanup:
        target = Target(engine.gpu, camera.screen)
        cleanup.callback(target.release)
        renderer = BoardRenderer(engine.gpu)
        cleanup.callback(renderer.release)
        renderer.draw(target.framebuffer, engine, camera, look)
        engine.wait()
        return Image.frombytes("RGB", camera.screen, target.read(), "raw", "RGBX", 0, -1)


def save_picture(
    world: World, path: Path, rect: Rect, resolution: tuple[int, int] | None, theme: Theme
) -> None:
    """Write a PNG in which a rectangle of the board is as large as fits."""
    camera = Camera((world.width, world.height), resolution or natural_resolution(rect))
    camera.frame(rect)
    image = photograph(world, camera, Look(theme, echo=0.0, seam=0.0))
    with replacing(path) as stream:
        image.save(stream, "PNG")
