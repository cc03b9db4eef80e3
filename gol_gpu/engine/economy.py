"""Whether sleep pays. A fast GPU draws a modest board ten times before Python has listed its tiles once."""

import math
import time
from functools import cache

from gol_gpu.engine.activity import DENSE_LENGTH, SPARSE_LENGTH
from gol_gpu.engine.packing import texels_under
from gol_gpu.engine.painter import Painter
from gol_gpu.engine.tiles import TILE_HEIGHT, tile_shape
from gol_gpu.gl import Gpu, Target
from gol_gpu.life.cells import Rect
from gol_gpu.life.errors import GraphicsError
from gol_gpu.life.rule import LIFE

# What a comparison and a list cost the CPU: in all, for each tile, and for each that is awake.
_PLAN_SECONDS, _TILE_SECONDS, _AWAKE_SECONDS = 600e-6, 4e-9, 40e-9
_PASSES_A_PLAN = TILE_HEIGHT // SPARSE_LENGTH
_TRIAL_SIDE, _TRIAL_PASSES = 4096, 8


@cache
def _seconds_a_tile(gpu: Gpu) -> float:
    """Return what a pass takes on this GPU, which is timed once."""
    try:
        painter = Painter(gpu, _TRIAL_SIDE, _TRIAL_SIDE)
        board, result = (
            Target(gpu, texels_under(Rect(0, 0, _TRIAL_SIDE, _TRIAL_SIDE))[2:], "u4") for _ in range(2)
        )
    except GraphicsError:
        # A board that fills the memory is one on which sleep pays.
        return math.inf
    calls, times = [painter.stepping(draw, LIFE, DENSE_LENGTH) for draw in painter.whole], []
    for _ in range(3):
        started = time.perf_counter()
        for call in calls * _TRIAL_PASSES:
            call(result, board=board.texture)
        painter.wait()
        times.append(time.perf_counter() - started)
    for resource in (painter, board, result):
        resource.release()
    rows, columns = tile_shape(_TRIAL_SIDE, _TRIAL_SIDE)
    return min(times) / (_TRIAL_PASSES * rows * columns)


def sleep_pays(gpu: Gpu, generations: int, awake: int, tiles: int) -> bool:
    """Return whether to draw only the tiles that are awake, when so many generations are wanted at once."""
    # At a leisurely pace there is time to plan, and all that follows the board has fewer tiles to read.
    if gpu.software or generations < TILE_HEIGHT:
        return True
    cost = _PLAN_SECONDS + _TILE_SECONDS * tiles + _AWAKE_SECONDS * awake
    return _PASSES_A_PLAN * (tiles - awake) * _seconds_a_tile(gpu) > cost
