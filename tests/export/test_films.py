import importlib.util

import numpy as np
import pytest
from PIL import Image, ImageSequence

import gol_gpu as gol
from gol_gpu.export import options as shot
from gol_gpu.render.themes import THEMES
from tests.support import call, require, same


def render(path, *args):
    result = call("render", *args, "-o", path)
    assert (result.exit_code, result.output) == (0, "")
    with Image.open(path) as image:
        frames = [
            (np.asarray(f.convert("RGB")), f.info.get("duration")) for f in ImageSequence.Iterator(image)
        ]
        assert len(frames) == 1 or image.info["loop"] == 0
    return zip(*frames, strict=True)


def cells(frame, scale):
    return (frame[scale // 2 :: scale, scale // 2 :: scale].max(axis=2) > 128).astype(np.uint8)


def boards(generations):
    world = gol.World(40, 30, engine="numpy")
    world.randomize(0.3, seed=5)
    return [gol.step(world.read(), generations=n) for n in generations]


SOUP = "--random", 0.3, "--seed", 5, "--size", "40x30", "--resolution", "160x120"


@pytest.mark.parametrize("name", ["a.gif", "a.WEBP"])
def test_each_frame_is_the_right_generation(tmp_path, name):
    frames, times = render(tmp_path / name, *SOUP, "-n", 7, "--frames", 6, "--step", 3, "--fps", 30)
    same([cells(frame, 4) for frame in frames], boards(range(7, 25, 3)))
    assert sum(times) == 200


def test_mp4(tmp_path):
    require("av", find=importlib.util.find_spec)
    import av

    assert call("render", *SOUP, "--frames", 5, "--no-colours", "-o", tmp_path / "a.mp4").exit_code == 0
    with av.open(str(tmp_path / "a.mp4")) as film:
        same([cells(frame.to_ndarray(format="rgb24"), 4) for frame in film.decode()], boards(range(5)))
        assert film.streams.video[0].average_rate == 20


def test_mp4_without_the_extra_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(shot, "can_write_mp4", lambda: False)
    assert "--extra mp4" in call("render", "-o", tmp_path / "a.mp4").stderr


@pytest.mark.parametrize(
    ("name", "period"), [("pulsar", 3), ("pentadecathlon", 15), ("gosper-glider-gun", 30)]
)
def test_a_loop_is_exactly_one_period(tmp_path, name, period):
    frames, _ = render(tmp_path / "a.gif", name, "--size", 200, "--fit", "--loop", "--resolution", 150)
    assert len(frames) == len({frame.tobytes() for frame in frames}) == period


def test_structures_have_their_colours_and_a_region_wraps(tmp_path):
    options = "--size", 20, "--region", "-11,8,3,3", "--theme", "light", "--resolution", 12
    (frame,), _ = render(tmp_path / "a.png", "blinker", *options)
    same(frame[10, 6], np.rint(np.multiply(THEMES["light"].structures[0], 255)).astype(np.uint8))


def test_fit_holds_a_spaceship_to_the_last_frame(tmp_path):
    frames, _ = render(tmp_path / "a.gif", "lwss", "--size", 200, "--fit", "--frames", 10, "--step", 4)
    assert len({int((frame.max(axis=2) > 128).sum()) for frame in frames}) == 1
