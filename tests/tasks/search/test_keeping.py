"""Ids, the folder, crashes, other processes, and changes of the rules."""

import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

pytest.importorskip("tantivy")

from janlp import Analyzer, Cleaner, JanlpError, SearchIndex
from janlp.errors import FileFormatError, IndexBusyError
from janlp.tasks.search import settings, words

FIXTURE = Path(__file__).parents[2] / "fixtures" / "search-index-v1"


def ids(index, query):
    return index.search(query, None)["id"].tolist()


@pytest.fixture(params=["memory", "folder"])
def index(request, tmp_path):
    return SearchIndex(tmp_path / "索引" if request.param == "folder" else None)


def test_ids_replace_remove_and_keep_their_type(index):
    index.add(pd.Series(["猫", "犬", None]), ids=["007", np.int64(20), 3.0])
    index.add(["鳥"], ids=["20"])
    index.add(iter(["猫と鳥"]))
    assert len(index) == 4 and 3 in index and "3" in index and 7 not in index
    assert (ids(index, "猫"), ids(index, "犬"), ids(index, "鳥")) == (["007", 21], [], ["20", 21])
    assert index.remove([21, "21", "none"]) == 1
    assert index.remove([21]) == 0
    index.add(["魚"])
    assert ids(index, "魚") == [22]


@pytest.mark.parametrize(
    ("texts", "given", "message"),
    [
        (["犬", 5], None, r"texts\[1\]"),
        ("犬", None, "must be a list"),
        (["犬"], "a", "must be a list"),
        (["犬", "鳥"], [0], "more texts"),
        (["犬"], [0, 1], "more ids"),
        (["犬", "鳥"], [0, "0"], "are the same"),
        (["犬", "鳥"], [0, None], "is empty"),
        (["犬", "鳥"], [0, ""], "is empty"),
        (["犬", "鳥"], [0, 1.5], "whole number"),
        (["犬", "鳥"], [0, "a" * 1001], "limit"),
    ],
)
def test_a_call_that_fails_changes_nothing(index, texts, given, message):
    index.add(["猫"])
    with pytest.raises(JanlpError, match=message):
        index.add(texts, given)
    index.add(["魚"])
    assert (len(index), ids(index, "猫"), ids(index, "犬")) == (2, [0], [])


def test_threads_may_add_and_search(index):
    def work(number):
        index.add(["猫"], [number])
        return number in ids(index, "猫")

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(12)))


def test_a_pickle_finds_the_same(index):
    index.add(["猫", "犬"], ["a", 1])
    assert ids(pickle.loads(pickle.dumps(index)), "ねこ") == ["a"]


def test_the_analyzer_is_stored_and_can_be_changed(tmp_path):
    reader = SearchIndex.build(tmp_path, ["退会の方法"])
    assert ids(reader, "解約") == []
    analyzer = Analyzer.for_matching(synonyms={"解約": ["退会"]})
    SearchIndex(tmp_path, analyzer=analyzer)
    assert ids(SearchIndex(tmp_path), "解約") == ids(reader, "解約") == [0]


def test_opening_writes_nothing(tmp_path):
    analyzer = Analyzer.for_matching(synonyms={"解約": ("退会",)}, stop_words={"方法", "手順"})
    SearchIndex.build(tmp_path, ["猫"], analyzer=analyzer)
    before = (tmp_path / "meta.json").read_bytes()
    assert ids(SearchIndex(tmp_path), "猫") == ids(SearchIndex(tmp_path, analyzer=analyzer), "猫")
    assert (tmp_path / "meta.json").read_bytes() == before


def test_rebuilding_erases_removed_texts(tmp_path):
    index = SearchIndex.build(tmp_path, ["secret", "猫"])
    index.remove([0])
    index.rebuild()
    assert ids(index, "猫") == [1]
    assert not any(b"secret" in path.read_bytes() for path in tmp_path.iterdir())


