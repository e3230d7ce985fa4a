import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from janlp import Analyzer, Cleaner, Normalizer, Tokenizer
from janlp.cli.analysis import analyzer_options
from janlp.cli.commands import COMMANDS, cli
from janlp.cli.main import main
from janlp.cli.masking import new_masking
from janlp.cli.options import command
from janlp.cli.settings import SECTIONS
from janlp.terms.analyzer import ENGLISH, NUMBERS
from janlp.terms.config import analyzer_to_config
from janlp.terms.naming import FORMS


@command
@analyzer_options
def probe(settings):
    return settings


def settings(line):
    with new_masking():
        result = CliRunner().invoke(probe, line, standalone_mode=False, catch_exceptions=False)
    return result.return_value


def assert_same(analyzer, expected):
    assert analyzer_to_config(analyzer) == analyzer_to_config(expected)


def test_every_parameter_has_a_key_and_a_flag():
    assert set(SECTIONS["analyzer"]) == set(Analyzer._parameter_names) - {"tokenizer", "filters"}
    assert set(SECTIONS["tokenizer"]) == set(Tokenizer._parameter_names)
    flags = {parameter.name: parameter for parameter in probe.params}
    assert set(flags) >= {*SECTIONS["analyzer"], *SECTIONS["tokenizer"]}
    assert set(flags["form"].type.choices) == set(FORMS)
    assert set(flags["numbers"].type.choices) == set(NUMBERS)
    assert set(flags["english"].type.choices) == {each or "none" for each in ENGLISH}


def test_no_command_reuses_a_flag():
    for name in COMMANDS:
        found = cli.get_command(None, name)
        for each in getattr(found, "commands", {name: found}).values():
            flags = [flag for p in each.params for flag in (*p.opts, *p.secondary_opts)]
            assert len(flags) == len(set(flags)), name


@pytest.mark.parametrize("rule", [name for name in SECTIONS["normalizer"] if name != "kana"])
def test_each_rule_is_reached(rule):
    for flag, value in ("--rule", True), ("--no-rule", False):
        normalizer = settings(f"{flag} {rule.replace('_', '-')}").analyzer().tokenizer.normalizer
        assert normalizer.get_params() == Normalizer(**{rule: value}).get_params()


def test_flags_and_a_file_say_the_same(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "words.txt").write_text("鬼滅の刃\n", encoding="utf-8")
    (folder / "stop.txt").write_text("感じ\n", encoding="utf-8")
    (folder / "same.csv").write_text("値段,価格\n", encoding="utf-8")
    (folder / "a.toml").write_text(
        """# メモ帳で保存した設定です
        [analyzer]
        pos = ["nouns", "ADJ", "動詞,一般"]
        exclude_pos = ["PROPN"]
        form = "normalized"
        lowercase = false
        stop_words = "stop.txt"
        synonyms = "same.csv"
        compounds = true
        negation = true
        numbers = "mask"
        ngram_range = [1, 2]
        cache = true
        [tokenizer]
        engine = "sudachi"
        mode = "B"
        dictionary = "core"
        user_words = "words.txt"
        [normalizer]
        dashes = false
        kana = "katakana"
        [cleaner]
        urls = "mask"
        html = "keep"
        emoji = "remove"
        placeholders = { urls = "リンク" }
        """,
        encoding="utf-8-sig",
    )
    normalizer = Normalizer(dashes=False, kana="katakana")
    expected = Analyzer(
        Tokenizer(
            "sudachi", mode="B", dictionary="core", user_words=["鬼滅の刃"], normalizer=normalizer
        ),
        pos=["nouns", "ADJ", "動詞,一般"],
        exclude_pos=["PROPN"],
        form="normalized",
        lowercase=False,
        clean=Cleaner(
            urls="mask",
            emails="ignore",
            mentions="ignore",
            html="keep",
            emoji="remove",
            placeholders={"urls": "リンク"},
        ),
        stop_words=["感じ"],
        synonyms={"値段": ["価格"]},
        compounds=True,
        negation=True,
        numbers="mask",
        ngram_range=(1, 2),
        cache=True,
    )
    monkeypatch.chdir(tmp_path)
    assert_same(settings("--config project/a.toml").analyzer(), expected)
    flags = """--pos nouns,ADJ --pos 動詞,一般 --exclude-pos PROPN --form normalized --no-lowercase
        --stop-words project/stop.txt --synonyms project/same.csv --compounds --negation
        --numbers mask --ngram-range 1 2 --cache --engine Sudachi --mode b --dictionary core
        --user-words project/words.txt --no-rule dashes --kana katakana --mask urls --keep html
        --remove emoji --placeholder urls=リンク"""
    assert_same(settings(flags).analyzer(), expected)

    overruled = settings(
        "--config project/a.toml --engine mecab --no-clean --no-negation --pos all --kana none"
    )
    expected.set_params(
        tokenizer=Tokenizer("mecab", user_words=["鬼滅の刃"], normalizer=Normalizer(dashes=False)),
        clean=False,
        negation=False,
        pos=None,
    )
    assert_same(overruled.analyzer(), expected)


