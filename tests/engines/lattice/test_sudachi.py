"""The compiled lattice against Sudachi itself, on its real dictionaries and random user ones."""

import functools
import itertools
import random
import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sudachipy
from hypothesis import given, settings
from hypothesis import strategies as st

from janlp.engines.dictionaries import find_dictionary
from janlp.engines.engine import MAX_LINE
from janlp.engines.lattice.buffers import GAP
from janlp.engines.lattice.sudachi_parser import SudachiParser
from janlp.engines.sudachi.engine import SudachiEngine
from janlp.engines.sudachi.layout import Binary
from janlp.errors import DictionaryError

SENTENCE = "すもももももももものうち、東京スカイツリーでＡＩとPython3.12を三千二百円で学びました。"


class Pair:
    """The lattice and Sudachi on the same dictionaries."""

    def __init__(self, mode, dictionary="core", users=()):
        found = find_dictionary("sudachi", dictionary)
        self.sudachi, self.lattice = (
            SudachiEngine(found, mode, backend, users) for backend in ("engine", "lattice")
        )
        self.lattice.warm_up()

    def check(self, text):
        assert entries(self.lattice, text) == entries(self.sudachi, text)


def entries(engine, text):
    table = engine.table()
    found = [table.entries[number] for number in engine.parse(text, table)]
    return [(*entry[:7], entry.features) for entry in found]


real_pair = functools.cache(Pair)


@pytest.fixture(scope="module", params=["A", "B", "C"])
def pair(request):
    return real_pair(request.param)


@pytest.mark.parametrize(
    "text",
    [
        *["", " ", "\n", "\n\n \n", "猫", " 猫  と 犬 \n", SENTENCE, "選挙管理委員会と国家公務員"],
        *["𠮷野家で😀😀を", "え…まさか", "❤\ufe0fアイ\u200dウ", "ｶﾞｷﾞｸとか゛", "①②Ⅻ㍿İß"],
        *["1,234.50円", "1,23,456", "2.3.4", ".5", "1.", "0,123", "三万五千", "万万", "一、二"],
        *["iPhoneとIPHONEとiphone", "αβγとДаとabc", "アイアイウ", "ァアイー", "ーーア", "々々"],
    ],
)
def test_edge_cases_are_sudachis(pair, text):
    pair.check(text)
    pair.check(text)  # Now from what was kept of the first time.


@pytest.mark.parametrize("unit", [*"あアa1一漢!😀 ーァ.", "1,", "1.", "い ", "もの", "アa"])
def test_the_longest_runs_are_sudachis(unit):
    real_pair("C").check((unit * MAX_LINE)[: MAX_LINE - 1] + "の")


@settings(max_examples=300)
@given(
    st.lists(
        st.text(st.characters(min_codepoint=33, exclude_categories=["Cs"]), max_size=3)
        | st.text(st.characters(min_codepoint=0x3000, max_codepoint=0x30FF), max_size=8)
        | st.text(" \n一二〇十aZ9.ー々αд", max_size=4)
        | st.builds(lambda start, size: SENTENCE[start:][:size], *[st.integers(0, 50)] * 2)
    ).map("".join)
)
def test_random_unicode_is_sudachis(pair, text):
    pair.check(text)


@pytest.mark.parametrize(
    "alphabet",
    ["0012,,..一二〇十百千万億兆円第 a", "アイウカスタトラリンァャッーヽ・のa1", "aAbzα 1"],
)
def test_what_sudachi_joins_is_joined(pair, alphabet):
    rng = random.Random(alphabet)
    for _ in range(1500):
        pair.check("".join(rng.choices(alphabet, k=rng.randint(1, 10))))


def test_stored_facts_are_what_sudachi_says():
    words = itertools.islice(sudachipy.Dictionary().entries(), 0, None, 400)
    text = "\n".join(word.surface() for word in words)
    for spelling in text, text.upper(), text.lower():
        real_pair("C").check(spelling)


def test_sudachi_is_not_asked_about_a_short_word(monkeypatch):
    engine = Pair("C").lattice
    monkeypatch.setattr(engine._entries, "_dictionary", None)
    table = engine.table()
    lemmas = [table.entries[number].lemma for number in engine.parse("猫が走った", table)]
    assert lemmas == ["猫", "が", "走る", "た"]


def test_ordinary_lines_are_not_left_to_sudachi():
    words, ends = real_pair("C").lattice._takeover.parser.words(f"{SENTENCE}\nえ…まさか")
    assert np.flatnonzero(words == GAP).tolist() == [len(words) - 1]
    assert ends[-2] == len(SENTENCE) + 1


