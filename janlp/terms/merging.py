"""Making one entry of several that follow each other."""

from collections.abc import Sequence

from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import EntryTable
from janlp.text.words import unify_word


def merged(table: EntryTable, ids: Sequence[int], kind: str) -> Entry:
    """Return an entry that spans `ids` and inflects as the last of them does."""
    surface = stem = ""
    reading: str | None = ""
    is_oov = False
    for number in ids:
        part = table.entries[number]
        surface += part.surface
        # Part by part, so that サーバー + エラー and サーバ + エラー give one word.
        stem += unify_word(part.surface)
        if part.kind != tags.SPACE:
            reading = None if reading is None or part.reading is None else reading + part.reading
            is_oov |= part.is_oov
    lemma = stem
    if part.lemma != part.surface:
        lemma = stem.removesuffix(unify_word(part.surface)) + unify_word(part.lemma)
    pos = part.pos if part.kind == kind else table.tag_set.usual_tags[kind]
    if kind == tags.NOUN and "サ変" in "".join(part.pos):  # 簡素化 takes する, as its 化 does
        pos = table.tag_set.verbal_noun
    return Entry(surface, lemma, lemma, reading, pos, kind, is_oov)
