"""The flags that say what a survey has beside its texts: attributes, dates, ids and codes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.options import Decorator, bundle
from janlp.cli.streams import Columns, Input, id_option
from janlp.files.atomic import is_same_file
from janlp.files.formats import format_by_name
from janlp.files.header import listed, unique_names

if TYPE_CHECKING:
    import pandas as pd

_CHOICES_SAID = 8


class Answers(NamedTuple):
    """A survey as the library takes it, masked. What no flag named is None."""

    texts: list[str]
    groups: Any
    """A Series under the attribute's name, or a DataFrame of several."""
    dates: Any
    ids: "pd.Series | None"
    codes: "pd.DataFrame | str | None"
    """Corrected codes, or the path of rules."""


@dataclass
class Survey:
    codes: str | None
    code_columns: Sequence[str]
    id_column: str | None
    group: str | Sequence[str] = ()
    split: Sequence[str] = ()
    no_split: Sequence[str] = ()
    date: str | None = None

    def read(self, source: Input) -> Answers:
        groups = [self.group] if isinstance(self.group, str) else self.group
        named = [name for name in (*groups, self.date, self.id_column) if name is not None]
        has_table = format_by_name(self.codes or "") not in (None, "text")
        columns = source.held(*named, whole=has_table)
        find = columns.table.index
        text, attributes = find(source.column), list(dict.fromkeys(map(find, groups)))
        date, id = (None if name is None else find(name) for name in (self.date, self.id_column))
        counted_by = attributes if date is None else [*attributes, date]
        codes = self._corrected(source, columns, text, id, counted_by) if has_table else None
        if codes is None and self.code_columns:
            raise click.UsageError("--code needs --codes with a table of coded answers.")
        texts = columns.texts(text)
        if codes is not None:  # An answer that was not coded would lower each code's share.
            is_coded = codes.iloc[:, 0].notna().tolist()
            texts = [each if has else "" for each, has in zip(texts, is_coded, strict=True)]
        return Answers(
            texts,
            self._groups(columns, attributes),
            None if date is None else columns.masked(date),
            None if id is None else columns.ids(id),
            self.codes if codes is None else codes,
        )

    def _corrected(
        self, source: Input, columns: Columns, text: int, id: int | None, attributes: list[int]
    ) -> "pd.DataFrame | None":
        from janlp.cli.coded_files import CodedFile, read_sheet

        if self.codes is None or not columns.header:
            return None
        is_input = is_same_file(source.path, self.codes)
        if (sheet := columns if is_input else read_sheet(self.codes, columns.header[text])) is None:
            return None
        coded = CodedFile(self.codes, sheet, columns, text, id)
        return None if coded.holds_rules() else coded.codes(self.code_columns, attributes)

    def _groups(self, columns: Columns, places: list[int]) -> "pd.Series | pd.DataFrame | None":
        import pandas as pd

        split, whole = (set(map(columns.table.index, own)) for own in (self.split, self.no_split))
        if split & whole or not split | whole <= set(places):
            raise click.UsageError("--split and --no-split each take another column of --group.")
        if not places:
            return None
        names = masking().names(unique_names([columns.header[place] for place in places]))
        cells = (
            columns.masked(place) if place in whole else _choices(columns, place, place in split)
            for place in places
        )
        table = pd.DataFrame(dict(zip(names, cells, strict=True)), dtype=object)
        return table if len(places) > 1 else table[names[0]]


def _choices(columns: Columns, place: int, always: bool) -> list[Any]:
    """Return a column, with a list in each cell if it holds multi-select answers."""
    from janlp.tasks.mining.multi_select import shares_pieces, split_choices

    name = listed([columns.header[place]])
    if (lists := split_choices(columns.cells[place], always=always)) is None:
        if shares_pieces(columns.cells[place]):
            say(
                f"Took each cell of {name} for one choice. If it lists several, add --split {name}."
            )
        return columns.masked(place)
    choices = columns.masked(place, list(chain.from_iterable(lists)))
    commonest = [choice for choice, _ in Counter(choices).most_common()]
    if not always:
        shown = listed(commonest[:_CHOICES_SAID]) + ", ..." * (len(commonest) > _CHOICES_SAID)
        say(f"Split {name} into its choices: {shown}. To keep cells whole, add --no-split {name}.")
    rest = iter(choices)
    return [list(islice(rest, len(own))) for own in lists]


def codes_option(text: str, *, required: bool = False) -> Decorator:
    file = click.Path(exists=True, dir_okay=False)
    return click.option("--codes", type=file, required=required, metavar="FILE", help=text)


def date_option(*, required: bool = False) -> Decorator:
    text = "The column of the dates."
    return click.option("-d", "--date", required=required, metavar="NAME", help=text)


def _columns_option(*names: str, text: str) -> Decorator:
    return click.option(*names, multiple=True, metavar="NAME", help=text)


def group_options(*, required: bool, several: bool = True) -> list[Decorator]:
    text = "A column to compare by, such as a rating." + " Repeat it for more." * several
    return [
        click.option(
            "-g", "--group", required=required, multiple=several, metavar="NAME", help=text
        ),
        _columns_option(
            "--split", text="Take this --group for multi-select answers.  [default: as found]"
        ),
        _columns_option("--no-split", text="Take each cell of this --group for one choice."),
    ]


def survey_options(*own: Decorator) -> Decorator:
    """Add the flags `own` and those of codes and ids. They reach the command as `survey`."""
    codes = codes_option(
        "Coding rules, or a table of coded answers, such as that of 'janlp codes' or the "
        "report's workbook, as you corrected it."
    )
    text = "A column of that table that is a code. Repeat it for more.  [default: as found]"
    chosen = _columns_option("--code", "code_columns", text=text)
    return bundle("survey", Survey, [*own, codes, chosen, id_option])
