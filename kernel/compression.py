"""Zstandard. Each thread keeps its contexts, since making one costs as much as compressing a run."""

import threading

import zstandard


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.usual, self.fast = zstandard.ZstdCompressor(), zstandard.ZstdCompressor(level=1)
        self.reader = zstandard.ZstdDecompressor()


_contexts = _Contexts()


def compress(data: bytes, *, fast: bool = False, dictionary: bytes = b"") -> bytes:
    """With a `dictionary`, what the data shares with it takes almost no room. That is always done fast."""
    if dictionary:
        return zstandard.ZstdCompressor(level=1, dict_data=_raw(dictionary)).compress(data)
    return (_contexts.fast if fast else _contexts.usual).compress(data)


def decompress(data: bytes | memoryview, dictionary: bytes = b"") -> bytes:
    reader = zstandard.ZstdDecompressor(dict_data=_raw(dictionary)) if dictionary else _contexts.reader
    return reader.decompress(data)


def _raw(dictionary: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(dictionary, zstandard.DICT_TYPE_RAWCONTENT)
