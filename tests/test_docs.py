"""Runs the code of the READMEs and the manual, and every example."""

import multiprocessing
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

import janlp

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("dictionaries/*.md")])
BLOCK = re.compile(r"^```(python|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)")

# Importing these takes longer than most pages do. Each program still imports janlp for itself.
PROCESSES = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
PROCESSES.set_forkserver_preload(
    [
        "pandas",
        "sklearn.cluster",
        "sklearn.linear_model",
        "matplotlib.pyplot",
        "networkx",
        "openpyxl",
    ]
)
START = """
import multiprocessing, os, runpy, sys
multiprocessing.set_start_method(None, force=True)  # The program's pools get the usual one.
os.chdir({folder!r})
for stream in 1, 2:
    os.dup2(os.open(f"../{{stream}}", os.O_WRONLY | os.O_CREAT), stream)
sys.argv = [{script!r}]
runpy.run_path(os.path.abspath({script!r}), run_name="__main__")
"""


def name(path):
    return path.relative_to(ROOT).as_posix()


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def run(script, folder):
    """Run a program in a process of its own, and return what it prints."""
    start = START.format(folder=str(folder), script=script)
    process = PROCESSES.Process(target=exec, args=[start, {}])
    process.start()
    process.join()
    out, errors = ((folder.parent / each).read_text("utf-8", "replace") for each in "12")
    assert process.exitcode == 0, errors
    return out


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONUTF8", "1")
    for each in ("examples", "dictionaries"):
        shutil.copytree(ROOT / each, tmp_path / "work" / each)
    return tmp_path / "work"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=name)
def test_a_pages_code_runs(page, folder, skip_if_unavailable):
    skip_if_unavailable("".join(code for _, code in blocks(page)))
    has_shell = os.name != "nt" and shutil.which("bash")
    # One program a page, so that its blocks share their names and files.
    steps = [
        code if language == "python" else f"_run(['bash', '-ec', {code!r}], check=True)\n"
        for language, code in blocks(page)
        if language == "python" or has_shell
    ]
    program = "from subprocess import run as _run\n" + "".join(steps)
    # Indented under a guard, since process pools import the main module again.
    (folder / "page.py").write_text(
        f"if __name__ == '__main__':\n    exec({program!r})\n", encoding="utf-8"
    )
    run("page.py", folder)


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=name)
def test_an_example_runs(example, folder, skip_if_unavailable):
    skip_if_unavailable(example.read_text(encoding="utf-8"))
    assert run(name(example), folder).strip()


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]


def test_the_reference_lists_every_public_name():
    reference = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [each for each in janlp.__all__ if not re.search(rf"`{each}\b", reference)] == []
    assert all(getattr(janlp, each).__doc__ for each in janlp.__all__)
