"""Turning a user's bytes into text: UTF-8, CP932, EUC-JP and UTF-16 need no flag."""

import codecs
import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from math import inf
from pathlib import Path

from janlp.errors import ArgumentError, FileFormatError

CHUNK_BYTES = 1 << 16
_ASCII = bytes(range(128))
_ENCODINGS = ["utf_8", "cp932", "euc_jp", "utf_16"]
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# A sample is enough with this many bytes outside ASCII, or at this size.
_TELLING_BYTES = 512
_SAMPLE_BYTES = 1 << 22


def read_text(path: str | os.PathLike[str], *, encoding: str | None = None) -> str:
    """Return a whole text file, without its BOM and with its line ends as they are.

    Parameters
    ----------
    path : str or path-like
    encoding : str, optional
        By default UTF-8, CP932, EUC-JP or UTF-16, whichever the file is in.

    Raises
    ------
    FileFormatError
        If some bytes do not decode. The message gives their line and position.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "memo.txt")
    ...     _ = path.write_bytes("髙橋さんの①番".encode("cp932"))
    ...     read_text(path)
    '髙橋さんの①番'
    """
    with Path(path).open("rb") as file:
        chunks = iter(lambda: file.read(CHUNK_BYTES), b"")
        return "".join(decode(chunks, name=os.fspath(path), encoding=encoding))


def decode(chunks: Iterable[bytes], *, name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield the text of `chunks` as they arrive. `name` stands for them in an error."""
    chunks = iter(chunks)
    position = lines = 0
    if encoding is None:
        # ASCII reads alike in every candidate, so the choice waits for the first other byte.
        for chunk in chunks:
            if not chunk.isascii():
                break
            position += len(chunk)
            lines += chunk.count(b"\n")
            yield chunk.decode("ascii")
        else:
            return
        sample, codec = _sample(chunk, chunks)
        codec = codec_name(codec or _least_damaged(sample))
        chunks = chain([sample], chunks)
    else:
        codec = codec_name(encoding)

    decoder = codecs.getincrementaldecoder(codec)()
    at_start = position == 0
    for chunk in chain(filter(None, chunks), [b""]):
        position += len(chunk)
        state = decoder.getstate()
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            after = len(error.object) - error.start
            decoder.setstate(state)
            lines += decoder.decode(chunk[: max(len(chunk) - after, 0)]).count("\n")
            bad = error.object[error.start : error.end].hex(" ").upper()
            raise FileFormatError(
                f"{name}, line {lines + 1}: byte {position - after + 1} ({bad}) is not valid "
                f"{codec.upper().replace('_', '-')}. Repair the file, or name its encoding."
            ) from None
        except UnicodeError as error:  # UTF-16 without a BOM has no position to give.
            raise FileFormatError(f"{name} is not valid {codec}: {error}") from None
        if at_start and text:
            text, at_start = text.removeprefix("\ufeff"), False
        lines += text.count("\n")
        yield text


def codec_name(encoding: str) -> str:
    """Return Python's name for `encoding`. Shift_JIS means CP932, as it does on Windows."""
    if encoding.lower().replace("_", "-") == "windows-31j":
        return "cp932"
    try:
        "".encode(encoding)  # Unlike `lookup`, this refuses codecs such as "zip".
    except (LookupError, ValueError):
        raise ArgumentError(
            "encoding must be a text encoding such as 'utf-8', 'cp932', 'euc-jp' or 'utf-16'; "
            f"got {encoding!r}"
        ) from None
    codec = codecs.lookup(encoding).name
    return "cp932" if codec == "shift_jis" else codec


def _sample(first: bytes, chunks: Iterator[bytes]) -> tuple[bytes, str | None]:
    """Read on until there is enough to judge by. Return that, and its encoding if it has one."""
    sample, telling = bytearray(), 0
    for chunk in chain([first], chunks):
        sample += chunk
        telling += len(chunk.translate(None, _ASCII))
        if len(chunk) < CHUNK_BYTES and chunk.endswith(b"\n") and _detect([sample]) == "utf_8":
            return bytes(sample), "utf_8"  # A pipe's reader may be waiting for this line.
        if telling >= _TELLING_BYTES or len(sample) >= _SAMPLE_BYTES:
            # The library needs whole characters, and one has up to four bytes.
            return bytes(sample), _detect(sample[: len(sample) - cut] for cut in range(4))
    return bytes(sample), _detect([sample])


def _detect(samples: Iterable[bytearray]) -> str | None:
    from charset_normalizer import from_bytes

    read = partial(from_bytes, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    matches = chain.from_iterable(map(read, samples))
    # The library's own order can put half-width katakana above a word of UTF-8 or EUC-JP.
    best = max(matches, key=lambda m: (m.encoding == "utf_8", m.multi_byte_usage), default=None)
    return best.encoding if best else None


def _least_damaged(sample: bytes) -> str:
    """Return the encoding in whose terms to report a sample that is valid in none."""
    marked = sample.startswith(_UTF16_MARKS)
    return min(_ENCODINGS[: 3 + marked], key=lambda c: sample.decode(c, "replace").count("\ufffd"))
