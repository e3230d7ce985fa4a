"""The compiled lattice against MeCab itself, on real dictionaries and on random small ones."""

import errno
import functools
import itertools
import os
import random
import shlex
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import MeCab
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from janlp import Tokenizer
from janlp.engines.dictionaries import find_dictionary
from janlp.engines.lattice import cache as lattice_cache
from janlp.engines.lattice import matrix as lattice_matrix
from janlp.engines.lattice import search_tables
from janlp.engines.lattice.buffers import GAP, LINE_BREAK, SPACE
from janlp.engines.lattice.mecab_parser import MecabParser
from janlp.engines.mecab.engine import MecabEngine
from janlp.engines.mecab.features import Layout
from janlp.engines.mecab.layout import skipped_characters
from janlp.engines.tags import IPADIC
from janlp.errors import DictionaryError, LimitError

MAX_LINE = 1920
SENTENCE = "すもももももももものうち、東京スカイツリーでＡＩとPython3.12を三千二百円で学びました。"


def load(folder, users, max_line):
    layout = Layout(IPADIC, spelling_key=6, lemma=6, reading=7)
    return MecabParser(folder, users, layout, max_line)


class Pair:
    """The lattice and MeCab on one dictionary."""

    def __init__(self, folder, users=(), max_line=MAX_LINE, lattice=None):
        self.lattice = lattice or load(folder, users, max_line)
        self.skipped = skipped_characters(folder)
        options = ["-r", os.devnull, "-d", str(folder), "-M", str(max_line)]
        if users:
            options += ["-u", ",".join(map(str, users))]
        self.tagger = MeCab.Tagger(shlex.join(options))

    def expected(self, text):
        tokens = []
        for line in text.split("\n"):
            stripped, rest = line.rstrip(self.skipped), line.encode()
            node = self.tagger.parseToNode(stripped).next
            while node.next:
                gap, surface = rest[: node.rlength - node.length], node.surface
                tokens += [*gap_token(gap), (surface, node.feature, node.stat == 1)]
                rest, node = rest[node.rlength :], node.next
            tokens += [*gap_token(rest), ("\n", LINE_BREAK)]
        return tokens[:-1]

    def found(self, text):
        words, ends = (array.tolist() for array in self.lattice.words(text))
        return [
            (text[start:end], self.lattice.features(word), word >= self.lattice.first_unknown)
            if word > GAP
            else (text[start:end], word)
            for word, start, end in zip(words, [0, *ends], ends, strict=False)
        ]

    def check(self, text):
        assert self.found(text) == self.expected(text)


def gap_token(gap):
    return [(gap.decode(), SPACE if gap == b" " else GAP)] if gap else []


@functools.cache
def real_pair(package):
    """Take the lattice that the engine uses, which the cache has already."""
    dictionary = find_dictionary("mecab", package.replace("_", "-"))
    return Pair(dictionary.file.parent, lattice=MecabEngine(dictionary, "engine").open_lattice())


@pytest.fixture(scope="module", params=["unidic_lite", "ipadic"])
def pair(request):
    pytest.importorskip(request.param)
    return real_pair(request.param)


@pytest.mark.parametrize(
    "text",
    [
        *["", " ", "\n", "\n\n \n", "猫", " 猫", "猫 ", "猫  と\t犬 \v\n\r\n　猫\n", SENTENCE],
        *["𠮷野家で𩸽😀😀を", "\uffff\uffffあ\ufffe", "\ufeff猫\U0010ffff", "一般独女の九頭龍神社"],
    ],
)
def test_edge_cases_are_mecabs(pair, text):
    pair.check(text)


@pytest.mark.parametrize("unit", ["あ", "ア", "a", "1", "一", "漢", "!", "😀", " ", "い ", "もの"])
def test_the_longest_runs_are_mecabs(pair, unit):
    pair.check((unit * MAX_LINE)[: MAX_LINE - 1] + "の")


@settings(max_examples=300)
@given(
    st.lists(
        st.text(st.characters(min_codepoint=1, exclude_categories=["Cs"]), max_size=4)
        | st.text(st.characters(min_codepoint=0x3000, max_codepoint=0x30FF), max_size=8)
        | st.text(" \t\n\r一二〇十aZ9.ー々αд", max_size=4)
        | st.builds(lambda start, size: SENTENCE[start:][:size], *[st.integers(0, 50)] * 2)
    ).map("".join)
)
def test_random_unicode_is_mecabs(pair, text):
    pair.check(text)