def task_default():
    return Analyzer(
        Tokenizer("sudachi", mode="A", normalizer=Normalizer(tildes=False)),
        pos="content",
        clean=Cleaner(emoji="remove"),
        stop_words="japanese",
        negation=True,
    )


@pytest.mark.parametrize(
    ("flags", "changes"),
    [
        ("", {}),
        ("--clean --normalize", {}),
        ("--pos nouns", {"pos": ["nouns"]}),
        ("--mode B", {"tokenizer__mode": "B"}),
        ("--engine sudachi", {}),
        ("--engine mecab", {"tokenizer__engine": "mecab", "tokenizer__mode": None}),
        ("--no-rule dashes", {"tokenizer__normalizer__dashes": False}),
        ("--no-normalize", {"tokenizer__normalizer": False}),
        ("--mask urls", {"clean__urls": "mask"}),
        ("--placeholder urls=X", {"clean__urls": "mask", "clean__placeholders": {"urls": "X"}}),
        ("--stop-words none", {"stop_words": None}),
        ("--stop-word 感じ", {"stop_words": ["japanese", "感じ"]}),
        ("--user-word 鬼滅の刃", {"tokenizer__user_words": ["鬼滅の刃"]}),
    ],
)
def test_a_flag_changes_only_its_own_option_of_a_tasks_default(flags, changes):
    assert bool(settings(flags)) == bool(flags)
    assert_same(settings(flags).analyzer(task_default), task_default().set_params(**changes))


def test_lists_of_words_can_be_combined(run):
    for name, word in {"a": "鬼滅の刃", "b": "進撃の巨人", "stop": "漫画"}.items():
        Path(f"{name}.txt").write_text(word, encoding="utf-8")
    Path("a.toml").write_text(
        '[tokenizer]\nuser_words = ["a.txt", "b.txt", "君の名は"]\n'
        '[analyzer]\nstop_words = ["japanese", "stop.txt", "映画"]\n',
        encoding="utf-8",
    )
    flags = """--user-words a.txt --user-words b.txt --user-word 君の名は
        --stop-words japanese --stop-words stop.txt --stop-word 映画"""
    for line in flags, "--config a.toml":
        result = run(f"terms {line}", "漫画の鬼滅の刃と進撃の巨人と映画の君の名は")
        assert result.out == "鬼滅の刃 進撃の巨人 君の名は\n"


