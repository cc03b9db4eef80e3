"""Run-length encoded patterns, with Golly's position, generation and torus. See docs/formats.md."""

import re
from collections.abc import Iterator

from gol_gpu.core.cells import Cells
from gol_gpu.core.errors import PatternError, quoted
from gol_gpu.core.limits import fits_a_board
from gol_gpu.formats import conventions, runs
from gol_gpu.pattern import Pattern

_HEADER = re.compile(
    r"\bx *= *(?P<x>-?\d{1,18}) *[,;]? *y *= *(?P<y>-?\d{1,18})(?!\d)"
    # Some programs add keys of their own, and some people a remark.
    r"(?:[ ,;]*(?!rule)[a-z]+ *= *[-\w.]+)*[ ,;]*(?:rules? *=(?P<rule>[^#\n]*))?(?:#.*)?",
    re.ASCII | re.IGNORECASE,
)
# Where the header is missing, only a line that can be nothing else is taken for the start of the body.
_BARE_BODY = re.compile(r"^(?=[0-9. ]*+[bo$A])[0-9bo$.A ]*+(?:!|$)", re.MULTILINE)
# A line of digits alone might be the start of a count.
_PROSE = re.compile(r"(?![\d ]*$)[^$=]*")
_SURELY_BODY = re.compile(r"^(?=.*[boA])[0-9bo.A ]*+(?:!|\$[0-9bo$.A ]*+(?:!|$))", re.MULTILINE)
_RARE_LETTER = re.compile(r"[ac-np-w]")
# Two different rare letters together, or one on a line without a count or the end of a row.
_WORDS = re.compile(r"([ac-np-w])[boxyz ]{0,3}(?!\1)[ac-np-w]|^(?=.*[ac-np-w])[^\d$\n]*+$", re.MULTILINE)
_NO_PATTERN = "this is no pattern in RLE, plaintext, Life 1.05 or 1.06, macrocell or PBM, nor an apgcode"


def recognises(code: str) -> bool:
    """Return whether text without its comments has a header, or a line that can only be RLE."""
    return any(map(_is_header, _HEADER.finditer(code))) or bool(_SURELY_BODY.search(code))


