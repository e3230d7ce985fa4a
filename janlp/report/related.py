"""What a reader who looks up a term means as well: its compounds, and its other spellings."""

from collections import defaultdict
from itertools import combinations

from janlp.data import word_lines
from janlp.document.spellings import standard_spelling, word_key
from janlp.engines import tags
from janlp.tasks.mining.analysis import Analysis
from janlp.terms.marks import NEGATED

_LONGEST_COMPOUND = 20


def families(analysis: Analysis, n_jobs: int | None) -> dict[int, list[int]]:
    """Return, for each term that is part of others, its number and then theirs.

    A term is part of its compounds and of its negation, in whole words: 京都 is not in 東京都.

    >>> from janlp.tasks.mining.analysis import analyze
    >>> analysis = analyze(["京都", "東京都", "京都駅", "京都駅がない"])
    >>> [analysis.terms[family].tolist() for family in families(analysis, None).values()]
    [['京都', '京都駅', '京都駅_NEG'], ['京都駅', '京都駅_NEG']]
    """
    bare = [term.removesuffix(NEGATED) for term in analysis.terms]
    by_word = analysis.analyzer.variant(pos=sorted(set(tags.UPOS.values())), filters=[word_key])
    parses = [words[:_LONGEST_COMPOUND] for words in by_word.analyze_batch(bare, n_jobs=n_jobs)]
    marks = [NEGATED * term.endswith(NEGATED) for term in analysis.terms]
    numbers: dict[str, int] = {}
    for number, (words, mark) in enumerate(zip(parses, marks, strict=True)):
        numbers.setdefault("".join(words) + mark, number)
        numbers.setdefault(word_key(bare[number]) + mark, number)  # お店 is the 店 of 飲食店.
    found: dict[int, list[int]] = {}
    for number, (words, mark) in enumerate(zip(parses, marks, strict=True)):
        runs = {"".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)}
        for key in runs | {run + mark for run in runs}:
            if (part := numbers.get(key, number)) != number:
                found.setdefault(part, [part]).append(number)
    return dict(sorted(found.items()))


def listed_spellings(analysis: Analysis) -> defaultdict[str, list[str]]:
    """Return, by its standard spelling, each word's spellings and the user's synonyms for it."""
    listed = defaultdict(list, {words[0]: words for words in word_lines("spellings")})
    for head, others in analysis.analyzer.listed_synonyms.items():
        listed[standard_spelling(head)] += others
    return listed
