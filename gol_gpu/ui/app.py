"""The frame loop."""

import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

from imgui_bundle import imgui

from gol_gpu.analysis.worker import stop_workers
from gol_gpu.core.errors import GolError
from gol_gpu.engines.registry import engine_factory
from gol_gpu.formats.saving import save_or_rescue
from gol_gpu.ui.interface import Interface, create_imgui, destroy_imgui
from gol_gpu.ui.window import Window
from gol_gpu.workspace.environment import Clipboard, Environment
from gol_gpu.workspace.files.autosave import autosave_folder
from gol_gpu.workspace.settings import load_settings, save_settings, settings_path
from gol_gpu.workspace.start import Start
from gol_gpu.workspace.workspace import SIMULATION_SHARE, Workspace

# Frames go on this long after the last event, for tooltips to appear and queued input to drain.
_AFTERGLOW_SECONDS = 0.7
# At rest the loop wakes this often, for signals and for a message that has had its time.
_DOZE_SECONDS = 0.25


class _App:
    def __init__(self, window: Window, start: Start, engine: str) -> None:
        self._window = window
        settings, complaint = load_settings(settings_path())
        self._stored = replace(settings)
        clipboard = Clipboard(window.paste, imgui.set_clipboard_text)
        new_engine = engine_factory(engine, lambda: window.gpu)
        self.workspace = Workspace(
            start, settings, Environment(new_engine, window.gpu, clipboard, autosave_folder())
        )
        self._interface = Interface(self.workspace, window.gpu)
        if complaint:
            self.workspace.tell(complaint, is_error=True)

    def run(self) -> None:
        window, workspace = self._window, self.workspace
        last = time.perf_counter()
        while not (workspace.quitting or window.closing):
            window.set_fullscreen(workspace.fullscreen)
            window.take_events(0)
            if not self._lively():
                self._doze()
                last = time.perf_counter() - window.frame_seconds
            now = time.perf_counter()
            self._frame(now - last)
            last = now
            # Where the driver does not wait for the display, do not draw frames that nobody sees.
            time.sleep(max(0.0, now + 0.9 * window.frame_seconds - time.perf_counter()))
        self._interface.sharing.stop()
        # Let a step that was asked for just before quitting arrive.
        workspace.playback.pause()
        workspace.playback.update(0, budget=2, held=workspace.files.current is not None)
        if workspace.playback.progress is not None:
            print(f"Quit during a replay, at generation {workspace.board.generation}.", file=sys.stderr)

    def _lively(self) -> bool:
        touched = time.perf_counter() - self._window.touched_at < _AFTERGLOW_SECONDS
        return touched or self.workspace.restless or self._interface.restless

    def _doze(self) -> None:
        """Wait, without drawing, until there is something new to show."""
        workspace = self.workspace
        message, known = workspace.message, workspace.detection.revision
        while not (self._lively() or workspace.quitting or self._window.closing):
            started = time.perf_counter()
            self._window.take_events(
                self._window.frame_seconds if workspace.detection.busy else _DOZE_SECONDS
            )
            workspace.look_out()
            workspace.keep_house(time.perf_counter() - started)
            if workspace.message is not message or workspace.detection.revision != known:
                self._interface.stir()
                return

    def _frame(self, seconds: float) -> None:
        window, workspace = self._window, self.workspace
        budget = SIMULATION_SHARE * window.frame_seconds
        if window.dropped:
            with workspace.reporting():
                workspace.open(window.dropped[0])
            window.dropped.clear()
        if not window.visible:
            workspace.update(seconds, budget)
            return
        imgui.backends.glfw_new_frame()
        self._interface.frame(window.screen, window.content_scale, seconds, budget, window.pointer_trail)
        window.present()
        if not imgui.is_any_item_active():
            with workspace.reporting():
                self.store_settings()

    def store_settings(self) -> None:
        if self.workspace.settings != self._stored:
            self._stored = replace(self.workspace.settings)
            save_settings(self._stored, settings_path())

    def store_all(self, output: Path | None) -> None:
        for store in (self.workspace.files.end, self.workspace.leave, self.store_settings):
            try:
                store()
            except GolError as error:
                print(error, file=sys.stderr)
        if output:
            save_or_rescue(self.workspace.board.to_pattern(), output)


def show(start: Start, engine: str, paused: bool, fullscreen: bool, output: Path | None) -> None:
    """Run the window until it is closed, then save the board to `output`."""
    window = Window()
    create_imgui()
    window.connect_imgui()
    try:
        app = _App(window, start, engine)
        workspace = app.workspace
        workspace.fullscreen, workspace.path = fullscreen, output
        if not paused:
            workspace.playback.play()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(workspace, "quitting", True))
        try:
            app.run()
        finally:
            window.hide()
            app.store_all(output)
    finally:
        stop_workers()
        imgui.backends.glfw_shutdown()
        destroy_imgui()
        window.close()