@pytest.mark.parametrize("form", ["{} ", "{:,}円と", "第{}、", "{}.5万人"])
def test_a_line_of_new_numbers_is_shown_to_sudachi_once(monkeypatch, form):
    pair, rng, shown = real_pair("B"), random.Random(form), []
    tokenize = pair.lattice._entries._tokenize
    monkeypatch.setattr(
        pair.lattice._entries, "_tokenize", lambda line: shown.append(line) or tokenize(line)
    )
    line = "".join(form.format(rng.randrange(10**7)) for _ in range(120))
    pair.check(f"{SENTENCE}\n{line}\n{line[::-1]}")
    assert shown.count(line) == 1
    assert len(shown) < 60


def test_threads_share_a_lattice():
    pair = Pair("A", "small")
    texts = [f"{SENTENCE[start:]}{start},000\nえ…\n" * 100 for start in range(40)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(functools.partial(entries, pair.lattice), texts))
    assert found == [entries(pair.sudachi, text) for text in texts]


def test_runs_of_known_numerals_fill_the_table():
    engine = Pair("C", "small").lattice
    table = engine.table()
    engine.parse("1,2,3 3,2,1 2,3,1", table)
    count, size = table.size, table.fullness
    engine.parse("2,1,3", table)
    assert table.size == count
    assert table.fullness > size


# Random user words have what real ones lack: ties at every turn, and separators in any script.

ALPHABET = "アイァあab1,一"


def write_words(path, rng, costs=(-3000, 0, 0, 0, 6000)):
    surfaces = ["".join(rng.choices(ALPHABET, k=rng.randint(1, 3))) for _ in range(25)]
    rows = []
    for index, surface in enumerate(rng.choices(surfaces, k=70)):
        left, right = rng.choices([4786, 4786, 4794, 5139], k=2)
        pos = rng.choice(["普通名詞,一般", "普通名詞,一般", "数詞,*"])
        # Sudachi never returns from a numeral that is normalized to a separator.
        form = rng.choice([f"{path.stem}{index}"] * 8 + ["." if surface.strip("1一") else "3", "2"])
        rows.append(
            f'"{surface}",{left},{right},{rng.choice(costs)},"{surface}",名詞,{pos},*,*,*,'
            f"{'ア' * (index + 1)},{form},*,A,*,*,*,*"
        )
    system = find_dictionary("sudachi", "small").file
    sudachipy.sudachipy.build_user_dic(system, ["\n".join(rows).encode()], path)
    return path


@pytest.mark.parametrize("seed", range(4))
def test_random_user_words_give_sudachis_result(tmp_path, seed):
    rng = random.Random(seed)
    pair = Pair("C", "small", [write_words(tmp_path / f"{name}.dic", rng) for name in "ab"])
    assert pair.lattice._takeover.parser
    for _ in range(1000):
        pair.check("".join(rng.choices(ALPHABET, k=rng.randint(1, 12))))


def test_costs_that_sudachi_estimates_keep_the_search_with_it(tmp_path):
    pair = Pair("C", "small", [write_words(tmp_path / "a.dic", random.Random(0), [-32768])])
    assert pair.lattice._takeover.parser is None
    pair.check(ALPHABET)


def test_a_release_that_was_not_compared_keeps_the_search(monkeypatch):
    monkeypatch.setattr(sudachipy, "__version__", "0.7.99")
    engine = SudachiEngine(find_dictionary("sudachi", "small"), "C", "auto")
    engine.warm_up()
    assert engine._takeover.parser is None


@pytest.mark.parametrize("block", ["TrieIndex", "WordPointers", "Entries"])
def test_a_damaged_file_is_refused_or_harmless(tmp_path, block):
    rng = random.Random(block)
    original = write_words(tmp_path / "user.dic", rng).read_bytes()
    content = bytes(Binary(original).blocks[block])
    numbers = np.frombuffer(content, "<u4", len(content) // 4)
    places = np.flatnonzero(numbers > 0xFF).tolist()
    sudachi = real_pair("C", "small").sudachi
    refused = 0
    for attempt in range(8):
        data = bytearray(original)
        for place in rng.sample(places, 3):
            value = rng.choice([2**32 - 1, int(numbers[place]) ^ 1 << rng.randrange(32)])
            struct.pack_into("<I", data, original.index(content) + 4 * place, value)
        path = tmp_path / f"{attempt}.dic"
        path.write_bytes(data)
        try:
            parser = SudachiParser([*sudachi._files, path], sudachi._entries)
        except DictionaryError as error:
            assert path.name in str(error)
            refused += 1
            continue
        _, ends = parser.words("".join(rng.choices(ALPHABET, k=MAX_LINE)))
        assert ends[-1] == MAX_LINE and np.all(np.diff(ends, prepend=0) > 0)
    assert refused
