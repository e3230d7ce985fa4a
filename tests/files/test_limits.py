import gzip
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from janlp.errors import FileFormatError, LimitError
from janlp.files import Table, limits, read_table, read_texts, write_table


@pytest.fixture
def small_limits(monkeypatch):
    for name in "UNPACKED_BYTES", "PARQUET_UNPACKED_BYTES", "XLSX_ROW_BYTES", "TEXT_CHARACTERS":
        monkeypatch.setattr(limits, name, 200_000)


def test_a_line_at_the_limit_and_past_it(saved, small_limits):
    assert len(list(read_texts(saved("a.txt", ("a" * 200_000 + "\r\n") * 3)))) == 3
    with pytest.raises(LimitError, match="longer than 200,000"):
        list(read_texts(saved("a.txt", "a" * 200_001 + "\n")))


def test_a_cell_or_document_of_many_lines(saved, small_limits):
    path = saved("label/a.csv", 'text\n"' + "abc\n" * 60_000 + '"')
    with pytest.raises(LimitError, match="line 2"):
        list(read_table(path))
    with pytest.raises(LimitError, match="longer than"):
        list(read_table(path.rename(path.with_suffix(".txt")).parent))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "a," * 20_000, "columns"),
        ("a.csv", '"a",' * 20_000, "columns"),
        ("a.jsonl", "".join(f'{{"{key}": 1}}\n' for key in range(20_000)), "columns"),
        ("a.jsonl", '{"a": ' + "[" * 100_000, "nested"),
        ("a.jsonl", '{"a": [' + "0," * 1_000_001 + "0]}", "values"),
    ],
    ids=range(5),
)
def test_too_wide_or_deep(saved, name, content, cause):
    with pytest.raises(LimitError, match=cause):
        list(read_table(saved(name, content)))


def test_stray_quotes_do_not_take_quadratic_time(saved, monkeypatch):
    monkeypatch.setattr(limits, "CELL_LINES", 10_000)
    with pytest.raises(FileFormatError, match="quoted cell"):
        list(read_table(saved("a.tsv", "a\tb\n" + 'x"\t"y\n' * 5000)))
    with pytest.raises(LimitError, match=r"line 2: .* closing quote"):
        list(read_table(saved("a.csv", 'a\n"' + "x\n" * 20_000)))


def test_brackets_in_json_text_are_not_nesting(saved):
    assert list(read_texts(saved("a.jsonl", '{"text": "\\"' + "[" * 500 + '"}'))) == [
        '"' + "[" * 500
    ]


def test_a_gzip_bomb_is_refused_before_its_first_line(saved, small_limits):
    with pytest.raises(LimitError, match="unpacks"):
        read_texts(saved("a.txt.gz", gzip.compress(b"\n" * 5_000_000)))


def test_a_parquet_bomb_is_refused_before_its_first_row(tmp_path, small_limits):
    column = pa.DictionaryArray.from_arrays([0] * 1000, ["a" * 10_000])
    pq.write_table(pa.table({"text": column}), tmp_path / "a.parquet", store_schema=False)
    with pytest.raises(LimitError, match="unpacks"):
        read_table(tmp_path / "a.parquet")


@pytest.mark.parametrize(
    ("old", "new", "error", "cause"),
    [
        (b"</sheetData>", b"<row/>" * 1_000_000 + b"</sheetData>", LimitError, "unpacks"),
        (b"cat", b"a" * 400_000, LimitError, "a row, cell"),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet', FileFormatError, "DTD"),
        (b'<row r="2"><c r="A2"', b'<row r="99999"><c r="XFD99999"', LimitError, "cells"),
        (b'<row r="2">', b'<row r="999999999999">', LimitError, "rows"),
    ],
    ids=range(5),
)
def test_xlsx_bombs(tmp_path, small_limits, old, new, error, cause):
    write_table(tmp_path / "good.xlsx", Table(["text"], [["cat"]]))
    with (
        zipfile.ZipFile(tmp_path / "good.xlsx") as good,
        zipfile.ZipFile(tmp_path / "bad.xlsx", "w", zipfile.ZIP_DEFLATED) as bad,
    ):
        for name in good.namelist():
            content = good.read(name)
            bad.writestr(name, content.replace(old, new) if "sheet1" in name else content)
    with pytest.raises(error, match=cause):
        read_table(tmp_path / "bad.xlsx")
