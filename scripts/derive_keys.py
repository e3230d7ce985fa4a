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
from itertools import accumulate, chain, combinations
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import ipadic
import sudachipy
import unidic_lite
from derive_words import (
    JAPANESE,
    KATAKANA,
    LEAST_SHARE,
    corpora,
    corpus,
    kanji,
    listed_lines,
    write,
)

from janlp import Tokenizer
from janlp.data import word_lines
from janlp.document.spellings import match_key, standard_spelling

HIRAGANA = re.compile("[ぁ-ゖー]+").fullmatch
KATAKANA_RUNS = re.compile("[ァ-ヺー]+").findall
TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in TO_KATAKANA.items()}
# The last sound of a noun at the start of a compound: さけ in さかぐら, あめ in あまぐも.
OPENED = dict(zip("ケゲネメテセエ", "カガナマタザワ", strict=True))
# A verb's last kana, and the endings of its potential form, its noun and its short causative.
DERIVED = {
    u: (e + "る", i, a + "す")
    for a, i, u, e in zip(
        "わかがさたばまら", "いきぎしちびみり", "うくぐすつぶむる", "えけげせてべめれ", strict=True
    )
} | {"い": ("さ", "み", "め")}
COMMON = 20  # uses in the corpora
NOUN, NAME, VERB, ADJECTIVE, STEM, FUNCTION, OTHER = range(1, 8)


class Entry(NamedTuple):
    """A spelling of the word that `lemma` and `reading` identify."""

    spelling: str
    reading: str
    lemma: str
    kind: int
    origin: str = ""  # "bus" for バス
    stratum: str = ""  # 和, 漢, 外 or 混
    voiced: str = ""  # the reading after another word, if it differs


def features(folder: str) -> Iterator[list[str]]:
    content = (Path(folder) / "sys.dic").read_bytes()
    trie_size, token_size = struct.unpack_from("<2I", content, 24)
    return csv.reader(filter(None, content[72 + trie_size + token_size :].decode().split("\0")))


def kind_of(pos: tuple[str, ...] | list[str], form: str) -> int | None:
    if pos[1] == "数詞":
        return None
    if pos[1] == "固有名詞":
        return None if pos[2] == "人名" else NAME
    if pos[0] == "名詞" and pos[1] in ("普通名詞", "一般", "サ変接続", "副詞可能"):
        return NOUN
    if pos[0] in ("助詞", "助動詞", "代名詞", "接続詞", "連体詞"):
        return FUNCTION
    if pos[0] in ("動詞", "形容詞") and form == "終止形-一般":
        return VERB if pos[0] == "動詞" else ADJECTIVE
    if pos[0] in ("動詞", "形容詞"):
        return STEM if form in ("語幹-一般", "連用形-一般") else None
    return None if "記号" in pos[0] else OTHER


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
        self.readings: dict[str, Counter[str]] = defaultdict(Counter)
        for (lemma, reading, upos), count in uses.items():
            if upos != "PROPN":
                self.readings[lemma][unvoiced(reading)] += count
            if upos != "NUM":  # Tables leave numerals out: the ひと of ひとつ.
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

    def count(self, entry: Entry) -> int:
        """Count a spelling of any class, where it has the entry's reading."""
        reading, readings = unvoiced(entry.reading), self.readings[entry.spelling]
        if entry.kind in (VERB, ADJECTIVE):
            return sum(count for each, count in readings.items() if each.startswith(reading[:-1]))
        return readings[reading]

    def is_familiar(self, noun: Entry) -> bool:
        """Tell whether readers know a noun. The corpora lack many fish, plants and foods."""
        is_species = noun.reading in self.spellings[noun.lemma, noun.reading]
        is_short = len(noun.lemma) == 1 or len(noun.lemma) == len(kanji(noun.lemma)) == 2
        return self.noun_count(noun) > 1 or (noun.stratum == "和" and is_species and is_short)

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


