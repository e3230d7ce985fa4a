"""Finding what a text negates, by the rules of data/grammar/negation.txt."""

import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from janlp.arrays import Ids
from janlp.document.classes import WordClasses
from janlp.document.grammar import grammar
from janlp.document.merging import merged
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import END_OF_TEXT, LINE_BREAK, EntryTable, Replacement, splice
from janlp.text.sentences import sentence_spans

_RULES = grammar("negation")
_REACH = 16  # how many words a rule may look back
_LINES = 100  # the words that show the splitter the lines on each side of a break
_AMAZED_REACH = 6
_LONGEST_LINK = 4
_THINGS = {"もの": "もの", "物": "もの", "ところ": "ところ", "所": "ところ", "とこ": "ところ"}
_NOMINAL_SUFFIXES = {tags.NOUN_SUFFIX: tags.NOUN, tags.ADJECTIVAL_SUFFIX: tags.ADJECTIVAL_NOUN}
_SUFFIXES = (*_NOMINAL_SUFFIXES, tags.INFLECTING_SUFFIX)
_STEMS = tags.NOUN + tags.PROPER_NOUN + tags.VERB + tags.ADJECTIVE + tags.ADJECTIVAL_NOUN

# A text's outline has a dot where a chain may start and must end, and a ! for each negator.
_OUTLINE = bytes.maketrans(
    _RULES.OUTSIDE_CHAINS + _RULES.DENIAL,
    b"." * len(_RULES.OUTSIDE_CHAINS) + b"!" * len(_RULES.DENIAL),
)
_FROM_NEGATOR = re.compile(rb"![^.]*")


class Negation(NamedTuple):
    head: int
    """The index of the negated word."""
    absorbed: list[int]
    """The indices of the words that only carry the negation. The last of them ends the phrase."""
    verb: int
    """The index of the verb that handed its negation to the head, or else the head's."""


def find_negations(
    table: EntryTable, classes: WordClasses, ids: Ids, letters: bytes
) -> tuple[Ids, list[Negation]]:
    """Return `ids` with words such as 不親切 joined, and the negations in the new ids."""
    if not _RULES.any_negative.search(letters):
        return ids, []
    text = _Text(table, classes, ids, letters)
    if _RULES.wrapped.search(letters):
        text = text.spliced(text.unwrapped())
    if _RULES.one_word.search(letters):
        text = text.spliced(text.reversed_words())
    found = text.negations()
    if found and (wholes := list(text.whole_heads(found))):
        text = text.spliced(wholes)
        found = text.renewed(found, wholes)
    return text.ids, found


