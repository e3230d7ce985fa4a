"""The marks in a term: _NEG after a negated word, and <NUM> for a masked number.

They are for terms, which are strings. A document flags its negated words, and needs no mark.

>>> unmarked(marked("高い", True)), unmarked("高い")
(('高い', True), ('高い', False))
"""

NEGATED, NUMBER = "_NEG", "<NUM>"


def marked(word: str, is_negated: bool) -> str:
    return word + NEGATED if is_negated else word


def unmarked(term: str) -> tuple[str, bool]:
    """Return a term's word, and whether the term is its negation."""
    return term.removesuffix(NEGATED), term.endswith(NEGATED)


def words_of(term: str) -> list[str]:
    """Return the words of a term or an n-gram, without their marks of negation."""
    return term.replace(NEGATED, "").split(" ")
