"""Which tiles a pass must draw. Nothing here touches OpenGL.

After a pass, the back texture holds the board one pass earlier. If a tile and its eight neighbours are the
same in both, further passes of that rule and length leave it as it is, and both textures hold it already.
That stays true until a change has had the time to cross a neighbour, so one comparison serves many passes.
"""

from collections.abc import Callable

import numpy as np

from gol_gpu.engines.gpu.tiles import TILE_HEIGHT, TILE_WIDTH, Mask, tile_shape
from gol_gpu.rules.base import Rule

# Eight generations a pass are the fastest. With six, pulsars sleep as well as blinkers.
DENSE_LENGTH, SPARSE_LENGTH = 8, 6
PASS_LENGTHS = (DENSE_LENGTH, SPARSE_LENGTH, 3, 1)
# Past this share of the tiles, it is quicker to draw them all.
_CROWDED = 0.7
_GROWTH = 3
_LAST_STRETCH = 64


class Activity:
    def __init__(self, width: int, height: int, longest_wait: int) -> None:
        """A board that is awake all over is compared every `longest_wait` passes at the least."""
        self._cut = height % TILE_HEIGHT > 0, width % TILE_WIDTH > 0
        self._shape, self._longest_wait = tile_shape(width, height), longest_wait
        self.stride = DENSE_LENGTH
        """The length of pass to use while there is a choice."""
        self.clear()

    def clear(self) -> None:
        """Take note that both textures are empty."""
        self.awake: Mask = np.zeros(self._shape, bool)
        """Elsewhere, the two textures are the same but for edits."""
        self.awake_count = 0
        # Where the front is not known to follow from the back by the last pass.
        self._unproven: Mask = np.zeros(self._shape, bool)
        self._last: tuple[Rule, int] | None = None
        self._disturbed = self._drawing = False
        self._passes_left, self._wait = 0, 1

    @property
    def all_awake(self) -> bool:
        return self.awake_count == self.awake.size

    @property
    def all_new(self) -> bool:
        """Whether every tile must be drawn, whatever a comparison would show."""
        return bool(self._unproven.all())

    @property
    def unsettled(self) -> Mask:
        """The tiles in which the two textures may differ."""
        return self.awake | self._unproven

    def disturb(self, tiles: tuple[slice, slice] | Mask) -> None:
        self._disturbed = True
        self._unproven[tiles] = True

    def length_for(self, most: int) -> int:
        """Return the length of the next pass. Each change of length wakes all that lives, so make few."""
        if most <= _LAST_STRETCH:
            last = self._last[1] if self._last else 0
            for length in (last, self.stride, DENSE_LENGTH, SPARSE_LENGTH):
                if length >= SPARSE_LENGTH and most % length == 0:
                    return length
        return next(length for length in (self.stride, *PASS_LENGTHS) if length <= most)

    def serves(self, rule: Rule, length: int) -> bool:
        """Return whether drawing the tiles that are awake gives the right board."""
        undisturbed = not (self._disturbed or self._drawing) and self._last == (rule, length)
        return (self._passes_left > 0 and (undisturbed or self.all_awake)) or (
            undisturbed and not self.awake_count
        )

    def plan(
        self, rule: Rule, most: int, differs: Mask, occupied: Mask, pays: Callable[[int, int], bool]
    ) -> int:
        """Choose the tiles to draw, given a fresh comparison of those awake. Return the pass's length.

        `pays` says whether it is worth the planning to draw only so many tiles out of so many.
        """
        restless = self._unproven | (self.awake if self._drawing else self.awake & differs)
        awake = self._with_neighbours(restless)
        count = int(np.count_nonzero(awake))
        crowded = count > _CROWDED * awake.size
        if self._last and self._last[1] >= SPARSE_LENGTH and (count == awake.size or not crowded):
            self.stride = DENSE_LENGTH if crowded else SPARSE_LENGTH
        length = self.length_for(most)
        # Comparisons grow rarer for as long as they put little to sleep.
        rarer = min(_GROWTH * self._wait, self._longest_wait)
        wait = rarer if count >= _CROWDED * self.awake_count else 1
        if self.all_new:
            # Nothing has been compared, and a fresh soup is far from sleep.
            wait = _GROWTH**2
        if self._last != (rule, length) and not crowded:
            # Empty space is the only thing that is quiet at every length, and under B0 not even that.
            awake = self._with_neighbours(restless | occupied | rule._fills_empty_space)
            count, wait = int(np.count_nonzero(awake)), 1
        if count > _CROWDED * awake.size:
            awake[...], count = True, awake.size
        elif count and not pays(count, awake.size):
            awake[...], count, wait = True, awake.size, rarer
        self._passes_left, self._drawing = 0, True
        self.disturb(restless)
        self.awake, self.awake_count, self._wait = awake, count, wait
        self._passes_left = wait if self.all_awake else min(wait, TILE_HEIGHT // length)
        return length

    def passes_in(self, most: int, length: int, limit: int) -> int:
        """Return how many passes of a length to make in a row: one, or up to `limit`."""
        whole = most if most % length == 0 else most - _LAST_STRETCH
        return max(1, min(limit, self._passes_left, whole // length))

    def begin_pass(self) -> None:
        self._drawing = True

    def end_passes(self, rule: Rule, length: int, passes: int) -> None:
        if self._disturbed:
            self._unproven[...] = False
        self._last, self._passes_left = (rule, length), self._passes_left - passes
        self._disturbed = self._drawing = False

    def _with_neighbours(self, mask: Mask) -> Mask:
        for axis, cut in enumerate(self._cut):
            along = np.moveaxis(mask, axis, 0)
            grown = along.copy(order="K")
            grown[1:] |= along[:-1]
            grown[:-1] |= along[1:]
            grown[0] |= along[-1]
            grown[-1] |= along[0]
            if cut and len(along) > 1:
                # The last tile is too narrow to hold anything up, so those beside it are neighbours.
                grown[0] |= along[-2]
                grown[-2] |= along[0]
            mask = np.moveaxis(grown, 0, axis)
        return mask
