"""When the lattice takes over, and that the engine goes on whenever it cannot.

Most of these run a new process, on IPADIC, which is the quickest to lay out.
"""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import ipadic
import pytest

from janlp import Tokenizer, warm_up
from janlp.engines.lattice import cache
from janlp.errors import ArgumentTypeError

pytestmark = pytest.mark.skipif(
    bool(os.environ.get("NUMBA_BOUNDSCHECK")), reason="code that checks bounds cannot be cached"
)
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, modes or file locks")
START = """
import os, sys, time, warnings, janlp
from janlp import warm_up
warnings.simplefilter("always")
tokenizer = janlp.Tokenizer(dictionary="ipadic")
takeover = tokenizer.built.segmenter.engine._takeover

def work(calls=1):
    for _ in range(calls):
        assert tokenizer.wakati("猫が走った。" * 20) == ["猫", "が", "走っ", "た", "。"] * 20

def work_until_over():
    deadline = time.monotonic() + 600
    while not takeover.is_over and time.monotonic() < deadline:
        work(20)
        time.sleep(0.05)
    work()
"""


@pytest.fixture(scope="module")
def filled():
    """The session's own cache, with IPADIC's lattice in it."""
    code = START + "assert tokenizer.segmenter.engine.warm_up()"
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"JANLP_BACKEND": "auto"}, check=True
    )
    return os.environ["JANLP_CACHE_DIR"]


