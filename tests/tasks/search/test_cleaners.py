"""Stored texts change only in `rebuild`, and a stored mask holds for every writer."""

import pickle

import pytest

pytest.importorskip("tantivy")

from janlp import Analyzer, Cleaner, SearchIndex
from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError
from janlp.tasks.search import settings
from janlp.tasks.search.layout import Batch, Record
from janlp.tasks.search.store import Store

ROOM, CALL, MASKED = "部屋は101号室、3000円", "電話は090-1234-5678", "電話は PHONE"


def cleaning(**options):
    return Analyzer.for_matching(clean=Cleaner(**options))


def texts(index):
    return [each.text for each in index]


def has_the_number(folder):
    return any(b"1234-5678" in path.read_bytes() for path in folder.iterdir())


@pytest.mark.parametrize("stored", [None, cleaning(phones="mask")])
@pytest.mark.parametrize(
    "options", [{"digits": "remove"}, {}, {"phones": "mask", "placeholders": {"phones": "番号"}}]
)
def test_opening_with_another_cleaner_is_refused(tmp_path, stored, options):
    SearchIndex.build(tmp_path, [ROOM], analyzer=stored)
    with pytest.raises(ArgumentError, match=r"rebuild\(analyzer=…\)"):
        SearchIndex(tmp_path, analyzer=cleaning(**options))
    assert texts(SearchIndex(tmp_path)) == [ROOM]


@pytest.mark.parametrize("clean", [False, True, Cleaner(phones="mask", placeholders={})])
def test_other_synonyms_leave_the_mask(tmp_path, clean):
    first = SearchIndex(tmp_path, analyzer=cleaning(phones="mask"))
    analyzer = Analyzer.for_matching(synonyms={"電話": ["架電"]}, clean=clean)
    second = SearchIndex(tmp_path, analyzer=analyzer)
    for writer in first, second, SearchIndex(tmp_path):
        writer.add([CALL])
    assert first.search("架電")["text"].tolist() == [MASKED] * 3
    assert analyzer.clean is clean


@pytest.mark.parametrize("analyzer", [None, Analyzer(), cleaning(phones="mask", emoji="remove")])
def test_building_leaves_the_mask(tmp_path, analyzer):
    earlier = SearchIndex(tmp_path, analyzer=cleaning(phones="mask"))
    SearchIndex.build(tmp_path, [CALL], analyzer=analyzer).add([CALL])
    earlier.add([CALL])
    assert texts(earlier) == [MASKED] * 3


@pytest.mark.parametrize("stored", ["mask", "remove"])
@pytest.mark.parametrize("given", ["keep", "ignore"])
def test_building_refuses_a_cleaner_that_lacks_a_mask(tmp_path, stored, given):
    index = SearchIndex.build(tmp_path, [ROOM], analyzer=cleaning(phones=stored))
    with pytest.raises(ArgumentError, match=r"masks phones.*rebuild\(analyzer=…\)"):
        SearchIndex.build(tmp_path, [CALL], analyzer=cleaning(phones=given))
    assert texts(index) == [ROOM]


def test_a_mask_that_comes_while_another_process_opens_holds(tmp_path, monkeypatch):
    other, changing = SearchIndex.build(tmp_path, [ROOM]), Store.changing

    def after_the_other(store):
        monkeypatch.setattr(Store, "changing", changing)
        other.rebuild(cleaning(phones="mask"))
        return changing(store)

    monkeypatch.setattr(Store, "changing", after_the_other)
    SearchIndex(tmp_path, analyzer=Analyzer()).add([CALL])
    assert texts(other) == [ROOM, MASKED]


@pytest.mark.parametrize("is_saved", [True, False])
def test_rebuilding_adds_a_mask_and_drops_it(tmp_path, is_saved):
    index = SearchIndex.build(tmp_path if is_saved else None, [CALL, ROOM], ["a", 7])
    writer = SearchIndex(tmp_path) if is_saved else index
    assert writer.search("5678")["id"].tolist() == ["a"]
    index.rebuild(analyzer=cleaning(phones="mask"))
    writer.add([CALL])
    assert writer.search("電話").values[:, [0, 2]].tolist() == [["a", MASKED], [8, MASKED]]
    assert writer.search("5678").empty and not has_the_number(tmp_path)
    index.rebuild(analyzer=Analyzer.for_matching())
    writer.add([CALL])
    assert texts(pickle.loads(pickle.dumps(index))) == [MASKED, ROOM, MASKED, CALL]
    with pytest.raises(ArgumentTypeError, match="Analyzer"):
        index.rebuild(Cleaner())


def test_only_rebuilding_masks_what_an_earlier_version_missed(tmp_path, monkeypatch):
    with SearchIndex(tmp_path, analyzer=cleaning(phones="mask"))._store.changing() as change:
        change.add(Batch([Record("old", CALL)], [""], [""], [None], [b""]), 0)
        del change.before.header.analyzer["parameters"]["clean"]["aozora"]
        change.commit(change.before.header._replace(rules="earlier", next_serial=1))
    SearchIndex(tmp_path, analyzer=cleaning(phones="mask")).add([ROOM])
    monkeypatch.setattr(settings, "rules_digest", lambda: "later")
    index = SearchIndex(tmp_path, analyzer=Analyzer())
    assert index.search("電話")["text"].tolist() == [CALL]
    index.rebuild()
    assert texts(index) == [MASKED, ROOM] and not has_the_number(tmp_path)


def test_rebuilding_reads_notation_once():
    index = SearchIndex.build(None, [f"&lt;b&gt;は太字 &amp;amp; {CALL}"], analyzer=cleaning())
    index.rebuild(cleaning(phones="mask"))
    index.add(["<b>太字</b>"])
    assert texts(index) == [f"<b>は太字 &amp; {MASKED}", "太字"]


def test_a_mask_of_a_later_version_stops_every_writer(tmp_path):
    index = SearchIndex(tmp_path, analyzer=cleaning())
    with index._store.changing() as change:
        change.before.header.analyzer["parameters"]["clean"]["passwords"] = "mask"
        change.commit(change.before.header._replace(rules="later"))
    for write in (
        lambda: index.add([CALL]),
        lambda: SearchIndex(tmp_path, analyzer=Analyzer()),
        lambda: SearchIndex.build(tmp_path, [CALL]),
    ):
        with pytest.raises(FileFormatError, match="upgrade janlp"):
            write()


class Digits:
    def transform(self, texts):
        return [[any(map(str.isdigit, text)), "PHONE" in text] for text in texts]


def test_a_cleaned_text_gets_a_new_vector():
    index = SearchIndex.build(None, [CALL, ROOM], encoder=Digits())
    assert index.search("42")["id"].tolist() == [0, 1]
    index.rebuild(cleaning(phones="mask"))
    assert index.search("42")["id"].tolist() == [1]
