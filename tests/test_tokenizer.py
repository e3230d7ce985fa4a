"""A Tokenizer's options, and how it runs: threads, processes and the environment."""

import gc
import multiprocessing
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ipadic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from janlp import Analyzer, Normalizer, Tokenizer, nouns
from janlp.engines import batching, dictionaries, table
from janlp.errors import DictionaryError, LimitError, MissingDependencyError
from janlp.terms.corpus import analyze_corpus
from janlp.text import inputs

SENTENCE = "東京都渋谷区に行きました。"


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code],
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout.strip()


@pytest.mark.parametrize(
    ("mode", "start"),
    [
        ("A", ["東京", "都", "渋谷", "区"]),
        ("B", ["東京都", "渋谷区"]),
        ("C", ["東京都渋谷区"]),
        (None, ["東京都渋谷区"]),
    ],
)
def test_sudachi_modes(mode, start):
    words = Tokenizer("sudachi", mode=mode).wakati(SENTENCE)
    assert words == [*start, "に", "行き", "まし", "た", "。"]


def test_nouns():
    text = "東京都渋谷区でAI開発を行っています。"
    assert nouns(text) == ["東京", "都", "渋谷", "区", "AI", "開発"]
    assert nouns(text, tokenizer=Tokenizer(dictionary="ipadic")) == nouns(text)


@pytest.mark.parametrize("engine", ["mecab", "sudachi"])
def test_normalized_joins_spellings(engine):
    keys = {Tokenizer(engine).tokenize(word)[0].normalized for word in ("おいしい", "美味しい")}
    assert keys == {"美味しい"}


def test_unidic_keys_lose_their_glosses():
    tokens = Tokenizer().tokenize("私、パン、東京")
    assert [token.normalized for token in tokens[::2]] == ["私", "パン", "東京"]
    assert tokens[4].pos == ("名詞", "固有名詞", "地名", "一般")


def test_characters():
    words = Tokenizer("char").wakati("ｶﾞ 3.1👍🏽葛\U000e0100㍿")
    assert words == ["ｶﾞ", "3", ".", "1", "👍🏽", "葛\U000e0100", "㍿"]


def test_the_normalizer_reaches_lemmas_and_terms():
    assert Tokenizer(normalizer=False).tokenize("ＡＩ")[0].lemma == "ＡＩ"
    assert Analyzer(Tokenizer(normalizer=False))("ＡＩ") == ["ai"]
    folding = Tokenizer(normalizer=Normalizer(kana="hiragana"))
    assert Analyzer(folding, pos="nouns")("ネコとパン") == ["ねこ", "ぱん"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "juman"}, "engine must be one of 'mecab', 'sudachi', 'char'"),
        ({"engine": "sudachi", "mode": "D"}, "mode must be one of 'A', 'B', 'C'"),
        ({"mode": "A"}, "mode='A' needs engine='sudachi'"),
        ({"dictionary": "core"}, "dictionary must be one of 'unidic-lite', 'ipadic', 'unidic'"),
        ({"engine": "sudachi", "dictionary": "ipadic"}, "'core', 'small', 'full'"),
        ({"dictionary": 3}, "dictionary must be one of"),
        ({"engine": "char", "user_words": ["猫"]}, "need engine='mecab' or 'sudachi'"),
        ({"normalizer": "NFKC"}, "normalizer must be a Normalizer"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Tokenizer(**options)


@pytest.mark.parametrize(
    ("engine", "name", "command"),
    [
        ("sudachi", "full", "pip install sudachidict-full"),
        ("mecab", "unidic", "pip install unidic && python -m unidic download"),
    ],
)
def test_a_missing_dictionary_gives_the_install_command(monkeypatch, engine, name, command):
    monkeypatch.setattr(dictionaries, "find_spec", lambda name: None)
    with pytest.raises(MissingDependencyError, match=command):
        Tokenizer(engine, dictionary=name)


def test_a_dictionary_folder_with_an_awkward_path(tmp_path):
    name = "辞書 a,b's" if os.name == "nt" else "辞書 a,b's\\\"c"
    folder = Path(shutil.copytree(ipadic.DICDIR, tmp_path / name))
    by_path = Tokenizer(dictionary=folder)
    assert by_path.tokenize(SENTENCE) == Tokenizer(dictionary="ipadic").tokenize(SENTENCE)
    assert by_path.dictionary_info.name == "custom"


def test_a_relative_dictionary_path_outlasts_a_change_of_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(Path(ipadic.DICDIR).parent)
    tokenizer = Tokenizer(dictionary="dicdir")
    monkeypatch.chdir(tmp_path)
    assert pickle.loads(pickle.dumps(tokenizer)).wakati("猫が") == ["猫", "が"]


def test_a_damaged_sudachi_dictionary_is_refused(tmp_path):
    (tmp_path / "system.dic").write_bytes(b"not a dictionary" * 100)
    with pytest.raises(DictionaryError, match=r"system\.dic"):
        Tokenizer("sudachi", dictionary=tmp_path)


def test_mecab_settings_of_the_machine_have_no_effect(tmp_path):
    (tmp_path / ".mecabrc").write_text("dicdir = /nowhere\nuserdic = /nowhere.dic\n")
    (tmp_path / "unidic.py").write_text("DICDIR = '/nowhere'\n")
    output = run_python(
        "import janlp; print(*janlp.nouns('猫と犬'))",
        MECABRC=str(tmp_path / ".mecabrc"),
        HOME=str(tmp_path),
        PYTHONPATH=str(tmp_path),
    )
    assert output == "猫 犬"


def test_imports_wait_until_they_are_needed():
    code = (
        "import sys, janlp\n"
        "heavy = {'MeCab', 'sudachipy', 'numpy', 'numba', 'sklearn', 'scipy', 'pandas'}\n"
        "print(sorted(heavy & set(sys.modules)))\n"
        "janlp.nouns('猫')\n"
        "print(sorted(heavy & set(sys.modules)))"
    )
    assert run_python(code, JANLP_BACKEND="auto").split("\n") == ["[]", "['MeCab', 'numpy']"]


def test_the_backend_setting_is_checked(monkeypatch):
    monkeypatch.setenv("JANLP_BACKEND", "numba")
    with pytest.raises(
        ValueError, match="JANLP_BACKEND must be one of 'auto', 'engine', 'lattice'"
    ):
        Tokenizer()


def test_one_object_on_many_threads(tokenizer):
    texts = [f"{number}番目の{word}はXq{number}だ。" * 8 for number in range(80) for word in "猫犬"]
    analyzer = Analyzer(tokenizer, compounds=True)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(lambda text: (tokenizer.tokenize(text), analyzer(text)), texts))
    finally:
        sys.setswitchinterval(interval)
    assert found == [(tokenizer.tokenize(text), clone(analyzer)(text)) for text in texts]