class _Text:
    """Entries with their letters."""

    def __init__(self, table: EntryTable, classes: WordClasses, ids: Ids, letters: bytes) -> None:
        self.ids = ids
        self._table, self._classes = table, classes
        self._numbers = ids.data
        self._letters, self._outline = letters, letters.translate(_OUTLINE)

    def spliced(self, joined: Iterable[Replacement]) -> "_Text":
        ids = splice(self.ids, joined)
        return _Text(self._table, self._classes, ids, self._classes.letters(ids, "negation"))

    def negations(self, start: int = 0, stop: int = sys.maxsize) -> list[Negation]:
        letters, outline, found = self._letters, self._outline, []
        for rest in _FROM_NEGATOR.finditer(outline, start, stop):
            first = max(0, outline.rfind(b".", 0, rest.start()))
            for chain in _RULES.chain.finditer(letters, first, rest.end()):
                # Two negators affirm.
                if outline.count(b"!", *chain.span()) % 2 and self._denies(chain):
                    found += self._denied(chain)
        return found

    def renewed(self, found: list[Negation], joined: list[Replacement]) -> list[Negation]:
        """Return the negations, given those `found` before some words were `joined`.

        Only a sentence with such a word is read again.
        """
        letters, end = self._letters, _RULES.SENTENCE_END
        waiting, renewed, shift, done = deque(found), [], 0, 0

        def pass_on(stop: int) -> None:
            while waiting and waiting[0].head - shift < stop:
                head, absorbed, verb = waiting.popleft()
                if head - shift >= done:
                    moved = [at - shift for at in absorbed]
                    renewed.append(Negation(head - shift, moved, verb - shift))

        for first, stop, _ in joined:
            if first - shift >= done:
                pass_on(start := letters.rfind(end, 0, first - shift) + 1)
                done = letters.find(end, first - shift) + 1 or len(letters)
                renewed += self.negations(start, done)
            while waiting and waiting[0].head < stop:
                waiting.popleft()
            shift += stop - first - 1
        pass_on(sys.maxsize)
        return renewed

    def unwrapped(self) -> Iterator[Replacement]:
        """Make a line break part of the next word, where the sentence goes on: 美味しく⏎ない."""
        numbers = self._numbers
        for match in _RULES.wrapped.finditer(self._letters):
            first, stop = match.span("gap")
            if set(numbers[first:stop]) != {LINE_BREAK}:
                continue
            sides = numbers[max(0, first - _LINES) : first][::-1], numbers[stop : stop + _LINES]
            back, on = (len(list(takewhile(END_OF_TEXT.__ne__, side))) for side in sides)
            above, below = self._written(first - back, first), self._written(stop, stop + on)
            if any(start < len(above) < end for start, end in sentence_spans(f"{above}\n{below}")):
                word = self._entry(stop)._replace(surface=self._written(first, stop + 1))
                yield first, stop + 1, [self._table.intern(word)]

    def reversed_words(self) -> Iterator[Replacement]:
        """Make one word of 不 + 親切, 使い + にくい and 食べ + きれ + ない, and two of 使えん."""
        letters, covered = self._letters, 0
        for match in _RULES.one_word.finditer(letters):
            first, stop = match.span()
            opening, kind, lemma = letters[first], tags.ADJECTIVE, ""
            if opening in _RULES.NEGATIVE_PREFIX:
                stop += 1
                kind = self._entry(first + 1).kind if stop <= len(letters) else tags.BREAK
                if kind not in (tags.NOUN, tags.ADJECTIVAL_NOUN):
                    continue
            elif opening in _RULES.EASE_SUFFIX:
                first -= 1  # IPADIC may take the 使い of 使いにくい for a noun
                if first < 0 or self._entry(first).kind not in (tags.VERB, tags.NOUN):
                    continue
            elif opening in _RULES.CLIPPED_VERB:
                if not self._written(stop, stop + 1).startswith(_RULES.AFTER_CLIPPED_RU):
                    yield self._parted(first)
                continue
            elif opening in _RULES.KIRERU:
                first -= 2 if _RULES.noun_with_do.match(letters, max(0, first - 2), first) else 1
                lemma = self._written(first, match.start()) + "きれない"
            else:
                first, lemma = first - (opening in _RULES.ERU), "ありえない"
            if first >= covered:
                covered = stop
                yield self._joined(first, stop, kind, lemma)

    def whole_heads(self, found: list[Negation]) -> Iterator[Replacement]:
        """Join a negated word that says nothing alone to its start: 信頼 + 性, 食べる + もの."""
        covered = 0
        for head, _, _ in found:
            entry = self._entry(head)
            if entry.lemma in _THINGS and (first := self._thing_start(head)) is not None:
                lemma = self._written(first, head) + _THINGS[entry.lemma]
                joined = self._joined(first, head + 1, tags.NOUN, lemma)
            elif entry.kind in _NOMINAL_SUFFIXES and (first := self._stem(head)) is not None:
                joined = self._joined(first, head + 1, _NOMINAL_SUFFIXES[entry.kind])
            else:
                continue
            if first >= covered:
                covered = head + 1
                yield joined

    def _denies(self, chain: re.Match[bytes]) -> bool:
        """Tell a denial from a duty, a question and "only"."""
        letters, first, after = self._letters, chain.start(), chain.start("ending")
        if _RULES.no_denial.match(letters, after) or _RULES.must_after_nakya.match(letters, first):
            return False
        if letters[after - 1] in _RULES.DOUBTFUL_N and self._written(first, after)[-2:] != "れん":
            return False
        only = _RULES.only.search(self._before(first))
        if not only or not only["listed"]:
            return not only
        return only["listed"][0] not in _RULES.NAI or letters[first] in _RULES.SAID_OF_ITSELF

    def _denied(self, chain: re.Match[bytes]) -> list[Negation]:
        letters, (head, stop) = self._letters, chain.span()
        # こんなに美味しい店はない and こんなに美味しいとは思わなかった are praise.
        is_amazed = _has(self._before(head)[-_AMAZED_REACH:], _RULES.SO_MUCH)
        is_amazed = is_amazed and not _has(chain[0][1:-1], _RULES.COPULA)
        if chain["ending"] and (thought := _RULES.did_not_think.search(letters, head, stop)):
            if is_amazed or not _describes(self._entry(head)):
                head = thought.start()
        elif is_amazed and _RULES.nothing_so.match(chain[0]):
            return []
        absorbed = [at for at in range(head + 1, stop) if letters[at] not in _RULES.MEANINGFUL]
        verb = letters[head] in _RULES.CONTENT and _RULES.light_verb.search(letters, head, stop)
        light_verb = verb.start() if verb else head
        if (subject := self._subject(head, stop)) is not None:
            head, absorbed = subject, [head, *absorbed]
        elif letters[head] in _RULES.NEGATOR:
            return []
        if letters[head] in _RULES.THING:
            if self._is_no_lack(head):
                return []
            if (described := self._describing(head)) is not None:
                head, absorbed = described, [*range(described + 1, head + 1), *absorbed]
        if not verb and letters[light_verb] not in _RULES.BE:
            light_verb = head
        others = [Negation(each, absorbed[-1:], each) for each in self._listed(head)]
        if not is_amazed and (match := _RULES.after_modifier.match(letters, head)):
            modifier = head - (1 if match["bare"] else 2)
            others.append(Negation(modifier, [], modifier))
        return [*others, Negation(head, absorbed, light_verb)]

    def _subject(self, head: int, stop: int) -> int | None:
        """Find what is absent in 売店が駅の近くにない, 人が周りにいない and 店が1軒もない."""
        letters = self._letters
        if _RULES.not_even_one.match(letters, head):
            head -= 1
        elif letters[head] not in _RULES.ABSENCE:
            return None
        before = self._before(head)
        if letters[head] not in _RULES.BE and (
            match := _RULES.sought.search(before)
            or (letters[head] in _RULES.NAKU and _RULES.corrected.search(before))
        ):
            return head - len(match[0])
        if not (match := _RULES.subject.search(before)):
            return None
        # The topic of この宿は都会にはない静けさ is not what the city lacks.
        if match[0][1] in _RULES.TOPIC and _has(letters[stop : stop + 1], _RULES.DESCRIBABLE):
            return None
        return head - len(match[0])

    def _is_no_lack(self, thing: int) -> bool:
        """Tell whether it is the ところ of 今のところない, or of こんなに休めるところはない."""
        before = self._before(thing)
        if _has(before, _RULES.SO_MUCH) and self._is(thing + 1, _RULES.TOPIC):
            return bool(_RULES.superlative.search(self._written(thing - len(before), thing)))
        return bool(_RULES.for_now.search(before))

    def _describing(self, thing: int) -> int | None:
        """Find the word that stands for a もの or ところ: 良いところ, 案内板のようなもの."""
        match = _RULES.described_thing.search(self._before(thing))
        return thing - len(match[0]) if match and self._thing_start(thing) is None else None

    def _thing_start(self, thing: int) -> int | None:
        """Find where 食べるもの or 欲しいもの starts, whose absence denies neither word."""
        if self._is(thing + 1, _RULES.COPULA):
            return None
        before = self._before(thing)
        if match := _RULES.used_thing.search(before):
            return thing - len(match[0])
        match = _RULES.described_thing.search(before)
        return thing - len(match[0]) if match and match[0][0] in _RULES.WANTED else None

    def _stem(self, suffix: int) -> int | None:
        first = suffix
        while first and self._entry(first).kind in _SUFFIXES:
            first -= 1
        return first if self._entry(first).kind in _STEMS else None

    def _listed(self, last: int) -> list[int]:
        """Find the words that share a negator with the last: 説明も謝罪も, 喫茶店やカフェが."""
        letters, first = self._letters, last
        listed: list[int] = []
        while letters[last] in _RULES.NOUNLIKE:
            if (stem := self._stem(first)) is not None:
                first = stem
            match = _RULES.listed_before.search(letters, max(0, first - _LONGEST_LINK), first)
            if not match or not self._is_link(match.start() + 1, last):
                break
            first = match.start()
            listed.append(first)
        return listed[::-1]

    def _is_link(self, link: int, last: int) -> bool:
        """Tell whether the particles from `link` on list a word together with `last`."""
        if _RULES.open_link.match(self._letters, link):
            return True
        if self._is(link, _RULES.TO):
            return bool(_RULES.after_to_link.match(self._letters, last))
        both = self._written(link, link + 2), self._written(last + 1, last + 3)
        return any(all(each.startswith(link) for each in both) for link in _RULES.SHARED_PARTICLES)

    def _is(self, index: int, word_class: bytes) -> bool:
        return _has(self._letters[index : index + 1], word_class)

    def _before(self, index: int) -> bytes:
        return self._letters[max(0, index - _REACH) : index].rpartition(_RULES.SENTENCE_END)[2]

    def _written(self, first: int, stop: int) -> str:
        entries = self._table.entries
        return "".join([entries[number].surface for number in self._numbers[first:stop]])

    def _entry(self, index: int) -> Entry:
        return self._table.entries[self._numbers[index]]

    def _parted(self, verb: int) -> Replacement:
        entry, table = self._entry(verb), self._table
        stem = entry._replace(surface=entry.surface[:-1], reading=None)
        pos = table.tag_set.usual_tags[tags.AUXILIARY]
        negator = Entry("ん", "ぬ", "ず", "ン", pos, tags.AUXILIARY, False)
        return verb, verb + 1, [table.intern(stem), table.intern(negator)]

    def _joined(self, first: int, stop: int, kind: str, lemma: str = "") -> Replacement:
        table, key = self._table, (self._numbers[first:stop].tobytes(), kind, lemma)
        if key not in table.ids:
            entry = merged(table.tag_set, list(map(self._entry, range(first, stop))), kind)
            if lemma:
                pos = table.tag_set.usual_tags[kind]
                entry = entry._replace(lemma=lemma, spelling_key=lemma, pos=pos)
            table.add(key, entry)
        return first, stop, [table.ids[key]]


def _has(letters: bytes, word_class: bytes) -> bool:
    return len(letters.translate(None, word_class)) < len(letters)


def _describes(entry: Entry) -> bool:
    """Tell whether it is an adjective, or a noun that can serve as one. Their tags start alike."""
    return "形" in "".join(entry.pos)
