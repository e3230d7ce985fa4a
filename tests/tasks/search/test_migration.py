"""An index of format version 1 takes the later fields, whenever its process dies."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("tantivy")

from janlp import SearchIndex
from janlp.errors import IndexBusyError
from janlp.tasks.search.layout import schema, tantivy

FIXTURES = Path(__file__).parents[2] / "fixtures"
DYING = """
import pkgutil, sys, janlp
owner, name = pkgutil.resolve_name("janlp.tasks.search." + sys.argv[2]), sys.argv[3]
step = getattr(owner, name)
def last_step(*arguments):
    step(*arguments)
    print("done", flush=True)
    sys.stdin.read()
setattr(owner, name, last_step)
janlp.SearchIndex(sys.argv[1])
"""


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "search-index-v1", tmp_path / "copy")


def assert_is_whole(index):
    assert [each.id for each in index] == ["faq-1", 7, 8]
    assert index.get("faq-1") == ("faq-1", "退会は PHONE まで", "", {})
    assert index.search("解約")["id"].tolist() == ["faq-1"]


def assert_takes_fields(index):
    index.add(["猫だ。090-1234-5678"], titles=["題"], metadata=[{"版": 2}], max_chars=6)
    hits = index.search("題 解約", where={"版": (2, None)}, per_id=None)
    assert sorted(hits["text"]) == ["PHONE", "猫だ。"] and set(hits["id"]) == {10}
    assert json.loads((index.path / "janlp.json").read_text())["version"] == 2


@pytest.mark.parametrize(
    "step", ["folder mark", "store take_fields", "store:Change add", "store:Change commit"]
)
def test_it_survives_being_killed_after_any_step(folder, step):
    command = [sys.executable, "-X", "utf8", "-c", DYING, str(folder), *step.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        try:
            assert writer.stdout.readline().strip() == b"done"
            assert_is_whole(reader := SearchIndex(folder))
            with pytest.raises(IndexBusyError):
                reader.add(["鳥"])
        finally:
            writer.kill()
    assert_is_whole(later := SearchIndex(folder))
    assert_takes_fields(later)
    assert len(reader.search("題", where={"版": 2})) == 1


def test_it_waits_for_an_earlier_versions_writer(folder):
    lock = tantivy.Index(schema(1), str(folder)).writer()
    before = {name: (folder / name).read_bytes() for name in ("janlp.json", "meta.json")}
    assert_is_whole(index := SearchIndex(folder))
    assert before == {name: (folder / name).read_bytes() for name in before}
    lock.wait_merging_threads()
    assert_takes_fields(index)


@pytest.mark.parametrize("replaces", [True, False])
def test_the_call_that_migrates_also_takes_away_what_it_should(folder, replaces):
    lock = tantivy.Index(schema(1), str(folder)).writer()
    index = SearchIndex(folder)
    lock.wait_merging_threads()
    if replaces:
        index.add(["猫"], ["faq-1"])
    else:
        assert index.remove(["faq-1"]) == 1
    assert [each.id for each in index] == [7, 8, "faq-1"][: 2 + replaces]
    assert index.search("退会").empty


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_read_only_folder_is_searched_as_it_is(folder):
    (folder / ".tantivy-meta.lock").mkdir()  # The superuser may write anywhere.
    (folder / ".tantivy-writer.lock").mkdir()
    assert_is_whole(SearchIndex(folder))
    assert json.loads((folder / "janlp.json").read_text())["version"] == 1


def test_building_over_it_keeps_its_mask(folder):
    index = SearchIndex.build(folder, ["090-1234-5678"], metadata=[{"版": 2}])
    assert list(index) == [(0, "PHONE", "", {"版": 2})]


@pytest.mark.parametrize("name", ["SearchIndex", "SearchIndex-mask"])
def test_a_released_index_keeps_every_text(tmp_path, name):
    folder = shutil.copytree(FIXTURES / "release-906d675" / name, tmp_path / "copy")
    searcher = tantivy.Index.open(str(folder)).searcher()
    stored = [searcher.doc(at) for _, at in searcher.search(tantivy.Query.all_query(), 999).hits]
    texts = {json.loads(each["id"][0]): each["text"][0].decode() for each in stored if each["id"]}
    del searcher
    index = SearchIndex(folder)
    assert texts and {each.id: each.text for each in index} == texts
    index.add(["猫"], metadata=[{"版": 2}])
    assert len(index.search("猫 部屋", where={"版": 2})) == 1
