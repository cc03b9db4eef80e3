"""Run-length encoded patterns, with Golly's position, generation and torus. See docs/formats.md."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gol_gpu.formats import runs
from gol_gpu.life.cells import Cells
from gol_gpu.life.errors import PatternError, RuleError, quoted
from gol_gpu.life.limits import SIZE_LIMIT, fits_a_board
from gol_gpu.life.pattern import Pattern
from gol_gpu.life.rule import LIFE, Rule

_HEADER = re.compile(
    r"\bx *= *(?P<x>-?\d{1,18}) *[,;]? *y *= *(?P<y>-?\d{1,18})(?!\d)"
    # Some programs add keys of their own, and some people a remark.
    r"(?:[ ,;]*(?!rule)[a-z]+ *= *[-\w.]+)*[ ,;]*(?:rules? *=(?P<rule>[^#\n]*))?(?:#.*)?",
    re.ASCII | re.IGNORECASE,
)
_COMMENT = re.compile(r"^ *#(.*)", re.MULTILINE)
# Where the header is missing, only a line that can be nothing else is taken for the start of the body.
_BARE_BODY = re.compile(r"^(?=[0-9. ]*+[bo$A])[0-9bo$.A ]*+(?:!|$)", re.MULTILINE)
# A line of digits alone might be the start of a count.
_PROSE = re.compile(r"(?![\d ]*$)[^$=]*")
_TOPOLOGIES = {"P": "a bounded plane", "K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}
_NOT_RLE = "this is not RLE: there is no 'x = ..., y = ...' header and no line such as 'bo$2bo$3o!'"


def stored_inverted(rule: Rule, generation: int) -> bool:
    """Return whether Golly stores the dead cells in place of the live ones, as it must for B0 rules."""
    return 0 in rule.birth and (8 in rule.survival or generation % 2 == 1)


def read(text: str) -> Pattern:
    """Return the first pattern in text whose only white space is the space and the line feed."""
    if "\n" not in text.strip():
        # A paste that lost its line breaks would be one long comment.
        text = re.sub(r" (?=#[A-Z] |x *= *\d+ *, *y *=)", "\n", text)
    code = _COMMENT.sub("", text)
    header, start, rule_text = _find_body(code)
    first_line = code.count("\n", 0, start) + 1
    body, closed, _ = code[start:].partition("!")
    if not header and not closed and "$" not in body and not re.fullmatch(r"\s*[0-9bo]+\s*", body):
        raise PatternError(_NOT_RLE)
    # Comments after the closing "!" may belong to a second pattern.
    lines = first_line + body.count("\n")
    above = _COMMENT.findall("\n".join(text.split("\n", lines)[:lines]))

    rule_text = rule_text or next((line[1:] for line in above if re.match(r"r[ \d]", line)), "")
    rule, history, torus = _rule_and_torus(re.sub(r", *[a-zA-Z]+ *=.*", "", rule_text).strip(" ,;"))
    box = (int(header["x"]), int(header["y"])) if header else (0, 0)
    cells = _cells(body, first_line, history, bool(closed), box)

    position, generation = _extended(above)
    if torus and (cells.width > torus[0] or cells.height > torus[1]):
        raise PatternError(
            f"the pattern is {cells.width}x{cells.height} and does not fit its {torus[0]}x{torus[1]} torus"
        )
    if position is None and _holds(box, cells) and (torus or box != (cells.width, cells.height)):
        # Golly centres the header's box, blank rows and columns included.
        position = -(box[0] // 2), -(box[1] // 2)
    pattern = Pattern(
        cells,
        rule=rule,
        name=next(iter(_tagged(above, "N")), ""),
        author=", ".join(_tagged(above, "O")),
        comments=tuple(_remarks(above)),
        generation=generation,
        position=position and (position[0] + cells.origin[0], position[1] + cells.origin[1]),
        torus=torus,
    )
    if stored_inverted(rule, generation):
        return _complement(pattern, torus) if torus else replace(pattern, _holes=True)
    return pattern


def _find_body(code: str) -> tuple[re.Match[str] | None, int, str]:
    """Return the header, where the body starts, and the rule as the header spells it."""
    # Words such as "put it at x = 5, y = 3" are no header: cells must follow.
    header = next((match for match in _HEADER.finditer(code) if _is_header(match)), None)
    bare = _BARE_BODY.search(code, 0, header.start() if header else len(code))
    if header and not (bare and re.search(r"\$.*!", bare[0])):
        rule = header["rule"] or ""
        # A paste that lost its line breaks has the body on the header's line.
        if body := re.search(r" [^ $!]*+[$!]", rule):
            return header, header.start("rule") + body.start(), rule[: body.start()]
        return header, header.end(), rule
    if not bare:
        raise PatternError(_NOT_RLE)
    for number, line in enumerate(code[: bare.start()].split("\n"), 1):
        if line.strip() and not _PROSE.fullmatch(line[:1000]):
            raise PatternError(f"line {number}: {quoted(line.strip())} is neither an RLE header nor RLE")
    return None, bare.start(), ""


def _is_header(match: re.Match[str]) -> bool:
    code = match.string
    starts_line = not code[code.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
    return (
        starts_line
        or bool(match["rule"])
        or bool(re.match(r"\s*[0-9bo.A]*[$!]", code[match.end() : match.end() + 999]))
    )


def _rule_and_torus(text: str) -> tuple[Rule, bool, tuple[int, int] | None]:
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
    if not fits_a_board(*torus):
        raise PatternError(f"the {torus[0]}x{torus[1]} torus is too large: {SIZE_LIMIT}")
    return rule, history, torus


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
    if stray := re.search(rf"[^0-9$ \n{live}{dead}]", body):
        cause = "is a state that a two-state rule lacks" if "B" <= stray[0] <= "X" else "is not part of RLE"
        hint = "" if closed else "; is the closing '!' missing?"
        raise refuse(stray.start(), f"{quoted(stray[0])} {cause}{hint}")

    tokens = body.encode().translate(None, b" \n")
    cells, rows = runs.decode(tokens.rstrip(b"0123456789"), live)
    if not closed and (rows < box[1] or tokens[-1:].isdigit() or not tokens):
        raise refuse(len(body.rstrip()), "the pattern breaks off before its end; copy or download it again")
    # Any letter may stand for a live cell, but words that ran into the body must not become cells.
    if not (closed and _holds(box, cells)) and (letter := re.search(r"[ac-np-w]", body)):
        raise refuse(letter.start(), f"{quoted(letter[0])} is not part of RLE; is the closing '!' missing?")
    return cells


def _extended(comments: list[str]) -> tuple[tuple[int, int] | None, int]:
    """Return the position and the generation that #CXRLE lines give."""
    text = " ".join(line for line in comments if line.startswith("CXRLE"))
    position = re.search(r"Pos *= *(-?\d{1,99}) *, *(-?\d{1,99})(?!\S)", text, re.ASCII)
    generation = re.search(r"Gen *= *(\d[\d,]{0,999})(?!\S)", text, re.ASCII)
    if ("Pos" in text and not position) or ("Gen" in text and not generation):
        raise PatternError(f"{quoted('#' + text)} should read like '#CXRLE Pos=-5,3 Gen=100'")
    return (
        (int(position[1]), int(position[2])) if position else None,
        int(generation[1].replace(",", "")) if generation else 0,
    )


