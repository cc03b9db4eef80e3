"""Conway's Game of Life on the GPU. The names here are the public API; submodules are internal."""

from gol_gpu.analysis.survey import Structure
from gol_gpu.core.errors import BoardError, GolError, GraphicsError, PatternError, RuleError
from gol_gpu.formats.reading import load, parse
from gol_gpu.pattern import Pattern
from gol_gpu.rules.life_like import Rule
from gol_gpu.rules.reference import step
from gol_gpu.world import World

__all__ = [
    "BoardError",
    "GolError",
    "GraphicsError",
    "Pattern",
    "PatternError",
    "Rule",
    "RuleError",
    "Structure",
    "World",
    "load",
    "parse",
    "step",
]
