import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

from tests.support import ROOT


def test_the_wheel_is_complete_and_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shipped = {"gol_gpu": "gol_gpu", "shaders": "gol_gpu/shaders", "patterns": "gol_gpu/patterns"}
    expected = set()
    for folder, place in shipped.items():
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        files = (path for path in (source / folder).rglob("*") if path.is_file())
        expected |= {f"{place}/{path.relative_to(source / folder).as_posix()}" for path in files}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("gol_gpu/")} == expected
        wheel.extractall(site)

    # -S leaves out the editable install of the checkout; the dependencies come in by their path.
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    run = [sys.executable, "-S", "-m", "gol_gpu", "run", "diehard", "-n", "129", "--size", "99", "--json"]
    assert json.loads(subprocess.check_output(run, cwd=tmp_path, env=env))["population"] == 2
