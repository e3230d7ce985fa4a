"""Kernels: their arguments, and their code on disk. Each run is a new process."""

import os
import stat
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement

from janlp.engines.lattice import cache
from janlp.engines.lattice.compiling.kernels import describe
from janlp.engines.lattice.compiling.target import host

KERNEL = """
from settings import constants
from janlp.engines.lattice.compiling.lowering import kernel_part
from janlp.engines.lattice.search import lanes

@kernel_part
def read(numbers, nested, grid):
    factor, (offset,) = nested
    grid[1, 2] = factor * len(numbers) + offset
    return lanes.first(lanes.load(numbers, constants.INDEX))
"""
CALL = """
import sys, pathlib, numpy
from janlp.engines.lattice.compiling.kernels import Kernel
grid = numpy.zeros((2, 3), "float32")
found = Kernel("module", "read", pathlib.Path("settings"))(range(10), (0.25, (-1,)), grid)
assert grid.tolist() == [[0, 0, 0], [0, 0, 1.5]]
print(found, "compiled" if "numba" in sys.modules else "loaded")
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK", raising=False)
    (tmp_path / "module.py").write_text(KERNEL)
    (tmp_path / "settings").mkdir()

    def run(index=1, code=CALL, **variables):
        (tmp_path / "settings" / "constants.py").write_text(f"INDEX = {index}")
        usual = {"JANLP_CACHE_DIR": str(tmp_path / "cache"), "TMPDIR": str(tmp_path)}
        result = subprocess.run(
            [sys.executable, "-B", "-c", code],
            cwd=tmp_path,
            env=os.environ | usual | variables,
            capture_output=True,
            text=True,
            check=True,
        )
        return (result.stdout + result.stderr).strip()

    return run


def test_code_is_kept_until_its_sources_change_or_it_is_damaged(run, tmp_path):
    assert run(NUMBA_DISABLE_JIT="1") == "1 compiled"
    assert run() == "1 loaded"
    [path] = (tmp_path / "cache").rglob("code-*")
    path.write_bytes(path.read_bytes().replace(b"janlp_kernel", b"janlp_kernal"))
    assert run() == "1 compiled"
    assert run(index=2) == "2 compiled"


def test_code_for_any_processor_is_found_in_a_folder_that_cannot_be_written(run):
    assert run(NUMBA_CPU_NAME="generic") == "1 compiled"
    # Root may write anywhere, whatever the folder's mode.
    read_only = "import os; may = os.access; os.access = lambda p, m: not m & os.W_OK and may(p, m)"
    assert run(code=read_only + CALL, NUMBA_CPU_NAME="generic") == "1 loaded"
    assert run() == "1 compiled"


posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")


@posix
@pytest.mark.parametrize("pattern", ["lattice/code-*", "lattice"])
@pytest.mark.parametrize("bit", [stat.S_IWGRP, stat.S_IWOTH])
def test_code_that_another_user_can_write_is_not_run(run, tmp_path, pattern, bit):
    assert run(code="import os; os.umask(0)" + CALL) == "1 compiled"
    paths = [tmp_path / "cache", *(tmp_path / "cache").rglob("*")]
    assert not any(path.stat().st_mode & 0o022 for path in paths)
    [path] = (tmp_path / "cache").glob(pattern)
    path.chmod(path.stat().st_mode | bit)
    assert run() == "1 compiled"
    assert not any(path.stat().st_mode & 0o022 for path in paths)


@posix
@pytest.mark.parametrize(("owner", "is_used"), [(0, True), (1000, True), (1001, False)])
def test_only_files_of_the_user_and_of_root_are_used(tmp_path, monkeypatch, owner, is_used):
    if os.geteuid():
        pytest.skip("only root can give a file away")
    monkeypatch.setenv("JANLP_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    cache.store("file.bin", [np.arange(3)])
    os.chown(tmp_path / "lattice" / "file.bin", owner, -1)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert (cache.load("file.bin") is not None) == is_used


def test_avx_is_left_out_on_request(monkeypatch):
    for name in "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NUMBA_ENABLE_AVX", "1")
    if "+avx" not in host()[2]:
        pytest.skip("this processor has no AVX")
    monkeypatch.setenv("NUMBA_ENABLE_AVX", "0")
    assert "+avx" not in host()[2]


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", False), ("arm64", True)])
def test_an_intel_mac_gets_no_compiler_release_without_wheels(machine, allowed):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    wanted = map(Requirement, project["project"]["dependencies"])
    wanted = [each for each in wanted if not each.marker or each.marker.evaluate(mac)]
    for name, last, later in ("llvmlite", "0.45.1", "0.46"), ("numba", "0.62.1", "0.63"):
        ranges = [each.specifier for each in wanted if each.name == name]
        assert ranges and all(last in versions for versions in ranges)
        assert all(later in versions for versions in ranges) == allowed


def test_bounds_are_checked_on_request_though_unchecked_code_is_kept(run):
    assert run(index=3) == "3 compiled"
    assert "IndexError" in run(index=3, NUMBA_BOUNDSCHECK="1")


@pytest.mark.skipif(sys.platform != "linux", reason="others find their cache folder otherwise")
def test_code_compiles_where_nothing_can_be_written(run, tmp_path):
    blocked = tmp_path / "file"
    blocked.touch()  # No folder can be made in a file, not even by root.
    variables = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "JANLP_CACHE_DIR"], str(blocked))
    assert run(**variables) == "1 compiled"


def test_every_kernel_of_janlp_runs_without_numba_once_it_is_kept(run):
    code = (
        "import sys, janlp\n"
        "for engine in 'mecab', 'sudachi':\n"
        "    assert janlp.Tokenizer(engine, user_words=['猫犬']).wakati('猫犬') == ['猫犬']\n"
        "print('numba' in sys.modules)"
    )
    variables = {"JANLP_BACKEND": "lattice", "JANLP_CACHE_DIR": os.environ["JANLP_CACHE_DIR"]}
    assert any(run(code=code, **variables) == "False" for _ in range(2))


@pytest.mark.parametrize("array", [np.arange(4)[::2], np.arange(4, dtype=">i4"), np.array(1)])
def test_an_array_that_compiled_code_would_misread_is_refused(array):
    with pytest.raises(TypeError, match="contiguous"):
        describe((1, array), bytearray())
