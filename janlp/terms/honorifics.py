"""Making a noun of お and a verb, as UniDic leaves おすすめ and お気に入り in pieces."""

import re

from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import EntryTable
from janlp.terms.merging import RunJoiner, merged

_PREFIXES = ("お", "オ", "御")
# With these it is a polite verb still: お使いください, お読みになる.
_POLITE_VERBS = frozenset("くださる 下さる いただく いただける 頂く 頂ける なさる なる".split())  # noqa: SIM905
_LINKS = {"気": "q", "に": "j", "せ": "s", "れ": "s"}
# h prefix, V verb, v polite verb, s the end of お知らせ.
_NOUN = re.compile(rb"h((?:qj)?Vs?+)(?!j?v)")


def honorific_joiner(table: EntryTable) -> RunJoiner:
    return RunJoiner(table, _role, _NOUN, _honorific_noun)


def _role(entry: Entry) -> str:
    if entry.kind == tags.VERB:
        return "v" if entry.lemma in _POLITE_VERBS else "V"
    if entry.kind == tags.PREFIX and entry.surface in _PREFIXES:
        return "h"
    return _LINKS.get(entry.surface, ".")


def _honorific_noun(table: EntryTable, parts: list[Entry]) -> Entry:
    last = parts[-1]._replace(lemma=parts[-1].surface, pos=table.tag_set.verbal_noun)
    return merged(table, [*parts[:-1], last], tags.NOUN)
