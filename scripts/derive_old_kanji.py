"""Derive janlp/data/words/old_kanji.txt, the old and variant kanji with their usual forms.

    python scripts/derive_old_kanji.py

Pairs come from the written and normalized forms in SudachiDict and UniDic, from Unicode's
compatibility ideographs, and from the model-written old_kanji.txt beside this script.
"""

import csv
import re
import struct
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

import sudachipy
import unidic_lite

HERE = Path(__file__).parent
KANJI = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+").fullmatch
COMPATIBILITY = [*range(0xF900, 0xFB00), *range(0x2F800, 0x2FA20)]
# A variant can be swapped for its usual form in most words. A mere synonym can in few.
LEAST_SHARE = 0.6
LEAST_COMPOUNDS = 2


def read_words() -> Iterator[tuple[str, str, str]]:
    """Yield each word as written, its normalized form and its reading."""
    for entry in sudachipy.Dictionary(dict="core").entries():
        if entry.part_of_speech()[5] in ("*", "終止形-一般"):
            yield entry.surface(), entry.normalized_form(), entry.reading_form()
    content = (Path(unidic_lite.DICDIR) / "sys.dic").read_bytes()
    trie_size, token_size = struct.unpack_from("<2I", content, 24)
    features = content[72 + trie_size + token_size :].decode().split("\0")
    for row in csv.reader(filter(None, features)):
        yield row[10], row[7].partition("-")[0], row[6]


def is_everyday(kanji: str) -> bool:
    """Tell whether JIS X 0208 has it on its first level, as it has both 斎 and 斉."""
    return b"\xb0" <= kanji.encode("euc_jp", "replace") < b"\xd0"


def variants(words: set[tuple[str, str, str]]) -> dict[str, str]:
    known = {(written, reading) for written, _, reading in words}
    holding = defaultdict(list)
    for written, reading in known:
        for character in set(written):
            holding[character].append((written, reading))
    # Only compounds count: 嗤う and 笑う share a Japanese word, but no Chinese reading.
    compounds = Counter(
        pair
        for written, usual in {word[:2] for word in words}
        if len(written) == len(usual) > 1 and KANJI(written + usual)
        for pair in zip(written, usual, strict=True)
    )
    found = {}
    for (old, usual), count in sorted(compounds.items(), key=lambda item: item[::-1]):
        if count >= LEAST_COMPOUNDS and is_everyday(usual) and not is_everyday(old):
            own = holding[old]
            swaps = sum((word.replace(old, usual), reading) in known for word, reading in own)
            if swaps >= LEAST_SHARE * len(own) and len(holding[usual]) > len(own):
                found[old] = usual
    return found


def main() -> None:
    usual = variants(set(read_words()))
    for line in (HERE / "old_kanji.txt").read_text(encoding="utf-8").splitlines():
        sign, *items = line.split()
        if sign == "+":
            usual |= dict(items)
        elif sign == "-":
            usual = {old: new for old, new in usual.items() if old not in items}
    usual |= {old: new for old in map(chr, COMPATIBILITY) if (new := normalize("NFC", old)) != old}
    forms = defaultdict(list)
    for old, new in sorted(usual.items()):
        while new in usual:
            new = usual[new]
        forms[new].append(old)
    lines = [" ".join([new, *old]) + "\n" for new, old in sorted(forms.items())]
    heading = "# A kanji, then its old and variant forms. Derived by scripts/derive_old_kanji.py.\n"
    table = HERE.parent / "janlp" / "data" / "words" / "old_kanji.txt"
    table.write_text(heading + "".join(lines), encoding="utf-8", newline="\n")
    print(f"{len(usual):,} forms of {len(forms):,} kanji")


if __name__ == "__main__":
    main()
