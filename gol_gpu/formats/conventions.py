"""What several formats share, after Golly: comment lines, a rule with its torus, and how B0 is stored."""

import re
from dataclasses import replace

import numpy as np

from gol_gpu.core.cells import Cells, Rect, pieces_of_bits
from gol_gpu.core.errors import PatternError, RuleError, TooLargeError, quoted
from gol_gpu.core.limits import check_extent
from gol_gpu.core.topology import Topology, Torus
from gol_gpu.pattern import Pattern
from gol_gpu.rules.base import Rule
from gol_gpu.rules.families import LIFE

# A 16,384² soup, the largest board that is practical as RLE, takes about 210 MB.
MAX_BYTES = 256 << 20
# This limits the formats that are read line by line, because each line costs Python much memory.
MAX_LINES = 4_000_000

_COMMENT = re.compile(r"^ *#(.*)", re.MULTILINE)
_TOPOLOGIES = {"P": "a bounded plane", "K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}


def line_end(text: str, at: int) -> int:
    """Return the place of the first line break from `at` on, or else the end of the text."""
    end = text.find("\n", at)
    return len(text) if end < 0 else end


def split_comments(text: str) -> tuple[str, list[str]]:
    """Return text with its # lines left empty, and what follows the # on each."""
    # The pattern is slow, and comments stand at the top of a file that may be huge.
    end = line_end(text, text.rfind("#") + 1)
    parts = _COMMENT.split(text[:end])
    return "".join(parts[::2]) + text[end:], parts[1::2]


def lines_of(text: str) -> list[str]:
    if text.count("\n") > MAX_LINES:
        raise TooLargeError(f"it has more than the limit of {MAX_LINES:,} lines")
    return text.split("\n")


def is_prose(line: str) -> bool:
    """Return whether a line above or below a pattern is someone's words. A damaged line must not pass."""
    line = line.strip()[:1000]
    if not line.isprintable() or re.match(r"[.O*]{2}|\.\S|[-+−(]?\d+[ ,]+[-+−]?\d", line):
        return False
    if " " not in line and 2 * sum(map(line.count, ".O*")) > len(line):
        return False
    return bool(re.search(r"[^\W\d_oxOX]", line) or not re.search(r"[\w.*$]", line))


def tagged(comments: list[str], tag: str) -> list[str]:
    return [line[2:].strip() for line in comments if line.startswith(f"{tag} ")]


def rule_in(comments: list[str]) -> str:
    """Return the rule on a #r or #R line. With two numbers, #R is a position."""
    lines = (re.fullmatch(r"[rR](?=[ \d])(?! *[-+]?\d+[ ,]+[-+]?\d+ *$)(.*)", line) for line in comments)
    # Old files leave out the S of a rule with no survival.
    return re.sub(r"^[bB]\d+$", r"\g<0>/S", next((line[1].strip() for line in lines if line), ""))


def credited(pattern: Pattern, comments: list[str]) -> Pattern:
    """Return a pattern with the name of #N, the authors of #O, and the text of #C, #D and untagged lines."""
    fields = re.compile(r"CXRLE|Life 1\.0|[GNOPRr]([ \d-]|$)")
    remarks = (line for line in comments if line.strip() and not fields.match(line))
    return replace(
        pattern,
        name=next(iter(tagged(comments, "N")), ""),
        author=", ".join(tagged(comments, "O")),
        comments=tuple(re.sub(r"^[CcD]( |$)", "", line).strip() for line in remarks),
    )


def credit_lines(pattern: Pattern, tags: tuple[str, str, str] = ("#N", "#O", "#C")) -> list[str]:
    """Return name, author and comments as lines that cannot be read as anything else."""
    named = zip(tags, (pattern.name, pattern.author), strict=False)
    return [f"{tag} {' '.join(text.split())}" for tag, text in named if text] + [
        f"{tags[2]} {line}".rstrip() for text in pattern.comments for line in re.split(r"\r\n?|\n", text)
    ]


def as_lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def generation_of(text: str) -> int:
    if not re.fullmatch(r"\d[\d,]{0,999}", text, re.ASCII):
        raise PatternError(f"the generation {quoted(text)} is not a whole number")
    return int(text.replace(",", ""))


def rule_and_torus(text: str) -> tuple[Rule, bool, tuple[int, int] | None]:
    """Return the rule, whether the cells are in the states of a History rule, and the torus."""
    name, _, grid = text.replace(" ", "").partition(":")
    history = name.lower().endswith("history")
    rule = Rule.parse(name[: -len("history")] if history else name) if name else LIFE
    if not grid:
        return rule, history, None
    size = re.fullmatch(r"T0*([1-9]\d{0,17})(?:,0*([1-9]\d{0,17}))?", grid.upper(), re.ASCII)
    if not size:
        kind = _TOPOLOGIES.get(grid[0].upper(), "shifted, endless or mistyped")
        raise RuleError(f"topology {quoted(':' + grid)} ({kind}) is not supported; only a torus, :Tw,h, is")
    torus = int(size[1]), int(size[2] or size[1])
    check_extent(*torus, "the torus is")
    return rule, history, torus


def rule_with_torus(pattern: Pattern) -> str:
    return f"{pattern.rule}" + (":T{},{}".format(*pattern.torus) if pattern.torus else "")


def corner_on(pattern: Pattern, torus: Topology) -> tuple[int, int]:
    """Return where a pattern's top left is, measured from the top left of its torus."""
    x, y = pattern.position or (-(pattern.width // 2), -(pattern.height // 2))
    return torus.wrap(x + torus.origin[0], y + torus.origin[1])


def to_stored(pattern: Pattern) -> Pattern:
    """Return a pattern with the cells that its file holds. Doing this twice gives the pattern back."""
    if not pattern.torus or not pattern.rule._is_stored_inverted(pattern.generation):
        return pattern
    torus = Torus(*pattern.torus)
    x, y = corner_on(pattern, torus)
    dead = np.tile(np.packbits(np.ones(torus.width, np.uint8)), (torus.height, 1))
    for left, top, grid in pattern._cells.bands():
        for part, where in torus.parts(Rect(x + left, y + top, grid.shape[1], grid.shape[0])):
            rows = np.pad(grid[where], ((0, 0), (part.x, torus.width - part.x - part.width)))
            dead[part.y : part.y + part.height] ^= np.packbits(rows, axis=1)
    cells = Cells(pieces_of_bits(dead))
    return replace(pattern, _cells=cells, position=cells.bounds.moved(-torus.origin[0], -torus.origin[1])[:2])


def from_stored(pattern: Pattern) -> Pattern:
    """Return a pattern with its true cells, given those that its file holds."""
    if not (torus := pattern.torus):
        return replace(pattern, _holes=pattern.rule._is_stored_inverted(pattern.generation))
    if pattern.width > torus[0] or pattern.height > torus[1]:
        raise PatternError(
            f"the pattern is {pattern.width}x{pattern.height} "
            f"and does not fit its {torus[0]}x{torus[1]} torus"
        )
    return to_stored(pattern)