def kana_weights(lexicon: Lexicon, noun: Entry) -> dict[str, float]:
    """Weigh a noun as the meaning of each of its kana. Chinese words are seldom in kana."""
    spellings, count = lexicon.spellings[noun.lemma, noun.reading], lexicon.noun_count(noun)
    hiragana = noun.reading.translate(TO_HIRAGANA)
    listed = {hiragana, noun.reading}.intersection(spellings)
    used = [kana for kana in listed if lexicon.noun_uses[kana]]
    if not all(
        lexicon.is_usual_reading(s, noun.reading) for s in (lexicon.written(noun), noun.lemma)
    ):
        # 玩具 is mostly read otherwise, and still means おもちゃ. 側 does not mean そば.
        return dict.fromkeys(used, count) if len(kanji(noun.lemma)) > 1 else {}
    if noun.stratum == "漢" and len(noun.lemma) == 1:
        return {}
    weights = {hiragana: count / 100} if count >= COMMON else {}
    if noun.stratum == "漢":
        return weights | dict.fromkeys([*used, *listed.intersection(weights)], count / 10)
    if noun.spelling in (noun.voiced, noun.voiced.translate(TO_HIRAGANA)):
        weights[noun.spelling] = count / 100
    return weights | dict.fromkeys(listed, count + 2)


def kana_nouns(lexicon: Lexicon) -> list[list[str]]:
    """List the nouns that kana may stand for."""
    weights: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in lexicon.unidic:
        if entry.kind != NOUN or len(entry.reading) < 2:
            continue
        # The corpora lack many fish, plants and foods, which are known by their katakana.
        is_species = entry.spelling == entry.reading and len(lexicon.lemmas(entry.spelling)) == 1
        if lexicon.noun_count(entry) or (is_species and entry.stratum == "和"):
            noun = lexicon.written(entry)
            for kana, weight in {} if HIRAGANA(noun) else kana_weights(lexicon, entry).items():
                weights[kana][noun] = max(weights[kana][noun], weight)
    loanwords = {
        match_key(entry.spelling).rstrip("ー")
        for entry in lexicon.unidic
        if entry.kind == NOUN and entry.stratum == "外" and KATAKANA(entry.spelling)
    }
    nouns = {}
    for kana, found in weights.items():
        uses = lexicon.class_uses[kana]
        is_noun = uses.total() - uses["PROPN"] <= COMMON + 10 * uses["NOUN"]
        if is_noun and match_key(kana) not in loanwords:
            least = 0.1 * max(found.values())
            nouns[kana] = [noun for noun, weight in found.most_common() if weight >= least]
    for item in chain.from_iterable(listed_lines("kana_nouns")):
        kana, *nouns[kana] = re.split("[=,]", item)
    keyed = {match_key(kana): [kana, *found] for kana, found in sorted(nouns.items())}
    lines = (list(dict.fromkeys(map(match_key, line))) for line in keyed.values())
    return sorted(line for line in lines if len(line) > 1)


class Part(NamedTuple):
    noun: str
    sound: str  # as the longer word reads it, or nothing if it has another reading there


