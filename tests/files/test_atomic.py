import errno
import os
import subprocess
import sys

import pytest

from janlp.files import atomic_write

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_a_failure_leaves_the_old_file_and_nothing_else(saved, error):
    path = saved("a.txt", "old")
    with pytest.raises(type(error)), atomic_write(path) as file:
        file.write(b"new")
        raise error
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_an_error_names_the_target(tmp_path):
    path = tmp_path / "absent" / "a.txt"
    with pytest.raises(FileNotFoundError) as caught, atomic_write(path):
        pass
    assert caught.value.filename == str(path)


@posix
def test_links_and_permissions_are_kept(saved, tmp_path):
    path = saved("a.txt", "old")
    path.chmod(0o640)
    link = tmp_path / "link"
    link.symlink_to(path)
    with atomic_write(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), path.read_text()) == (True, "new")
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_new_file_gets_the_usual_permissions(saved, tmp_path):
    with atomic_write(tmp_path / "new"):
        pass
    assert (tmp_path / "new").stat().st_mode == saved("usual", "").stat().st_mode


@posix
def test_a_fifo_is_written_not_replaced(tmp_path):
    path = tmp_path / "fifo"
    os.mkfifo(path)
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    with atomic_write(path) as file:
        file.write(b"through")
    assert os.read(reader, 20) == b"through"
    os.close(reader)


@posix
def test_dev_stdout_appends_where_the_shell_does(saved):
    path = saved("log", "old\n")
    script = "from janlp.files import write_lines; write_lines('/dev/stdout', ['new'])"
    with path.open("ab") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True)
    assert path.read_text() == "old\nnew\n"


@posix
@pytest.mark.parametrize("suffix", ["csv", "jsonl.gz", "xlsx", "parquet"])
def test_running_out_of_space_is_one_error_and_loses_nothing(saved, suffix):
    path = saved(f"a.{suffix}", "old")
    script = """
import os, resource, sys
from janlp.files import Table, write_table
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
try:
    write_table(sys.argv[1], Table(["a"], ([os.urandom(200).hex()] for _ in range(2000))))
except OSError as error:
    print(error.errno)
"""
    done = subprocess.run([sys.executable, "-B", "-c", script, path], capture_output=True)
    assert (done.stdout.decode().strip(), done.stderr) == (str(errno.EFBIG), b"")
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]
