import hashlib
import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp.errors import ArgumentTypeError, FileFormatError, LimitError
from janlp.files.archive import MAGIC, read_archive, write_archive

NAMES = ["猫", "", "a\0b\n", "𠮷"]
ARRAYS = {
    "transposed": np.arange(6, dtype=np.float32).reshape(2, 3).T,
    "big_endian": np.array([1, 2], ">i4"),
    "odd": np.array([True, False, True]),
    "empty": np.zeros((0, 4)),
    "scalar": np.array(7, np.int64),
}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "保存.janlp"
    write_archive(path, "pets", 2, {"labels": [1, True, "1"]}, ARRAYS, {"names": NAMES, "no": []})
    return path


def seal(path, header, data=b"", size=None):
    """Write a file whose checksum is right, whatever it holds."""
    header = header if isinstance(header, bytes) else json.dumps(header).encode()
    body = MAGIC + (size or len(header)).to_bytes(8, "little") + header + data
    path.write_bytes(body + hashlib.sha256(body).digest())
    return path


def header(arrays):
    return {"kind": "pets", "version": 1, "metadata": {}, "arrays": arrays}


def test_everything_comes_back(path):
    archive = read_archive(path, "pets", 3)
    assert (archive.version, repr(archive.metadata)) == (2, "{'labels': [1, True, '1']}")
    assert (archive.strings("names"), archive.strings("no")) == (NAMES, [])
    for name, array in ARRAYS.items():
        found = archive.array(name, array.dtype, array.shape)
        assert np.array_equal(found, array) and found.flags.aligned
    assert ("names" in archive, "odd" in archive, "other" in archive) == (True, True, False)


def test_every_changed_byte_and_every_cut_is_refused(path):
    data = path.read_bytes()
    for at in range(len(data)):
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]:
            path.write_bytes(damaged)
            with pytest.raises(FileFormatError, match=r"保存.janlp is (damaged|not a pets file)"):
                read_archive(path, "pets", 2)


def test_other_kinds_newer_versions_and_pickles_are_named(path):
    with pytest.raises(FileFormatError, match="is a pets file, not a plants file"):
        read_archive(path, "plants", 2)
    with pytest.raises(FileFormatError, match=r"version 2.*up to 1; upgrade"):
        read_archive(path, "pets", 1)
    path.write_bytes(pickle.dumps([1]))
    with pytest.raises(FileFormatError, match="it is a pickle"):
        read_archive(path, "pets", 2)


@pytest.mark.parametrize(
    ("name", "dtype", "shape"),
    [("odd", np.uint8, [3]), ("odd", bool, [4]), ("odd", bool, [None, None]), ("no", bool, [3])],
)
def test_an_array_that_is_not_as_expected_is_damage(path, name, dtype, shape):
    with pytest.raises(FileFormatError, match=f"damaged.*{name}"):
        read_archive(path, "pets", 2).array(name, dtype, shape)


@pytest.mark.parametrize(
    "content",
    [
        header([["a", "<f8", [10**11]]]),
        header([["a", "<f8", [0, 10**30]]]),
        header([["a", "<f8", [-1]]]),
        header([["a", "|O", [1]]]),
        header([["a", "<f8", [1] * 100]]),
        header([]),
        header([["a", "<f8", [1]]]) | {"version": "1"},
        b"[" * 100_000,
        b"\xff",
    ],
    ids=range(9),
)
def test_a_header_that_lies_is_refused_before_anything_is_allocated(tmp_path, content):
    with pytest.raises(FileFormatError, match="damaged"):
        read_archive(seal(tmp_path / "a", content, bytes(8)), "pets", 1)


def test_the_header_has_a_limit(tmp_path):
    with pytest.raises(LimitError, match="100 MB"):
        read_archive(seal(tmp_path / "a", header([]), size=1 << 40), "pets", 1)


def test_nan_and_strings_that_do_not_add_up_are_damage(tmp_path):
    listed = [["a", "<f8", [1]], ["s.text", "|u1", [8]], ["s.ends", "<i8", [1]]]
    data = np.array([np.nan]).tobytes() + b"abcdefgh" + np.array([9], "<i8").tobytes()
    archive = read_archive(seal(tmp_path / "a", header(listed), data), "pets", 1)
    with pytest.raises(FileFormatError, match="NaN"):
        archive.array("a", float, [1])
    with pytest.raises(FileFormatError, match="do not add up"):
        archive.strings("s")


JSON = st.recursive(
    st.none() | st.integers(-2, 9) | st.floats() | st.sampled_from(["<f8", "|u1", "a", "pets"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
)


@given(st.sampled_from(["kind", "version", "metadata", "arrays", 0, 1, 2]), JSON)
def test_any_header_is_read_or_gets_a_clear_error(tmp_path, field, value):
    content = header([["a", "<f8", [1]]])
    (content if isinstance(field, str) else content["arrays"][0])[field] = value
    try:
        found = read_archive(seal(tmp_path / "a", content, bytes(8)), "pets", 1).array(
            "a", float, [1]
        )
    except FileFormatError as error:
        assert str(error).startswith(str(tmp_path))
    else:
        assert found.tolist() == [0]


@pytest.mark.parametrize(
    ("array", "error"), [(np.array([{}]), ArgumentTypeError), (np.array([np.inf]), FileFormatError)]
)
def test_what_cannot_be_saved_leaves_the_old_file(path, array, error):
    before = path.read_bytes()
    with pytest.raises(error):
        write_archive(path, "pets", 1, {}, {"a": array})
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