class Splitter:
    """Finds the nouns inside a noun."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.listed: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for nouns, sign, *words in listed_lines("kanji_parts"):
            for noun in nouns.split("/"):
                self.listed[noun][sign] = words

    def verdict(self, noun: str, spellings: set[str]) -> bool | None:
        """Tell whether the model-written list finds `noun` in a word, if it lists the noun."""
        if noun not in self.listed:
            return None
        found = {
            sign: any(word in spelling for word in words for spelling in spellings)
            for sign, words in self.listed[noun].items()
        }
        return found.get("+", False) or not found.get("-", True)

    def spans(self, word: str) -> Iterator[tuple[int, int]]:
        """Yield the stretches of a word that cross none of Sudachi's cuts."""
        units = self.lexicon.cuts.get(word, [word])
        edges = {0, *accumulate(map(len, units))}
        for start, end in combinations(range(len(word) + 1), 2):
            is_inside = not any(start < edge < end for edge in edges)
            if end - start < len(word) and (is_inside or {start, end} <= edges):
                yield start, end

    def sound(self, whole: Entry, start: int, end: int, noun: Entry) -> str:
        """Return the noun's reading as it is heard in the whole, if it is."""
        is_last = end == len(whole.spelling)
        sounds = voicings(noun.reading) if start else {noun.reading}
        if not is_last and len(noun.reading) > 1 and noun.reading[-1] in OPENED:
            sounds |= {sound[:-1] + OPENED[sound[-1]] for sound in sounds}
        before, after = ".+" if start else "", "" if is_last else ".+"
        heard = (
            each for each in sorted(sounds) if re.fullmatch(before + each + after, whole.reading)
        )
        return next(heard, "")

    def is_set_off(self, word: str, start: int, end: int) -> bool:
        """Tell whether more than a coincidence of sounds shows a word at this place."""
        part = word[start:end]
        if kanji(part):  # but for 手入 in 手入れ
            return not re.match("[きぎしちみりれけげめえい](?![ぁ-ゖ])", word[end:])
        if KATAKANA(part) and part in KATAKANA_RUNS(word):
            return len(part) > 1
        # Hiragana after a kanji may be its ending.
        if len(part) > 2 and not start and kanji(word[end]) and word in self.lexicon.lemmas(word):
            return True
        return len(part) > 1 and part in self.lexicon.cuts.get(word, ())

    def is_loan_part(self, whole: Entry, start: int, end: int, noun: Entry) -> bool:
        """Tell micro + bus from basket. Short pieces join by chance, as car and pet do."""
        rest = whole.spelling[:start] or whole.spelling[end:]
        is_long = end - start > 2 and (len(rest) > 2 or self.verdict(rest, {whole.spelling}))
        if not (noun.origin and is_long and len(rest) + end - start == len(whole.spelling)):
            return False
        others = [each.origin for each in self.lexicon.by_spelling.get(rest, ()) if each.origin]
        joined = [other + noun.origin if start else noun.origin + other for other in others]
        return whole.origin in joined if whole.origin else bool(joined)

    def parts(self, whole: Entry, usual: set[str]) -> Iterator[Part]:
        """Yield the nouns that a spelling shows. `usual` has the word's main spellings."""
        word, lexicon = whole.spelling, self.lexicon
        for start, end in self.spans(word) if self.verdict("*", usual) else ():
            part = word[start:end]
            verdict = self.verdict(part, usual | {word})
            nouns = [
                noun
                for noun in lexicon.nouns(part)
                if lexicon.is_familiar(noun) and lexicon.is_usual_reading(part, noun.reading)
            ]
            sounds = {noun: self.sound(whole, start, end, noun) for noun in nouns}
            if verdict is not None:
                if verdict:
                    yield Part(part, max(sounds.values(), default=""))
                continue
            for noun, sound in sounds.items():
                # One kanji may be a mere sound, or a verb without its ending.
                is_plain = noun.stratum == "和" and len(sound) > 1 and len(noun.lemma) == 1
                if len(part) == 1 and not is_plain:
                    continue
                if (sound and self.is_set_off(word, start, end)) or (
                    KATAKANA(word) and self.is_loan_part(whole, start, end, noun)
                ):
                    yield Part(part, sound)

    def shown(self, spelling: str, parts: list[Part]) -> dict[str, str]:
        """Map the letters of each part in one spelling of a word to the part."""
        found = {}
        for noun, sound in sorted(parts, key=lambda part: not kanji(part.noun)):
            kana = [sound, sound.translate(TO_HIRAGANA)] if len(sound) > 1 else []
            if letters := next((each for each in [noun, *kana] if each in spelling), None):
                found.setdefault(letters, noun)
        return found


def is_worth_a_line(lexicon: Lexicon, letters: str, noun: str) -> bool:
    """Tell whether a part earns a line for a spelling that the corpora lack."""
    if letters != noun:  # ズワイガニ, since カニ is often in kana
        plain = unvoiced(letters).translate(TO_KATAKANA)
        kana = {letters, plain, plain.translate(TO_HIRAGANA)}
        return sum(lexicon.noun_uses[each].total() for each in kana) > 1
    is_verbal = kanji(noun) and HIRAGANA(noun[-1])
    return not is_verbal or lexicon.noun_uses[noun].total() >= COMMON


