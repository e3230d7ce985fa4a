"""How far a finding is quoted: to the end of its predicate, where a negation may still come.

The pattern runs over the letters of data/words/sentiment_grammar.txt.
"""

import re
from bisect import bisect_left

from janlp.tasks.sentiment.passages import Passage, Span
from janlp.tasks.sentiment.targets import REACH

_LINK = "[gwmonc&fO?BILC]"  # particles, formal nouns and adverbs
_HELPER = "[dt!isrpvxYFjXheaybES]"  # auxiliaries, light verbs, "think" and suffixes
_REST_OF_PREDICATE = re.compile(
    rf"""(?: (?<=[KNG]) (?:[NGP]|f(?!k))                                     # kaizen + ten
           | {_LINK}* {_HELPER}                                              # beki + da to omou
           | ,? (?:k|{_LINK})* (?:(?<![,eb])[VAKN]c?)? {_HELPER}* [wm]? !    # beki + to wa iwanai
         )* \??""",
    re.VERBOSE,
)
_DRAWN_OUT = re.compile("[ー~]*")
_QUOTE_MARKS = tuple("「」『』【】“”")


def predicate_stop(passage: Passage, stop: int) -> int:
    """Return the index of the word after the predicate that goes on from the word before `stop`."""
    words, starts, ends = passage.words, passage.starts, passage.ends
    least, reached = stop, 0
    while reached < stop:
        rest = _REST_OF_PREDICATE.match(passage.roles, stop, least + REACH)
        stop = reached = max(stop, rest.end()) if rest else stop
        at = bisect_left(passage.negations, (ends[stop - 1],))
        if at and passage.negations[at - 1][1] > ends[stop - 1]:  # 売店が駅の近くにない
            stop = bisect_left(starts, passage.negations[at - 1][1])
        elif stop < min(len(words), least + REACH) and words[stop].is_suffix:  # 嫌 + がる
            stop += 1
    while stop > least and passage.text.startswith(_QUOTE_MARKS, starts[stop - 1]):
        stop -= 1
    return stop


def quoted_span(passage: Passage, first: int, stop: int) -> Span:
    """Return where some words are written, with the rest of the last one's predicate."""
    end = passage.ends[predicate_stop(passage, stop) - 1]
    drawn_out = _DRAWN_OUT.match(passage.text, end)
    return passage.as_written(passage.starts[first], drawn_out.end() if drawn_out else end)
