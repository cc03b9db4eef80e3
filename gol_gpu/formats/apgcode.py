"""apgcodes such as xs4_33, the names by which Catagolue knows still lifes, oscillators and spaceships.

After the underscore come strips of five rows, joined by z. A column is one character, its top cell lowest.
"""

import re
from collections.abc import Iterable

import numpy as np

from gol_gpu.life.cells import ORIENTATIONS, Integers

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_AS_DIGITS = bytes.maketrans(bytes(range(32)), _DIGITS[:32].encode())


def _zeros(run: re.Match[str]) -> str:
    return {2: "w", 3: "x"}.get(len(run[0])) or "y" + _DIGITS[len(run[0]) - 4]


def _strips(points: Integers) -> str:
    x, y = (points - points.min(axis=0)).T
    width = x.max() + 1
    columns = np.bincount(y // 5 * width + x, 1 << y % 5).astype(np.uint8)
    text = columns.tobytes().translate(_AS_DIGITS).decode()
    strips = (text[start : start + width].rstrip("0") for start in range(0, len(text), width))
    return re.sub("0{2,39}", _zeros, "z".join(strips))


def canonical(phases: Iterable[Integers]) -> str:
    """Return what follows the underscore: the shortest, then the first, over all phases and orientations."""
    codes = (_strips(points @ turn) for points in phases for turn in ORIENTATIONS)
    return min(codes, key=lambda code: (len(code), code))
