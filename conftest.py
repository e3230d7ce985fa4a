"""What the tests and the docstrings' examples share: workers, a cache, and what is skipped."""

import gc
import os
import re
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from filelock import FileLock

import janlp

os.environ["MPLBACKEND"] = "Agg"  # The plots' examples need no display.
# Idle threads of OpenMP and OpenBLAS would spin on the other workers' cores.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
# Or else each of the tests' hundreds of processes would compile what it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

TRAINS_VECTORS = re.compile(r"WordVectors\.train\(|janlp vectors train ")
RUNS_ENCODER = re.compile(r"\.Encoder\(|import .*\bEncoder\b|--encoder ")


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """Run chosen files in this process, since workers take seconds to start."""
    cores = yield
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else cores


def pytest_configure(config):
    """Keep what tests build out of the user's own cache. The workers inherit this one."""
    if "JANLP_CACHE_DIR" not in os.environ:
        # MeCab takes the paths of its user dictionaries as a CSV row, in a command line.
        folder = tempfile.TemporaryDirectory(prefix="辞書, cache", ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        os.environ["JANLP_CACHE_DIR"] = folder.name


def pytest_collection_finish():
    gc.freeze()  # Ten thousand tests and their libraries are never garbage.


@pytest.fixture(scope="session", autouse=True)
def lattices_built_once(worker_id):
    """Share the building among the workers, which would otherwise each do all of it."""
    if worker_id == "master":
        return
    folder = Path(os.environ["JANLP_CACHE_DIR"])
    folder.mkdir(parents=True, exist_ok=True)
    jobs = [("mecab", None), ("mecab", "ipadic"), ("sudachi", None)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JANLP_BACKEND", "lattice")
        for engine, dictionary in jobs[:: -1 if int(worker_id[2:]) % 2 else 1]:
            with FileLock(folder / f"tests-{engine}-{dictionary}.lock"):
                tokenizer = janlp.Tokenizer(engine, dictionary=dictionary)
                tokenizer.segmenter.engine.warm_up(columns=(engine, dictionary) == jobs[0])


@pytest.fixture
def skip_if_unavailable():
    """Return a function that skips the test if the code it is given cannot run here."""

    def skip(code):
        if TRAINS_VECTORS.search(code) and find_spec("gensim") is None:
            pytest.skip("needs gensim")
        if RUNS_ENCODER.search(code) and os.environ.get("JANLP_REQUIRE_ENCODER") != "1":
            pytest.skip("needs the encoder's model: set JANLP_REQUIRE_ENCODER=1")

    return skip


@pytest.fixture(autouse=True)
def skip_doctest_if_unavailable(request, skip_if_unavailable):
    skip_if_unavailable(_examples(request.node))


def pytest_collection_modifyitems(items):
    """Mark what runs the encoder's model, for `pytest -k encoder`."""
    for item in items:
        page = getattr(item, "callspec", None) and item.callspec.params.get("page")
        if "encoder" in getattr(item, "fixturenames", ()) or RUNS_ENCODER.search(
            page.read_text(encoding="utf-8") if isinstance(page, Path) else _examples(item)
        ):
            item.add_marker("encoder")


def _examples(item):
    is_doctest = isinstance(item, pytest.DoctestItem)
    return "".join(each.source for each in item.dtest.examples) if is_doctest else ""
