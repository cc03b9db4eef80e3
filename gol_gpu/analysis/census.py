"""Surveying a whole board, tile by tile."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from threading import Lock

from gol_gpu.analysis.detector import detector_for
from gol_gpu.analysis.excerpt import Excerpt, texels_needed, tiles
from gol_gpu.analysis.species import Species
from gol_gpu.analysis.survey import Survey
from gol_gpu.core.cells import Rect
from gol_gpu.engines.base import Engine
from gol_gpu.rules.base import Rule

# Worlds share the detectors, which change as they learn.
_DETECTING = Lock()


def occupied_tiles(engine: Engine) -> list[Rect]:
    return tiles(engine.width, engine.height, engine.occupied())


def excerpt_of(engine: Engine, rule: Rule, core: Rect) -> Excerpt:
    board = engine.width, engine.height
    data = [engine.read_packed(texels) for texels in texels_needed(core, board)]
    return Excerpt(core, board, rule, engine.generation, data)


def survey_of(excerpt: Excerpt, seconds: float = math.inf) -> Survey:
    with _DETECTING:
        return detector_for(excerpt.rule).survey(excerpt, seconds)


def survey_tile(engine: Engine, rule: Rule, tile: Rect) -> Survey:
    return survey_of(excerpt_of(engine, rule, tile))


def survey_board(engine: Engine, rule: Rule) -> Iterator[Survey]:
    return (survey_tile(engine, rule, tile) for tile in occupied_tiles(engine))


def count(surveys: Iterable[Survey]) -> tuple[dict[Species, int], int]:
    """Return the number of each species, the commonest first, and of unidentified cells."""
    counts: Counter[Species] = Counter()
    unidentified = 0
    for survey in surveys:
        counts += survey.counts()
        unidentified += survey.unidentified_cells
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0].apgcode))), unidentified
