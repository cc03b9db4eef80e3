"""Work that is done a slice at a time, between frames."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from typing import Any

_NAP_SECONDS = 0.004


def run_until(work: Iterator[None], deadline: float) -> bool:
    """Return whether the work came to its end by the deadline."""
    return all(time.perf_counter() < deadline for _ in work)


def awaiting(future: Future[Any]) -> Iterator[None]:
    """Yield now and then until another thread is done, leaving the processor to it."""
    while not wait([future], _NAP_SECONDS).done:
        yield
