"""The shapes that the detector knows under one rule: the library's, and those that it has worked out.

An *island* is a group of live cells that touch, and a *cluster* a group that interacts (see clusters.py).
A *shape* is a bitmap of cells (shapes.py), and is looked up by its hash (hashing.py).
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gol_gpu.analysis import shapes, species
from gol_gpu.analysis.hashing import hash_shapes
from gol_gpu.analysis.separation import separate
from gol_gpu.analysis.shapes import Placed
from gol_gpu.analysis.species import Orbit
from gol_gpu.analysis.survey import Survey
from gol_gpu.board import Board
from gol_gpu.core.cells import ORIENTATIONS, Cells, Integers, Rect
from gol_gpu.formats import library
from gol_gpu.pattern import Pattern
from gol_gpu.rules.base import Rule

_PERIODIC_KINDS = ("still-lifes", "oscillators", "spaceships", "other-rules")
# A group that does not repeat as a whole is taken for chaos if it has more islands than this.
_MAX_ISLANDS = 16
_MAX_FAILURES = 500_000


class Part(NamedTuple):
    """One structure within a known shape. Places are measured from the shape's first cell."""

    orbit: int
    phase: int
    origin: int  # The place of its orbit's origin.
    first: int  # The place of its first cell.


class Composite(NamedTuple):
    """A known shape of several clusters. It is stored under one of them, which is its *anchor*."""

    rank: tuple[bool, int]
    """If two match the same cluster the lower wins, which favours the library's and then the larger."""
    others: list[tuple[int, int]]  # The place and hash of each other cluster.
    parts: list[Part]


def orbit_of(pattern: Pattern, rule: Rule, is_gun: bool = False) -> Orbit | None:
    """Return the orbit of a pattern that is one structure, with its origin at the pattern's first cell."""
    if not rule._has_structures or not 0 < max(pattern.width, pattern.height) <= shapes.MAX_SIZE:
        return None
    shape, name = shapes.shape_of(pattern.coordinates()), pattern.name or None
    if is_gun:
        return species.gun(shape, rule, name)
    cycle = shapes.cycle(shape, rule)
    return species.periodic(cycle, name) if cycle else None


@lru_cache(maxsize=8)
def _lone_orbit(cells: Cells, rule: Rule) -> Orbit | None:
    pattern = Pattern(cells)
    guns = (entry.pattern for entry in library.entries().values() if entry.kind == "guns")
    summary = rule, cells.population, {cells.width, cells.height}
    is_gun = any((gun.rule, gun.population, {gun.width, gun.height}) == summary for gun in guns)
    return orbit_of(pattern, rule, is_gun)


def lone_survey(cells: Cells, x: int, y: int, board: Board) -> Survey | None:
    """Return the survey of these cells alone, with their top left at x, y, if they are one structure."""
    if not (orbit := _lone_orbit(cells, board.rule)):
        return None
    origin = board.topology.wrap_points(np.array([[x, y]]) - orbit.phases[0].min(axis=0))
    core, zero = Rect(x, y, cells.width, cells.height), np.zeros(1, np.int64)
    return Survey(core, board.topology, board.generation, [orbit], zero, zero, origin)


