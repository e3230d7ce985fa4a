"""The command that asks a search index."""

import re
import sys
from collections.abc import Sequence
from operator import itemgetter
from typing import Any
from unicodedata import normalize

import click

from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.options import COUNT, command
from janlp.cli.streams import Output, output_options
from janlp.files import Table
from janlp.files.cells import cell_text
from janlp.files.header import fold, unused_names
from janlp.text.excerpts import Excerpts

_CONDITION = r"(?s)([^<>=＜＞＝≦≧]+?)\s*(?:([<>＜＞]?)[=＝]|([≦≧]))(.*)"
_UP_TO = "<＜≦"
_SNIPPET_CONTEXT = 40
_EXAMPLES = 5


def _conditions(_: click.Context, __: click.Parameter, typed: Sequence[str]) -> dict[str, Any]:
    """Return the `where` that the flags stand for. All after the first = is the value."""
    where: dict[str, Any] = {}
    for each in typed:
        if not (found := re.fullmatch(_CONDITION, normalize("NFC", each).strip())):
            raise click.BadParameter("write NAME=VALUE, or in quotes NAME>=VALUE or NAME<=VALUE.")
        name, sign, value = found[1], found[2] or found[3], found[4].strip() or None
        own = where.get(name, (None, None) if sign else [])
        if not sign and isinstance(own, list):
            where[name] = [*own, value]
        elif sign and isinstance(own, tuple) and value and own[sign in _UP_TO] is None:
            where[name] = (own[0], value) if sign in _UP_TO else (value, own[1])
        else:
            raise click.BadParameter(f"give {name} values with =, or one each with >= and <=.")
    return where


@command
@click.argument("folder")
@click.argument("query", nargs=-1, required=True)
@output_options
@click.option("-k", "--top", "k", **COUNT, default=10, help="How many hits.  [default: 10]")
@click.option(
    "--where",
    multiple=True,
    callback=_conditions,
    metavar="NAME=VALUE",
    help="Only texts with this metadata. Repeat a name for any of several. Also >= and <=.",
)
@click.option("--per-id", **COUNT, default=1, help="How many pieces of one text.  [default: 1]")
@click.option(
    "--encoder",
    metavar="MODEL",
    help="The index's encoder, if its folder has moved or it has yet to be downloaded.",
)
def search(
    folder: str,
    query: tuple[str, ...],
    output: Output,
    k: int,
    where: dict[str, Any],
    per_id: int,
    encoder: str | None,
) -> None:
    """List the texts of an index that best match a question, or keywords.

    The columns are id, score, text, matches (the words that matched), snippet (the sentences round
    them), and what else the index holds. A terminal shows the snippet without the text. An index
    that was made with --encoder remembers it.
    """
    from janlp.tasks.search.folder import is_index
    from janlp.tasks.search.index import SearchIndex

    if not is_index(folder):
        raise click.ClickException(f"{folder} is not a search index; 'janlp index' makes one")
    opened = SearchIndex(folder, encoder=encoder)
    masking().adopt(opened)
    fields = opened.fields
    where = _by_field(where, fields)
    hits = opened.search(" ".join(query), k, where=where, per_id=per_id)
    found = hits.to_dict("records")
    own = ["id", "score", "text", "matches", "snippet"]
    own += [name for name in ("title", "start", "end", "headings") if name in hits]
    if output.path == "-" and output.format is None and sys.stdout.isatty():
        own.remove("text")
    rows = [
        [*itemgetter(*own)(_shown(hit)), *map(values.get, fields)]
        for hit, values in zip(found, _metadata(found), strict=True)
    ]
    output.table(Table(own + unused_names(fields, own), rows))
    if not rows:
        say("No text matches")
    if where and not rows:
        # They show whether the file spelled a value in another way: 1,200 for 1200.
        others = _metadata(opened.search(" ".join(query), _EXAMPLES).to_dict("records"))
        for name in where if others else ():
            values = dict.fromkeys(f"{cell_text(each.get(name))!r:.60}" for each in others)
            say(f"Without --where, the best hits have under {name!r}: {', '.join(values)}")


def _by_field(where: dict[str, Any], fields: Sequence[str]) -> dict[str, Any]:
    """Find a field as its column was found, whatever its width, case and spacing."""
    folded = {fold(field): field for field in fields}
    named = {
        name if name in fields else folded.get(fold(name), name): wanted
        for name, wanted in where.items()
    }
    if len(named) < len(where):
        raise click.UsageError("--where names one field in two ways; spell it alike.")
    return named


def _metadata(hits: list[dict[str, Any]]) -> list[dict[str, Any]]:
    from janlp.tasks.search.values import by_column

    return by_column(
        [hit.get("metadata", {}) for hit in hits],
        lambda name: masking().column(Table([name], []), 0),
    )


def _shown(hit: dict[str, Any]) -> dict[str, Any]:
    """Mask a hit before it is cut: no mask could tell the 1234 of a phone number by itself."""
    from janlp.tasks.search.hits import best_match

    def still_shown(written: str, spans: list[tuple[int, int]]) -> tuple[str, list[str]]:
        shown = masking().other(written)
        return shown, [written[a:b] for a, b in spans if written[a:b] in shown]

    _, in_title = still_shown(hit.get("title", ""), hit.get("title_spans", []))
    text, words = still_shown(hit["text"], spans := hit["spans"])
    if text != hit["text"]:
        spans = sorted((at := text.find(word), at + len(word)) for word in words)
    snippet = Excerpts(text).quote(*best_match(text, spans, _SNIPPET_CONTEXT), _SNIPPET_CONTEXT)
    return hit | {
        "score": round(hit["score"], 4),
        "text": text,
        "matches": " ".join(dict.fromkeys(in_title + words)),
        "snippet": " ".join(snippet.split()),
        "headings": " > ".join(hit.get("headings", ())),
    }
