"""Whether letting tiles sleep saves time.

A fast GPU can draw a modest board ten times before Python has listed its awake tiles once.
"""

from gol_gpu.engines.gpu import autotune
from gol_gpu.engines.gpu.activity import SPARSE_LENGTH
from gol_gpu.engines.gpu.tiles import TILE_HEIGHT
from gol_gpu.gl import Gpu

# Comparing and listing cost the CPU a fixed time, some more for each tile, and more for each that is awake.
_PLAN_SECONDS, _TILE_SECONDS, _AWAKE_SECONDS = 600e-6, 4e-9, 40e-9
# A slow GPU takes this long for one tile of one pass. If even that is too quick, nothing need be timed.
_SLOWEST_SECONDS = 400e-9
_PASSES_A_PLAN = TILE_HEIGHT // SPARSE_LENGTH


def sleep_pays(gpu: Gpu, generations: int, awake: int, tiles: int) -> bool:
    """Return whether to draw only the tiles that are awake, when so many generations are wanted at once."""
    # At a low speed there is time to spare, and sleeping tiles spare counting and drawing some work too.
    if gpu.software or generations < TILE_HEIGHT:
        return True
    cost = _PLAN_SECONDS + _TILE_SECONDS * tiles + _AWAKE_SECONDS * awake
    break_even = cost / (_PASSES_A_PLAN * (tiles - awake))
    return break_even < _SLOWEST_SECONDS and break_even < autotune.tuning(gpu).seconds_a_tile
