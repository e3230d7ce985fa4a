"""The parse of a block of texts. Each layer is made when it is first asked for.

>>> from janlp import Analyzer
>>> syntax = Syntax(Analyzer().document(["東京の宿は狭い"]))
>>> syntax.spans(syntax.phrases.firsts, syntax.phrases.lasts).T.tolist(), syntax.heads.tolist()
([[0, 0, 3], [0, 3, 5], [0, 5, 7]], [1, 2, -1])
"""

import numpy as np

from janlp.arrays import Positions
from janlp.document.document import DocumentBlock, layer
from janlp.document.parsing.entities import Entities, find_entities
from janlp.document.parsing.heads import find_heads
from janlp.document.parsing.names import Names, Runs, best_names, scored_runs
from janlp.document.parsing.phrases import Phrases
from janlp.document.parsing.sentences import OPENS_PHRASE, SentenceWords
from janlp.document.parsing.subjects import find_subjects
from janlp.engines.table import END_OF_TEXT


class Syntax:
    """Words are counted among the visible ones, and phrases through the whole block."""

    def __init__(self, block: DocumentBlock) -> None:
        self.block, self.words = block, SentenceWords(block)

    @layer
    def phrases(self) -> Phrases:
        return Phrases(self.words, (self.words.scores[:, OPENS_PHRASE] > 0) | self._restarts())

    @layer
    def heads(self) -> Positions:
        """The phrase that each one depends on, or -1 for a sentence's last."""
        return find_heads(self.phrases)

    @layer
    def subjects(self) -> Positions:
        """The phrase that each predicate is said of, or -1."""
        return find_subjects(self.phrases, self.heads)

    @layer
    def runs(self) -> Runs:
        """What may be a name, for a caller that would rather have too many than too few."""
        return scored_runs(self.words)

    @layer
    def names(self) -> Names:
        return best_names(*self.runs)

    @layer
    def entities(self) -> Entities:
        """The names, with the user's own words, and with dates, times and amounts."""
        return find_entities(self.words.words, self.words.places, self.names)

    def _restarts(self) -> np.ndarray:
        """Flag the words that go on after an ending and a mark of any kind: 軽いです・・色も."""
        words = self.words
        is_mark, is_function = words.are("ANY_MARK"), words.are("FUNCTION_WORD")
        pauses = words.are("MARK") | words.are("COMMA_MARK")
        latest = np.maximum.accumulate(
            np.where(pauses & ~words.opens_sentence, 0, np.arange(len(words)))
        )
        has_ended = pauses & (is_function | words.are("PREDICATIVE")).take(latest)
        return np.append(False, has_ended)[:-1] & ~is_mark & ~is_function

    def spans(self, firsts: Positions, lasts: Positions) -> Positions:
        """Return the texts, starts and ends of runs of words, which are in order, as rows."""
        words, places = self.words.words, self.words.places
        firsts = places.take(firsts)
        rows = (words.ids == END_OF_TEXT).nonzero()[0].searchsorted(firsts)
        return np.array([rows, *words.spans(firsts, places.take(lasts))])
