"""What the index holds of a text, what a query asks of it, and where the two meet.

A text is held twice. Its *words* are its terms without the particles, each under one key for all
its spellings. Its *characters* are the same terms written out, with a space wherever two did not
touch: 地元の本屋 becomes " 地元 本屋 ", and 東京都 " 東京都 ".
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.data import word_lines
from janlp.document.spellings import word_key
from janlp.engines import tags
from janlp.engines.table import Lookup
from janlp.terms.analyzer import Analyzer
from janlp.terms.word_lists import built_in_stop_words
from janlp.text.kana import to_katakana

Span = tuple[int, int]

_PARTICLES = tags.AUXILIARY + tags.CASE_PARTICLE + tags.LINKING_PARTICLE + tags.FINAL_PARTICLE
_IS_WORD = np.array([chr(code) not in _PARTICLES for code in range(256)])
_GAPS = np.array(["", " "], object)
_STEM_ENDS = dict(zip("うくぐすつぬぶむる", "いきぎしちにびみり", strict=True))
# Forms of one kanji that names are written with, and that people type the usual one for.
_USUAL_KANJI = str.maketrans("髙𠮷﨑德瀨栁濵濱邊邉澤齋齊", "高吉崎徳瀬柳浜浜辺辺沢斎斉")
_UNCONVERTED = re.compile(r"(?<!\S)[ぁ-ゖー]{3,}(?!\S)")
_IS_SPACED_NAME = re.compile(r"\s*[A-Za-zＡ-Ｚａ-ｚ]+\s[A-Za-zＡ-Ｚａ-ｚ]+\s*").fullmatch
_HYPHENS = "-‐－_"
_IS_SIGN = re.compile(r"[^\w\x80-\U0010ffff]+").fullmatch
_SIGNED_NAME = re.compile("[A-Za-zＡ-Ｚａ-ｚ](?:[+＋]{2}|[#＃])")
_ONE_SCRIPT = re.compile(r"[ァ-ヺーｦ-ﾟ]{3,}|(?<!\S)[ぁ-ゖー]{3,}(?!\S)|(?P<kanji>[一-鿿]{4,})")
_IS_ONE_KANA = re.compile("[ぁ-ゖ]").fullmatch
_SHORTEST_NONSENSE = 4
# Inside another word these are found by chance: the ai of mail, the 20 of 1200.
_SAYS_NOTHING_INSIDE = re.compile(r"[ -~]{1,3}|[\d.,]+|[ぁ-ゖァ-ヺー]").fullmatch


class IndexWords(NamedTuple):
    """The words of a few texts. Those of text i are `bounds[i]:bounds[i + 1]`."""

    all_keys: list[str]
    numbers: Ids
    """Where each word's key is in `all_keys`."""
    pieces: list[str]
    """For each word, a space or nothing, and then its term."""
    starts: Positions
    ends: Positions
    bounds: list[int]

    def keys(self) -> list[str]:
        return list(map(self.all_keys.__getitem__, self.numbers.tolist()))

    def counted(self) -> list[str]:
        """Return each text's keys, twice at most: a third use says no more of its subject."""
        rows = np.arange(len(self.bounds), dtype=np.int64) << 32
        uses = np.sort(rows[:-1].repeat(np.diff(self.bounds)) | self.numbers)
        uses = np.concatenate([uses[:2], uses[2:][uses[2:] != uses[:-2]]])
        keys = list(map(self.all_keys.__getitem__, (uses & 0xFFFFFFFF).tolist()))
        return [" ".join(keys[a:b]) for a, b in pairwise(uses.searchsorted(rows).tolist())]

    def pieces_of(self, row: int) -> list[str]:
        """Return the pieces of one text, between two spaces."""
        return [" ", *self.pieces[2 * self.bounds[row] + 1 : 2 * self.bounds[row + 1]], " "]

    def characters(self) -> list[str]:
        return ["".join(self.pieces_of(row)) for row in range(len(self.bounds) - 1)]


