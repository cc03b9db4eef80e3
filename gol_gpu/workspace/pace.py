"""Clocks for the frame loop: how many generations are due, and how often costly work may be done."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from gol_gpu.workspace.settings import TOP_SPEED

# A simulation that falls further behind than this does not try to catch up.
_BACKLOG_SECONDS = 0.3
_RATE_SECONDS = 1.5
_ENDLESS = 1 << 40


class Pace:
    """Turns a speed and the time that passes into generations, and measures the speed achieved."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        # The first generation is due at once, so that pressing play is seen to work.
        self._owed, self._clock, self._total = 1.0, 0.0, 0
        self._marks: deque[tuple[float, int]] = deque()

    def due(self, speed: float, seconds: float) -> int:
        self._clock += seconds
        self._owed = min(self._owed + speed * seconds, 1 + speed * max(_BACKLOG_SECONDS, seconds))
        return _ENDLESS if speed >= TOP_SPEED else math.floor(self._owed)

    def did(self, generations: int) -> None:
        if generations:
            self._owed, self._total = max(0.0, self._owed - generations), self._total + generations
            self._marks.append((self._clock, self._total))
            while len(self._marks) > 2 and self._marks[0][0] < self._clock - _RATE_SECONDS:
                self._marks.popleft()

    @property
    def achieved(self) -> float | None:
        """Generations a second, once there is enough to tell."""
        if len(self._marks) < 2 or self._marks[-1][0] == self._marks[0][0]:
            return None
        (first_time, first), (last_time, last) = self._marks[0], self._marks[-1]
        return (last - first) / (last_time - first_time)


class Throttle:
    """Lets a job take no more than a share of the time, however costly it is on this board."""

    def __init__(self, share: float) -> None:
        self._share, self._next, self._last_cost = share, 0.0, 0.0

    @property
    def ready(self) -> bool:
        return time.perf_counter() >= self._next

    @contextmanager
    def working(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        cost = time.perf_counter() - started
        # The lesser of two, so that one slow turn, such as compiling a shader, brings no long silence.
        self._next, self._last_cost = started + min(cost, self._last_cost) / self._share, cost
