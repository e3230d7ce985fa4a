"""A call that fails changes nothing, and says why in janlp's words."""

import errno
import json
import os
import re
import shutil
import signal
import sys
from contextlib import contextmanager

import pytest

pytest.importorskip("tantivy")

from janlp import JanlpError, SearchIndex
from janlp.errors import FileFormatError, IndexBusyError, StorageError
from janlp.tasks.search import folder, store

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, or a limit on file sizes")
forks = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
TEXTS = [f"{number}番の猫は{number * 7919}円" for number in range(2000)]


@pytest.fixture
def due_a_merge(tmp_path):
    """An index as a writer leaves it that dies between its commit and the merge that follows."""
    index = SearchIndex(tmp_path / "index")
    for number in range(7):
        index.add(["猫"], [f"d{number}"])
    eighth = SearchIndex.build(tmp_path / "eighth", ["猫"], ["d7"])
    with eighth._store.changing() as change:
        change._writer.delete_documents_by_term("key", "")
        change._writer.commit()
    listed, more = (json.loads((at.path / "meta.json").read_text()) for at in (index, eighth))
    for file in eighth.path.glob("*.*"):
        if len(file.name) > 32:
            shutil.copy(file, index.path)
    listed["segments"] += more["segments"]
    assert len(listed["segments"]) == 8
    (index.path / "meta.json").write_text(json.dumps(listed))
    return SearchIndex(index.path)


@pytest.mark.parametrize("merges", [False, True])
def test_a_failed_call_changes_nothing_though_a_merge_is_due(due_a_merge, monkeypatch, merges):
    if merges:  # With no rollback to stop it, as in a long call that starts it before failing.
        tidy = store.Store._tidy
        monkeypatch.setattr(store.Store, "_tidy", lambda self, *steps: tidy(self, steps[-1]))
    with pytest.raises(JanlpError, match="ids"):
        due_a_merge.add(["犬"], ids=["d0", "x"])
    assert sorted(due_a_merge.search("猫")["id"]) == [f"d{number}" for number in range(8)]
    assert due_a_merge.search("犬").empty


def test_the_callers_own_error_is_not_reworded(tmp_path):
    def texts():
        yield from TEXTS * 10
        raise ValueError("mine")

    index = SearchIndex.build(tmp_path, ["犬"])
    before = set(tmp_path.iterdir())
    with pytest.raises(ValueError, match=r"^mine$"):
        index.add(texts())
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("part", ["store", "term", "idx", "fast", "fieldnorm", "del"])
@pytest.mark.parametrize("place", [0, 0.3, 0.999])
def test_one_changed_byte_is_found(tmp_path, part, place):
    SearchIndex.build(tmp_path, TEXTS[:300]).remove([0])
    file = max(tmp_path.glob(f"*.{part}"), key=lambda path: path.stat().st_size)
    data = bytearray(file.read_bytes())
    data[int(place * len(data))] ^= 1
    file.write_bytes(data)
    with pytest.raises(FileFormatError, match=f"{re.escape(str(tmp_path))} is damaged"):
        SearchIndex(tmp_path)


@posix
@pytest.mark.parametrize("byte", [b"\0", b"\xff", b"a"])
def test_damage_to_an_open_index_is_reported(tmp_path, byte):
    index = SearchIndex.build(tmp_path, TEXTS)
    assert len(index) == len(TEXTS)
    with next(tmp_path.glob("*.store")).open("r+b") as file:
        file.write(byte * 5000)
    for call in lambda: index.search("猫", None), index.rebuild, lambda: index.add(["犬"]):
        with pytest.raises(FileFormatError, match="is damaged"):
            call()


@pytest.mark.parametrize("key", ["segments", "segment_id", "deletes", "max_doc", "schema"])
def test_a_damaged_list_of_files_is_reported(tmp_path, key):
    SearchIndex.build(tmp_path, ["猫", "犬"]).remove([0])
    listed = tmp_path / "meta.json"
    listed.write_text(listed.read_text().replace(f'"{key}"', '"x"'))
    with pytest.raises(FileFormatError, match="is damaged"):
        SearchIndex(tmp_path)


