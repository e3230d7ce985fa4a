"""What a reader who looks up a term means as well: its compounds, and its other spellings."""

from collections import defaultdict
from itertools import combinations, product

from janlp.data import word_lines
from janlp.document.spellings import standard_spelling, word_key
from janlp.tasks.mining.analysis import Analysis
from janlp.tasks.mining.finding import word_analyzer
from janlp.terms.marks import unmarked

_LONGEST_COMPOUND = 20


def families(analysis: Analysis, n_jobs: int | None) -> dict[int, list[int]]:
    """Return, for each term that is part of others, its number and then theirs.

    A term is part of its compounds and of its negation, in whole words: 京都 is not in 東京都.

    >>> from janlp.tasks.mining.analysis import analyze
    >>> analysis = analyze(["京都", "東京都", "京都駅", "京都駅がない"])
    >>> [analysis.terms[family].tolist() for family in families(analysis, None).values()]
    [['京都', '京都駅', '京都駅_NEG'], ['京都駅', '京都駅_NEG']]
    """
    terms = list(map(unmarked, analysis.terms))
    by_word = word_analyzer(analysis.analyzer.variant())
    parses = by_word.analyze_batch([word for word, _ in terms], n_jobs=n_jobs)
    parsed = [
        (words[:_LONGEST_COMPOUND], term[1]) for words, term in zip(parses, terms, strict=True)
    ]
    numbers: dict[tuple[str, bool], int] = {}
    for number, (words, is_negated) in enumerate(parsed):
        numbers.setdefault(("".join(words), is_negated), number)
        numbers.setdefault((word_key(terms[number][0]), is_negated), number)  # お店 is in 飲食店.
    found: dict[int, list[int]] = {}
    for number, (words, is_negated) in enumerate(parsed):
        runs = {"".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)}
        for key in product(runs, {False, is_negated}):
            if (part := numbers.get(key, number)) != number:
                found.setdefault(part, [part]).append(number)
    return dict(sorted(found.items()))


def listed_spellings(analysis: Analysis) -> defaultdict[str, list[str]]:
    """Return, by its standard spelling, each word's spellings and the user's synonyms for it."""
    listed = defaultdict(list, {words[0]: words for words in word_lines("spellings")})
    for head, others in analysis.analyzer.listed_synonyms.items():
        listed[standard_spelling(head)] += others
    return listed
