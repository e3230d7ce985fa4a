"""What a query asks of the index."""

import re
from bisect import bisect_left
from functools import cache
from itertools import chain, filterfalse, pairwise
from typing import NamedTuple

from janlp.document.document import layer
from janlp.document.keys import CONTENT, nouns_spelled
from janlp.document.letters import letters, other_names
from janlp.document.spellings import other_spellings, plain_key, word_key
from janlp.tasks.search.words import IndexAnalyzer, index_key
from janlp.terms.word_lists import built_in_stop_words

_PIECE = re.compile(r"[^\s、,]+")
_IS_SIGN = re.compile(r"[^\w\x80-\U0010ffff]+").fullmatch
_ONE_SCRIPT = re.compile(r"[ァ-ヺー]{3,}|(?<!\S)[ぁ-ゖー]{3,}(?!\S)|(?P<kanji>[一-鿿]{4,})")
_IS_ONE_KANA = re.compile("[ぁ-ゖ]").fullmatch
_KANJI_DIGITS = "〇一二三四五六七八九"
_SHORTEST_NONSENSE = 4
_LONGEST_NAME = 8  # of those that the engine may find a particle in, as in 自由が丘
# Inside another word these are found by chance: the ai of mail, the 20 of 1200.
_SAYS_NOTHING_INSIDE = re.compile(r"[ -~]{0,2}|[\d.,]{3}|[ぁ-ゖァ-ヺー]").fullmatch


class _Word(NamedTuple):
    key: str
    kind: int
    start: int
    end: int


class Keyword:
    """A text has it if it has one of `wholes`, or all of `keys` and a pair of each of `seams`."""

    def __init__(
        self, reader: IndexAnalyzer, written: str, runs: list[list[_Word]], text: str, is_read: bool
    ) -> None:
        self.is_read = is_read
        """If not, it was cut at a particle, as ともや is, and a text must hold its letters."""
        self.written, words = written, list(chain(*runs))
        self.keys = list(dict.fromkeys([word.key for word in words if not _IS_SIGN(word.key)]))
        self.keys = self.keys or [word.key for word in words]
        # By itself, かに may be read as two particles.
        is_one_word = [word.end - word.start for word in words] == [len(written)]
        is_verb = is_one_word and words[0].kind == CONTENT
        wholes = [] if is_verb else [word_key(written), *nouns_spelled(plain_key(written))]
        wholes = list(map(index_key, wholes))
        wholes += reader.synonym_keys(words[0].key) if is_one_word else []
        self.wholes = [key for key in dict.fromkeys(wholes) if [key] != self.keys]
        self._usual = [words[0].key] if is_one_word else []
        """乗換 is 乗り換え, even where that is cut in two."""
        self.seams = [seam for run in runs if len(run) > 1 for seam in _seams(reader, run, text)]
        if not is_read:
            self.seams += [{pair} for pair in pairs_of([letters(written)])]

    @layer
    def names(self) -> list[str]:
        """The letters of each name that it goes by, which an engine may cut in any way."""
        own = list(map(letters, dict.fromkeys([self.written, *self._usual])))
        others = map(other_names, {*own, *self.wholes, "".join(self.keys)})
        # No engine cuts one letter in another way.
        return list(dict.fromkeys([*(name for name in own if name[1:]), *sorted(chain(*others))]))


def _seams(reader: IndexAnalyzer, run: list[_Word], text: str) -> list[set[str]]:
    """Return the pairs of letters that may stand where two words meet, in any spelling."""
    spellings = filter(
        None, [_spellings(reader, text[word.start : word.end], word.key) for word in run]
    )
    return [{a[-1:] + b[:1] for a in left for b in right} for left, right in pairwise(spellings)]


def _spellings(reader: IndexAnalyzer, written: str, key: str) -> set[str]:
    """Of a number, only the first and last letters of these are right: 千 and 1,000."""
    words = [written, *reader.synonyms.get(key, ())]
    others = list(chain(words, *map(other_spellings, words)))
    if key.isascii() and key[0].isdigit() and key[-1].isdigit():
        first, last = int(key[0]), int(key[-1])
        firsts = key[0] + _KANJI_DIGITS[first] + "十百千" * (first == 1)
        lasts = key[-1] + _KANJI_DIGITS[last] + "十百千万億兆" * (last == 0)
        others += [a + b for a in firsts for b in lasts]
    return set(map(letters, others)) if letters(written) else set()


