"""The operating system's window, with its OpenGL context, events and clipboard."""

import ctypes
import math
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import glfw
import webencodings
from imgui_bundle import imgui
from moderngl_window.context.glfw.window import Window as GlfwWindow

from gol_gpu.core.errors import GraphicsError
from gol_gpu.gl import OPENGL_REMEDY, Gpu, prepare_driver

_SIZE, _MIN_SIZE = (1280, 720), (800, 480)
_NO_DISPLAY = (
    "there is no display to open a window on ({}); start it from a desktop"
    + (" with X11 or XWayland" if sys.platform == "linux" else "")
    + ", or use `gol-gpu run` and `gol-gpu render`, which need none"
)


def _open() -> GlfwWindow:
    prepare_driver()
    causes: list[str] = []
    glfw.set_error_callback(lambda code, cause: causes.append(os.fsdecode(cause).strip()))
    if not glfw.init():
        raise GraphicsError(_NO_DISPLAY.format("; ".join(causes)))
    causes.clear()
    try:
        return GlfwWindow(title="gol-gpu", size=_SIZE, gl_version=(3, 3), vsync=True, samples=0)
    except Exception as error:  # The window raises ValueError, and glcontext a plain Exception.
        cause = causes[0] if causes else error
        raise GraphicsError(f"no usable OpenGL 3.3 for a window ({cause}); {OPENGL_REMEDY}") from None


class Window:
    def __init__(self) -> None:
        self._window = _open()
        self._handle = self._window._window
        self.gpu = Gpu(self._window.ctx)
        self.screen = self._window.ctx.screen
        # From here on GLFW's errors are ignored, since even an empty clipboard causes one.
        glfw.set_error_callback(lambda code, cause: None)
        glfw.set_window_size_limits(self._handle, *_MIN_SIZE, glfw.DONT_CARE, glfw.DONT_CARE)
        self._window.glfw_window_resize_callback(self._handle, *glfw.get_window_size(self._handle))
        monitor = glfw.get_primary_monitor()
        rate = glfw.get_video_mode(monitor).refresh_rate if monitor else 0
        self.frame_seconds: float = 1 / (rate or 60)
        self.last_event_at = time.perf_counter()
        self.pointer_path: list[tuple[int, int]] = []
        """Every place that the pointer has passed. ImGui would report only one in each frame."""
        self.dropped: list[str] = []

        # ImGui handles the input. These replace moderngl-window's handlers, and ImGui chains to them.
        listeners: dict[Callable[..., Any], Callable[..., None]] = {
            glfw.set_key_callback: self._key_changed,
            glfw.set_char_callback: self._note_event,
            glfw.set_mouse_button_callback: self._note_event,
            glfw.set_scroll_callback: self._note_event,
            glfw.set_cursor_enter_callback: self._note_event,
            glfw.set_window_focus_callback: self._note_event,
            glfw.set_window_refresh_callback: self._note_event,
            glfw.set_framebuffer_size_callback: self._note_event,
            glfw.set_cursor_pos_callback: self._pointer_moved,
            glfw.set_drop_callback: self._files_dropped,
        }
        for install, listener in listeners.items():
            install(self._handle, listener)

    def connect_imgui(self) -> None:
        imgui.backends.glfw_init_for_opengl(ctypes.cast(self._handle, ctypes.c_void_p).value or 0, True)

    def _note_event(self, *event: object) -> None:
        self.last_event_at = time.perf_counter()

    def _key_changed(self, handle: object, key: int, scancode: int, action: int, modifiers: int) -> None:
        self._note_event()
        if action == glfw.PRESS or (action == glfw.RELEASE and key >= glfw.KEY_LEFT_SHIFT):
            # ImGui would merge a quick Ctrl+C with the release of Ctrl into a plain C. It never takes
            # two changes of one key in a frame, so tapping a spare key keeps the events apart.
            imgui.get_io().add_key_event(imgui.Key.f24, True)
            imgui.get_io().add_key_event(imgui.Key.f24, False)

    def _pointer_moved(self, handle: object, x: float, y: float) -> None:
        self._note_event()
        self.pointer_path.append((math.floor(x), math.floor(y)))

    def _files_dropped(self, handle: object, paths: list[str]) -> None:
        self._note_event()
        self.dropped += paths

    @property
    def closing(self) -> bool:
        return bool(glfw.window_should_close(self._handle))

    @property
    def visible(self) -> bool:
        minimised = glfw.get_window_attrib(self._handle, glfw.ICONIFIED)
        return not minimised and min(glfw.get_framebuffer_size(self._handle)) > 0

    @property
    def content_scale(self) -> float:
        """Framebuffer pixels for each pixel of an unscaled display."""
        return float(glfw.get_window_content_scale(self._handle)[0])

    def paste(self) -> str:
        """Return the clipboard's text. ImGui's own getter raises on bytes that are not UTF-8."""
        return str(webencodings.decode(glfw.get_clipboard_string(self._handle) or b"", "utf-8")[0])

    def set_fullscreen(self, wanted: bool) -> None:
        if wanted != self._window.fullscreen and glfw.get_primary_monitor():
            self._window.fullscreen = wanted

    def take_events(self, wait_seconds: float) -> None:
        glfw.wait_events_timeout(wait_seconds) if wait_seconds > 0 else glfw.poll_events()

    def present(self) -> None:
        glfw.swap_buffers(self._handle)

    def hide(self) -> None:
        self.set_fullscreen(False)
        glfw.hide_window(self._handle)

    def close(self) -> None:
        self._window.destroy()
