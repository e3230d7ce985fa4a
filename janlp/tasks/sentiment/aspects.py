"""The user's names for targets, and what the user leaves out."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from janlp.document.keys import own_key
from janlp.engines.entries import Entry
from janlp.tasks.sentiment import naming
from janlp.tasks.sentiment.findings import Findings
from janlp.terms.word_lists import load_synonyms

Aspects = Mapping[str, Iterable[str]] | str | os.PathLike[str]


class Groups:
    """`names` has the name under which each listed word counts, by its key."""

    def __init__(self, groups: Mapping[str, Iterable[str]], key: Callable[[str], str]) -> None:
        self._key = key
        listed = ((word, name) for name, others in groups.items() for word in (name, *others))
        self.names = {key(word): name for word, name in listed if word.strip()}

    def of(self, words: Iterable[str]) -> list[str]:
        """Return each one's name, which is empty if it is not listed."""
        return [self.names.get(self._key(word), "") for word in words]

    def of_targets(self, found: Findings, said: list[str]) -> list[str]:
        """What is `said` counts first, and then the words inside a target."""
        if not self.names:
            return [""] * len(said)
        inside = naming.named(found, self._inside, naming.with_owners(found), found.targets.lasts)
        return [own or other for own, other in zip(self.of(said), inside, strict=True)]

    def _inside(self, words: Sequence[Entry]) -> str:
        """From the last word on, so that what a target belongs to comes last: 大浴場の脱衣所."""
        keys = list(map(own_key, words))
        ends = range(len(keys), 0, -1)
        parts = ("".join(keys[start:end]) for end in ends for start in range(end))
        return next(filter(None, self.of(parts)), "")


def load_aspects(aspects: Aspects | None) -> dict[str, list[str]]:
    return {} if aspects is None else load_synonyms(aspects, "aspects")
