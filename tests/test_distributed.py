"""Dask gives the results of one machine, on a real cluster of two processes on loopback."""

import os
import pickle
import signal
import socket
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import janlp
from janlp.cli.main import main
from janlp.errors import ArgumentError, ArgumentTypeError, DictionaryError
from janlp.files import read_texts

dask_distributed = pytest.importorskip("distributed")
dd = pytest.importorskip("dask.dataframe")
db = pytest.importorskip("dask.bag")
distributed = pytest.importorskip("janlp.distributed")

REVIEWS = Path(__file__).parents[1] / "examples" / "data" / "reviews.csv"
TEXTS = [
    None,
    "",
    *read_texts(REVIEWS, column="本文"),
    "ｻｰﾊﾞｰが\n止まった https://example.com",
    None,
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    cluster = dask_distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path_factory.mktemp("dask")),
    )
    with cluster, dask_distributed.Client(cluster) as client:
        yield client


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(distributed, "PART_CHARACTERS", 1000)


@pytest.fixture
def frame(tmp_path):
    folder = tmp_path / "parts"
    folder.mkdir()
    whole = pd.DataFrame({"id": range(len(TEXTS)), "text": pd.array(TEXTS, "string")})
    # The first part has no term, and the second no row.
    for number, (first, stop) in enumerate([(0, 2), (2, 2), (2, 100), (100, None)]):
        whole[first:stop].to_parquet(folder / f"{number}.parquet", index=False)
    return dd.read_parquet(folder)


@pytest.fixture(params=["series", "bag", "generator"])
def spread(request, frame, small_parts):
    return {
        "series": lambda: frame["text"],
        "bag": lambda: db.from_sequence(TEXTS, npartitions=5),
        "generator": lambda: iter(TEXTS),
    }[request.param]


def assert_identical(matrix, expected):
    assert (type(matrix), matrix.shape, matrix.dtype) == (
        type(expected),
        expected.shape,
        expected.dtype,
    )
    for part in ("data", "indices", "indptr"):
        np.testing.assert_array_equal(getattr(matrix, part), getattr(expected, part))


@pytest.mark.parametrize(
    "step",
    [
        janlp.Normalizer(kana="hiragana"),
        janlp.Cleaner(urls="mask"),
        janlp.Tokenizer("sudachi", mode="A"),
        janlp.Analyzer(pos="content", ngram_range=(1, 2)),
    ],
    ids=lambda step: type(step).__name__,
)
def test_preprocessing_is_that_of_one_machine(client, spread, step):
    result = distributed.preprocess(step, spread())
    result = result.compute() if hasattr(result, "compute") else result
    assert list(result) == list(map(getattr(step, "wakati", step), TEXTS))


def test_terms_go_back_to_parquet_as_lists_beside_their_rows(client, frame, tmp_path):
    analyzer = janlp.Analyzer(pos="nouns")
    frame.assign(terms=distributed.preprocess(analyzer, frame["text"])).to_parquet(tmp_path / "out")
    written = pytest.importorskip("pyarrow.parquet").read_table(tmp_path / "out").to_pydict()
    assert written["id"] == list(range(len(TEXTS)))
    assert written["terms"] == list(map(analyzer, TEXTS))
    for back in pd.read_parquet(tmp_path / "out"), dd.read_parquet(tmp_path / "out").compute():
        assert list(map(list, back["terms"])) == written["terms"]
    texts = distributed.read_texts(tmp_path / "out", column="text").compute()
    assert texts == [text or "" for text in written["text"]]


@pytest.mark.parametrize(
    "make",
    [
        lambda: janlp.TfidfVectorizer(),
        lambda: janlp.TfidfVectorizer(ngram_range=(1, 2), min_df=2, max_df=0.3, sublinear_tf=True),
        lambda: janlp.CountVectorizer(max_features=50, binary=True, stop_words="japanese"),
        lambda: janlp.TfidfVectorizer(vocabulary=["店員", "不在", "味"], dtype=np.float32),
    ],
)
def test_matrices_are_those_of_one_machine_to_the_last_bit(client, spread, make):
    alone, together = make(), make()
    assert_identical(distributed.fit_transform(together, spread()), alone.fit_transform(TEXTS))
    assert together.vocabulary_ == alone.vocabulary_
    assert_identical(distributed.transform(together, spread()), alone.transform(TEXTS))
    restored = pickle.loads(pickle.dumps(together))
    assert_identical(restored.transform(["味が良い"]), alone.transform(["味が良い"]))


def test_workers_read_files_in_any_encoding(client, tmp_path):
    texts = ["髙橋さんの①番は、とても美味しかったです。", "駅から遠くて不便でした。"]
    (tmp_path / "a.csv").write_bytes(f"番号,本文\n1,{texts[0]}\n".encode("cp932"))
    (tmp_path / "b.csv").write_bytes(f"本文\n{texts[1]}\n".encode("utf-16"))
    bag = distributed.read_texts(sorted(tmp_path.glob("*.csv")), column="本文")
    assert (bag.npartitions, bag.compute()) == (2, texts)


