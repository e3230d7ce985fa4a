"""A file or standard input as a stream of bytes or lines, unpacked if it is gzip."""

import io
import os
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, TypeAlias

from janlp.errors import FileFormatError
from janlp.files import limits
from janlp.files.decoding import CHUNK_BYTES, decode

Location: TypeAlias = str | os.PathLike[str]
_GZIP_MARK = b"\x1f\x8b"
_REHEARSED_BYTES = 1 << 20
_PAUSE_SECONDS = 0.02


class Source:
    """An open input, which can be read once. `start` holds its first bytes."""

    def __init__(self, location: Location) -> None:
        self._path = None if location == "-" else Path(location)
        self.is_standard_input = self._path is None
        self.name = "standard input" if self._path is None else os.fspath(location)
        self._stream = self._read()
        self.start = next(self._stream, b"")
        self._chunks = chain([self.start], self._stream)

    def close(self) -> None:
        self._stream.close()

    def text(self, encoding: str | None) -> Iterator[str]:
        return decode(self._chunks, name=self.name, encoding=encoding)

    def blocks(self, encoding: str | None) -> Iterator[str]:
        """Yield runs of whole lines, with their line ends, as soon as they have arrived."""
        pending: list[str] = []
        length = 0
        for text in self.text(encoding):
            # A final CR may be the first half of a CRLF.
            end = text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
            if length + len(text) > limits.TEXT_CHARACTERS:
                limits.check_length(length + len(text.split("\n")[0].split("\r")[0]), self.name)
            if end:
                block = "".join([*pending, text[:end]])
                pending, length = [], 0
                yield block
            pending.append(text[end:])
            length += len(text) - end
        if length:
            yield "".join(pending)

    def line_batches(self, encoding: str | None) -> Iterator[list[str]]:
        """Yield lists of lines without their ends. Only LF, CRLF and CR end a line."""
        for block in self.blocks(encoding):
            if "\r" in block:
                block = block.replace("\r\n", "\n").replace("\r", "\n")
            lines = block.split("\n")
            if not lines[-1]:
                lines.pop()
            yield lines

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Yield the input as a real file, for the formats whose index is at their end."""
        if self._path and self._path.is_file():
            with self._path.open("rb") as file:
                if file.read(len(_GZIP_MARK)) != _GZIP_MARK:
                    self.close()
                    file.seek(0)
                    yield file
                    return
        from tempfile import TemporaryFile

        with TemporaryFile() as copy:
            copy.writelines(self._chunks)
            copy.seek(0)
            yield copy

    def _read(self) -> Generator[bytes, None, None]:
        with ExitStack() as stack:
            file = stack.enter_context(self._path.open("rb")) if self._path else _standard_input()
            chunks = _arrivals(file)
            start = next(chunks, b"")
            if start == _GZIP_MARK[:1]:
                start += next(chunks, b"")
            chunks = chain([start], chunks)
            if not start.startswith(_GZIP_MARK):
                yield from chunks
                return
            if self._path and file.seekable():
                # Unpacking the start alone refuses a bomb before any work is spent on its text.
                file.seek(0)
                for _ in _gunzip(_arrivals(file), self.name):
                    if file.tell() > _REHEARSED_BYTES:
                        break
                file.seek(0)
                chunks = _arrivals(file)
            yield from _gunzip(chunks, self.name)


def _standard_input() -> IO[bytes]:
    if hasattr(sys.stdin, "buffer"):
        return sys.stdin.buffer
    return io.BytesIO(sys.stdin.read().encode() if sys.stdin else b"")


def _arrivals(file: IO[bytes]) -> Iterator[bytes]:
    read = getattr(file, "read1", file.read)
    is_pipe = not file.seekable()
    while True:
        if is_pipe:
            # Whoever feeds the pipe may be waiting for the answer to their last line.
            with suppress(AttributeError, ValueError):
                sys.stdout.flush()
        if not (chunk := read(CHUNK_BYTES)):
            return
        yield chunk


def _gunzip(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    # The gzip module would wait for a full buffer from a pipe, and hides how much it has read.
    import zlib

    member = zlib.decompressobj(wbits=31)
    packed = unpacked = 0
    for chunk in chunks:
        packed += len(chunk)
        data = b""
        while chunk or (data and not member.eof):
            if member.eof:
                if not (chunk := chunk.lstrip(b"\0")):
                    break
                member = zlib.decompressobj(wbits=31)
            try:
                data = member.decompress(chunk, CHUNK_BYTES)
            except zlib.error as error:
                raise FileFormatError(f"{name} is a damaged gzip file: {error}") from None
            chunk = member.unused_data if member.eof else member.unconsumed_tail
            unpacked += len(data)
            limits.check_unpacked(unpacked, packed, name)
            if data:
                yield data
    if not member.eof:
        raise FileFormatError(f"{name} is a gzip file whose end is missing")


def bursts(batches: Iterable[list[str]]) -> Iterator[Iterator[str]]:
    """Yield the texts from standard input in runs, each of which ends when no more has arrived.

    Work that reads ahead can then answer a typed line at once, and still see a piped file whole.
    Each run must be read to its end before the next is asked for.
    """
    batches = iter(batches)

    def until_pause() -> Iterator[list[str]]:
        while _has_more() and (batch := next(batches, None)) is not None:
            yield batch

    for first in batches:
        yield chain(first, chain.from_iterable(until_pause()))


def _has_more() -> bool:
    from select import select

    try:
        return bool(select([sys.stdin], [], [], _PAUSE_SECONDS)[0])
    except (OSError, ValueError):
        # Windows can only ask this of a socket.
        return not sys.stdin.isatty()
