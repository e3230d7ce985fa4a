"""Joining runs of nouns with their prefixes and suffixes: 顧客 + 満足 + 度 + 調査."""

import re
from collections.abc import Iterator

import numpy as np

from janlp.engines import tags
from janlp.engines.table import EntryTable, Ids, Lookup, Replacement, splice
from janlp.terms.merging import merged

# These say when or how much, and stand beside a noun without being part of it.
_NEVER_JOINED = frozenset(
    """今日 本日 昨日 明日 一昨日 明後日 先日 今朝 今夜 今晩 昨夜 昨晩 今週 先週 来週 今月 先月 来月
    今年 去年 昨年 来年 一昨年 本年 今回 前回 次回 今度 今後 現在 最近 以前 当時 当初 今 いま 毎日
    毎朝 毎晩 毎週 毎月 毎年 毎回 普段 いつも 時々 ため 為 こと 事 とき ところ うち あと 際 等 など
    たくさん 全部 全て すべて 多く 実際 結局 正直 一番 以上 以下 以外 以降 以来
    なし 無し""".split()  # noqa: SIM905
)
_ADVERBIAL, _COUNTER, _OTHER = "t", "n", "."

# N noun, t noun that can be an adverb, n noun that can count, K adjectival noun, D numeral,
# p prefix, s suffix, k adjectival suffix (的).
_COMPOUND = re.compile(
    rb"""
    (?=[pDNnKt][pDNntskK])               # a lone word is passed over at once
    (?: p?D++[ns]*+                      # a quantity (2012 + nen) is no part of the next noun
    | (?P<run>
        (?: p{0,3}+[Nn] | p{1,3}+[Kt] | K(?=[Nnsk]) | t(?=s) )
        (?: p{0,3}+[Nnt] | [sk] | K(?=[Nns]) )*
      )
    )
    """,
    re.VERBOSE,
)


class CompoundJoiner:
    def __init__(self, table: EntryTable) -> None:
        self._table = table
        self._known: dict[bytes, tuple[int]] = {}
        self._roles = Lookup(lambda number: ord(self._role(number)), np.uint8)

    def __call__(self, ids: Ids) -> Ids:
        return splice(ids, self._compounds(ids))

    def _compounds(self, ids: Ids) -> Iterator[Replacement]:
        raw, size, known = ids.tobytes(), ids.itemsize, self._known
        for match in _COMPOUND.finditer(self._roles(ids).tobytes()):
            first, stop = match.span("run")
            if stop - first > 1:
                key = raw[first * size : stop * size]
                yield first, stop, known.get(key) or self._add(key, ids[first:stop].tolist())

    def _add(self, key: bytes, parts: list[int]) -> tuple[int]:
        entry = merged(self._table, parts, self._kind(parts))
        self._known[key] = (self._table.intern(entry),)
        return self._known[key]

    def _kind(self, numbers: list[int]) -> str:
        entries = self._table.entries
        if entries[numbers[-1]].kind in (tags.ADJECTIVAL_NOUN, tags.ADJECTIVAL_SUFFIX):
            return tags.ADJECTIVAL_NOUN
        # 東京 + 都 and 田中 + さん are names still; 東京 + 観光 + 案内 is not.
        is_name = entries[numbers[-1]].kind == tags.PROPER_NOUN or (
            entries[numbers[-2]].kind == tags.PROPER_NOUN
            and (
                entries[numbers[-1]].kind == tags.NOUN_SUFFIX
                or entries[numbers[-1]].surface in "都府県市区町村郡州駅"
            )
        )
        return tags.PROPER_NOUN if is_name else tags.NOUN

    def _role(self, number: int) -> str:
        entry = self._table.entries[number]
        if entry.surface in _NEVER_JOINED:
            return _OTHER
        if entry.kind == tags.NOUN:
            if entry.pos[-1] in ("助数詞可能", "助数詞"):
                return _COUNTER
            return _ADVERBIAL if entry.pos[-1] == "副詞可能" else tags.NOUN
        if entry.kind == tags.PROPER_NOUN:
            return tags.NOUN
        joinable = tags.ADJECTIVAL_NOUN, tags.NUMERAL, tags.PREFIX, tags.NOUN_SUFFIX
        return entry.kind if entry.kind in (*joinable, tags.ADJECTIVAL_SUFFIX) else _OTHER