class Wanted(NamedTuple):
    """What a query asks for."""

    keys: list[str]
    """Each of these makes a text a hit."""
    groups: list[list[str]]
    """So do all the keys of one group, together."""
    joined: list[str]
    """So do these, which are what another text may have for several of the query's words."""
    runs: list[str]
    """The characters of each run of words that touch."""
    are_keywords: bool

    def parts(self) -> list[str]:
        """Return the runs that are worth finding inside other words."""
        return [run for run in self.runs if not _SAYS_NOTHING_INSIDE(run)]


class _Keys:
    """The key and the characters of each of an analyzer's `names`, found on first sight."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        keys = self.keys = [""]  # A look-up has no room for 0.
        self.terms: list[str] = []
        terms = self.terms
        known: dict[str, int] = {}

        def number(term: int) -> int:
            if term >= len(terms):
                terms.extend([name.translate(_USUAL_KANJI) for name in names[len(terms) :]])
            if (key := _key(terms[term])) not in known:
                known[key] = len(keys)
                keys.append(key)
            return known[key]

        self.numbers = Lookup(number)


class IndexAnalyzer:
    """Finds the words of texts with `analyzer`."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self._keys = _Keys([])

    def read(self, texts: list[str]) -> IndexWords:
        """Return the words of a few checked texts."""
        block = self.analyzer.block(texts, places=True)
        assert block.places is not None
        if (keys := self._keys).names is not block.names:
            keys = self._keys = _Keys(block.names)
        kept = _IS_WORD.take(block.places.kinds).nonzero()[0]
        starts, ends = block.places.starts.take(kept), block.places.ends.take(kept)
        ids, pieces = block.ids.take(kept), [" "] * (2 * len(kept))
        numbers = keys.numbers(ids)
        pieces[1::2] = map(keys.terms.__getitem__, ids.tolist())
        pieces[2::2] = _GAPS.take(starts[1:] != ends[:-1]).tolist()
        bounds = kept.searchsorted(block.bounds).tolist()
        words = IndexWords(keys.keys, numbers, pieces, starts, ends, bounds)
        _close_hyphens(texts, words)
        return words


def _close_hyphens(texts: list[str], words: IndexWords) -> None:
    """Write Blu-ray as bluray, as many people do."""
    for text, (first, stop) in zip(texts, pairwise(words.bounds), strict=True):
        for hyphen in _latin_hyphens(text):
            after = first + int(words.starts[first:stop].searchsorted(hyphen.end()))
            if first < after < stop and words.ends[after - 1] == hyphen.start():
                words.pieces[2 * after] = ""


_latin_hyphens = re.compile(f"[{_HYPHENS}](?<=[A-Za-zＡ-Ｚａ-ｚ].)(?=[0-9A-Za-z０-ｚ])").finditer


def _key(term: str) -> str:
    """Return the key of all spellings, which 申し込む shares with the noun 申し込み."""
    if ending := _STEM_ENDS.get(term[-1]):
        stems = [term[:-1] + ending, term[:-1]] if ending == "り" else [term[:-1] + ending]
        term = next((stem for stem in stems if stem in _verbal_nouns()), term)
    return word_key(term).replace(" ", "")


@cache
def _verbal_nouns() -> frozenset[str]:
    return frozenset(chain.from_iterable(word_lines("verbal_nouns")))


@cache
def _light_words() -> frozenset[str]:
    return frozenset(built_in_stop_words(["japanese"]))