def _tagged(comments: list[str], tag: str) -> list[str]:
    return [line[2:].strip() for line in comments if line.startswith(f"{tag} ")]


def _remarks(comments: list[str]) -> list[str]:
    """Return the text of #C and #D lines, and of lines with no tag at all."""
    kept = (line for line in comments if line.strip() and not re.match(r"CXRLE|[NOPRr][ \d-]", line))
    return [re.sub(r"^[CcD]( |$)", "", line).strip() for line in kept]


def _complement(pattern: Pattern, torus: tuple[int, int]) -> Pattern:
    left, top = -(torus[0] // 2), -(torus[1] // 2)
    x, y = pattern.position or (-(pattern.width // 2), -(pattern.height // 2))
    cells = pattern._cells.complement((x - left) % torus[0], (y - top) % torus[1], *torus)
    return replace(pattern, _cells=cells, position=(left + cells.origin[0], top + cells.origin[1]))


def write(pattern: Pattern) -> Iterator[bytes]:
    """Yield the pattern as a UTF-8 file, in parts."""
    if pattern.torus and stored_inverted(pattern.rule, pattern.generation):
        pattern = _complement(pattern, pattern.torus)
    extended = ["Pos={},{}".format(*pattern.position)] if pattern.position else []
    extended += [f"Gen={pattern.generation}"] if pattern.generation else []
    # Golly heeds #CXRLE only on the first line.
    lines = [" ".join(["#CXRLE", *extended])] if extended else []
    lines += [
        f"#{tag} {' '.join(text.split())}"
        for tag, text in (("N", pattern.name), ("O", pattern.author))
        if text
    ]
    lines += [f"#C {line}".rstrip() for text in pattern.comments for line in re.split(r"\r\n?|\n", text)]
    grid = ":T{},{}".format(*pattern.torus) if pattern.torus else ""
    lines.append(f"x = {pattern.width}, y = {pattern.height}, rule = {pattern.rule}{grid}\n")
    yield "\n".join(lines).encode(errors="replace")
    yield from runs.encode(pattern._cells)
