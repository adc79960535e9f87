"""Fragments as bytes."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import zstandard

from resolveai.kernel.documents import dumps
from resolveai.kernel.errors import TooLarge
from runs.ingest.mapping.spans import MAX_SPANS, Fragment

MAX_TRACE_SIZE = 128 * 2**20

_decode = msgspec.msgpack.Decoder(list[Fragment]).decode


class Packed(NamedTuple):
    span_count: int
    size: int
    spans: bytes


def pack(fragments: Sequence[Fragment], dictionary: bytes = b"") -> Packed:
    text = _encode(fragments)
    compressed = zstandard.ZstdCompressor(level=1, dict_data=_dictionary(dictionary)).compress(text)
    return Packed(sum(len(fragment.spans) for fragment in fragments), len(text), compressed)


def unpack(spans: bytes | memoryview, dictionary: bytes = b"") -> list[Fragment]:
    text = zstandard.ZstdDecompressor(dict_data=_dictionary(dictionary)).decompress(spans)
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


def _dictionary(content: bytes) -> zstandard.ZstdCompressionDict | None:
    return zstandard.ZstdCompressionDict(content, zstandard.DICT_TYPE_RAWCONTENT) if content else None
