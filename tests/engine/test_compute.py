"""The compute shader: when it is used, and that nothing depends on it."""

import os

import pytest

import gol_gpu as gol
from gol_gpu import gl
from gol_gpu.engine import strips
from tests.support import gol_gpu, same, soup

CELLS = soup(1024, 1024)


@pytest.fixture
def dispatches(monkeypatch):
    if not gl.current_gpu().compute:
        pytest.skip("this driver has no compute shaders")
    made, run = [], gl.Kernel.run
    monkeypatch.setattr(
        gl.Kernel, "run", lambda *args, **uniforms: made.append(uniforms) or run(*args, **uniforms)
    )
    return made


def check(cells, generations=8):
    with gol.World(*cells.shape[::-1]) as world:
        world.write(cells)
        world.step(generations)
        same(world.read(), gol.step(cells, generations=generations))


def test_only_a_large_board_uses_it(dispatches):
    check(soup(300, 300))
    check(soup(40000, 33))
    with gl.current_gpu().without_compute():
        check(CELLS)
    assert not dispatches
    check(CELLS)
    assert dispatches


@pytest.mark.parametrize("height", [64, 32, 16, 8, 4, 2])
@pytest.mark.parametrize("size", [(64, 64), (96, 1040), (1003, 999)])
def test_strips_of_every_height(compute_everywhere, dispatches, monkeypatch, size, height):
    monkeypatch.setattr(strips, "_HEIGHTS", (height,))
    check(soup(*size), 9)
    assert {uniforms["stripHeight"] for uniforms in dispatches} == {height}


def test_a_driver_that_cannot_compile_it_falls_back(dispatches, monkeypatch):
    gpu, source = gl.current_gpu(), gl.shader_source
    monkeypatch.setattr(gpu, "compute", True)
    monkeypatch.setattr(
        gl, "shader_source", lambda *a, **k: source(*a, **k).replace("imageStore", "nonsense")
    )
    gpu.kernel.cache_clear()
    try:
        check(CELLS)
    finally:
        gpu.kernel.cache_clear()
    assert not dispatches and not gpu.compute


def test_it_can_be_turned_off():
    def timed(value):
        return gol_gpu("bench", "--size", 64, env={"GOL_GPU_NO_COMPUTE": value, "PATH": os.devnull}).stdout

    assert "Shader engine" in (without := timed("1")) and "fragments only" not in without
    assert "fragments only" in timed("") or not gl.current_gpu().compute
