from collections import Counter

import pytest

import gol_gpu as gol
from gol_gpu.analysis import appearances, excerpt
from gol_gpu.analysis.appearances import Appearances
from gol_gpu.analysis.census import survey_board
from tests.support import board, new_board, paint

GUN = gol.load("gosper-glider-gun")


def watch(counter, world, *generations):
    """Survey a world at these generations, in this order, and return the appearances by name."""
    copy = world.copy()
    for generation in generations:
        if generation < copy.generation:
            copy = world.copy()
        copy.step(generation - copy.generation)
        for survey in survey_board(copy):
            counter.note(survey, 0)
    return Counter({species.name: count for species, count in counter.counts.items() if count})


def world_with(size, *stamps):
    world = new_board(*size)
    for pattern, x, y in stamps:
        paint(world, gol.load(pattern) if isinstance(pattern, str) else pattern, x, y)
    return world


@pytest.mark.parametrize("apart", [1, 7, 60, 500])
def test_a_gun_gives_the_same_count_however_far_apart_the_readbacks(apart):
    # The stream crosses both seams several times, and passes beside the gun.
    world = world_with((280, 210), (GUN, 200, 100))
    counts = watch(Appearances(), world, *range(0, 3000, apart), 3000)
    assert counts == {"Gosper glider gun": 1, "glider": 100}


def test_tiles_do_not_count_what_crosses_their_borders_again(monkeypatch):
    monkeypatch.setattr(excerpt, "SECTOR_SIDE", 64)
    world = world_with(
        (192, 128), ("blinker", 63, 64), ("pulsar", -6, 58), ("glider", 120, 120), ("lwss", 3, 95)
    )
    counts = watch(Appearances(), world, *range(0, 70, 3))
    assert counts == {"blinker": 1, "pulsar": 1, "glider": 1, "LWSS": 1}


def test_an_eater_at_work_stays_one_eater():
    world = world_with((120, 120), (GUN, 40, 40), (board("OO.. O.O. ..O. ..OO"), 79, 65))
    counts = watch(Appearances(), world, *range(301))
    assert (counts["eater 1"], counts["Gosper glider gun"], counts["glider"]) == (1, 1, 10)


@pytest.mark.parametrize(
    "route",
    [
        [0, 600, 599, 600],
        [0, 300, 600, 100, 350, 600],
        [0, 600, *range(600, 540, -1), *range(540, 601)],
        [5, 600, 0, 600],
        [0, 900, 600],
    ],
)
def test_going_back_and_forward_counts_nothing_twice(route, monkeypatch):
    monkeypatch.setattr(appearances, "_MAX_ENTRIES", 2)
    world = world_with((250, 250), (GUN, 5, 5), ("block", 200, 20))
    assert watch(Appearances(), world, *route) == {"Gosper glider gun": 1, "block": 1, "glider": 20}


def test_reset_counts_only_what_comes_after():
    world, counter = world_with((250, 250), (GUN, 5, 5)), Appearances()
    watch(counter, world, 300)
    counter.reset()
    assert watch(counter, world, 300, 360, 200, 390) == {"glider": 3}


def test_it_gives_up_rather_than_grow_without_bound(monkeypatch):
    monkeypatch.setattr(appearances, "MAX_TRACKED", 2)
    world, counter = world_with((250, 250), (GUN, 5, 5)), Appearances()
    watch(counter, world, 0)
    world.step(90)
    counter.note(next(survey_board(world)), 0)
    assert counter.counts is None
