"""Surveying a whole board, sector by sector."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from threading import Lock

from gol_gpu.analysis.detector import detector_for
from gol_gpu.analysis.excerpt import Excerpt, occupied_sectors
from gol_gpu.analysis.species import Species
from gol_gpu.analysis.survey import Survey
from gol_gpu.board import Board
from gol_gpu.core.cells import Rect

# All boards share the detectors, which change as they learn shapes. So only one thread may use them.
_DETECTING = Lock()


def survey_of(excerpt: Excerpt, seconds: float = math.inf) -> Survey:
    with _DETECTING:
        return detector_for(excerpt.rule).survey(excerpt, seconds)


def survey_board(board: Board, sectors: Iterable[Rect] | None = None) -> Iterator[Survey]:
    """Yield the survey of each of some sectors, by default of all that are occupied."""
    cores = occupied_sectors(board) if sectors is None else sectors
    return (survey_of(Excerpt.of(board, core)) for core in cores)


def count(surveys: Iterable[Survey]) -> tuple[dict[Species, int], int]:
    """Return the number of each species, the commonest first, and of unidentified cells."""
    counts: Counter[Species] = Counter()
    unidentified = 0
    for survey in surveys:
        counts += survey.counts()
        unidentified += survey.unidentified_cells
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0].apgcode))), unidentified
