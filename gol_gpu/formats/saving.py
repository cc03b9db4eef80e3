"""Writing files so that a failure leaves the old one whole."""

import gzip
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from gol_gpu.formats import rle
from gol_gpu.life.errors import PatternError
from gol_gpu.life.pattern import Pattern

PATTERN_ENDINGS = (".rle", ".rle.gz")


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PatternError(f"{path}: cannot be written ({error.strerror}); choose another place") from None


def check_writable(path: Path, endings: tuple[str, ...]) -> None:
    """Refuse now a file that could not be written after a long run."""
    if not path.name.lower().endswith(endings):
        raise PatternError(f"{path}: the name must end in {' or '.join(endings)}")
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


def save(pattern: Pattern, path: Path) -> None:
    check_writable(path, PATTERN_ENDINGS)
    with replacing(path) as stream:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as packed:
                packed.writelines(rle.write(pattern))
        else:
            stream.writelines(rle.write(pattern))
