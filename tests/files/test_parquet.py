from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from janlp.errors import FileFormatError, LimitError
from janlp.files import Table, read_table, write_table


def test_types_are_kept(tmp_path):
    path = tmp_path / "a.parquet"
    columns = {
        "text": pa.array(["猫", None], pa.large_string()),
        "small": pa.array([1, None], pa.int8()),
        "large": pa.array([2**64 - 1, 0], pa.uint64()),
        "float": pa.array([0.1, None], pa.float32()),
        "money": pa.array([Decimal("1.10"), None], pa.decimal128(9, 2)),
        "moment": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "Asia/Tokyo")),
        "span": pa.array([1, None], pa.duration("ns")),
        "day": pa.array([date(2024, 4, 1), None]),
        "kind": pa.array(["良", "悪"]).dictionary_encode(),
        "bytes": pa.array([b"\xff", None]),
        "nested": pa.array([{"a": [1, None]}, None]),
        "map": pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int32())),
    }
    pq.write_table(pa.table(columns), path)
    before = pq.read_table(path)
    write_table(path, read_table(path).add_columns(["terms"], lambda texts: map(list, texts)))
    after = pq.read_table(path)
    assert after.drop_columns("terms").equals(before)
    assert after["terms"].to_pylist() == [["猫"], []]


def test_a_type_fits_the_last_row_too(tmp_path):
    rows = [[None, 1, 1, []]] * 100_000 + [["猫", 0.5, "不明", ["犬"]]]
    write_table(tmp_path / "a.parquet", Table(list("abcd"), rows))
    written = list(read_table(tmp_path / "a.parquet"))
    assert (written[0], written[-1]) == ([None, 1.0, "1", []], rows[-1])


def test_json_numbers_stay_numbers(saved, tmp_path):
    source = saved("a.jsonl", '{"a": 1.10, "b": true}\n{"a": 2, "b": 2, "c": {}}\n{"a": 0.5}\n')
    write_table(tmp_path / "a.parquet", read_table(source))
    expected = {"a": [1.1, 2, 0.5], "b": ["True", "2", None], "c": [None, "{}", None]}
    assert pq.read_table(tmp_path / "a.parquet").to_pydict() == expected


def test_a_damaged_file_is_named(saved):
    with pytest.raises(FileFormatError, match=r"a\.parquet cannot be read as Parquet"):
        read_table(saved("a.parquet", b"PAR1\x15 cut short"))


def test_no_damaged_byte_crashes_the_reader(saved, tmp_path):
    pq.write_table(pa.table({"text": ["猫", None]}), tmp_path / "a.parquet", store_schema=False)
    good = (tmp_path / "a.parquet").read_bytes()
    refused = 0
    for place in range(len(good)):
        try:
            list(read_table(saved("b.parquet", good[:place] + b"\0" + good[place + 1 :])))
        except (FileFormatError, LimitError):
            refused += 1
    assert refused > 50


def test_a_folder_of_parts_is_one_table(tmp_path):
    for number in range(12):
        pq.write_table(pa.table({"本文": [str(number)]}), tmp_path / f"part.{number}.parquet")
    (tmp_path / "_SUCCESS").touch()
    assert list(read_table(tmp_path).texts("本文")) == list(map(str, range(12)))
    pq.write_table(pa.table({"題": ["猫"]}), tmp_path / "z.parquet")
    with pytest.raises(FileFormatError, match=r"z\.parquet has the columns '題'"):
        list(read_table(tmp_path))


def test_partitions_give_their_column_back(tmp_path):
    columns = {"本文": ["猫", "犬"], "評価": ["良/可", None]}
    pq.write_to_dataset(pa.table(columns), tmp_path / "in", partition_cols=["評価"])
    write_table(tmp_path / "out.parquet", read_table(tmp_path / "in", columns=["本文"]))
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == columns


def test_a_float32_keeps_its_own_digits(tmp_path):
    nested = pa.struct({"a": pa.list_(pa.float32())})
    columns = {
        "x": pa.array([0.1, float("inf"), None], pa.float32()),
        "y": pa.array([{"a": [0.3, None]}, {"a": None}, None], nested),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    rows = list(read_table(tmp_path / "a.parquet"))
    assert rows == [[0.1, {"a": [0.3, None]}], [float("inf"), {"a": None}], [None, None]]
