"""Derive the tables of spellings, lemmas, verbal nouns and set words in janlp/data/words/.

    python scripts/derive_words.py DATA_FOLDER

Every word comes from SudachiDict, from IPADIC (set words only), or from the two model-written lists
beside this script. Counts in Wikipedia and in livedoor's training split only select among them.
"""

import csv
import re
import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import sudachipy
import unidic_lite

from janlp import Analyzer, Token, Tokenizer
from janlp.document.spellings import match_key
from janlp.text.words import unify_word

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "benchmarks"))

import corpora  # noqa: E402

JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿々]+").fullmatch
KATAKANA = re.compile("[ァ-ヺー]+").fullmatch
KANJI = re.compile("[一-鿿]")
# Classes whose words can be taken for each other. The rest are function words and affixes.
CLASSES = {"名詞": "noun", "形状詞": "noun", "副詞": "noun", "動詞": "verb", "形容詞": "adjective"}
# Kana stand for a word only if it has this share of the uses of all words that sound like it.
LEAST_SHARE = 0.85
# Kana at the start would be found in other words, as はなし is in はなしにならない.
SET_WORD = re.compile("[おご]?[ァ-ヺ一-鿿][ぁ-ゖァ-ヺー一-鿿々・]{1,11}").fullmatch
# A word that the corpora lack must have a shape that nothing else is likely to have.
TWO_KANJI = re.compile("(?=...)[一-鿿]+[ぁ-ゖヶ]{0,2}[一-鿿]+[ぁ-ゖ]{0,2}").fullmatch
UNSEEN_SET_WORDS = dict.fromkeys("NKA", TWO_KANJI) | {
    "R": re.compile("(?=.*[一二三四五六七八九十百千万])[一-鿿]{3,4}").fullmatch,
    "V": lambda _: None,
}
NEGATORS = ("ない", "無い", "ず", "ぬ", "なし", "無し")


class Word(NamedTuple):
    surface: str
    lemma: str
    standard: str
    reading: str
    pos: tuple[str, ...]

    @property
    def word_class(self) -> str | None:
        return None if self.pos[1] in ("固有名詞", "数詞") else CLASSES.get(self.pos[0], "other")


def read_sudachi() -> set[Word]:
    """Return the words in their dictionary form, and verbs in the form that serves as a noun."""
    words = set()
    for entry in sudachipy.Dictionary(dict="core").entries():
        pos = entry.part_of_speech()
        is_wanted = pos[5] in ("*", "終止形-一般", "連用形-一般") and "記号" not in pos[0]
        if is_wanted and JAPANESE(surface := entry.surface()):
            forms = entry.dictionary_form(), entry.normalized_form(), entry.reading_form()
            words.add(Word(surface, *forms, pos))
    return words


def read_unidic() -> dict[str, set[str]]:
    """Map each spelling of a common word to UniDic's lemmas for it."""
    content = (Path(unidic_lite.DICDIR) / "sys.dic").read_bytes()
    trie_size, token_size = struct.unpack_from("<2I", content, 24)
    features = content[72 + trie_size + token_size :].decode().split("\0")
    lemmas = defaultdict(set)
    for row in csv.reader(filter(None, features)):
        if row[0] in CLASSES and row[1] not in ("固有名詞", "数詞"):
            lemmas[row[10]].add(row[7].partition("-")[0])
    return dict(lemmas)


def corpus(data: Path) -> list[str]:
    return corpora.labelled(data, "livedoor")[0] + corpora.wikipedia(data)


def count_uses(texts: list[str]) -> dict[str, Counter[str]]:
    """Count each dictionary form, by the first sound of its reading."""
    tokens = Tokenizer().tokenize_batch(texts)
    counts = Counter(
        (token.lemma, (token.reading or "")[:1])
        for each in tokens
        for token in each
        if token.upos != "PROPN"
    )
    uses = defaultdict(Counter)
    for (lemma, sound), count in counts.items():
        uses[lemma][first_sound(sound)] += count
    return dict(uses)


def first_sound(reading: str) -> str:
    """Leave voicing out, as in カニ and ズワイ + ガニ."""
    return normalize("NFD", reading)[:1]


def kanji(word: str) -> frozenset[str]:
    return frozenset(KANJI.findall(word))


