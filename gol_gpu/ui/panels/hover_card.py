"""The card that names the structure under the pointer."""

from imgui_bundle import imgui

from gol_gpu.analysis.species import Species
from gol_gpu.formats.library import title
from gol_gpu.ui.widgets.controls import theme_of
from gol_gpu.ui.widgets.style import px, rgba
from gol_gpu.ui.widgets.text import label, printable, strong
from gol_gpu.workspace.editing.tools import Cell
from gol_gpu.workspace.workspace import Workspace


def name_of(species: Species) -> str:
    return printable(title(species.name or f"unnamed {species.kind}"), 60)


def describe(workspace: Workspace, species: Species) -> None:
    imgui.push_style_color(imgui.Col_.text, rgba(theme_of(workspace).colour_of(species)))
    strong(name_of(species))
    imgui.pop_style_color()
    label(", ".join(filter(None, [title(species.kind), f"period {species.period}", species.speed])))
    label(printable(species.apgcode, 160), wrap=px(300), muted=True)


def show_hover(workspace: Workspace, cell: Cell | None) -> None:
    if cell is None or workspace.tools.brush or imgui.is_any_mouse_down():
        return
    if (structure := workspace.tracker.structure_at(cell)) and imgui.begin_tooltip():
        describe(workspace, structure.orbits[structure.orbit[0]].species)
        if structure.moving[0] and not workspace.tracker.followed:
            label("Right-click to follow it", muted=True)
        imgui.end_tooltip()
