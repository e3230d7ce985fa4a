"""Write the hashes of the names in Sudachi's core dictionary, which then serve every engine.

    python scripts/training/derive_name_list.py

Run train_words.py after it.
"""

import re
from collections import defaultdict
from functools import cache

import numpy as np
import sudachipy

from janlp import Normalizer, to_hiragana
from janlp.document.parsing.name_list import (
    BITS,
    COMMON,
    FAMILY_NAME,
    GIVEN_NAME,
    IS_FAMILY_NAME,
    IS_GIVEN_NAME,
    IS_USUAL,
    OTHER,
    PERSON,
    PLACE,
    PLACE_OR_PERSON,
    list_places,
    spelled,
)
from janlp.document.scorer import MODELS
from janlp.readings import hepburn

KINDS = {("人名", "姓"): FAMILY_NAME, ("人名", "名"): GIVEN_NAME, ("人名", "一般"): PERSON}
PARTS = {"姓": IS_FAMILY_NAME, "名": IS_GIVEN_NAME}


def kind_of(kinds: set[int]) -> int:
    if COMMON in kinds:
        return COMMON
    return PLACE_OR_PERSON if PLACE in kinds and kinds & {*KINDS.values()} else min(kinds)


def nouns() -> dict[str, int]:
    found = defaultdict(set)
    for entry in sudachipy.Dictionary(dict="core").entries():
        tags = entry.part_of_speech()
        if tags[1] == "固有名詞":
            found[entry.surface()].add(KINDS.get(tags[2:4], PLACE if tags[2] == "地名" else OTHER))
        elif tags[1] == "普通名詞":
            found[entry.surface()].add(COMMON)
    return {word: kind_of(kinds) for word, kinds in found.items() if len(word) > 1}


@cache
def parts_of_names(dictionary: str) -> list[tuple[str, str, str]]:
    """Return each family name (姓) and given name (名), with its reading."""
    entries = sudachipy.Dictionary(dict=dictionary).entries()
    return sorted(
        {
            (tags[3], entry.surface(), entry.reading_form())
            for entry in entries
            if (tags := entry.part_of_speech())[2] == "人名" and tags[3] in PARTS
        }
    )


def in_letters(reading: str) -> str:
    """Spell a name as a passport does: サトウ is sato."""
    letters = hepburn.finished(hepburn.spelled(reading.replace("ー", "")))
    return re.sub("(?<=o)[ou](?![aeiou])|(?<=u)u|'", "", letters)


def people() -> dict[str, int]:
    """The usual names are those that the small dictionary has too."""
    found: dict[str, int] = defaultdict(int)
    for part, word, _ in parts_of_names("core"):
        found[word] |= PARTS[part]
    for part, word, reading in parts_of_names("small"):
        found[word] |= PARTS[part] | IS_USUAL
        for each in reading, to_hiragana(reading), in_letters(reading):
            found[each] |= PARTS[part]
    return found


def save(name: str, kinds: dict[str, int]) -> None:
    # Where two share a place the shorter wins, since it is likelier to be met.
    words, rewrite = sorted(kinds, key=lambda word: (-len(word), word)), Normalizer().rewrite
    if name == "people_list":
        words.sort(key=lambda word: kinds[word] & IS_USUAL)
    hashes = [spelled(rewrite(word).text.replace(" ", "").lower()) for word in words]
    places, checks = list_places(np.array(hashes, np.uint32), name)
    table = np.zeros(1 << BITS[name], np.uint8)
    table[places] = checks | np.array([kinds[word] for word in words], np.uint32)
    np.save(MODELS / f"{name}.npy", table)
    print(f"{name}: {len(words):,} words in {np.count_nonzero(table):,} places")


if __name__ == "__main__":
    save("name_list", nouns())
    save("people_list", people())
