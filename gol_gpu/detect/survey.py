"""What the detector found in one excerpt."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gol_gpu.detect.species import Orbit, Species
from gol_gpu.life.cells import Integers, Rect


@dataclass(frozen=True)
class Structure:
    """One object on the board. Its bounding box starts on the board and may run on across the seam."""

    apgcode: str
    name: str | None
    kind: str
    period: int
    velocity: tuple[int, int]
    """The cells that it moves, in x and y, in one period."""
    x: int
    y: int
    width: int
    height: int
    population: int


@dataclass(frozen=True, eq=False)
class Survey:
    """The structures whose first cell lies in `core`. The arrays have an entry for each."""

    core: Rect
    board: tuple[int, int]
    generation: int
    orbits: list[Orbit]
    orbit: Integers
    phase: Integers
    origin: Integers
    """(n, 2): where the orbit's origin is on the board."""
    unidentified_cells: int = 0
    complete: bool = True
    """False if the time for unknown shapes ran out."""

    def counts(self) -> Counter[Species]:
        counts: Counter[Species] = Counter()
        for orbit, count in zip(
            self.orbits, np.bincount(self.orbit, minlength=len(self.orbits)), strict=True
        ):
            counts[orbit.species] += int(count)
        return +counts

    def only(self, which: np.ndarray) -> Survey:
        """Return the structures that an index or a mask picks."""
        return replace(self, orbit=self.orbit[which], phase=self.phase[which], origin=self.origin[which])

    def of_species(self, species: Species) -> Survey:
        return self.only(np.array([orbit.species == species for orbit in self.orbits], bool)[self.orbit])

    @cached_property
    def motion(self) -> Integers:
        """(n, 3): the velocity's x and y, and the period."""
        table = [(*orbit.velocity, orbit.species.period) for orbit in self.orbits]
        return np.array(table, np.int64).reshape(-1, 3)[self.orbit]

    def origins_at(self, generation: int) -> Integers:
        """Return where the origins are at another generation, if nothing disturbs the structures."""
        elapsed = min(max(generation - self.generation, -(1 << 40)), 1 << 40)
        laps = (self.phase + elapsed) // self.motion[:, 2]
        return (self.origin + laps[:, None] * self.motion[:, :2]) % self.board

    def structures(self) -> list[Structure]:
        boxes: dict[tuple[int, int], list[int]] = {}
        found = []
        for index, phase, (x, y) in zip(
            self.orbit.tolist(), self.phase.tolist(), self.origin.tolist(), strict=True
        ):
            orbit = self.orbits[index]
            if (index, phase) not in boxes:
                points = orbit.phases[phase]
                boxes[index, phase] = [
                    *points.min(axis=0).tolist(),
                    *(np.ptp(points, axis=0) + 1).tolist(),
                    len(points),
                ]
            left, top, width, height, population = boxes[index, phase]
            kind, x, y = orbit.species, (x + left) % self.board[0], (y + top) % self.board[1]
            found.append(
                Structure(
                    kind.apgcode,
                    kind.name,
                    kind.kind,
                    kind.period,
                    orbit.velocity,
                    x,
                    y,
                    width,
                    height,
                    population,
                )
            )
        return found