def test_building_replaces_all_or_nothing(tmp_path):
    reader = SearchIndex.build(tmp_path, ["猫", "猫"])
    with pytest.raises(JanlpError):
        SearchIndex.build(tmp_path, ["犬", 5])
    assert len(reader) == 2
    SearchIndex.build(tmp_path, ["犬"])
    assert (len(reader), ids(reader, "犬")) == (1, [0])


WRITER = """
import sys, janlp
index = janlp.SearchIndex(sys.argv[1], n_jobs=1)
index.add(["猫がいる。馬もいる。"], ["kept"], titles=["古"], metadata=[{"版": 1}], max_chars=5)
def texts():
    yield from ["犬が走る。" * 100] * 2000
    print("writing", flush=True)
    sys.stdin.read()
ids, rows = ["kept", *range(5000)], [{"版": 2, "新": 1}] * 5000
index.add(texts(), ids, titles=["新"] * 5000, metadata=rows, max_chars=300)
"""
KEPT = ("kept", "猫がいる。馬もいる。", "古", {"版": 1})


def test_readers_go_on_beside_a_writer_and_after_it_is_killed(tmp_path):
    reader = SearchIndex(tmp_path)
    command = [sys.executable, "-X", "utf8", "-c", WRITER, str(tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        try:
            assert writer.stdout.readline().strip() == b"writing"
            assert ids(reader, "猫 犬") == ids(SearchIndex(tmp_path), "猫 犬") == ["kept"]
            with pytest.raises(IndexBusyError, match="another writer"):
                reader.add(["鳥"], ["kept"], titles=["鳥"], metadata=[{"版": 3}], max_chars=5)
            with pytest.raises(IndexBusyError):
                reader.remove(["kept"])
            assert list(reader) == [reader.get("kept")] == [KEPT]
        finally:
            writer.kill()
    assert (list(reader), reader.fields) == ([KEPT], ["版"])
    assert len(reader.search("猫 馬", where={"版": 1}, per_id=None)) == 2
    reader.add(["鳥"])
    assert (len(reader), ids(SearchIndex(tmp_path), "猫 犬 鳥")) in [
        (2, ["kept", 0]),
        (2, [0, "kept"]),
    ]


def test_two_writers_see_each_others_fields_and_pieces(tmp_path):
    first, second = SearchIndex(tmp_path), SearchIndex(tmp_path)
    first.add(["猫だ。犬だ。", "鳥だ。"], ["a", "b"], metadata=[{"甲": 1}] * 2, max_chars=3)
    second.add(["魚だ。"], ["a"], titles=["題"], metadata=[{"乙": "x"}])
    first.add(["馬だ。"], metadata=[{"甲": "y"}])
    for index in first, second:
        assert (len(index), index.fields, ids(index, "猫 犬")) == (3, ["甲", "乙"], [])
        assert index.search("題", where={"乙": "x"})["title"].tolist() == ["題"]
        assert len(index.search("鳥 馬 魚", where={"甲": [(0, 1), "y"]})) == 2


def test_a_reader_never_sees_half_of_a_replaced_text(tmp_path):
    writer, reader = SearchIndex(tmp_path), SearchIndex(tmp_path)

    def write(edition):
        text = f"猫{edition}。" * (edition + 2)
        writer.add([text], ["a"], metadata=[{"版": edition}], max_chars=3)

    write(0)
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(list, map(write, range(1, 6)))
        while True:
            hits = reader.search("猫", None, per_id=None)
            edition = hits["metadata"][0]["版"]
            assert hits["text"].tolist() == [f"猫{edition}。"] * (edition + 2)
            if writing.done():
                break
    writing.result()


def change_the_rules(monkeypatch):
    # A real change would also leave the stored keys unused.
    monkeypatch.setattr("janlp.engines.table.EntryTable.column", lambda *_: None)
    monkeypatch.setattr(words, "family_key", lambda key: key + "2")
    monkeypatch.setattr("janlp.tasks.search.query._light_keys", frozenset)
    monkeypatch.setattr(words.Letters, "between", lambda _, bounds: [""] * (len(bounds) - 1))


def test_terms_are_made_anew_when_the_rules_change(tmp_path, monkeypatch):
    SearchIndex.build(tmp_path, ["ビル"], ["a"])
    change_the_rules(monkeypatch)
    assert SearchIndex(tmp_path)._store.snapshot().searcher.doc_freq("words", "ビル2") == 0
    monkeypatch.setattr(settings, "rules_digest", lambda: "new")
    index = SearchIndex(tmp_path)
    assert index._store.snapshot().searcher.doc_freq("words", "ビル2") == 1
    assert ids(index, "ビル") == ["a"]


def test_a_reader_with_other_rules_is_right_beside_a_writer(tmp_path, monkeypatch):
    writer = SearchIndex.build(tmp_path, ["猫"])
    with writer._store.changing():
        change_the_rules(monkeypatch)
        monkeypatch.setattr(settings, "rules_digest", lambda: "new")
        reader = SearchIndex(tmp_path)
        assert ids(reader, "猫") == [0]
    reader.add(["猫と犬"])
    assert ids(reader, "猫") == [0, 1]


def test_terms_are_made_anew_for_another_dictionary(tmp_path, monkeypatch):
    newer = SearchIndex.build(tmp_path, ["猫"]).analyzer.dictionary_info._replace(version="99")
    monkeypatch.setattr(Analyzer, "dictionary_info", newer)
    change_the_rules(monkeypatch)
    assert ids(SearchIndex(tmp_path), "猫") == [0]


def test_format_version_1_opens_whole(tmp_path):
    index = SearchIndex(shutil.copytree(FIXTURE, tmp_path / "copy"))
    assert len(index) == 3
    assert index.search("解約").values[:, [0, 2]].tolist() == [["faq-1", "退会は PHONE まで"]]
    assert (ids(index, "引っ越し"), ids(index, "楽々プラン"), ids(index, "猫")) == ([7], [8], [])
    index.add(["090-1234-5678の猫"])
    assert index.search("猫").values[:, [0, 2]].tolist() == [[10, "PHONE の猫"]]


def test_format_version_2_opens_whole(tmp_path):
    index = SearchIndex(shutil.copytree(FIXTURE.with_name("search-index-v2"), tmp_path / "copy"))
    policy = "第1条（配送）\n三日で届きます。\n\n第2条（返品）\n七日以内です。窓口は PHONE です。"
    moment = datetime(2024, 4, 1, 9, 30, tzinfo=UTC)
    metadata = {"分類": ["配送", "返品"], "施行": date(2024, 4, 1), "更新": moment, "公開": True}
    metadata |= {"番号": 2**64, "料金": Decimal("1.50"), "率": 0.1, "備考": None}
    assert list(index) == [("規約", policy, "通販の規約", metadata), (7, "引越しの手続き", "", {})]
    hits = index.search("電話 窓口", where={"分類": "返品", "施行": ("2024/4", None)})
    assert hits[["text", "start", "headings"]].values.tolist() == [
        ["窓口は PHONE です。", 33, ("第2条（返品）",)]
    ]
    index.add(["090-1234-5678の猫"])
    assert index.get(9).text == "PHONE の猫"


def test_other_peoples_files_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for path in tmp_path, tmp_path / "notes.txt":
        with pytest.raises(JanlpError, match="not a search index"):
            SearchIndex(path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
    with pytest.raises(JanlpError, match="add"):
        SearchIndex(["猫"])


def test_a_newer_format_is_refused(tmp_path):
    SearchIndex(tmp_path)
    (tmp_path / "janlp.json").write_text(json.dumps({"kind": "search index", "version": 3}))
    with pytest.raises(FileFormatError, match="upgrade janlp"):
        SearchIndex(tmp_path)


@pytest.mark.parametrize("pattern", ["janlp.json", "meta.json", "*.store", "*.term", "*.idx"])
@pytest.mark.parametrize("size", [0, 20, None])
def test_a_damaged_folder_is_refused(tmp_path, pattern, size):
    folder = shutil.copytree(FIXTURE, tmp_path / "copy")
    for path in list(folder.glob(pattern)):
        path.unlink() if size is None else path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(JanlpError, match=r"damaged|not a search index"):
        SearchIndex(folder)


def test_stored_texts_are_not_cleaned_twice(index, monkeypatch):
    analyzer = Analyzer.for_matching(clean=Cleaner(phones="mask"))
    index = SearchIndex.build(index.path, ["&lt;b&gt;タグの使い方"], analyzer=analyzer)
    index.rebuild()
    monkeypatch.setattr(settings, "rules_digest", lambda: "new")
    for each in pickle.loads(pickle.dumps(index)), index:
        assert each.search("タグ")["text"].tolist() == ["<b>タグの使い方"]


def test_workers_that_name_the_stored_analyzer_can_start_together(tmp_path, monkeypatch):
    analyzer = Analyzer.for_matching(synonyms={"解約": ["退会"]})
    with SearchIndex.build(tmp_path, ["退会"], analyzer=analyzer)._store.changing():
        monkeypatch.setattr(settings, "rules_digest", lambda: "new")
        assert ids(SearchIndex(tmp_path, analyzer=analyzer), "解約") == [0]
        with pytest.raises(IndexBusyError):
            SearchIndex(tmp_path, analyzer=Analyzer.for_matching())


def test_two_versions_take_turns_and_lose_nothing(tmp_path, monkeypatch):
    old = SearchIndex.build(tmp_path, ["猫"])
    with monkeypatch.context() as patch:
        change_the_rules(patch)
        patch.setattr(settings, "rules_digest", lambda: "new")
        SearchIndex(tmp_path).add(["猫と犬"])
    assert ids(old, "猫") == [0, 1]
    old.add(["猫と犬と鳥"])
    assert ids(SearchIndex(tmp_path), "猫") == [0, 1, 2]


def test_settings_of_a_later_version_are_not_called_damage(tmp_path):
    with SearchIndex.build(tmp_path, ["猫"])._store.changing() as change:
        header = change.before.header
        header.analyzer["parameters"]["later"] = True
        change.commit(header._replace(rules="new"))
    with pytest.raises(FileFormatError, match=r"another version of janlp.*upgrade"):
        SearchIndex(tmp_path)


@contextmanager
def no_locks(folder):
    """Stand in for a read-only folder, which permissions do not make for the superuser."""
    lock = folder / ".tantivy-meta.lock"
    lock.unlink()
    lock.mkdir()
    yield
    lock.rmdir()


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_read_only_folder_can_be_searched(tmp_path, monkeypatch):
    writer = SearchIndex.build(tmp_path, ["猫"])
    with no_locks(tmp_path):
        reader = SearchIndex(tmp_path)
        assert ids(reader, "猫") == [0]
        with pytest.raises(PermissionError, match="cannot be written"):
            reader.add(["犬"])
    writer.add(["猫と犬"])
    before = (tmp_path / "meta.json").read_bytes()
    with no_locks(tmp_path):
        assert ids(reader, "犬") == [1]
        change_the_rules(monkeypatch)
        monkeypatch.setattr(settings, "rules_digest", lambda: "new")
        assert ids(SearchIndex(tmp_path), "猫") == [0, 1]
    assert (tmp_path / "meta.json").read_bytes() == before


def test_whoever_can_read_the_texts_can_read_their_list(tmp_path):
    SearchIndex.build(tmp_path, ["猫"])
    names = "meta.json", ".managed.json", "janlp.json", next(tmp_path.glob("*.store")).name
    assert len({(tmp_path / name).stat().st_mode & 0o444 for name in names}) == 1
