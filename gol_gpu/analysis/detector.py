"""The detector: it turns an excerpt into a survey, and adds unknown shapes to its catalogue on the way."""

import math
from functools import lru_cache

import numpy as np

from gol_gpu.analysis.catalogue import Catalogue
from gol_gpu.analysis.clusters import Clusters, advance, find_clusters
from gol_gpu.analysis.excerpt import MARGIN, Excerpt, Words
from gol_gpu.analysis.hashing import ROW
from gol_gpu.analysis.naming import Shapes
from gol_gpu.analysis.shapes import HORIZON, MAX_PERIOD, MAX_SIZE
from gol_gpu.analysis.survey import Survey
from gol_gpu.core.cells import Integers, Mask, Rect
from gol_gpu.core.clock import REAL_TIME, Deadline
from gol_gpu.core.tasks import Steps, Task
from gol_gpu.rules.base import Rule

# A *long study* tries an unknown shape again with the neighbours that it meets in so many generations.
_LONGER_HORIZONS = (12, 32, 64, MAX_PERIOD)
# It runs areas of this side, so that one unknown shape does not cost a whole sector.
_STUDY_SIDE = 512
# A catalogue that has learned this many shapes is begun afresh.
_MAX_SHAPES = 200_000


def _inside(places: Integers, rect: Rect) -> Mask:
    x, y = places & ROW - 1, places >> 16
    return (x >= rect.x) & (x < rect.x + rect.width) & (y >= rect.y) & (y < rect.y + rect.height)


class Detector:
    def __init__(self, rule: Rule) -> None:
        self._rule, self._catalogue = rule, Catalogue(rule)
        # A long study only teaches the catalogue, so it may go on with an old excerpt while new ones come.
        self._long_study: Task[None] | None = None
        self._subject: tuple[int, int] = (0, 0)

    def survey(self, excerpt: Excerpt, seconds: float = math.inf) -> Survey:
        """Return the structures in an excerpt, spending about `seconds` at most on unknown shapes."""
        if self._catalogue.revision > _MAX_SHAPES:
            self._catalogue, self._long_study = Catalogue(self._rule), None
        words, core = excerpt.words(), excerpt.core._replace(x=MARGIN, y=MARGIN)
        if not self._rule._has_structures:
            cells = np.unpackbits(words[MARGIN:-MARGIN].view(np.uint8), axis=1, bitorder="little")
            alive, none = int(np.count_nonzero(cells[:, MARGIN : MARGIN + core.width])), np.zeros(0, np.int64)
            where = excerpt.core, excerpt.topology, excerpt.generation
            return Survey(*where, [], none, none, none.reshape(0, 2), alive)

        clusters = find_clusters(words, advance(words, self._rule)[1])
        shapes, nearby = Shapes(clusters), _inside(clusters.first, core.grown(MAX_SIZE))
        parts, named = shapes.name(self._catalogue)
        complete, deadline = True, Deadline(seconds, REAL_TIME)
        if (unknown := nearby & ~named).any():
            learned = self._catalogue.revision
            short_study = Task(self._study(clusters, np.flatnonzero(unknown), HORIZON))
            complete = short_study.run(Deadline(0.7 * seconds, REAL_TIME))
            if learned != (learned := self._catalogue.revision):
                parts, named = shapes.name(self._catalogue)
            complete &= self._study_longer(words, clusters, nearby & ~named, deadline)
            if learned != self._catalogue.revision:
                parts, named = shapes.name(self._catalogue)

        parts = parts.compress(_inside(parts["first"], core))
        used = np.bincount(parts["orbit"]) > 0
        y = (parts["origin"] + ROW // 2) >> 16
        origin = np.stack([parts["origin"] - y * ROW + excerpt.core.x, y + excerpt.core.y], axis=1) - MARGIN
        return Survey(
            excerpt.core,
            excerpt.topology,
            excerpt.generation,
            [self._catalogue.orbits[index] for index in np.flatnonzero(used)],
            (np.cumsum(used) - 1)[parts["orbit"]],
            parts["phase"].copy(),
            excerpt.topology.wrap_points(origin),
            int(np.count_nonzero(_inside(clusters.places[~named[clusters.label]], core))),
            complete,
        )

    def _study(self, clusters: Clusters, which: Integers, longest: int) -> Steps[None]:
        """Try the shapes of these clusters, the commonest and smallest first. Yields after each."""
        which = which[clusters.sizes[which] <= MAX_SIZE**2 // 2]
        hashes, examples, counts = np.unique(clusters.hashes[which], return_index=True, return_counts=True)
        order = np.lexsort([clusters.sizes[which[examples]], -counts])
        for hash, cluster in zip(hashes[order].tolist(), which[examples[order]].tolist(), strict=True):
            if not self._catalogue.has_tried(hash, longest):
                if (points := clusters.points(cluster)) is not None:
                    self._catalogue.study(points, hash, longest)
                yield None

    def _study_longer(self, words: Words, clusters: Clusters, unknown: Mask, deadline: Deadline) -> bool:
        """Go on with the long study, and return whether it has ended and was about these clusters."""
        subject = int(unknown.sum()), int(clusters.hashes[unknown].sum())
        # An old study is given up when the board has become much quieter, or when time is no object.
        if self._long_study is None or 2 * subject[0] < self._subject[0] or deadline.remaining == math.inf:
            self._subject = subject
            self._long_study = Task(self._long_study_steps(words, clusters.first[unknown]))
        if not self._long_study.run(deadline):
            return False
        self._long_study = None
        return subject == self._subject

    def _long_study_steps(self, words: Words, seeds: Integers) -> Steps[None]:
        x, y = seeds & ROW - 1, seeds >> 16
        square = (y - MARGIN + MAX_SIZE) // _STUDY_SIDE * ROW + (x - MARGIN + MAX_SIZE) // _STUDY_SIDE
        for which in (square == index for index in np.unique(square)):
            left, top = max(0, x[which].min() - MARGIN) // 64, max(0, y[which].min() - MARGIN)
            cells = later = words[top : y[which].max() + MARGIN, left : (x[which].max() + MARGIN) // 64 + 1]
            local, reach = seeds[which] - top * ROW - left * 64, np.zeros_like(cells)
            for generations in range(HORIZON, MAX_PERIOD + 1, HORIZON):
                later, influence = advance(later, self._rule)
                reach |= influence
                yield None
                if generations in _LONGER_HORIZONS:
                    groups = find_clusters(cells, reach)
                    unknown = groups.label[groups.places.searchsorted(local)]
                    yield from self._study(groups, unknown, generations)


@lru_cache(maxsize=4)
def detector_for(rule: Rule) -> Detector:
    return Detector(rule)
