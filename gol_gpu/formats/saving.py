"""Writing files so that a failure leaves the old one whole."""

import gzip
import itertools
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from gol_gpu.core.errors import PatternError, TooLargeError
from gol_gpu.core.tasks import stop_if_cancelled
from gol_gpu.formats import conventions, macrocell, pbm, plaintext, rle
from gol_gpu.pattern import Pattern

WRITERS = {".rle": rle.write, ".cells": plaintext.write, ".mc": macrocell.write, ".pbm": pbm.write}
PATTERN_ENDINGS = (*WRITERS, *(f"{ending}.gz" for ending in WRITERS))


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PatternError(f"{path}: cannot be written ({error.strerror}); choose another place") from None


def make_folder(folder: Path) -> None:
    with _refusing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def unused(path: Path) -> Path:
    """Return a path, numbered if need be, at which there is no file yet."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))


def check_writable(path: Path, endings: tuple[str, ...]) -> None:
    """Refuse now a file that could not be written after a long run."""
    if not path.name.lower().endswith(endings):
        plain = [ending for ending in endings if not ending.endswith(".gz")]
        packed = ", with or without .gz" if len(plain) < len(endings) else ""
        raise PatternError(f"{path}: the name must end in {' or '.join(plain)}{packed}")
    with _refusing(path):
        if path.exists():
            path.open("ab").close()
        tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent).close()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose content takes the place of `path` only once all of it is on the disk."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".gol-gpu-{secrets.token_hex(4)}.tmp")
    with _refusing(path):
        try:
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _compressing(file: BinaryIO, wanted: bool) -> AbstractContextManager[gzip.GzipFile | BinaryIO]:
    return gzip.GzipFile("", "wb", 4, file, mtime=0) if wanted else nullcontext(file)


def save(pattern: Pattern, path: Path) -> None:
    """Write a pattern that was taken from a board, in the format that the name's ending stands for."""
    check_writable(path, PATTERN_ENDINGS)
    name, written = path.name.lower(), 0
    writer = WRITERS["." + name.removesuffix(".gz").rpartition(".")[2]]
    try:
        with replacing(path) as file, _compressing(file, name.endswith(".gz")) as stream:
            for part in writer(pattern):
                stop_if_cancelled()
                written += stream.write(part)
                if written > conventions.MAX_BYTES and writer is not pbm.write:
                    raise TooLargeError(
                        f"this board passes the limit of {conventions.MAX_BYTES >> 20} MiB of text"
                    )
    except TooLargeError as error:
        raise TooLargeError(f"{path}: {error}; a .pbm file holds any board") from None


def save_or_rescue(pattern: Pattern, path: Path) -> None:
    """Save the end of a run. If it has outgrown its format, save it as PBM beside the path, and refuse."""
    try:
        save(pattern, path)
    except TooLargeError as error:
        rescue = unused(path.with_suffix(".pbm"))
        save(pattern, rescue)
        raise TooLargeError(f"{error}, so it was saved as {rescue}") from None
