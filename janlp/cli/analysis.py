"""The flags of `Normalizer`, `Cleaner`, `Tokenizer` and `Analyzer`, alike in every command."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from janlp.cli.masking import masking
from janlp.cli.options import KINDS, bundle, choice, names_among, only_given, option
from janlp.cli.settings import SECTIONS, Settings, read_config
from janlp.cli.streams import keep_safe

RULES = [name for name in SECTIONS["normalizer"] if name != "kana"]


_A_RULE: dict[str, Any] = {"metavar": "RULE", "callback": partial(names_among, RULES)}
_A_KIND: dict[str, Any] = {"metavar": "KIND", "callback": partial(names_among, KINDS)}

_normalizer = partial(option, "Normalizing")
_NORMALIZER = [
    _normalizer(
        "--no-rule",
        multiple=True,
        **_A_RULE,
        help=f"Turn off a rule: {', '.join(RULES)}. All are on but old_kanji and lowercase.",
    ),
    _normalizer("--rule", multiple=True, **_A_RULE, help="Turn on a rule."),
    _normalizer("--kana", type=choice("hiragana", "katakana", "none"), help="Use one script."),
]

# A comma also separates the levels of one Japanese tag, but none of these is a lower level.
_BETWEEN_NAMES = (
    "[,，、] *(?=[A-Za-z]|(?:名詞|動詞|形容詞|形容動詞|形状詞|副詞|助詞|助動詞|連体詞|接続詞|感動詞"
    "|接頭辞|接頭詞|接尾辞|記号|補助記号)(?:[,，、]|$))"
)

_cleaner = partial(option, "Cleaning")
_CLEANER = [
    _cleaner("--remove", multiple=True, **_A_KIND, help=f"{', '.join(KINDS)}."),
    _cleaner("--keep", multiple=True, **_A_KIND, help="Leave a kind as it is."),
    _cleaner(
        "--placeholder", multiple=True, metavar="KIND=WORD", help="Mask a kind with your own word."
    ),
    _cleaner(
        "--pattern", multiple=True, metavar="WORD=REGEX", help="Mask what it matches with WORD."
    ),
    _cleaner("--allow", multiple=True, metavar="WORD", help="Leave this word as it is."),
]

_tokenizer = partial(option, "Tokenizing")
_TOKENIZER = [
    _tokenizer("--engine", type=choice("mecab", "sudachi", "char"), help="[default: mecab]"),
    _tokenizer(
        "--mode",
        type=choice("A", "B", "C"),
        metavar="[A|B|C]",
        help="Sudachi's unit, from short to long.  [default: C]",
    ),
    _tokenizer("--dictionary", metavar="NAME|PATH", help="'janlp info' lists the names."),
    _tokenizer("--user-words", multiple=True, metavar="FILE", help="Words to keep whole."),
    _tokenizer("--user-word", multiple=True, metavar="WORD", help="One more such word."),
    _normalizer(
        "--normalize/--no-normalize", "normalizer", help="Normalize before the engine reads."
    ),
    *_NORMALIZER,
]

_analyzer = partial(option, "Terms")
_ANALYZER = [
    _analyzer(
        "--pos",
        multiple=True,
        metavar="POS",
        help="Words to keep: nouns, content, all, a UPOS tag (PROPN) or a prefix (名詞,固有名詞).",
    ),
    _analyzer("--exclude-pos", multiple=True, metavar="POS", help="Words to drop."),
    _analyzer(
        "--form",
        type=choice("lemma", "dictionary", "standard", "surface", "normalized", "reading"),
        help="Which field of a word becomes its term.",
    ),
    _analyzer("--lowercase/--no-lowercase", help="Put terms in lower case."),
    _analyzer(
        "--stop-words",
        multiple=True,
        metavar="LIST",
        help="Add japanese, english or a file to the command's own list. none empties it.",
    ),
    _analyzer("--stop-word", multiple=True, metavar="WORD", help="More words to drop."),
    _analyzer("--synonyms", metavar="FILE", help="A representative and its synonyms on each line."),
    _analyzer("--compounds/--no-compounds", help="Join runs of nouns."),
    _analyzer("--set-words/--no-set-words", help="Keep words such as 道の駅 whole."),
    _analyzer("--negation/--no-negation", help="Turn 美味しくない into 美味しい_NEG."),
    _analyzer(
        "--numbers",
        type=choice("keep", "normalize", "mask", "drop"),
        help="normalize turns 3万5千 into 35000, and mask into <NUM>.",
    ),
    _analyzer("--english", type=choice("stem", "lemma", "none"), help="Reduce English words."),
    _analyzer("--ngram-range", type=(int, int), metavar="LOW HIGH", help="Words in a term."),
    _analyzer("--cache/--no-cache", help="Analyze a repeated text only once."),
    *_TOKENIZER,
    _cleaner(
        "--clean/--no-clean",
        help="Remove URLs, mail addresses, mentions and HTML. The flags below imply it.",
    ),
    *_CLEANER,
]

_CONFIG = click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False),
    help="A TOML file of the analysis options. Flags win over it.",
)


def _settings(config: str | None, **flags: Any) -> Settings:
    flags = only_given(flags) | {"mask": masking().asked}
    settings = Settings() if config is None else read_config(config)
    for name in ("pos", "exclude_pos"):
        if name in flags:
            flags[name] = list(_split(flags[name]))
    for name, names in ("user_words", ["none"]), ("stop_words", ["none", "japanese", "english"]):
        if name in flags:
            flags[name] = [each if each in names else Path(each) for each in flags[name]]
    if flags.get("synonyms", "none") != "none":
        flags["synonyms"] = Path(flags["synonyms"])
    normalizer = _by_flag(flags, {"rule": True, "no_rule": False})
    normalizer |= _take(flags, ["kana"])
    cleaner = _by_flag(flags, {action: action for action in ("remove", "mask", "keep")})
    if "placeholder" in flags:
        cleaner["placeholders"] = dict(pair.partition("=")[::2] for pair in flags["placeholder"])
        cleaner = {kind: "mask" for kind in cleaner["placeholders"] if kind in KINDS} | cleaner
    if "pattern" in flags:
        if not all(pair.partition("=")[2] for pair in flags["pattern"]):
            raise click.UsageError("--pattern takes WORD=REGEX, such as ORDER=A-[0-9]+.")
        cleaner["patterns"] = dict(pair.partition("=")[::2] for pair in flags["pattern"])
        if len(cleaner["patterns"]) < len(flags["pattern"]):
            raise click.UsageError("Give each --pattern its own WORD, or join them with |.")
    if "allow" in flags:
        cleaner["allow"] = list(flags["allow"])
    settings.update(
        analyzer=_take(flags, SECTIONS["analyzer"]),
        tokenizer=_take(flags, SECTIONS["tokenizer"]),
        normalizer=normalizer,
        cleaner=cleaner,
    )
    settings.more_stop_words = [
        word for words in flags.get("stop_word", ()) for word in re.split(r"[,，、](?!\d)", words)
    ]
    settings.more_user_words = list(flags.get("user_word", ()))
    if given := settings.cleaning():
        masking().settle(settings.cleaner(), given)
    keep_safe(settings.files())
    return settings


def _take(flags: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: flags[name] for name in names if name in flags}


def _by_flag(flags: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Turn `--mask urls --keep html` into {"urls": "mask", "html": "keep"}."""
    chosen: dict[str, Any] = {}
    for flag, value in values.items():
        for name in flags.get(flag, ()):
            if chosen.setdefault(name, value) != value:
                raise click.UsageError(f"{name!r} is given to two flags that contradict.")
    return chosen


def _split(values: Sequence[str]) -> Iterator[str]:
    for value in values:
        yield from map(str.strip, re.split(_BETWEEN_NAMES, value))


normalizer_options = bundle("settings", _settings, [_CONFIG, *_NORMALIZER])
cleaner_options = bundle("settings", _settings, [_CONFIG, *_CLEANER])
tokenizer_options = bundle("settings", _settings, [_CONFIG, *_TOKENIZER])
analyzer_options = bundle("settings", _settings, [_CONFIG, *_ANALYZER])
