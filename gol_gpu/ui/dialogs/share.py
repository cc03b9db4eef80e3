"""The Share dialog, and the screenshots and films that are made between frames."""

import time
from collections.abc import Generator
from pathlib import Path

import platformdirs
from imgui_bundle import imgui

from gol_gpu.analysis.bounds import finding_future_bounds
from gol_gpu.core.cells import Rect
from gol_gpu.core.clock import REAL_TIME
from gol_gpu.core.errors import BoardError, GolError
from gol_gpu.core.tasks import complete
from gol_gpu.export.filming import Progress, film
from gol_gpu.export.options import FIT_MARGIN, LOOP_FRAMING, USUAL_FPS, USUAL_FRAMES, ExportOptions
from gol_gpu.formats.saving import check_writable, make_folder, unused
from gol_gpu.formats.table import TABLE_ENDINGS, save_populations
from gol_gpu.ui.dialogs.file_form import FileForm
from gol_gpu.ui.widgets.controls import (
    button,
    choices,
    column_width,
    label,
    printable,
    strong,
    theme_of,
    whole_number,
)
from gol_gpu.ui.widgets.style import px
from gol_gpu.workspace.workspace import Dialog, Workspace

_FORMATS = {"GIF": ".gif", "WebP": ".webp", "MP4": ".mp4", "PNG": ".png", "Graph as CSV": ".csv"}
_AREAS = ["View", "Selection", "Live cells", "Whole board"]
_WORK_SECONDS = 0.02


