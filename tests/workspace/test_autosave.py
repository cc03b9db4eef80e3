import os

import pytest

import gol_gpu as gol
from gol_gpu.core.topology import Torus
from gol_gpu.workspace.actions import ACTIONS
from gol_gpu.workspace.files import autosave
from gol_gpu.workspace.start import Start
from tests.support import same, stamp


def files(workspace):
    return autosave.autosaves(workspace.autosave.folder)


def wait_out(workspace, seconds=6):
    workspace.update(seconds, 1)
    while workspace.autosave.holds_the_board:
        workspace.update(0, 1)
    workspace.autosave._thread.submit(int).result()
    workspace.update(0, 1)


@pytest.fixture
def launch(new_workspace):
    return lambda start=None: new_workspace(start=start)


def test_edits_are_saved_soon_and_outlive_a_crash(launch):
    first = launch()
    wait_out(first)
    assert not files(first)
    stamp(first, "glider", 5, 5)
    first.playback.step(9)
    first.change_rule("HighLife")
    wait_out(first)

    second = launch(Start(Torus(64, 64)))
    assert second.offers_resume
    ACTIONS["resume"].run(second)
    same(second.board.read(), first.board.read())
    assert (second.board.generation, str(second.board.rule), second.offers_resume) == (9, "B36/S23", False)


def test_a_launch_keeps_one_file_in_the_format_that_suits_it(launch):
    workspace = launch(Start(Torus(200, 200), density=0))
    for change, ending in ((workspace.randomize, ".pbm"), (workspace.clear, ".rle")):
        change()
        wait_out(workspace, 100)
        assert [path.suffix for path in files(workspace)] == [ending]
        assert gol.load(files(workspace)[0]) == workspace.board.to_pattern()


@pytest.mark.parametrize("start", [Start(Torus(64, 64)), Start(Torus(64, 64), density=0.5)])
def test_merely_starting_again_changes_nothing(launch, start):
    first = launch()
    stamp(first, "pulsar", 20, 15)
    first.leave()
    before = [(path, path.read_bytes()) for path in files(first)]
    second = launch(start)
    second.playback.play()
    second.update(2, 1)
    second.leave()
    assert len(before) == 1 and [(path, path.read_bytes()) for path in files(first)] == before


def test_a_board_that_was_only_run_is_saved_on_quitting_and_old_files_go(launch):
    for generation in range(1, 13):
        workspace = launch(Start(Torus(20, 20), density=0.5))
        workspace.playback.step(generation)
        workspace.leave()
        os.utime(files(workspace)[0], (generation, generation))
    assert [gol.load(path).generation for path in files(workspace)] == list(range(12, 2, -1))


def test_a_board_that_changes_while_it_is_read_is_read_again(launch, monkeypatch):
    monkeypatch.setattr(autosave, "_SLICE_SECONDS", 0)
    workspace = launch(Start(Torus(300, 600), density=0.5))
    stamp(workspace, "block", 5, 5)
    workspace.playback.play()
    workspace.update(6, 1)
    workspace.update(1, 1)
    assert workspace.autosave.holds_the_board and workspace.board.generation == 0
    stamp(workspace, "pulsar", 9, 9)
    workspace.playback.pause()
    wait_out(workspace)
    assert not files(workspace)
    wait_out(workspace)
    assert gol.load(files(workspace)[0]) == workspace.board.to_pattern()


def test_a_drawing_outlives_the_run_that_replaces_it(launch):
    workspace = launch()
    stamp(workspace, "pulsar", 20, 15)
    workspace.open("glider")
    workspace.leave()
    assert {gol.load(path) for path in files(workspace)} == {gol.load("pulsar"), gol.load("glider")}


def test_a_failure_is_told_and_the_save_is_tried_again(launch):
    workspace = launch()
    workspace.autosave.folder.write_text("in the way")
    stamp(workspace, "block", 5, 5)
    wait_out(workspace)
    assert "could not be autosaved" in workspace.message.text
    workspace.autosave.folder.unlink()
    workspace.leave()
    assert gol.load(files(workspace)[0]) == gol.load("block")
