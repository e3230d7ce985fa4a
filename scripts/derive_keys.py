"""Derive parts.txt, kana_nouns.txt and same_words.txt in janlp/data/words/.

    python scripts/derive_keys.py DATA_FOLDER

Every word comes from UniDic, SudachiDict, IPADIC or the model-written lists beside this script.
Counts in Wikipedia and in livedoor's training split only select among them.
Run it after derive_words.py, whose spellings it builds on.
"""

import csv
import re
import struct
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import ipadic
import sudachipy
import unidic_lite
from derive_words import JAPANESE, KATAKANA, corpora, corpus, kanji, listed_lines, write

from janlp import Tokenizer
from janlp.document.spellings import match_key, standard_spelling

HIRAGANA = re.compile("[ぁ-ゖー]+").fullmatch
TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in TO_KATAKANA.items()}
# The last sound of a noun at the start of a compound: さけ in さかぐら, あめ in あまぐも.
OPENED = dict(zip("ケゲネメテセエ", "カガナマタザワ", strict=True))
NOUN, NAME, VERB, ADJECTIVE, PIECE, FUNCTION = [
    "noun",
    "name",
    "verb",
    "adjective",
    "piece",
    "function",
]


class Entry(NamedTuple):
    """A spelling of the word that `lemma` and `reading` identify."""

    spelling: str
    reading: str
    lemma: str
    kind: str
    origin: str = ""  # "bus" for バス
    stratum: str = ""  # 和, 漢, 外 or 混
    voiced: str = ""  # the reading after another word, if it differs


def features(folder: str) -> Iterator[list[str]]:
    content = (Path(folder) / "sys.dic").read_bytes()
    trie_size, token_size = struct.unpack_from("<2I", content, 24)
    return csv.reader(filter(None, content[72 + trie_size + token_size :].decode().split("\0")))


def kind_of(pos: tuple[str, ...] | list[str], form: str) -> str | None:
    if pos[1] == "固有名詞":
        return None if pos[2] == "人名" else NAME
    if pos[0] == "名詞" and pos[1] in ("普通名詞", "一般", "サ変接続", "副詞可能"):
        return NOUN
    if pos[0] in ("助詞", "助動詞", "代名詞", "接続詞", "連体詞"):
        return FUNCTION
    if pos[0] in ("動詞", "形容詞") and form == "終止形-一般":
        return VERB if pos[0] == "動詞" else ADJECTIVE
    is_stem = form in ("*", "語幹-一般") or (pos[0], form) == ("動詞", "連用形-一般")
    return PIECE if is_stem and pos[0] not in ("感動詞", "補助記号", "記号") else None


def read_unidic() -> set[Entry]:
    entries = set()
    for row in features(unidic_lite.DICDIR):
        if (kind := kind_of(row, row[5])) and JAPANESE(row[8]) and "文語" not in row[4]:
            lemma, _, origin = row[7].partition("-")
            origin = re.sub("[^a-z]", "", origin.lower())
            reading, voiced = (row[18], row[17]) if "濁音" in row[14] else (row[17], "")
            entries.add(Entry(row[8], reading, lemma, kind, origin, row[12], voiced))
    return entries


def read_others() -> tuple[set[Entry], dict[str, list[str]]]:
    """Return IPADIC's nouns and Sudachi's shortest ones, and the cuts of Sudachi's longer ones."""
    entries, cuts = set(), {}
    for entry in sudachipy.Dictionary(dict="core").entries():
        pos = entry.part_of_speech()
        if pos[1] == "普通名詞" and JAPANESE(spelling := entry.surface()):
            if units := entry.split(sudachipy.SplitMode.A, add_single=False):
                cuts[spelling] = [unit.surface() for unit in units]
            else:
                entries.add(Entry(spelling, entry.reading_form(), entry.normalized_form(), NOUN))
    for row in features(ipadic.DICDIR):
        if len(row) > 7 and kind_of(row, row[5]) == NOUN and JAPANESE(row[6]):
            entries.add(Entry(row[6], row[7], row[6], NOUN))
    return entries, cuts


def count_uses(texts: list[str]) -> Counter[tuple[str, str, str]]:
    """Count each dictionary form, with its reading in the text and its class."""
    tokens = (token for each in Tokenizer().tokenize_batch(texts) for token in each)
    return Counter((token.lemma, token.reading or "", token.upos) for token in tokens)


def unvoiced(reading: str) -> str:
    return normalize("NFD", reading[:1])[:1] + reading[1:]


def voicings(reading: str) -> set[str]:
    marked = {normalize("NFC", reading[0] + mark) for mark in "\u3099\u309a"}
    marked |= {"チ": {"ジ"}, "ツ": {"ズ"}}.get(reading[0], set())
    return {reading} | {first + reading[1:] for first in marked if len(first) == 1}


def standard(word: str) -> str:
    return standard_spelling(match_key(word))


