"""What this run of a command masks. No command has to do anything about it.

The masks come from `--mask`, from `--config`, and from the analyzer of a saved model. `Input` hides
them in every cell as it is read, so no result can hold them, and marks each text as `Masked`, so no
analyzer looks for them again. What does not come from the input passes `Masking.other`: the header,
arguments that a table repeats, the `names` of a list or a model, and every message. A command that
has no `Input`, and answers from a saved file, has all of its `Output` masked.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from janlp.cleaning.cleaner import Cleaner
from janlp.cleaning.kinds import PLACEHOLDERS, Masked
from janlp.cleaning.masks import Column, Masks, told_apart
from janlp.errors import ArgumentError
from janlp.files import Table
from janlp.files.cells import Absent, cell_text


class Masking:
    """It is false if nothing is masked."""

    def __init__(self) -> None:
        self._options: dict[str, Any] = {"placeholders": {}, "patterns": {}, "allow": None}
        self._masks = Masks(Cleaner())
        self.asked: list[str] = []
        """The kinds that --mask names."""
        self.arguments: list[str] = []
        """The texts that were typed on the command line, such as a query."""
        self.source: str | None = None
        """The file that was read through the masks."""

    def __bool__(self) -> bool:
        return bool(self._masks)

    @property
    def placeholders(self) -> list[str]:
        """The words that stand in the texts for what is masked."""
        return list(filter(None, self._masks.hidden.values()))

    def ask(self, kinds: list[str]) -> None:
        """Hide the `kinds` of --mask. The other flags may yet take some out of "personal"."""
        self.asked = kinds
        self._options |= dict.fromkeys(kinds, "mask")
        self._masks = Masks(Cleaner(**self._options), self._options)

    def settle(self, cleaner: Cleaner, given: Collection[str]) -> None:
        """Hide what the flags and --config say together. `given` names the options they set."""
        self._options.pop("personal", None)
        self._options["allow"] = cleaner.allow
        self._add(cleaner, given)

    def _add(self, cleaner: Cleaner, given: Collection[str]) -> None:
        if cleaner.aozora != "keep":  # Masks must see through its notation.
            self._options["aozora"] = "remove"
        self._options["patterns"] |= cleaner.patterns or {}
        for kind, word in Masks(cleaner, given).hidden.items():
            if kind in PLACEHOLDERS:
                self._options[kind] = "mask" if word else "remove"
                self._options["placeholders"][kind] = word or PLACEHOLDERS[kind]
        self._masks = Masks(Cleaner(**self._options), self._options)

    def adopt(self, model: object) -> None:
        """Hide what the `analyzer` of a saved `model` masks, if it has one."""
        if isinstance(cleaner := getattr(getattr(model, "analyzer", None), "clean", None), Cleaner):
            # Its words are allowed only if that takes nothing from a mask that was asked for now.
            if not self:
                self._options["allow"] = cleaner.allow
            self._add(cleaner, ["emails"] * shows_choice_of_emails(cleaner))

    def other(self, value: Any) -> Any:
        """Return a message, or a cell of no known column, masked."""
        return self._masks.other(value) if self else value

    def names(self, names: Iterable[Any]) -> list[Any]:
        """Return the names of columns, codes or labels, masked, and as distinct as they were."""
        return told_apart(names, self.other)

    def groups(self, listed: Any, argument: str = "synonyms") -> Any:
        """Return a list of synonyms or aspects, with the names of its groups masked."""
        if listed is None or not self:
            return listed
        from janlp.terms.word_lists import load_synonyms

        groups = load_synonyms(listed, argument)
        return dict(zip(self.names(groups), groups.values(), strict=True))

    def column(self, table: Table, place: int, *, is_analyzed: bool = False) -> Column:
        """Return what masks the cells of a column. `is_analyzed` says that they are the texts."""
        headings = _headings(table, place)
        if is_analyzed and not self._masks.kind_under(*headings):
            return partial(_texts, self._masks)
        return self._masks.column(*headings)

    def read(self, table: Table, column: str | None, label: str | None) -> Table:
        """Return `table` with every cell masked. `column` holds its texts, `label` their labels."""
        if not (self and table.header):
            return table
        places, texts = range(len(table.header)), table.index(column)
        changes = [self.column(table, place, is_analyzed=place == texts) for place in places]
        if label is not None and (place := table.index(label)) != texts:
            changes[place] = partial(_labels, changes[place], {"": ""}, label)
        # A phone number that was stored as a number becomes a word.
        retyped = any(self._masks.kind_under(*_headings(table, place)) for place in places)
        return table.with_cells(changes, retyped=retyped)

    def written(self, table: Table) -> Table:
        """Return `table` with its header masked, and each cell that repeats an argument.

        If nothing was read through the masks, its cells come from a saved file, and all are masked.
        """
        typed = {each: masked for each in self.arguments if (masked := self.other(each)) != each}
        header = self.names(table.header)

        def change(cells: list[Any]) -> list[Any]:
            if self.source is None:
                return self._masks.column()(cells)
            return [typed.get(cell, cell) if isinstance(cell, str) else cell for cell in cells]

        if self.source is None or typed or header != table.header:
            # The schema of a Parquet file has a copy of its header.
            table = table.with_cells([change] * len(header), retyped=header != table.header)
        table.header = header
        return table


def shows_choice_of_emails(cleaner: Cleaner) -> bool:
    """Tell whether a saved cleaner was asked to remove mail addresses, which it does by default.

    Flags make it ignore the noise that they do not name, or else name a placeholder for addresses.
    """
    return "ignore" in cleaner.actions().values() or "emails" in (cleaner.placeholders or {})


def _headings(table: Table, place: int) -> list[str]:
    return [table.header[place], *table.other_names.get(place, [])]


def _texts(masks: Masks, cells: list[Any]) -> list[Any]:
    """A cell of another type is analyzed as text, and keeps its type if nothing is found."""
    texts = ["" if cell is Absent.CELL else cell_text(cell) for cell in cells]
    hidden, changed = masks.kinds_hidden, []
    for cell, text, masked in zip(cells, texts, map(Masked, masks.texts(texts)), strict=True):
        masked.hidden = hidden
        changed.append(masked if isinstance(cell, str) or masked != text else cell)
    return changed


def _labels(hide: Column, seen: dict[str, str], name: str, cells: list[Any]) -> list[Any]:
    for cell, masked in zip(cells, hidden := hide(cells), strict=True):
        if seen.setdefault(cell_text(masked), cell_text(cell)) != cell_text(cell):
            raise ArgumentError(
                f"masking would make two values of the column {name!r} the same, or one empty; "
                "give them other names, or mask less"
            )
    return hidden


_current = Masking()


def masking() -> Masking:
    """Return the masks of the command that is running."""
    return _current


@contextmanager
def new_masking() -> Iterator[None]:
    """Keep the masks of one run, its last message included, from the next in the same process."""
    global _current
    try:
        yield
    finally:
        _current = Masking()
