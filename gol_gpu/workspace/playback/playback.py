"""Moving through time: playing, stepping, rewinding, undoing."""

import math
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass

from gol_gpu.core.clock import REAL_TIME, Deadline
from gol_gpu.core.slices import run_until
from gol_gpu.workspace.history.timeline import Timeline
from gol_gpu.workspace.playback.pace import Pace, Throttle
from gol_gpu.workspace.playback.repeat_watch import Cycle, CycleWatch
from gol_gpu.workspace.settings import Settings

# A journey may hold up the frame this long, so that a short replay is never seen.
_UNSEEN_SECONDS = 0.15
_FRESH_SECONDS = 2
# On a board of more cells, passes of odd lengths cost more than a frame that is a few generations late.
_IN_STRIDES_FROM = 1024**2


@dataclass
class _Journey:
    goal: int
    home: tuple[int, int] | None
    """The edits in effect and the generation to go back to on cancelling."""
    search: Generator[int, None, Cycle] | None = None
    """Gives further goals."""
    origin: int = 0


class Playback:
    def __init__(self, timeline: Timeline, settings: Settings, tell: Callable[[str], None]) -> None:
        self._timeline, self._board, self._settings, self._tell = timeline, timeline.board, settings, tell
        self._pace, self._watch = Pace(), CycleWatch(timeline)
        self._counting = Throttle(0.12)
        self._counted_in_part, self._unspent = False, 0.0
        self._journey: _Journey | None = None
        self.playing = False
        self.limited = False
        """Pause at the settings' limit. Not remembered: it would stop the next launch out of the blue."""
        self.steered = False
        """Someone has paused, stepped or rewound."""
        self.population = 0
        """Exact when at rest; on a large board in play it may be a few frames old."""
        self._count()

    @property
    def population_is_old(self) -> bool:
        behind = self.population_generation != self._board.generation
        return behind and time.perf_counter() - self._counted_at > _FRESH_SECONDS

    @property
    def achieved_speed(self) -> float | None:
        return self._pace.achieved if self.playing else None

    @property
    def busy(self) -> bool:
        return self.playing or self._journey is not None or self._counted_in_part

    @property
    def goal(self) -> int:
        """The generation that the board is at or is being taken to."""
        return self._journey.goal if self._journey else self._board.generation

    @property
    def progress(self) -> float | None:
        """How far a replay that is under way has come, from 0 to 1."""
        journey = self._journey
        if journey is None:
            return None
        return min(1.0, (self._board.generation - journey.origin) / max(1, journey.goal - journey.origin))

    def play(self) -> None:
        if self._at_limit():
            self._tell(
                f"The limit is generation {self._settings.limit:,}. Raise it or turn it off to play on."
            )
            return
        self.playing = True
        self._pace.reset()
        self._watch.forget()

    def pause(self) -> None:
        self.playing = False

    def toggle(self) -> None:
        self.steered = True
        self.pause() if self.playing else self.play()

    def step(self, generations: int) -> None:
        self.go_to(self.goal + generations)

    def go_to(self, generation: int) -> None:
        self.steered = True
        self._set_out(max(generation, self._timeline.start), self._home())

    def undo(self) -> None:
        if edit := self._timeline.undoable:
            home = self._home()
            self._set_out(self._timeline.undo(), home)
            self._tell(f"Undid the {edit.label}.")

    def redo(self) -> None:
        if edit := self._timeline.redoable:
            home = self._home()
            self._set_out(self._timeline.redo(), home)
            self._tell(f"Redid the {edit.label}.")

    def cancel(self) -> None:
        """Give up a replay and return to where it began; cancelling the return stops on the spot."""
        home = self._journey and self._journey.home
        self.halt()
        if home:
            self._timeline.set_applied(home[0])
            self._set_out(home[1], None)

    def halt(self) -> None:
        """End any replay at the generation that it has reached."""
        self._journey = None

    def update(self, seconds: float, budget: float, held: bool = False) -> None:
        """Let `seconds` pass, working for about `budget` seconds at most. If `held`, the board waits."""
        deadline = time.perf_counter() + budget
        if held or self._counted_in_part:
            # A huge board takes several frames to count, to shade or to save.
            self._unspent += seconds
            return None if held and (self.playing or self._journey) else self._count(deadline)
        if self._journey:
            self._proceed(self._journey, deadline)
        elif self.playing:
            self._advance(seconds + self._unspent, deadline)
        self._unspent = 0.0
        if not (self.playing or self._journey) or self._counting.ready:
            self._count(deadline)

    def _advance(self, seconds: float, deadline: float) -> None:
        settings, before, engine = self._settings, self._board.generation, self._board.engine
        due = self._pace.due(settings.speed, seconds, engine.preferred_stride)
        if (
            settings.pause_on_repeat and not run_until(engine.counting(True), math.inf)
        ) or self._found_a_cycle():
            return
        goal = before + due
        if self.limited:
            goal = max(before, min(goal, settings.limit))
        self._timeline.seek(goal, Deadline(deadline - REAL_TIME(), REAL_TIME))
        self._pace.did(self._board.generation - before)
        if self._at_limit() and not self._found_a_cycle():
            self.pause()
            self._tell(f"Paused: the limit is generation {settings.limit:,}.")

    def _found_a_cycle(self) -> bool:
        earlier = self._watch.look() if self._settings.pause_on_repeat else None
        if earlier is not None:
            search = self._watch.investigate(earlier)
            self._set_out(next(search), self._home(), search)
        return earlier is not None

    def _at_limit(self) -> bool:
        return self.limited and self.goal >= self._settings.limit

    def _home(self) -> tuple[int, int] | None:
        return self._journey.home if self._journey else (self._timeline.applied, self._board.generation)

    def _set_out(
        self, goal: int, home: tuple[int, int] | None, search: Generator[int, None, Cycle] | None = None
    ) -> None:
        self.pause()
        self._journey = _Journey(goal, home, search)
        self._proceed(self._journey, time.perf_counter() + _UNSEEN_SECONDS)
        if self._journey:
            self._journey.origin = self._board.generation

    def _proceed(self, journey: _Journey, deadline: float) -> None:
        while self._timeline.seek(journey.goal, Deadline(deadline - REAL_TIME(), REAL_TIME)):
            if journey.search is None:
                return self.halt()
            try:
                journey.goal = next(journey.search)
            except StopIteration as found:
                self._tell(f"Paused. {found.value}")
                return self.halt()
            if time.perf_counter() >= deadline:
                break
        journey.origin = min(journey.origin, self._board.generation)

    def _count(self, deadline: float = math.inf) -> None:
        with self._counting.working(continued=self._counted_in_part):
            if not self._counted_in_part:
                self._count_steps = self._board.engine.counting()
            self._counted_in_part = not run_until(self._count_steps, deadline)
        if not self._counted_in_part:
            self.population, self._counted_at = self._board.population, time.perf_counter()
            self.population_generation = self._board.generation
            self._timeline.note_population(self.population)
