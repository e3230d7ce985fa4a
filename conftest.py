"""Skips the examples that train word vectors where gensim, which trails Python, is missing."""

import re
from importlib.util import find_spec

import pytest

TRAINS_VECTORS = re.compile(r"WordVectors\.train\(|janlp vectors train ")


@pytest.fixture
def skip_without_gensim():
    """Return a function that skips the test if the code it is given cannot run here."""

    def skip(code):
        if TRAINS_VECTORS.search(code) and find_spec("gensim") is None:
            pytest.skip("needs gensim")

    return skip


@pytest.fixture(autouse=True)
def skip_doctest_without_gensim(request, skip_without_gensim):
    if isinstance(request.node, pytest.DoctestItem):
        skip_without_gensim("".join(each.source for each in request.node.dtest.examples))
