import math

import hypothesis
import pytest

from gol_gpu import World, gl
from gol_gpu.rules.life_like import LIFE
from gol_gpu.workspace.files import file_tasks
from gol_gpu.workspace.settings import Settings
from gol_gpu.workspace.start import Start
from gol_gpu.workspace.workspace import Clipboard, Workspace
from tests.support import OnTheSpot

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_gl_errors():
    yield
    if gl._current:
        gl._current.check()


@pytest.fixture(autouse=True, scope="session")
def no_files_of_the_user(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(params=["gpu", "numpy"])
def new_world(request):
    """Makes worlds on each engine in turn."""
    return lambda *args, **options: World(*args, **options, engine=request.param)


@pytest.fixture
def new_workspace(tmp_path, monkeypatch):
    """Makes a paused workspace with an empty board and a clipboard of its own. Files never take long."""
    monkeypatch.setattr(file_tasks, "UNSEEN_SECONDS", math.inf)

    def make(width=40, height=30, start=None, **settings):
        texts = [""]
        clipboard = Clipboard(lambda: texts[-1], texts.append)
        return Workspace(
            start or Start((width, height), LIFE, density=0),
            Settings(**{"detect": False} | settings),
            clipboard,
            tmp_path / "autosaves",
            OnTheSpot,
        )

    return make
