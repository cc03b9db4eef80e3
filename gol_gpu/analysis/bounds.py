"""Where on a torus the live cells are."""

import numpy as np
from numpy.typing import NDArray

from gol_gpu.core.cells import Rect
from gol_gpu.world import World, gpu_engine

# Beyond this many cells, the bounds are those of the occupied tiles and nothing is read back.
_EXACT_CELLS = 1 << 24
_LOOKS = 32


def live_bounds(world: World, generations: int = 0) -> Rect:
    """Return a small rectangle, perhaps across the seam, around every live cell; the board if none live.

    It also holds the cells of so many generations to come, of which it looks at some.
    """
    columns, rows = np.zeros(world.width, bool), np.zeros(world.height, bool)
    _mark(world, columns, rows)
    if generations and not (columns.all() and rows.all()):
        with world.copy() as ahead:
            for look in range(1, _LOOKS + 1):
                ahead.step(world.generation + generations * look // _LOOKS - ahead.generation)
                _mark(ahead, columns, rows)
    (x, width), (y, height) = _span(columns), _span(rows)
    return Rect(x, y, width, height)


def _mark(world: World, columns: NDArray[np.bool], rows: NDArray[np.bool]) -> None:
    engine = gpu_engine(world)
    rects = engine.occupied()
    exact = sum(rect.width * rect.height for rect in rects) <= _EXACT_CELLS
    for rect in rects:
        grid = engine.read(rect) if exact else np.ones((1, 1), np.uint8)
        columns[rect.x : rect.x + rect.width] |= grid.any(axis=0)
        rows[rect.y : rect.y + rect.height] |= grid.any(axis=1)


def _span(used: NDArray[np.bool]) -> tuple[int, int]:
    """Return the start and length of the stretch of a circle that leaves out its widest gap."""
    at = np.flatnonzero(used)
    if not len(at):
        return 0, len(used)
    steps = np.diff(at, prepend=at[-1] - len(used))
    widest = int(steps.argmax())
    # A view across the seam is worth it only if it is much tighter.
    if steps[widest] - steps[0] < len(used) / 4:
        widest = 0
    return int(at[widest]), len(used) - int(steps[widest]) + 1
