"""Naming the structures that one version of a board has and another lacks, for look ahead."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from gol_gpu.analysis.census import survey_of
from gol_gpu.analysis.excerpt import Excerpt
from gol_gpu.analysis.species import Species
from gol_gpu.core.cells import Cells, Integers

_SECONDS = 0.4


@dataclass(frozen=True)
class Outcome:
    made: Counter[Species]
    destroyed: Counter[Species]
    unidentified_cells: int  # How many cells only the changed board has that belong to no structure.


def outcome_of(changed: Excerpt, unchanged: Excerpt, gained: Cells, lost: Cells) -> Outcome:
    """Compare the same part of two boards, given the cells that the change gained and lost."""

    def places(points: Integers) -> Integers:
        x, y = changed.topology.wrap(points[..., 0], points[..., 1])
        return np.asarray(y * changed.topology.width + x)

    counts, unnamed = (Counter[Species](), Counter[Species]()), []
    for excerpt, cells, found in zip((changed, unchanged), (gained, lost), counts, strict=True):
        survey, own = survey_of(excerpt, _SECONDS), places(cells.coordinates() + cells.origin)
        named = [own[:0]]
        for index, phase in set(zip(survey.orbit.tolist(), survey.phase.tolist(), strict=True)):
            orbit = survey.orbits[index]
            origins = survey.origin[(survey.orbit == index) & (survey.phase == phase)]
            named.append((each := places(origins[:, None] + orbit.phases[phase])).ravel())
            found[orbit.species] += int(np.isin(each, own).any(axis=1).sum())
        unnamed.append(len(np.setdiff1d(own, np.concatenate(named))))
    return Outcome(+counts[0], +counts[1], unnamed[0])
