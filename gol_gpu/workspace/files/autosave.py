"""Keeping the window's board on the disk unasked. Each launch, and each edited run, has its own file."""

import secrets
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import platformdirs

from gol_gpu.core.errors import PatternError
from gol_gpu.core.slices import awaiting, run_until
from gol_gpu.formats import saving
from gol_gpu.pattern import Pattern
from gol_gpu.workspace.history.timeline import Timeline

_KEPT_FILES, _KEPT_BYTES = 10, 1 << 30
# A save is due this long after an edit, and not before this many times what the last one took.
_DELAY_SECONDS, _THRIFT = 5.0, 20
_SLICE_SECONDS = 0.004
# RLE takes up to this many bytes for a live cell of a sparse board, and is slow for many.
_RLE_BYTES_A_CELL, _RLE_MOST_CELLS = 8, 4_000_000


def autosave_folder() -> Path:
    return platformdirs.user_data_path("gol-gpu", appauthor=False) / "autosaves"


def autosaves(folder: Path) -> list[Path]:
    """Return the boards in a folder of autosaves, the newest first."""
    found = []
    with suppress(OSError):
        for path in folder.glob("board-*"):
            with suppress(OSError):
                found.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(found, reverse=True) if path.suffix in (".rle", ".pbm")]


def newest_autosave(folder: Path) -> Path:
    if not (found := autosaves(folder)):
        raise PatternError(f"there is no board to resume in {folder}; the window saves one when it quits")
    return found[0]


def _new_stem() -> str:
    return f"board-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"


class Autosave:
    def __init__(self, timeline: Timeline, folder: Path) -> None:
        self._timeline, self.folder = timeline, folder
        self.earlier = next(iter(autosaves(folder)), None)
        """The board that the last launch left."""
        self.edited = False
        self._stem = _new_stem()
        self._saved_edits, self._saved_revision = self._edits, -1
        self._delay, self._waited, self._began = _DELAY_SECONDS, 0.0, 0.0
        self._reading: Iterator[None] | None = None
        self._writing: Future[None] | None = None
        self._thread = ThreadPoolExecutor(1)

    @property
    def _edits(self) -> object:
        return self._timeline.undoable

    @property
    def holds_the_board(self) -> bool:
        """Whether a large board is being read over several frames, and should not move on meanwhile."""
        return self._reading is not None

    def update(self, seconds: float) -> None:
        """Let `seconds` pass, and work for a small part of a frame. A failed save is tried again later."""
        if self._writing and self._writing.done():
            self._delay = max(_DELAY_SECONDS, _THRIFT * (time.perf_counter() - self._began))
            self._collect()
        if self._edits is not self._saved_edits:
            self.edited, self._waited = True, self._waited + seconds
            if self._waited >= self._delay and not (self._reading or self._writing):
                self._reading = self._read()
        if self._reading and run_until(self._reading, time.perf_counter() + _SLICE_SECONDS):
            self._reading = None

    def give_way(self) -> Iterator[None]:
        """Yield until no copy of the board is held. Until the next `update`, none is made."""
        self._reading = None
        if self._writing:
            yield from awaiting(self._writing)

    def finish(self, even_if_unedited: bool) -> None:
        """Save the board as it is now, and wait for that."""
        with suppress(PatternError):
            self._collect()
        wanted = self.edited or self._edits is not self._saved_edits or even_if_unedited
        if wanted and (self._edits, self._timeline.board.revision) != (
            self._saved_edits,
            self._saved_revision,
        ):
            deque(self._read(), 0)
            self._collect()

    def set_aside(self) -> None:
        """Before a run is replaced: if it was edited, give it its file for good, and go on with another."""
        if self._timeline.edits_in_run > 1:
            self._reading = None
            self.finish(True)
            self._stem = _new_stem()

    def _collect(self) -> None:
        writing, self._writing = self._writing, None
        if writing and (error := writing.exception()):
            self._saved_edits, self._delay = object(), max(self._delay, 12 * _DELAY_SECONDS)
            raise PatternError(f"The board could not be autosaved: {error}")

    def _read(self) -> Iterator[None]:
        """Read the board a part at a time and hand it to the writing thread, unless it changes meanwhile."""
        board, self._waited, self._began = self._timeline.board, 0.0, time.perf_counter()
        edits, revision = self._edits, board.revision
        make = yield from board.reading_pattern()
        if board.revision == revision:
            self._saved_edits, self._saved_revision = edits, revision
            self._writing = self._thread.submit(lambda: self._write(make()))

    def _write(self, pattern: Pattern) -> None:
        width, height = pattern.torus or (0, 0)
        sparse = pattern.population <= min(_RLE_MOST_CELLS, width * height // 8 // _RLE_BYTES_A_CELL)
        path = self.folder / f"{self._stem}{'.rle' if sparse else '.pbm'}"
        saving.make_folder(self.folder)
        saving.save(pattern, path)
        older, total = [each for each in autosaves(self.folder) if each != path], 0
        for age, each in enumerate(older, 1):
            with suppress(OSError):
                total += each.stat().st_size
                if each.stem == self._stem or (age > 1 and (age >= _KEPT_FILES or total > _KEPT_BYTES)):
                    each.unlink()