def wanted(reader: IndexAnalyzer, query: str) -> Wanted:
    """Read a checked query. Its 何, する and signs count only if it has nothing else."""
    words = reader.read([query])
    terms, own_keys, light = words.pieces[1::2], words.keys(), _light_words()
    places = list(zip(words.starts.tolist(), words.ends.tolist(), strict=True))
    signed = {at for name in _SIGNED_NAME.finditer(query) for at in range(*name.span())}
    telling = [
        at
        for at, term in enumerate(terms)
        if term not in light and (places[at][0] in signed or not _IS_SIGN(term))
    ] or list(range(len(terms)))

    runs: list[list[str]] = []
    for before, at in pairwise([-2, *telling]):
        if at != before + 1 or words.pieces[2 * at]:
            runs.append([])
        runs[-1].append(terms[at])
    written = ["".join(run) for run in runs]
    joined = [_key(whole) for whole, run in zip(written, runs, strict=True) if len(run) > 1]
    if len(runs) > 1 and _IS_SPACED_NAME(query):  # Wi Fi
        joined.append(_key("".join(terms)))

    groups, fragments = _fragments(query, {at: places[at] for at in telling})
    keys = list(dict.fromkeys([own_keys[at] for at in telling if at not in fragments]))
    if not terms:  # By itself, かに is read as two particles.
        keys = [_key(reader.analyzer.spell(word) or word) for word in query.split()]
    # A sentence has particles between its words, or after them.
    covered = sum([end - start for start, end in places])
    are_keywords = covered >= sum(map(str.isalnum, query))
    together = [[own_keys[at] for at in group] for group in groups]
    return Wanted(keys, together, joined, list(dict.fromkeys(written)), are_keywords)


def converted(query: str) -> str:
    """Return `query` with katakana for each keyword in hiragana, as ログイン for ろぐいん."""
    return _UNCONVERTED.sub(lambda word: to_katakana(word[0]), query)


def _fragments(query: str, places: dict[int, Span]) -> tuple[list[list[int]], set[int]]:
    """Return the words of each run that may be nonsense, and those of them that are no hit alone.

    An engine finds some short word in almost any string, as the ドコ of ズンドコ.
    """
    groups, fragments = [], set()
    for run in _ONE_SCRIPT.finditer(query):
        longest, fewest = (1, 2) if run["kanji"] else (2, 1)
        inside = [at for at, (start, _) in places.items() if run.start() <= start < run.end()]
        short = [at for at in inside if places[at][1] - places[at][0] <= longest]
        if len(short) >= fewest and len(inside) > 1:
            groups.append(inside)
            fragments.update(short)
    if len(query) >= _SHORTEST_NONSENSE:
        fragments.update(at for at, span in places.items() if _IS_ONE_KANA(query, *span))
    return groups, fragments


def matched_spans(reader: IndexAnalyzer, texts: list[str], query: Wanted) -> Iterator[list[Span]]:
    """Yield where each text has the query's words or, failing those, its characters."""
    keys, words = {*query.keys, *query.joined, *chain(*query.groups)}, reader.read(texts)
    found = np.fromiter(map(keys.__contains__, words.keys()), bool).nonzero()[0]
    spans = list(zip(words.starts[found].tolist(), words.ends[found].tolist(), strict=True))
    for row, (first, stop) in enumerate(pairwise(found.searchsorted(words.bounds).tolist())):
        yield _merged(sorted(spans[first:stop] or _inside_words(words, row, query.parts())))


def _inside_words(words: IndexWords, row: int, parts: list[str]) -> Iterator[Span]:
    pieces = words.pieces_of(row)
    characters, edges = "".join(pieces), list(accumulate(map(len, pieces), initial=0))

    def place(at: int) -> Span:
        """Return where a character was written: all of its word, if that was respelled."""
        piece = bisect_right(edges, at) - 1
        word = words.bounds[row] + piece // 2
        start, end = int(words.starts[word]), int(words.ends[word])
        if end - start != len(pieces[piece]):
            return start, end
        return start + at - edges[piece], start + at - edges[piece] + 1

    for part in parts:
        for found in re.finditer(re.escape(part), characters):
            yield place(found.start())[0], place(found.end() - 1)[1]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged
