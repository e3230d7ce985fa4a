import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp.errors import ArgumentError, FileFormatError
from janlp.files import read_table, read_texts, write_table

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.floats(-1e300, 1e300),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)


def test_records_are_written_as_typed(saved):
    content = (
        '{"text": "=猫\u2028", "price": 1.10, "id": 12345678901234567890123}\n'
        '{"text": "\\ud83d", "price": null, "more": {"a": [1e3, true, ""]}}\n'
    )
    path = saved("a.jsonl", content)
    write_table(path, read_table(path))
    assert path.read_bytes().decode() == content


@given(st.lists(st.dictionaries(st.text(max_size=2), VALUES, max_size=3), max_size=4))
def test_any_records_survive(saved, records):
    path = saved("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    write_table(path, read_table(path))
    assert list(map(json.loads, path.read_bytes().splitlines())) == records


def test_a_key_that_first_appears_late(saved):
    path = saved("a.jsonl", '{"a": 1}\n\n' * 20_000 + '{"Ｂ": "猫", "a": 1, "a": 2}')
    table = read_table(path)
    rows = list(table)
    assert (table.header, rows[0], rows[-1]) == (["a", "Ｂ", "a_2"], [1, None, None], [1, "猫", 2])
    assert list(read_texts(path, column="b")) == [""] * 20_000 + ["猫"]
    with pytest.raises(ArgumentError, match="'a', 'Ｂ'"):
        list(read_texts(path, column="c"))


@pytest.mark.parametrize(
    "line", ["[1]", '{"a": 1', '{"a": 1} x', '{"a": ' + "1" * 5000 + "}"], ids=len
)
def test_a_bad_line_is_named(saved, line):
    with pytest.raises(FileFormatError, match=r"a\.jsonl, line 3"):
        read_table(saved("a.jsonl", "{}\n\n" + line))
