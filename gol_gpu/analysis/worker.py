"""The detector in a process of its own, where it cannot hold up a frame. The window sends it jobs."""

import importlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from gol_gpu.analysis.appearances import Appearances
from gol_gpu.analysis.detector import detector_for
from gol_gpu.analysis.excerpt import Excerpt
from gol_gpu.analysis.species import Species
from gol_gpu.analysis.survey import Survey
from gol_gpu.engines.base import Snapshot
from gol_gpu.rules.families import LIFE
from gol_gpu.rules.reference import next_generation

_SAMPLES = 64
_MAX_SKIPPED = 8


@dataclass(frozen=True)
class Job:
    seconds: float  # The time to spend on unknown shapes.
    in_full: bool = True  # If False, only samples of each species come back, so that the report stays small.
    run: int | None = None  # Appearances are counted over the jobs that share this number.
    edits: int = 0
    reset: bool = False


@dataclass(frozen=True)
class Report:
    survey: Survey
    counts: Counter[Species]
    appeared: Counter[Species] | None
    generations: int  # How many generations were surveyed for it.


@dataclass
class _Run:
    appearances: Appearances = field(default_factory=Appearances)
    last: Excerpt | None = None


@lru_cache(maxsize=1)
def _run(number: int) -> _Run:
    return _Run()


def examine(excerpt: Excerpt, job: Job) -> Report:
    detector, appeared = detector_for(excerpt.rule), None
    surveys = [detector.survey(excerpt, job.seconds)]
    if job.run is not None:
        run = _run(job.run)
        if job.reset:
            run.appearances.reset()
        elif job.in_full and run.last:
            surveys[:0] = [detector.survey(skipped, 0) for skipped in _between(run.last, excerpt)]
        for survey in surveys:
            run.appearances.note(survey, job.edits)
        run.last, appeared = excerpt, run.appearances.counts and +run.appearances.counts
    newest = surveys[-1]
    survey = newest if job.in_full else newest.samples(_SAMPLES)
    return Report(survey, newest.counts(), appeared, len(surveys))


def _between(first: Excerpt, last: Excerpt) -> list[Excerpt]:
    """Return the generations between two excerpts of a whole board, if they are few and had no edit."""
    if not 1 < last.generation - first.generation <= _MAX_SKIPPED + 1:
        return []
    topology, excerpts = first.topology, []
    grid = first.snapshots[0].grid(topology.bounds)
    for generation in range(first.generation + 1, last.generation + 1):
        grid = next_generation(grid, first.rule, topology)
        excerpts.append(replace(first, generation=generation, snapshots=[Snapshot.of_grid(grid)]))
    return excerpts[:-1] if np.array_equal(grid, last.snapshots[0].grid(topology.bounds)) else []


class Priority(Enum):
    """An idle worker runs only on processor time that nothing else wants."""

    NORMAL = auto()
    IDLE_ONCE_STARTED = auto()
    IDLE = auto()


def start_worker(priority: Priority) -> Executor:
    others = set(multiprocessing.active_children())
    # A forked process would share the window's OpenGL state.
    worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _initialise, (priority,))
    if priority is Priority.IDLE:
        # The first job starts the process, whose imports alone would cost the window frames.
        worker.submit(int)
        for child in set(multiprocessing.active_children()) - others:
            if child.pid:
                _lower_priority(child.pid)
    return worker


def _initialise(priority: Priority) -> None:
    # Ctrl+C in a terminal reaches every process, and is the window's to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    importlib.import_module("scipy.sparse.csgraph")
    detector_for(LIFE)
    if priority is Priority.IDLE_ONCE_STARTED:
        _lower_priority(os.getpid())


def _lower_priority(process: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process, 19)
            if sys.platform == "linux":
                # Otherwise a software renderer's threads would avoid this core as busy.
                os.sched_setscheduler(process, os.SCHED_IDLE, os.sched_param(0))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def stop_workers() -> None:
    """End the workers without waiting for the jobs that they are on."""
    for child in multiprocessing.active_children():
        child.terminate()
