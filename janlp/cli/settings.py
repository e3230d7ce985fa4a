"""The analysis options that a user gave, in a TOML file or as flags, laid over a task's own."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import janlp
from janlp.cleaning.cleaner import Cleaner
from janlp.cleaning.kinds import PERSONAL, PLACEHOLDERS
from janlp.cli.masking import masking, shows_choice_of_emails
from janlp.errors import ArgumentError, FileFormatError, did_you_mean
from janlp.files import read_text
from janlp.text.normalizer import Normalizer

if TYPE_CHECKING:
    from janlp import Analyzer, Tokenizer

# Two are spelled out, since importing their classes would load NumPy for `janlp --help`.
SECTIONS = {
    "analyzer": (
        *("pos", "exclude_pos", "form", "lowercase", "clean", "stop_words", "synonyms"),
        *("compounds", "set_words", "negation", "numbers", "english", "ngram_range", "cache"),
    ),
    "tokenizer": ("engine", "mode", "dictionary", "user_words", "normalizer"),
    "normalizer": Normalizer._parameter_names,
    "cleaner": Cleaner._parameter_names,
}
# Neither a flag nor TOML can say None, so a word does.
_WORD_FOR_NONE = {"pos": "all"} | dict.fromkeys(
    ["exclude_pos", "stop_words", "synonyms", "english", "user_words", "kana"], "none"
)
# The option that switches a whole section on or off.
_SWITCHES = {"normalizer": ("tokenizer", "normalizer"), "cleaner": ("analyzer", "clean")}


class Settings:
    """Only what was given. It is false if that is nothing."""

    def __init__(self) -> None:
        self._given: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS}
        self._cleans_all = False
        self.more_stop_words: list[str] = []
        self.more_user_words: list[str] = []

    def __bool__(self) -> bool:
        return any([*self._given.values(), self.more_stop_words, self.more_user_words])

    def update(self, **sections: dict[str, Any]) -> None:
        """Lay options over the earlier ones."""
        new = {section: _decoded(sections.get(section, {})) for section in SECTIONS}
        self._cleans_all = new["analyzer"].get("clean", self._cleans_all)
        for section, (owner, switch) in _SWITCHES.items():
            if new[section] and new[owner].setdefault(switch, True) is False:
                raise ArgumentError(f"the {section} is turned off, but has options of its own")
        # Spelled out, it also overrules each kind's option in a file or in a saved cleaner.
        if (action := new["cleaner"].pop("personal", None)) is not None:
            Cleaner(personal=action)  # A mistake is told by its own name.
            new["cleaner"] = dict.fromkeys(PERSONAL, action) | new["cleaner"]
        new["cleaner"] = _added_to(self._given["cleaner"], new["cleaner"])
        self._given["tokenizer"] = _for_engine(self._given["tokenizer"], new["tokenizer"])
        for section, options in new.items():
            self._given[section] |= options

    def files(self) -> list[Path]:
        """Return the word lists and dictionaries that are named by their paths."""
        values = (value for options in self._given.values() for value in options.values())
        listed = (value if isinstance(value, list) else [value] for value in values)
        return [each for own in listed for each in own if isinstance(each, Path)]

    def normalizer(self, default: Normalizer | None = None) -> Normalizer:
        return Normalizer(**_parameters(default) | self._given["normalizer"])

    def cleaning(self) -> dict[str, Any]:
        """Return the cleaner's options that were given, unless cleaning is turned off."""
        return self._given["cleaner"] if self._given["analyzer"].get("clean") else {}

    def cleaner(self, default: Cleaner | None = None) -> Cleaner:
        below = _parameters(default)
        return Cleaner(**below | _added_to(below, self._given["cleaner"]))

    def tokenizer(self, default: "Tokenizer | None" = None) -> "Tokenizer":
        given = self._given["tokenizer"]
        inherited = _parameters(default)
        options = _for_engine(inherited, given) | given
        if given.get("normalizer") is True:
            options["normalizer"] = self.normalizer(inherited.get("normalizer"))
        if "user_words" in given or self.more_user_words:
            listed = options.get("user_words")
            options["user_words"] = _gathered(listed, self.more_user_words, _user_words)
        return janlp.Tokenizer(**options)

    def analyzer(self, default: "Callable[[], Analyzer] | None" = None) -> "Analyzer":
        """Return the analyzer that `default` makes, with just the given options changed.

        Stop words add to its own, unless "none" is among them.
        """
        from janlp.terms.word_lists import load_stop_words

        given = self._given["analyzer"]
        inherited = _parameters(default and default())
        options = inherited | given
        if self._given["tokenizer"] or self.more_user_words:
            options["tokenizer"] = self.tokenizer(inherited.get("tokenizer"))
        if given.get("clean") is True:
            options["clean"] = self._saved_cleaner(inherited.get("clean"))
        if "synonyms" in given:
            options["synonyms"] = masking().groups(given["synonyms"])
        if "stop_words" in given or self.more_stop_words:
            listed, kept = given.get("stop_words", []), inherited.get("stop_words") or []
            if listed is None:
                kept = []
            elif isinstance(listed, list) and "none" in listed:
                listed, kept = [each for each in listed if each != "none"], []
            more = load_stop_words(kept) + self.more_stop_words
            options["stop_words"] = _gathered(listed, more, load_stop_words)
        return janlp.Analyzer(**options)

    def _saved_cleaner(self, inherited: Any) -> Cleaner:
        """Return an analyzer's cleaner, which tells `Masking.adopt` all that was asked for."""
        cleaner = self.cleaner(self._cleaner_below(inherited))
        if self.cleaning().get("emails") == "remove" and not shows_choice_of_emails(cleaner):
            words = {"emails": PLACEHOLDERS["emails"], **(cleaner.placeholders or {})}
            cleaner.set_params(placeholders=words)
        return cleaner

    def _cleaner_below(self, inherited: Any) -> Any:
        """Cleaning that another option only implies takes nothing out of quoted texts."""
        if self._cleans_all or isinstance(inherited, Cleaner):
            return inherited
        ignored: dict[str, Any] = dict.fromkeys(Cleaner().replacements(), "ignore")
        return Cleaner(**ignored)

    def reader_analyzer(self) -> "Analyzer":
        """Return the analyzer of the tasks whose terms people read."""
        return self.analyzer(janlp.Analyzer.for_reading)