class Lexicon:
    """The dictionaries' words, and how often the corpora use them."""

    def __init__(
        self,
        unidic: set[Entry],
        others: set[Entry],
        cuts: dict[str, list[str]],
        uses: Counter[tuple[str, str, str]],
    ) -> None:
        known = {(entry.spelling, entry.reading) for entry in unidic if entry.kind == NOUN}
        self.unidic, self.cuts = sorted(unidic), cuts
        self.entries = self.unidic + sorted(each for each in others if each[:2] not in known)
        self.by_spelling = defaultdict(list)
        for entry in self.entries:
            self.by_spelling[entry.spelling].append(entry)
        self.noun_uses: dict[str, Counter[str]] = defaultdict(Counter)
        self.class_uses: dict[str, Counter[str]] = defaultdict(Counter)
        for (lemma, reading, upos), count in uses.items():
            self.class_uses[lemma][upos] += count
            if upos == "NOUN":
                self.noun_uses[lemma][unvoiced(reading)] += count
        # Each noun's spellings, the commonest first.
        spellings = defaultdict(set)
        for entry in self.entries:
            if entry.kind == NOUN:
                spellings[entry.lemma, entry.reading].add(entry.spelling)
        self.spellings = {
            word: sorted(found, key=lambda s: (-self.uses(s, word[1]), s != word[0], s))
            for word, found in spellings.items()
        }

    def uses(self, spelling: str, reading: str) -> int:
        return self.noun_uses[spelling][unvoiced(reading)]

    def noun_count(self, entry: Entry) -> int:
        """Count a noun in the spellings that are its alone."""
        return sum(
            self.uses(spelling, entry.reading)
            for spelling in self.spellings[entry.lemma, entry.reading]
            if spelling == entry.lemma or kanji(spelling) or len(self.lemmas(spelling)) == 1
        )

    def lemmas(self, spelling: str) -> set[str]:
        return {entry.lemma for entry in self.nouns(spelling)}

    def nouns(self, spelling: str) -> list[Entry]:
        return [entry for entry in self.by_spelling.get(spelling, ()) if entry.kind == NOUN]

    def is_usual_reading(self, spelling: str, reading: str) -> bool:
        return self.uses(spelling, reading) >= 0.25 * self.noun_uses[spelling].total()

    def written(self, entry: Entry) -> str:
        """Return a noun's commonest spelling in kanji, or a loanword's in katakana."""
        spellings = self.spellings[entry.lemma, entry.reading]
        if KATAKANA(entry.lemma):
            return next(filter(KATAKANA, spellings), entry.lemma)
        return next(filter(kanji, spellings), spellings[0])


def kana_nouns(lexicon: Lexicon) -> list[list[str]]:
    """List the nouns that kana may stand for."""
    weights: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in lexicon.unidic:
        if entry.kind != NOUN or len(entry.reading) < 2:
            continue
        noun, count = lexicon.written(entry), lexicon.noun_count(entry)
        if not count or not lexicon.is_usual_reading(noun, entry.reading):
            continue
        spellings = lexicon.spellings[entry.lemma, entry.reading]
        hiragana = entry.reading.translate(TO_HIRAGANA)
        shares = {}
        if hiragana in spellings:
            shares[hiragana] = 0.1 if entry.stratum == "漢" else 1
        elif count >= 10:
            shares[hiragana] = 0.01
        if entry.reading in spellings and entry.stratum != "外":
            shares[entry.reading] = 0.1 if entry.stratum == "漢" else 1
        if entry.voiced and entry.spelling == entry.voiced.translate(TO_HIRAGANA):
            shares[entry.spelling] = 0.1
        if entry.voiced == entry.spelling:
            shares[entry.spelling] = 0.1
        for kana, share in shares.items():
            weights[kana][noun] = max(weights[kana][noun], share * (count + 5))
    lines = {}
    for kana, found in sorted(weights.items()):
        uses = lexicon.class_uses[kana]
        is_loanword = KATAKANA(kana) and any(e.stratum == "外" for e in lexicon.nouns(kana))
        if is_loanword or uses.total() - uses["NOUN"] - uses["PROPN"] > 20 + 10 * uses["NOUN"]:
            continue
        least = 0.1 * max(found.values())
        nouns = [match_key(noun) for noun, weight in found.most_common() if weight >= least]
        lines[match_key(kana)] = [noun for noun in nouns if noun != match_key(kana)]
    return [[kana, *dict.fromkeys(nouns)] for kana, nouns in sorted(lines.items()) if nouns]


class Piece(NamedTuple):
    spelling: str
    sound: str  # as it is read in the compound
    entry: Entry | None


