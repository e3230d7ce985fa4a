"""How large an input may be. docs/files.md states the same figures."""

from janlp.errors import LimitError

TEXT_CHARACTERS = 50_000_000
COLUMNS = 16_384
CELL_LINES = 1_000_000
JSON_DEPTH = 100
JSON_VALUES = 1_000_000
XLSX_ROWS = 1_048_576
XLSX_CELLS = 200_000_000
XLSX_ROW_TAGS = 1_000_000
XLSX_ROW_BYTES = 16_000_000
UNPACKED_RATIO = 200
UNPACKED_BYTES = 250_000_000
# Parquet stores a repeated answer once, so honest files unpack much further.
PARQUET_UNPACKED_BYTES = 1_000_000_000


def check_length(characters: int, where: str) -> None:
    if characters > TEXT_CHARACTERS:
        raise LimitError(
            f"{where}: a line, cell or document is longer than {TEXT_CHARACTERS:,} characters"
        )


def check_columns(count: int, where: str) -> None:
    if count > COLUMNS:
        raise LimitError(f"{where}: the table has more than {COLUMNS:,} columns")


def check_unpacked(unpacked: int, packed: int, where: str, *, allowance: int | None = None) -> None:
    allowance = allowance or UNPACKED_BYTES
    if unpacked > allowance + UNPACKED_RATIO * packed:
        raise LimitError(
            f"{where} unpacks to more than {allowance / 1e6:,.0f} MB "
            f"plus {UNPACKED_RATIO} times its own size"
        )