class Sharing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._form = workspace, FileForm(workspace)
        self._format, self._area, self._loop = "GIF", "View", False
        self._numbers = dict.fromkeys(["Width", "Height", "Frames", "Step", "Frames a second"], "")
        self._job: Generator[Progress, None, None] | None = None
        self._progress, self._path = Progress(0, 0), Path()
        # Where a film began. The board goes back there afterwards.
        self._home: tuple[object, int] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def begin(self) -> None:
        self._area = "Selection" if self._workspace.tools.selection else "View"
        self._form.begin(self._form.folder, unused(self._form.folder / f"life{_FORMATS[self._format]}").name)

    def show(self) -> None:
        workspace, form = self._workspace, self._form
        if self._home:
            frames, total = self._progress
            label(f"Frame {frames:,} of {total:,}" if total else "Looking for the period…")
            imgui.progress_bar(frames / max(1, total), (-px(96), 0), "")
            imgui.same_line()
            if button(workspace, "Cancel", (px(90), 0)):
                self.stop()
            return
        if chosen := choices(workspace, list(_FORMATS), self._format, len(_FORMATS)):
            self._format, form.name = chosen, (form.name.rpartition(".")[0] or "life") + _FORMATS[chosen]
        elif typed := [name for name, ending in _FORMATS.items() if form.name.lower().endswith(ending)]:
            self._format = typed[0]
        if _FORMATS[self._format] in TABLE_ENDINGS:
            label("The population at each generation that the graph has a point for.", wrap=0, muted=True)
        else:
            self._area = choices(workspace, _AREAS, self._area, len(_AREAS)) or self._area
            self._options(is_film=self._format != "PNG")
        imgui.separator()
        form.show("Save", self._start, height=96)

    def _options(self, is_film: bool) -> None:
        hints = ["auto", "auto", "one period" if self._loop else str(USUAL_FRAMES), "1 generation"]
        hints.append("auto" if self._loop else str(USUAL_FPS))
        names, width = list(self._numbers)[: None if is_film else 2], column_width(len(self._numbers))
        places = [imgui.get_cursor_pos_x() + index * (width + px(6)) for index in range(len(names))]
        for index, name in enumerate(names):
            if index:
                imgui.same_line(places[index])
            strong(name.upper(), 12, muted=True)
        for index, name in enumerate(names):
            if index:
                imgui.same_line(places[index])
            imgui.set_next_item_width(width)
            self._numbers[name] = imgui.input_text_with_hint(f"##{name}", hints[index], self._numbers[name])[
                1
            ]
        if is_film:
            self._loop = imgui.checkbox("Loop over exactly one period", self._loop)[1]

    def _start(self, path: Path) -> None:
        workspace, board = self._workspace, self._workspace.board
        if not path.suffix:
            path = unused(path.with_suffix(_FORMATS[self._format]))
        if path.suffix.lower() in TABLE_ENDINGS:
            check_writable(path, TABLE_ENDINGS)
            save_populations(path, workspace.timeline.populations())
            workspace.dialog = None
            return workspace.tell(f"Saved {path}")
        width, height, frames, step, fps = (
            whole_number(text) if text.strip() else None for text in self._numbers.values()
        )
        is_film, step = path.suffix.lower() != ".png", 1 if step is None else step
        workspace.playback.halt()
        rect = self._rect(is_film * (0 if self._loop else ((frames or USUAL_FRAMES) - 1) * step))
        if width or height:
            width = width or 2 * max(1, round((height or 0) * rect.width / rect.height / 2))
            height = height or 2 * max(1, round(width * rect.height / rect.width / 2))
        size = (width, height) if width and height else None
        shot = self._shot(path, size, frames if is_film else None, step, fps, self._loop and is_film)
        shot.check()
        self.stop()
        self._job, self._path = film(workspace.gpu, board, rect, shot, workspace.timeline.seek), path
        self._home, self._progress = (workspace.timeline.root, board.generation), Progress(0, 1)

    def _shot(
        self,
        path: Path,
        size: tuple[int, int] | None,
        frames: int | None = None,
        step: int = 1,
        fps: float | None = None,
        loop: bool = False,
    ) -> ExportOptions:
        settings = self._workspace.settings
        colours = settings.detect and settings.colours
        return ExportOptions(
            path, size, theme_of(self._workspace), settings.heat, colours, frames, step, fps, loop
        )

    def _rect(self, generations: int) -> Rect:
        workspace, board = self._workspace, self._workspace.board
        if self._area == "Selection":
            if not workspace.tools.selection:
                raise BoardError("Nothing is selected. Drag a rectangle with the select tool first.")
            return workspace.tools.selection
        if self._area == "Live cells":
            return complete(
                finding_future_bounds(board, min(max(generations, LOOP_FRAMING), 10_000), REAL_TIME)
            ).grown(FIT_MARGIN)
        return workspace.camera.visible() if self._area == "View" else board.topology.bounds

    def update(self) -> None:
        """Work on a screenshot or a film for part of a frame."""
        workspace = self._workspace
        if self._home and (
            workspace.dialog is not Dialog.SHARE or workspace.timeline.root is not self._home[0]
        ):
            self.stop()
        try:
            if workspace.wants_screenshot and not self._job:
                workspace.wants_screenshot = False
                self._begin_screenshot()
            deadline = time.perf_counter() + _WORK_SECONDS
            while self._job and time.perf_counter() < deadline:
                if progress := next(self._job, None):
                    self._progress = progress
                else:
                    workspace.dialog = None if self._home else workspace.dialog
                    self.stop()
                    workspace.tell(f"Saved {self._path}")
        except GolError as error:
            if self._home:
                self._form.complaint = printable(str(error))
            else:
                workspace.tell(str(error), is_error=True)
            self.stop()

    def _begin_screenshot(self) -> None:
        workspace, folder = self._workspace, platformdirs.user_pictures_path()
        make_folder(folder)
        rect, scale = workspace.camera.visible(), workspace.camera.scale
        size = max(1, round(rect.width * scale)), max(1, round(rect.height * scale))
        self._path = unused(folder / f"life-{time.strftime('%Y%m%d-%H%M%S')}.png")
        self._job = film(
            workspace.gpu, workspace.board, rect, self._shot(self._path, size), workspace.timeline.seek
        )

    def stop(self) -> None:
        """End what is under way. An unfinished file is not written."""
        job, home, self._job, self._home = self._job, self._home, None, None
        if job:
            job.close()
        if home and home[0] is self._workspace.timeline.root:
            self._workspace.playback.go_to(home[1])
