"""The body of an RLE file, such as `bo$2bo$3o`, to and from cells. Both ways work on arrays, in chunks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gol_gpu.life.cells import Cells, Integers, pieces_of_runs
from gol_gpu.life.errors import PatternError
from gol_gpu.life.limits import SIZE_LIMIT, fits_a_board

_CHUNK = 1 << 18
_MAX_DIGITS = 12
_TAG = re.compile(rb"\D")
_ZERO, _ROW_END = ord("0"), ord("$")
# Tokens start within this many columns, so that no line passes the format's 70.
_LINE = 64


@dataclass
class _Cursor:
    x: int = 0
    y: int = 0


def _tokens(chunk: NDArray[np.uint8]) -> tuple[Integers, NDArray[np.uint8]]:
    """Return the count and the tag of each token in a chunk that ends with a tag."""
    ends = np.flatnonzero(chunk - _ZERO > 9)
    digits = np.diff(ends, prepend=-1) - 1
    if digits.max() > _MAX_DIGITS:
        raise PatternError(f"a count has {digits.max():,} digits: {SIZE_LIMIT}")
    counts = np.zeros(len(ends), np.int64)
    for place in range(digits.max()):
        which = np.flatnonzero(digits > place)
        counts[which] += (chunk[ends[which] - place - 1] - _ZERO) * np.int64(10**place)
    return np.maximum(counts, 1), chunk[ends]


def _live_runs(body: bytes, live: str, cursor: _Cursor) -> Iterator[tuple[Integers, Integers, Integers]]:
    """Yield x, y and length of the runs of live cells, a chunk at a time, and move the cursor along."""
    is_live = np.zeros(256, bool)
    is_live[list(live.encode())] = True
    start = 0
    while start < len(body):
        tag = _TAG.search(body, start + _CHUNK)
        stop = tag.end() if tag else len(body)
        counts, tags = _tokens(np.frombuffer(body, np.uint8, stop - start, start))
        row_end = tags == _ROW_END
        y = cursor.y + np.cumsum(counts * row_end)
        along = cursor.x + np.cumsum(counts * ~row_end)
        x = along - np.maximum.accumulate(along * row_end)
        cursor.x, cursor.y, start = int(x[-1]), int(y[-1]), stop
        if max(cursor.x, cursor.y) > 1 << 60:
            raise PatternError(f"the counts add up to no possible size: {SIZE_LIMIT}")
        if len(alive := np.flatnonzero(is_live[tags])):
            yield x[alive] - counts[alive], y[alive], counts[alive]


def decode(body: bytes, live: str) -> tuple[Cells, int]:
    """Return the cells of a body that has no spaces and ends with a tag, and how many rows it spans.

    The tags in `live` are live cells, `$` ends a row, and all others are dead cells.
    """
    # Measured first, so that a pattern past the limit is refused before anything is built.
    cursor = _Cursor()
    boxes = [(x.min(), y[0], (x + n).max(), y[-1] + 1) for x, y, n in _live_runs(body, live, cursor)]
    if boxes:
        width, height = map(int, np.max(boxes, axis=0)[2:] - np.min(boxes, axis=0)[:2])
        if not fits_a_board(width, height):
            raise PatternError(f"the pattern is {width}x{height}, too large for any board: {SIZE_LIMIT}")
    runs = _live_runs(body, live, _Cursor())
    return Cells(piece for x, y, n in runs for piece in pieces_of_runs(x, y, n)), cursor.y + 1


def encode(cells: Cells) -> Iterator[bytes]:
    """Yield the body, with its closing `!`, in lines of at most 70 characters."""
    row = column = written = 0
    for left, top, grid in cells.bands():
        ys, xs = np.nonzero(np.diff(np.pad(grid, ((0, 0), (1, 1))).view(bool), axis=1))
        if not len(ys):
            continue
        y, start, stop = ys[::2] + top, xs[::2] + left, xs[1::2] + left
        down = np.diff(y, prepend=row)
        gap = start - np.where(down, 0, np.concatenate([[column], stop[:-1]]))
        row, column = int(y[-1]), int(stop[-1])
        counts = np.stack([down, gap, stop - start], axis=1).ravel()
        tags = np.tile(np.frombuffer(b"$bo", np.uint8), len(y))
        text, written = _spell(counts[counts > 0], tags[counts > 0], written)
        yield text
    yield b"!\n"


def _spell(counts: Integers, tags: NDArray[np.uint8], written: int) -> tuple[bytes, int]:
    """Return tokens as text, and the number of characters so far, line breaks aside."""
    digits = np.searchsorted([2, *(10**place for place in range(1, _MAX_DIGITS))], counts, side="right")
    ends = written + np.cumsum(digits + 1)
    breaks = np.diff(ends // _LINE, prepend=written // _LINE)
    at = np.cumsum(digits + 1 + breaks) - breaks - 1
    text = np.full(at[-1] + breaks[-1] + 1, ord("\n"), np.uint8)
    text[at] = tags
    for place in range(digits.max()):
        which = np.flatnonzero(digits > place)
        text[at[which] - place - 1] = _ZERO + counts[which] // 10**place % 10
    return text.tobytes(), int(ends[-1])
