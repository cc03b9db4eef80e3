"""Portable bitmaps, in which black is alive. Binary ones stream a band at a time, so they suit any board."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import webencodings

from gol_gpu.core.cells import Cells, Piece, pieces_of_bits, pieces_of_grid
from gol_gpu.core.errors import PatternError
from gol_gpu.core.limits import check_extent
from gol_gpu.core.tasks import stop_if_cancelled
from gol_gpu.core.topology import Torus
from gol_gpu.formats import conventions
from gol_gpu.pattern import Pattern

HEADER_BYTES = 1 << 20
_GAP = r"(?:\s|#[^\r\n]*+)++"
_SIZE = rf"{_GAP}(\d{{1,18}}){_GAP}(\d{{1,18}})(?:#[^\r\n]*+)?\s"
BINARY, PLAIN = re.compile(f"P4{_SIZE}".encode()), re.compile(rf"\s*P1{_SIZE}", re.ASCII)
_FIELD = re.compile(r" *(rule|generation) *[=:](.*)", re.IGNORECASE)
_BAND_BYTES = 1 << 22


def _pattern(header: str, width: int, height: int, pieces: Iterator[Piece]) -> Pattern:
    check_extent(width, height, "the picture is")
    if not width or not height:
        raise PatternError(f"the picture is {width}x{height}, and so has no pixels")
    comments = re.findall(r"#([^\r\n]*)", header)
    fields = {field[1].lower(): field[2].strip() for field in map(_FIELD.fullmatch, comments) if field}
    rule = conventions.rule_and_torus(fields.get("rule", ""))[0]
    generation = conventions.generation_of(fields.get("generation", "0"))
    cells = Cells(pieces)
    position = cells.origin[0] - width // 2, cells.origin[1] - height // 2
    # A picture that names no rule was drawn, not saved, and is better off with room around it.
    torus = (width, height) if "rule" in fields else None
    pattern = Pattern(cells, rule=rule, generation=generation, position=position, torus=torus)
    remarks = [line for line in comments if not _FIELD.fullmatch(line)]
    return conventions.from_stored(conventions.credited(pattern, remarks))


def read_binary(header: re.Match[bytes], read_on: Callable[[int], bytes]) -> Pattern:
    """Return the picture whose first bytes matched BINARY. `read_on` gives the bytes after those."""
    width, height = int(header[1]), int(header[2])

    def pieces() -> Iterator[Piece]:
        row, data = np.packbits(np.ones(width, np.uint8)), header.string[header.end() :]
        step = _BAND_BYTES // len(row) // 8 * 8
        for top in range(0, height, step):
            stop_if_cancelled()
            size = min(step, height - top) * len(row)
            data += read_on(max(0, size - len(data)))
            if len(data) < size:
                raise PatternError(
                    f"the picture breaks off in row {top + len(data) // len(row) + 1} of {height}"
                )
            yield from pieces_of_bits(np.frombuffer(data, np.uint8, size).reshape(-1, len(row)) & row, 0, top)
            data = data[size:]
        # Reading to the end also makes gzip test its checksum.
        if (data + read_on(1024)).strip():
            raise PatternError(f"the picture holds more than the {width}x{height} pixels that it states")

    return _pattern(webencodings.decode(header[0], "utf-8")[0], width, height, pieces())


def read_plain(header: re.Match[str]) -> Pattern:
    width, height = int(header[1]), int(header[2])

    def pieces() -> Iterator[Piece]:
        body = re.sub("#.*", "", header.string[header.end() :])
        digits = body.encode(errors="replace").translate(None, b" \n")
        if len(digits) != width * height or digits.translate(None, b"01"):
            raise PatternError(
                f"a {width}x{height} picture needs {width * height:,} zeros and ones, and no more"
            )
        yield from pieces_of_grid(np.frombuffer(digits, np.uint8).reshape(height, width) & np.uint8(1))

    return _pattern(header[0], width, height, pieces())


def write(pattern: Pattern) -> Iterator[bytes]:
    """Yield the whole torus of a pattern that was taken from a board, as a binary PBM."""
    width, height = pattern.torus or (pattern.width, pattern.height)
    facts = ["P4", f"# rule = {pattern.rule}", f"# generation = {pattern.generation}"]
    credits = conventions.as_lines(conventions.credit_lines(pattern))[: HEADER_BYTES // 2]
    yield conventions.as_lines(facts) + credits[: credits.rfind(b"\n") + 1] + f"{width} {height}\n".encode()
    inverted = pattern.rule._is_stored_inverted(pattern.generation)
    for grid in pattern._cells.rows(*conventions.corner_on(pattern, Torus(width, height)), width, height):
        yield np.packbits(grid == 0 if inverted else grid, axis=1).tobytes()