class Catalogue:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.revision = 0  # The number of shapes entered.
        self.orbits: list[Orbit] = []
        self.singles: dict[int, list[Part]] = {}
        """What each shape that is one cluster consists of, by its hash."""
        self.composites: defaultdict[int, list[Composite]] = defaultdict(list)
        self.failures: dict[int, int] = {}  # By hash, the period up to which a shape does not repeat.
        self._structures: dict[int, Part] = {}  # By hash, each phase of each single structure.
        self._groups: set[int] = set()  # The hashes of shapes that are several structures.
        self._islands: set[tuple[int, int]] = set()  # The signatures of known structures' islands.
        for entry in library.entries().values():
            # A block is a block under any rule that keeps it still. A gun is tried only under its own.
            is_gun = entry.kind == "guns" and entry.pattern.rule == rule
            orbit = (is_gun or entry.kind in _PERIODIC_KINDS) and orbit_of(entry.pattern, rule, is_gun)
            if orbit and (entry.pattern.rule == rule or _behaves_alike(entry.pattern, orbit, rule)):
                self._add(orbit, learned=False)

    def has_tried(self, hash: int, longest: int) -> bool:
        return hash in self._structures or hash in self._groups or self.failures.get(hash, 0) >= longest

    def study(self, points: Integers, hash: int, longest: int) -> None:
        """Find the structures, if any, in a shape that nothing else touches for `longest` generations."""
        shape = shapes.shape_of(points)
        cycle = shapes.eventual_cycle(shape, self.rule, longest)
        if cycle and cycle[0].shape != shape:
            # A spaceship's spark may lie outside this shape. Later phases include it, so those are studied.
            if cycle[-1].shift != cycle[0].shift:
                self._study_phases(cycle)
            cycle = None
        components = []
        if cycle:
            components = separate(shape, self.rule, len(cycle) - 1, cycle[-1].shift)
        elif self._has_only_known_islands(shape):
            # These may be structures that pass each other, or whose periods have no small common multiple.
            components = separate(shape, self.rule, longest, None)
        parts = [self._part(each, longest) for each in components] if cycle or len(components) > 1 else []
        if not parts or None in parts:
            if len(self.failures) > _MAX_FAILURES:
                self.failures.clear()
            self.failures[hash] = longest
        elif len(parts) > 1:
            self._groups.add(hash)
            clusters = [cluster.points() for cluster in shapes.clusters(shape, self.rule)]
            found = list(zip(*hash_shapes(clusters), map(len, clusters), strict=True))
            self._register(found, list(filter(None, parts)), learned=True)

    def _study_phases(self, cycle: list[Placed]) -> None:
        for phase in cycle[:-1]:
            points = Placed(phase.shape, 0).points()
            hash = hash_shapes([points])[1][0]
            if not self.has_tried(hash, len(cycle) - 1):
                self.study(points, hash, len(cycle) - 1)

    def _has_only_known_islands(self, shape: int) -> bool:
        for count, island in enumerate(shapes.islands(shape << shapes.DIAGONAL)):
            if count == _MAX_ISLANDS or _signature(island) not in self._islands:
                return False
        return count > 0

    def _part(self, component: Placed, longest: int) -> Part | None:
        (first,), (hash,) = hash_shapes([component.points()])
        if hash not in self._structures:
            cycle = shapes.cycle(component.shape, self.rule, longest)
            if not cycle or not (orbit := species.periodic(cycle)):
                return None
            if len(separate(component.shape, self.rule, len(cycle) - 1, cycle[-1].shift)) > 1:
                return None
            self._add(orbit, learned=True)
        return _moved(self._structures[hash], first)

    def _add(self, orbit: Orbit, learned: bool) -> None:
        clusters = []
        for points in orbit.phases:
            shape = shapes.shape_of(points)
            clusters.append([cluster.points() + points[0] for cluster in shapes.clusters(shape, self.rule)])
            self._islands.update(map(_signature, shapes.islands(shape << shapes.DIAGONAL)))
        for orientation in ORIENTATIONS:
            turned = orbit.turned(orientation)
            firsts, hashes = hash_shapes(turned.phases)
            # A symmetry may make this an orbit that is there already, in another phase.
            if hashes[-1] in self._structures:
                continue
            self.orbits.append(turned)
            turned_clusters = [points @ orientation for group in clusters for points in group]
            found = zip(*hash_shapes(turned_clusters), strict=True)
            for phase, group in enumerate(clusters):
                components = [(*next(found), len(points)) for points in group]
                if hashes[phase] not in self._structures:
                    part = Part(len(self.orbits) - 1, phase, -firsts[phase], 0)
                    self._structures[hashes[phase]] = part
                    self._register(components, [_moved(part, firsts[phase])], learned)

    def _register(self, clusters: list[tuple[int, int, int]], parts: list[Part], learned: bool) -> None:
        """Enter a shape, given the place, hash and population of its clusters."""
        self.revision += 1
        anchor = max(clusters, key=lambda cluster: (cluster[1] not in self._structures, cluster[2]))
        parts = [_moved(part, -anchor[0]) for part in parts]
        if len(clusters) == 1:
            self.singles[anchor[1]] = parts
        else:
            others = [(place - anchor[0], hash) for place, hash, _ in clusters if place != anchor[0]]
            rank = learned, -sum(population for _, _, population in clusters)
            self.composites[anchor[1]].append(Composite(rank, others, parts))


def _moved(part: Part, by: int) -> Part:
    return part._replace(origin=part.origin + by, first=part.first + by)


def _signature(island: int) -> tuple[int, int]:
    """Return a quick summary of an island that turning it does not change."""
    return island.bit_count(), shapes.grown(island).bit_count()


def _behaves_alike(pattern: Pattern, orbit: Orbit, rule: Rule) -> bool:
    """Return whether a library pattern runs under another rule as under its own, and so keeps its name."""
    own = orbit_of(pattern, pattern.rule)
    if own is None or own.species != orbit.species:
        return False
    shape, period = shapes.shape_of(pattern.coordinates()), orbit.species.period
    travel = orbit.velocity[1] * shapes.STRIDE + orbit.velocity[0]
    return len(separate(shape, rule, period, travel)) == 1
