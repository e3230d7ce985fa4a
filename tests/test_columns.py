"""What the cache keeps for a dictionary's words gives the results that working them out does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import janlp
from janlp import Analyzer, Tokenizer
from janlp.columns import store_columns
from janlp.document.grammar import GRAMMARS
from janlp.document.keys import keys_of
from janlp.engines import registry
from janlp.engines.lattice import cache, stored_words, takeover
from janlp.engines.lattice.stored_words import StoredWords
from janlp.tasks.search.words import IndexAnalyzer
from janlp.terms.analyzer import noun_analyzer

pytestmark = pytest.mark.skipif(
    bool(os.environ.get("NUMBA_BOUNDSCHECK")), reason="code that checks bounds cannot be cached"
)
ANALYZERS = {
    "plain": Analyzer,
    "nouns": lambda tokenizer: Analyzer(tokenizer, pos="nouns"),
    "surfaces": noun_analyzer,
    "chosen tags": lambda tokenizer: Analyzer(tokenizer, pos=["動詞", "PUNCT"], exclude_pos="ADJ"),
    "reading": Analyzer.for_reading,
    "classifying": Analyzer.for_classifying,
    "matching": Analyzer.for_matching,
    # None of these may be taken for a preset.
    "stop words": lambda tokenizer: Analyzer.for_reading(tokenizer, stop_words=["部屋"]),
    "synonyms": lambda tokenizer: Analyzer(tokenizer, synonyms={"客室": ["部屋"]}),
    "filters": lambda tokenizer: Analyzer(tokenizer, filters=[lambda term: term * 2]),
    "readings": lambda tokenizer: Analyzer(tokenizer, form="reading"),
    "english": lambda tokenizer: Analyzer.for_reading(tokenizer, english="stem"),
}


def opened(backend, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JANLP_BACKEND", backend)
        patch.setattr(registry, "_open", {})
        return Tokenizer(**options)


@pytest.fixture(scope="module")
def stored():
    tokenizer = opened("lattice")
    assert janlp.warm_up(tokenizer)
    assert tokenizer.segmenter.engine.table().stored.has_columns
    return tokenizer


@pytest.fixture(scope="module")
def texts(stored, reviews):
    """Reviews, and words from all over the dictionary."""
    words = stored.segmenter.engine.table().stored
    some = [words.surface(number) for number in range(4, words.count, 300)]
    return [*reviews["本文"], *("".join(some[at : at + 5]) for at in range(0, len(some), 5))]


def findings(tokenizer, texts):
    words = Analyzer(tokenizer).document(texts).words()
    indexed = IndexAnalyzer(Analyzer.for_matching(tokenizer)).read(texts).keys
    keys = [
        list(zip(map(each.names.__getitem__, each.ids), *each[2:], strict=True))
        for each in (keys_of(words), indexed)
    ]
    return keys, [words.classes(name) for name in GRAMMARS]


@pytest.mark.parametrize("make", ANALYZERS.values(), ids=ANALYZERS)
def test_terms_are_the_engines(stored, texts, make):
    expected = list(make(opened("engine")).analyze_batch(texts))
    assert list(make(stored).analyze_batch(texts)) == expected
    assert list(map(make(stored), texts)) == expected


def test_keys_and_classes_are_the_engines(stored, texts):
    assert findings(stored, texts) == findings(opened("engine"), texts)


def test_another_normalizer_has_its_own_terms(stored):
    tokenizer = opened("lattice", normalizer=janlp.Normalizer(kana="hiragana"))
    assert Analyzer(tokenizer)("ホテル") == ["ほてる"]


def test_user_words_stand_beside_the_stored_ones(stored):
    tokenizer = opened("lattice", user_words=["猫村屋"])
    assert Analyzer.for_reading(tokenizer)("猫村屋は高くない") == ["猫村屋", "高い_NEG"]
    assert tokenizer.segmenter.engine.table().stored.has_columns


def test_a_dictionary_word_needs_no_entry(stored, monkeypatch):
    monkeypatch.setattr(StoredWords, "entry", None)
    tokenizer, text = opened("lattice"), "猫が速く走った"
    assert tokenizer.wakati(text) == ["猫", "が", "速く", "走っ", "た"]
    assert Analyzer(tokenizer, pos="content")(text) == ["猫", "速い", "走る"]
    assert Analyzer.for_classifying(tokenizer)(text) == ["猫", "が", "速い", "走る", "た"]
    assert findings(tokenizer, [text])[0][0][0] == ("猫", 0, 0, 1)


def test_sudachis_columns_are_the_engines(tmp_path, monkeypatch, reviews):
    """On its words of one letter, since all of them take half a minute."""
    opened("lattice", engine="sudachi").wakati("猫")
    linked_cache(tmp_path, monkeypatch)
    monkeypatch.setattr("janlp.engines.lattice.sudachi_parser._LONGEST_STORED", 1)
    store_columns(opened("lattice", engine="sudachi"))
    ours, theirs = (opened(backend, engine="sudachi") for backend in ("lattice", "engine"))
    assert ours.segmenter.engine.table().stored.has_columns
    texts = list(reviews["本文"])
    assert findings(ours, texts) == findings(theirs, texts)
    assert list(map(Analyzer.for_reading(ours), texts)) == list(
        map(Analyzer.for_reading(theirs), texts)
    )


def linked_cache(tmp_path, monkeypatch):
    """Go on with a cache of this test's own, which has the files of the session's."""
    (folder := tmp_path / "lattice").mkdir(0o700)
    for path in cache.own_folder().glob("*.bin"):
        try:
            os.link(path, folder / path.name)
        except OSError:
            pytest.skip("needs hard links")
    monkeypatch.setenv("JANLP_CACHE_DIR", str(tmp_path))
    return folder


def test_an_edit_to_a_rule_leaves_the_columns_unused(stored, monkeypatch):
    monkeypatch.setattr(stored_words, "package_stamp", lambda *_: "edited")
    tokenizer = opened("lattice")
    assert Analyzer(tokenizer)("猫が走った") == ["猫", "が", "走る", "た"]
    assert not tokenizer.segmenter.engine.table().stored.has_columns


def test_every_source_of_a_column_is_in_the_stamp():
    package = Path(janlp.__file__).parent
    assert all((package / name).is_dir() for name in stored_words._MAKERS)
    code = (
        "import sys, janlp.columns; "
        "print(*{name.split('.')[1] for name in sys.modules if name.startswith('janlp.')})"
    )
    layers = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    plumbing = {"arrays", "cleaning", "columns", "errors", "files", "migrations", "params"}
    stamped = {name.split("/")[0] for name in stored_words._MAKERS}
    assert set(layers) - plumbing == stamped | {"tokenizer"}


def test_a_damaged_column_is_worked_out(stored, texts, tmp_path, monkeypatch):
    expected = list(Analyzer.for_reading(stored).analyze_batch(texts))
    for path in linked_cache(tmp_path, monkeypatch).glob("column-*"):
        if len(data := path.read_bytes()) > 100_000:
            path.unlink()
            path.write_bytes(data[:5000] + bytes(50_000) + data[55_000:])
    assert list(Analyzer.for_reading(opened("lattice")).analyze_batch(texts)) == expected


def test_only_a_long_job_asks_for_missing_columns_and_only_once(stored, tmp_path, monkeypatch):
    folder = linked_cache(tmp_path, monkeypatch)
    words = stored.segmenter.engine.table().stored
    (folder / words._file("classes")).unlink()
    started = []
    monkeypatch.setattr(takeover, "_start_builder", lambda job, urgent: started.append(job[0]))
    tokenizer = opened("auto")
    tokenizer.wakati("猫" * (takeover.CHARACTERS_BEFORE_COLUMNS // 2))
    assert started == []
    for _ in range(3):
        tokenizer.wakati("猫" * (takeover.CHARACTERS_BEFORE_COLUMNS // 2))
    assert started == ["columns"]
