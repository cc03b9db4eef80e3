"""The four rules of Life, each with a diagram."""

import numpy as np
from imgui_bundle import imgui, imgui_ctx

from gol_gpu.rules.families import LIFE
from gol_gpu.rules.reference import step
from gol_gpu.ui.widgets.controls import theme_of
from gol_gpu.ui.widgets.icons import ICONS
from gol_gpu.ui.widgets.style import packed, px
from gol_gpu.ui.widgets.text import label, strong
from gol_gpu.workspace.workspace import Workspace

# Each has a name, a neighbourhood row by row, and what happens to the cell in its middle.
RULES = (
    ("Underpopulation", "O.. .O. ...", "A live cell with fewer than two live neighbours dies."),
    ("Survival", "O.. .OO .O.", "A live cell with two or three live neighbours lives on."),
    ("Overpopulation", "O.O .OO .O.", "A live cell with more than three live neighbours dies."),
    ("Reproduction", "O.O ... .O.", "A dead cell with exactly three live neighbours is born."),
)
_ARTICLE = "https://en.wikipedia.org/wiki/Conway%27s_Game_of_Life"
_LINKS = {"Conway's Game of Life": "", "Rules": "#Rules", "Examples of patterns": "#Examples_of_patterns"}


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
                colour = packed(theme.accent) if middle else packed(theme.cell, ink)
                canvas.add_rect_filled(low, high, colour, px(3))
            elif middle:
                canvas.add_rect(low, high, packed(theme.accent), px(3), thickness=px(1))
    arrow_corner = corner.x + 3 * pitch + px(6), corner.y + pitch + px(1)
    canvas.add_text(arrow_corner, packed(theme.muted), ICONS["arrow"])
    imgui.dummy((6 * pitch + arrow, 3 * pitch))


def show_rules(workspace: Workspace) -> None:
    label("Each cell has eight neighbours. In each generation, these rules act on all cells at once.", wrap=0)
    imgui.push_style_var_y(imgui.StyleVar_.cell_padding, px(12))
    if imgui.begin_table("rules", 2, imgui.TableFlags_.sizing_stretch_same):
        for name, rows, sentence in RULES:
            imgui.table_next_column()
            _diagram(workspace, rows)
            imgui.same_line(0, px(14))
            with imgui_ctx.begin_group():
                strong(name)
                label(sentence, wrap=0, muted=True)
        imgui.end_table()
    imgui.pop_style_var()
    if (rule := workspace.board.rule) != LIFE:
        label(f"This board runs {rule}: {rule._describe()}.", wrap=0)
    label("On Wikipedia:", muted=True)
    for text, anchor in _LINKS.items():
        imgui.same_line(0, px(14))
        imgui.text_link_open_url(text, _ARTICLE + anchor)
