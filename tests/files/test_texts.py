import gzip
import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp.errors import ArgumentError, FileFormatError
from janlp.files import read_batches, read_table, read_texts, write_lines


def test_only_cr_and_lf_end_a_line(saved):
    path = saved("a.txt", "あ\u2028い\x85\x0c\0\r\n\nう\rえ")
    assert list(read_texts(path)) == ["あ\u2028い\x85\x0c\0", "", "う", "え"]


@given(st.text("a猫\r\n", max_size=30), st.integers(1, 5))
def test_lines_do_not_depend_on_where_a_pipe_cuts(text, size):
    class Trickle(io.BytesIO):
        def read1(self, _):
            return self.read(size)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(Trickle(text.encode()), "utf-8"))
        assert list(read_texts("-", encoding="utf-8")) == text.splitlines()


@pytest.mark.parametrize(
    ("column", "line"), [(None, "猫"), ("本文", '{"本文": "猫"}')], ids=["text", "jsonl"]
)
def test_a_pipe_is_answered_before_it_ends(column, line):
    script = f"from janlp.files import *; write_lines('-', read_texts('-', column={column!a}))"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        ThreadPoolExecutor() as pool,
        subprocess.Popen([sys.executable, "-c", script], **pipes) as child,
    ):
        try:
            child.stdin.write(f"{line}\n".encode())
            child.stdin.flush()
            assert pool.submit(child.stdout.readline).result(60) == "猫\n".encode()
        finally:
            child.kill()


def test_plain_text_imports_nothing_heavy():
    script = (
        "import sys; from janlp.files import *; write_lines('-', read_texts('-'));"
        "print({'numpy', 'openpyxl', 'pyarrow'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], input="猫".encode(), capture_output=True)
    assert done.stdout.decode().split() == ["猫", "set()"]


def test_gzip_members_and_padding(saved):
    many = "猫\n" * 100_000
    content = gzip.compress(many.encode()) + gzip.compress("犬\n".encode()) + b"\0" * 9
    assert list(read_texts(saved("a", content))) == ["猫"] * 100_000 + ["犬"]


@pytest.mark.parametrize("damage", [lambda data: data[:-5], lambda data: data[:-8] + b"x" * 8])
def test_damaged_gzip(saved, damage):
    with pytest.raises(FileFormatError, match=r"a\.txt\.gz is a .*gzip"):
        list(read_texts(saved("a.txt.gz", damage(gzip.compress(b"abc\n")))))


def test_lines_are_written_as_they_are(tmp_path):
    write_lines(tmp_path / "a.txt.gz", ["=1", "", "猫"])
    assert gzip.decompress((tmp_path / "a.txt.gz").read_bytes()).decode() == "=1\n\n猫\n"
    with pytest.raises(FileFormatError, match=r"row 2: .*U\+1F600.* CP932"):
        write_lines(tmp_path / "b.txt", ["猫", "😀"], encoding="cp932")
    assert not (tmp_path / "b.txt").exists()


def test_batches_are_bounded(saved):
    batches = list(read_batches(saved("a.csv", "text\n" + "あいうえお\n" * 50_000)))
    assert sum(map(len, batches)) == 50_000
    assert len(batches) > 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\xd0\xcf\x11\xe0\xa1", "password"), (b"%PDF-1.7", "PDF"), (b"PK\3\4", "read as xlsx")],
)
def test_other_kinds_of_file_are_named(saved, content, cause):
    with pytest.raises(FileFormatError, match=cause):
        read_texts(saved("a.csv", content))


@pytest.mark.parametrize("option", [{"format": "xml"}, {"separator": "ab"}, {"sheet": "1"}])
def test_wrong_options(saved, option):
    with pytest.raises(ArgumentError, match=next(iter(option))):
        read_texts(saved("a.csv", "a\n"), **option)


def test_a_folder_as_it_unpacks(saved, tmp_path):
    for name in (
        "README.txt",
        "CHANGES.txt",
        "b/LICENSE.txt",
        "b/.DS_Store",
        ".git/x",
        "b/Thumbs.db",
    ):
        saved(f"text/{name}", "not data")
    saved("corpus.tar.gz", b"\x1f\x8b")
    saved("__MACOSX/text/._1.txt", "not data")
    saved("text/b/1.txt", "一行目\n二行目\n", "cp932")
    saved("text/b/2024/notice.txt.gz", gzip.compress("奥".encode()))
    saved("text/ハ\u309aン/1", "猫")
    table = read_table(tmp_path)
    assert table.header == ["path", "label", "text"]
    assert [row[1:] for row in table] == [["b", "一行目\n二行目\n"], ["b", "奥"], ["パン", "猫"]]


def test_a_folder_with_one_label_or_none(saved, tmp_path):
    saved("only/1.txt", "猫")
    assert list(read_table(tmp_path)) == [["only/1.txt", "only", "猫"]]
    assert list(read_table(tmp_path / "only")) == [["1.txt", "", "猫"]]
    (tmp_path / "empty").mkdir()
    with pytest.raises(FileFormatError, match="no text files"):
        read_table(tmp_path / "empty")