def read_config(path: str) -> Settings:
    """Read a TOML file, whose paths are relative to itself."""
    import tomllib

    try:
        sections = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FileFormatError(f"{path} is not valid TOML: {error}") from None
    for section, options in sections.items():
        if section not in SECTIONS or not isinstance(options, dict):
            homes = [name for name, keys in SECTIONS.items() if section in keys]
            raise FileFormatError(
                f"{path}: {section!r} belongs under [{homes[0]}]"
                if homes
                else f"{path}: {section!r} is not one of the sections {', '.join(SECTIONS)}"
            )
        for key, value in options.items():
            if key not in SECTIONS[section]:
                homes = [name for name, keys in SECTIONS.items() if key in keys]
                advice = did_you_mean(key, SECTIONS[section])
                advice = f" It belongs under [{homes[0]}]." if homes else advice
                raise FileFormatError(f"{path}: [{section}] has no option {key!r}.{advice}")
            options[key] = _beside(Path(path).parent, key, value)
    settings = Settings()
    settings.update(**sections)
    return settings


def _beside(folder: Path, key: str, value: Any) -> Any:
    """Return a value that names a file as a path from `folder`, and any other as it is."""
    if key not in ("dictionary", "user_words", "stop_words", "synonyms"):
        return value
    from janlp.engines.dictionaries import PACKAGES
    from janlp.terms.word_lists import BUILT_IN_STOP_WORDS

    names = [_WORD_FOR_NONE.get(key), *BUILT_IN_STOP_WORDS * (key == "stop_words")]
    names += [name for known in PACKAGES.values() for name in known if key == "dictionary"]
    if isinstance(value, list):
        return [_beside(folder, key, each) if _names_a_file(each) else each for each in value]
    if not isinstance(value, str) or value in names:
        return value
    return folder / Path(value).expanduser()


def _names_a_file(word: Any) -> bool:
    return isinstance(word, str) and Path(word).suffix.lower() in (".txt", ".csv", ".tsv", ".dic")


def _gathered(listed: Any, more: list[str], load: Callable[[Any], list[Any]]) -> Any:
    """Return a mix of words and files as one list of words. A lone file or name stays as it is."""
    if isinstance(listed, list) and len(listed) == 1 and isinstance(listed[0], Path):
        listed = listed[0]
    if not isinstance(listed, list):
        return load([] if listed is None else listed) + more if more else listed
    return [
        word for each in listed for word in (load(each) if isinstance(each, Path) else [each])
    ] + more


def _user_words(listed: Any) -> list[Any]:
    from janlp.engines.user_words import load_user_words

    words = load_user_words(listed).portable
    if not isinstance(words, list):
        raise ArgumentError("a compiled user dictionary cannot be combined with other user words")
    return words


def _decoded(options: dict[str, Any]) -> dict[str, Any]:
    decoded = dict(options)
    for key, value in options.items():
        if (word := _WORD_FOR_NONE.get(key)) and value in (word, [word]):
            decoded[key] = None
        elif key == "ngram_range" and isinstance(value, list):
            decoded[key] = tuple(value)
    return decoded


def _added_to(earlier: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Return a cleaner's `given` options, with the earlier patterns and words in its own."""
    joined = dict(given)
    for key in "placeholders", "patterns", "allow":
        old, new = earlier.get(key), given.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            joined[key] = old | new
        elif isinstance(old, list) and isinstance(new, list):
            joined[key] = old + [word for word in new if word not in old]
    return joined


def _parameters(default: Any) -> dict[str, Any]:
    """Return an object's parameters. None and a switch have none."""
    return default.get_params(deep=False) if hasattr(default, "get_params") else {}


def _for_engine(earlier: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Return the earlier options of a tokenizer, less those of an engine that is now replaced."""
    if "engine" not in earlier or given.get("engine", earlier["engine"]) == earlier["engine"]:
        return earlier
    return {key: value for key, value in earlier.items() if key not in ("mode", "dictionary")}
