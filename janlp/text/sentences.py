"""Splitting a text into sentences.

>>> split_sentences("「もう帰る。また明日。」と言った。本当？はい！")
['「もう帰る。また明日。」と言った。', '本当？', 'はい！']
"""

import re
from collections.abc import Iterator

from janlp.text import sentence_cues as cues
from janlp.text.characters import HIRAGANA, LINE_BREAKS
from janlp.text.finders import Span, compiled
from janlp.text.inputs import as_text

# The lengths, in characters, at which mail programs and page layouts break lines.
_WRAP_LENGTHS = range(20, 101)
_WRAP_SLACK = 2

Verdict = tuple[int, bool]
"""Where to read on, and whether a sentence ends there."""


def split_sentences(text: str) -> list[str]:
    """Return the sentences of a text, as written and without the white space between them.

    Examples
    --------
    >>> split_sentences("了解です(^o^)円周率は3.14です。モーニング娘。が好き！")
    ['了解です(^o^)', '円周率は3.14です。', 'モーニング娘。が好き！']
    """
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return each sentence's start and end. Only white space lies outside them.

    Examples
    --------
    >>> sentence_spans("猫だ。 犬だ。")
    [(0, 3), (4, 7)]
    """
    text = as_text(text)
    search = compiled(cues.CANDIDATE).search
    skip_space = compiled(r"\s*+").match
    spans: list[Span] = []
    start = position = len(text) - len(text.lstrip())
    while match := search(text, position):
        at, position = match.span()
        kind = match.lastgroup
        if kind == "plain":
            spans.append((start, at + 1))
            start = position
            continue
        if kind == "line":
            position = skip_space(text, at).end()  # type: ignore[union-attr]
            end = _trimmed(text, at)
            if not _is_wrapped(text, start, end, position):
                spans.append((start, end))
                start = position
            continue
        if kind == "stop":
            position, ends = _at_stop(text, start, at)
        elif kind == "space":
            position, ends = at + 1, _at_space(text, at)
        elif kind != "bracket" or _at(cues.MOOD, text, at):
            position, ends = _at_mark(text, start, at)
        elif text[position - 2] in cues.STOPS:
            *inner, (position, ends) = _at_quotes(text, start, at, position)
            for end, _ in inner:
                spans.append((start, end))
                start = end
        else:
            continue
        if ends:
            spans.append((start, _trimmed(text, position)))
            start = position = skip_space(text, position).end()  # type: ignore[union-attr]
    if start < len(text):
        spans.append((start, _trimmed(text, len(text))))
    return spans


def _at(pattern: str, text: str, position: int) -> re.Match[str] | None:
    return compiled(pattern).match(text, position)


def _past(pattern: str, text: str, position: int) -> int:
    match = compiled(pattern).match(text, position)
    return match.end() if match else position


def _trimmed(text: str, end: int) -> int:
    while text[end - 1].isspace():
        end -= 1
    return end


def _at_stop(text: str, start: int, at: int) -> Verdict:
    mark, following = text[at], text[at + 1 : at + 2]
    if mark in cues.PERIODS:
        if following and following in cues.PERIODS:
            return _at_mark(text, start, at)
        if not _is_full_stop(text, start, at):
            return at + 1, False
    end = _past(cues.TAIL, text, at + 1)
    if end == len(text) or text[end] in LINE_BREAKS:
        return end, mark not in cues.EXCLAMATIONS or not _at(cues.QUOTED_BELOW, text, end)
    if _at(cues.AFTER_NAME, text, end):
        return end, bool(_at(cues.OPENING_WORD, text, end))
    if mark in cues.EXCLAMATIONS:
        goes_on = _at(cues.INSIDE_LATIN, text, end) or _at(cues.PARTICLE, text, end)
        return end, not goes_on
    return end, not _at(cues.CONTINUES, text, end)


def _is_full_stop(text: str, start: int, at: int) -> bool:
    """Tell a period that ends a sentence from those in 3.14, 価格.com, Mr. and `1. はじめに`."""
    if at == start or compiled(cues.LIST_NUMBER).fullmatch(text, start, at):
        return False
    if _at(cues.PERIOD_INSIDE, text, at):
        return False
    return not compiled(cues.ABBREVIATION).search(text, max(start, at - 6), at)


def _at_mark(text: str, start: int, at: int) -> Verdict:
    """Judge an emoji, a face, an ornament or an ellipsis, which may as well stand mid-sentence."""
    end = max(_past(cues.TAIL, text, at), at + 1)
    # A face may have an arm, and a space, before it.
    word_end = at - 1 if at > start and _at(cues.MOOD, text, at - 1) else at
    word_end -= word_end > start and text[word_end - 1] in " 　"
    if word_end <= start:
        return end, False
    if stop := compiled(cues.CLEAR_STOP).search(text, at + 1, end):
        if not _at(cues.MOOD, text, at) or stop.end() == end:
            return _at_stop(text, start, stop.start())
    if _at(cues.PARTICLE, text, end) or _at(cues.AFTER_PARTICLE, text, word_end):
        return end, False
    if _at(cues.FEELING, text, at):
        return end, not (text[word_end - 1].isascii() and text[end : end + 1].isascii())
    if text[at] in cues.ELLIPSES:
        return end, bool(_at(cues.AFTER_POLITE_END, text, word_end))
    return end, bool(_at(cues.AFTER_PREDICATE, text, word_end))


def _at_space(text: str, at: int) -> bool:
    """In chat, a space often stands for the full stop."""
    return bool(_at(cues.AFTER_POLITE_END, text, at) and _at(cues.FRESH_START, text, at))


def _at_quotes(text: str, start: int, at: int, end: int) -> Iterator[Verdict]:
    """Judge quotations in a row, the first of which ends in a stop: 「はい。」「いいえ。」."""
    ends = [end]
    while text[end : end + 1] in ("「", "『") and (quote := _at(cues.BRACKETED, text, end + 1)):
        end = quote.end()
        ends.append(end)
    # Inside a sentence, 「けいおん！」 is a title and （1990年生まれ。） an aside.
    stands_alone = at == start or (text[at] in "「『｢" and text[ends[0] - 2] in cues.FULL_STOPS)
    if not stands_alone or _at(cues.QUOTING, text, end):
        yield end, False
        return
    for inner in ends[:-1]:
        yield inner, True
    yield _past(cues.TAIL, text, end), text[end - 2] in cues.STOPS


def _is_wrapped(text: str, start: int, end: int, resume: int) -> bool:
    """Tell whether the sentence from `start` goes on past the line break in `end:resume`."""
    gap = text[end:resume]
    if resume == len(text) or (len(gap) > 1 and len(f"{gap}.".splitlines()) > 2):
        return False
    if _at(cues.ITEM, text, resume):
        return False
    is_indented = gap[-1] not in LINE_BREAKS
    if _at(cues.ITEM, text, start) and not is_indented and text[end - 1] not in "、，":
        return False
    if _at(cues.AFTER_CONNECTIVE, text, end) or _at(cues.FRAGMENT, text, resume):
        return True
    if not text[end - 1].isalnum() or is_indented or _at(cues.AFTER_FINAL_FORM, text, end):
        return False
    # With no sign in the words, it takes a line of prose that is as full as the next one.
    line = text[max(0, end - _WRAP_LENGTHS.stop) : end].splitlines()[-1]
    if len(line) not in _WRAP_LENGTHS:
        return False
    following = text[resume : resume + _WRAP_LENGTHS.stop + _WRAP_SLACK].splitlines()[0]
    if line.isascii():
        return line.count(" ") > 3 and (following[0].islower() or line.rsplit(" ")[-1].islower()) and following[0].isascii() and not following.startswith("http")
    if _width(following) > _width(line) + 2 * _WRAP_SLACK or not compiled(_PROSE).search(line):
        return False
    is_as_full = _width(following) >= _width(line) - 2 * _WRAP_SLACK
    return "。" in following or (is_as_full and "。" in text[resume : resume + 4 * len(line)])


_PROSE = rf"[{HIRAGANA}][、。，]|[はをが][^、。]*+\Z"


def _width(line: str) -> int:
    return 2 * len(line) - len(line.encode("ascii", "ignore"))
