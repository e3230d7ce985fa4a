"""Derive janlp/data/words/abbreviations.txt from Sudachi's synonym source.

python scripts/derive_abbreviations.py DATA_FOLDER
"""

from collections import defaultdict
from collections.abc import Iterable

from derive_words import corpora, write

from janlp import normalize
from janlp.document.letters import letters
from janlp.files.word_lists import ListKind, read_word_list
from janlp.terms.sudachi_synonyms import Synonym, read_synonyms

IN_LATIN = 1


def lines(synonyms: Iterable[Synonym]) -> list[list[str]]:
    """Return each word that has abbreviations, with them."""
    forms = defaultdict(list)
    for each in synonyms:
        # The English for a loanword is no abbreviation of it.
        if each.spelling != IN_LATIN or each.abbreviation == IN_LATIN:
            for lexeme in each.lexemes:
                forms[each.group, lexeme, each.form].append(each)
    found = set()
    for words in forms.values():
        if len({each.abbreviation for each in words}) > 1:
            names = (letters(normalize(each.word)) for each in words)
            found.add(tuple(dict.fromkeys(name for name in names if len(name) > 1)))
    return [list(line) for line in sorted(found) if len(line) > 1]


def main() -> None:
    path = corpora.argument_parser(__doc__).parse_args().data / "sudachi-synonyms/synonyms.txt.gz"
    rows = read_word_list(path, ListKind({"word": ""}, ",")).rows
    about = "A word and its abbreviations, from Sudachi's synonyms (© Works Applications)."
    write("abbreviations.txt", about, lines(read_synonyms(rows, path.name)))


if __name__ == "__main__":
    main()
