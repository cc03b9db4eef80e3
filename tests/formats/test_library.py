"""Each pattern's description is proved by running it."""

import re
from dataclasses import replace

import pytest

import gol_gpu as gol
from gol_gpu.formats import library
from tests.support import ROOT

PROOFS = {
    "period": r"Period (\d+)",
    "lifespan": r"after (\d+) generations",
    "growth": r"gains (\d+) cells? every (\d+) generations",
    "quadratic": r"growth is quadratic",
    "copies": r"two copies of itself in (\d+) generations",
}


def claim(pattern, form):
    match = re.search(PROOFS.get(form, form), " ".join(pattern.comments))
    return match and [int(number) for number in match.groups()]


def patterns(wanted):
    entries = [entry for entry in library.entries().values() if wanted(entry)]
    return pytest.mark.parametrize("pattern", [e.pattern for e in entries], ids=[e.key for e in entries])


def claiming(form):
    return patterns(lambda entry: claim(entry.pattern, form) is not None and entry.kind != "guns")


def long_after(pattern, generations):
    """Run on the GPU, on a torus whose seam nothing reaches."""
    with gol.World.from_pattern(pattern, (generations + 256,) * 2) as world:
        world.step(generations)
        return world.to_pattern()


def test_every_file_is_in_the_library_with_a_name_and_a_claim():
    assert {path.stem for path in (ROOT / "patterns").rglob("*.rle")} == set(library.entries())
    assert len(library.entries()) >= 120
    for entry in library.entries().values():
        assert entry.pattern.name and entry.pattern.comments
        assert entry.kind == "still-lifes" or any(claim(entry.pattern, form) is not None for form in PROOFS)


@patterns(lambda entry: entry.kind == "still-lifes")
def test_still_lifes_stay(pattern):
    after = replace(pattern, position=(0, 0)).evolve()
    assert (after, after.position) == (pattern, (0, 0))


@claiming("period")
def test_period_and_speed(pattern):
    (period,), pattern = claim(pattern, "period"), replace(pattern, position=(0, 0))
    assert pattern.evolve(period) == pattern
    assert all(pattern.evolve(n) != pattern or pattern.evolve(n).position != (0, 0) for n in range(1, period))
    speed = re.search(r"(\d*)c/(\d+)", " ".join(pattern.comments))
    dx, dy = map(abs, pattern.evolve(period).position)
    assert max(dx, dy) == (period * int(speed[1] or 1) / int(speed[2]) if speed else 0)
    assert bool(dx and dy) == ("diagonally" in pattern.comments[0] and bool(speed))


@patterns(lambda entry: entry.kind == "guns")
def test_guns_add_a_glider_each_period(pattern):
    (period,) = claim(pattern, "period")
    assert pattern.evolve(11 * period).population - pattern.evolve(3 * period).population == 8 * 5


@claiming("lifespan")
def test_lifespans(pattern):
    just_before = long_after(pattern, claim(pattern, "lifespan")[0] - 1)
    cells = [set(map(tuple, p.coordinates() + p.position)) for p in map(just_before.evolve, range(9))]
    # Gliders fly on, but they too have as many cells, and change as many, every second generation.
    marks = [(len(now), len(now ^ later)) for now, later in zip(cells, cells[2:], strict=False)]
    assert marks[0] != marks[2]
    assert marks[1:5] == marks[3:7]


@claiming("growth")
def test_steady_growth(pattern):
    gain, period = claim(pattern, "growth")
    first = long_after(pattern, 6000 if gain > 30 else 400)
    second = long_after(pattern, first.generation + period)
    assert (
        second.population - first.population
        == long_after(pattern, second.generation + period).population - second.population
        == gain
    )


@claiming("quadratic")
def test_quadratic_growth(pattern):
    a, b, c, d = (pattern.evolve(n).population for n in (100, 200, 300, 400))
    assert (c - b) - (b - a) == (d - c) - (c - b) > 0


@claiming("copies")
def test_replication(pattern):
    cells, copy = pattern.evolve(*claim(pattern, "copies")).to_array(), pattern.to_array()
    height, width = copy.shape
    assert (cells[:height, :width] == copy).all() and (cells[-height:, -width:] == copy).all()
    assert cells.sum() == 2 * copy.sum()


def test_names_are_forgiving_and_a_file_comes_first(tmp_path, monkeypatch):
    assert gol.load("Gosper Glider_Gun").population == 36
    with pytest.raises(gol.PatternError, match="did you mean glider"):
        gol.load("glidr")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glider").write_text("3o!")
    assert gol.load("glider").population == 3