@pytest.fixture
def run(tmp_path):
    (tmp_path / "temporary").mkdir()

    def run(code, before="", **variables):
        usual = {"JANLP_CACHE_DIR": str(tmp_path / "cache"), "TMPDIR": str(tmp_path / "temporary")}
        source = before + START + textwrap.dedent(code)
        environment = os.environ | usual | {"JANLP_BACKEND": "auto"} | variables
        result = subprocess.run(
            [sys.executable, "-c", source], env=environment, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip(), result.stderr

    return run


@pytest.fixture
def fake_numba(tmp_path):
    """Return the settings under which importing Numba runs some code of ours."""

    def fake_numba(code):
        (tmp_path / "numba.py").write_text(code)
        paths = [str(tmp_path), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        return {"PYTHONPATH": os.pathsep.join(filter(None, paths))}

    return fake_numba


def test_a_filled_cache_serves_the_first_call(run, filled):
    code = "work(); print(takeover.parser is not None, 'numba' in sys.modules)"
    assert run(code, JANLP_CACHE_DIR=filled) == ("True False", "")


def test_a_short_script_starts_nothing_and_writes_nothing(run, tmp_path):
    assert run("work(5); print(takeover._builders, takeover.parser)") == ("{} None", "")
    assert [path.name for path in tmp_path.rglob("*")] == ["temporary"]


@posix
def test_with_no_cache_folder_the_lattice_still_comes_and_is_shared(run, tmp_path):
    blocked = tmp_path / "file"
    blocked.touch()  # No folder can be made in a file, not even by root.
    code = "work_until_over(); print(takeover.parser is not None, 'numba' in sys.modules)"
    assert run(code, JANLP_CACHE_DIR=str(blocked)) == ("True False", "")
    code = "work(); print(takeover.parser is not None)"
    assert run(code, JANLP_CACHE_DIR=str(blocked)) == ("True", "")
    assert not list(tmp_path.rglob("*.tmp"))


@posix
def test_workers_start_one_builder_wait_for_none_and_it_ends_with_its_folder(
    run, fake_numba, tmp_path
):
    import fcntl

    started = tmp_path / "started"
    endless = fake_numba(f"import time; open({str(started)!r}, 'a').write('x'); time.sleep(600)")
    code = f"""
        work(200)
        while not os.path.exists({str(started)!r}):
            time.sleep(.3)
            work()
        print(len(takeover._builders))
    """
    outputs = [run(code, **endless) for _ in range(3)]
    assert outputs == [("1", ""), ("0", ""), ("0", "")]
    with (tmp_path / "cache" / "lattice" / "lattice.lock").open() as lock:
        shutil.rmtree(tmp_path / "cache")
        fcntl.flock(lock, fcntl.LOCK_EX)  # returns when the builder has ended
    assert started.read_text() == "x"


def test_a_lock_dies_with_its_process_and_its_file_stops_nobody(run, tmp_path):
    code = """
        from janlp.engines.lattice.cache import right_to_build
        with right_to_build("lattice") as first, right_to_build("lattice") as second:
            print(first is not None, second is not None, flush=True)
            os._exit(0)
    """
    assert run(code) == run(code) == ("True False", "")
    assert (tmp_path / "cache" / "lattice" / "lattice.lock").exists()


def test_a_builder_that_comes_second_is_started_again_later(run, fake_numba):
    code = """
        from janlp.engines.lattice import cache, takeover as module
        with cache.right_to_build("lattice"):
            second = module._start_builder(["lattice", *takeover._job], True)
            takeover._builders[os.getpid()] = second
            second.wait()
            print(takeover._look(urgent=True), takeover._builders)
        warm_up(tokenizer)
    """
    out, errors = run(code, **fake_numba("raise AttributeError('it was started')"))
    assert (out, errors.count("it was started")) == ("False {}", 1)


@pytest.mark.parametrize("call", ["work_until_over()", "assert not warm_up(tokenizer)"])
def test_where_compiling_fails_the_engine_goes_on_with_one_warning(run, fake_numba, call):
    broken = fake_numba("raise AttributeError('internals have changed')")
    code = f"{call}; work(200); assert not warm_up(); print(takeover.parser)"
    out, errors = run(code, **broken)
    assert out == "None"
    assert errors.count("RuntimeWarning") == errors.count("internals have changed") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="a setting of Linux")
def test_a_process_that_may_not_map_code_goes_on_with_one_warning(run, filled):
    harden = "import ctypes\nif ctypes.CDLL(None).prctl(65, 1, 0, 0, 0): print('old'); exit()\n"
    code = "work(200); assert not warm_up(); print(takeover.parser)"
    out, errors = run(code, before=harden, JANLP_CACHE_DIR=filled)
    if out == "old":
        pytest.skip("PR_SET_MDWE came with Linux 6.3")
    assert (out, errors.count("RuntimeWarning")) == ("None", 1)


def test_a_frozen_application_is_not_started_again(run):
    code = "sys.frozen = True; work(200); time.sleep(.3); work(); print(takeover._builders)"
    out, errors = run(code)
    assert (out, errors.count("warm_up() builds it")) == ("{}", 1)


def test_a_pinned_lattice_reports_its_failure(run, fake_numba):
    code = "try: work()\nexcept AttributeError as error: print(error)"
    broken = fake_numba("raise AttributeError('changed')")
    assert run(code, JANLP_BACKEND="lattice", **broken) == ("changed", "")


def test_warm_up_says_whether_the_lattice_is_in_use(monkeypatch, filled):
    monkeypatch.setenv("JANLP_BACKEND", "engine")
    assert warm_up(Tokenizer("char"))
    assert not warm_up(Tokenizer(dictionary="ipadic"))
    with pytest.raises(ArgumentTypeError, match=r"janlp\.Tokenizer"):
        warm_up("sudachi")


def test_a_dictionary_replaced_after_the_engine_opened_it_is_left_to_the_engine(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("JANLP_BACKEND", "auto")
    folder = Path(shutil.copytree(ipadic.DICDIR, tmp_path / "dictionary"))
    tokenizer = Tokenizer(dictionary=folder)
    os.utime(folder / "matrix.bin", (1, 1))
    with cache.without_building():
        assert not warm_up(tokenizer)


@posix
def test_no_lock_survives_a_fork(run):
    code = """
        import signal, threading
        from janlp.engines.sudachi import synonym_groups as module

        warnings.simplefilter("ignore", DeprecationWarning)
        real, inside = module._dictionary, threading.Event()
        module._dictionary = lambda: inside.set() or time.sleep(0.3) or real()
        threading.Thread(target=module.synonym_groups, args=["値段"]).start()
        inside.wait()
        if not (child := os.fork()):
            signal.alarm(60)
            os._exit(not module.synonym_groups("価格"))
        print(os.waitpid(child, 0)[1])
    """
    assert run(code)[0] == "0"


@pytest.mark.parametrize(("backend", "status"), [("auto", 0), ("engine", 1)])
def test_the_command_says_whether_the_cache_is_ready(filled, backend, status):
    command = [sys.executable, "-m", "janlp", "warm-up", "--dictionary", "ipadic"]
    result = subprocess.run(
        command, env=os.environ | {"JANLP_BACKEND": backend}, capture_output=True
    )
    assert (result.returncode, b"The cache is ready" in result.stdout) == (status, not status)