def test_a_long_line_is_refused(pair):
    with pytest.raises(ValueError, match="longer than 1920"):
        pair.lattice.words("猫\n" + "あ" * (MAX_LINE + 1))


def test_threads_share_a_lattice(pair):
    texts = [(SENTENCE[start:] + "\n") * 200 for start in range(40)]
    expected = [np.array(pair.lattice.words(text)) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert all(map(np.array_equal, pool.map(pair.lattice.words, texts), expected))


# Random dictionaries have what real ones lack: ties at every turn, words with spaces in them,
# overlapping character classes, long lists of entries, and a matrix that is not square.

ALPHABET = "ab \tあい漢é😀\uffff"


def darts(values):
    """Return a double array that maps bytes to values, with a stretch of its own for each state."""
    prefixes = sorted({key[:size] for key in values for size in range(len(key) + 1)} | {b""})
    base = {prefix: 1 + 257 * index for index, prefix in enumerate(prefixes)}
    cells = np.zeros((1 + 257 * len(prefixes), 2), "<i4")
    cells[0, 0] = base[b""]
    for prefix in prefixes[1:]:
        cells[base[prefix[:-1]] + prefix[-1] + 1] = base[prefix], base[prefix[:-1]]
    for key, value in values.items():
        cells[base[key]] = ~value, base[key]
    return cells.tobytes()


def write_words(path, kind, shape, words):
    """Write a .dic file from {surface: [(left, right, cost), ...]}, with a feature for each."""
    values, entries, features = {}, b"", b""
    for surface, rows in words.items():
        key = surface.encode() if isinstance(surface, str) else surface
        values[key] = len(entries) // 16 << 8 | len(rows)
        for left, right, cost in rows:
            entries += struct.pack("<HHHhII", left, right, 0, cost, len(features), 0)
            features += f"{path.stem},{len(entries)}\0".encode()
    parts = darts(values), entries, features
    magic = 0xEF718F77 ^ 72 + sum(map(len, parts))
    header = magic, 102, kind, len(entries) // 16, *shape, *map(len, parts), 0, b"utf-8"
    path.write_bytes(struct.pack("<10I32s", *header) + b"".join(parts))


def random_text(rng, longest):
    return "".join(rng.choices(ALPHABET, k=rng.randint(1, longest)))


def write_dictionary(folder, rng):
    """Write a random dictionary, and return the paths of its two user dictionaries."""
    shape = rng.randint(1, 70), rng.randint(1, 70)
    costs = rng.choice([[0], [0, 1], range(-3, 4), [-32768, 32767], range(-9000, 9000)])
    matrix = rng.choices(costs, k=shape[0] * shape[1])
    (folder / "matrix.bin").write_bytes(struct.pack(f"<HH{len(matrix)}h", *shape, *matrix))
    (folder / "dicrc").write_text("bos-feature = BOS/EOS\ncost-factor = 800\n")

    def entries():
        count = rng.choice([1, 1, 1, 2, 3, 8, 9, 20])
        ids = [(rng.randrange(shape[1]), rng.randrange(shape[0])) for _ in range(count)]
        return [(*pair, rng.choice(costs)) for pair in rng.choices(ids, k=count)]

    for name, kind in ("sys", 0), ("first", 1), ("second", 1):
        words = {random_text(rng, 3): entries() for _ in range(rng.randint(1, 40))}
        write_words(folder / f"{name}.dic", kind, shape, words)
    classes = ["DEFAULT", "SPACE", "KANJI", "KANJINUMERIC"]
    write_words(folder / "unk.dic", 2, shape, {name: entries() for name in classes})

    records = np.ones(0xFFFF, "<u4")
    for character in "\0" + ALPHABET[:-2]:
        main = 1 if character in " \t" else rng.choice([0, 2, 3])
        other = rng.choice([main, main, rng.randrange(4) if character != "\0" else main])
        rules = rng.choice([0, 0, 1, 2, 15]) | rng.getrandbits(2) << 4
        records[ord(character)] = 1 << main | 1 << other | main << 18 | rules << 26
    records[ord(" ")] &= ~np.uint32(0b1101)
    names = b"".join(name.encode().ljust(32, b"\0") for name in classes)
    (folder / "char.bin").write_bytes(struct.pack("<I", len(classes)) + names + records.tobytes())
    return [folder / "first.dic", folder / "second.dic"]


def matrix_shape(folder):
    return struct.unpack_from("<HH", (folder / "matrix.bin").read_bytes())


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(search_tables, "_ROOM", 3000)  # Hundreds of tables are written here.
    monkeypatch.setenv("JANLP_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "lattice"


@pytest.mark.parametrize("seed", range(60))
def test_random_dictionaries_give_mecabs_result(tmp_path, cache, seed):
    rng = random.Random(seed)
    pair = Pair(tmp_path, write_dictionary(tmp_path, rng)[: seed % 3], max_line=40)
    for _ in range(60):
        pair.check(f"{random_text(rng, 40)}\n{random_text(rng, 5)}")
    for character in ALPHABET:
        pair.check(character * 40)


def test_words_are_numbered_by_their_file(tmp_path, cache):
    lattice = load(tmp_path, write_dictionary(tmp_path, random.Random(0)), 10)
    files = [
        lattice.features(word).split(",")[0] for word in range(GAP + 1, lattice.first_unknown + 1)
    ]
    assert [name for name, _ in itertools.groupby(files)] == ["sys", "first", "second", "unk"]
    assert lattice.first_unknown == GAP + 1 + files.index("unk")


def test_a_user_dictionary_may_be_empty(tmp_path, cache):
    users = write_dictionary(tmp_path, random.Random(0))
    write_words(users[0], 1, matrix_shape(tmp_path), {})
    Pair(tmp_path, users).check(ALPHABET)


def test_a_matrix_past_the_limit_is_refused(tmp_path, cache, monkeypatch):
    write_dictionary(tmp_path, random.Random(0))
    monkeypatch.setattr(lattice_matrix, "_MOST_COSTS", 10)
    with pytest.raises(LimitError, match="more than 10 connection costs"):
        load(tmp_path, [], 10)


def test_the_densest_lattice_fits_its_buffers(tmp_path, cache):
    write_dictionary(tmp_path, random.Random(0))
    shape = matrix_shape(tmp_path)
    ids = list(itertools.product(range(shape[1]), range(shape[0])))[:255]
    words = {"あ" * size: [(*pair, 0) for pair in ids] for size in range(1, 9)}
    write_words(tmp_path / "sys.dic", 0, shape, words)
    Pair(tmp_path, max_line=12).check("あ" * 12)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"猫": [(999, 0, 0)]}, "connection id"),
        ({"猫": [(0, 999, 0)]}, "connection id"),
        ({"": [(0, 0, 0)]}, "does not fit"),
        *[
            ({key: [(0, 0, 0)]}, "not UTF-8")
            for key in [b"\xe7\x8c", b"\x8c", b"\xe7ab", b"\xc1\x81", b"\xe0\x81\x81", b"\xff"]
        ],
    ],
)
def test_impossible_words_are_refused(tmp_path, cache, words, message):
    users = write_dictionary(tmp_path, random.Random(0))
    shape = matrix_shape(tmp_path)
    write_words(users[1], 1, shape, words)
    with pytest.raises(DictionaryError, match=f"second.dic .*{message}"):
        load(tmp_path, users, 10)