def test_word_lists_travel_with_the_job(client, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("鬼滅の刃\n", encoding="utf-8")
    analyzer = janlp.Analyzer(janlp.Tokenizer(user_words=words), pos="nouns")
    lazy = distributed.preprocess(analyzer, db.from_sequence(["鬼滅の刃を読む"]))
    words.unlink()
    analyzer.set_params(pos="VERB")
    assert lazy.compute() == [["鬼滅の刃"]]


def test_a_worker_with_other_versions_refuses(client, monkeypatch):
    monkeypatch.setattr(janlp, "__version__", "0.0.0")
    with pytest.raises(DictionaryError, match=r"job was made with janlp 0\.0\.0 and .*unidic-lite"):
        distributed.preprocess(janlp.Analyzer(), db.from_sequence(["猫"])).compute()


def test_wrong_arguments_are_named(client, frame):
    with pytest.raises(ArgumentTypeError, match="one column"):
        distributed.preprocess(janlp.Analyzer(), frame)
    with pytest.raises(ArgumentTypeError, match="step must be"):
        distributed.preprocess(str.upper, frame["text"])
    with pytest.raises(ArgumentTypeError, match="must be a str, not int"):
        distributed.preprocess(janlp.Analyzer(), frame["id"]).compute()
    with pytest.raises(ArgumentError, match=r"needs a janlp\.Analyzer"):
        distributed.fit_transform(janlp.CountVectorizer(analyzer=str.split), frame["text"])
    unfitted = janlp.CountVectorizer()
    with pytest.raises(ArgumentError, match="no term"):
        distributed.fit_transform(unfitted, [])
    assert not hasattr(unfitted, "vocabulary_")


@pytest.mark.parametrize(
    "arguments",
    [
        ["terms", "--pos", "nouns"],
        ["tokenize"],
        ["tokenize", "--format", "conllu"],
        ["tokenize", "--format", "jsonl", "--engine", "sudachi"],
    ],
)
def test_the_command_writes_the_same_on_a_cluster(client, small_parts, capsys, arguments):
    arguments = [*arguments, str(REVIEWS), "--column", "本文"]
    assert main(arguments) == 0
    alone = capsys.readouterr().out
    with dask_distributed.get_task_stream(client) as tasks:
        assert main([*arguments, "--scheduler", client.scheduler.address]) == 0
    assert capsys.readouterr().out == alone
    assert len(tasks.data) > 2


def test_the_command_vectorizes_on_a_cluster(client, small_parts, tmp_path):
    arguments = ["vectorize", str(REVIEWS), "-c", "本文", "-o", str(tmp_path / "m.npz")]
    assert main([*arguments, "--scheduler", client.scheduler.address]) == 0
    expected = janlp.TfidfVectorizer().fit_transform(read_texts(REVIEWS, column="本文"))
    assert_identical(sparse.load_npz(tmp_path / "m.npz"), expected)


def test_a_scheduler_that_does_not_answer_is_one_line(monkeypatch, capsys):
    monkeypatch.setattr(distributed, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        assert main(["terms", str(REVIEWS), "-c", "本文", "--scheduler", address]) == 1
    printed, message = capsys.readouterr()
    assert message.startswith(f"janlp: error: cannot reach a Dask scheduler at '{address}'")
    assert (printed, message.count("\n")) == ("", 1)


def test_a_worker_killed_between_partitions_changes_nothing(client, tmp_path):
    client.wait_for_workers(2)
    mark = tmp_path / "killed"

    def die_once(texts):
        if None in texts[1:] and not mark.exists():
            mark.touch()
            os._exit(1)
        return texts

    bag = db.from_sequence(TEXTS, npartitions=12).map_partitions(die_once)
    matrix = distributed.fit_transform(janlp.TfidfVectorizer(), bag)
    assert mark.exists()
    assert_identical(matrix, janlp.TfidfVectorizer().fit_transform(TEXTS))


def test_a_worker_killed_while_texts_are_sent_changes_nothing(client, small_parts):
    client.wait_for_workers(2)
    workers = client.run(os.getpid)
    killed = []

    def texts():
        for row, text in enumerate(TEXTS):
            if row == len(TEXTS) // 2:
                # The victim holds results that have not been fetched yet.
                while not (holders := [w for w, keys in client.has_what().items() if keys]):
                    time.sleep(0.01)
                killed.append(workers[holders[0]])
                os.kill(killed[0], getattr(signal, "SIGKILL", signal.SIGTERM))
            yield text

    matrix = distributed.fit_transform(janlp.TfidfVectorizer(), texts())
    assert_identical(matrix, janlp.TfidfVectorizer().fit_transform(TEXTS))
    client.wait_for_workers(2)
    assert killed[0] not in client.run(os.getpid).values()