def read(text: str) -> Pattern:
    """Return the first pattern in text whose only white space is the space and the line feed."""
    if not re.match(r"\s*+.*+\n\s*+\S", text):
        # A paste that lost its line breaks would be one long comment.
        text = re.sub(r" (?=#[A-Z] |x *= *\d+ *, *y *=)", "\n", text)
    code, comments = conventions.split_comments(text)
    header, start, rule_text = _find_body(code)
    first_line, end = code.count("\n", 0, start) + 1, code.find("!", start)
    body, closed = code[start : end if end >= 0 else None], end >= 0
    if not header and not closed and "$" not in body and not re.fullmatch(r"\s*[0-9bo]+\s*", body):
        raise PatternError(_NO_PATTERN)
    if closed and len(code) - end > 2:
        # Comments after the closing "!" may belong to a second pattern.
        lines = first_line + body.count("\n")
        comments = conventions.split_comments("\n".join(text.split("\n", lines)[:lines]))[1]

    rule_text = re.sub(r", *[a-zA-Z]+ *=.*", "", rule_text or conventions.rule_in(comments))
    rule, history, torus = conventions.rule_and_torus(rule_text.strip(" ,;"))
    box = (int(header["x"]), int(header["y"])) if header else (0, 0)
    cells = _cells(body, first_line, history, closed, box)

    position, generation = _extended(comments)
    if position is None and _holds(box, cells) and (torus or box != (cells.width, cells.height)):
        # Golly centres the header's box, blank rows and columns included.
        position = -(box[0] // 2), -(box[1] // 2)
    position = position and (position[0] + cells.origin[0], position[1] + cells.origin[1])
    pattern = Pattern(cells, rule=rule, generation=generation, position=position, torus=torus)
    return conventions.from_stored(conventions.credited(pattern, comments))


def _find_body(code: str) -> tuple[re.Match[str] | None, int, str]:
    """Return the header, where the body starts, and the rule as the header spells it."""
    # Words such as "put it at x = 5, y = 3" are no header: cells must follow.
    header = next((match for match in _HEADER.finditer(code) if _is_header(match)), None)
    bare = _BARE_BODY.search(code, 0, header.start() if header else len(code))
    if header and not (bare and re.search(r"\$.*!", bare[0])):
        rule = header["rule"] or ""
        before = code[code.rfind("\n", 0, header.start()) + 1 : header.start()]
        if not rule and (first := re.search(r"\brule *=(.*)", before[-200:], re.IGNORECASE)):
            return header, header.end(), first[1]
        # A paste that lost its line breaks has the body on the header's line.
        if body := re.search(r" [^ $!]*+[$!]", rule):
            return header, header.start("rule") + body.start(), rule[: body.start()]
        return header, header.end(), rule
    if not bare:
        raise PatternError(_NO_PATTERN)
    for number, line in enumerate(code[: bare.start()].split("\n"), 1):
        if line.strip() and not _PROSE.fullmatch(line[:1000]):
            raise PatternError(f"line {number}: {quoted(line.strip())} is neither an RLE header nor RLE")
    return None, bare.start(), ""


def _is_header(match: re.Match[str]) -> bool:
    code = match.string
    starts_line = not code[code.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
    cells_follow = re.match(r"\s*[0-9bo.A]*[$!]", code[match.end() : match.end() + 999])
    return bool(starts_line or match["rule"] or cells_follow)


def _holds(box: tuple[int, int], cells: Cells) -> bool:
    right, bottom = cells.origin[0] + cells.width, cells.origin[1] + cells.height
    return right <= box[0] and bottom <= box[1] and fits_a_board(*box)


def _cells(body: str, first_line: int, history: bool, closed: bool, box: tuple[int, int]) -> Cells:
    def refuse(at: int, cause: str) -> PatternError:
        return PatternError(f"line {first_line + body.count(chr(10), 0, at)}: {cause}")

    if history:
        if "F" in body:
            raise refuse(body.index("F"), "LifeHistory boundary cells (F, state 6) cannot be run as Life")
        live, dead = "ACEo", "BDb."
    elif "O" in body and "A" not in body:
        live, dead = "Oo", "Bb."
    else:
        live, dead = "Aacdefghijklmnopqrstuvwxyz", "b."
    tokens = body.encode(errors="replace").translate(None, b" \n")
    strays = tokens.translate(None, f"0123456789${live}{dead}".encode())
    if strays and (stray := re.search(rf"[^0-9$ \n{live}{dead}]", body)):
        cause = "is a state that a two-state rule lacks" if "B" <= stray[0] <= "X" else "is not part of RLE"
        hint = "" if closed else "; is the closing '!' missing?"
        raise refuse(stray.start(), f"{quoted(stray[0])} {cause}{hint}")

    if "A" in live and (wide := b"A" in tokens and re.search(r"[p-y][A-X]", body)):
        raise refuse(wide.start(), f"{quoted(wide[0])} is a state that a two-state rule lacks")

    cells, rows = runs.decode(tokens.rstrip(b"0123456789"), live)
    if not closed and (rows - tokens.endswith(b"$") < box[1] or tokens[-1:].isdigit() or not tokens):
        raise refuse(len(body.rstrip()), "the pattern breaks off before its end; copy or download it again")
    # Any letter may stand for a live cell, but words that ran into the body must not become cells.
    if tokens.translate(None, b"0123456789$.boABCDEO"):
        words = _WORDS.search(body)
        start = words.start() if words else len(body)
        if letter := _RARE_LETTER.search(body, start if closed and _holds(box, cells) else 0):
            raise refuse(
                letter.start(), f"{quoted(letter[0])} is not part of RLE; is the closing '!' missing?"
            )
    return cells


def _extended(comments: list[str]) -> tuple[tuple[int, int] | None, int]:
    """Return the position and the generation that #CXRLE lines give."""
    text = " ".join(line for line in comments if line.startswith("CXRLE"))
    position = re.search(r"Pos *= *(-?\d{1,99}) *, *(-?\d{1,99})(?!\S)", text, re.ASCII)
    generation = re.search(r"Gen *= *(\d[\d,]{0,999})(?!\S)", text, re.ASCII)
    if ("Pos" in text and not position) or ("Gen" in text and not generation):
        raise PatternError(f"{quoted('#' + text)} should read like '#CXRLE Pos=-5,3 Gen=100'")
    corner = (int(position[1]), int(position[2])) if position else None
    return corner, int(generation[1].replace(",", "")) if generation else 0


def write(pattern: Pattern) -> Iterator[bytes]:
    """Yield the pattern as a UTF-8 file, in parts."""
    pattern = conventions.to_stored(pattern)
    extended = ["Pos={},{}".format(*pattern.position)] if pattern.position else []
    extended += [f"Gen={pattern.generation}"] if pattern.generation else []
    # Golly heeds #CXRLE only on the first line.
    lines = [" ".join(["#CXRLE", *extended])] if extended else []
    header = f"x = {pattern.width}, y = {pattern.height}, rule = {conventions.rule_with_torus(pattern)}"
    yield conventions.as_lines([*lines, *conventions.credit_lines(pattern), header])
    yield from runs.encode(pattern._cells)
