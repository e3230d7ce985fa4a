"""Derive the two long-vowel tables in janlp/data/words/ from unidic-lite.

    python scripts/derive_long_vowels.py DATA_FOLDER

Every word comes from the dictionary. Counts in Wikipedia and in livedoor's training split only
select among them.
"""

import csv
import re
import struct
import sys
from collections import Counter, defaultdict
from pathlib import Path

import unidic_lite

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "benchmarks"))

import corpora  # noqa: E402

WORD = re.compile("[ァ-ヺ][ァ-ヺー]*")
Senses = dict[str, set[tuple[str, str]]]
# The dictionary knows these only as variants, but they are also caller, Jersey and a cheer.
DISTINCT = {"コーラー", "ジャージー", "ウェイー"}


def read_senses() -> Senses:
    """Map each katakana spelling to its lemmas, each with its kind of noun or its word class."""
    content = (Path(unidic_lite.DICDIR) / "sys.dic").read_bytes()
    trie_size, token_size = struct.unpack_from("<2I", content, 24)
    features = content[72 + trie_size + token_size :].decode().split("\0")
    senses = defaultdict(set)
    for row in csv.reader(filter(None, features)):
        if WORD.fullmatch(row[8]):
            senses[row[8]].add((row[7], row[1] if row[0] == "名詞" else row[0]))
    return dict(senses)


def count_words(data: Path) -> Counter[str]:
    texts = corpora.labelled(data, "livedoor")[0] + corpora.wikipedia(data)
    return Counter(word for text in texts for word in set(WORD.findall(text)))


def unlisted_spellings(senses: Senses, counts: Counter[str]) -> Senses:
    """Return the other spelling of words in real use, where it is no word in the dictionary.

    Engineers drop the mark of English -er, -or, -ar and -y (プレイヤ); newspapers add it to -ty.
    """
    found = {}
    for word, meanings in senses.items():
        other = word[:-1] if word.endswith("ー") else word + "ー"
        ending = r"-[a-z]+([aeo]r|[^aeou]y)$" if word.endswith("ー") else r"-[a-z]+ty$"
        if (
            other not in senses
            and word.endswith(("ー", "ティ"))
            and len(other) >= 4
            and counts[word] + counts[other]
            and all(kind == "普通名詞" and re.search(ending, lemma) for lemma, kind in meanings)
        ):
            found[other] = meanings
    return found


def usual_spelling(long: str, senses: Senses, counts: Counter[str]) -> str | None:
    """Return which of `long` and its form without the final mark to write, if they are one word."""
    short = long[:-1]
    shared = senses[long] & senses.get(short, set())
    if long in DISTINCT or not any(kind in ("普通名詞", "形状詞") for _, kind in shared):
        return None
    # The mark of ヘアー only draws out the ア. In other short words it tells words apart.
    drawn_out = long.endswith("アー")
    if len(short) < 3 and not drawn_out:
        return None
    lemmas = {lemma.partition("-")[0] for lemma, _ in shared}
    # Words like ユーザビリティ and チェア lean to the short form, whatever a few counts say.
    weights = {
        long: counts[long],
        short: counts[short] + 2.5 * long.endswith(("ティー", "ディー", "アー")),
    }
    usual, rare = sorted(weights, key=lambda word: (-weights[word], word not in lemmas))
    # The dictionary has some words under a second lemma, without the English gloss.
    if senses[rare] - shared - {(rare, "普通名詞")}:
        return None
    # Dropping a mark must not lead to another word, as from コマンドー to コマンド.
    if usual == short and senses[short] != shared and not drawn_out:
        return None
    return usual


def is_safe_to_restore(word: str, senses: Senses, counts: Counter[str], paired: bool) -> bool:
    """Tell whether `word` with a dash for its mark is more likely `word` than anything else."""
    if "ー" not in word or "ーー" in word or (len(word) <= 3 and counts[word] < 3):
        return False
    short = word.removesuffix("ー")
    if short == word:
        return True
    if paired:  # コンピュータ― has a mark, but データ― has a dash
        return 5 * counts[word] >= counts[short]
    return counts[word] >= counts[short] + (short in senses)


def main() -> None:
    data = corpora.argument_parser(__doc__).parse_args().data
    senses, counts = read_senses(), count_words(data)
    senses |= unlisted_spellings(senses, counts)
    usual = {word: usual_spelling(word, senses, counts) for word in senses if word.endswith("ー")}
    # A compound is spelled like its last word: スーパーコンピュータ.
    for word in sorted(filter(usual.get, usual), key=len):
        for at in range(3, len(word) - 4):
            if last := usual.get(word[at:]):
                usual[word] = word[:at] + last
                break
    tables = {
        "long_vowel_pairs.txt": [word for word in usual.values() if word],
        "long_vowel_words.txt": [
            word
            for word in senses
            if is_safe_to_restore(word, senses, counts, bool(usual.get(word)))
        ],
    }
    for name, words in tables.items():
        content = "".join(f"{word}\n" for word in sorted(words))
        (ROOT / "janlp" / "data" / "words" / name).write_text(
            content, encoding="utf-8", newline="\n"
        )
        print(f"{name}: {len(words):,} words")


if __name__ == "__main__":
    main()
