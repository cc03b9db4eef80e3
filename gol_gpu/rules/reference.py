"""Stepping in plain NumPy: the reference that every engine must match."""

from numpy.typing import ArrayLike

from gol_gpu.core.cells import Cells, Grid, as_grid
from gol_gpu.core.errors import RuleError, whole
from gol_gpu.core.topology import Topology, Torus
from gol_gpu.rules.base import Rule

# On the plane, the area that is stepped is fitted to the pattern again after this many generations.
_REFIT_GENERATIONS = 16


def next_generation(grid: Grid, rule: Rule, topology: Topology) -> Grid:
    return rule._step_grid(topology.pad(grid, rule._range))


def step(cells: ArrayLike, rule: str | Rule = "B3/S23", generations: int = 1) -> Grid:
    """Return `cells`, a torus indexed [y, x], after `generations`, as a new uint8 array of 0 and 1."""
    grid, rule = as_grid(cells), Rule.parse(rule)
    torus = Torus(grid.shape[1], grid.shape[0])
    for _ in range(whole(generations, "generations", 0)):
        grid = next_generation(grid, rule, torus) if grid.size else grid
    return grid


def step_plane(cells: Cells, rule: Rule, generations: int) -> Cells:
    """Return the cells after `generations` on the unbounded plane. Their `origin` says how they moved."""
    if rule._fills_empty_space and generations:
        raise RuleError(f"rule {rule} fills the unbounded plane at once; run it on a World")
    x = y = 0
    while generations and cells.population:
        some = min(generations, _REFIT_GENERATIONS)
        cells, generations = rule._step_plane(cells, some), generations - some
        if cells.population:
            cells.origin = x, y = x + cells.origin[0], y + cells.origin[1]
    return cells
