"""Time travel, against a plain list of boards."""

import math

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import gol_gpu as gol
from gol_gpu.rules.life_like import LIFE
from gol_gpu.workspace.editing.tools import Tool
from gol_gpu.workspace.files.autosave import autosave_folder
from gol_gpu.workspace.history import edits
from gol_gpu.workspace.history.timeline import Timeline
from gol_gpu.workspace.settings import Settings
from gol_gpu.workspace.start import Start
from gol_gpu.workspace.workspace import Clipboard, Workspace
from tests.support import DATA, same, soup

CELLS = st.tuples(st.integers(-30, 60), st.integers(-30, 60))


class TimeTravel(RuleBasedStateMachine):
    """The model: `boards[g]` is the cells and rule at generation g; an edit keeps the list before it."""

    @initialize(keyframes=st.sampled_from(["never", "always", "few"]))
    def begin(self, keyframes):
        self.workspace = Workspace(
            Start((21, 17), LIFE, density=0.4),
            Settings(detect=False),
            Clipboard(str, print),
            autosave_folder(),
        )
        timeline = self.workspace.timeline
        timeline._keyframe_seconds = timeline._due_after = math.inf if keyframes == "never" else 0
        self.thinning = keyframes == "few"
        self.boards, self.now = [(self.workspace.world.read(), "B3/S23")], 0
        self.undone, self.done = [], []

    def edited(self, cells, rule=None, restarts=False):
        before = self.boards, self.now
        rule = rule or self.boards[self.now][1]
        self.now = 0 if restarts else self.now
        self.boards = [*self.boards[: self.now], (cells, rule)]
        self.done.append((before, (self.boards, self.now)))
        self.undone = []

    def arrive(self, generation):
        self.now = max(0, generation)
        while len(self.boards) <= self.now:
            cells, rule = self.boards[-1]
            self.boards.append((gol.step(cells, rule), rule))
        while self.workspace.playback.progress is not None:
            self.workspace.update(0, 1)

    @property
    def cells(self):
        return self.boards[self.now][0].copy()

    @rule(generations=st.integers(-25, 40))
    def step(self, generations):
        self.workspace.playback.step(generations)
        self.arrive(self.now + generations)

    @rule(speed=st.sampled_from([3, 50]))
    def play(self, speed):
        self.workspace.settings.speed = speed
        self.workspace.playback.play()
        self.workspace.update(1, math.inf)
        self.workspace.playback.pause()
        self.arrive(self.now + 1 + speed)

    @rule(cell=CELLS, length=st.integers(0, 9))
    def stroke(self, cell, length):
        cells, (x, y), tools = self.cells, cell, self.workspace.tools
        height, width = cells.shape
        cells[y % height, np.arange(x, x + length + 1) % width] = 1 - cells[y % height, x % width]
        tools.choose(Tool.DRAW)
        tools.press(cell)
        for dx in (length // 2, length):
            tools.drag((x + dx, y))
        tools.release()
        self.edited(cells)

    @rule(cell=CELLS)
    def stamp(self, cell):
        cells = self.cells
        for x, y in gol.load("glider").coordinates() + cell - 1:
            cells[y % cells.shape[0], x % cells.shape[1]] = 1
        self.workspace.tools.choose(Tool.STAMP)
        self.workspace.tools.press(cell)
        self.edited(cells)

    @rule(width=st.sampled_from([9, 21, 32]), height=st.sampled_from([8, 17]))
    def resize(self, width, height):
        old = self.cells
        if old.shape != (height, width):
            left, top = 40 + old.shape[1] // 2 - width // 2, 40 + old.shape[0] // 2 - height // 2
            self.workspace.resize(width, height)
            self.edited(np.pad(old, 40)[top : top + height, left : left + width])

    @rule()
    def change_rule(self):
        other = "B36/S23" if self.boards[self.now][1] == "B3/S23" else "B3/S23"
        self.workspace.change_rule(other)
        self.edited(self.cells, other)

    @rule(how=st.sampled_from(["clear", "randomize", "randomize", "open"]))
    def restart(self, how):
        if how == "open":
            self.workspace.open(str(DATA / "forms" / "torus_centred.rle"))
        else:
            getattr(self.workspace, how)()
        self.edited(self.workspace.world.read(), "B3/S23" if how == "open" else None, restarts=True)

    @precondition(lambda self: self.done)
    @rule()
    def undo(self):
        self.workspace.undo()
        self.undone.append(self.done.pop())
        self.boards, generation = self.undone[-1][0]
        self.arrive(generation)

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.workspace.redo()
        self.done.append(self.undone.pop())
        self.boards, generation = self.done[-1][1]
        self.arrive(generation)

    @invariant()
    def agrees(self):
        world, timeline = self.workspace.world, self.workspace.timeline
        if self.thinning:
            timeline.keyframes = dict(list(timeline.keyframes.items())[::2])
        same(world.read(), self.cells)
        assert (world.generation, str(world.rule)) == (self.now, self.boards[self.now][1])
        assert (bool(timeline.undoable), bool(timeline.redoable)) == (bool(self.done), bool(self.undone))
        self.workspace.update(0, 1)
        assert timeline.end == len(self.boards) - 1
        assert all(count == self.boards[generation][0].sum() for generation, count in timeline.populations())


TestTimeTravel = TimeTravel.TestCase
TestTimeTravel.settings = settings(max_examples=60, stateful_step_count=40)


def soup_timeline(budget):
    start = Start((256, 256), LIFE, density=0.4)
    return Timeline(gol.World(256), edits.restart("start", start), budget, keyframe_seconds=0)


def test_keyframes_are_thinned_to_the_budget_and_the_start_stays_in_reach():
    timeline = soup_timeline(budget=20 * 8192)
    first = timeline.world.read()
    timeline.travel(2000)
    kept = sorted(keyframe.generation for keyframe in timeline.keyframes)
    assert timeline.nbytes <= timeline.budget and len(kept) == 20
    assert kept[0] < 1000 and kept[1] - kept[0] > 5 * (kept[-1] - kept[-2])
    for generation in (1234, 3, 0):
        timeline.travel(generation)
        same(timeline.world.read(), gol.step(first, generations=generation))


def test_a_board_too_large_for_a_keyframe_is_replayed():
    timeline = soup_timeline(budget=8000)
    first = timeline.world.read()
    timeline.travel(50)
    timeline.travel(49)
    assert timeline.too_large and not timeline.keyframes
    same(timeline.world.read(), gol.step(first, generations=49))


def test_edits_that_outgrow_the_budget_move_the_start_forward():
    timeline = soup_timeline(budget=60_000)
    for n in range(1, 9):
        timeline.travel(10 * n)
        timeline.record(edits.draw("stamp", gol.Pattern.from_array(soup(200, 200, n))._cells, 0, 0))
        assert timeline.nbytes <= timeline.budget
    last = timeline.world.read()
    assert timeline.forgotten and 0 < timeline.start <= 80
    timeline.travel(timeline.start)
    timeline.travel(80)
    same(timeline.world.read(), last)


def test_a_refused_edit_leaves_no_trace(new_workspace):
    workspace = new_workspace()
    with pytest.raises(gol.GolError):
        workspace.edit(edits.resize(10**6, 10**6))
    assert (workspace.timeline.undoable, workspace.world.width) == (None, 40)


def test_population_samples_stay_bounded():
    timeline = soup_timeline(budget=0)
    for generation in range(2500):
        timeline.travel(generation)
        timeline.note_population(generation)
    generations = [generation for generation, _ in timeline.populations()]
    assert len(generations) <= 1024 and generations[0] == 0 and max(np.diff(generations)) < 25