def test_one_file_serves_every_command(run):
    Path("a.toml").write_text(
        '[normalizer]\nkana = "katakana"\n[cleaner]\nurls = "mask"\n', "utf-8"
    )
    text = "ねこ https://example.com"
    assert run("normalize --config a.toml", text).out == "ネコ URL\n"
    assert run("clean --config a.toml", text).out == "ねこ URL\n"
    assert run("terms --config a.toml", text).out == "ネコ url\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[analyzer]\nstopwords = []", "[analyzer] has no option 'stopwords'. Did you mean 'stop_"),
        ("[analyzer]\nengine = 'sudachi'", "It belongs under [tokenizer]"),
        ("pos = 'nouns'", "'pos' belongs under [analyzer]"),
        ("[analyser]", "not one of the sections"),
        ("[analyzer]\npos = nouns", "not valid TOML: Invalid value (at line 2"),
        ("[analyzer]\nnegation = 'yes'", "negation must be one of True, False"),
        ("[analyzer]\nngram_range = 2", "ngram_range must be"),
        ("[analyzer]\nstop_words = 'absent.txt'", "there is no file"),
        ("[analyzer]\nclean = false\n[cleaner]\nurls = 'mask'", "cleaner is turned off"),
    ],
)
def test_a_mistake_in_the_file_is_named(fails, content, message):
    Path("a.toml").write_text(content, "utf-8")
    assert message in fails("terms --config a.toml")


@pytest.mark.parametrize(
    "value", ["1", "true", "''", "'x'", "[]", "[[1]]", "{a = 1}", "2024-01-02"]
)
def test_no_value_of_any_key_ends_in_a_crash(run, value, capsys):
    Path("in.txt").write_text("猫", encoding="utf-8")
    for section, keys in SECTIONS.items():
        for key in keys:
            Path("a.toml").write_text(f"[{section}]\n{key} = {value}", "utf-8")
            main(shlex.split("terms in.txt --config a.toml --placeholder urls=x --stop-word x"))
            assert "JANLP_DEBUG" not in capsys.readouterr().err, key


def test_flags_that_contradict_are_refused(fails):
    assert "contradict" in fails("clean --mask urls --keep urls", status=2)
    assert "turned off" in fails("terms --no-normalize --kana hiragana")
    assert "--remove must be one of 'personal', 'urls'" in fails("clean --remove links")


@pytest.mark.parametrize(
    ("typed", "terms"),
    [
        ("--pos 名詞,動詞", "東京 猫 走る"),
        ("--pos NOUN、形容詞", "白い 猫"),
        ("--pos 名詞,固有名詞,動詞", "東京 走る"),
        ("--pos content --stop-word 猫,白い", "東京 走る"),
    ],
)
def test_lists_as_people_type_them(run, typed, terms):
    assert run(f"terms {typed}", "東京で白い猫が走る\n").out == f"{terms}\n"


def test_a_second_value_is_refused(fails):
    assert "--column takes one value" in fails("terms reviews.csv -c 本文 -c 話題", status=2)


def test_a_lone_column_says_which_row_names_it(run):
    Path("answers.csv").write_text("猫が好き\n犬が好き\n", encoding="utf-8")
    assert "name: '猫が好き'" in run("terms answers.csv -f text").err
    assert not run("terms answers.csv -c 猫が好き -f text").err


@pytest.mark.parametrize(
    "line",
    [
        "suggest-synonyms --synonyms list.csv -o list.csv",
        "suggest-synonyms --config a.toml -o ./list.csv",
        "suggest-user-words --user-words list.csv -o list.csv",
        "frequencies --stop-words japanese --stop-words list.csv -o list.csv",
        "cluster --synonyms list.csv --summary list.csv",
        "terms --config a.toml -f text -o a.toml",
    ],
)
def test_no_result_replaces_a_file_that_an_option_reads(fails, line):
    files = {"list.csv": "宿,旅館\n", "a.toml": '[analyzer]\nsynonyms = "list.csv"'}
    for name, content in files.items():
        Path(name).write_text(content, encoding="utf-8")
    assert "would be lost" in fails(f"{line} reviews.csv -c 本文")
    assert {name: Path(name).read_text(encoding="utf-8") for name in files} == files
