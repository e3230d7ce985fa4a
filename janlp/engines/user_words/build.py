"""Compiling user words for one system dictionary, once for all processes."""

import hashlib
import re
import struct
import time
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from janlp.engines.mecab.letter_case import Respeller, fold, has_letters, respell
from janlp.engines.user_words.loading import SUDACHI_MAGIC, UserWords
from janlp.engines.user_words.rows import MAX_CHARACTERS, UserWord
from janlp.errors import DictionaryError, LimitError
from janlp.files.atomic import atomic_write
from janlp.files.cache import cache_file
from janlp.text.characters import APOSTROPHES
from janlp.text.long_vowels import with_optional_marks

if TYPE_CHECKING:
    from janlp.engines.user_words.system import SystemDictionary

# Raise it whenever the same words would compile to other bytes.
_BUILDER_VERSION = 7
# Long, since a running process may open its file again for a large job.
_UNUSED_SECONDS_KEPT = 90 * 24 * 3600
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")

_Rewrite = Callable[[str], str]


class MecabUserWords(NamedTuple):
    """User dictionaries, and a rewrite that keeps a text's length, to apply just before MeCab."""

    paths: list[Path]
    prepare: _Rewrite


def build_for_mecab(words: UserWords, folder: Path, normalize: _Rewrite) -> MecabUserWords:
    """Compile `words` for the MeCab dictionary in `folder`, and for text after `normalize`."""

    def system() -> "SystemDictionary":
        from janlp.engines.mecab.user_dictionary import MecabDictionary

        return MecabDictionary(folder, normalize)

    if words.compiled.startswith(SUDACHI_MAGIC):
        raise DictionaryError(f"{words.source} is compiled for Sudachi, and the engine is MeCab")
    spellings = _spellings(words, [normalize])
    prepare = Respeller(fold(spelling) for spelling in spellings if has_letters(spelling))
    paths = _build(words, spellings, folder / "sys.dic", system, normalize, respell, prepare)
    return MecabUserWords(paths, prepare)


def build_for_sudachi(words: UserWords, system_dictionary: Path, normalize: _Rewrite) -> list[Path]:
    """Compile `words` for a Sudachi dictionary, and for text after `normalize`."""
    from sudachipy import TextNormalizer

    def system() -> "SystemDictionary":
        from janlp.engines.sudachi.user_dictionary import SudachiDictionary

        return SudachiDictionary(system_dictionary)

    if words.compiled and not words.compiled.startswith(SUDACHI_MAGIC):
        raise DictionaryError(f"{words.source} is compiled for MeCab, and the engine is Sudachi")
    if not words.words and not words.compiled:
        return []
    spellings = _spellings(words, [normalize, TextNormalizer().normalize])
    return _build(words, spellings, system_dictionary, system, normalize)


def _spellings(words: UserWords, rewrites: Sequence[_Rewrite]) -> dict[str, UserWord]:
    """Map each text that the engine may see for a word to that word. A later row wins."""
    rows = [row for row in words.words for _ in range(1 if _is_plain(row.word) else 2)]
    texts = [
        text
        for row in words.words
        for text in dict.fromkeys([row.word, unicodedata.normalize("NFKC", row.word)])
    ]
    for rewrite in rewrites:
        texts = _rewrite_each(texts, rewrite)
    spellings = {text.strip(): row for text, row in zip(texts, rows, strict=True) if text.strip()}
    if len(longest := max(spellings, key=len, default="")) > MAX_CHARACTERS:
        raise LimitError(
            f"{words.source}: {spellings[longest].word[:20]!r}... has {len(longest):,} characters "
            f"once normalized; the limit is {MAX_CHARACTERS}"
        )
    variants = {
        variant: row
        for spelling, row in spellings.items()
        for marked in (spelling, *with_optional_marks(spelling))
        for variant in _with_each_apostrophe(marked)
    }
    return variants | spellings