def parts(lexicon: Lexicon) -> list[list[str]]:
    """List each noun with the nouns inside it."""
    splitter, words, lines = Splitter(lexicon), defaultdict(dict), defaultdict(dict)
    for entry in lexicon.entries:
        if entry.kind == NOUN and not entry.voiced:
            words[entry.lemma, entry.reading].setdefault(entry.spelling, entry)
    for (lemma, reading), entries in words.items():
        first = next(iter(entries.values()))
        usual = {lemma, lexicon.written(first)}
        mains = (first._replace(spelling=spelling) for spelling in sorted(usual))
        shared = [part for main in mains for part in splitter.parts(main, usual)]
        for spelling, entry in entries.items():
            # Kana alone could be another word of that sound.
            is_ambiguous = not kanji(spelling) and len(lexicon.lemmas(spelling)) > 1
            if is_ambiguous or not lexicon.is_usual_reading(spelling, reading):
                continue
            is_used = lexicon.uses(spelling, reading) > 0
            uses = lexicon.class_uses[spelling]
            if uses["PROPN"] > uses["NOUN"]:  # 小松 and 中国 are common nouns too
                continue
            own = [] if spelling in usual else list(splitter.parts(entry, usual))
            # UniDic's 押し鮨 is mostly written with the common 寿司.
            common = [noun for noun, _ in own if lexicon.noun_uses[noun].total() >= COMMON]
            if not is_used and not kanji(spelling) <= kanji("".join([*usual, *common])):
                continue
            for letters, noun in splitter.shown(spelling, [*shared, *own]).items():
                if is_used or is_worth_a_line(lexicon, letters, noun):
                    lines[spelling].setdefault(letters, noun)
    for name in lexicon.unidic:
        if name.kind == NAME and len(name.spelling) > 2:
            for noun in filter(name.spelling.endswith, splitter.listed["@"]["+"]):
                lines[name.spelling][noun] = noun
    for noun, signs in splitter.listed.items():
        for word in signs.get("+", ()):  # names too, and words that no dictionary has whole
            lines[word].setdefault(noun, noun)
    keyed = defaultdict(dict)
    for whole, found in sorted(lines.items()):
        for letters, noun in found.items():
            if match_key(letters) in match_key(whole) and letters != whole:
                keyed[match_key(whole)][match_key(letters)] = match_key(noun)
    return [
        [whole, *(part if part == noun else f"{part}={noun}" for part, noun in found.items())]
        for whole, found in sorted(keyed.items())
    ]


