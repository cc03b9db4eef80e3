"""Each pattern's description is proved by running it."""

import re
from dataclasses import replace

import pytest

import gol_gpu as gol
from gol_gpu.formats import library
from tests.support import ROOT


def of_kind(*kinds):
    entries = [entry for entry in library.entries().values() if entry.kind in kinds]
    return pytest.mark.parametrize("pattern", [e.pattern for e in entries], ids=[e.key for e in entries])


def claim(pattern, form, default=None):
    match = re.search(form, " ".join(pattern.comments))
    return int(match[1]) if match else default


def test_every_file_is_in_the_library():
    assert {path.stem for path in (ROOT / "patterns").rglob("*.rle")} == set(library.entries())


@of_kind("still-lifes", "oscillators", "spaceships")
def test_period_and_speed(pattern):
    period, pattern = claim(pattern, r"Period (\d+)", 1), replace(pattern, position=(0, 0))
    assert pattern.evolve(period) == pattern
    assert all((pattern.evolve(n), pattern.evolve(n).position) != (pattern, (0, 0)) for n in range(1, period))
    slowness = claim(pattern, r"c/(\d+)")
    assert max(map(abs, pattern.evolve(period).position)) == (period / slowness if slowness else 0)


@of_kind("guns")
def test_guns_add_a_glider_each_period(pattern):
    period = claim(pattern, r"Period (\d+)")
    assert pattern.evolve(11 * period).population - pattern.evolve(3 * period).population == 8 * 5


@of_kind("methuselahs")
def test_lifespans(pattern):
    just_before = pattern.evolve(claim(pattern, r"after (\d+) generations") - 1)
    populations = [just_before.evolve(n).population for n in range(7)]
    assert populations[0] != populations[2]
    assert populations[1:5] == populations[3:7]


def test_names_are_forgiving_and_a_file_comes_first(tmp_path, monkeypatch):
    assert gol.load("Gosper Glider_Gun").population == 36
    with pytest.raises(gol.PatternError, match="did you mean glider"):
        gol.load("glidr")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glider").write_text("3o!")
    assert gol.load("glider").population == 3