def test_a_lost_folder_is_reported_and_not_started_anew(tmp_path):
    index = SearchIndex.build(tmp_path, ["猫"])
    (tmp_path / "meta.json").rename(tmp_path / "moved")
    for call in lambda: index.search("猫"), lambda: index.add(["犬"]):
        with pytest.raises(StorageError, match=r"meta\.json"):
            call()
    (tmp_path / "moved").rename(tmp_path / "meta.json")
    assert index.search("猫 犬")["text"].tolist() == ["猫"]


def test_a_newer_format_of_tantivy_is_not_called_damage(tmp_path):
    SearchIndex.build(tmp_path, ["猫"])
    for file in tmp_path.glob("*.*"):
        file.write_bytes(re.sub(rb'(index_format_version":)\d', rb"\g<1>9", file.read_bytes()))
    with pytest.raises(FileFormatError, match="cannot read; upgrade"):
        SearchIndex(tmp_path)


def test_a_newer_header_is_not_called_damage(tmp_path):
    class Later(store.Header):
        def _asdict(self):
            return super()._asdict() | {"later": 1}

    with SearchIndex(tmp_path)._store.changing() as change:
        change.commit(Later(*change.before.header))
    with pytest.raises(FileFormatError, match=r"later version.*upgrade"):
        SearchIndex(tmp_path)


@contextmanager
def room_for(size):
    """Stand in for a full disk."""
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@posix
@pytest.mark.parametrize("size", [0, 1000, 20_000])
@pytest.mark.parametrize("copies", [1, 10])
def test_a_full_disk_is_named_and_changes_nothing(tmp_path, size, copies):
    index = SearchIndex.build(tmp_path, TEXTS)
    before = set(tmp_path.iterdir())
    for call in (
        lambda: index.add(TEXTS * copies, range(len(TEXTS) * copies)),
        lambda: SearchIndex.build(tmp_path, TEXTS),
        index.rebuild,
    ):
        with pytest.raises(StorageError) as caught, room_for(size):
            call()
        assert str(caught.value).startswith(f"the index {tmp_path} cannot be written: File too")
        assert caught.value.errno == errno.EFBIG
        assert set(tmp_path.iterdir()) == before
    index.add(["犬"])
    assert len(index) == len(TEXTS) + 1


@posix
@pytest.mark.parametrize("size", [0, 100])
def test_a_new_index_on_a_full_disk_can_be_made_later(tmp_path, size):
    with pytest.raises(StorageError, match="File too large"), room_for(size):
        SearchIndex(tmp_path)
    assert len(SearchIndex.build(tmp_path, ["猫"])) == 1 and folder.is_index(tmp_path)


def test_adding_inside_a_call_to_add_is_refused(tmp_path):
    index = SearchIndex(tmp_path)
    with pytest.raises(IndexBusyError):
        index.add(index.add([text]) for text in ["猫"])
    assert len(index) == 0


@posix
@forks
def test_a_child_forked_inside_a_call_keeps_no_lock(tmp_path):
    index, children = SearchIndex(tmp_path), []
    (may_add, told), (has_started, tells) = os.pipe(), os.pipe()

    def texts():
        if not (child := os.fork()):
            try:
                signal.alarm(60)
                os.write(tells, b"x")
                os.read(may_add, 1)
                index.add(["鳥"])
            finally:
                os._exit(0)
        children.append(child)
        os.read(has_started, 1)
        yield "猫"

    try:
        index.add(texts())
        index.add(["犬"])
    finally:
        os.write(told, b"x")
        os.waitpid(children[0], 0)
    assert index.search("猫 犬 鳥")["text"].tolist() == ["猫", "犬", "鳥"]


@posix
@forks
def test_a_child_cannot_finish_its_parents_call(tmp_path):
    index, parent, statuses = SearchIndex(tmp_path), os.getpid(), []

    def texts():
        if child := os.fork():
            statuses.append(os.waitpid(child, 0)[1])
        else:
            signal.alarm(60)
        yield "猫"

    try:
        index.add(texts())
    finally:
        if os.getpid() != parent:
            os._exit(not isinstance(sys.exception(), StorageError))
    assert (statuses, len(index)) == ([0], 1)
