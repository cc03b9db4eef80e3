"""Making a picture or a film in short turns, so that a window can go on drawing between them."""

import hashlib
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple, TypeVar

from PIL import Image

from gol_gpu.analysis.census import survey_of
from gol_gpu.analysis.excerpt import SECTOR_SIDE, Excerpt
from gol_gpu.board import Board
from gol_gpu.core.cells import Rect
from gol_gpu.core.clock import REAL_TIME, Deadline
from gol_gpu.core.errors import BoardError
from gol_gpu.export.encoders import ENCODERS
from gol_gpu.export.options import ExportOptions
from gol_gpu.formats.saving import replacing
from gol_gpu.gl import Gpu, Target
from gol_gpu.render.board import BoardRenderer, DrawOptions
from gol_gpu.render.camera import Camera

T = TypeVar("T")
Travel = Callable[[int, Deadline], object]
"""Takes the board towards a generation, until a time of `time.perf_counter`."""

LOOP_SEARCH = 1000
_LOOP_MOST_CELLS = 1 << 22
_TURN_SECONDS = 0.01
_WARMING_FRAMES = 48
# Time for shapes that the detector does not know yet.
_FIRST_SURVEY_SECONDS, _SURVEY_SECONDS = 2.0, 0.05


class Progress(NamedTuple):
    """`total` is 0 while a loop's period is being looked for."""

    frames: int
    total: int


def film(
    gpu: Gpu, board: Board, rect: Rect, shot: ExportOptions, travel: Travel
) -> Generator[Progress, None, None]:
    """Write a rectangle of the board from the present generation on. Closed early, it writes nothing."""
    shot.check()

    def reach(goal: int, progress: Progress) -> Iterator[Progress]:
        while board.generation < goal:
            travel(goal, Deadline(_TURN_SECONDS, REAL_TIME))
            yield progress

    camera = Camera(board.topology, shot.size_for(rect))
    camera.frame(rect)
    period = (yield from _period(board, rect, reach)) if shot.loop else None
    total, fps = shot.timing(camera.screen, period)
    look = DrawOptions(shot.theme, shot.heat, echo=0.0, seam=0.0)
    if shot.is_film:
        # A gradient would come out in bands, and cost most of the file.
        look = replace(look, theme=replace(shot.theme, background=(shot.theme.background[0],) * 2))
    # A loop in heat colours first goes round unfilmed, to begin with the trails that it ends with.
    run_in = -(-_WARMING_FRAMES // total) * total if period and shot.heat else 0
    core, first = camera.surroundings(SECTOR_SIDE) if shot.colours else None, board.generation

    with ExitStack() as files, ExitStack() as cleanup:
        add = files.enter_context(ENCODERS[shot.ending](files.enter_context(replacing(shot.path)), fps))
        thread = cleanup.enter_context(ThreadPoolExecutor(1))
        target, renderer = Target(gpu, camera.screen), BoardRenderer(gpu)
        cleanup.callback(target.release)
        cleanup.callback(renderer.release)
        for frame in range(-run_in, total):
            progress, surveys = Progress(max(0, frame), total), []
            yield from reach(first + (frame + run_in) * shot.step, progress)
            if core and frame >= 0:
                seconds = _SURVEY_SECONDS if frame else _FIRST_SURVEY_SECONDS
                survey = thread.submit(survey_of, Excerpt.of(board, core), seconds)
                surveys.append((yield from _result(survey, progress)))
            # Only now, since a window may resize its board between turns.
            engine = board.engine
            renderer.draw(target.framebuffer, engine, camera, look, surveys)
            engine.wait()
            if frame >= 0:
                picture = Image.frombytes("RGB", camera.screen, target.read(), "raw", "RGBX", 0, -1)
                yield from _result(thread.submit(add, picture), progress)
        yield from _result(thread.submit(files.pop_all().close), Progress(total, total))


def _result(future: Future[T], progress: Progress) -> Generator[Progress, None, T]:
    while not wait([future], _TURN_SECONDS).done:
        yield progress
    return future.result()


def _period(
    board: Board, rect: Rect, reach: Callable[[int, Progress], Iterator[Progress]]
) -> Generator[Progress, None, int]:
    """Run on until a rectangle has gone through the same cycle twice, and return the length of that."""
    width, height = min(rect.width, board.topology.width), min(rect.height, board.topology.height)
    if width * height > _LOOP_MOST_CELLS and board.population > _LOOP_MOST_CELLS // 64:
        raise BoardError("this is too large a part of the board to loop; choose the part that repeats")
    marks: list[bytes] = []
    for _ in range(2 * LOOP_SEARCH + 1):
        cells = board.cells_within(rect._replace(width=width, height=height))
        if not cells.population:
            raise BoardError(
                f"there is nothing to loop: by generation {board.generation:,} all has died or flown away"
            )
        parts = [
            repr(cells.origin).encode(),
            *(repr((p.x, p.y)).encode() + p.bits.tobytes() for p in cells.pieces),
        ]
        marks.append(hashlib.sha256(b"".join(parts)).digest())
        for period in (n for n in range(1, (len(marks) + 1) // 2) if marks[-1 - n] == marks[-1]):
            if marks[-1 - period :] == marks[-1 - 2 * period : -period]:
                return period
        yield from reach(board.generation + 1, Progress(0, 0))
    raise BoardError(f"what is in view does not repeat within {LOOP_SEARCH:,} generations, so it cannot loop")
