"""The dialogs: keys, the rules of the game, open, save and share."""

import os
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from gol_gpu.formats.saving import unused
from gol_gpu.rules.life_like import LIFE
from gol_gpu.rules.reference import step
from gol_gpu.ui.dialogs.file_form import FileForm
from gol_gpu.ui.dialogs.share import Sharing
from gol_gpu.ui.widgets.controls import (
    BUTTON,
    FIXED,
    action_button,
    button,
    heading,
    key_names,
    label,
    printable,
    strong,
    theme_of,
)
from gol_gpu.ui.widgets.icons import ICONS
from gol_gpu.ui.widgets.style import packed, px
from gol_gpu.workspace.actions import GROUPS, MOUSE
from gol_gpu.workspace.workspace import Dialog, Workspace

_WIDTHS = {Dialog.HELP: 940, Dialog.RULES: 720, Dialog.OPEN: 600, Dialog.SAVE: 600, Dialog.SHARE: 620}
_HELP_COLUMNS = (("Mouse", "Time", "Window"), ("Tools", "Brush and selection"), ("Board", "View"))

# Name, the neighbourhood row by row, and what happens to the cell in its middle.
RULES = (
    ("Underpopulation", "O.. .O. ...", "A live cell with fewer than two live neighbours dies."),
    ("Survival", "O.. .OO .O.", "A live cell with two or three live neighbours lives on."),
    ("Overpopulation", "O.O .OO .O.", "A live cell with more than three live neighbours dies."),
    ("Reproduction", "O.O ... .O.", "A dead cell with exactly three live neighbours is born."),
)
_ARTICLE = "https://en.wikipedia.org/wiki/Conway%27s_Game_of_Life"


def _help_sheet() -> None:
    rows = {name: [(action.label, key_names(action)) for action in group] for name, group in GROUPS.items()}
    rows["Mouse"] = list(MOUSE.items())
    if not imgui.begin_table("keys", len(_HELP_COLUMNS), imgui.TableFlags_.sizing_stretch_same):
        return
    imgui.push_style_var_y(imgui.StyleVar_.item_spacing, px(4))
    for groups in _HELP_COLUMNS:
        imgui.table_next_column()
        right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - px(14)
        for group in groups:
            heading(group)
            for what, keys in rows[group]:
                label(what)
                imgui.same_line()
                imgui.set_cursor_pos_x(max(imgui.get_cursor_pos_x(), right - imgui.calc_text_size(keys).x))
                imgui.text_colored(imgui.get_style_color_vec4(imgui.Col_.text_link), keys)
    imgui.pop_style_var()
    imgui.end_table()


def _diagram(workspace: Workspace, rows: str) -> None:
    """Draw a neighbourhood, an arrow, and the same with its middle cell a generation later."""
    theme, canvas, corner = theme_of(workspace), imgui.get_window_draw_list(), imgui.get_cursor_screen_pos()
    before = np.array([[char == "O" for char in row] for row in rows.split()])
    after = before.copy()
    after[1, 1] = step(np.pad(before, 1))[2, 2]
    pitch, arrow = px(20), px(28)
    for left, grid, ink in ((corner.x, before, 1.0), (corner.x + 3 * pitch + arrow, after, 0.25)):
        for (y, x), alive in np.ndenumerate(grid):
            middle = x == y == 1
            low = left + x * pitch, corner.y + y * pitch
            high = low[0] + pitch - px(2), low[1] + pitch - px(2)
            canvas.add_rect_filled(low, high, packed(theme.control), px(3))
            if alive:
                canvas.add_rect_filled(
                    low, high, packed(theme.accent) if middle else packed(theme.cell, ink), px(3)
                )
            elif middle:
                canvas.add_rect(low, high, packed(theme.accent), px(3), thickness=px(1))
    canvas.add_text(
        (corner.x + 3 * pitch + px(6), corner.y + pitch + px(1)), packed(theme.muted), ICONS["arrow"]
    )
    imgui.dummy((6 * pitch + arrow, 3 * pitch))


