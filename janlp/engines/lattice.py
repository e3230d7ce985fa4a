"""MeCab's best path, found by compiled code over the same dictionary files."""

import mmap
import threading
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from janlp.compiling import kernel
from janlp.engines.mecab_files import CLASS_MASK, dictionary_files, read_characters

LINE_BREAK, SPACE, GAP = range(3)


@kernel
def _search(
    codes: Any,
    data: Any,
    tries: Any,
    roots: Any,
    entries: Any,
    matrix: Any,
    chars: Any,
    unknown: Any,
    max_line: int,
    nodes: Any,
    out: Any,
) -> int:
    n = len(codes)
    info = np.empty(n + 1, np.int64)
    at = np.empty(n + 1, np.int64)
    b = 0
    for i in range(n):
        c = codes[i]
        info[i] = chars[c] if c < 0x10000 else chars[0]
        at[i] = b
        b += 1 + (c >= 0x80) + (c >= 0x800) + (c >= 0x10000)
    at[n] = b
    space = chars[32] & CLASS_MASK
    head = np.empty(max_line + 2, np.int32)
    found = np.empty((1024, 3), np.int64)
    count = 0
    start = 0
    while start <= n:
        stop = start
        while stop < n and codes[stop] != 10:
            stop += 1
        if stop - start > max_line:
            return -1
        end = stop
        while end > start and info[end - 1] & space:
            end -= 1
        head[: end - start + 1] = -1
        head[0] = 0
        nodes[0, :] = 0
        nodes[0, 2] = -1
        used = 1
        last = start
        for p in range(start, end + 1):
            if head[p - start] < 0:
                continue
            last = p
            q = p
            kind = space
            while q < end and info[q] & kind:
                kind = info[q] & CLASS_MASK
                q += 1
            if q == end:
                continue
            k = 0
            for d in range(len(roots)):
                root = roots[d, 0]
                base = tries[root, 0]
                e = q
                for j in range(at[q], at[end]):
                    t = base + data[j] + 1
                    if tries[root + t, 1] != base:
                        break
                    base = tries[root + t, 0]
                    if j + 1 == at[e + 1]:
                        e += 1
                        if tries[root + base, 1] == base and tries[root + base, 0] < 0:
                            v = -tries[root + base, 0] - 1
                            found[k] = (roots[d, 1] + (v >> 8), v & 255, e)
                            k += 1
            c = info[q]
            if k == 0 or c >> 31:
                first, size = (
                    np.int64(unknown[c >> 18 & 255, 0]),
                    np.int64(unknown[c >> 18 & 255, 1]),
                )
                g = -1
                if c >> 30 & 1:
                    g = q + 1
                    while g < end and info[g] & info[g - 1] & CLASS_MASK:
                        g += 1
                    found[k] = (first, size, g)
                    k += 1
                for e in range(q + 1, q + 1 + (c >> 26 & 15)):
                    if e == g:
                        break
                    found[k] = (first, size, e)
                    k += 1
                    if e == end or not info[e] & c & CLASS_MASK:
                        break
                if k == 0:
                    found[0] = (first, size, q + 1)
                    k = 1
            for f in range(k - 1, -1, -1):
                for w in range(found[f, 0] + found[f, 1] - 1, found[f, 0] - 1, -1):
                    best, who, m = 1 << 40, 0, head[p - start]
                    while m >= 0:
                        cost = nodes[m, 0] + matrix[entries[w, 0], nodes[m, 1]]
                        if cost < best:
                            best, who = cost, m
                        m = nodes[m, 2]
                    e = found[f, 2]
                    nodes[used, 0] = best + entries[w, 3]
                    nodes[used, 1] = entries[w, 1]
                    nodes[used, 2] = head[e - start]
                    nodes[used, 3] = who
                    nodes[used, 4] = w
                    nodes[used, 5] = p
                    nodes[used, 6] = q
                    head[e - start] = used
                    used += 1
        best, who, m = 1 << 40, 0, head[last - start]
        while m >= 0:
            cost = nodes[m, 0] + matrix[0, nodes[m, 1]]
            if cost < best:
                best, who = cost, m
            m = nodes[m, 2]
        mark = count
        p, q = last, stop
        while True:
            if q > p:
                out[0, count] = SPACE if q - p == 1 and codes[p] == 32 else GAP
                out[1, count] = q
                count += 1
            if who == 0:
                break
            out[0, count] = nodes[who, 4] + 3
            out[1, count] = p
            count += 1
            p, q, who = nodes[who, 5], nodes[who, 6], nodes[who, 3]
        for i in range((count - mark) // 2):
            for r in range(2):
                out[r, mark + i], out[r, count - 1 - i] = out[r, count - 1 - i], out[r, mark + i]
        if stop < n:
            out[0, count] = LINE_BREAK
            out[1, count] = stop + 1
            count += 1
        start = stop + 1
    return count


class Lattice:
    """A dictionary and the search over it, shared by any number of threads."""

    def __init__(self, folder: Path, user_dictionaries: Sequence[Path], max_line: int) -> None:
        files = dictionary_files(folder, user_dictionaries)
        self._files = [*files.words, files.unknown]
        self._maps, self._firsts = [], [3]
        tries, entries, roots = [], [], []
        for file in self._files:
            with file.path.open("rb") as stream:
                data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
            self._maps.append(data)
            view = memoryview(data)
            roots.append((sum(map(len, tries)), self._firsts[-1] - 3))
            tries.append(np.frombuffer(view[72 : file.entries_start], np.int32).reshape(-1, 2))
            part = view[file.entries_start : file.features_start]
            entries.append(np.frombuffer(part, np.int16).reshape(-1, 8)[:, :4])
            self._firsts.append(self._firsts[-1] + file.entry_count)
        self.first_user, self.first_unknown, self.size = (self._firsts[i] for i in (1, -2, -1))
        names, records = read_characters(files.characters)
        unknown = []
        for name in names:
            base = tries[-1][0, 0]
            for byte in name:
                base = tries[-1][base + byte + 1, 0]
            value = -int(tries[-1][base, 0]) - 1
            unknown.append((self.first_unknown - 3 + (value >> 8), value & 255))
        matrix = np.memmap(files.matrix, np.int16, "r", 4, (files.left_ids, files.right_ids))
        self._tables = (
            np.concatenate(tries),
            np.array(roots[:-1]),
            np.concatenate(entries),
            np.asarray(matrix),
            np.frombuffer(records + bytes(4), np.uint32),
            np.array(unknown),
            max_line,
        )
        self._local = threading.local()

    def parse(self, text: str) -> tuple[Any, Any]:
        if not hasattr(self._local, "nodes"):
            self._local.nodes = np.empty((self._tables[-1] * 2000, 7), np.int32)
        out = np.empty((2, len(text)), np.int32)
        codes = np.frombuffer(text.encode("utf-32-le"), np.int32)
        data = np.frombuffer(text.encode(), np.uint8)
        count = _search(codes, data, *self._tables, self._local.nodes, out)
        if count < 0:
            raise ValueError("a line is longer than max_line")
        return out[0, :count], out[1, :count]

    def features(self, word: int) -> str:
        index = bisect_right(self._firsts, word) - 1
        file, data = self._files[index], self._maps[index]
        at = file.entries_start + 16 * (word - self._firsts[index]) + 8
        start = file.features_start + int.from_bytes(data[at : at + 4], "little")
        return data[start : data.find(b"\0", start)].decode()
