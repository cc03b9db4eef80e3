"""From a path, a name, a stream or pasted text to a pattern."""

import difflib
import gzip
import io
import os
import re
import zlib
from typing import BinaryIO

import webencodings

from gol_gpu.formats import library, rle
from gol_gpu.formats.paths import user_path
from gol_gpu.life.errors import PatternError, RuleError, quoted
from gol_gpu.life.pattern import Pattern

# A 16,384² soup, the largest board that is practical as RLE, takes about 210 MB.
MAX_BYTES = 256 << 20

# What forums, chat and word processors put around and into a pattern.
_WRAPPING = re.compile(r"\[/?code(?:=\w*)?\]|`+(?:\w+$)?|^(?: *>)+", re.IGNORECASE | re.MULTILINE)
_WRAPPED = re.compile(r"^(?! *#).*[\[`>].*", re.MULTILINE)
_SPACES = {"\r\n": "\n", "\r": "\n", "\t": " ", "\xa0": " ", "\u200b": "", "\ufeff": "", "\x1a": ""}
_ONLY_RLE = "only RLE can be read, so save it as RLE in Golly"
_OTHER_CONTENT = {
    r"<(?:!doctype|html|head|body|\?xml)": "this is a web page (HTML), not a pattern; save the raw file",
    r"#Life 1\.0": f"this is a Life 1.05 or 1.06 file; {_ONLY_RLE}",
    r"\[M2\]": f"this is a macrocell file; {_ONLY_RLE}",
    r"!|[.O*]+ *\n *[.O*]": f"this is a plaintext (.cells) file; {_ONLY_RLE}",
    r"\Z": "it is empty",
}


def parse(text: str) -> Pattern:
    """Return the pattern in text, as it may be pasted from a file, a forum or a chat."""
    if not isinstance(text, str):
        raise PatternError(f"parse takes text, not {type(text).__name__}; use load for a file")
    for odd, plain in _SPACES.items():
        text = text.replace(odd, plain)
    opening = text[:4096].lstrip() or text.lstrip()
    for form, cause in _OTHER_CONTENT.items():
        if re.match(form, opening, re.IGNORECASE) and not (form[0] == "!" and "$" in text[:65536]):
            raise PatternError(cause)
    if any(mark in text for mark in "[`>"):
        text = _WRAPPED.sub(lambda line: _WRAPPING.sub("", line[0]), text)
    return rle.read(text)


def read_stream(stream: BinaryIO, name: str) -> Pattern:
    """Return the pattern in a stream of bytes, gzipped or not. A refusal starts with `name`."""
    try:
        data = stream.read(MAX_BYTES + 1)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise PatternError(f"it holds more than the limit of {MAX_BYTES >> 20} MiB")
        return parse(webencodings.decode(data, "utf-8")[0])
    except (PatternError, RuleError) as error:
        raise type(error)(f"{name}: {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise PatternError(f"{name}: the gzip data is damaged ({error})") from None


def load(source: str | os.PathLike[str]) -> Pattern:
    """Return the pattern in a file or, if there is no such file, the library's pattern of that name."""
    path, name = user_path(source), os.fspath(source)
    shown = name if name.isprintable() and 0 < len(name) < 300 else quoted(name)
    entry = library.entries().get(library.key_of(name))
    try:
        if entry and not path.is_file():
            return entry.pattern
        with path.open("rb") as stream:
            return read_stream(stream, shown)
    except FileNotFoundError:
        near = difflib.get_close_matches(library.key_of(name), library.entries(), n=1)
        hint = f"did you mean {near[0]}?" if near else "`gol-gpu patterns` lists the library"
        raise PatternError(f"{shown}: no such file or library pattern; {hint}") from None
    except OSError as error:
        raise PatternError(f"{shown}: cannot be read ({error.strerror})") from None