class Speller:
    """Finds the spellings that are one word with one reading."""

    def __init__(
        self, words: set[Word], unidic: dict[str, set[str]], uses: dict[str, Counter[str]]
    ) -> None:
        self.unidic, self.uses = unidic, uses
        self.senses = defaultdict(set)
        self.homophones = defaultdict(set)
        for word in words:
            if word.surface == word.lemma and word.word_class and word.pos[5] != "連用形-一般":
                self.senses[word.lemma].add(word)
                if kanji(word.lemma):
                    self.homophones[word.reading, word.word_class].add(word.lemma)

    def count(self, spelling: str) -> int:
        return sum(self.uses.get(spelling, {}).values())

    def groups(self) -> Iterator[list[str]]:
        """Yield the spellings of each word, the commonest first."""
        candidates = defaultdict(set)
        for spelling in self.senses:
            for word in self.plain_senses(spelling):
                sound = "" if KATAKANA(word.standard) else word.reading
                candidates[word.standard, sound].add(spelling)
        # A spelling with several readings goes with the one that has the most spellings.
        taken = set()
        for (_, reading), spellings in sorted(candidates.items(), key=lambda c: (-len(c[1]), c[0])):
            ranked = sorted(spellings - taken, key=lambda each: (-self.count(each), each))
            if len(ranked) > 1:
                for group in self.by_kanji(ranked, reading):
                    if len(group) > 1:
                        taken.update(group)
                        yield sorted(group, key=ranked.index)

    def plain_senses(self, spelling: str) -> list[Word]:
        """Return a spelling's entries in its usual reading, if they are all one content word."""
        senses = self.senses[spelling]
        if not kanji(spelling) and (
            len(spelling) == 1 or any(word.pos[0] in ("助詞", "助動詞") for word in senses)
        ):
            return []
        sounds = self.uses.get(spelling, Counter())
        usual = [
            word
            for word in senses
            if word.word_class != "other"
            and sounds[first_sound(word.reading)] >= LEAST_SHARE * sounds.total()
        ]
        return usual if len({word.standard for word in usual}) == 1 else []

    def by_kanji(self, spellings: list[str], reading: str) -> list[list[str]]:
        """Part 乗る from 載る, which Sudachi takes for one word, and place the kana."""
        groups: list[list[str]] = []
        for spelling in filter(kanji, spellings):
            fitting = [group for group in groups if self.is_respelled(group[0], spelling)]
            if fitting:
                fitting[0].append(spelling)
            else:
                groups.append([spelling])
        kana = [spelling for spelling in spellings if not kanji(spelling)]
        groups.sort(key=lambda group: -sum(map(self.count, group)))
        if groups:
            groups[0] += [each for each in kana if self.stands_for(each, groups[0], reading)]
        elif not self.are_several(kana):
            # Sudachi also files English plurals under the singular.
            groups.append(
                [each for each in kana if each[-1] not in "スズツ" or each[:-1] not in kana]
            )
        return groups

    def is_respelled(self, usual: str, other: str) -> bool:
        if kanji(other) <= kanji(usual) or kanji(usual) <= kanji(other):
            return True
        # 綺麗 and 奇麗. With one kanji, or in a verb, another kanji means another sense.
        is_noun = all(word.word_class == "noun" for word in self.senses[other])
        agrees = self.unidic.get(usual, set()) & self.unidic.get(other, set())
        return bool(is_noun and agrees and kanji(other) & kanji(usual))

    def are_several(self, kana: list[str]) -> bool:
        return len(set().union(*(self.unidic.get(each, ()) for each in kana))) > 1

    def stands_for(self, kana: str, group: list[str], reading: str) -> bool:
        # Katakana are a loanword or a chosen spelling. Hiragana may be any word of that sound.
        if KATAKANA(kana):
            return not self.are_several([kana]) or self.unidic[kana] <= set(group)
        classes = {word.word_class for word in self.senses[kana]}
        alike = set(group).union(*(self.homophones[reading, each] for each in classes))
        sound = first_sound(reading)
        counts = {each: self.uses.get(each, Counter())[sound] for each in alike}
        own = sum(counts[each] for each in group)
        if not own:
            return not self.are_several([kana]) and len(kana) > 2 and not any(counts.values())
        return own >= LEAST_SHARE * sum(counts.values())


