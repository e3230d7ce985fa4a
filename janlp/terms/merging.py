"""Making one entry of several that follow each other."""

from collections.abc import Sequence

from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import EntryTable
from janlp.text.words import unify_word


def merge(table: EntryTable, ids: Sequence[int], kind: str) -> int:
    """Return the id of an entry that spans `ids` and inflects as the last of them does."""
    key = kind, *ids
    if number := table.ids.get(key):
        return number
    parts = [table.entries[number] for number in ids]
    *stem, last = parts
    readings = [part.reading for part in parts if part.kind != tags.SPACE]
    # Part by part, so that サーバー + エラー and サーバ + エラー give one word.
    unified = "".join(unify_word(part.surface) for part in stem)
    entry = Entry(
        surface="".join(part.surface for part in parts),
        lemma=unified + unify_word(last.lemma),
        spelling_key=unified + unify_word(last.lemma),
        reading=None if None in readings else "".join(filter(None, readings)),
        pos=last.pos if last.kind == kind else table.tag_set.usual_tags(kind),
        kind=kind,
        is_oov=any(part.is_oov for part in parts if part.kind != tags.SPACE),
    )
    return table.add(key, entry)
