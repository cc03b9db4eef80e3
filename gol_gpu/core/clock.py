"""Time for work that shares a frame. The clock is passed in, so that tests can supply their own."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager

Clock = Callable[[], float]  # Returns seconds since any fixed moment.

REAL_TIME: Clock = time.perf_counter


class Deadline:
    def __init__(self, seconds: float, clock: Clock) -> None:
        self._clock, self._end = clock, clock() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - self._clock())

    @property
    def passed(self) -> bool:
        return not self.remaining


NO_DEADLINE = Deadline(math.inf, REAL_TIME)


class Throttle:
    """Lets a recurring job take no more than a share of the time, however costly it is on this board."""

    def __init__(self, share: float, clock: Clock) -> None:
        self._share, self._clock = share, clock
        self._ready_at, self._last_cost = -math.inf, 0.0

    @property
    def ready(self) -> bool:
        return self._clock() >= self._ready_at

    @contextmanager
    def measuring(self) -> Iterator[None]:
        """Time one run of the job, and so decide when the next may begin."""
        started = self._clock()
        yield
        self._charge(started, self._clock() - started)

    def measuring_steps(self, steps: Iterator[None]) -> Generator[None, None, None]:
        """Do the same for a job in steps. The time between the steps does not count as its cost."""
        started = resumed = self._clock()
        cost = 0.0
        for _ in steps:
            cost += self._clock() - resumed
            yield
            resumed = self._clock()
        self._charge(started, cost + self._clock() - resumed)

    def _charge(self, started: float, cost: float) -> None:
        # The lesser of the last two costs counts, so that compiling a shader once brings no long pause.
        self._ready_at, self._last_cost = started + min(cost, self._last_cost) / self._share, cost
