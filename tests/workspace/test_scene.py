import pytest

from gol_gpu.rules.life_like import LIFE
from gol_gpu.workspace.opening_scene import DISPLAY
from gol_gpu.workspace.start import Start
from tests.support import same


def test_the_display_runs_without_wreckage():
    with Start((4096, 4096), LIFE).world() as world:
        above_the_convoys = 2048 + DISPLAY.x, 2048 + DISPLAY.y, DISPLAY.width, 78
        world.step(100)
        before = world.read(*above_the_convoys)
        world.step(840)  # Every period in the display divides this.
        same(world.read(*above_the_convoys), before)
        assert before.sum() > 400


@pytest.mark.parametrize("size", [(1, 1), (300, 300)])
def test_both_engines_get_the_same_scene_on_any_board(size):
    same(Start(size, LIFE).world("gpu").read(), Start(size, LIFE).world("numpy").read())
