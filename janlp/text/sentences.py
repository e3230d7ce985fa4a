"""Splitting a text into sentences.

>>> split_sentences("「もう帰る。また明日。」と言った。本当？はい！")
['「もう帰る。また明日。」と言った。', '本当？', 'はい！']
"""

import re
from collections.abc import Iterable, Iterator

from janlp.text import faces
from janlp.text import sentence_cues as cues
from janlp.text.characters import EXCLAMATIONS, FULL_STOPS, LINE_BREAKS
from janlp.text.composing import with_usual_kana
from janlp.text.finders import Span
from janlp.text.inputs import as_text
from janlp.text.patterns import compiled

_WRAP_SLACK = 2
# A line longer than this, after a shorter one, is a paragraph under its heading.
_PARAGRAPH_LENGTH = 45
_STOP_AND_BREAKS = 6
_INSIDE_FACES = f"(（{faces.RARE_SIGNS}"
_SPACES = r"\s*+"

Verdict = tuple[int, bool]
"""Where to read on, and whether a sentence ends there."""


def split_sentences(text: str) -> list[str]:
    """Return the sentences of a text, as written and without the white space between them.

    Parameters
    ----------
    text : str
        A missing value (None, NaN) has no sentences.

    Examples
    --------
    >>> split_sentences("了解です(^o^)円周率は3.14です。モーニング娘。が好き！")
    ['了解です(^o^)', '円周率は3.14です。', 'モーニング娘。が好き！']
    """
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return each sentence's start and end. Only white space lies outside them.

    Parameters
    ----------
    text : str
        A missing value (None, NaN) has no sentences.

    Examples
    --------
    >>> sentence_spans("猫だ。 犬だ。")
    [(0, 3), (4, 7)]
    """
    text = as_text(text)
    if "\u3099" not in text and "\u309a" not in text:  # the sound marks of decomposed kana
        return _spans(text)
    composed = with_usual_kana(text)
    return composed.listed_source_spans(_spans(composed.text))


def _spans(text: str) -> list[Span]:
    spans: list[Span] = []
    start = position = len(text) - len(text.lstrip())
    while True:
        for match in compiled(cues.CANDIDATE).finditer(text, position):
            kind = match.lastgroup
            if kind is None:
                continue
            if kind in ("plain", "break", "exclamation"):
                end, next_start = match.span(kind)
                spans.append((start, end - 1 if kind == "break" else end))
                start = next_start
                continue
            for position, ends in _verdicts(text, start, match.end() - 1, kind):
                if ends:
                    spans.append((start, _trimmed(text, position)))
                    start = position = _past(_SPACES, text, position)
            if position > match.end():
                break  # to search on from there
        else:
            break
    if start < len(text):
        spans.append((start, _trimmed(text, len(text))))
    return spans


def _verdicts(text: str, start: int, at: int, kind: str) -> Iterable[Verdict]:
    if kind == "line":
        resume = _past(_SPACES, text, at)
        return [(resume, not _is_wrapped(text, start, _trimmed(text, at), resume))]
    if kind == "stop":
        return [_at_stop(text, start, at)]
    if kind == "bracket" and not (text[at] in "(（" and _at(cues.MOOD, text, at)):
        pair = _at(cues.BRACKETED, text, at)
        if pair and pair[0][-2] in cues.STOPS:
            return _at_quotes(text, start, at, pair.end())
        return [(pair.end() if pair else at + 1, False)]
    if kind == "space":
        return [(at + 1, _at_space(text, at))]
    return [_at_mark(text, start, at)]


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
        if _at(cues.FIRST_ITEM, text, start) and (
            item := compiled(cues.NEXT_ITEM).search(text, max(start, at - 3), at + 3)
        ):
            return item.start(), True
        if not _is_full_stop(text, start, at):
            return at + 1, False
    return _after_stop(text, mark, _past(cues.TAIL, text, at + 1))


def _after_stop(text: str, mark: str, end: int) -> Verdict:
    if end == len(text) or text[end] in LINE_BREAKS:
        return end, mark not in EXCLAMATIONS or not _at(cues.QUOTED_BELOW, text, end)
    if _at(cues.AFTER_NAME, text, end):
        return end, bool(_at(cues.OPENING_WORD, text, end))
    if mark in EXCLAMATIONS:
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
    mood = _mood_around(text, start, at)
    word_end, mark_end = mood.span() if mood else (at, at + 1)
    end = max(_past(cues.TAIL, text, mood.end() if mood else at), mark_end)
    word_end -= word_end > start and text[word_end - 1] in " 　"
    if word_end <= start:
        return end, False
    if stop := compiled(cues.CLEAR_STOP).search(text, mark_end, end):
        return _after_stop(text, stop[0], end)
    if _at(cues.PARTICLE, text, end) or _at(cues.AFTER_PARTICLE, text, word_end):
        return end, False
    if mood or _at(cues.FEELING, text, at):
        return end, not (text[word_end - 1].isascii() and text[end : end + 1].isascii())
    if text[at] in faces.RARE_SIGNS:
        return end, False
    if text[at] in cues.ELLIPSES:
        return end, bool(_at(cues.AFTER_POLITE_END, text, word_end))
    # An emoji closes more readily than ☆, ♪ or w, which names also hold.
    after = cues.AFTER_KANA if text[at] > "\uffff" else cues.AFTER_PREDICATE
    return end, bool(_at(after, text, word_end))


def _mood_around(text: str, start: int, at: int) -> re.Match[str] | None:
    """Return the face or (笑) that holds position `at`, with the arm that may come before."""
    lead = faces.LONGEST_LEAD if text[at] in _INSIDE_FACES else 0
    for position in range(max(start, at - lead), at + 1):
        if (mood := _at(cues.MOOD, text, position)) and mood.end() > at:
            return mood
    return None


def _at_space(text: str, at: int) -> bool:
    """In chat, a space often stands for the full stop."""
    return bool(_at(cues.AFTER_POLITE_END, text, at) and _at(cues.FRESH_START, text, at))


def _at_quotes(text: str, start: int, at: int, end: int) -> Iterator[Verdict]:
    """Judge quotations in a row, the first of which ends in a stop: 「はい。」「いいえ。」."""
    ends = [end]
    while text[end : end + 1] in ("「", "『") and (quote := _at(cues.BRACKETED, text, end)):
        end = quote.end()
        ends.append(end)
    # Inside a sentence, 「けいおん！」 is a title and （1990年生まれ。） an aside.
    is_speech = text[at] in "「『｢" and text[ends[0] - 2] in FULL_STOPS
    is_speech = is_speech or bool(text[at] in '"“' and _at(cues.ENGLISH_START, text, end))
    stands_alone = is_speech or (at == start and text[at] not in "【［[〈《")
    if not stands_alone or _at(cues.QUOTING, text, end):
        yield end, False
        return
    for inner in ends[:-1]:
        yield inner, True
    # At the end of a line, the line break decides: と言った may follow it.
    if _at(cues.LINE_END, text, end):
        yield end, False
    else:
        yield _past(cues.TAIL, text, end), text[end - 2] in cues.STOPS


def _is_wrapped(text: str, start: int, end: int, resume: int) -> bool:
    """Tell whether the sentence from `start` goes on past the line break in `end:resume`."""
    gap = text[end:resume]
    if resume == len(text) or (len(gap) > 1 and len(f"{gap}.".splitlines()) > 2):
        return False
    if (quoted := _at(cues.MAIL_QUOTE, text, resume)) and _at(cues.MAIL_QUOTE, text, start):
        start, resume = _past(cues.MAIL_QUOTE, text, start), quoted.end()
    if _at(cues.ITEM, text, resume):
        return False
    is_indented = gap[-1] not in LINE_BREAKS
    has_comma = text[end - 1] in "、，"
    if not (is_indented or has_comma) and _at(cues.ITEM, text, start):
        return False
    if _at(cues.FRAGMENT, text, resume):
        return True
    if not (has_comma or text[end - 1].isalnum() or text[end - 1] == ","):
        return False
    line = text[max(0, end - cues.FULL_LINE.stop) : end].splitlines()[-1]
    following = text[resume : resume + cues.FULL_LINE.stop + _WRAP_SLACK].splitlines()[0]
    if _at(cues.AFTER_CONNECTIVE, text, end):
        if has_comma or _at(cues.LEADS_TO_SPEECH, text, end):
            return True
        if len(following) > max(_PARAGRAPH_LENGTH, len(line) + _WRAP_SLACK):
            if _at(cues.AFTER_HEADLINE_PARTICLE, text, end):
                return _is_mail(text, start, resume)
            return bool(_at(cues.POLITE_END, text, resume))
        is_loose = not is_indented and _at(cues.AFTER_LOOSE_CONNECTIVE, text, end)
        return not is_loose or bool(_at(cues.FORMAL_END, text, resume))
    if _leads_on(text, start, end, resume, line):
        return True
    if is_indented or len(line) not in cues.FULL_LINE or _at(cues.AFTER_FINAL_FORM, text, end):
        return False
    return _is_full_line(line, following, text[resume : resume + 4 * len(line)])


def _leads_on(text: str, start: int, end: int, resume: int, line: str) -> bool:
    """Tell whether a line that could stand alone is rather a phrase of the polite one below it."""
    if not _at(cues.MAY_LEAD_ON, text, end) or _at(cues.NEW_THOUGHT, text, resume):
        return False
    clause = text[max(start, end - cues.FULL_LINE.start) : end]
    if _at(cues.AFTER_ADVERB, text, end) or compiled(cues.QUANTITY_IN_CLAUSE).search(clause):
        return True
    if not _at(cues.AFTER_PLAIN_FORM, text, end):
        return False
    if _at(cues.DEPENDENT_NOUN, text, resume):
        return True
    # In polite mail a plain form ends no sentence. In a survey answer it often does.
    if _at(cues.AFTER_POLITE_END, text, end) or compiled(cues.PLAIN_HEADING).search(line):
        return False
    if compiled(cues.BARE_MODIFIER).fullmatch(line) and _at(cues.DESCRIBED_NOUN, text, resume):
        return True
    return _is_mail(text, start, resume)


def _is_mail(text: str, start: int, resume: int) -> bool:
    """Tell by honorifics, or by a polite sentence just before this one, which is polite too."""
    rest = _at(cues.POLITE_END, text, resume)
    return rest is not None and bool(
        compiled(cues.HONORIFIC).search(text, start, rest.end())
        or compiled(cues.AFTER_POLITE_SENTENCE).search(
            text, max(0, start - _STOP_AND_BREAKS), start
        )
    )


def _is_full_line(line: str, following: str, rest: str) -> bool:
    """With no sign in the words, it takes a line of prose that is as full as the next one."""
    if line.isascii():
        words = line.split()
        runs_on = words[-1].isalpha() and words[-1].islower() and following[0].isascii()
        return len(words) > 4 and (runs_on or following[0].islower()) and "://" not in following[:8]
    room = _width(line) - _width(following)
    if room < -2 * _WRAP_SLACK or "。" not in (following if room > 2 * _WRAP_SLACK else rest):
        return False
    return bool(compiled(cues.PROSE).search(line)) and not compiled(cues.HEADLINE).search(line)


def _width(line: str) -> int:
    return 2 * len(line) - len(line.encode("ascii", "ignore"))
