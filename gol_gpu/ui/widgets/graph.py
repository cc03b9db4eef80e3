"""A filled curve without axes."""

import numpy as np
from imgui_bundle import ImVec2, implot

from gol_gpu.render.themes import Colour, Theme
from gol_gpu.ui.widgets.style import rgba

# A young run fills the graph from the left, so that its first steps are not stretched across it.
MIN_SPAN = 50


def curve_of(samples: list[tuple[int, int]], start: int) -> np.ndarray:
    """Return rows of x and of y. Generations count from `start`, since doubles cannot hold them all."""
    points = [(generation - start, n) for generation, n in samples]
    return np.array(points, np.float64).reshape(-1, 2).T.copy()


def show_graph(curve: np.ndarray, span: int, size: ImVec2, theme: Theme, colour: Colour) -> None:
    name = f"graph {colour}"
    if (colours := implot.get_colormap_index(name)) < 0:
        colours = implot.add_colormap(name, np.array([(*colour, 0.22), (*colour, 1)], np.float32))
    implot.push_style_var(implot.StyleVar_.plot_padding, ImVec2(0, 0))
    implot.push_style_var(implot.StyleVar_.plot_min_size, ImVec2(1, 1))
    for part in (implot.Col_.frame_bg, implot.Col_.plot_bg, implot.Col_.plot_border):
        implot.push_style_color(part, rgba(theme.control, 0.45 if part is implot.Col_.plot_bg else 0))
    implot.push_colormap(colours)
    if implot.begin_plot(f"##{name}", size, implot.Flags_.canvas_only | implot.Flags_.no_inputs):
        implot.setup_axes("", "", implot.AxisFlags_.no_decorations, implot.AxisFlags_.no_decorations)
        implot.setup_axes_limits(0, span, 0, 1.45 * curve[1].max(initial=1), implot.Cond_.always)
        implot.plot_shaded("area", curve[0], curve[1])
        implot.plot_line("line", curve[0], curve[1])
        implot.end_plot()
    implot.pop_colormap()
    implot.pop_style_color(3)
    implot.pop_style_var(2)
