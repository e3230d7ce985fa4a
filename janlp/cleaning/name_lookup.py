"""What the dictionary's lists of names say of the words of a text, whatever the model says."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from janlp.cleaning.name_repeats import RULES
from janlp.document.parsing import name_list as lists
from janlp.text.finders import Span

_OF_PEOPLE = (lists.FAMILY_NAME, lists.GIVEN_NAME, lists.PERSON)
_OF_PLACES = (lists.PLACE, lists.PLACE_OR_PERSON)


class Listed(NamedTuple):
    noun: int
    part: int

    @property
    def is_word(self) -> bool:
        return self.noun == lists.COMMON

    @property
    def is_usual(self) -> bool:
        """Whether many have this name. It may be a word or a place too, as 武者 and 福井 are."""
        return self.part > lists.IS_USUAL

    @property
    def may_be_family_name(self) -> bool:
        return bool(self.part & lists.IS_FAMILY_NAME)

    @property
    def is_usual_family_name(self) -> bool:
        return self.part == lists.IS_USUAL | lists.IS_FAMILY_NAME


@lru_cache(maxsize=8192)
def listed(word: str) -> Listed:
    own = lists.spelled(normalize("NFKC", word).lower())
    return Listed(int(lists.listed_as(own, "name_list")), int(lists.listed_as(own, "people_list")))


def is_name(word: str, *, or_place: bool = False) -> bool:
    """Tell whether the lists have `word` as a person's name, and as no other noun."""
    own = listed(word)
    if not any(own):
        return any(is_full_name(word[:at], word[at:]) for at in range(2, len(word) - 1))
    is_other = own.noun and own.noun not in _OF_PEOPLE
    return bool(own.part) and (not is_other or (or_place and own.noun == lists.PLACE_OR_PERSON))


def is_full_name(family: str, given: str) -> bool:
    if not (first := listed(family)).part & lists.IS_FAMILY_NAME:
        return False
    if not (second := listed(given)).part & lists.IS_GIVEN_NAME:
        return False
    if not RULES.kanji.match(family):  # In other letters, only usual names are listed.
        return len(given) > 1 and not RULES.kanji.match(given)
    if len(family) == 1 or first.is_word:  # 森 花子 and 山田 花子, but not 森 自然
        is_one_kanji = len(given) == 1 < len(family) and second.is_usual
        return is_one_kanji or second.noun == lists.GIVEN_NAME
    is_word = second.noun in (lists.COMMON, *_OF_PLACES)
    return not is_word or (second.is_usual and not second.part & lists.IS_FAMILY_NAME)


def full_names(text: str) -> Iterator[Span]:
    """A family name, a space and a given name are a person, whatever stands round them."""
    for name in RULES.spaced_name.finditer(text) if any(map(text.count, " \u3000/")) else ():
        one, other = name.group("family", "given")
        if is_full_name(one, other) or _is_full_with_space(one, other):
            yield name.start(), name.end("given")


def _is_full_with_space(family: str, given: str) -> bool:
    """The lists lack many names, so one part that is plainly a name vouches for the other."""
    if family.isascii():
        return is_full_name(given, family)
    if RULES.common_word.fullmatch(family) or not RULES.like_parts.fullmatch(f"{family} {given}"):
        return False
    first, second = listed(family), listed(given)
    return (first.noun == lists.FAMILY_NAME and first.is_usual and not second.noun) or (
        second.noun == lists.GIVEN_NAME and second.is_usual and not first.noun
    )


def lone_names(text: str) -> Iterator[Span]:
    """Yield the words that stand alone and are names sooner than anything else."""
    for word in RULES.lone_word.finditer(text):
        own = listed(word[word.lastgroup or 0])
        if word.lastgroup == "item":
            is_one = own.is_usual and not own.is_word
        elif word.lastgroup == "letters":
            is_one = bool(own.part) and not own.noun
        elif word.lastgroup == "kana" and not any(own):  # ヤマダタロウ
            is_one = len(word[0]) > 5 and is_name(word[0])
        else:
            # A hash may be another word's, so it takes both lists.
            is_one = own.noun in _OF_PEOPLE and own.is_usual
        if is_one:
            yield word.span(word.lastgroup or 0)


def widened(text: str, names: Iterable[Span]) -> Iterator[Span]:
    """Yield `names` with their first kanji, if that was cut off, and the others of their lists."""
    for start, end in names:
        yield _start_of_family_name(text, start, end), end
        before = RULES.item_before.search(text, max(0, start - 12), start)
        for item in before, RULES.item_after.match(text, end):
            if item and ((own := listed(item["name"])).is_usual or own.noun in _OF_PEOPLE):
                yield item.span("name")


def _start_of_family_name(text: str, start: int, end: int) -> int:
    """The engine may cut 神林 芳江 after 神, and 御子柴 徹 after 御子."""
    more = RULES.kanji_before.search(text, max(0, start - 2), start)
    if not (more and (family := RULES.part_of_name.match(text, start, end))):
        return start
    for at in range(more.start(), start):
        if listed(text[at : family.end()]).is_usual:
            return at
    is_short = len(family[0]) == 1 and family.end() < end
    is_whole_run = not RULES.kanji.match(text[more.start() - 1 : more.start()])
    return more.start() if is_short and is_whole_run else start
