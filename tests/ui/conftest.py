import pytest

from tests.ui.screen import Screen


@pytest.fixture
def engine():
    """The panels are the same on every engine, so only the tests that ask for it run on all of them."""
    return "gpu"


@pytest.fixture
def new_screen(new_workspace, monkeypatch):
    """Makes the interface over an empty board, by default of 60×40 cells."""
    screens = []

    def make(board=(60, 40), settings=(), **options):
        screens.append(Screen(new_workspace(*board, **dict(settings)), monkeypatch, **options))
        return screens[-1]

    yield make
    for screen in screens:
        screen.close()
