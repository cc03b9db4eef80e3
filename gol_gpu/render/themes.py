"""The colours of the board and of the panels around it."""

from dataclasses import dataclass

Colour = tuple[float, float, float]


def _rgb(code: int) -> Colour:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255


@dataclass(frozen=True)
class Theme:
    background: tuple[Colour, Colour]
    grid: Colour
    seam: Colour
    cell: Colour
    haze: Colour
    """Thinly settled parts of the board, from afar."""
    birth: Colour
    death: Colour
    trail: Colour
    hot: Colour
    panel: Colour
    control: Colour
    text: Colour
    muted: Colour
    accent: Colour
    on_accent: Colour


THEMES = {
    "dark": Theme(
        background=(_rgb(0x080C18), _rgb(0x131A30)),
        grid=_rgb(0x1A2238),
        seam=_rgb(0x7F93C9),
        cell=_rgb(0xDFFBF4),
        haze=_rgb(0x3FB4F0),
        birth=_rgb(0x5CF2A6),
        death=_rgb(0xF0487A),
        trail=_rgb(0x5B45D6),
        hot=_rgb(0xFFD166),
        panel=_rgb(0x161C2E),
        control=_rgb(0x252E48),
        text=_rgb(0xE6ECF7),
        muted=_rgb(0x93A0BE),
        accent=_rgb(0x4FD8C0),
        on_accent=_rgb(0x07201C),
    ),
    "light": Theme(
        background=(_rgb(0xFCFAF4), _rgb(0xE9EFF7)),
        grid=_rgb(0xDCE1EA),
        seam=_rgb(0x51618F),
        cell=_rgb(0x17233F),
        haze=_rgb(0x1D5FC2),
        birth=_rgb(0x0A9460),
        death=_rgb(0xE8527D),
        trail=_rgb(0xA595F0),
        hot=_rgb(0xD43A00),
        panel=_rgb(0xFFFFFF),
        control=_rgb(0xE8ECF4),
        text=_rgb(0x1B2438),
        muted=_rgb(0x5D6984),
        accent=_rgb(0x0B8473),
        on_accent=_rgb(0xFFFFFF),
    ),
}
