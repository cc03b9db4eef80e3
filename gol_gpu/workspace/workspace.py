"""`Workspace`: a board and all that a person is doing with it. Views read it each frame."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path

from pyglm import glm

from gol_gpu.analysis.bounds import live_bounds
from gol_gpu.analysis.seam import SeamWatch
from gol_gpu.analysis.survey import Survey
from gol_gpu.analysis.worker import Priority
from gol_gpu.board import Board
from gol_gpu.core.cells import Rect
from gol_gpu.core.clock import REAL_TIME
from gol_gpu.core.errors import BoardError, GolError
from gol_gpu.core.limits import board_size
from gol_gpu.core.soup import fresh_seed
from gol_gpu.formats.reading import parse
from gol_gpu.pattern import Pattern
from gol_gpu.render.camera import Camera
from gol_gpu.rules.base import Rule
from gol_gpu.workspace.detection.scheduler import DetectionScheduler
from gol_gpu.workspace.detection.tracker import ObjectTracker
from gol_gpu.workspace.editing.tools import Cell, Tool, Tools
from gol_gpu.workspace.environment import Environment
from gol_gpu.workspace.files import file_tasks
from gol_gpu.workspace.files.autosave import Autosave
from gol_gpu.workspace.history import edits
from gol_gpu.workspace.history.timeline import Timeline
from gol_gpu.workspace.opening_scene import DISPLAY
from gol_gpu.workspace.playback.playback import Playback
from gol_gpu.workspace.settings import Settings
from gol_gpu.workspace.start import Start
from gol_gpu.workspace.what_if.butterfly import Butterfly
from gol_gpu.workspace.what_if.look_ahead import LookAhead, Question

SIMULATION_SHARE = 0.65
"""The share of a frame that the simulation may use."""
# Cells of room around a fitted pattern.
_FIT_MARGIN = 12
_GLANCE_SECONDS = 15


class Dialog(Enum):
    HELP = "Keys and mouse"
    RULES = "The rules of Life"
    OPEN = "Open a pattern"
    SAVE = "Save the board"
    SHARE = "Share"


@dataclass
class Message:
    text: str
    is_error: bool
    seconds_left: float


class Workspace:
    def __init__(self, start: Start, settings: Settings, environment: Environment) -> None:
        self.settings, self.clipboard, self.gpu = settings, environment.clipboard, environment.gpu
        self.message: Message | None = None
        self.dialog: Dialog | None = None
        self.panels_shown, self.fullscreen, self.quitting = True, False, False
        self.path: Path | None = None
        """Where this run was last saved."""
        self.frame_seconds = 0.0
        self.board = Board(environment.new_engine, start.topology)
        self.timeline = Timeline(self.board, edits.restart("start", start), environment.clock)
        self.playback = Playback(self.timeline, settings, self.tell)
        self.camera = Camera(start.topology, (1280, 720))
        self.detection = DetectionScheduler(self.timeline, self.camera, environment)
        self.tracker = ObjectTracker(self.board, self.camera, self.detection)
        self.detector_failure: str | None = None
        self.tools = Tools(self.board, self.edit, self.detection.note_stamp, self.fork)
        self.look_ahead = LookAhead(self.board, partial(environment.start_worker, Priority.NORMAL))
        self.butterfly: Butterfly | None = None
        self.autosave = Autosave(self.timeline, environment.autosave_folder)
        self.files = file_tasks.FileTasks(self.autosave, self._close_file_dialog)
        self.offers_resume = start.is_scene and self.autosave.earlier is not None
        self.wants_screenshot = False
        self.pointed: Cell | None = None
        """The cell under the pointer, not wrapped."""
        self._aim: Cell | None = None
        self.view_lags = False
        """Set by a view that needs the board to stay as it is for another frame."""
        self._seam = (self.timeline.root, SeamWatch(self.board)) if start.is_unbounded else None
        self._start, self._rule, self._played = start, start.rule, 0.0

    @property
    def restless(self) -> bool:
        """Whether the picture changes even if nobody touches anything."""
        return self.playback.busy or self.camera.moving or self._held or self.look_ahead.busy

    @property
    def _held(self) -> bool:
        """Whether something needs the board to stay as it is for another frame."""
        lags = self.view_lags or bool(self.butterfly and self.butterfly.lags)
        return lags or self.autosave.holds_the_board or self.files.current is not None

    def update(self, seconds: float, budget: float) -> None:
        """Let `seconds` pass, working for about `budget` seconds at most."""
        self.frame_seconds = seconds
        self._played += seconds * self.playback.playing
        self.keep_house(seconds)
        self.files.update(budget)
        with self.reporting():
            try:
                self.playback.update(seconds, budget / 2 if self.butterfly else budget, self._held)
                if self.butterfly:
                    self.butterfly.update(time.perf_counter() + 2 * budget)
            except GolError:
                self.playback.pause()
                self.playback.halt()
                raise
        self.view_lags = False
        self._follow_board()
        self._watch_seam()
        self.look_out()
        self._look_ahead()
        if self.tracker.update():
            self.tell("The spaceship is gone.")
        self.camera.advance(seconds)

    def _look_ahead(self) -> None:
        brush, settings, question = self.tools.brush, self.settings, None
        if not settings.look_ahead:
            return self.look_ahead.close()
        # The last place holds while the pointer is on a panel, such as to change how far to look.
        self._aim = (self.pointed or self._aim) if brush else None
        if brush and self._aim:
            question = Question(brush.cells, brush.rect_at(self._aim), settings.look_ahead_generations)
        try:
            self.look_ahead.ask(question)
            self.look_ahead.update()
        except Exception as error:  # As with the detector, the board itself is sound.
            settings.look_ahead = False
            self.tell(f"Look ahead is off. {error}", is_error=True)

    def fork(self, cell: Cell) -> None:
        self._check_editable()
        self.playback.halt()
        self.butterfly, self.offers_resume = Butterfly(self.timeline, cell, REAL_TIME), False

    def keep(self, flipped: bool) -> None:
        """End the butterfly view with one of its two boards."""
        if self.butterfly:
            self.butterfly.close()
            dropped = (
                " The edits that lay ahead are gone; undo brings them back." * self.butterfly.dropped_edits
            )
            self.butterfly, generation = None, self.playback.goal
            self.tools.choose(Tool.DRAW)
            if not flipped:
                self.timeline.undo()
                self.playback.go_to(generation)
            self.tell(f"Kept the board {'with' if flipped else 'without'} the flip.{dropped}")

    def _watch_seam(self) -> None:
        if self._seam:
            run, watch = self._seam
            if run is not self.timeline.root:
                watch.restart()
            elif news := watch.warning():
                self.tell(news)
                self._seam = None

    def look_out(self) -> None:
        """Take the detector's answers and give it new work."""
        if not self.settings.detect or self.detector_failure:
            return self.detection.stop()
        try:
            self.detection.update(at_rest=not self.restless)
        except Exception as error:  # Whatever went wrong in there, the board itself is sound.
            self.detector_failure = f"The detector has stopped ({type(error).__name__}: {error})."
            self.tell(f"{self.detector_failure} The Census page can start it again.", is_error=True)
            self.detection.stop()

    @property
    def coloured(self) -> list[Survey]:
        """The structures to colour."""
        return (
            self.detection.surveys
            if self.settings.detect and self.settings.colours and not self.butterfly
            else []
        )

    def pan(self, pixels: glm.dvec2) -> None:
        self.tracker.stop_following()
        self.camera.pan(pixels)

    def keep_house(self, seconds: float) -> None:
        """Do what goes on even while no frames are drawn."""
        if not self.files.current:
            with self.reporting():
                self.autosave.update(seconds)
        if self.message:
            self.message.seconds_left -= seconds
            self.message = self.message if self.message.seconds_left > 0 else None

    def tell(self, text: str, is_error: bool = False) -> None:
        self.message = Message(text, is_error, 3 + len(text) / (10 if is_error else 16))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a refusal into a message."""
        try:
            yield
        except GolError as error:
            self.tell(str(error), is_error=True)

    def _check_editable(self) -> None:
        if self.butterfly or self.playback.progress is not None:
            self.tools.cancel()
            raise BoardError(
                "Keep one of the two boards first."
                if self.butterfly
                else f"Still on the way to generation {self.playback.goal:,}. Wait, or press Esc."
            )

    def edit(self, edit: edits.Edit, continues: edits.Edit | None = None) -> None:
        if edit.restarts:
            with self.reporting():
                self.autosave.set_aside()
        else:
            self._check_editable()
        self.playback.halt()
        self.timeline.record(edit, continues)
        self.offers_resume = False
        if edit.restarts:
            self.path = None
        self._follow_board(asked_for=True)

    def undo(self) -> None:
        self.playback.undo()
        self._follow_board(asked_for=True)
        self.tools.selection = None

    def redo(self) -> None:
        self.playback.redo()
        self._follow_board(asked_for=True)
        self.tools.selection = None

    def pause_for(self, dialog: Dialog) -> None:
        self.playback.pause()
        self.dialog = dialog

    def clear(self) -> None:
        self.edit(edits.restart("clearing", Start(self.board.topology, self.board.rule, density=0)))
        self.playback.pause()
        self.tell("Cleared the board. Undo brings it back.")

    def randomize(self) -> None:
        start = Start(
            self.board.topology, self.board.rule, density=self.settings.density / 100, seed=fresh_seed()
        )
        self.edit(edits.restart("random board", start))

    def resize(self, width: int, height: int) -> None:
        if board_size(width, height) != self._size:
            before = self.board.population
            self.edit(edits.resize(width, height))
            if lost := before - self.board.population:
                self.tell(f"{lost:,} live cells lay outside the new board. Undo brings them back.")

    def change_rule(self, text: str) -> None:
        if (rule := Rule.parse(text)) != self.board.rule:
            self.edit(edits.change_rule(rule))

    def open(self, source: str, news: str = "") -> None:
        """`news` is told afterwards, with the generation filled in."""

        def begin(pattern: Pattern) -> None:
            start = Start.of(pattern)
            self.edit(edits.restart("opening of a file", start))
            self._seam = (self.timeline.root, SeamWatch(self.board)) if start.is_unbounded else None
            self.playback.pause()
            self.fit()
            self.tell(news.format(self.board.generation) or f"Opened {pattern.name or Path(source).name}")

        self._begin_errand(file_tasks.opening(source, begin), Dialog.OPEN)

    def resume(self) -> None:
        if earlier := self.autosave.earlier:
            self.open(str(earlier), "Resumed your last board, at generation {:,}.")

    def save(self, path: Path) -> None:
        def note() -> None:
            self.path = path
            self.tell(f"Saved generation {self.board.generation:,} to {path}")

        self._begin_errand(file_tasks.storing(self.board, path, note), Dialog.SAVE)

    def _begin_errand(self, errand: file_tasks.Errand, dialog: Dialog) -> None:
        self.files.begin(errand)
        if self.files.current:
            self.tools.cancel()
            self.dialog = dialog

    def _close_file_dialog(self) -> None:
        if self.dialog in (Dialog.OPEN, Dialog.SAVE):
            self.dialog = None

    def leave(self) -> None:
        """Autosave the board, unless it was only glanced at and would come before one that is worth more."""
        used = self.playback.steered or self._played > _GLANCE_SECONDS
        self.autosave.finish(not self._start.is_scene and (used or not self.autosave.earlier))

    def copy(self) -> None:
        self.clipboard.set(self.tools.selection_as_rle())
        self.tell("Copied as RLE.")

    def cut(self) -> None:
        self.copy()
        self.tools.delete("cut")

    def paste(self) -> None:
        try:
            self.tools.take_pattern(parse(self.clipboard.get()))
        except GolError as error:
            raise type(error)(f"Cannot paste the clipboard: {error}") from None
        self._check_brush()

    def pick(self, key: str) -> None:
        self.tools.pick(key)
        self._check_brush()

    def _check_brush(self) -> None:
        if (brush := self.tools.brush) and brush.rule != self.board.rule:
            self.tell(f"This pattern is meant for {brush.rule}, and the board runs {self.board.rule}.")

    def escape(self) -> None:
        if self.files.current:
            self.files.current.cancelled.set()
        elif self.dialog:
            self.dialog = None
        elif self.playback.progress is not None:
            self.playback.cancel()
        elif self.butterfly:
            self.keep(flipped=False)
        elif self.tools.brush or self.tools.tool is Tool.BUTTERFLY:
            self.tools.choose(Tool.DRAW)
        elif self.tools.selection:
            self.tools.cancel()
            self.tools.selection = None
        elif self.tracker.followed:
            self.tracker.stop_following()
        else:
            self.fullscreen = False

    def fit(self) -> None:
        self.tracker.stop_following()
        bounds = live_bounds(self.board).grown(_FIT_MARGIN)
        whole = bounds.width >= self.board.topology.width and bounds.height >= self.board.topology.height
        self.camera.fit(Rect(0, 0, *self._size) if whole else bounds)

    def show_whole_board(self) -> None:
        self.tracker.stop_following()
        self.camera.fit(Rect(0, 0, *self._size))

    def show_opening_view(self) -> None:
        if (
            self._start.is_scene
            and DISPLAY.width < self.board.topology.width
            and DISPLAY.height < self.board.topology.height
        ):
            x, y = DISPLAY.x + self.board.topology.width // 2, DISPLAY.y + self.board.topology.height // 2
            self.camera.fit(DISPLAY._replace(x=x, y=y))
        else:
            self.fit()
        self.camera.advance(math.inf)

    @property
    def _size(self) -> tuple[int, int]:
        return self.board.topology.size

    def _follow_board(self, asked_for: bool = False) -> None:
        """Catch up with a change of size or rule, which an edit, an undo or a rewind may bring."""
        if not asked_for and (self.camera.topology.size, self._rule) != (self._size, self.board.rule):
            self.tell(
                "At this point in the run the board is {}×{}, with rule {}.".format(
                    *self._size, self.board.rule
                )
            )
        self._rule = self.board.rule
        if self.camera.topology.size != self._size:
            self.camera.change_board(self.board.topology)
            self.tools.selection = None
            self.tools.cancel()
        if self.butterfly and not self.butterfly.holds:
            self.butterfly.close()
            self.butterfly = None
