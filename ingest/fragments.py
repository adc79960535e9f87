"""Fragments of traces as bytes, and an import's fragments sorted into traces on disk."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from ingest.mapping.spans import MAX_SPANS, Fragment
from kernel.compression import compress, decompress
from kernel.documents import dumps, printable
from kernel.errors import TooLarge

MAX_TRACE_SIZE = 128 * 2**20

_decode = msgspec.msgpack.Decoder(list[Fragment]).decode


class Packed(NamedTuple):
    span_count: int
    size: int
    spans: bytes


def pack(fragments: Sequence[Fragment], dictionary: bytes = b"") -> Packed:
    text = _encode(fragments)
    compressed = compress(text, fast=True, dictionary=dictionary)
    return Packed(sum(len(fragment.spans) for fragment in fragments), len(text), compressed)


def unpack(spans: bytes | memoryview, dictionary: bytes = b"") -> list[Fragment]:
    text = decompress(spans, dictionary)
    return msgspec.convert(json.loads(text), list[Fragment]) if text.startswith(b"[") else _decode(text)


def check_trace_size(trace: str, span_count: int, size: int) -> None:
    if span_count > MAX_SPANS or size > MAX_TRACE_SIZE:
        limits = f"{MAX_SPANS} spans or {MAX_TRACE_SIZE >> 20} MiB"
        raise TooLarge("trace_too_large", f"The trace {trace} is past {limits}. Start a new trace for each turn.")


def _encode(fragments: Sequence[Fragment]) -> bytes:
    """MessagePack is faster and smaller, but only JSON holds lone surrogates and integers past 64 bits."""
    try:
        return msgspec.msgpack.encode(fragments)
    except (UnicodeEncodeError, OverflowError):
        return dumps(fragments).encode()


class Spill:
    """An import's fragments on disk. SQLite gives a database with no name a file that goes when the process does."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(
            "PRAGMA journal_mode=OFF; CREATE TABLE piece (trace, file, position, span_count, size, spans);"
            "CREATE INDEX by_trace ON piece (trace)"
        )

    def add(self, fragment: Fragment, file: str, position: str) -> None:
        row = (fragment.trace, printable(file), printable(position), *pack([fragment]))
        self._database.execute("INSERT INTO piece VALUES (?, ?, ?, ?, ?, ?)", row)

    def count(self) -> int:
        return int(self._database.execute("SELECT count(DISTINCT trace) FROM piece").fetchone()[0])

    def traces(self) -> Iterator[tuple[str, int, int, str, str]]:
        """Each trace's id, spans and size, and the file and position where it starts."""
        columns = "trace, sum(span_count), sum(size), file, position"
        return self._database.execute(f"SELECT {columns} FROM piece GROUP BY trace ORDER BY min(rowid)")

    def place(self, trace: str) -> tuple[str, str]:
        """The file and position where a trace starts."""
        rows = self._database.execute("SELECT file, position FROM piece WHERE trace = ? ORDER BY rowid", [trace])
        file, position = rows.fetchone()
        return file, position

    def fragments(self, trace: str) -> list[Fragment]:
        rows = self._database.execute("SELECT spans FROM piece WHERE trace = ? ORDER BY rowid", [trace])
        return [fragment for (spans,) in rows for fragment in unpack(spans)]

    def close(self) -> None:
        self._database.close()
