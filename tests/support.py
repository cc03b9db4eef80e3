"""What many tests need: boards as text, outside programs, the command line."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import Executor, Future
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from gol_gpu.cli.main import main

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
GOL_GPU = [sys.executable, "-m", "gol_gpu"]


def board(text):
    """Return the grid drawn in text: rows apart by white space, O for a live cell."""
    return np.array([[char == "O" for char in row] for row in text.split()], np.uint8)


def soup(width, height, seed=0, density=0.4):
    return (np.random.default_rng(seed).random((height, width)) < density).astype(np.uint8)


def live(grid):
    """Return the set of x, y of a grid's live cells."""
    return {(int(x), int(y)) for y, x in np.argwhere(grid)}


def same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def require(*programs, find=shutil.which):
    """Skip without these programs, except in CI, where nothing may be skipped."""
    if missing := [program for program in programs if not find(program)]:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"needs {', '.join(missing)}")


def gol_gpu(*args, env=None, **options):
    """Run the command in a process of its own."""
    command = [*GOL_GPU, *map(str, args)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=300, env=os.environ | (env or {}), **options
    )


def call(*args, **options):
    """Run the command in this process."""
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False, **options)


def refusal(result):
    """Return the message of a command that must have failed with status 1 and one line."""
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    assert result.stderr.count("\n") == 1, result.stderr
    return result.stderr


class OnTheSpot(Executor):
    """A worker that does each job as it is handed over."""

    def __init__(self, priority):
        pass

    def submit(self, work, *args):
        future = Future()
        try:
            future.set_result(work(*args))
        except Exception as error:
            future.set_exception(error)
        return future


def stamp(workspace, key, x, y):
    workspace.tools.pick(key)
    workspace.tools.press((x, y))
    workspace.escape()


def settle(workspace, each_time=lambda: None):
    """Let a paused workspace finish its replay, and its detector all that it has to do."""
    deadline = time.monotonic() + 120
    while True:
        workspace.update(0, 1)
        each_time()
        if not (workspace.detection.busy or workspace.playback.progress is not None):
            return
        assert time.monotonic() < deadline
