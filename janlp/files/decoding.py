"""Turning a user's bytes into text: UTF-8, CP932, EUC-JP and UTF-16 need no flag."""

import codecs
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from janlp.errors import ArgumentError, FileFormatError

CHUNK_BYTES = 1 << 16
_ASCII = bytes(range(128))
_BELOW_LONG_LEADS = bytes(range(0xE0))
_UNMARKED = ["utf_8", "cp932", "euc_jp"]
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
        sample = _sample(chunk, chunks)
        codec = _codec_of(sample, at_start=position == 0)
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


def _sample(first: bytes, chunks: Iterator[bytes]) -> bytes:
    """Read on until there is enough to judge by. A pipe's whole line of UTF-8 is enough."""
    sample = bytearray()
    telling = 0
    for chunk in chain([first], chunks):
        sample += chunk
        telling += len(chunk.translate(None, _ASCII))
        if telling >= _TELLING_BYTES or len(sample) >= _SAMPLE_BYTES:
            break
        if len(chunk) < CHUNK_BYTES and chunk.endswith(b"\n") and _is_utf8(bytes(sample)):
            break
    return bytes(sample)


def _is_utf8(sample: bytes) -> bool:
    """Tell UTF-8, even if damaged: the library would take that for CP932, and garble it."""
    whole = sample.decode("utf-8", "ignore").encode()
    bad = len(sample) - len(whole)
    # Other Japanese encodings often form two-byte sequences by chance, but seldom longer ones.
    longer = len(whole.translate(None, _BELOW_LONG_LEADS))
    return bad < longer or 10 * bad <= len(whole.translate(None, _ASCII))


def _codec_of(sample: bytes, *, at_start: bool) -> str:
    if at_start and sample.startswith(_UTF16_MARKS):
        return "utf-16"
    if sample.startswith(codecs.BOM_UTF8) or _is_utf8(sample):
        return "utf-8"

    from charset_normalizer import from_bytes

    # The library needs whole characters, and a line end is never inside one.
    end = sample.rfind(b"\n") + 1 if len(sample) >= _TELLING_BYTES else 0
    if matches := from_bytes(sample[: end or None], cp_isolation=_UNMARKED, threshold=1.0):
        # `best()` can take a line of EUC-JP for twice as many half-width katakana.
        return max(matches, key=lambda match: match.multi_byte_usage).encoding
    # The sample is damaged. Decoding will say where, in the encoding that it is nearest to.
    return min(_UNMARKED, key=lambda codec: sample.decode(codec, "replace").count("\ufffd"))
