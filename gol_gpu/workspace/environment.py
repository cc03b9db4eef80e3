"""All that a workspace needs from the program around it. Tests supply their own."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from gol_gpu.analysis.worker import Priority, start_worker
from gol_gpu.core.clock import REAL_TIME, Clock
from gol_gpu.engines.base import EngineFactory
from gol_gpu.gl import Gpu


@dataclass(frozen=True)
class Clipboard:
    get: Callable[[], str]
    set: Callable[[str], None]


@dataclass(frozen=True)
class Environment:
    new_engine: EngineFactory
    gpu: Gpu
    """Screenshots and films are drawn on this."""
    clipboard: Clipboard
    autosave_folder: Path
    clock: Clock = REAL_TIME
    start_worker: Callable[[Priority], Executor] = start_worker
