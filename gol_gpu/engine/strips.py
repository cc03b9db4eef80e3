"""Cutting a draw into the strips of shaders/step.comp, where that is quicker than the fragment shader."""

from typing import Any

from gol_gpu.engine.draws import Draw
from gol_gpu.engine.tiles import TILE_TEXELS

_STRIP_WIDTH, _GROUP = 3, 32
# A strip walks two blocks more than it stores, so tall ones waste less. But every processor needs some.
_HEIGHTS = (64, 32, 16, 8, 4, 2)
_SOFTWARE_STRIPS, _HARDWARE_STRIPS = 1 << 9, 1 << 15
_LEAST_TEXELS = 1 << 13
# Storing is so slow in software that a few generations do not make up for it.
_LEAST_SOFTWARE_LENGTH = 6
# The seam is gathered from two blocks a side, which holds on a board of at least this many cells a side.
LEAST_SIDE = 64


def worthwhile(draw: Draw, length: int, software: bool) -> bool:
    return draw.texels >= _LEAST_TEXELS and not (software and (draw.seam or length < _LEAST_SOFTWARE_LENGTH))


def dispatch(draw: Draw, software: bool) -> tuple[int, dict[str, Any]]:
    """Return the number of work groups for a draw, and the uniforms that describe it."""
    part, enough = draw.part, _SOFTWARE_STRIPS if software else _HARDWARE_STRIPS
    if isinstance(part, range):
        areas, width, height = len(part), TILE_TEXELS, TILE_TEXELS
        where: dict[str, Any] = {"entries": (part.start, len(part))}
    else:
        areas, width, height = 1, part.width, part.height
        where = {"entries": (0, 0), "area": part}
    for strip_height in _HEIGHTS:
        strips = areas * -(-width // _STRIP_WIDTH) * -(-height // strip_height)
        if strip_height <= height and strips >= enough:
            break
    return -(-strips // _GROUP), where | {"stripHeight": strip_height}
