"""Tables as CSV."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO


def _as_text(value: object) -> object:
    """Return text that a spreadsheet would run as a formula with the apostrophe that keeps it text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value


def write_table(stream: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(_as_text, row) for row in rows)
