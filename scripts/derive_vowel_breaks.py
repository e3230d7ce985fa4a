"""Derive janlp/data/words/vowel_breaks.txt from the pronunciations in unidic-lite.

    python scripts/derive_vowel_breaks.py

コウ is one long vowel in 公立 and two vowels in 小売. The table has the kanji that make the
difference, each with the kana that it opens with, so it also serves words that UniDic lacks.
"""

import csv
import re
import struct
from collections import defaultdict
from pathlib import Path

import unidic_lite

from janlp.readings.pronunciation import LONG_VOWEL, with_break

KANJI = re.compile("[一-鿿]")
LEAST_SHARE = 0.8
Word = tuple[str, str, str]


def read_words() -> set[Word]:
    """Return the spelling, kana and pronunciation of each word that may have a long vowel."""
    content = (Path(unidic_lite.DICDIR) / "sys.dic").read_bytes()
    trie_size, token_size = struct.unpack_from("<2I", content, 24)
    features = content[72 + trie_size + token_size :].decode().split("\0")
    rows = (row for row in csv.reader(filter(None, features)) if row[8] == row[10])
    # The last う of a verb needs no table.
    return {
        (row[8], row[17][:size], row[9][:size])
        for row in rows
        if len(row[17]) == len(row[9])
        and LONG_VOWEL.search(row[17][: (size := len(row[9]) - (row[0] == "動詞"))])
    }


def main() -> None:
    holding: dict[str, list[Word]] = defaultdict(list)
    mended: dict[tuple[str, str], set[tuple[Word, int]]] = defaultdict(set)
    for word in read_words():
        surface, kana, spoken = word
        for kanji in KANJI.findall(surface[1:] or surface):
            holding[kanji].append(word)
            for at in range(1, len(kana)):
                is_apart = LONG_VOWEL.match(kana, at - 1) and "ー" not in spoken[at - 1 : at + 1]
                opening = kana[at : at + 2]
                if is_apart and with_break(surface, kana, kanji, opening).find("|") == at:
                    mended[kanji, opening].add((word, at))
    table, done = defaultdict(list), set()
    # The kanji that explains most words goes first: 上, and not 井, for イノウエ.
    for (kanji, opening), places in sorted(
        mended.items(), key=lambda item: (-len(item[1]), item[0])
    ):
        harmed = sum(
            (at := with_break(surface, kana, kanji, opening).find("|")) > 0 and spoken[at] == "ー"
            for surface, kana, spoken in holding[kanji]
        )
        if places - done and len(places) >= LEAST_SHARE * (len(places) + harmed):
            table[kanji].append(opening)
            done |= places
    lines = [" ".join([kanji, *openings]) + "\n" for kanji, openings in sorted(table.items())]
    heading = "# Kanji whose vowel lengthens no other. Derived by scripts/derive_vowel_breaks.py.\n"
    path = Path(__file__).parent.parent / "janlp" / "data" / "words" / "vowel_breaks.txt"
    path.write_text(heading + "".join(lines), encoding="utf-8", newline="\n")
    print(f"{len(table)} kanji mend {len(done):,} of {len(set().union(*mended.values())):,} words")


if __name__ == "__main__":
    main()
