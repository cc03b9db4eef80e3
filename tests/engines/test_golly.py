"""Golly's bgolly reads our saved boards and continues them as both of our engines do."""

import re
import subprocess

import numpy as np
import pytest

import gol_gpu as gol
from tests.support import DATA, require, same, soup


def golly(path, size, generations):
    """Return the cells that Golly stores for a torus so many generations after a file."""
    require("bgolly")
    left, top = -(size[0] // 2), -(size[1] // 2)
    # On a torus `step` goes one generation, and only `copy` tells where the cells are.
    script = path.with_suffix(".script")
    area = f"{left} {top} {left + size[0] - 1} {top + size[1] - 1}"
    script.write_text(f"load {path.name}\n" + "step 1\n" * generations + f"copy {area}\nshowcut\n")
    command = ["bgolly", "-a", "QuickLife", "--exec", script.name, path.name]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, check=True, timeout=120)
    assert not done.stderr.strip()
    grid = np.zeros(size[::-1], np.uint8)
    for x, y in re.findall(r"(?m)^(\d+) (\d+)$", done.stdout):
        grid[int(y), int(x)] = 1
    return grid


@pytest.mark.parametrize("size", [(1, 1), (2, 9), (64, 32), (101, 67)])
@pytest.mark.parametrize("saved_at", [4, 9])
@pytest.mark.parametrize(
    ("rule", "inverted_at"),
    [("B3/S23", ""), ("B36/S23", ""), ("B03/S23", "odd"), ("B0123478/S01234678", "odd even")],
)
def test_golly_continues_our_files(new_world, tmp_path, size, saved_at, rule, inverted_at):
    with new_world(*size, rule=rule) as world:
        world.write(soup(size[0] // 2 + 1, size[1] // 2 + 1, density=0.5), size[0] // 3, 1)
        world.step(saved_at)
        world.save(tmp_path / "board.rle")
        world.step(37)
        inverted = ["even", "odd"][world.generation % 2] in inverted_at
        same(golly(tmp_path / "board.rle", size, 37) ^ inverted, world.read())


@pytest.mark.parametrize("name", ["torus_centred.rle", "torus_full_box.rle", "torus_positioned.rle"])
def test_we_place_a_pattern_where_golly_does(tmp_path, name):
    (tmp_path / name).write_bytes((DATA / "forms" / name).read_bytes())
    pattern = gol.load(tmp_path / name)
    same(gol.World.from_pattern(pattern).read(), golly(tmp_path / name, pattern.torus, 0))


@pytest.mark.parametrize("size", [(20, 14), (21, 15)])
@pytest.mark.parametrize(
    "body", ["x = 3, y = 3{}\nbo$2bo$3o!", "x = 4, y = 2{}\nb3o$3o!", "x = 9, y = 8{}\n$b2o!"]
)
def test_we_centre_as_golly_does(tmp_path, size, body):
    (tmp_path / "torus.rle").write_text(body.format(", rule = B3/S23:T{},{}".format(*size)))
    world = gol.World.from_pattern(gol.parse(body.format("")), size)
    same(world.read(), golly(tmp_path / "torus.rle", size, 0))
