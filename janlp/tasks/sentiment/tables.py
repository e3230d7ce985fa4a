"""`sentiment` and `opinions`: a text's findings, added up or listed."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, starmap
from typing import TYPE_CHECKING, Any

from janlp.document.spellings import standard_spelling
from janlp.errors import ArgumentTypeError, JanlpError
from janlp.tasks.sentiment.findings import STRONG, Finding
from janlp.tasks.sentiment.own_words import OwnWords, load_words
from janlp.tasks.sentiment.passages import Passage, PassageMaker, Span
from janlp.tasks.sentiment.quoting import quoted_span
from janlp.tasks.sentiment.rules import findings
from janlp.tasks.sentiment.targets import (
    NounSpan,
    listed_with,
    noun_phrase,
    subject,
    target,
    with_owner,
)
from janlp.terms.analyzer import Analyzer
from janlp.terms.marks import marked
from janlp.terms.word_lists import load_synonyms

if TYPE_CHECKING:
    import pandas as pd

Aspects = Mapping[str, Iterable[str]] | str | os.PathLike[str]
Verdict = tuple[str, float, bool, list[Span]]
Opinion = tuple[str, str, str, bool, int, int]

SENTIMENT_COLUMNS = {"label": str, "score": float, "request": bool, "evidence": object}
OPINION_COLUMNS = {"row": int, "target": str, "opinion": str, "polarity": str}
OPINION_COLUMNS |= {"request": bool, "start": int, "end": int}

_NEUTRAL_BELOW, _WORTH_A_ROW = 0.2, 0.1
# Where the standard spelling, which is in lower case and has no polite prefix, would look odd.
_AS_SHOWN = {"wi-fi": "Wi-Fi", "有る": "ある"}
_AS_SHOWN |= {"勧め": "おすすめ", "見晴": "見晴らし", "当地": "ご当地"}
_AS_SHOWN |= {word: word for word in ("しやすい", "しにくい", "しづらい")}
_VAGUE = {"ところ", "所", "とこ", "箇所", "方", "もの", "物"}
_VAGUE |= {"様子", "確認", "十分", "臨時", "文句"}
_WHEN_OR_WHERE = ("後", "上", "時")  # アプデ後に開かない
_ADVERB = re.compile("y?(?:V|N[sp])")
_IS_THERE = re.compile("[gwm]?[BIL]*[r!]")
_DEFAULT_ANALYZER = Analyzer(clean=True)


def sentiment(
    texts: Iterable[Any], *, words: OwnWords | None = None, analyzer: Analyzer | None = None
) -> "pd.DataFrame":
    """Tell whether each text praises or complains, and whether it asks for something.

    Parameters
    ----------
    texts : iterable of str
        A missing value is neutral.
    words : mapping or path, optional
        Words and phrases of your field, which win over the built-in ones. Each is "positive",
        "negative", "neutral", a number from -2 to 2, "more_is_better" or "less_is_better".
    analyzer : Analyzer, optional
        Its tokenizer and cleaning are used. By default URLs, mail addresses and HTML are left out.

    Returns
    -------
    DataFrame
        A row for each text, with the index of a pandas column. `label` is "positive", "negative" or
        "neutral", `score` runs from -1 to 1, `request` is a bool, and `evidence` lists the
        `(start, end)` of the words that decided them, each to the end of its predicate.

    Examples
    --------
    >>> sentiment(["狭いが快適だった", "待ち時間が増えた", "駅から歩いた"])["label"].tolist()
    ['positive', 'negative', 'neutral']
    """
    import pandas as pd

    table = _frame(Judge(words=words, analyzer=analyzer).verdicts(texts), SENTIMENT_COLUMNS)
    return table.set_axis(texts.index) if isinstance(texts, pd.Series) else table


def opinions(
    texts: Iterable[Any],
    aspects: Aspects | None = None,
    *,
    words: OwnWords | None = None,
    analyzer: Analyzer | None = None,
) -> "pd.DataFrame":
    """List what is said about what.

    Parameters
    ----------
    texts : iterable of str
    aspects : mapping or path, optional
        From a name of yours to the targets that count as it. Other targets keep their own names.
    words : mapping or path, optional
        As in `sentiment`.
    analyzer : Analyzer, optional
        Its tokenizer and cleaning are used, and its synonyms name the targets.

    Returns
    -------
    DataFrame
        A row for each opinion that has a target. `row` is the text's position, from 0. `polarity`
        is "positive", "negative" or "neutral", `request` is a bool, and `text[start:end]` runs over
        the target and the opinion, to the end of its predicate.

    Examples
    --------
    >>> table = opinions(["朝食は美味しかったが部屋は汚かった"])
    >>> table[["target", "opinion", "polarity"]].to_numpy().tolist()
    [['朝食', '美味しい', 'positive'], ['部屋', '汚い', 'negative']]
    """
    found = Judge(aspects=aspects, words=words, analyzer=analyzer).opinions(texts)
    rows = ((row, *each) for row, own in enumerate(found) for each in own)
    return _frame(rows, OPINION_COLUMNS)


def sentiment_and_opinions(
    texts: Iterable[Any], **options: Any
) -> tuple["pd.DataFrame", "pd.DataFrame"]:
    """Return both tables from one reading of `texts`. `options` are those of `opinions`."""
    both = list(Judge(**options).both(texts))
    rows = ((row, *each) for row, (_, own) in enumerate(both) for each in own)
    return _frame((each for each, _ in both), SENTIMENT_COLUMNS), _frame(rows, OPINION_COLUMNS)


def tally(table: "pd.DataFrame") -> "pd.DataFrame":
    """Count the texts that praise, complain about and ask for each target of an `opinions` table.

    The columns are target, praise, complaints, requests and texts, with the most texts first.
    A request is not counted as a complaint too.
    """
    stated = ~table["request"].astype(bool)
    kinds = table[["target", "row"]].assign(
        praise=stated & (table["polarity"] == "positive"),
        complaints=stated & (table["polarity"] == "negative"),
        requests=~stated,
        texts=True,
    )
    counts = kinds.groupby(["target", "row"], sort=False).any().groupby("target", sort=False).sum()
    return counts.sort_values("texts", ascending=False, kind="stable").reset_index()


class Judge:
    """Yields the rows of both tables as it reads. The arguments are those of `opinions`."""

    def __init__(
        self,
        *,
        aspects: Aspects | None = None,
        words: OwnWords | None = None,
        analyzer: Analyzer | None = None,
    ) -> None:
        if not (analyzer is None or isinstance(analyzer, Analyzer)):
            raise ArgumentTypeError(f"analyzer must be a janlp.Analyzer; got {analyzer!r:.60}")
        analyzer = analyzer or _DEFAULT_ANALYZER
        self._maker = maker = PassageMaker(analyzer)
        if words is not None:
            maker.lexicon = maker.lexicon.with_words(load_words(words))
        self._synonyms = self._names(analyzer.listed_synonyms)
        self._aspects = self._names({} if aspects is None else _load_aspects(aspects))

    def verdicts(self, texts: Iterable[Any]) -> Iterator[Verdict]:
        """Yield the label, score, request and evidence of each of `texts`."""
        return starmap(_verdict, self._read(texts))

    def opinions(self, texts: Iterable[Any]) -> Iterator[list[Opinion]]:
        """Yield the opinions of each of `texts`."""
        return starmap(self._opinions, self._read(texts))

    def both(self, texts: Iterable[Any]) -> Iterator[tuple[Verdict, list[Opinion]]]:
        """Yield the verdict and the opinions of each of `texts`."""
        return ((_verdict(*read), self._opinions(*read)) for read in self._read(texts))

    def _read(self, texts: Iterable[Any]) -> Iterator[tuple[Passage, list[Finding]]]:
        # The rules are Python, which more threads would not speed up.
        maker = self._maker
        blocks = maker.analyzer.map_documents(maker.passages, texts, n_jobs=1)
        return ((passage, findings(passage)) for passage in chain.from_iterable(blocks))

    def _names(self, groups: Mapping[str, list[str]]) -> dict[str, str]:
        listed = {word: name for name, others in groups.items() for word in (name, *others)}
        keys = self._maker.lexicon.keys(list(listed))
        return {key: name for name, own in zip(listed.values(), keys, strict=True) for key in own}

    def _opinions(self, passage: Passage, found: list[Finding]) -> list[Opinion]:
        rows: dict[tuple[str, str, str, bool], Span] = {}
        for each in found:
            if not each.is_request and (
                abs(each.value) < 0.5
                or abs(each.value * each.weight) < _WORTH_A_ROW
                or each.is_aside
                or _is_adverb(passage, each)
            ):
                continue
            said = _spelled(each), _label(each.value), each.is_request
            phrases = _targets(passage, each)
            if present := _presence(passage, each, has_target=bool(phrases)):
                phrases, said = [present[0]], (present[1], *said[1:])
            for first, stop in phrases:
                span = quoted_span(passage, min(first, each.first), max(stop, each.stop))
                rows.setdefault((self._name(passage, first, stop), *said), span)
            key = self._maker.analyzer.word_key if self._aspects and not phrases else None
            if key and (aspect := self._aspects.get(key(each.opinion))):
                rows.setdefault((aspect, *said), quoted_span(passage, each.first, each.stop))
        return [(*said, *span) for said, span in rows.items()]

    def _name(self, passage: Passage, first: int, stop: int) -> str:
        words, key = passage.words, self._maker.analyzer.word_key
        name = ""
        for at in range(first, stop):
            is_spaced = name and passage.starts[at] > passage.ends[at - 1] and name[-1].isascii()
            is_stem = at + 1 < stop and passage.roles[at] in "AV" and passage.roles[at + 1] in "SpG"
            written = (
                passage.text[passage.starts[at] : passage.ends[at]] if is_stem else words[at].name
            )
            name += " " * bool(is_spaced) + _AS_SHOWN.get(written, written)
        if self._synonyms:
            name = self._synonyms.get(key(name), name)
        if not self._aspects:
            return name
        # The whole target, then its words from the last, then what it belongs to: 大浴場の脱衣所.
        if first > 1 and passage.roles[first - 1] == "z":
            first = max(0, first - 4)
        keys = [word.key for word in words[first:stop]]
        parts = (
            "".join(keys[start:end]) for end in range(len(keys), 0, -1) for start in range(end)
        )
        return next(filter(None, map(self._aspects.get, chain([key(name)], parts))), name)


def _load_aspects(aspects: Aspects) -> dict[str, list[str]]:
    try:
        return load_synonyms(aspects)
    except JanlpError as error:
        raise type(error)(str(error).replace("synonyms", "aspects")) from None


def _verdict(passage: Passage, found: list[Finding]) -> Verdict:
    score = round(math.tanh(sum([each.value * each.weight for each in found])), 3)
    label = _label(score)
    evidence: list[Span] = []
    for each in found:
        if each.is_request or label != "neutral" or abs(each.value * each.weight) >= _NEUTRAL_BELOW:
            start, end = quoted_span(passage, each.first, each.stop)
            while evidence and start < evidence[-1][1]:
                earlier = evidence.pop()
                start, end = min(start, earlier[0]), max(end, earlier[1])
            evidence.append((start, end))
    return label, score + 0.0, any(each.is_request for each in found), evidence


def _spelled(finding: Finding) -> str:
    word = _AS_SHOWN.get(finding.opinion) or standard_spelling(finding.opinion)
    return marked(word, finding.is_negated)


def _label(score: float) -> str:
    return "neutral" if abs(score) < _NEUTRAL_BELOW else "positive" if score > 0 else "negative"


def _targets(passage: Passage, finding: Finding) -> list[NounSpan]:
    roles, at = passage.roles, finding.at
    phrase = finding.target
    if phrase is None and finding.is_request:
        phrase = subject(passage, at, takes_object=True)
    elif phrase is None:
        phrase = target(passage, at, finding.stop)
    if not phrase or phrase[0] == phrase[1] or phrase[0] <= at < phrase[1]:
        return []
    first, stop = with_owner(roles, phrase)
    is_vague = stop == first + 1 and passage.words[first].name in _VAGUE
    is_vague |= passage.words[stop - 1].name in _WHEN_OR_WHERE and roles[stop : stop + 1] == "n"
    # 時間を過ごせた says nothing about time.
    is_vague |= finding.value > 0 and stop == first + 1 and passage.words[first].name == "時間"
    return [] if is_vague or first <= at < stop else listed_with(roles, (first, stop))


def _is_adverb(passage: Passage, finding: Finding) -> bool:
    """Tell すごく美味しい and 楽しく買い物できた, which say how much or how, and not of what."""
    roles, word = passage.roles, passage.words[finding.at]
    is_mild = word.value > 0 and (word.is_feeling or word.value < STRONG)
    if not is_mild or finding.stop > finding.at + 1:
        return False
    if word.name == "凄い" and roles[finding.stop : finding.stop + 1] in ("A", "K", "V"):
        return True
    is_inflected = passage.text[passage.ends[finding.at] - 1] == "く" and word.name != "良い"
    is_marked = (is_inflected and word.is_feeling) or roles.startswith("y", finding.stop)
    return bool(is_marked and _ADVERB.match(roles, finding.stop))


def _presence(
    passage: Passage, finding: Finding, *, has_target: bool
) -> tuple[NounSpan, str] | None:
    """Make the noun of 風情がある or 返信がない the target, and ある or ない the opinion."""
    at, word = finding.at, passage.words[finding.at]
    found = _IS_THERE.match(passage.roles, at + 1)
    if not found or finding.is_request or word.value < 0 or (has_target and word.value):
        return None
    if word.scale or (word.is_feeling and not word.more):  # たくさんある, ありがとうございます
        return None
    phrase = noun_phrase(passage.roles, at)
    return phrase and (phrase, "ない" if finding.is_negated else "ある")


def _frame(rows: Iterable[tuple[Any, ...]], columns: Mapping[str, type]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(columns)).astype(dict(columns))
