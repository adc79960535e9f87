"""A file, whatever it holds and however it is packed, as runs and spans. Pure."""

import gzip
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from io import BufferedReader, BytesIO, StringIO
from itertools import chain, islice
from typing import IO, NamedTuple, cast

import zstandard

from ingest.formats import FORMATS, KNOWN, UNKNOWN_FORMAT, read_record
from ingest.formats.base import Imported, ImportedRun
from ingest.formats.tau_bench import Crashes
from ingest.otlp import binary
from ingest.records import MAX_RECORD, Record, Rejected, as_text, buffered, read_records, too_large
from ingest.rows import is_header, read_rows
from kernel.documents import Json, loads
from kernel.errors import Invalid, Problem
from kernel.tables import read_table

START = "the start"

_ZSTANDARD = 93
"""The ZIP method that Inspect uses and `zipfile` lacks before Python 3.14."""
_PEEK = 4096
_JSON_LINE = re.compile(r"(?:^|(?<=[\r\n]))[ \t\ufeff]*[{\[]")
_UNREADABLE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, zstandard.ZstdError, RuntimeError, UnicodeError)
_STRANGERS = 100
"""A file that starts with this many records of no known format is given up on."""


class Found(NamedTuple):
    position: str
    imported: Imported


def read_file(stream: IO[bytes], agent: str | None = None) -> Iterator[Found | Rejected]:
    """A record that cannot be read is rejected, and the rest go on."""
    results = _with_crashes_placed(_results(stream, agent))
    strangers: list[Rejected] = []
    for result in islice(results, _STRANGERS):
        if isinstance(result, Found) or result.problem.code != UNKNOWN_FORMAT:
            yield from chain(strangers, [result], results)
            return
        strangers.append(result)
    yield strangers[0] if strangers else Rejected(START, Invalid(UNKNOWN_FORMAT, f"This file holds no runs. {KNOWN}"))


def _with_crashes_placed(results: Iterator[Found | Rejected]) -> Iterator[Found | Rejected]:
    crashes, waiting = Crashes(), []
    for result in results:
        match result:
            case Found(position, ImportedRun() as imported) if crashes.holds_back(imported):
                waiting.append((position, imported.run))
            case _:
                yield result
    yield from (Found(position, crashes.placed(run)) for position, run in waiting)


def _results(stream: IO[bytes], agent: str | None) -> Iterator[Found | Rejected]:
    position = START
    try:
        for record in _records(buffered(stream)):
            position = record.position
            yield from _read(record, agent) if isinstance(record, Record) else [record]
    except Problem as problem:
        yield Rejected(position, problem)
    except _UNREADABLE as error:
        yield Rejected(position, Invalid("unreadable_file", f"The file cannot be read past here: {error}."))


def _read(record: Record, agent: str | None) -> Iterator[Found | Rejected]:
    try:
        for imported in read_record(record, agent):
            yield Found(record.position, imported)
    except Problem as problem:
        yield Rejected(record.position, problem)


def _records(stream: BufferedReader) -> Iterator[Record | Rejected | Found]:
    if stream.peek(2).startswith(b"\x1f\x8b"):
        stream = buffered(gzip.GzipFile(fileobj=stream))
    head = stream.peek(_PEEK)[:_PEEK]
    if head.startswith(b"PK\x03\x04"):
        yield from _archive(zipfile.ZipFile(stream))
    elif head.startswith(b"\n") and b"service.name\x12" in head:
        if len(request := stream.read(MAX_RECORD + 1)) > MAX_RECORD:
            raise too_large()
        export = binary.read_traces(request)
        yield from (Found("the request", fragment) for fragment in export.fragments)
    elif _is_json(head):
        yield from _with_parts_joined(read_records(stream))
    elif table := read_table(as_text(stream, newline=""), is_header):
        yield from read_rows(table)
    else:
        what = "is neither JSON nor a table with the columns of an export" if head.strip() else "is empty"
        raise Invalid(UNKNOWN_FORMAT, f"This file {what}. {KNOWN}")


def _is_json(head: bytes) -> bool:
    """Its first lines may be damaged. But below a header, a line that looks like JSON is part of a cell."""
    text = head.decode(json.detect_encoding(head), "replace")
    start = _JSON_LINE.search(text)
    return start is not None and read_table(StringIO(text[: start.start()], newline=""), is_header) is None


def _archive(archive: zipfile.ZipFile) -> Iterator[Record | Rejected]:
    """An Inspect log. One that is still being written has only its journal."""
    names = archive.namelist()
    header = next((name for name in ("header.json", "_journal/start.json") if name in names), None)
    if header is None:
        raise Invalid(UNKNOWN_FORMAT, f"This ZIP file is not an Inspect log. Unpack it first. {KNOWN}")
    envelope = _member(archive, header)
    for name in sorted({name for name in names if name.startswith("samples/") and name.endswith(".json")}):
        try:
            yield Record(name, _member(archive, name), envelope)
        except Problem as problem:
            yield Rejected(name, problem)


def _member(archive: zipfile.ZipFile, name: str) -> Json:
    info = archive.getinfo(name)
    if max(info.file_size, info.compress_size) > MAX_RECORD:
        raise too_large()
    if info.compress_type != _ZSTANDARD:
        return loads(archive.read(info))
    stream = cast(IO[bytes], archive.fp)
    stream.seek(info.header_offset + 26)  # where the lengths of the name and the extra field are
    stream.seek(int.from_bytes(stream.read(2), "little") + int.from_bytes(stream.read(2), "little"), 1)
    packed = BytesIO(stream.read(info.compress_size))
    return loads(zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True).read(info.file_size))


def _with_parts_joined(records: Iterable[Record | Rejected]) -> Iterator[Record | Rejected]:
    """Join the parts of each conversation, such as a message on a line. They may interleave until their list ends."""
    waiting = _Conversations()
    for record in records:
        if isinstance(record, Record) and record.starts_list:
            yield from waiting.finish()
            waiting = _Conversations()
        if isinstance(record, Record) and (key := _conversation_of(record.value)):
            waiting.add(key, record)
        else:
            waiting.has_gaps = True
            yield record
    yield from waiting.finish()


class _Conversations:
    def __init__(self) -> None:
        self._parts: dict[tuple[str, str], Record] = {}
        self._size = 0
        self.has_gaps = False
        """Something among the parts could not be read as one."""

    def add(self, key: tuple[str, str], part: Record) -> None:
        self._size += part.size
        if self._size <= MAX_RECORD or not self._parts:
            self._parts.setdefault(key, Record(part.position, [], part.envelope)).value.append(part.value)

    def finish(self) -> Iterator[Record | Rejected]:
        if self._size > MAX_RECORD:
            yield Rejected(next(iter(self._parts.values())).position, too_large())
        else:
            yield from (record._replace(partial=self.has_gaps) for record in self._parts.values())


def _conversation_of(value: Json) -> tuple[str, str] | None:
    for each in FORMATS:
        if each.part_of and (key := each.part_of(value)) is not None:
            return each.title, key
    return None