class Splitter:
    """Finds the nouns inside a noun."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        # For a short noun: whether most words that hold it mean it, and the words that differ.
        self.judged = {
            noun: (sign, set(words)) for noun, sign, *words in listed_lines("kanji_parts")
        }

    def cuts(self, spelling: str, reading: str, is_first: bool = True) -> Iterator[list[Piece]]:
        """Yield the ways to cut a word into words whose readings join to its own."""
        for end in range(1, len(spelling) + 1):
            head, rest = spelling[:end], spelling[end:]
            for entry in self.lexicon.by_spelling.get(head, ()):
                if entry.kind not in (NOUN, NAME, PIECE) and head not in ("の", "ノ", "ヶ"):
                    continue
                sounds = {entry.reading} if is_first else voicings(entry.reading)
                if rest:
                    sounds |= {s[:-1] + OPENED.get(s[-1], "ッ") for s in sounds if len(s) > 1}
                for sound in filter(reading.startswith, sorted(sounds)):
                    piece = Piece(head, sound, entry)
                    if not rest and sound == reading and not is_first:
                        yield [piece]
                    elif rest and is_first:
                        tails = self.cuts(rest, reading[len(sound) :], False)
                        yield from ([piece, *tail] for tail in tails)
                    elif rest:
                        for last in self.lexicon.by_spelling.get(rest, ()):
                            if reading[len(sound) :] in voicings(last.reading):
                                yield [piece, Piece(rest, reading[len(sound) :], last)]

    def is_sound(self, whole: Entry, pieces: list[Piece]) -> bool:
        """Tell whether a cut is more than a coincidence of sounds."""
        spellings = [piece.spelling for piece in pieces]
        if whole.spelling in self.lexicon.cuts:
            return spellings == self.lexicon.cuts[whole.spelling]
        if KATAKANA(whole.spelling):
            origins = [piece.entry.origin for piece in pieces]
            if whole.origin:
                return all(origins) and "".join(origins) == whole.origin
            return min(map(len, spellings)) > 2 and all(origins)
        # Scraps of kana are too easily words.
        return all(
            kanji(each) or len(each) > 1 or each in "おごのノヶ" for each in spellings
        ) and all(
            kanji(a[-1] + b[0]) or bool(KATAKANA(a)) != bool(KATAKANA(b)) or kanji(a) or a in "おご"
            for a, b in zip(spellings, spellings[1:], strict=False)
        )

    def keeps_meaning(self, whole: Entry, piece: Piece) -> bool:
        entry = piece.entry
        if entry.kind == NAME:
            return len(entry.spelling) > 1 and self.lexicon.class_uses[entry.spelling]["PROPN"] > 20
        if entry.kind != NOUN or self.lexicon.noun_count(entry) < 2 or len(entry.reading) < 2:
            return False
        if len(piece.spelling) == 1:
            return entry.stratum == "和" and self.lexicon.is_usual_reading(*entry[:2])
        return True

    def pieces(self, whole: Entry) -> list[Piece]:
        cuts = [c for c in self.cuts(whole.spelling, whole.reading) if self.is_sound(whole, c)]
        fewest = min(map(len, cuts), default=0)
        found = [
            piece
            for cut in cuts
            for piece in cut
            if len(cut) == fewest and self.keeps_meaning(whole, piece)
        ]
        return found

    def parts(self, spellings: list[Entry]) -> dict[str, dict[str, str]]:
        """For each spelling of one word, map its parts to the nouns that they stand for."""
        first = spellings[0]
        written = self.lexicon.written(first)
        model = next((each for each in spellings if each.spelling == written), first)
        shared = self.pieces(model)
        found = {}
        for whole in spellings:
            own = self.pieces(whole) if kanji(whole.spelling) and whole != model else []
            parts = {}
            for piece in shared:
                kana = piece.sound, piece.sound.translate(TO_HIRAGANA)
                for spelling in piece.spelling, *kana:
                    if spelling in whole.spelling:
                        parts.setdefault(spelling, piece.spelling)
            for piece in own:
                if kanji(piece.spelling):
                    parts.setdefault(piece.spelling, piece.spelling)
            found[whole.spelling] = parts
        return found


def parts(lexicon: Lexicon) -> list[list[str]]:
    """List each noun with the nouns inside it."""
    splitter, words, lines = Splitter(lexicon), defaultdict(dict), defaultdict(dict)
    for entry in lexicon.entries:
        if entry.kind == NOUN and not entry.voiced:
            words[entry.lemma, entry.reading].setdefault(entry.spelling, entry)
    for spellings in words.values():
        entries = list(spellings.values())
        if not lexicon.noun_count(entries[0]):
            entries = [each for each in entries if each.spelling == each.lemma]
        for whole, found in splitter.parts(entries).items() if entries else ():
            lines[match_key(whole)] |= {match_key(a): match_key(b) for a, b in found.items()}
    return [
        [whole, *(part if part == noun else f"{part}={noun}" for part, noun in found.items())]
        for whole, found in sorted(lines.items())
        if found
    ]


def same_words(lexicon: Lexicon) -> list[list[str]]:
    return [["回る", "周る"], ["回れる", "まわれる", "周れる"], ["人", "ひと"]]


def main() -> None:
    texts = corpus(corpora.argument_parser(__doc__).parse_args().data)
    write_tables(Lexicon(read_unidic(), *read_others(), count_uses(texts)))


def write_tables(lexicon: Lexicon) -> None:
    write("parts.txt", "A noun, and the words inside it.", parts(lexicon))
    write("kana_nouns.txt", "Kana, and the nouns that they may stand for.", kana_nouns(lexicon))
    write("same_words.txt", "More spellings of one word, the standard first.", same_words(lexicon))


if __name__ == "__main__":
    main()