def listed_lines(name: str) -> list[list[str]]:
    lines = (ROOT / "scripts" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def with_listed(groups: Iterable[list[str]]) -> list[list[str]]:
    """Apply the model-written list, which outranks the dictionaries."""
    listed = [each.split("/") for line in listed_lines("spellings") for each in line]
    alone = {group[0] for group in listed if len(group) == 1}
    group_of: dict[str, tuple[str, ...]] = {}
    for group in [*groups, *listed]:
        words = [unify_word(word).casefold() for word in group if word not in alone]
        joined = [*words, *(other for word in words for other in group_of.get(word, ()))]
        group_of |= dict.fromkeys(joined, tuple(dict.fromkeys(joined)))
    return sorted(map(list, {group for group in group_of.values() if len(group) > 1}))


def with_polite_lookalikes(groups: list[list[str]], words: set[Word]) -> list[list[str]]:
    """Add the words whose お or ご is no polite prefix, though a listed word follows: おかず."""
    listed = {word for group in groups for word in group}
    lookalikes = {
        word.lemma
        for word in words
        if re.match("[おご][ぁ-ゖ]", word.lemma) and word.lemma[1:] in listed and word.word_class
    }
    return sorted(groups + [[word] for word in lookalikes - listed])


def lemmas(words: set[Word]) -> list[list[str]]:
    """Pair a verb's dictionary form with the one that people know it by."""
    senses = defaultdict(set)
    for word in words:
        if word.pos[0] == "動詞" and word.pos[5] == "終止形-一般" and word.surface == word.lemma:
            senses[word.lemma].add(word)

    def usual_form(word: Word) -> str | None:
        if word.pos[4] == "サ行変格" and word.lemma.endswith("ずる"):
            return word.lemma[:-2] + "じる"
        if word.standard == word.lemma + "る" and word.lemma.endswith("す"):  # 愛す
            return word.standard
        # 見れる is 見られる without its ら. The 取れる of 取る is a word of its own.
        plain = word.lemma.removesuffix("れる") + "る"
        types = {
            each.pos[4][:2] for each in senses.get(plain, ()) if each.standard == word.standard
        }
        is_short = bool(types & {"上一", "下一", "カ行"}) and "五段" not in types
        # Sudachi also files the classical 忘る under 忘れる.
        is_own_form = word.standard.endswith("れる") and not word.lemma.endswith("れれる")
        return plain if is_short and word.lemma.endswith("れる") and not is_own_form else None

    forms = {lemma: set(map(usual_form, entries)) for lemma, entries in senses.items()}
    return sorted(
        [*usual, lemma] for lemma, usual in forms.items() if len(usual) == 1 and None not in usual
    )


def verbal_nouns(words: set[Word], uses: dict[str, Counter[str]]) -> list[list[str]]:
    """List the verb forms that are also the noun of that verb: 引っ越し, but not あり (蟻)."""
    nouns = defaultdict(set)
    for word in words:
        if word.pos[1] == "普通名詞":
            nouns[word.surface, word.reading].add(word.standard)
    found = {
        word.surface
        for word in words
        if word.pos[:2] == ("動詞", "一般")
        and word.pos[5] == "連用形-一般"
        and len(word.surface) > 2 - bool(kanji(word.surface))
        and word.lemma in uses
        and any(
            noun[0] in (word.standard[0], word.surface[0])
            for noun in nouns[word.surface, word.reading]
        )
    }
    return [[word] for word in sorted(found)]


def count_whole_words(texts: list[str]) -> Counter[tuple[str, str]]:
    """Count the words, with their classes, that Sudachi or IPADIC finds in the texts."""
    counts: Counter[tuple[str, str]] = Counter()
    for tokenizer in Tokenizer("sudachi", mode="C"), Tokenizer(dictionary="ipadic"):
        tokens = (token for each in tokenizer.tokenize_batch(texts) for token in each)
        found = Counter((token.lemma, token.pos) for token in tokens if not token.is_oov)
        own: Counter[tuple[str, str]] = Counter()
        for (lemma, pos), count in found.items():
            if kind := set_word_class(pos):
                own[lemma, kind] += count
        counts |= own
    return counts


def set_word_class(pos: tuple[str, ...]) -> str | None:
    """Return the letter of a class in `janlp.engines.tags`, if set words may have it."""
    if pos[0] == "名詞" and pos[1] in ("普通名詞", "一般", "サ変接続", "副詞可能"):
        return "N"
    if pos[1:2] == ("固有名詞",):
        return None if "人名" in pos else "R"
    if pos[0] == "形状詞" or "形容動詞語幹" in pos:
        return "K"
    return {"動詞": "V", "形容詞": "A"}.get(pos[0])


def can_be_set(kind: str, parts: list[Token]) -> bool:
    """Tell whether joining would hide neither a negation, nor a number, nor a clause."""
    classes = [part.upos for part in parts]
    if any(part.lemma in NEGATORS or part.surface in "がをはもとや" for part in parts):
        return False
    if len(parts) == 1:  # only another engine cuts it up, and 化する would be found in 自動化する
        return len(kanji(parts[0].surface)) > 1 and len(parts[0].surface) > 2
    if parts[-1].surface == "さ":  # 広さ counts as 広い
        return False
    if "NUM" in classes:
        ends_in_counter = classes[-1] == "NUM" or "助数詞" in parts[-1].pos[-1]
        return kind == "R" and not ends_in_counter
    if kind in "VA":
        is_helped = "非自立可能" in parts[-1].pos or {"AUX", "ADP", "SCONJ"} & set(classes)
        return not is_helped and classes[-1] in ("VERB", "ADJ")
    return classes[-1] not in ("ADP", "AUX", "SCONJ")


def set_words(
    words: set[Word], seen: Counter[tuple[str, str]], texts: list[str]
) -> list[list[str]]:
    """List, by class, the words that joining compounds leaves in pieces."""
    kinds = {
        word.lemma: kind
        for word in sorted(words)
        if (kind := set_word_class(word.pos)) and UNSEEN_SET_WORDS[kind](word.lemma)
    }
    kinds |= {word: kind for (word, kind), _ in reversed(seen.most_common())}
    candidates = sorted(filter(SET_WORD, kinds))
    pieces = set()
    for options in {}, {"dictionary": "ipadic"}, {"engine": "sudachi", "mode": "A"}:
        analyzer = Analyzer(Tokenizer(**options), compounds=True)
        cuts = zip(candidates, analyzer.analyze_batch(candidates), strict=True)
        pieces |= {word for word, terms in cuts if len(terms) > 1}
    cut = sorted(pieces)
    joinable = {
        match_key(word): word
        for word, parts in zip(cut, Tokenizer().tokenize_batch(cut), strict=True)
        if can_be_set(kinds[word], parts)
    }
    # Where the same letters are mostly other words, as 山の上 is, they are left alone.
    finder = Analyzer(synonyms={word: [] for word in joinable.values()})
    matches = Counter(term for terms in finder.analyze_batch(texts) for term in terms)
    by_kind = defaultdict(set)
    for key, word in joinable.items():
        if seen[word, kinds[word]] >= 0.6 * matches[key]:
            by_kind[kinds[word]].add(key)
    for kind, *listed in listed_lines("set_words"):
        for keys in by_kind.values():
            keys.difference_update(map(match_key, listed))
        by_kind[kind].update(map(match_key, listed))
    by_kind.pop("-")
    return [[kind, *line] for kind in sorted(by_kind) for line in batched(sorted(by_kind[kind]))]


def batched(words: list[str]) -> list[list[str]]:
    return [words[start : start + 10] for start in range(0, len(words), 10)]


def write(name: str, about: str, lines: list[list[str]]) -> None:
    heading = f"# {about} Derived by scripts/{Path(sys.argv[0]).name}.\n"
    content = heading + "".join(" ".join(line) + "\n" for line in lines)
    (ROOT / "janlp" / "data" / "words" / name).write_text(content, encoding="utf-8", newline="\n")
    print(f"{name}: {sum(map(len, lines)):,} words")


def main() -> None:
    texts = corpus(corpora.argument_parser(__doc__).parse_args().data)
    words, uses = read_sudachi(), count_uses(texts)
    groups = [group for group in Speller(words, read_unidic(), uses).groups() if group[0] in uses]
    groups = with_polite_lookalikes(with_listed(groups), words)
    write("spellings.txt", "The spellings of one word, the standard one first.", groups)
    write("lemmas.txt", "A verb, and a dictionary form that counts as it.", lemmas(words))
    write("verbal_nouns.txt", "Verb forms that are nouns too.", verbal_nouns(words, uses))
    found = set_words(words, count_whole_words(texts), texts)
    write("set_words.txt", "A word class, and words that the engines cut up.", found)


if __name__ == "__main__":
    main()