class Joiner:
    """Finds the spellings of one word that spellings.txt leaves apart."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.words: dict[tuple[str, str], dict[str, Entry]] = defaultdict(dict)
        self.senses: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for entry in lexicon.unidic:
            if entry.kind != STEM and not entry.voiced:
                self.words[entry.lemma, entry.reading].setdefault(entry.spelling, entry)
                self.senses[entry.spelling].add((entry.lemma, entry.reading))
                # Hiragana may be any word of that sound, whether or not UniDic spells it so.
                if entry.kind != NAME:
                    hiragana = entry.reading.translate(TO_HIRAGANA)
                    self.senses[hiragana].add((entry.lemma, entry.reading))

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Yield a word's usual spelling with each other one."""
        for entries in self.words.values():
            written = [entry for entry in entries.values() if kanji(entry.spelling)]
            usual = max(written, key=self.lexicon.count, default=None)
            if not usual or self.lexicon.count(usual) < 2:
                continue
            # A noun's row takes in all its readings: 人 is also read ニン.
            is_noun = usual.kind == NOUN and self.lexicon.is_usual_reading(*usual[:2])
            for other in entries.values() if is_noun or self.is_plain(usual) else ():
                if other != usual and self.is_plain(other) and self.is_same(usual, other):
                    yield usual.spelling, other.spelling

    def is_plain(self, entry: Entry) -> bool:
        """Tell whether a spelling is nearly always this one content word."""
        spelling, lexicon = entry.spelling, self.lexicon
        kinds = {each.kind for each in lexicon.by_spelling[spelling]}
        if FUNCTION in kinds or entry.kind == NAME:
            return False
        if kanji(spelling):
            total = lexicon.readings[spelling].total()
            is_alone = len(self.senses[spelling]) == 1
            return is_alone or lexicon.count(entry) >= LEAST_SHARE * total > 0
        counts = Counter()
        for sense in self.senses[spelling]:
            for each in self.words[sense].values():
                if kanji(each.spelling):
                    counts[standard(each.spelling)] += lexicon.count(each) + 1
                elif each.stratum == "外" or not kanji(each.lemma):  # kana are its own spelling
                    counts[each.lemma] += lexicon.count(each) + 1
        own = (each.spelling for each in self.words[entry.lemma, entry.reading].values())
        most = max(counts[standard(each)] for each in own if kanji(each))
        return len(spelling) > 1 and NAME not in kinds and most >= 0.9 * counts.total()

    def is_same(self, usual: Entry, other: Entry) -> bool:
        count, other_count = self.lexicon.count(usual), self.lexicon.count(other)
        if not kanji(other.spelling):
            classes = [self.lexicon.class_uses[each.spelling] for each in (usual, other)]
            if len({max(uses, key=uses.get) for uses in classes if uses}) > 1:
                return False
            if HIRAGANA(other.spelling):
                # Kana suggest the homelier word: ふきん is 布巾, however common 付近 is.
                is_native = usual.stratum != "漢" and count >= COMMON
                return is_native or len(self.senses[other.spelling]) == 1
            return usual.stratum == "和" and other_count > 0
        own, others = kanji(usual.spelling), kanji(other.spelling)
        if own <= others or others <= own:
            return len(own | others) > 1 and (other_count > 0 or count >= COMMON)
        return usual.kind in (VERB, ADJECTIVE) and count >= COMMON and other_count <= count / 20

    def derived(self, usual: str, other: str) -> Iterator[tuple[str, str]]:
        """Yield the forms that follow a verb or adjective: 回れる and まわれる."""
        kinds = {entry.kind for entry in self.lexicon.by_spelling[usual]}
        if usual[-1] == other[-1] and kinds & {VERB, ADJECTIVE}:
            for ending in DERIVED.get(usual[-1], ()):
                form, other_form = usual[:-1] + ending, other[:-1] + ending
                if set() < self.senses[other_form] <= self.senses[form]:
                    yield form, other_form


def same_words(lexicon: Lexicon) -> list[list[str]]:
    """List the further groups of spellings, the standard one first."""
    joiner = Joiner(lexicon)
    listed = [each.split("/") for line in listed_lines("same_words") for each in line]
    earlier = [each for line in listed_lines("spellings") for each in line if "/" not in each]
    alone = {*earlier, *(group[0] for group in listed if len(group) == 1)}

    def is_allowed(pair: tuple[str, str]) -> bool:
        return alone.isdisjoint([*pair, *map(standard, pair)])

    chosen = [(usual, other) for usual, *others in listed for other in others]
    pairs = chosen + list(filter(is_allowed, joiner.pairs()))
    known = [(usual, other) for usual, *others in word_lines("spellings") for other in others]
    common = [pair for pair in pairs + known if lexicon.readings[pair[0]].total() >= COMMON]
    pairs += [form for pair in common for form in joiner.derived(*pair) if is_allowed(form)]
    groups, usual_of = defaultdict(list), {}
    for pair in pairs:
        usual, other = map(standard, pair)
        usual = usual_of.get(usual, usual)
        # A spelling goes to one word only, so that no chain of them joins two words.
        is_free = other != usual and other not in usual_of and other not in groups
        is_rarer = lexicon.readings[other].total() <= lexicon.readings[usual].total()
        if is_free and (is_rarer or not kanji(other) or pair in chosen):
            usual_of[other] = usual
            groups[usual].append(other)
    return sorted([usual, *others] for usual, others in groups.items())


def main() -> None:
    texts = corpus(corpora.argument_parser(__doc__).parse_args().data)
    write_tables(Lexicon(read_unidic(), *read_others(), count_uses(texts)))


def write_tables(lexicon: Lexicon) -> None:
    write("parts.txt", "A noun, and the words inside it.", parts(lexicon))
    write("kana_nouns.txt", "Kana, and the nouns that they may stand for.", kana_nouns(lexicon))
    write("same_words.txt", "More spellings of one word, the standard first.", same_words(lexicon))


if __name__ == "__main__":
    main()
