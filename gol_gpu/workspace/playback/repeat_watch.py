"""Noticing that a board has died or repeats, at any speed."""

import math
from collections.abc import Generator
from dataclasses import dataclass

from gol_gpu.workspace.history.timeline import Segment, Timeline

_MOST_SEEN = 100_000


@dataclass(frozen=True)
class Cycle:
    first: int
    period: int
    dead: bool

    def __str__(self) -> str:
        if self.dead:
            return f"Every cell is dead from generation {self.first:,}."
        if self.period == 1:
            return f"The board is still (period 1) from generation {self.first:,}."
        return f"The board repeats with period {self.period:,} from generation {self.first:,}."


class CycleWatch:
    """Remembers the fingerprints of the boards that it is shown, which need not be consecutive."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._seen: dict[tuple[int, int], int] = {}
        self._segment: Segment | None = None
        self._since = self._latest = 0
        self._reported: tuple[Segment, int] | None = None

    def _fingerprint(self) -> tuple[int, int]:
        return self._timeline.board.engine.fingerprint()

    def forget(self) -> None:
        self._segment = None

    def look(self) -> int | None:
        """Return an earlier generation at which the board was as it is now, if one was seen."""
        segment, now = self._timeline.segment, self._timeline.board.generation
        if segment is not self._segment or now < self._latest:
            self._seen, self._segment, self._since = {}, segment, now
        self._latest = now
        # Whoever plays on after being told has no wish to be stopped again.
        told = self._reported and self._reported[0] is segment and self._since >= self._reported[1]
        if told or self._timeline.edits_ahead:
            return None
        if len(self._seen) > _MOST_SEEN:
            self._seen.clear()
        earlier = self._seen.setdefault(self._fingerprint(), now)
        return earlier if earlier < now else None

    def investigate(self, earlier: int) -> Generator[int, None, Cycle]:
        """Find the cycle's period and beginning. Yields generations for the caller to travel to.

        The last is where to pause: where the board died or first repeated, or else where watching began.
        """
        segment, mark = self._timeline.segment, self._fingerprint()
        apart = self._timeline.board.generation - earlier
        self._reported = segment, self._since
        small = [n for n in range(1, math.isqrt(apart) + 1) if apart % n == 0]
        for period in sorted({*small, *(apart // n for n in small)}):
            yield earlier + period
            if self._fingerprint() == mark:
                break
        low, high = segment.start, earlier
        while low < high:
            middle = (low + high) // 2
            yield middle
            before = self._fingerprint()
            yield middle + period
            low, high = (low, middle) if self._fingerprint() == before else (middle + 1, high)
        cycle = Cycle(low, period, dead=mark[0] == 0 and period == 1)
        pause = max(self._since, low if cycle.dead else low + period)
        self._reported = segment, pause
        self.forget()
        yield pause
        return cycle
