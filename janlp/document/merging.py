"""What a run of words becomes: the names that a rule's `join:` can give."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from janlp.document.grammar import grammar
from janlp.document.spellings import is_listed, usual_lemma, verbal_nouns
from janlp.engines import tags
from janlp.engines.entries import Entry, unknown_entry
from janlp.engines.tags import TagSet
from janlp.text.words import is_unified, unify_word

_LONGEST_LATIN_NAME = 40
_NOMINAL = tags.NOUN + tags.PROPER_NOUN + tags.ADJECTIVAL_NOUN
_new: Any = tuple.__new__  # quicker than a named tuple's constructor
_unified_part = lru_cache(maxsize=32768)(unify_word)


def merged(tag_set: TagSet, parts: Sequence[Entry], kind: str) -> Entry:
    """Return an entry that spans `parts` and inflects as the last of them does."""
    surfaces, _, _, readings, _, kinds, are_oov, _, _ = zip(*parts)  # noqa: B905
    last = parts[-1]
    lemma = surface = "".join(surfaces)
    if not is_unified(surface):
        # Part by part, so that サーバー + エラー and サーバ + エラー give one word.
        lemma = "".join(map(_unified_part, surfaces))
    if (part_lemma := usual_lemma(last)) != last.surface:
        lemma = lemma.removesuffix(_unified_part(last.surface)) + _unified_part(part_lemma)
    if tags.SPACE in kinds:
        words = [part for part in parts if part.kind != tags.SPACE]
        readings, are_oov = [word.reading for word in words], [word.is_oov for word in words]
    reading, pos = None if None in readings else "".join(readings), last.pos
    if kind == tags.NOUN and "サ変" in "".join(pos):  # 簡素化 takes する, as its 化 does
        pos = tag_set.verbal_noun
    elif last.kind != kind:
        pos = tag_set.usual_tags[kind]
    return _new(Entry, (surface, lemma, lemma, reading, pos, kind, any(are_oov), None, None))


def _as(kind: str, tag_set: TagSet, parts: list[Entry]) -> list[Entry]:
    if len(parts) == 1:  # It keeps all else that the dictionary says of it.
        return [parts[0]._replace(pos=tag_set.usual_tags[kind], kind=kind)]
    return [merged(tag_set, parts, kind)]


def _like_last(tag_set: TagSet, parts: list[Entry]) -> list[Entry]:
    return [merged(tag_set, parts, parts[-1].kind)]


def _compound(tag_set: TagSet, parts: list[Entry]) -> list[Entry]:
    before, last = parts[-2:]
    if len(parts) > 2 and before.surface == "・":  # a full name
        kind = tags.PROPER_NOUN
    elif last.kind in (tags.ADJECTIVE, tags.INFLECTING_SUFFIX):
        kind = tags.ADJECTIVE
    elif last.kind in (tags.ADJECTIVAL_NOUN, tags.ADJECTIVAL_SUFFIX):
        kind = tags.ADJECTIVAL_NOUN
    else:
        # 東京 + 都 and 田中 + さん are names still; 東京 + 観光 + 案内 is not.
        ends_name = last.kind == tags.NOUN_SUFFIX or last.surface in "都府県市区町村郡州駅"
        is_name = last.kind == tags.PROPER_NOUN or (before.kind == tags.PROPER_NOUN and ends_name)
        kind = tags.PROPER_NOUN if is_name else tags.NOUN
    return [merged(tag_set, parts, kind)]


def _verbal_noun(tag_set: TagSet, parts: list[Entry]) -> list[Entry]:
    *others, last = parts
    is_cut_verb = others and others[0].kind == tags.VERB
    if is_cut_verb and others[0].surface + last.surface not in verbal_nouns():
        return []
    noun = last._replace(lemma=last.surface, pos=tag_set.verbal_noun, kind=tags.NOUN)
    return [merged(tag_set, [*others, noun], tags.NOUN)]


def _english_word(tag_set: TagSet, parts: list[Entry]) -> list[Entry]:
    word = merged(tag_set, parts, tags.NOUN)
    return [word] if "-" not in word.lemma or is_listed(word.lemma.lower()) else []


def _latin_name(tag_set: TagSet, parts: list[Entry]) -> list[Entry]:
    if sum([len(part.surface) for part in parts]) > _LONGEST_LATIN_NAME:
        return []
    kinds = [part.kind for part in parts if part.kind in _NOMINAL]
    if parts[-1].kind == tags.NUMERAL:  # the 1.20 of v1.20 is not the number 1.2
        parts[-1] = parts[-1]._replace(lemma=parts[-1].surface)
    return [merged(tag_set, parts, kinds[-1] if kinds else tags.NOUN)]


def _signed_name(tag_set: TagSet, parts: list[Entry]) -> list[Entry]:
    written = "".join([part.surface for part in parts])
    name = grammar("signs").name_with_signs.match(written)
    pieces = (name[0], written[name.end() :]) if name else ()
    return [unknown_entry(tag_set, piece) for piece in pieces if piece]


# Each returns the new words, or none to leave the run as it is.
JOINS: dict[str, Callable[[TagSet, list[Entry]], list[Entry]]] = {
    **{name: partial(_as, kind) for name, kind in tags.NAMES.items()},
    "nothing": lambda tag_set, parts: [],
    "like_last": _like_last,
    "compound": _compound,
    "verbal_noun": _verbal_noun,
    "english_word": _english_word,
    "latin_name": _latin_name,
    "signed_name": _signed_name,
}
