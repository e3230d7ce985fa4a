"""Reading MeCab's feature strings, in UniDic's layouts and IPADIC's."""

import csv
from functools import lru_cache
from typing import NamedTuple

from janlp.engines.entries import Entry, known_entry
from janlp.engines.tags import IPADIC, UNIDIC, Tags, TagSet
from janlp.errors import DictionaryError


class Layout(NamedTuple):
    """Which field holds what. The first four are always the part of speech."""

    tag_set: TagSet
    lemma: int
    spelling_key: int
    reading: int
    last: int
    """The highest of those."""

    def entry(self, surface: str, features: str) -> Entry:
        """Return the entry of a dictionary word."""
        tag_set, lemma_at, key_at, reading_at, last = self
        fields = features.split(",", last + 1)
        # Quoted commas are common, but nearly always in the accent fields that follow these.
        if len(fields) <= last + 1 or features.find('"', 0, len(features) - len(fields[-1])) >= 0:
            fields = (next(csv.reader([features])) if '"' in features else fields) + ["*"] * last
        pos = _tags(fields[0], fields[1], fields[2], fields[3])
        lemma, key, reading = fields[lemma_at], fields[key_at], fields[reading_at]
        if lemma in ("", "*"):
            lemma = surface
        # UniDic's key for a name is its reading, and it glosses others: パン-pao, 私-代名詞.
        if key in ("", "*") or (fields[1] == "固有名詞" and fields[2] != "一般"):
            key = lemma
        elif "-" in key and "-" not in lemma:
            key = key.partition("-")[0]
        return known_entry(
            tag_set, surface, pos, lemma, key, None if reading in ("", "*") else reading
        )


@lru_cache(maxsize=1024)
def unknown_tags(features: str) -> Tags:
    return _tags(*features.split(",")[:4])


@lru_cache(maxsize=1024)
def _tags(*fields: str) -> Tags:
    return tuple(field for field in fields if field != "*")


def detect_layout(features_of_a_noun: str, folder: object) -> Layout:
    """Tell a dictionary's layout from the features of the common noun 犬."""
    fields = next(csv.reader([features_of_a_noun]))
    if fields[:2] == ["名詞", "普通名詞"] and len(fields) >= 17:
        # The 17-field layout has no kana field, only the pronunciation.
        reading = 20 if len(fields) >= 29 else 17 if len(fields) > 17 else 9
        return Layout(UNIDIC, lemma=10, spelling_key=7, reading=reading, last=max(10, reading))
    if fields[0] == "名詞" and fields[1:2] != ["普通名詞"] and len(fields) >= 9:
        return Layout(IPADIC, lemma=6, spelling_key=6, reading=7, last=7)
    raise DictionaryError(
        f"{folder} has neither UniDic's nor IPADIC's feature layout: 犬 is {features_of_a_noun!r}"
    )
