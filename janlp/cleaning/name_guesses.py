"""The names that the dictionary's tags suggest, by part 3 of data/grammar/names.txt.

The 人名 tag is on many places and shops, and さん follows shops and roles too. So a word is judged
by its tag together with what stands round it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from re import Pattern

import numpy as np

from janlp.document.document import DocumentBlock
from janlp.document.grammar import OTHER, grammar
from janlp.text.finders import Span
from janlp.text.inputs import as_text
from janlp.tokenizer import Tokenizer

RULES = grammar("names")
_LOOK_BACK = 16
_LONGEST_GIVEN_NAME = 3
# One dictionary, whatever an analyzer uses: a text is then masked alike in every command.
_tokenizer = cache(Tokenizer)


class _CutText:
    """A text, with the class, the start and the end of each of its words."""

    def __init__(self, text: str) -> None:
        document = DocumentBlock([as_text(text)], _tokenizer().segmenter)
        table, ids, rewrite = document.segmentation
        self.text, self.classes = text, bytearray(document.words().classes("names"))
        self.ends = table.ends(ids).tolist()
        self.starts = [0, *self.ends][:-1]
        if rewrite.shifts:
            written = rewrite.source_spans(np.array(self.starts, int), np.array(self.ends, int))
            self.starts, self.ends = (each.tolist() for each in written)
        for space in RULES.other_space.finditer(text):  # The normalizer makes a plain one of it.
            at = bisect_left(self.ends, space.end())
            if self.word(at) == space[0]:
                self.classes[at] = ord(OTHER)

    def word(self, at: int) -> str:
        """Return a word as it is written, or "" if the text has none there."""
        return self.text[self.starts[at] : self.ends[at]] if 0 <= at < len(self.ends) else ""


class _Candidate:
    """The words `first:stop` of a text, which may be a name."""

    def __init__(self, cut: _CutText, first: int, stop: int) -> None:
        self.cut, self.first, self.stop = cut, first, stop
        self.start, self.end = cut.starts[first], cut.ends[stop - 1]
        self.written = cut.text[self.start : self.end]
        self.opening, self.is_one_word = cut.classes[first], stop - first == 1

    def reads(self, rule: Pattern[str]) -> bool:
        return bool(rule.fullmatch(self.written))

    def follows(self, rule: Pattern[str]) -> bool:
        return bool(rule.search(self.cut.text, max(0, self.start - _LOOK_BACK), self.start))

    def precedes(self, rule: Pattern[str]) -> bool:
        return bool(rule.match(self.cut.text, self.end))

    def stands(self, rule: Pattern[bytes]) -> bool:
        return bool(rule.match(self.cut.classes, self.first))

    def precedes_noun(self) -> bool:
        return bool(RULES.noun.match(self.cut.classes, self.stop))


def guessed_names(text: str) -> list[Span]:
    """Return spans in no order, of which some may overlap."""
    cut = _CutText(text)
    return [*_by_words(cut), *_dotted(cut), *_with_rare_kanji(cut)]


def _by_words(cut: _CutText) -> Iterator[Span]:
    sure: set[str] = set()
    doubtful: list[_Candidate] = []
    last_end = len(cut.text)
    for match in RULES.candidate.finditer(cut.classes):
        name = _Candidate(cut, *_whole_name(cut, *match.span()))
        if name.opening in RULES.SURNAME_OR_PLACE and (end := _end_of_given_name(cut, name.first)):
            yield name.start, end
            continue
        verdict = _judge(name)
        if verdict is None and RULES.list_mark.fullmatch(cut.text, last_end, name.start):
            is_surname = name.opening in RULES.SURNAME_OR_PLACE and _can_be_surname(name.written)
            verdict = (is_surname and not name.precedes(RULES.facility)) or None  # 山崎・中川
        if verdict:
            last_end = name.end
            sure.update(map(cut.word, range(name.first, name.stop)))
            yield name.start, name.end
        elif verdict is None:
            doubtful.append(name)
    # Once a text has called someone 山口さん, its other 山口 is that person too.
    for name in doubtful:
        if name.written in sure and not name.precedes(RULES.sign_of_place):
            yield name.start, name.end


def _whole_name(cut: _CutText, first: int, stop: int) -> Span:
    """Take in the rest of a name that the dictionary lacks, and has cut into other words."""
    classes = cut.classes
    if classes[first] in RULES.PERSON and RULES.katakana_word.fullmatch(cut.word(first)):
        while RULES.katakana_scrap.fullmatch(cut.word(first - 1)):
            first -= 1
        while RULES.katakana_scrap.fullmatch(cut.word(stop)):
            stop += 1
    if classes[first] not in RULES.SURNAME:
        return first, stop
    length = cut.ends[stop - 1] - cut.ends[first]
    while stop < len(classes) and classes[stop] in RULES.GIVEN_NAME_PIECE:
        length += len(word := cut.word(stop))
        is_other = RULES.person_ending.fullmatch(word) or RULES.facility.fullmatch(word)
        if is_other or length > _LONGEST_GIVEN_NAME:
            break
        stop += 1
    is_cut = first and classes[first - 1] in RULES.ONE_KANJI and len(cut.word(first)) == 1
    return first - bool(is_cut and length), stop


def _end_of_given_name(cut: _CutText, at: int) -> int | None:
    """Return where a full name ends whose given name is any word: 田中ひかりさん, 田中 優希です."""
    surname = _Candidate(cut, at, at + 1)
    given = RULES.given_name.match(cut.text, surname.end)
    if not given or RULES.no_given_name.fullmatch(given["name"]):
        return None
    if surname.precedes(RULES.sign_of_person) or surname.reads(RULES.nobody):
        return None
    is_sure = surname.opening in RULES.SURNAME and not surname.reads(RULES.place_or_firm)
    is_person = RULES.sign_of_person.match(cut.text, given.end())
    return given.end() if is_sure or (is_person and _can_be_surname(surname.written)) else None


def _judge(name: _Candidate) -> bool | None:
    """Tell whether these words are a name, or return None if nothing beside them shows it."""
    if name.reads(RULES.nobody):
        return name.opening in RULES.GIVEN_NAME and name.follows(RULES.introduction)
    if RULES.nobody.fullmatch(name.cut.text, name.start, name.end + 1):
        return False
    if name.precedes(RULES.sign_of_shop) or name.reads(RULES.initial):
        return False
    is_tagged = RULES.person.search(name.cut.classes, name.first, name.stop)
    is_full = bool(is_tagged) and _is_full_name(name)
    if not is_full and name.follows(RULES.venue):
        return False
    if name.precedes(RULES.at_work) and (is_tagged or _can_be_surname(name.written)):
        return True
    if is_tagged:
        return _judge_tagged(name, is_full)
    if name.is_one_word:
        return _judge_untagged(name)
    is_other = name.precedes(RULES.after_trade) or name.stands(RULES.in_compound)
    return name.precedes(RULES.honorific) and not is_other  # kanji that make no word: 柚季さん


def _is_full_name(name: _Candidate) -> bool:
    is_scraps = name.reads(RULES.katakana_word) and name.opening not in RULES.SURNAME
    # 駅チカ is a noun and a given name, as 沖玲奈 may be.
    is_chance = name.opening not in RULES.PROPER and not name.reads(RULES.long_kanji)
    return not (name.is_one_word or is_scraps or is_chance)


def _judge_tagged(name: _Candidate, is_full: bool) -> bool | None:
    """Judge words of which the dictionary took at least one for a person."""
    cut, is_introduced = name.cut, name.follows(RULES.introduction)
    if not is_full and name.reads(RULES.shop):
        return False
    if name.precedes(RULES.sign_of_person):
        return True
    if not (name.is_one_word or is_introduced) and RULES.facility.fullmatch(
        cut.word(name.stop - 1)
    ):
        return None  # 荒島岳
    if name.precedes_noun() and not RULES.person_ending.fullmatch(cut.word(name.stop)):
        # 吉田食堂 and 吉川なす are things.
        is_telling = is_full or (name.is_one_word and name.reads(RULES.long_katakana))
        return is_telling and not (name.reads(RULES.place_or_firm) or name.precedes(RULES.facility))
    if is_full or is_introduced:
        return True
    is_in_compound = name.stands(RULES.in_compound) and not name.reads(RULES.katakana_word)
    if not name.is_one_word or is_in_compound or name.reads(RULES.place_or_firm):
        return None
    if name.opening in RULES.SURNAME and name.precedes(RULES.speaking):
        return True
    if any(RULES.speaker.match(cut.text, at) for at in (name.start, name.start - 1)):
        return True
    return None if name.reads(RULES.weak_name) or name.precedes(RULES.sign_of_place) else True


def _judge_untagged(word: _Candidate) -> bool | None:
    """Judge a word that the dictionary took for a place or a thing, or does not know."""
    is_place, is_unknown = word.opening in RULES.PLACE, word.opening in RULES.UNKNOWN_WORD
    if word.opening in RULES.COUNTRY or word.stands(RULES.after_polite_o):
        return False
    if word.reads(RULES.role) or word.reads(RULES.shop):
        return False
    if (is_place or is_unknown) and word.precedes(RULES.honorific):
        return True
    is_introduced = word.follows(RULES.introduction)
    if not is_introduced and word.stands(RULES.in_compound):
        return None
    if word.precedes(RULES.sign_of_person):
        is_proper = word.opening in RULES.PROPER
        return is_unknown or (is_introduced and is_proper) or _can_be_surname(word.written)
    speaks = word.precedes(RULES.speaking)
    acts = is_place and (speaks or word.precedes(RULES.subject_mark))
    is_cued = (acts and not word.reads(RULES.place_or_firm)) or (
        is_introduced and (is_place or speaks)
    )
    if not is_cued or (not speaks and (word.precedes_noun() or word.precedes(RULES.sign_of_place))):
        return None
    return _can_be_surname(word.written) or None


@lru_cache(maxsize=1 << 14)
def _can_be_surname(word: str) -> bool:
    """Tell whether the dictionary also has `word`, which it took for a place or a thing, as one."""
    if len(word) == 1:  # Nearly every kanji is somebody's surname.
        return word in RULES.SHORT_SURNAMES
    trial = _CutText(f"{word}太郎さん")
    return trial.word(0) == word and trial.classes[0] in RULES.SURNAME


def _dotted(cut: _CutText) -> Iterator[Span]:
    """Find names such as ジョン・スミス. A title is mostly nouns: ジョン・ビッグ・ショー."""
    for match in RULES.dotted_name.finditer(cut.text):
        people = nouns = 0
        for part in RULES.katakana_word.finditer(cut.text, *match.span()):
            own = range(bisect_left(cut.starts, part.start()), bisect_left(cut.starts, part.end()))
            tagged = [cut.word(at) for at in own if cut.classes[at] in RULES.PERSON]
            people += not all(map(RULES.place_or_firm.fullmatch, tagged))
            nouns += any(
                cut.word(at) == part[0] and RULES.known_noun.match(cut.classes, at) for at in own
            )
        is_known = people >= max(1, nouns) and not RULES.facility.match(cut.text, match.end())
        if is_known or RULES.sign_of_person.match(cut.text, match.end()):
            yield match.span()


def _with_rare_kanji(cut: _CutText) -> Iterator[Span]:
    """Find names that the dictionary cannot know, by a sign of a person after them."""
    for kanji in RULES.rare_kanji.finditer(cut.text):
        at = bisect_left(cut.ends, kanji.end())
        if rest := RULES.rest_of_rare_name.match(cut.text, cut.ends[at]):
            is_second_piece = at > 0 and cut.classes[at - 1] in RULES.SURNAME_PIECE
            yield cut.starts[at - is_second_piece], rest.end()
