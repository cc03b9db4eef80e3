"""Turning pictures into files. Each encoder yields a function that takes the frames one by one."""

import importlib.util
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from itertools import count
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

AddFrame = Callable[[Image.Image], None]

WEBP_MAX_PIXELS = 150_000_000
"""This counts all frames together, because Pillow needs them all in memory at once."""
MP4_REMEDY = "MP4 needs an extra: `uv sync --extra mp4`, or `pip install av`"
_TRANSPARENT = 255


def can_write_mp4() -> bool:
    return importlib.util.find_spec("av") is not None


@contextmanager
def _png(stream: BinaryIO, fps: float) -> Iterator[AddFrame]:
    yield lambda frame: frame.save(stream, "PNG")


def _durations(fps: float, unit: int) -> Iterator[int]:
    """Yield frame times in milliseconds that are multiples of a unit, and add up without drifting."""
    return (unit * (round(1000 * (n + 1) / fps / unit) - round(1000 * n / fps / unit)) for n in count())


def _palette(pixels: NDArray[np.uint32]) -> tuple[NDArray[np.uint8], NDArray[np.integer]]:
    """Return up to 255 colours, and which of them stands for each RGBX pixel."""
    distinct, which, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    colours = distinct.view(np.uint8).reshape(-1, 4)[:, :3]
    if len(colours) <= _TRANSPARENT:
        return colours, which
    reduced = Image.fromarray(colours[None]).quantize(_TRANSPARENT, Image.Quantize.MEDIANCUT)
    palette, entries = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3), np.asarray(reduced)[0]
    # Each entry becomes the commonest of its colours, so that the background is the same in every frame.
    order = counts.argsort()
    palette[entries[order]] = colours[order]
    return palette, entries[which]


@contextmanager
def _gif(stream: BinaryIO, fps: float) -> Iterator[AddFrame]:
    """Write frame by frame, since Pillow's `save` would hold them all. Unchanged pixels are transparent."""
    durations, previous = _durations(fps, 10), None

    def add(frame: Image.Image) -> None:
        nonlocal previous
        pixels = np.frombuffer(frame.tobytes("raw", "RGBX"), np.uint32).reshape(frame.height, frame.width)
        changed = np.ones(pixels.shape, bool) if previous is None else pixels != previous
        palette, which = _palette(pixels[changed])
        indices = np.full(pixels.shape, _TRANSPARENT, np.uint8)
        indices[changed] = which
        indexed = Image.fromarray(indices)
        indexed.putpalette(palette.tobytes().ljust(768, b"\0"))
        if previous is None:
            stream.writelines(GifImagePlugin.getheader(indexed, info={"loop": 0})[0])
        options = {"duration": next(durations), "disposal": 1, "include_color_table": True}
        options |= {} if previous is None else {"transparency": _TRANSPARENT}
        stream.writelines(GifImagePlugin.getdata(indexed, (0, 0), **options))
        previous = pixels

    yield add
    stream.write(b";")


@contextmanager
def _webp(stream: BinaryIO, fps: float) -> Iterator[AddFrame]:
    frames: list[Image.Image] = []
    yield frames.append
    durations = [duration for _, duration in zip(frames, _durations(fps, 1), strict=False)]
    first, *rest = frames
    first.save(stream, "WEBP", save_all=bool(rest), append_images=rest, duration=durations, lossless=True)


@contextmanager
def _mp4(stream: BinaryIO, fps: float) -> Iterator[AddFrame]:
    import av

    with av.open(stream, "w", "mp4") as container:
        video = container.add_stream("libx264", Fraction(fps).limit_denominator(1000), {"crf": "16"})
        assert isinstance(video, av.VideoStream)

        def add(frame: Image.Image) -> None:
            if not video.codec_context.is_open:
                video.width, video.height, video.pix_fmt = *frame.size, "yuv420p"
            container.mux(video.encode(av.VideoFrame.from_ndarray(np.asarray(frame), "rgb24")))

        yield add
        container.mux(video.encode(None))


ENCODERS: dict[str, Callable[[BinaryIO, float], AbstractContextManager[AddFrame]]] = {
    ".png": _png,
    ".gif": _gif,
    ".webp": _webp,
    ".mp4": _mp4,
}
