"""Labelled texts for the models of opinions. Of the survey, only its years up to 2023 are read."""

import random
from pathlib import Path

import numpy as np
from fitting import analyzer

from examples import SAMPLES

# isort: split
import corpora
from opinion_labels import KINDS, Labelled, Opinion, by_offsets, samples
from sentiment import chabsa, survey

from janlp import split_sentences
from janlp.tasks.sentiment.judging import Judgement, reading
from janlp.tasks.sentiment.lexicon import built_in_lexicon

# Of adjectives, with the kind of opinion that each makes. Otherwise the word list tells.
_ENDINGS = {
    **dict.fromkeys(["くない", "かった", "すぎる", "かったのに", "いとは言い難い"], ""),
    **dict.fromkeys(
        ["くしてください", "くしないでください", "くなりませんか", "くすべきではない"], "request"
    ),
    "いと聞いた": "nothing",
}


def labelled_texts(data: Path, split: str) -> list[Labelled]:
    """Every tenth of the labelled survey answers is for the dev split."""
    answers = by_offsets(SAMPLES / "survey_opinions.tsv", corpora.survey_answers(data))
    if split == "dev":
        return answers[::10]
    reports = chabsa(data, "train")[0]
    return [
        *samples(held_out=False),
        *(each for at, each in enumerate(answers) if at % 10),
        *(
            each._replace(weight=0.5)
            for each in by_offsets(SAMPLES / "chabsa_opinions.tsv", reports)
        ),
        *encyclopedia(data),
        *listed_verdicts(),
    ]


def encyclopedia(data: Path) -> list[Labelled]:
    """An encyclopedia and its quiz name good and bad things, and give no verdict."""
    draw = random.Random(0)
    paragraphs = draw.sample(corpora.wikipedia(data), 1500)
    sentences = [each for own in paragraphs[:300] for each in split_sentences(own)]
    texts = [*sentences, *paragraphs[300:], *draw.sample(corpora.questions(data), 600)]
    return [Labelled(each, "neutral", [], 0.5) for each in texts]


def listed_verdicts() -> list[Labelled]:
    """Say the word list's plainest entries in a few ways, so that a bare remark is trusted."""
    own, draw = reading(analyzer("unidic")), random.Random(0)
    lexicon = built_in_lexicon(own)
    names, fields = np.array(lexicon.names), lexicon.fields
    clear = names[np.abs(fields["value"]) >= 0.7].tolist()
    stems = [each[:-1] for each in clear if each[-1] == "い" and not each.endswith("ない")]
    amounts = [each for each in names[fields["scale"] != 0].tolist() if each[-1] in "いる"]
    things = names[fields["more"] != 0].tolist()
    said = [("", each, "") for each in clear]
    said += [("", stem, ending) for stem in stems for ending in draw.sample(sorted(_ENDINGS), 4)]
    said += [(each + "が", draw.choice(amounts), "") for each in things * 2]
    said += [(draw.choice(things) + "を", stem, "く") for stem in stems[::2]]
    texts = ["".join(each) + draw.choice(["", "。"]) for each in said]
    judgement = Judgement(own, lexicon, own.document(texts))
    values = judgement.meanings.values[np.diff(judgement.clauses.rows, append=len(texts)) != 0]
    found = []
    for (thing, _, ending), text, value in zip(said, texts, values, strict=True):
        label, kind = ("positive", "praise") if value > 0 else ("negative", "complaint")
        if fixed := "request" if ending == "く" else _ENDINGS.get(ending):
            label, kind = "neutral", fixed
        opinion = Opinion(kind, "", (len(thing), len(text)), [(0, len(thing) - 1)] * bool(thing))
        if fixed or abs(value) > 0.5:
            found.append(Labelled(text, label, [opinion] * (kind in KINDS.values()), 0.25))
    return found


def rated_texts(data: Path) -> list[Labelled]:
    """Return the texts that have only a verdict. A rating is of the whole visit."""
    ratings = {"positive": ("satisfied", 0.3), "negative": ("dissatisfied", 2)}
    rated = [
        Labelled(text, ratings[label][0], None, ratings[label][1])
        for text, label in zip(*survey(data, "train"), strict=True)
    ]
    reports = [
        Labelled(text, label, None, 2) for text, label in zip(*chabsa(data, "train"), strict=True)
    ]
    return rated + reports
