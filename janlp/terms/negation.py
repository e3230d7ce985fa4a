"""Finding negated predicates: 美味しくありません, 満足できない, 問題ない."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import EntryTable, Ids
from janlp.terms.merging import is_verbal_noun, role_letters

SUFFIX = "_NEG"

_NOUNS = tags.NOUN + tags.PROPER_NOUN + tags.NOUN_SUFFIX
_PARTICLES = tags.CASE_PARTICLE + tags.LINKING_PARTICLE + tags.FINAL_PARTICLE
_HELPERS = tags.AUXILIARY + tags.INFLECTING_SUFFIX
_DEGREES = (
    "あまり あんまり 全く まったく 全然 特に とくに ほとんど 殆ど 一切 ほぼ さほど まだ もう 別に"
)

# Each word's role is one letter: (role, the word classes it applies to, its lemmas).
_ROLES = [
    ("n", tags.AUXILIARY + tags.ADJECTIVE, "ない 無い ねえ ぬ ず ん なし 無し"),
    ("n", tags.NOUN + tags.NOUN_SUFFIX, "なし 無し"),
    ("m", tags.AUXILIARY, "ます"),
    ("t", tags.AUXILIARY, "た"),
    ("d", tags.AUXILIARY, "だ です"),
    ("d", tags.CASE_PARTICLE, "で じゃ"),
    ("e", tags.LINKING_PARTICLE, "て で ては では ちゃ じゃ"),
    ("w", tags.CASE_PARTICLE, "は も"),
    ("g", tags.CASE_PARTICLE, "が の"),
    ("b", _PARTICLES, "ば と"),
    ("q", _PARTICLES, "か かしら"),
    ("h", tags.FINAL_PARTICLE, "な なあ なー"),
    ("B", tags.ADVERB + tags.NOUN + tags.ADJECTIVAL_NOUN, _DEGREES),
    ("r", tags.VERB + tags.AUXILIARY, "ある 有る ござる 御座る"),
    ("s", tags.VERB, "する できる 出来る いたす 致す"),
    ("l", tags.VERB, "なる いける いく 行ける"),
    (
        "i",
        tags.VERB,
        "いる 居る おる くれる もらう もらえる いただく いただける くださる くる みる おく しまう",
    ),
    ("x", tags.VERB, "すぎる 過ぎる きれる 切れる"),
    ("f", tags.NOUN, "こと わけ 訳"),
    ("z", tags.NOUN + tags.ADJECTIVAL_NOUN, "だめ ダメ 駄目"),
]
_BY_LEMMA = {
    (kind, lemma): role
    for role, kinds, lemmas in _ROLES
    for kind in kinds
    for lemma in lemmas.split()
}
# Beside those: V verb, A adjective, K adjectival noun, N noun, S noun that takes する,
# T noun of time, B adverb of degree,
# p helper with a meaning of its own (られる, たい, やすい), u (ている, てく).
_VERB_TAIL = rb"(?: [pux] | ew?[il] ){0,6}"
_NEGATOR = rb"w?(?:rm?)?n"
_CHAIN = re.compile(
    rb"""
    (?: (?: S[wg]?s | Ns | Vw?s | [Vrsilx] ) %(verb)b
        (?: m?n | (?<=p)%(negator)b | t?f[gd]?%(negator)b )
      | A (?: p?%(negator)b | t?fd?%(negator)b )
      | [KNSTz]d%(negator)b
      | [KNS](?:[wg]?B{1,2}|g)?%(negator)b
    )
    (?: (?: f[gd]? | d )?%(negator)b        # a second negation
      | (?: b | ew? )?lm?n                  # "must"
    ){0,3}
    (?P<ending> [dt]{0,3} )
    """
    % {b"verb": _VERB_TAIL, b"negator": _NEGATOR},
    re.VERBOSE,
)
# What turns a negation into a demand (行かなければだめ) or a question (高くないですか). The か of
# かも, かな and かと asks nothing, except in an invitation (行きませんか) and in じゃないか.
_CANCELLING = re.compile(
    rb"(?:b|ew?)z | d?q(?![wbhA-Z]) | (?:(?<=[md]n)|(?<=dwn))d?q(?!w)", re.VERBOSE
)
_FROM_NEGATOR = re.compile(rb"n[^.]*")
_DEMANDING = ("なきゃ", "なくちゃ")


class Negation(NamedTuple):
    head: int
    """The index of the negated word."""
    absorbed: list[int]
    """The indices of the words that only carry the negation. The last of them ends the phrase."""


class NegationFinder:
    def __init__(self, table: EntryTable) -> None:
        self._entries = table.entries
        self._roles = role_letters(table, _role)

    def __call__(self, ids: Ids) -> Iterator[Negation]:
        roles = self._roles(ids)
        for match in _chains(roles):
            head, stop = match.span()
            after = match.start("ending")
            if (
                match[0].count(b"n") % 2
                and not _CANCELLING.match(roles, after)
                and self._entries[ids[after - 1]].surface not in _DEMANDING
            ):
                yield Negation(head, [i for i in range(head + 1, stop) if roles[i] not in b"pxB"])


def _chains(roles: bytes) -> Iterator[re.Match[bytes]]:
    """Search only the stretches that hold a negator. No chain has a word without a role."""
    for rest in _FROM_NEGATOR.finditer(roles):
        yield from _CHAIN.finditer(roles, roles.rfind(b".", 0, rest.start()) + 1, rest.end())


def _role(entry: Entry) -> str:
    kind = entry.kind
    if role := _BY_LEMMA.get((kind, entry.lemma)):
        return role
    if kind in _NOUNS:
        if is_verbal_noun(entry.pos):
            return "S"
        return "T" if "副詞可能" in entry.pos else "N"
    if kind in _HELPERS:
        return "u" if entry.lemma in ("てる", "でる") else "p"
    if kind == tags.ADJECTIVAL_SUFFIX:
        return "K"
    return kind if kind in (tags.VERB, tags.ADJECTIVE, tags.ADJECTIVAL_NOUN) else "."