@pytest.mark.parametrize("name", ["sys.dic", "first.dic", "unk.dic", "char.bin"])
def test_a_damaged_file_is_refused_or_harmless(tmp_path, cache, name):
    rng = random.Random(name)
    users = write_dictionary(tmp_path, rng)
    path = tmp_path / name
    original = path.read_bytes()
    numbers = np.frombuffer(original, "<i4", len(original) // 4)
    places = np.flatnonzero((numbers != 0) & (numbers != 1)).tolist()
    refused = 0
    for attempt in range(50):
        data = bytearray(original)
        for place in rng.sample(places, rng.randint(1, 2)):
            near = int(numbers[place]) ^ 1 << rng.randrange(31)
            value = rng.choice([0, 1, -1, 2**31 - 1, -(2**31), near, numbers[rng.choice(places)]])
            struct.pack_into("<i", data, 4 * place, value)
        # A new folder each time, since Windows cannot replace a file that is still mapped.
        folder = tmp_path / str(attempt)
        folder.mkdir()
        for file in filter(Path.is_file, tmp_path.iterdir()):
            (folder / file.name).write_bytes(data if file == path else file.read_bytes())
        try:
            lattice = load(folder, [folder / user.name for user in users], 40)
            for text in (random_text(rng, 40) for _ in range(20)):
                words, ends = lattice.words(text)
                assert ends[-1] == len(text) and np.all(np.diff(ends, prepend=0) > 0)
                for word in words[words > GAP].tolist():
                    lattice.features(word)
        except DictionaryError:
            refused += 1
    assert refused


def test_tables_are_built_once_and_again_when_the_dictionary_changes(tmp_path, cache):
    write_dictionary(tmp_path, random.Random(1))
    load(tmp_path, [], 10)
    with lattice_cache.without_building():
        Pair(tmp_path).check(ALPHABET)
    # Other costs, in a file of the same size and time.
    matrix = tmp_path / "matrix.bin"
    status, data = matrix.stat(), matrix.read_bytes()
    matrix.write_bytes(data[:4] + random.Random(0).randbytes(len(data) - 4))
    os.utime(matrix, ns=(status.st_atime_ns, status.st_mtime_ns))
    Pair(tmp_path).check(ALPHABET * 3)
    assert len(list(cache.glob("tables-*"))) == 2


@pytest.mark.parametrize("room", [2, 100_000])
def test_large_user_dictionaries_are_kept_too(tmp_path, cache, monkeypatch, room):
    monkeypatch.setattr(search_tables, "_SMALL_BYTES", 10)
    monkeypatch.setattr(search_tables, "_ROOM", room * 3)
    users = write_dictionary(tmp_path, random.Random(1))
    load(tmp_path, [], 10)
    with pytest.raises(lattice_cache.NotCachedError), lattice_cache.without_building():
        load(tmp_path, users, 10)
    load(tmp_path, users, 10)
    with lattice_cache.without_building():
        Pair(tmp_path, users).check(ALPHABET * 3)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: bytes(4),
        lambda data: data[:-4],
        lambda data: data[:100] + bytes([data[100] ^ 1]) + data[101:],
        lambda data: data[:4100] + bytes([data[4100] ^ 1]) + data[4101:],
    ],
)
def test_a_damaged_cache_file_is_built_again(tmp_path, cache, damage):
    write_dictionary(tmp_path, random.Random(1))
    load(tmp_path, [], 10)
    [path] = cache.glob("tables-*")
    intact = path.read_bytes()
    path.write_bytes(damage(intact))
    Pair(tmp_path).check(ALPHABET)
    assert path.read_bytes() == intact


