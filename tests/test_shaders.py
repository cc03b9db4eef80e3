import os
import subprocess
import sys

import pytest

from tests.support import ROOT

COMPILE_ALL = """if True:
    import itertools, re, sys
    from pathlib import Path
    from gol_gpu.headless import shared_gpu
    from gol_gpu.gl import shader_source

    VALUES = {"GENERATIONS": [3], "TERMS": [0x5A5A5], "SQUARE": [0, 1, 2]}
    gpu = shared_gpu()
    print(gpu.ctx.version_code)
    for path in Path(sys.argv[1]).glob("*.frag"):
        source = shader_source(path.name)
        flags = set(re.findall(r"#(?:el)?if (\\w+)", source)) | {name for name in VALUES if name in source}
        for values in itertools.product(*(VALUES.get(flag, [0, 1]) for flag in flags)):
            gpu.shader(path.name, **dict(zip(flags, values)))
        print(path.name)
    gpu.shader("soup.frag", "tiles.vert")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Mesa can cap its version")
def test_every_variant_compiles_under_opengl_3_3():
    cap = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    command = [sys.executable, "-c", COMPILE_ALL, ROOT / "shaders"]
    version, *compiled = subprocess.check_output(command, env=os.environ | cap, text=True).split()
    assert version == "330"
    assert "step.frag" in compiled and set(compiled) == {
        path.name for path in (ROOT / "shaders").glob("*.frag")
    }
