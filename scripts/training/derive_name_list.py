"""Write the hashes of the names in Sudachi's core dictionary, which then serve every engine.

    python scripts/training/derive_name_list.py

Run train_words.py after it.
"""

from collections import defaultdict

import numpy as np
import sudachipy

from janlp import Normalizer
from janlp.document.parsing.name_list import BITS, PATH, list_places, spelled

OTHER, FAMILY_NAME, GIVEN_NAME, PERSON, PLACE, PLACE_OR_PERSON, COMMON = range(1, 8)
KINDS = {("人名", "姓"): FAMILY_NAME, ("人名", "名"): GIVEN_NAME, ("人名", "一般"): PERSON}


def kind_of(kinds: set[int]) -> int:
    if COMMON in kinds:
        return COMMON
    return PLACE_OR_PERSON if PLACE in kinds and kinds & {*KINDS.values()} else min(kinds)


def main() -> None:
    found, rewrite = defaultdict(set), Normalizer().rewrite
    for entry in sudachipy.Dictionary(dict="core").entries():
        tags = entry.part_of_speech()
        if tags[1] == "固有名詞":
            found[entry.surface()].add(KINDS.get(tags[2:4], PLACE if tags[2] == "地名" else OTHER))
        elif tags[1] == "普通名詞":
            found[entry.surface()].add(COMMON)
    # Where two share a place the shorter wins, since it is likelier to be met.
    words = sorted((word for word in found if len(word) > 1), key=lambda word: (-len(word), word))
    hashes = [spelled(rewrite(word).text.replace(" ", "").lower()) for word in words]
    places, checks = list_places(np.array(hashes, np.uint32))
    table = np.zeros(1 << BITS, np.uint8)
    table[places] = checks | np.array([kind_of(found[word]) for word in words], np.uint32)
    np.save(PATH, table)
    print(f"{len(words):,} words in {np.count_nonzero(table):,} places")


if __name__ == "__main__":
    main()
