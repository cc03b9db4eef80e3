"""The rules of the game in plain NumPy: the reference that the GPU must match."""

import numpy as np
from numpy.typing import ArrayLike

from gol_gpu.core.cells import Cells, Grid, Integers, as_grid, pieces_of_grid
from gol_gpu.core.errors import RuleError, whole
from gol_gpu.rules.life_like import Rule


def step(cells: ArrayLike, rule: str | Rule = "B3/S23", generations: int = 1) -> Grid:
    """Return `cells`, a torus indexed [y, x], after `generations`, as a new uint8 array of 0 and 1."""
    grid, rule = as_grid(cells), Rule.parse(rule)
    for _ in range(whole(generations, "generations", 0)):
        across = grid + np.roll(grid, 1, axis=1) + np.roll(grid, -1, axis=1)
        neighbours = across + np.roll(across, 1, axis=0) + np.roll(across, -1, axis=0) - grid
        grid = _outcome(grid, neighbours, rule)
    return grid


def _outcome(alive: Grid, neighbours: Grid, rule: Rule) -> Grid:
    born, survives = np.zeros_like(alive), np.zeros_like(alive)
    for count in rule.birth:
        born |= neighbours == count
    for count in rule.survival:
        survives |= neighbours == count
    return (born & (1 - alive)) | (survives & alive)


def step_plane(cells: Cells, rule: Rule, generations: int) -> Cells:
    """Return the cells after `generations` on the unbounded plane; their `origin` says how they moved."""
    if 0 in rule.birth and generations:
        raise RuleError(f"rule {rule} fills the unbounded plane at once; run it on a World")
    left = top = 0
    while generations and cells.population:
        # Nothing travels faster than a cell a generation, so within this margin no edge is felt.
        margin = min(generations, 32)
        if cells.width * cells.height < 200 * cells.population:
            grid = step(np.pad(cells.grid(), margin), rule, margin)
            cells = Cells(pieces_of_grid(grid, left - margin, top - margin))
        else:
            x, y = _step_sparse(cells.coordinates() + margin, rule, margin)
            cells = Cells.at(x + left - margin, y + top - margin)
        left, top = cells.origin
        generations -= margin
    return cells


def _step_sparse(points: Integers, rule: Rule, generations: int) -> tuple[Integers, Integers]:
    """Return x and y of the live cells, looking only at cells beside a live one."""
    row = 1 << 32
    around = np.array([dy * row + dx for dy in (-1, 0, 1) for dx in (-1, 0, 1)])
    live = points[:, 1] * row + points[:, 0]
    for _ in range(generations):
        near, counts = np.unique(live[:, None] + around, return_counts=True)
        alive = np.zeros(len(near), np.uint8)
        alive[np.searchsorted(near, live)] = 1
        live = near[_outcome(alive, counts.astype(np.uint8) - alive, rule) == 1]
    return live % row, live // row
