"""Finds the docstrings' examples, and skips those that need gensim or the encoder's model."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

os.environ["MPLBACKEND"] = "Agg"  # The plots' examples need no display.

TRAINS_VECTORS = re.compile(r"WordVectors\.train\(|janlp vectors train ")
RUNS_ENCODER = re.compile(r"\.Encoder\(|import .*\bEncoder\b|--encoder ")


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
