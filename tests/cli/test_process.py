"""How a real process starts and ends."""

import os
import signal
import subprocess
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import click
import pytest

import janlp
from janlp.cli.commands import COMMANDS, JOBS, cli

JANLP = [sys.executable, "-m", "janlp"]
PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
LINE = "猫が走った。\n".encode()
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def imported(*arguments):
    command = [sys.executable, "-X", "importtime", *JANLP[1:], *arguments]
    report = subprocess.run(command, input=LINE, capture_output=True, check=True).stderr.decode()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}


def test_start_up_loads_nothing_heavy():
    heavy = {"numba", "scipy", "sklearn", "pandas", "dask", "pyarrow", "tqdm", "sudachipy"}
    assert imported("--help") & (heavy | {"numpy", "MeCab", "click"}) == {"click"}
    assert imported("tokenize") & (heavy | {"MeCab"}) == {"MeCab"}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(run, name):
    assert run(f"{name} --help").out.startswith(f"Usage: janlp {name}")


def test_help_lists_every_command_once_under_a_job(run):
    modules = [import_module(f"janlp.cli.{each.name}") for each in iter_modules(janlp.cli.__path__)]
    values = {each for module in modules for each in vars(module).values() if is_command(each)}
    inner = {each for group in values for each in getattr(group, "commands", {}).values()}
    sections = [part.splitlines() for part in run("--help").out.split("\n\n")]
    listed = [
        line.split()[0]
        for title, *lines in sections
        for line in lines
        if title.rstrip(":") in JOBS and line[2] != " "
    ]
    assert sorted(listed) == sorted(each.name for each in values - inner - {cli})
    assert "..." not in str(sections[3:])


def is_command(value):
    return isinstance(value, click.Command)


def test_version_and_info(run):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert run("--version").out == f"janlp {project['project']['version']}\n"
    assert f"unidic-lite   {janlp.Tokenizer().dictionary_info.version} (default)" in run("info").out


def test_wrong_usage_has_status_2(run, fails):
    assert "Did you mean 'tokenize'" in fails("tokenise", status=2)
    assert "'janlp terms --help'" in fails("terms --colum x", status=2)
    assert run("", status=2).err.startswith("Usage: janlp")


def test_a_message_is_one_line_of_plain_text(fails):
    assert "a b\\x1b[2J" in fails("terms 'a\nb\x1b[2J'")


def test_an_unforeseen_error_is_one_line_unless_debugging(run, monkeypatch):
    monkeypatch.setattr(janlp, "split_sentences", lambda text: 1 / 0)
    assert run("sentences", "猫", status=1).err.startswith("janlp: error: ZeroDivisionError")
    monkeypatch.setenv("JANLP_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        run("sentences", "猫")


@pytest.mark.parametrize("code_page", ["cp1252", "cp932"])
def test_output_is_utf8_whatever_the_code_page(code_page):
    def call(*arguments):
        environment = os.environ | {"PYTHONIOENCODING": code_page}
        return subprocess.run(
            [*JANLP, *arguments], input=LINE, capture_output=True, env=environment
        )

    assert call("tokenize").stdout == "猫 が 走っ た 。\n".encode()
    assert "自由回答".encode() in call("--help").stdout
    assert "'猫が走った。'".encode() in call("terms", "-c", "x").stderr


def test_japanese_arguments_arrive_in_an_ascii_locale():
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*JANLP, "terms", "--pos", "名詞"]
    assert subprocess.check_output(command, input=LINE, env=environment) == "猫\n".encode()


@pytest.mark.parametrize("arguments", [["normalize"], ["tokenize", "-f", "jsonl"], ["info"]])
def test_a_closed_pipe_is_quiet(arguments, tmp_path):
    (tmp_path / "in.txt").write_bytes(LINE * 20_000)
    reader, writer = os.pipe()
    os.close(reader)
    with (tmp_path / "in.txt").open("rb") as file:
        ended = subprocess.run(
            [*JANLP, *arguments], stdin=file, stdout=writer, stderr=subprocess.PIPE
        )
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")


@posix_only
@pytest.mark.parametrize(
    ("arguments", "line", "answer"),
    [
        (["tokenize"], "猫だ", "猫 だ"),
        (["terms", "-c", "t", "-f", "text"], '{"t": "猫だ"}', "猫 だ"),
        (["normalize"], "ﾈｺ", "ネコ"),
    ],
)
def test_each_line_is_answered_before_the_next_is_sent(arguments, line, answer):
    with subprocess.Popen([*JANLP, *arguments], **PIPES) as process, ThreadPoolExecutor() as pool:
        try:
            for _ in range(2):
                process.stdin.write(f"{line}\n".encode())
                process.stdin.flush()
                assert pool.submit(process.stdout.readline).result(60).decode() == f"{answer}\n"
        finally:
            process.stdin.close()
    assert process.returncode == 0


@posix_only
@pytest.mark.parametrize(
    ("sent", "status", "message"),
    [(signal.SIGINT, 130, b"janlp: interrupted\n"), (signal.SIGTERM, 143, b"")],
)
def test_a_stopped_run_leaves_the_old_file(tmp_path, sent, status, message):
    target = tmp_path / "out.txt"
    target.write_bytes(b"old")
    with subprocess.Popen(
        [*JANLP, "tokenize", "-o", target],
        # A test run in the background would hand down an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **PIPES,
    ) as process:
        process.stdin.write(LINE * 100)
        process.stdin.flush()
        while len(list(tmp_path.iterdir())) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(sent)
        assert (process.wait(60), process.stderr.read()) == (status, message)
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(target, b"old")]


@posix_only
def test_running_out_of_room_leaves_the_input_as_it_was(tmp_path):
    import resource

    path = tmp_path / "in.txt"
    path.write_bytes(LINE * 1000)
    ended = subprocess.run(
        [*JANLP, "tokenize", path, "-o", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (ended.returncode, ended.stderr.decode()) == (
        1,
        f"janlp: error: {path}: File too large\n",
    )
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [LINE * 1000]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_one_line():
    with Path("/dev/full").open("wb") as full:
        ended = subprocess.run(
            [*JANLP, "normalize"], input=LINE, stdout=full, stderr=subprocess.PIPE
        )
    assert (ended.returncode, ended.stderr) == (1, b"janlp: error: No space left on device\n")


@posix_only
@pytest.mark.parametrize("name", ["normalize", "tokenize"])
def test_progress_goes_to_a_terminal_and_never_into_the_data(tmp_path, name):
    import pty
    import termios

    script = (
        "import sys; from janlp.cli import console, main; from janlp.engines import batching;"
        "console._PROGRESS_DELAY_SECONDS = batching._PROGRESS_DELAY_SECONDS = 0;"
        "batching.BLOCK_CHARACTERS = 10; sys.exit(main.main())"
    )
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    printed = subprocess.check_output(
        [sys.executable, "-c", script, name],
        input="猫\n".encode() * 50,
        stderr=terminal,
        env=os.environ | {"JANLP_BACKEND": "engine"},
    )
    os.write(terminal, b"\n")
    assert b" texts" in os.read(screen, 10_000)
    assert printed == "猫\n".encode() * 50
    os.close(screen), os.close(terminal)
