"""Opening and saving files over many frames, so that a huge one does not hold up the window."""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from threading import Event
from typing import TypeVar

from gol_gpu.board import Board
from gol_gpu.core.errors import BoardError, GolError, PatternError
from gol_gpu.core.slices import awaiting, run_until
from gol_gpu.formats import saving
from gol_gpu.formats.reading import load
from gol_gpu.pattern import Pattern
from gol_gpu.workspace.files.autosave import Autosave

UNSEEN_SECONDS = 0.5
"""An errand may hold up the frame this long, so that a short one shows no progress."""

T = TypeVar("T")


@dataclass
class Errand:
    label: str
    is_save: bool
    steps: Iterator[None]
    """Each is short. The board must not change between them."""
    cancelled: Event


class FileTasks:
    """Runs one errand at a time, and calls `when_over` unless it fails."""

    def __init__(self, autosave: Autosave, when_over: Callable[[], None]) -> None:
        self._autosave, self._when_over = autosave, when_over
        self.current: Errand | None = None
        """Its dialog stays up meanwhile, and keeps all input from the board."""
        self.failure = ""
        """For that dialog to show."""

    def begin(self, errand: Errand) -> None:
        if self.current:
            raise BoardError(f"{self.current.label} is not done yet. Wait, or press Esc.")
        # Each of the two may hold a copy of a huge board.
        self.current = replace(errand, steps=chain(self._autosave.give_way(), errand.steps))
        self._run(UNSEEN_SECONDS)

    def update(self, budget: float) -> None:
        try:
            self._run(budget)
        except GolError as error:
            self.failure = str(error)

    def end(self) -> None:
        """Before quitting: see a save through, and give up an opening."""
        if self.current and not self.current.is_save:
            self.current.cancelled.set()
        self._run(math.inf)

    def _run(self, seconds: float) -> None:
        # Taken out while it is worked on, so that a failure ends it.
        errand, self.current = self.current, None
        if errand and run_until(errand.steps, time.perf_counter() + seconds):
            self._when_over()
        else:
            self.current = errand


def _in_background(work: Callable[[], T]) -> Future[T]:
    thread = ThreadPoolExecutor(1)
    future = thread.submit(work)
    thread.shutdown(wait=False)
    return future


def opening(source: str, then: Callable[[Pattern], None]) -> Errand:
    cancelled = Event()

    def steps() -> Iterator[None]:
        loading = _in_background(lambda: load(source))
        for _ in awaiting(loading):
            if cancelled.is_set():
                break
            yield
        if not cancelled.is_set():
            then(loading.result())

    return Errand(f"Opening {Path(source).name}", False, steps(), cancelled)


def storing(board: Board, path: Path, then: Callable[[], None]) -> Errand:
    saving.check_writable(path, saving.PATTERN_ENDINGS)
    cancelled = Event()

    def check() -> None:
        if cancelled.is_set():
            raise PatternError(f"Cancelled: nothing was saved to {path.name}.")

    def steps() -> Iterator[None]:
        make = yield from board.reading_pattern()
        writing = _in_background(lambda: saving.save(make(), path, check))
        yield from awaiting(writing)
        writing.result()
        then()

    return Errand(f"Saving {path.name}", True, steps(), cancelled)