def _with_each_apostrophe(word: str) -> list[str]:
    """Phones and word processors type Ken's as Ken’s."""
    parts = _APOSTROPHE.split(word)
    return [mark.join(parts) for mark in APOSTROPHES] if len(parts) > 1 else [word]


def _is_plain(word: str) -> bool:
    return unicodedata.is_normalized("NFKC", word)


def _rewrite_each(texts: list[str], rewrite: _Rewrite) -> list[str]:
    """Rewrite many words in a call, but no more than fit in Sudachi's input."""
    result: list[str] = []
    for start in range(0, len(texts), 200):
        batch = texts[start : start + 200]
        joined = "\n".join(batch)
        lines = rewrite(joined).split("\n") if len(joined) < 3000 else []
        result += lines if len(lines) == len(batch) else map(rewrite, batch)
    return result


def _build(
    words: UserWords,
    spellings: dict[str, UserWord],
    system_file: Path,
    system: "Callable[[], SystemDictionary]",
    normalize: _Rewrite,
    key_of: _Rewrite = str,
    prepare: _Rewrite = str,
) -> list[Path]:
    def compile_words() -> bytes:
        from janlp.engines.user_words.costs import Pricing

        dictionary = system()
        keyed = {key_of(spelling): word for spelling, word in spellings.items()}
        return dictionary.compile(*Pricing(dictionary, prepare).price(keyed))

    def recompile() -> bytes:
        dictionary = system()
        try:
            return dictionary.recompile(words.compiled)
        except DictionaryError as error:
            raise DictionaryError(f"{words.source} cannot be used: {error}") from None
        except (ValueError, LookupError, struct.error) as error:
            raise DictionaryError(f"{words.source} is damaged: {error}") from None

    if not spellings and not words.compiled:
        return []
    try:
        status = system_file.stat()
    except OSError as error:
        raise DictionaryError(f"cannot read {system_file}: {error.strerror}") from None
    # A compiled dictionary's words are normalized as well, but are not at hand here.
    texts = "\n".join(spellings) or normalize("Ａａ１ ｶﾞ ①㍿ ～ コ―ヒ―ーー サーバー ⽇社⻑")
    name = f"{_BUILDER_VERSION} {words.digest} {status.st_size} {status.st_mtime_ns} {texts}"
    digest = hashlib.sha256(bytes(system_file.resolve()) + name.encode()).hexdigest()
    path = cache_file(f"user-words-{digest[:32]}.dic")
    return _cached(path, recompile if words.compiled else compile_words)


def _cached(path: Path, make: Callable[[], bytes]) -> list[Path]:
    """Return `path` once it holds what `make` gives, which is nothing if there are no words."""
    checksum_path = path.with_suffix(".crc")
    if (found := _read(path)) and _read(checksum_path) == _checksum(found):
        with suppress(OSError):
            checksum_path.touch()  # Its time tells `_remove_unused` of the last use.
        return [path]
    _remove_unused(path.parent)
    data = make()
    if not data:
        return []
    for target, content in (path, data), (checksum_path, _checksum(data)):
        try:
            with atomic_write(target) as file:
                file.write(content)
                # Whatever the umask, no other user may change what an engine will trust.
                with suppress(OSError):
                    Path(file.name).chmod(Path(file.name).stat().st_mode & 0o644)
        except PermissionError:
            # Windows will not replace a file that another process has just built and opened.
            if _read(target) != content:
                raise
    return [path]


def _remove_unused(folder: Path) -> None:
    for checksum_path in folder.glob("user-words-*.crc"):
        with suppress(OSError):  # Another process may be using it, or removing it too.
            if checksum_path.stat().st_mtime < time.time() - _UNUSED_SECONDS_KEPT:
                checksum_path.with_suffix(".dic").unlink(missing_ok=True)
                checksum_path.unlink()


def _checksum(data: bytes) -> bytes:
    return f"{len(data)} {zlib.crc32(data):08x}".encode()


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