def _rules(workspace: Workspace) -> None:
    label("Each cell has eight neighbours. In each generation, these rules act on all cells at once.", wrap=0)
    imgui.push_style_var_y(imgui.StyleVar_.cell_padding, px(12))
    if imgui.begin_table("rules", 2, imgui.TableFlags_.sizing_stretch_same):
        for name, rows, sentence in RULES:
            imgui.table_next_column()
            _diagram(workspace, rows)
            imgui.same_line(0, px(14))
            imgui.begin_group()
            strong(name)
            label(sentence, wrap=0, muted=True)
            imgui.end_group()
        imgui.end_table()
    imgui.pop_style_var()
    if (rule := workspace.board.rule) != LIFE:
        label(f"This board runs {rule}: {rule._describe()}.", wrap=0)
    label("On Wikipedia:", muted=True)
    for text, anchor in (
        ("Conway's Game of Life", ""),
        ("Rules", "#Rules"),
        ("Examples of patterns", "#Examples_of_patterns"),
    ):
        imgui.same_line(0, px(14))
        imgui.text_link_open_url(text, _ARTICLE + anchor)


def _progress(workspace: Workspace, doing: str) -> None:
    label(printable(doing), wrap=0)
    # A negative fraction makes a bar that runs without saying how far.
    imgui.progress_bar(-imgui.get_time(), (-px(96), 0), "")
    imgui.same_line()
    if button(workspace, "Cancel", (px(90), 0)):
        workspace.escape()


class Dialogs:
    def __init__(self, workspace: Workspace, sharing: Sharing) -> None:
        self._workspace, self._sharing, self._form = workspace, sharing, FileForm(workspace)
        self._shown: Dialog | None = None

    def show(self) -> None:
        workspace, screen = self._workspace, imgui.get_io().display_size
        dialog, fresh = workspace.dialog, workspace.dialog is not self._shown
        self._shown = dialog
        if dialog and fresh:
            imgui.open_popup("dialog")
            self._begin(dialog)
        width = min(px(_WIDTHS[dialog or Dialog.HELP]), screen.x - px(20))
        imgui.set_next_window_pos((screen.x / 2, screen.y / 2), imgui.Cond_.always, (0.5, 0.5))
        imgui.set_next_window_size_constraints((width, 0), (width, screen.y - px(20)))
        imgui.push_style_var(imgui.StyleVar_.window_padding, (px(22), px(16)))
        is_open = imgui.begin_popup_modal("dialog", None, FIXED | imgui.WindowFlags_.always_auto_resize)[0]
        imgui.pop_style_var()
        if not is_open:
            return
        if dialog:
            self._content(dialog, fresh)
        else:
            imgui.close_current_popup()
        imgui.end_popup()

    def _content(self, dialog: Dialog, fresh: bool) -> None:
        workspace = self._workspace
        right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x
        imgui.align_text_to_frame_padding()
        strong(dialog.value, 20)
        imgui.same_line(right - px(BUTTON))
        action_button(workspace, "escape")
        if failure := workspace.files.failure:
            self._form.complain(failure)
            workspace.files.failure = ""
        if workspace.files.current:
            _progress(workspace, workspace.files.current.label)
        elif dialog is Dialog.HELP:
            _help_sheet()
        elif dialog is Dialog.RULES:
            _rules(workspace)
        elif dialog is Dialog.SHARE:
            self._sharing.show()
        elif dialog is Dialog.OPEN:
            label(
                "A file, a library name or an apgcode. You can also drop a file on the window.", 0, muted=True
            )
            self._form.show("Open", self._open)
        else:
            label("As .rle, .pbm (for huge boards), .mc or .cells. Add .gz to compress.", 0, muted=True)
            self._form.show("Save", self._save)
        within = imgui.HoveredFlags_.allow_when_blocked_by_active_item | imgui.HoveredFlags_.child_windows
        busy = self._sharing.busy or workspace.files.current
        if imgui.is_mouse_clicked(0) and not (fresh or busy or imgui.is_window_hovered(within)):
            workspace.dialog = None

    def _begin(self, dialog: Dialog) -> None:
        path = self._workspace.path
        if dialog is Dialog.SHARE:
            self._sharing.begin()
        elif dialog is Dialog.SAVE:
            path = path or unused(self._form.folder / "board.rle")
            self._form.begin(path.parent, path.name)
        elif dialog is Dialog.OPEN:
            self._form.begin(self._form.folder)

    def _open(self, path: Path) -> None:
        # What is no file here may be a library name or an apgcode.
        typed = self._form.name.strip()
        self._workspace.open(str(path) if os.path.lexists(path) or path.suffix or "/" in typed else typed)

    def _save(self, path: Path) -> None:
        self._workspace.save(path if path.suffix else unused(path.with_suffix(".rle")))
