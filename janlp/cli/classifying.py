"""The commands that train, score and apply a classifier."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

import janlp
from janlp.cli.analysis import analyzer_options
from janlp.cli.console import progress, say
from janlp.cli.masking import masking
from janlp.cli.options import (
    COUNT,
    ENCODER_FLAGS,
    Decorator,
    bundle,
    choice,
    command,
    jobs_option,
    named_encoder,
    only_given,
    option,
    seed_option,
)
from janlp.cli.settings import Settings
from janlp.cli.streams import (
    Input,
    Output,
    Target,
    file_option,
    input_options,
    output_options,
    writing_options,
)
from janlp.errors import ArgumentError

if TYPE_CHECKING:
    from janlp.tasks.classification.classifier import Classifier

_PREDICTED_AT_ONCE = 5000

_label_option = option(
    "Input",
    "-l",
    "--label",
    default="label",
    metavar="NAME",
    help="The column that holds the label.  [default: label, which in a folder is the subfolder]",
)


def _separator_option(description: str) -> Decorator:
    def checked(context: click.Context, parameter: click.Parameter, typed: str | None) -> Any:
        if typed == "":
            raise click.BadParameter("it cannot be empty.")
        return {r"\n": "\n", r"\t": "\t"}.get(typed or "", typed)

    names = "--label-separator", "separator_of_labels"
    return click.option(*names, metavar="TEXT", callback=checked, help=description)


_several_option = _separator_option("A cell holds several labels, with this between them.")


def _load(
    model: str, dictionary: str | None, encoder: str | None, n_jobs: int | None
) -> "Classifier":
    loaded = janlp.Classifier.load(model, dictionary=dictionary, encoder=encoder)
    masking().adopt(loaded)
    # It may have learnt its labels with fewer masks than there are now.
    loaded._use(replace(loaded._fitted, classes=masking().names(loaded._fitted.classes)))
    return loaded.set_params(n_jobs=n_jobs)


_model_options = bundle(
    "classifier",
    _load,
    [
        click.argument("model", type=click.Path(exists=True, dir_okay=False)),
        click.option(
            "--dictionary",
            metavar="PATH",
            help="Where the dictionary now is, if the model was trained with a path to one.",
        ),
        click.option(
            "--encoder",
            metavar="MODEL",
            help="The model's encoder, if its folder has moved or it has yet to be downloaded.",
        ),
        jobs_option,
    ],
)


def _training(encoder: Any, query_prompt: Any, document_prompt: Any, **options: Any) -> Any:
    return only_given(options | {"encoder": named_encoder(encoder, query_prompt, document_prompt)})


_training_options = bundle(
    "options",
    _training,
    [
        click.option(
            "--model",
            type=choice("svm", "naive_bayes", "centroid", "perceptron"),
            help="[default: svm]",
        ),
        click.option(
            "--characters/--no-characters",
            default=None,
            help="Also learn from character n-grams, which no --pos or stop word hides.  "
            "[default: on]",
        ),
        *ENCODER_FLAGS,
        seed_option,
        jobs_option,
    ],
)


@command
@input_options
@_label_option
@_several_option
@file_option("Save the model here, such as model.janlp.", required=False)
@click.option(
    "--score/--no-score", default=True, help="Print a score on held-out texts.  [default: score]"
)
@click.option(
    "--folds",
    type=click.IntRange(2),
    metavar="N",
    help="Score by N-fold cross-validation.  [default: 5; from 5,000 texts on, hold out a fifth]",
)
@click.option("--top-terms", **COUNT, help="Print each label's N telling terms.")
@_training_options
@analyzer_options
def train(
    source: Input,
    label: str,
    separator_of_labels: str | None,
    output: str | None,
    score: bool,
    folds: int | None,
    top_terms: int | None,
    settings: Settings,
    options: dict[str, Any],
) -> None:
    """Train a classifier, and score it on held-out texts.

    The saved model has learnt from all texts. Rows with no label are left out.
    """
    from janlp.tasks.classification.held_out import held_out_evaluation

    if not (score or output or top_terms):
        raise click.UsageError("With --no-score, give -o to save the model.")
    if output:
        source.refuse_as(output)
    classifier = _untrained(settings, options)
    _, texts, labels = _labelled(source, label, separator_of_labels)
    if output or top_terms:
        classifier.fit(texts, labels)
    if output:
        classifier.save(output)
        say(f"Saved {output}: {len(texts):,} texts, {len(classifier.classes_):,} labels.")
    if score:
        try:
            evaluation, method = held_out_evaluation(classifier, texts, labels, folds=folds)
        except ArgumentError as error:
            if folds or not output:
                raise
            say(f"No score: {error}.")
        else:
            click.echo(f"Held out by {method}: {evaluation}")
    if top_terms:
        click.echo()
        for name, terms in classifier.top_terms(top_terms).items():
            click.echo(f"{name}: {'、'.join(term for term, _ in terms)}")


@command
@_model_options
@input_options
@_label_option
@_several_option
@option("Output", "--report", type=Target(), help="Save each label's precision, recall and F1.")
@option("Output", "--confusion", type=Target(), help="Save the confusion matrix.")
@option("Output", "--mistakes", type=Target(), help="Save the texts that got a wrong label.")
@writing_options
def evaluate(
    classifier: "Classifier",
    source: Input,
    label: str,
    separator_of_labels: str | None,
    output: Output,
    **targets: str | None,
) -> None:
    """Score a model on labelled texts.

    Rows with no label are left out.
    """
    from janlp.tasks.classification.labels import as_classes, each_label, regrouped

    files = {name: output.beside(path) for name, path in targets.items() if path}
    separator, classes = (
        _separator_for(classifier, separator_of_labels),
        classifier.classes_.tolist(),
    )
    _, texts, labels = _labelled(source, label, separator, classes)
    labels = regrouped(as_classes(each_label(labels), classes), labels)
    evaluation = classifier.evaluate(texts, labels)
    for name, file in files.items():
        frame = getattr(evaluation, name)
        if name == "mistakes":
            frame = _for_cells(frame, separator, "predicted", "confidence")
        else:
            frame = frame.reset_index(allow_duplicates=True)
        file.table(frame)
    click.echo(evaluation)


@command
@_model_options
@input_options
@output_options
@click.option("--probabilities", is_flag=True, help="Add a column for each label's probability.")
@click.option("--explain", **COUNT, help="Add the N terms that weigh most, for (+) or against (-).")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    metavar="P",
    help="Give no label if its probability is under P, or the model knows no word of the text.",
)
@_separator_option("Between a text's labels, if the model gives several.  [default: ,]")
def predict(
    classifier: "Classifier",
    source: Input,
    output: Output,
    probabilities: bool,
    explain: int | None,
    min_confidence: float | None,
    separator_of_labels: str | None,
) -> None:
    """Label texts with a model.

    Every row keeps its columns, and gains "predicted" and "probability". As text, the output is
    a label on each line.
    """
    if output.format == "text" and (probabilities or explain):
        raise click.UsageError("--probabilities and --explain need a table as output.")
    separator = _separator_for(classifier, separator_of_labels)
    rows = partial(_predictions, classifier, separator, probabilities, explain, min_confidence)
    names = ["predicted", "probability"]
    names += [f"probability_{name}" for name in classifier.classes_ if probabilities]
    output.results(source, names + ["evidence"] * bool(explain), rows, streams=True)


@command
@input_options
@_label_option
@_several_option
@output_options
@click.option("-k", "--top", **COUNT, help="Only the N likeliest.  [default: all]")
@click.option(
    "--folds",
    type=click.IntRange(2),
    default=5,
    metavar="N",
    help="Hold out N parts.  [default: 5]",
)
@_training_options
@analyzer_options
def label_issues(
    source: Input,
    label: str,
    separator_of_labels: str | None,
    output: Output,
    top: int | None,
    folds: int,
    settings: Settings,
    options: dict[str, Any],
) -> None:
    """List the rows whose label is likeliest to be wrong.

    Each row is judged by a model that was trained without it. "score" is that model's probability
    that the label is wrong. Rows are numbered from 1 below the header, without the empty ones.
    """
    source.refuse_as(output.path)
    classifier = _untrained(settings, options)
    rows, texts, labels = _labelled(source, label, separator_of_labels)
    issues = classifier.label_issues(texts, labels, folds=folds)
    say(f"{len(issues):,} of {len(texts):,} rows would get another label.")
    issues["row"] = [rows[place] for place in issues["row"]]
    issues = _for_cells(issues[:top], separator_of_labels, "suggested", "score")
    output.table(issues)


def _untrained(settings: Settings, options: dict[str, Any]) -> "Classifier":
    analyzer = settings.analyzer(janlp.Analyzer.for_classifying) if settings else None
    return janlp.Classifier(analyzer=analyzer, **options)


def _separator_for(classifier: "Classifier", given: str | None) -> str | None:
    """Return what stands between labels, if the classifier gives several."""
    if not classifier.several_labels_:
        if given:
            raise click.UsageError("--label-separator needs a model that was trained with it.")
        return None
    if not given and (held := [each for each in classifier.classes_ if "," in str(each)]):
        raise click.UsageError(f"The label {held[0]!r:.60} has a comma, so give --label-separator.")
    return given or ","


def _for_cells(frame: Any, separator: str | None, predicted: str, probability: str) -> Any:
    """Return a table of labels beside predictions, with lists joined and numbers rounded."""
    frame = frame.round({probability: 4})
    for name in ("label", predicted) if separator else ():
        frame[name] = [_cell(labels, separator) for labels in frame[name]]
    return frame


def _cell(predicted: Any, separator: str | None) -> Any:
    return separator.join(map(str, predicted)) if separator else predicted


def _predictions(
    classifier: "Classifier",
    separator: str | None,
    probabilities: bool,
    explain: int | None,
    min_confidence: float | None,
    texts: Iterator[str],
) -> Iterator[list[Any]]:
    from janlp.tasks.classification.evaluation import decisions

    texts = progress(texts)
    while batch := list(islice(texts, _PREDICTED_AT_ONCE)):
        chances = classifier.predict_proba(batch)
        labels, confidences = decisions(chances, classifier.classes_.tolist(), bool(separator))
        if min_confidence is not None:
            labels = list(classifier.predict(batch, min_confidence=min_confidence))
        for row, (text, predicted) in enumerate(zip(batch, labels, strict=True)):
            if predicted is None:  # No probability either, unlike where no label applies.
                yield [None] * (2 + chances.shape[1] * probabilities + bool(explain))
                continue
            cells = [_cell(predicted, separator), round(confidences[row], 4)]
            if probabilities:
                cells += [round(chance, 4) for chance in chances[row].tolist()]
            if explain and separator:
                each = (f"{one}: {_evidence(classifier, text, one, explain)}" for one in predicted)
                cells.append(" / ".join(each))
            elif explain:
                cells.append(_evidence(classifier, text, predicted, explain))
            yield cells


def _evidence(classifier: "Classifier", text: str, label: Any, k: int) -> str:
    explanation = classifier.explain(text, label=label, k=k)
    weights = [(each.term, each.weight) for each in explanation.terms]
    if explanation.encoder:
        weights.append(("[encoder]", explanation.encoder))
    return "、".join(f"{term} ({weight:+.2f})" for term, weight in weights)


def _labelled(
    source: Input, label: str, separator: str | None, known: Sequence[Any] = ()
) -> tuple[list[int], list[str], list[Any]]:
    """Return the number, text and label (with a `separator`, labels) of each row that has any."""
    from janlp.tasks.classification import labels as typed

    table = source.table(label=label)
    if table.index(source.column) == table.index(label):
        table.close()
        raise click.UsageError("--column and --label must name two different columns.")
    rows = list(table.select([source.column, label]))
    kept = [(number, *row) for number, row in enumerate(rows, 1) if row[1].strip()]
    if not kept:
        raise ArgumentError(f"no row has a label in the column {label!r}")
    if len(kept) < len(rows):
        say(f"Left out {len(rows) - len(kept):,} of {len(rows):,} rows, which have no label.")
    numbers, texts, cells = map(list, zip(*kept, strict=True))
    labels = [typed.split_labels(cell, separator) for cell in cells] if separator else cells
    flat = typed.unify_labels(typed.each_label(labels))
    # Said once here, in the command's words.
    warnings.filterwarnings("ignore", "labels such as .* are made of other labels")
    if joined := typed.find_joined(flat, known):
        say(
            f"Labels such as {joined[0]!r:.60} are made of other labels, but each counts as a "
            f"class of its own. For several labels a text, give --label-separator {joined[1]!r}."
        )
    return numbers, texts, typed.regrouped(flat, labels)
