"""Cutting a draw into the strips of shaders/step.comp."""

import os
from typing import Any

from gol_gpu.engines.gpu.draws import Draw
from gol_gpu.engines.gpu.tiles import TILE_TEXELS

_STRIP_WIDTH, _GROUP = 3, 32
# A strip computes two more rows of blocks than it stores, so tall strips waste less work.
# But there must be enough strips to keep every processor busy.
_HEIGHTS = (64, 32, 16, 8, 4, 2)
_SOFTWARE_STRIPS, _HARDWARE_STRIPS = 64 * (os.cpu_count() or 1), 1 << 15
# Cells across an edge are gathered from two blocks at most, which is too few on a very narrow board.
_MIN_SIDE, _MIN_CELLS = 64, 1000 * 1000


def suits_board(width: int, height: int) -> bool:
    """Return whether a board is large enough for strips to be quicker than fragments."""
    return min(width, height) >= _MIN_SIDE and width * height >= _MIN_CELLS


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
