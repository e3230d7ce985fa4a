"""Decoding, tables and atomic writes: every layer's way to a user's file."""

from janlp.files.atomic import atomic_write
from janlp.files.decoding import read_text
from janlp.files.reading import read_batches, read_table, read_texts
from janlp.files.table import Table
from janlp.files.writing import write_lines, write_table

__all__ = [
    "Table",
    "atomic_write",
    "read_batches",
    "read_table",
    "read_text",
    "read_texts",
    "write_lines",
    "write_table",
]
