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
# Only a board that is asleep all over gets this far.
_A_FRAME_AT_TOP_SPEED = 1_000_000


class Pace:
    """Turns a speed and the time that passes into generations, and measures the speed achieved."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        # The first generation is due at once, so that pressing play is seen to work.
        self._owed, self._clock, self._total = 1.0, 0.0, 0
        self._marks: deque[tuple[float, int]] = deque()

    def due(self, speed: float, seconds: float, stride: int = 1) -> int:
        """Return the generations to do now: whole strides if one is due, since the rest costs more."""
        self._clock += seconds
        self._owed = min(self._owed + speed * seconds, 1 + speed * max(_BACKLOG_SECONDS, seconds))
        owed = _A_FRAME_AT_TOP_SPEED if speed >= TOP_SPEED else math.floor(self._owed)
        return owed // stride * stride or owed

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
    def working(self, continued: bool = False) -> Iterator[None]:
        """With `continued`, this is one more turn of a job, and its cost adds to that of the others."""
        started = time.perf_counter()
        yield
        cost = time.perf_counter() - started
        # The lesser of two, so that one slow turn, such as compiling a shader, brings no long silence.
        pause = min(cost, self._last_cost) / self._share
        self._next, self._last_cost = max(started, self._next * continued) + pause, cost
