"""The dialogs: keys, the rules of the game, open and save."""

import os
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from gol_gpu.formats.paths import user_path
from gol_gpu.life.errors import GolError
from gol_gpu.life.rule import LIFE
from gol_gpu.life.stepping import step
from gol_gpu.ui.icons import ICONS
from gol_gpu.ui.style import packed, px
from gol_gpu.ui.widgets import (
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
from gol_gpu.workspace.actions import GROUPS, MOUSE
from gol_gpu.workspace.workspace import Dialog, Workspace

_WIDTHS = {Dialog.HELP: 940, Dialog.RULES: 720, Dialog.OPEN: 540, Dialog.SAVE: 540}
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
    if (rule := workspace.world.rule) != LIFE:
        birth, survival = (
            ", ".join(map(str, sorted(counts))) or "no number of" for counts in (rule.birth, rule.survival)
        )
        label(
            f"This board runs {rule}: birth with {birth} neighbours, survival with {survival} neighbours.",
            wrap=0,
        )
    label("On Wikipedia:", muted=True)
    for text, anchor in (
        ("Conway's Game of Life", ""),
        ("Rules", "#Rules"),
        ("Examples of patterns", "#Examples_of_patterns"),
    ):
        imgui.same_line(0, px(14))
        imgui.text_link_open_url(text, _ARTICLE + anchor)


class Dialogs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._shown: Dialog | None = None
        self._path = self._complaint = ""

    def show(self) -> None:
        workspace, screen = self._workspace, imgui.get_io().display_size
        dialog, fresh = workspace.dialog, workspace.dialog is not self._shown
        self._shown = dialog
        if dialog and fresh:
            imgui.open_popup("dialog")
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
        if dialog is Dialog.HELP:
            _help_sheet()
        elif dialog is Dialog.RULES:
            _rules(workspace)
        else:
            self._file_form(dialog is Dialog.SAVE, fresh)
        if (
            imgui.is_mouse_clicked(0)
            and not fresh
            and not imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
        ):
            workspace.dialog = None

    def _file_form(self, saving: bool, fresh: bool) -> None:
        workspace = self._workspace
        if fresh:
            self._path = (
                printable(str(workspace.path or Path("board.rle").absolute()), 4096) if saving else ""
            )
            self._complaint = ""
        hint = (
            "A path that ends in .rle or .rle.gz" if saving else "The path of an RLE file, or a library name"
        )
        label(hint + ("." if saving else ". You can also drop a file on the window."), wrap=0, muted=True)
        if fresh or imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-px(96))
        entered, self._path = imgui.input_text("##path", self._path, imgui.InputTextFlags_.enter_returns_true)
        # File managers put quotes around a copied path.
        path = user_path(self._path.strip().strip("\"'"))
        replaces = saving and path != workspace.path and os.path.exists(path)  # noqa: PTH110  Never raises.
        imgui.same_line()
        caption = "Replace" if replaces else "Save" if saving else "Open"
        if button(workspace, f"{caption}###confirm", (px(90), 0), lit=True) or (entered and not replaces):
            try:
                workspace.save(path) if saving else workspace.open(str(path))
                workspace.dialog = None
            except GolError as error:
                self._complaint = printable(str(error))
        if replaces:
            label("That file exists. Click Replace to write over it.", wrap=0)
        if self._complaint:
            label(f"{ICONS['warning']}  {self._complaint}", wrap=0)
