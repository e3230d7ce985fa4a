"""A large job on several processes gives what one process does, whatever becomes of the others."""

import os
import subprocess
import sys
import textwrap
from contextlib import closing
from functools import partial
from itertools import count

import pandas as pd
import pytest

import janlp
from janlp.cleaning.masks import Masks
from janlp.document.document import Documents
from janlp.engines import batching, workers
from janlp.report.inputs import masked
from janlp.tasks.sentiment.aside import JudgedAside
from janlp.tasks.sentiment.judge import Judge


@pytest.fixture
def remote(monkeypatch):
    """Make every job a large one that waits for its workers. It lists the blocks that they take."""
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 300)
    monkeypatch.setattr(workers, "may_start_workers", lambda: True)
    submit, blocks = workers._Pool.submit, []

    def waiting(pool, block):
        if pool._first:
            pool._first.exception()
        if future := submit(pool, block):
            blocks.append(block)
        return future

    monkeypatch.setattr(workers._Pool, "submit", waiting)
    return blocks


def test_a_table_is_the_same_on_processes(remote, reviews):
    texts = [*reviews["本文"], None, "", "お土産とおみやげ"] * 2
    analyzer = janlp.Analyzer.for_reading(stop_words=["部屋"], synonyms={"値段": ["料金"]})
    one, two = (janlp.keywords(texts, k=None, analyzer=analyzer, n_jobs=n) for n in (1, 2))
    assert remote
    pd.testing.assert_frame_equal(one, two)


def test_ngrams_are_the_same_on_processes_and_a_stream_is_read_as_it_goes(remote):
    analyzer, numbers = janlp.Analyzer(ngram_range=(1, 2)), count()
    stream = analyzer.analyze_batch((f"猫は{n}" for n in numbers), n_jobs=3)
    for n in range(2000):
        assert next(stream) == ["猫", "は", str(n), "猫 は", f"は {n}"]
    assert remote
    assert next(numbers) < 3000


def test_a_users_filter_runs_in_their_own_process(remote, reviews):
    seen = set()
    analyzer = janlp.Analyzer.for_reading(filters=[lambda term: seen.add(os.getpid()) or term])
    assert len(janlp.frequencies(reviews["本文"], analyzer=analyzer, n_jobs=2))
    assert (seen, remote) == ({os.getpid()}, [])


def dies(block):
    return os._exit(1) if block == ["5"] else block


@pytest.mark.parametrize("elsewhere", [dies, partial(divmod, 1), (n for n in ()).send])
def test_this_process_does_what_the_others_cannot(remote, elsewhere):
    """They die, raise, or cannot be sent their work."""
    blocks = [[str(n)] for n in range(40)]
    assert list(workers.on_processes(list, elsewhere, iter(blocks), 1)) == blocks


@pytest.mark.parametrize("elsewhere", [list, dies, partial(divmod, 1), (n for n in ()).send])
def test_helpers_leave_no_block_undone(remote, elsewhere):
    blocks, helpers = [[str(n)] for n in range(8)], workers.Helpers(elsewhere, 1)
    with closing(helpers):
        helpers.give(blocks)
        assert helpers.results(blocks.__getitem__) == blocks


def test_opinions_are_the_same_on_processes(remote, reviews):
    texts = [*reviews["本文"], None, "沼った"]
    options = {"aspects": {"食": ["朝食"]}, "words": {"沼る": "positive"}}
    one, two = (janlp.opinions(texts, **options, n_jobs=n) for n in (1, 2))
    assert remote
    assert one["row"].iloc[-1] == len(texts) - 1
    pd.testing.assert_frame_equal(one, two)


def test_texts_that_are_judged_aside_get_the_same_tables(remote, reviews):
    texts, tables = list(reviews["本文"]), []
    for n_jobs in 1, 2:
        with closing(JudgedAside(Judge(), texts, n_jobs)) as judged:
            judged.begin(Documents(janlp.Analyzer.for_reading().documents(texts)))
            if first := judged._helpers._futures[0]:
                assert first.exception() is None
            assert bool(first) == (n_jobs == 2)
            tables.append(judged.tables())
    for one, two in zip(*tables, strict=True):
        pd.testing.assert_frame_equal(one, two)
    pd.testing.assert_frame_equal(tables[0][0], janlp.sentiment(texts))


def test_a_reports_texts_are_masked_on_processes(remote, monkeypatch):
    texts = [f"山田さんに{n}回、090-1234-5678で聞いた" for n in range(300)]
    analyzer, masks = janlp.Analyzer.for_reading(), Masks.of(["personal"])
    failures, submit = [], workers._Pool.submit

    def checked(pool, block):
        future = submit(pool, block)
        failures.append(future.exception())
        return future

    monkeypatch.setattr(workers._Pool, "submit", checked)
    documents, _ = masked(texts, analyzer, masks, 2)
    assert set(failures) == {None}
    shown = [text for block in documents.blocks for text in block.texts]
    assert shown == [f"NAME さんに{n}回、PHONE で聞いた" for n in range(300)]


SCRIPT = """
    import os, sys, janlp
    from janlp.engines import batching
    batching.BLOCK_CHARACTERS = 300
    print("started", flush=True)
    texts = iter(lambda: "猫は高くない", None)
    for block in (job := janlp.Analyzer.for_reading().blocks(texts, n_jobs=2)):
        if block.keys is not None:
            break
    print(block.names, flush=True)
"""


@pytest.mark.parametrize("ending", ["", "os._exit(0)"])
def test_a_script_needs_no_main_guard_and_leaves_no_worker(tmp_path, ending):
    (script := tmp_path / "script.py").write_text(textwrap.dedent(SCRIPT) + ending, "utf-8")
    # The pipes close only when every process that holds them has ended.
    result = subprocess.run(
        [sys.executable, "-X", "utf8", script], capture_output=True, encoding="utf-8", timeout=400
    )
    assert result.stdout.split("\n") == ["started", "['猫', '高い_NEG']", ""]
    assert ending or not result.stderr