def test_one_lattices_user_words_stay_out_of_anothers_tables(tmp_path, cache):
    users = write_dictionary(tmp_path, random.Random(1))
    for pair in [Pair(tmp_path, some) for some in (users, [], users[1:])]:
        pair.check(ALPHABET * 3)


def test_a_full_disk_does_no_harm(tmp_path, cache, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_dictionary(tmp_path, random.Random(1))
    monkeypatch.setattr(os, "fsync", full)
    Pair(tmp_path).check(ALPHABET)
    assert not list(cache.iterdir())


def test_old_tables_make_room(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(lattice_cache, "_BYTES_KEPT", 8_000_000)
    cache.mkdir(parents=True)
    for name in "tables-old.bin", "lock":
        (cache / name).write_bytes(bytes(8_000_000))
        os.utime(cache / name, (1, 1))
    write_dictionary(tmp_path, random.Random(1))
    load(tmp_path, [], 10)
    assert [path.name == "tables-old.bin" for path in cache.glob("tables-*")] == [False]
    assert (cache / "lock").exists()


@pytest.mark.parametrize("dictionary", ["unidic-lite", "ipadic"])
def test_stored_facts_are_what_the_features_say(monkeypatch, dictionary):
    rng, tokenizers = random.Random(0), []
    for backend in "engine", "lattice":
        monkeypatch.setenv("JANLP_BACKEND", backend)
        tokenizers.append(Tokenizer(dictionary=dictionary, normalizer=False))
    characters = [*map(chr, range(0x3001, 0x3100)), *map(chr, range(0x4E00, 0x5200)), *"ＡＩ,.(^)"]
    text = SENTENCE + "パンと私、" + "".join(rng.choices(characters, k=5000))
    theirs, ours = (
        [(token, token.features) for token in each.tokenize(text)] for each in tokenizers
    )
    assert ours == theirs
