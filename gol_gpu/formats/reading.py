"""From a path, a name, a stream or pasted text to a pattern."""

import gzip
import io
import os
import re
import zlib
from typing import BinaryIO

import webencodings

from gol_gpu.core.errors import GolError, PatternError, RuleError, TooLargeError, quoted
from gol_gpu.core.tasks import stop_if_cancelled
from gol_gpu.formats import apgcode, conventions, library, life106, macrocell, pbm, plaintext, rle
from gol_gpu.formats.paths import user_path
from gol_gpu.pattern import Pattern

# What forums, chat and word processors put around and into a pattern.
_WRAPPING = re.compile(r"\[/?code(?:=\w*)?\]|`+(?:\w+$)?|^(?: *>)+", re.IGNORECASE | re.MULTILINE)
_WRAPPED = re.compile(r"^(?! *[#!]).*[\[`>].*", re.MULTILINE)
_SPACES = {"\r\n": "\n", "\r": "\n", "\t": " ", "\xa0": " ", "\u200b": "", "\ufeff": "", "\x1a": ""}
_SCRIPT = r"(?sm:.*?^)(?! *+[#!]).*(?:golly\(\)|import golly|from g(?:olly|life) import)"
_OTHER_CONTENT = {
    r"<(?:!doctype|html|head|body|\?xml)": "this is a web page (HTML), not a pattern; save the raw file",
    r"#MCell": "this is an MCell file, which cannot be read; save it as RLE in Golly",
    r"@RULE": "this is one of Golly's rule files, not a pattern",
    _SCRIPT: "this is a Golly script, not a pattern",
    r"\{\\rtf": "this is a word processor's document (RTF); save it as plain text",
    r"PK\x03\x04|BZh\d|.7zXZ": "this is an archive; unpack it, and open the pattern in it",
    r".PNG|GIF8[79]a|.{6}JFIF|P[2356]\n": "this is a picture; of those, only black and white PBM can be read",
    r"\Z": "it is empty",
}
# The format is told from this much of a text.
_OPENING = 1 << 20
_LONG_FILE = 16 << 20


def parse(text: str) -> Pattern:
    """Return the pattern in text of any format, as it may be pasted from a file, a forum or a chat."""
    if not isinstance(text, str):
        raise PatternError(f"parse takes text, not {type(text).__name__}; use load for a file")
    for odd, plain in _SPACES.items():
        text = text.replace(odd, plain) if odd[0] in text else text
    opening = text[:4096].lstrip() or text.lstrip()[:4096]
    for form, cause in _OTHER_CONTENT.items():
        if re.match(form, opening, re.IGNORECASE):
            raise PatternError(cause)
    end = max(map(text.rfind, "[`>"))
    if end >= 0:
        end = conventions.line_end(text, end)
        text = _WRAPPED.sub(lambda line: _WRAPPING.sub("", line[0]), text[:end]) + text[end:]

    opening = text[:_OPENING]
    code = re.sub(r"(?m)^ *[#!].*", "", opening).lstrip("\n")[: _OPENING // 16]
    if picture := pbm.PLAIN.match(text):
        return pbm.read_plain(picture)
    if macrocell.MARK.search(code):
        return macrocell.read(text)
    if rle.recognises(code):
        return rle.read(text)
    if life106.MARK.search(opening) or life106.recognises(code):
        return life106.read(text)
    if plaintext.recognises(code):
        return plaintext.read(text)
    return apgcode.read(text) if apgcode.CODE.search(code) else rle.read(text)


def _read(stream: io.BufferedIOBase) -> Pattern:
    head = stream.read(pbm.HEADER_BYTES)
    if picture := pbm.BINARY.match(head):
        return pbm.read_binary(picture, stream.read)
    data = bytearray(head)
    while part := stream.read(pbm.HEADER_BYTES):
        stop_if_cancelled()
        data += part
        if len(data) > conventions.MAX_BYTES:
            raise TooLargeError(f"it holds more than the limit of {conventions.MAX_BYTES >> 20} MiB of text")
        if len(data) - len(part) <= _LONG_FILE < len(data):
            _refuse_early(head)
    return parse(webencodings.decode(data, "utf-8")[0])


def _refuse_early(head: bytes) -> None:
    """If even the beginning of a long file is too large for a board, say so before the rest is read."""
    try:
        parse(re.sub(r"\n.{0,99}\Z", "", webencodings.decode(head, "utf-8")[0]) + "\n!")
    except TooLargeError:
        raise
    except GolError:
        pass


def read_stream(stream: BinaryIO, name: str) -> Pattern:
    """Return the pattern in a stream of bytes, gzipped or not. A refusal starts with `name`."""
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    try:
        return _read(gzip.GzipFile(fileobj=buffered) if buffered.peek(1)[:1] == b"\x1f" else buffered)
    except (PatternError, RuleError) as error:
        raise type(error)(f"{name}: {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise PatternError(f"{name}: the gzip data is damaged ({error})") from None
    finally:
        buffered.detach()


def load(source: str | os.PathLike[str]) -> Pattern:
    """Return the pattern in a file or, if there is no such file, that of a library name or an apgcode."""
    path, name = user_path(source), os.fspath(source)
    shown = name if name.isprintable() and 0 < len(name) < 300 else quoted(name)
    if not os.path.isfile(path):  # noqa: PTH113  Unlike Path's, it takes a name too long for a file.
        if entry := library.entries().get(library.key_of(name)):
            return entry.pattern
        if apgcode.CODE.fullmatch(name.rpartition("/object/")[2].strip()):
            return apgcode.read(name)
    try:
        with path.open("rb") as stream:
            return read_stream(stream, shown)
    except FileNotFoundError:
        raise PatternError(f"{shown}: no such file or library pattern; {library.suggestion(name)}") from None
    except OSError as error:
        raise PatternError(f"{shown}: cannot be read ({error.strerror})") from None
