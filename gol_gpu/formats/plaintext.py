"""Rows of dots and letters: plaintext (.cells), and Life 1.05, which places blocks of them."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from gol_gpu.core.cells import Cells, Piece, pieces_of_grid, union
from gol_gpu.core.errors import PatternError, quoted
from gol_gpu.core.limits import Extent, check_extent
from gol_gpu.core.tasks import stop_if_cancelled
from gol_gpu.formats import conventions
from gol_gpu.pattern import Pattern

_USUAL = "O*oXx"
_ROW = re.compile(rf"^ *[.{_USUAL}]+ *$", re.MULTILINE)
_ROW_OF_ANOTHER_LETTER = re.compile(r"^ *+(?=.*\.)\.*+([A-Za-z@])(?:\.|\1)*+ *$", re.MULTILINE)
_BLOCK = re.compile(r"#P(?: *([-+]?\d{1,18})[ ,]+([-+]?\d{1,18}))?", re.ASCII)
# Comments are written after two spaces, so that none is taken for a field.
_FIELD = re.compile(r" ?(name|author|rule) *:(.*)", re.IGNORECASE)
_NAME = re.compile(r"^ *!Name:", re.MULTILINE)
_TAGS = {"name": "N", "author": "O", "rule": "r"}
_BAND_ROWS = 128


def recognises(code: str) -> bool:
    return bool(_ROW.search(code) or _ROW_OF_ANOTHER_LETTER.search(code))


def _live_letters(opening: str) -> str:
    usual = any(row[0].strip(". ") for row in _ROW.finditer(opening))
    other = None if usual else _ROW_OF_ANOTHER_LETTER.search(opening)
    return other[1] if other else _USUAL


def _blocks(lines: list[str], live: str, skip_blanks: bool) -> list[tuple[int, int, list[bytes]]]:
    """Return x, y and the rows of each block."""
    blocks: list[tuple[int, int, list[bytes]]] = [(0, 0, [])]
    marks, indents, words, any_words = f".{live}".encode(), list[int](), 0, False
    for number, whole_line in enumerate(lines, 1):
        stop_if_cancelled()
        line = whole_line.strip(" ")
        if line.startswith(("#", "!")):
            if place := _BLOCK.fullmatch(line):
                blocks.append((int(place[1] or 0), int(place[2] or 0), []))
            elif re.match(r"#P\b", line):
                raise PatternError(f"line {number}: {quoted(line)} should read like '#P -5 3'")
        elif not line:
            if indents and not skip_blanks:
                blocks[-1][2].append(b"")
        elif not (row := line.encode(errors="replace")).translate(None, marks):
            if words:
                raise PatternError(f"line {words}: {quoted(lines[words - 1].strip())} stands among the rows")
            indents.append(whole_line.index(line[0]))
            # A selection often starts after the first row's indent. Other spaces might be dead cells.
            if indents[-1] != indents[min(1, len(indents) - 1)] or indents[0] not in (0, indents[-1]):
                raise PatternError(f"line {number}: the rows are indented unevenly; write dead cells as dots")
            blocks[-1][2].append(row)
            check_extent(1, len(blocks[-1][2]), "the picture is at least")
        elif not conventions.is_prose(line):
            stray = quoted(line.lstrip(f".{live}")[0])
            raise PatternError(f"line {number}: {stray} is neither a dead cell (.) nor a live one (O or *)")
        else:
            words, any_words = words or (number if indents else 0), True
    if any_words and not any(row.strip(b".") for _, _, rows in blocks for row in rows):
        raise PatternError("there are words and dots here, but no live cells")
    return blocks


def _pieces(x: int, y: int, rows: list[bytes]) -> Iterator[Piece]:
    for top in range(0, len(rows), _BAND_ROWS):
        stop_if_cancelled()
        band = [row.rstrip(b".") for row in rows[top : top + _BAND_ROWS]]
        check_extent(max(map(len, band)), 1, "a row is")
        chars = np.array(band).view(np.uint8).reshape(len(band), -1)
        yield from pieces_of_grid(((chars != ord(".")) & (chars != 0)).view(np.uint8), x, y + top)


def _marked(lines: list[str], mark: str) -> list[str]:
    return [line.lstrip()[1:] for line in lines if line.lstrip().startswith(mark)]


def read(text: str) -> Pattern:
    # As in RLE, only the first of several patterns is read.
    second = next(islice(_NAME.finditer(text, 0, text.rfind("!") + 9), 1, None), None)
    lines = conventions.lines_of(text[: second.start()] if second else text)
    comments, fields = _marked(lines, "#"), dict[str, str]()
    for line in _marked(lines, "!"):
        if (field := _FIELD.fullmatch(line)) and field[1].lower() not in fields:
            fields[field[1].lower()] = field[2].strip()
        elif line.strip():
            comments.append(f"C {line}")
    comments += [f"{tag} {fields[name]}" for name, tag in _TAGS.items() if name in fields]
    rule, _, torus = conventions.rule_and_torus(conventions.rule_in(comments))
    life_105 = any(re.match(r"Life 1\.05|P\b", line) for line in comments)

    extent, blocks = Extent(), _blocks(lines, _live_letters(text[: 1 << 20]), skip_blanks=life_105)
    pieces = [piece for block in blocks for piece in extent.watch(_pieces(*block))]
    cells = Cells(union(pieces) if len(blocks) > 1 else pieces)
    position = cells.origin if any(x or y for x, y, _ in blocks) else None
    pattern = conventions.credited(Pattern(cells, rule=rule, position=position, torus=torus), comments)
    # Golly takes no rule from plaintext, so there a B0 pattern can be written as it is.
    return conventions.from_stored(pattern) if life_105 or torus else pattern


def write(pattern: Pattern) -> Iterator[bytes]:
    """Yield the live cells as plaintext. It has no place for a position, a torus or a generation."""
    credits = conventions.credit_lines(pattern, ("!Name:", "!Author:", "! "))
    yield conventions.as_lines([*credits, f"!Rule: {pattern.rule}"])
    letters = np.frombuffer(b".O\n", np.uint8)
    for grid in pattern._cells.rows(0, 0, pattern.width or 1, pattern.height or 1):
        yield letters[np.pad(grid, ((0, 0), (0, 1)), constant_values=2)].tobytes()
