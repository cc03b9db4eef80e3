"""Reduced pictures of the visible part of a board. shaders/shade.glsl describes their layout."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from gol_gpu.core.cells import Rect
from gol_gpu.engines.gpu.engine import GpuEngine
from gol_gpu.engines.gpu.heat_history import HeatHistory
from gol_gpu.gl import Gpu, Target

# Past this level one fragment would loop longer than drivers allow.
MAX_LEVEL = 10
# Regions start and end on multiples of this many squares, so that small moves need no new map.
_SNAP = 32
_CELLS_A_DRAW = 1 << 14
_SMALL_MAP = 1 << 14

Point = tuple[float, float]


@dataclass(frozen=True)
class Region:
    """The squares of 2**level cells that a map holds: `count` of them from `first`, on each axis."""

    board: tuple[int, ...]
    level: int
    first: tuple[int, ...]
    count: tuple[int, ...]

    @classmethod
    def whole(cls, board: tuple[int, int], level: int) -> Region:
        return cls(board, level, (0, 0), tuple(-(-length >> level) for length in board))

    @classmethod
    def covering(cls, board: tuple[int, int], level: int, corner: Point, cells: Point) -> Region:
        """Return a region around the rectangle of so many cells from a corner, which may be off the board."""
        first, count, side = [], [], 1 << level
        for length, start, extent in zip(board, corner, cells, strict=True):
            squares = -(-length // side)
            begin = math.floor((start - 4 * side) % length / side) // _SNAP * _SNAP
            needed = (math.ceil(extent / side + 12) // _SNAP + 2) * _SNAP
            first.append(begin if needed < squares else 0)
            count.append(min(needed, squares))
        return cls(board, level, tuple(first), tuple(count))

    def holds(self, other: Region) -> bool:
        if (self.board, self.level) != (other.board, other.level):
            return False
        axes = zip(self.first, self.count, other.first, other.count, self.squares, strict=True)
        return all(
            n == squares or (start - first) % squares + needed <= n
            for first, n, start, needed, squares in axes
        )

    def texels_of(self, rects: list[Rect]) -> list[Rect]:
        """Return the parts of a map of the whole board that show these cells, its border included."""
        (width, height), inside = self.texels, Rect(1, 1, *self.count)
        if not rects or width * height <= _SMALL_MAP:
            return [Rect(0, 0, width, height)] if rects else []
        scaled = (Rect(*(n >> self.level for n in rect)) for rect in rects)
        parts = [part for x, y, *size in scaled if (part := Rect(x + 1, y + 1, *size).clipped(inside))]
        if any(part.grown(1).clipped(inside) != part.grown(1) for part in parts):
            parts += [Rect(0, y, width, 1) for y in (0, height - 1)] + [
                Rect(x, 0, 1, height) for x in (0, width - 1)
            ]
        return parts

    @property
    def side(self) -> int:
        return 1 << self.level

    @property
    def squares(self) -> tuple[int, ...]:
        return tuple(-(-length // self.side) for length in self.board)

    @property
    def texels(self) -> tuple[int, int]:
        return self.count[0] + 2, self.count[1] + 2

    def coarser(self) -> Region:
        first, count = tuple(n // 2 for n in self.first), tuple(-(-n // 2) for n in self.count)
        return Region(self.board, self.level + 1, first, count)


class ShadeMap:
    """A texture that grows as needed, and the region that it holds."""

    def __init__(self, gpu: Gpu, channels: int = 4) -> None:
        """One channel is enough without heat, and is quicker to fill and to read."""
        self._gpu = gpu
        self.target = Target(gpu, (1, 1), components=channels)
        self.region = Region((1, 1), 0, (0, 0), (-2, -2))

    @classmethod
    def blank(cls, gpu: Gpu, region: Region) -> ShadeMap:
        made = cls(gpu, 1)
        made.target, made.region = made.target.at_least(region.texels), region
        made.target.framebuffer.clear()
        return made

    def shade(
        self,
        engine: GpuEngine,
        region: Region,
        heat: tuple[HeatHistory, ShadeMap, float] | None = None,
        part: Rect | None = None,
    ) -> None:
        """Fill the map from a board; for heat, also from earlier boards, the old map and its cooling."""
        uniforms: dict[str, Any] = {"board": engine.front.texture}
        if heat:
            earlier, old, cooling = heat
            uniforms |= old._as_source("old") | {
                "before": earlier.before.texture,
                "inPhase": earlier.in_phase.texture,
                "oldSide": old.region.side,
                "cooling": cooling,
            }
        square = 0 if region.level == 0 else 1 if region.level <= 3 else 2
        self._draw(region, "shade.frag", {"SQUARE": square, "HEAT": heat is not None}, uniforms, part)

    def coarsen(self, fine: ShadeMap, part: Rect | None = None) -> None:
        self._draw(fine.region.coarser(), "coarsen.frag", {}, fine._as_source("fine"), part)

    def view(self, name: str, corner: Point) -> dict[str, Any]:
        """Return the uniforms with which board.frag reads this map, given the screen's top left cell."""
        region = self.region
        origin = [first * region.side for first in region.first]
        start = [(at - zero) % length for at, zero, length in zip(corner, origin, region.board, strict=True)]
        seam = [length - zero for zero, length in zip(origin, region.board, strict=True)]
        return {
            f"{name}Map": self.target.texture,
            f"{name}View": (*start, *seam),
            f"{name}Square": (*(-length % region.side for length in region.board), region.side),
        }

    def _as_source(self, name: str) -> dict[str, Any]:
        return {
            f"{name}Map": self.target.texture,
            f"{name}First": self.region.first,
            f"{name}Squares": self.region.squares,
            f"{name}Count": self.region.texels,
        }

    def _draw(
        self, region: Region, name: str, defines: dict[str, int], uniforms: dict[str, Any], part: Rect | None
    ) -> None:
        self.target, self.region = self.target.at_least(region.texels), region
        uniforms |= {
            "size": region.board,
            "level": region.level,
            "first": region.first,
            "squares": region.squares,
        }
        side = _CELLS_A_DRAW >> min(region.level, MAX_LEVEL)
        for area in [part] if part else Rect(0, 0, *region.texels).split(side):
            self._gpu.shader(name, **defines).draw(self.target.framebuffer, area, **uniforms)

    def release(self) -> None:
        self.target.release()
