"""The one OpenGL context that the worlds and the commands of a process without a window share.

Only the top layers may come here. They hand the context down as an argument.
"""

from functools import cache

from gol_gpu.engines.base import EngineFactory
from gol_gpu.engines.registry import engine_factory
from gol_gpu.gl import Gpu, open_headless

_opened_once = cache(open_headless)


def shared_gpu() -> Gpu:
    """Return the context, which is opened when it is first wanted."""
    gpu = _opened_once()
    gpu.check_thread()
    return gpu


def headless_engine(name: str) -> EngineFactory:
    return engine_factory(name, shared_gpu)
