import csv
import io
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from janlp.cli.main import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        """Standard output as CSV."""
        return list(csv.DictReader(io.StringIO(self.out, newline="")))


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run a command line in a new folder that holds reviews.csv, and check its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JANLP_DEBUG", raising=False)
    shutil.copy(Path(__file__).parents[2] / "examples" / "data" / "reviews.csv", tmp_path)

    def run(line, stdin="", status=0):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        result = Result(main(shlex.split(line)), *capsys.readouterr())
        assert result.status == status, result.err
        return result

    return run


@pytest.fixture
def fails(run):
    """Run a command line that must end in one line of error, and return that line."""

    def fails(line, stdin="", status=1):
        message = run(line, stdin, status).err
        assert message.startswith("janlp: error: ")
        assert message.count("\n") == 1
        assert "JANLP_DEBUG" not in message
        return message

    return fails
