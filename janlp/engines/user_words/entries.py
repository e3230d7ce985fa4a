"""What the choice of costs needs from a system dictionary, and what it hands back."""

from typing import NamedTuple, Protocol

from janlp.engines.user_words.double_array import Keys
from janlp.engines.user_words.word_classes import WordClass


class SystemEntry(NamedTuple):
    """An entry of the system dictionary. `tags` are four POS levels, inflection type and form."""

    number: int
    left_id: int
    right_id: int
    cost: int
    tags: tuple[str, ...]


class Entry(NamedTuple):
    """A user word's entry. It has the connection ids of `model`, and the tags if it inflects."""

    key: str
    model: SystemEntry
    cost: int
    word_class: WordClass
    lemma: str
    reading: str
    inflects: bool = False


class Guard(NamedTuple):
    """A cheaper copy of a system entry whose key holds the user words at `spans`."""

    key: str
    model: SystemEntry
    cost: int
    spans: tuple[tuple[int, int], ...]


class SystemDictionary(Protocol):
    """A compiled system dictionary of either engine."""

    def keys(self) -> Keys: ...

    def entries(self, trie_value: int) -> list[SystemEntry]: ...

    def lemma_and_reading(self, entry: SystemEntry) -> tuple[str, str]: ...

    def tags_of(self, word_class: WordClass) -> tuple[str, ...]:
        """Return the class's POS levels in this dictionary's names."""

    def connection(self, right_id: int, left_id: int) -> int:
        """Return the cost of one entry following another."""

    def path_cost(self, text: str) -> int:
        """Return the best path's cost, up to a constant, for a text with 。 at both ends."""

    def compile(self, entries: list[Entry], guards: list[Guard]) -> bytes:
        """Return a user dictionary."""

    def recompile(self, data: bytes) -> bytes:
        """Return a checked copy of a user dictionary, or raise `ValueError` or `IndexError`."""