class Query:
    """A checked query. Its 何, する and signs count only if it has nothing else."""

    def __init__(self, reader: IndexAnalyzer, query: str) -> None:
        self.reader, read = reader, reader.read([query])
        text = self._text = read.text
        edges, names = read.edges.tolist(), read.keys.names
        ids, *columns = (column.tolist() for column in read.keys[1:])
        stretches = list(map(_Word, map(names.__getitem__, ids), *columns))
        word_ends = dict(pairwise(edges))
        # A word's own key is the first that starts where it does.
        own = {
            each.start: each for each in stretches[::-1] if word_ends.get(each.start) == each.end
        }
        words = sorted(own.values(), key=lambda word: word.start)
        runs = _telling_runs(words) or [[word] for word in words]
        telling = [w for run in runs for w in run if not _IS_SIGN(w.key)] or words
        written = self._runs = [text[run[0].start : run[-1].end] for run in runs]
        around = "\n".join([text[run[0].start : run[-1].end + 1] for run in runs])
        self.pairs = pairs_of(letters(around).split("\n"))
        """Those of the runs, each with the letter after it, which tells how it is used."""

        groups, fragments = _fragments(text, telling)
        self.keys = list(dict.fromkeys([word.key for word in telling if word not in fragments]))
        """Each of these makes a text a hit."""
        self.groups = [[word.key for word in group] for group in groups]
        """So do all the keys of one group, together."""
        self.fragments = list(dict.fromkeys([k for k in chain(*self.groups) if k not in self.keys]))

        self.keywords = _keywords(reader, text, words, runs)
        """None, if the query is a sentence."""

        # What another text may have for one of its words, or for several.
        starts, ends = {word.start for word in telling}, set(edges)
        others = [
            each.key
            for each in stretches
            if each.end in ends
            and (end := word_ends.get(each.start))
            and (each.end > end or each.start in starts)
            and each is not own.get(each.start)
        ]
        others += [index_key(word_key(a)) for a, run in zip(written, runs, strict=True) if run[1:]]
        others += chain(*(keyword.wholes for keyword in self.keywords))
        others += chain(*map(reader.synonym_keys, self.keys)) if reader.synonyms else []
        self.others = [key for key in dict.fromkeys(others) if key not in self.keys]
        """These make a text a hit too."""

    @layer
    def names(self) -> list[str]:
        """The letters of what makes a text a hit, if it stands there as whole words."""
        whole = [letters(self._text)] if len(self.keywords) > 1 else []  # Wi Fi
        own = [keyword.names for keyword in self.keywords]
        words = dict.fromkeys([*self._runs, *self.keys])
        return list(dict.fromkeys(chain(*own, whole, *map(other_names, map(letters, words)))))

    @property
    def marked(self) -> list[str]:
        """The keys that are shown as matches."""
        return [*self.keys, *self.others, *self.fragments, *chain(*(k.keys for k in self.keywords))]

    @layer
    def parts(self) -> list[str]:
        """The letters of what makes a text a hit, wherever it stands."""
        whole = self._text.strip()
        pieces = {*[keyword.written for keyword in self.keywords], *self._runs} - {whole}
        parts = filterfalse(_SAYS_NOTHING_INSIDE, map(letters, pieces))
        return sorted({letters(whole), *parts} - {""})


def _keywords(
    reader: IndexAnalyzer, text: str, words: list[_Word], runs: list[list[_Word]]
) -> list[Keyword]:
    """A sentence has particles between its words, or after them."""
    starts, pieces = [word.start for word in words], []
    for piece in _PIECE.finditer(text):
        first, stop = piece.span()
        own = words[bisect_left(starts, first) : bisect_left(starts, stop)]
        is_read = sum([word.end - word.start for word in own]) >= sum(map(str.isalnum, piece[0]))
        if not is_read and stop - first > _LONGEST_NAME:
            return []
        inside = [run for run in runs if first <= run[0].start < stop]
        if inside or _may_be_a_name(piece[0]):
            pieces.append((piece[0], inside, text, is_read))
    return [Keyword(reader, *piece) for piece in pieces]


def pairs_of(runs: list[str]) -> list[str]:
    return list(dict.fromkeys([run[at : at + 2] for run in runs for at in range(len(run) - 1)]))


@cache
def _light_keys() -> frozenset[str]:
    words = built_in_stop_words(["japanese"])
    keys = {index_key(word_key(word)) for word in words}
    return frozenset(key for key in keys if key in words or len(key) > 1)  # うえ, but not 上


def _may_be_a_name(piece: str) -> bool:
    """Tell かに and ともや, which have no word that counts, from 何 and の."""
    return len(piece) > 1 and piece.isalpha() and index_key(word_key(piece)) not in _light_keys()


def _telling_runs(words: list[_Word]) -> list[list[_Word]]:
    """Return the runs of words that touch. A sign counts after a Latin word, as in C++."""
    runs: list[list[_Word]] = []
    light, last = _light_keys(), None
    for word in words:
        touches = last is not None and last.end == word.start
        if word.key in light or (
            _IS_SIGN(word.key) and not (touches and last and last.key.isascii())
        ):
            continue
        if not touches:
            runs.append([])
        runs[-1].append(last := word)
    return runs


def _fragments(query: str, words: list[_Word]) -> tuple[list[list[_Word]], set[_Word]]:
    """Return the words of each run that may be nonsense, and those of them that are no hit alone.

    An engine finds some short word in almost any string, as the ドコ of ズンドコ.
    """
    groups, fragments = [], set()
    for run in _ONE_SCRIPT.finditer(query):
        longest, fewest = (1, 2) if run["kanji"] else (2, 1)
        first, stop = run.span()
        inside = [word for word in words if first <= word.start < stop]
        short = [word for word in inside if word.end - word.start <= longest]
        if len(short) >= fewest and len(inside) > 1:
            groups.append(inside)
            fragments.update(short)
    if len(query) >= _SHORTEST_NONSENSE:
        fragments.update([word for word in words if _IS_ONE_KANA(query, word.start, word.end)])
    return groups, fragments
