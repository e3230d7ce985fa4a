"""Numerals: one value for 3万5千, 35,000 and 三万五千, or one mask for all."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal, localcontext
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from janlp.arrays import Ids
from janlp.data import word_lines
from janlp.document.grammar import grammar
from janlp.document.set_words import NUMERAL_IDIOMS
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import EntryTable, Replacement, splice

_RULES = grammar("numbers")
_KANJI_DIGITS = str.maketrans("〇零一壱二弐三参四五六七八九", "00112233456789")
_SMALL_UNITS = {"十": 10, "拾": 10, "百": 100, "千": 1000}
_LARGE_UNITS = {"万": 10**4, "萬": 10**4, "億": 10**8, "兆": 10**12, "京": 10**16}
_LONGEST_NUMBER = 60
_PLAIN = r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?"
_PART = re.compile(rf"({_PLAIN})?([十拾百千]|(?=[万萬億兆京]|$))([万萬億兆京]?)")
_KANJI = "〇一二三四五六七八九十百千万億兆"
# A dictionary word that starts with a numeral: 1人, the name 八百三, the 十人 of 三百五十人.
_NUMERAL_AND_REST = re.compile(rf"([0-9]+(?=[ぁ-ヿ\u4e00-\u9fff]+$)|[{_KANJI}]+)(.*)")
_IDIOM = re.compile("|".join(NUMERAL_IDIOMS))
_BEFORE_POINT = (tags.NOUN, tags.PREFIX, tags.CASE_PARTICLE, tags.SPACE, tags.BREAK)
_DIGITS = re.compile(r"[\d〇一二三四五六七八九]+")
_ENDS_IN_ZERO = re.compile(r"[.．]\d*[0０]$")
_BARE_KANJI_DIGITS = re.compile("[一二三四五六七八九]{3,}")
_WITH_UNITS = re.compile(r"([\d.,]+|[一二三四五六七八九])([十百千万億兆]+)")


def number_value(numeral: str) -> str | None:
    """Return the value in plain digits, or None if there is no single one (数十, 二三, 1.2.3).

    `numeral` may be in digits of either width, in kanji, or in both.

    >>> number_value("3万5千"), number_value("二〇一二"), number_value("1.5億")
    ('35000', '2012', '150000000')
    """
    written = unicodedata.normalize("NFKC", numeral)
    if _RULES.in_thousands.fullmatch(written):
        written = re.sub("[、,]", "", written)
    # 二三 is "two or three", and NFKC makes 12 of ①②.
    is_range = re.search(
        "(?<![〇一二三四五六七八九])[一二三四五六七八九]{2}(?![〇一二三四五六七八九])", written
    )
    if (
        is_range
        or len(written) > _LONGEST_NUMBER
        or any(unicodedata.category(c) == "No" for c in numeral)
    ):
        return None
    digits = written.translate(_KANJI_DIGITS)
    if re.match(r"0\d|[万萬億兆].|京", digits):  # 007, 〇〇, 万一
        return None
    with localcontext(prec=2 * _LONGEST_NUMBER):
        total = group = Decimal(0)
        position, small_limit, large_limit = 0, 10**99, 10**99
        while position < len(digits):
            part = _PART.match(digits, position)
            if not part or not part[0]:
                return None
            coefficient, small, large = part.groups()
            scale = _SMALL_UNITS.get(small, 1)
            if coefficient or small or not group:
                amount = Decimal((coefficient or "1").replace(",", "")) * scale
                if amount >= small_limit:
                    return None
                group, small_limit = group + amount, scale
            if large:
                group *= _LARGE_UNITS[large]
                if group >= large_limit:
                    return None
                total, group = total + group, Decimal(0)
                small_limit, large_limit = 10**4, _LARGE_UNITS[large]
            position = part.end()
        return f"{(total + group).normalize():f}"


class _Run(NamedTuple):
    """Entries that spell a number."""

    first: int
    stop: int
    numeral: str
    rest: str
    """What is left of the last entry: the 人 of 十人."""


class NumberJoiner:
    """Makes one entry of each number, with its value as the lemma where it has one.

    A number is read from its characters, since engines cut numerals anywhere and take their
    pieces for names.
    """

    def __init__(self, table: EntryTable) -> None:
        self._table = table
        self._digits: dict[int, Sequence[int]] = {}

    def join(self, ids: Ids, letters: bytes) -> Ids:
        """Return the entry `ids` with each number joined."""
        runs: list[_Run] = []
        joined: list[Replacement] = []
        for match in _RULES.number.finditer(letters):
            first, stop = match.span()
            if match["lone"] and (parts := self._digits_alone(ids, first)):
                joined.append((first, stop, parts))
            else:
                runs += self._runs(ids, first, stop, match[0])
        if runs:
            joined += self._numbers(ids, self._with_decimals(ids, self._with_thousands(ids, runs)))
            joined.sort()
        return splice(ids, joined)

    def _digits_alone(self, ids: Ids, at: int) -> Sequence[int]:
        """Return what an entry of plain digits becomes, which is the same wherever it stands."""
        if (number := ids.data[at]) not in self._digits:
            numeral = self._table.entries[number].surface
            runs = [_Run(0, 1, numeral, "")] if numeral.isdecimal() else []
            found = self._numbers(ids[at : at + 1], runs)
            self._digits[number] = [part for _, _, parts in found for part in parts]
        return self._digits[number]

    def _runs(self, ids: Ids, first: int, stop: int, letters: bytes) -> Iterator[_Run]:
        if letters[-1] in _RULES.NUMERAL_AND_MORE:
            last = self._written(ids, stop - 1, stop)
            digits, rest = _split(last)
            numeral = self._written(ids, first, stop - 1)
            # 3 + 千葉 is no number, while 5 + 千両 and 三百五 + 十畳 are.
            is_name = self._table.entries[ids.data[stop - 1]].kind == tags.PROPER_NOUN
            has_counter = letters[-1] in _RULES.NUMBER_WITH_COUNTER
            may_go_on = has_counter or numeral[-1] in _KANJI or not is_name
            if numeral and may_go_on and number_value(numeral + digits):
                yield _Run(first, stop, numeral + digits, rest)
                return
            if numeral:
                yield from self._runs(ids, first, stop - 1, letters[:-1])
            if has_counter and last not in _RULES.UNCOUNTED:
                yield _Run(stop - 1, stop, digits, rest)
        elif _RULES.TAGGED_NUMERAL in letters or not (
            self._written(ids, stop, stop + 1).startswith(_RULES.NAME_ENDINGS)
        ):
            yield _Run(first, stop, self._written(ids, first, stop), "")

    def _with_thousands(self, ids: Ids, runs: list[_Run]) -> list[_Run]:
        """Join 三、五〇〇 and 3、500円, but not the list 100、200 or the range 2、300円."""
        joined = runs[:1]
        for run in runs[1:]:
            whole = joined[-1]
            numeral = whole.numeral + self._link(ids, whole, run) + run.numeral
            if (
                run.first == whole.stop + 1
                and _RULES.in_thousands.fullmatch(numeral)
                and not _RULES.round_hundreds.fullmatch(numeral)
                and (numeral[0] in _KANJI or self._is_price(ids, whole, run))
            ):
                joined[-1] = _Run(whole.first, run.stop, numeral, run.rest)
            else:
                joined.append(run)
        return joined

    def _is_price(self, ids: Ids, whole: _Run, run: _Run) -> bool:
        is_range = run.numeral.endswith("00") and _step(whole.numeral, run.numeral[0]) == 1
        is_yen = self._after(ids, run).startswith("円") and len(whole.numeral) != 3
        return run.numeral[0] == "0" or (is_yen and not is_range)

    def _with_decimals(self, ids: Ids, runs: list[_Run]) -> list[_Run]:
        """Join 三十六・五度, but not 二・三度, 1・2・4倍 or 二・二六事件."""
        joined = runs[:1]
        for run in runs[1:]:
            whole = joined[-1]
            if (
                self._link(ids, whole, run) == "・"
                and self._written(ids, whole.first - 1, whole.first) != "・"
                and (fraction := _DIGITS.match(run.numeral))
                and (units := run.numeral[fraction.end() :]) in ("", *_LARGE_UNITS)
                and (units or _RULES.measure.match(self._after(ids, run)))
                and not (len(whole.numeral) == 1 and _step(whole.numeral, fraction[0]) == 1)
            ):
                numeral = f"{whole.numeral}・{run.numeral}"
                joined[-1] = _Run(whole.first, run.stop, numeral, run.rest)
            else:
                joined.append(run)
        return joined

    def _numbers(self, ids: Ids, runs: list[_Run]) -> Iterator[Replacement]:
        table, done = self._table, 0
        for run, following in zip_longest(runs, runs[1:]):
            first, stop, numeral, rest = run
            if stop <= done:  # the 五 of 三方五湖
                continue
            if numeral[0] in _KANJI and (end := self._end_of_name(ids, run)):
                done = end
                yield first, end, [table.guess(self._written(ids, first, end), table.tag_set.noun)]
                continue
            units = lead = ""
            if following:
                units = _shared_units(numeral, self._link(ids, run, following), following.numeral)
            marks, parts = self._written(ids, first - 1, first), []
            if marks[-1:] in _RULES.SIGNS_AND_POINTS and self._is_part(ids, run):
                # IPADIC makes one word of all the marks in a row, as the (- of (-5度).
                first, lead = first - 1, marks[-1]
                parts += [table.guess(marks[:-1])] if marks[:-1] else []
            if self._is_word(ids, run):
                parts.append(table.guess(lead + numeral, table.tag_set.noun))
            else:
                parts.append(self._numeral(numeral, lead, units, self._is_label(ids, run)))
            if rest:
                parts.append(table.guess(rest, table.tag_set.noun))
            yield first, stop, parts

    def _end_of_name(self, ids: Ids, run: _Run) -> int:
        """Return where a word such as 八つ橋 or 三国 stops, if the run opens one, or else 0."""
        openings, words = _numeral_words()
        end, stop, written = 0, run.stop, run.numeral + run.rest
        while written in openings and stop <= len(ids):
            end = stop if written in words else end
            written, stop = written + self._written(ids, stop, stop + 1), stop + 1
        return end

    def _link(self, ids: Ids, run: _Run, following: _Run) -> str:
        """Return the word between two numbers, if there is just one."""
        is_next = following.first == run.stop + 1 and not run.rest
        return self._written(ids, run.stop, following.first) if is_next else ""

    def _after(self, ids: Ids, run: _Run) -> str:
        return run.rest + self._written(ids, run.stop, run.stop + 4)

    def _is_word(self, ids: Ids, run: _Run) -> bool:
        """Tell whether it counts nothing, as 七五三 and the numerals of 一石二鳥 do."""
        if run.numeral[0] not in _KANJI:
            return False
        after = self._after(ids, run)
        if run.numeral in _RULES.UNCOUNTED and not _RULES.counter.match(after):
            return True
        before = self._written(ids, run.first - 3, run.first)
        return any(
            idiom.start() <= len(before) <= idiom.end() - len(run.numeral)
            for idiom in _IDIOM.finditer(before + run.numeral + after)
        )

    def _is_label(self, ids: Ids, run: _Run) -> bool:
        """Tell whether its value would mislead: iOS 17.10 is not 17.1, nor 一二三 123."""
        if _ENDS_IN_ZERO.search(run.numeral):
            return not _RULES.measure.match(self._after(ids, run))
        if _BARE_KANJI_DIGITS.fullmatch(run.numeral):
            return not _RULES.counter.match(self._after(ids, run))
        return run.numeral == "〇"  # more often a circle

    def _written(self, ids: Ids, first: int, stop: int) -> str:
        return "".join([self._table.entries[n].surface for n in ids.data[max(0, first) : stop]])

    def _is_part(self, ids: Ids, run: _Run) -> bool:
        """Tell whether the mark before a number is its minus sign or its decimal point."""
        first = run.first
        before = self._written(ids, first - 5, first)
        before, mark = before[:-1], before[-1]
        kind = self._table.entries[ids.data[first - 2]].kind if first > 1 else tags.BREAK
        if _RULES.linked.search(before):
            return False
        if mark == ".":
            may_start = kind in _BEFORE_POINT or before.endswith(("(", "、"))
            return may_start and run.numeral.isdecimal()
        # Elsewhere it may be a bullet or part of a name: -5つの理由, 図-1.
        is_measure = run.numeral[-1] in _LARGE_UNITS or bool(
            _RULES.measure.match(self._after(ids, run))
        )
        return is_measure or kind == tags.CASE_PARTICLE or before.endswith(("=", "比"))

    def _numeral(self, digits: str, lead: str, units: str, is_label: bool) -> int:
        table, surface = self._table, lead + digits
        if number := table.ids.get(key := (tags.NUMERAL, surface, units, is_label)):
            return number
        whole, point, fraction = digits.partition("・")
        if point and (whole_value := number_value(whole)):
            digits = f"{whole_value}.{fraction.translate(_KANJI_DIGITS)}"
        value = not is_label and number_value("0" + surface if lead == "." else digits + units)
        lemma = "-" * (lead not in ".") + value if value else surface
        pos = table.tag_set.numeral
        return table.add(key, Entry(surface, lemma, lemma, None, pos, tags.NUMERAL, True))


@cache
def _numeral_words() -> tuple[set[str], set[str]]:
    """Return all that the words of numeral_words.txt open with, and the words."""
    words = {word for (word,) in word_lines("numeral_words")}
    return {word[: size + 1] for word in words for size in range(len(word))}, words


def _shared_units(low: str, mark: str, high: str) -> str:
    """Return the units that a range names only once: the 万 of 2~3万, but not of 5000~1万."""
    parts = (mark in _RULES.RANGE_MARKS or mark in _RULES.LIST_MARKS) and _WITH_UNITS.fullmatch(
        high
    )
    if not parts:
        return ""
    step = _step(low, parts[1])
    is_range = step == 1 if mark in _RULES.LIST_MARKS else step > 0
    return parts[2] if is_range and number_value(low + parts[2]) else ""


def _step(low: str, high: str) -> Decimal:
    """Return how much more `high` is, or 0 unless both have a value."""
    start, end = number_value(low), number_value(high)
    return Decimal(end) - Decimal(start) if start and end else Decimal(0)


def _split(word: str) -> tuple[str, str]:
    parts = _NUMERAL_AND_REST.fullmatch(word)
    return (parts[1], parts[2]) if parts else ("", word)