def test_pickle_and_clone_carry_only_the_configuration(tokenizer):
    tokens = tokenizer.tokenize(SENTENCE)
    pickled = pickle.dumps(tokenizer)
    assert len(pickled) < 300
    assert pickle.loads(pickled).tokenize(SENTENCE) == clone(tokenizer).tokenize(SENTENCE) == tokens


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_other_processes(method):
    tokenizers = [Tokenizer(), Tokenizer("sudachi", mode="A")]
    expected = [each.tokenize(SENTENCE) for each in tokenizers]
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert [pool.apply(each.tokenize, [SENTENCE]) for each in tokenizers] == expected


def test_a_large_batch_leaves_the_collector_as_it_was(monkeypatch):
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 20)
    usual = gc.get_threshold()
    one, other = (Tokenizer().wakati_batch(["猫が走る"] * 40, n_jobs=n) for n in (1, 2))
    assert next(one) == next(other)
    assert len(list(one)) == 39
    del other  # never finished
    assert gc.get_threshold() == usual


def added_entries(engine):
    return engine.table().size - len(engine.table().stored_ids)


def test_the_entry_table_is_bounded(tokenizer, monkeypatch):
    monkeypatch.setattr(table, "MAX_ENTRIES", 40)
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 100)
    numbers = [str(700_000 + number) for number in range(600)]
    terms = Analyzer(tokenizer).analyze_batch(f"猫は{number}" for number in numbers)
    assert list(terms) == [["猫", "は", number] for number in numbers]
    assert added_entries(tokenizer.segmenter.engine) <= 41


def test_a_job_that_keeps_its_terms_gets_a_larger_table_that_is_bounded_too(monkeypatch):
    monkeypatch.setattr(table, "MAX_ENTRIES", 40)
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 100)
    monkeypatch.setattr("janlp.engines.registry._open", {})  # for a table that starts empty
    analyzer, sizes = Analyzer(), []
    engine = analyzer.built.segmenter.engine

    def numbers():
        for number in range(800_000, 800_600):
            sizes.append(added_entries(engine))
            yield str(number)

    assert len(analyze_corpus(analyzer, numbers(), n_jobs=1).terms) == 600
    assert 150 < max(sizes[100:]) <= 204
    assert added_entries(engine) <= 41


def test_a_batch_streams_in_order_on_threads(monkeypatch):
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 50)
    numbers = iter(range(10**9))
    stream = Tokenizer("sudachi").wakati_batch(map(str, numbers), n_jobs=3)
    assert [next(stream) for _ in range(500)] == [[str(number)] for number in range(500)]
    assert next(numbers) < 700


def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not(monkeypatch, capsys):
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 10)
    monkeypatch.setattr(batching, "_PROGRESS_DELAY_SECONDS", 0)
    list(Tokenizer("char").wakati_batch(["猫と犬"] * 20))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    list(Tokenizer("char").wakati_batch(["猫と犬"] * 20))
    assert "/20" in capsys.readouterr().err


def test_bad_n_jobs():
    with pytest.raises(ValueError, match="n_jobs must be"):
        Tokenizer().wakati_batch(["猫"], n_jobs=0)


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="100,000,000"):
        Tokenizer().wakati("a" * (inputs.MAX_TEXT_LENGTH + 1))


def test_a_notebook_shows_tokens_as_escaped_text():
    page = Tokenizer().tokenize("<script>猫</script>")._repr_html_()
    assert "<script" not in page
    assert ">猫</span>" in page


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dictionary": "ipadic", "user_words": ["Ab", "猫b"]},
        {"engine": "sudachi", "user_words": ["Ab", "猫b"]},
    ],
)
@settings(max_examples=300)
@given(text=st.text("abAB01 .-猫犬アはÐ😊\n", max_size=24))
def test_both_backends_give_the_same_tokens(monkeypatch, options, text):
    found = []
    for backend in ("engine", "lattice"):
        monkeypatch.setenv("JANLP_BACKEND", backend)
        found.append(Tokenizer(**options).tokenize(text))
    assert found[0] == found[1]


@pytest.mark.parametrize("engine", ["mecab", "sudachi"])
def test_a_word_keeps_the_white_space_that_it_was_written_with(engine):
    tokenizer = Tokenizer(engine, user_words=["foo pro"], normalizer=False)
    text = "foo\tproとfoo pro"
    expected = [token.surface for token in tokenizer.tokenize(text)]
    assert expected[0] == "foo\tpro"
    assert tokenizer.wakati(text) == expected
    assert list(tokenizer.wakati_batch([text, "", text])) == [expected, [], expected]
