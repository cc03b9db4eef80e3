"""How many generations are due in a frame, and how many were achieved."""

import math
from collections import deque

from gol_gpu.workspace.settings import TOP_SPEED

# A simulation that falls further behind than this does not try to catch up.
_BACKLOG_SECONDS = 0.3
_RATE_SECONDS = 1.5
# At top speed each frame asks for this many generations. Only a sleeping board manages them all.
_A_FRAME_AT_TOP_SPEED = 1_000_000


class Pace:
    """Turns a speed and the time that passes into generations, and measures the speed achieved."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        # The first generation is due at once, so that pressing play is seen to work.
        self._owed, self._elapsed, self._total = 1.0, 0.0, 0
        self._samples: deque[tuple[float, int]] = deque()

    def due(self, speed: float, seconds: float, stride: int = 1) -> int:
        """Return the generations to do now, rounded down to whole strides if at least one is due."""
        self._elapsed += seconds
        self._owed = min(self._owed + speed * seconds, 1 + speed * max(_BACKLOG_SECONDS, seconds))
        owed = _A_FRAME_AT_TOP_SPEED if speed >= TOP_SPEED else math.floor(self._owed)
        return owed // stride * stride or owed

    def note_done(self, generations: int) -> None:
        if generations:
            self._owed, self._total = max(0.0, self._owed - generations), self._total + generations
            self._samples.append((self._elapsed, self._total))
            while len(self._samples) > 2 and self._samples[0][0] < self._elapsed - _RATE_SECONDS:
                self._samples.popleft()

    @property
    def achieved(self) -> float | None:
        """Generations a second, once there is enough to tell."""
        if len(self._samples) < 2 or self._samples[-1][0] == self._samples[0][0]:
            return None
        (first_time, first), (last_time, last) = self._samples[0], self._samples[-1]
        return (last - first) / (last_time - first_time)
