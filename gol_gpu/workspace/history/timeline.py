"""Every board that has been, as edits and the generations between them.

Each edit opens a *segment*: the generations that follow from it. A segment's parent is the one that
the board was in when the edit was made; an edit that restarts has none. The *run* is the chain of
parents of the last edit in effect, and gives one board for each generation from its start on.

Edits can be applied again, so any board can be had by replay alone. Keyframes only make that quick.
"""

from __future__ import annotations

import math
import time
from bisect import bisect_right
from dataclasses import dataclass, field

from gol_gpu.workspace.history.edits import Edit
from gol_gpu.workspace.history.keyframe import Keyframe
from gol_gpu.world import World, step_until

HISTORY_BYTES = 512 << 20
_MOST_KEYFRAMES = 400
# Taking a larger one would hold up the window for too long.
_LARGEST_KEYFRAME = 128 << 20
# Python's own share of a segment and its edit.
_SEGMENT_BYTES = 2048
# A keyframe is due after this much work, and after this many times what the last one cost.
_KEYFRAME_SECONDS, _KEYFRAME_THRIFT = 0.05, 16
# Restoring a keyframe costs about as much as this many generations.
_WORTH_A_JUMP = 16
_SAMPLES_A_SEGMENT = 1024


@dataclass(eq=False)
class Segment:
    edit: Edit
    parent: Segment | None
    made_at: int
    """The generation that the board had before the edit."""
    start: int
    end: int
    """The furthest generation that has been reached."""
    joined: bool = False
    """Undone together with the edit before, as the parts of one stroke are."""
    populations: dict[int, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.depth: int = self.parent.depth + 1 if self.parent else 0


class Timeline:
    def __init__(
        self,
        world: World,
        first: Edit,
        budget: int = HISTORY_BYTES,
        keyframe_seconds: float = _KEYFRAME_SECONDS,
    ) -> None:
        self.world, self.budget = world, budget
        self.keyframes: dict[Keyframe, Segment] = {}
        self.too_large = False
        """The board did not fit the budget when a keyframe was last due."""
        self.forgotten = False
        """The edits outgrew the budget, and the oldest are gone."""
        self._keyframe_seconds = keyframe_seconds
        self._due_after, self._work = keyframe_seconds, 0.0
        self._apply(first)
        self._begin(first)

    def _begin(self, first: Edit) -> None:
        now = self.world.generation
        self.segment = Segment(first, None, now, now, now)
        """The segment that the world is in."""
        self._segments, self.in_effect = [self.segment], 1
        self._run = [self.segment]
        self._edit_bytes = 0

    @property
    def root(self) -> Segment:
        return self._run[0]

    @property
    def start(self) -> int:
        return self._run[0].start

    @property
    def end(self) -> int:
        return self._run[-1].end

    @property
    def in_run(self) -> int:
        """The number of edits in the run, its start included."""
        return len(self._run)

    @property
    def edits_ahead(self) -> bool:
        return self.segment is not self._run[-1]

    @property
    def nbytes(self) -> int:
        return self._edit_bytes + sum(keyframe.nbytes for keyframe in self.keyframes)

    @property
    def undoable(self) -> Edit | None:
        return self._segments[self.in_effect - 1].edit if self.in_effect > 1 else None

    @property
    def redoable(self) -> Edit | None:
        return self._segments[self.in_effect].edit if self.in_effect < len(self._segments) else None

    def led_here(self, segment: Segment) -> bool:
        """Return whether a segment's edit is among those that made the present board."""
        return segment.depth <= self.segment.depth and self._run[segment.depth : segment.depth + 1] == [
            segment
        ]

    def record(self, edit: Edit, continues: Edit | None = None) -> None:
        """Apply an edit here. What lay ahead leaves the run, and comes back if the edit is undone.

        If the edit that it `continues` is still the last one, the two are undone together.
        """
        joined = continues is not None and continues is self.undoable
        made_at = self.world.generation
        self._apply(edit)
        now, parent = self.world.generation, None if edit.restarts else self.segment
        self.segment = Segment(edit, parent, made_at, now, now, joined)
        undone = set(self._segments[self.in_effect :])
        self.keyframes = {key: segment for key, segment in self.keyframes.items() if segment not in undone}
        self._edit_bytes += _weight(self.segment) - sum(map(_weight, undone))
        self._segments[self.in_effect :] = [self.segment]
        self._run[self.segment.depth :] = [self.segment]
        self.in_effect += 1
        if self._edit_bytes > self.budget // 2:
            self._forget()
        self._keep_keyframe()
        self._thin()

    def undo(self) -> int:
        """Take back the last edit and return its generation, to which the caller must travel."""
        count = self.in_effect - 1
        while self._segments[count].joined:
            count -= 1
        self.put_in_effect(count)
        return self._segments[count].made_at

    def redo(self) -> int:
        """Bring back an edit and return its generation, to which the caller must travel."""
        count = self.in_effect + 1
        while count < len(self._segments) and self._segments[count].joined:
            count += 1
        self.put_in_effect(count)
        return self._segments[count - 1].start

    def put_in_effect(self, count: int) -> None:
        self.in_effect, self._run = count, [self._segments[count - 1]]
        while parent := self._run[-1].parent:
            self._run.append(parent)
        self._run.reverse()

    def travel(self, goal: int, deadline: float = math.inf) -> bool:
        """Bring the world to a generation of the run, and return whether it got there by the deadline.

        Either way the world then holds the run's board for the generation that it is at.
        """
        last = bisect_right(self._run, goal, key=lambda segment: segment.start) - 1
        self._set_out(goal, last)
        late = False
        while True:
            while self.segment.depth < last and self._stop(self.segment, goal, last) == self.world.generation:
                following = self._run[self.segment.depth + 1]
                self._apply(following.edit)
                self.segment = following
            self._keep_keyframe()
            if self.world.generation == goal or late:
                return self.world.generation == goal
            started = time.perf_counter()
            step_until(
                self.world, self._stop(self.segment, goal, last), min(deadline, started + self._due_after)
            )
            self.segment.end = max(self.segment.end, self.world.generation)
            self._work += time.perf_counter() - started
            late = time.perf_counter() >= deadline

    def _stop(self, segment: Segment, goal: int, last: int) -> int:
        """Return the generation at which the way to the goal leaves a segment, or -1 if it avoids it."""
        if segment.depth > last or self._run[segment.depth] is not segment:
            return -1
        return goal if segment.depth == last else self._run[segment.depth + 1].start

    def _set_out(self, goal: int, last: int) -> None:
        """Put the world at the best known point from which the goal lies ahead."""
        usable = [(k, s) for k, s in self.keyframes.items() if k.generation <= self._stop(s, goal, last)]
        best = max(usable, key=lambda pair: (pair[1].depth, pair[0].generation), default=None)
        on_the_way = self.world.generation <= self._stop(self.segment, goal, last)
        if on_the_way and (not best or best[0].generation <= self.world.generation + _WORTH_A_JUMP):
            return
        self._work = 0.0
        if best:
            best[0].restore(self.world)
            self.segment = best[1]
        else:
            self._apply(self._run[0].edit)
            self.segment = self._run[0]

    def _apply(self, edit: Edit) -> None:
        started = time.perf_counter()
        edit.apply(self.world)
        self._work += time.perf_counter() - started

    def _keep_keyframe(self) -> None:
        here = self.world.generation, self.segment
        if self._work < self._due_after or any((k.generation, s) == here for k, s in self.keyframes.items()):
            return
        started = time.perf_counter()
        keyframe = Keyframe.take(self.world, min(self.budget - self._edit_bytes, _LARGEST_KEYFRAME))
        self._work, self.too_large = 0.0, keyframe is None
        if self._keyframe_seconds:
            cost = time.perf_counter() - started
            self._due_after = max(self._keyframe_seconds, _KEYFRAME_THRIFT * cost)
        if keyframe:
            self.keyframes[keyframe] = self.segment
            self._thin()

    def _thin(self) -> None:
        """Drop keyframes until they fit, so that those left grow sparser with distance from the present."""
        while self.keyframes and (self.nbytes > self.budget or len(self.keyframes) > _MOST_KEYFRAMES):
            last, now = len(self._run) - 1, self.world.generation
            worth, previous = {}, self.start - 1
            for keyframe, segment in sorted(self.keyframes.items(), key=lambda pair: pair[0].generation):
                if keyframe.generation > self._stop(segment, self.end, last):
                    worth[keyframe] = -1.0
                else:
                    worth[keyframe] = (keyframe.generation - previous) / (abs(now - keyframe.generation) + 1)
                    previous = keyframe.generation
            del self.keyframes[min(self.keyframes, key=worth.__getitem__)]

    def _forget(self) -> None:
        """Make the present board the beginning of history."""
        if len(self._segments) > 2 and (keyframe := Keyframe.take(self.world, self.budget // 2)):
            self.keyframes, self.forgotten = {}, True
            self._begin(Edit("start", keyframe.restore, keyframe.nbytes, restarts=True))

    def note_population(self, population: int) -> None:
        samples = self.segment.populations
        samples[self.world.generation] = population
        if len(samples) > _SAMPLES_A_SEGMENT:
            stride = max(2, 2 * (self.segment.end - self.segment.start) // _SAMPLES_A_SEGMENT + 1)
            firsts = {generation // stride: generation for generation in sorted(samples, reverse=True)}
            self.segment.populations = {generation: samples[generation] for generation in firsts.values()}

    def populations(self) -> list[tuple[int, int]]:
        """Return the generations of the run whose population was noted, in order, each with it."""
        stops = [segment.start for segment in self._run[1:]] + [self.end + 1]
        return [
            sample
            for segment, stop in zip(self._run, stops, strict=True)
            for sample in sorted(segment.populations.items())
            if sample[0] < stop
        ]


def _weight(segment: Segment) -> int:
    return segment.edit.nbytes + _SEGMENT_BYTES
