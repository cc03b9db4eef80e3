"""Errors, here called *refusals*. Each message is one line with the cause and perhaps the remedy."""

import operator
from typing import SupportsIndex


class GolError(Exception):
    """Base of every refusal."""


class RuleError(GolError, ValueError):
    """A rule is mistyped, or of a family that cannot be run."""


class PatternError(GolError, ValueError):
    """A pattern cannot be found, read or written."""


class TooLargeError(PatternError):
    """A pattern or its file is past a limit."""


class BoardError(GolError, ValueError):
    """A size, a rectangle or another argument does not suit the board."""


class GraphicsError(GolError, RuntimeError):
    """There is no display, no usable OpenGL, or no room on the GPU."""


def whole(value: SupportsIndex, what: str, minimum: int | None = None) -> int:
    """Return `value` as an int, or refuse it by the name `what`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise BoardError(f"{what} must be a whole number, not {value!r}") from None
    if minimum is not None and number < minimum:
        raise BoardError(f"{what} must be at least {minimum}, not {number}")
    return number


def quoted(text: str) -> str:
    """Return a user's text fit for a one-line message: short, and with control characters escaped."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
