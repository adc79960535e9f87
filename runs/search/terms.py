"""The terms by which a run is indexed and found.

Text is split here and not by the database, so that both databases agree and Chinese needs no extension. A term is a
keyed hash, since an index keeps what was deleted until it next merges.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from hashlib import blake2s
from itertools import chain, pairwise

from contracts.run import SYSTEM_PROMPT, RunDocument
from kernel.home import secret

MAX_TERMS = 50_000
"""For one run."""
FACTS = {
    "agent": "agent__name",
    "revision": "revision__name",
    "scenario": "scenario_version__scenario__name",
    "verdict": "verdict",
    "origin": "origin",
    "kept_rules": "kept_rules",
}
"""The filters that may leave many runs, with their lookups. As terms, the index itself joins them to words."""

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff"
"""Thai, Japanese, Chinese and Korean, in which each character counts as a word."""
_STRETCH = re.compile(rf"[{_UNSPACED}]+|[^{_UNSPACED}]+")
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_GAPS = bytes.maketrans(b'"\\,:;()[]{}<>=*`|?!', b" " * 19)
_ESCAPE = re.compile(r"\\\\*(?:u([0-9a-fA-F]{4})|[nrt])")
_LONGEST_CACHED = 40
_MOST_CACHED = 50_000
_AT_ONCE = 500


def terms_of(run: RunDocument) -> set[str]:
    """From its input, messages, reply, error, tool arguments and results, and the names of its tools and models."""
    told = [step for step in run.steps if step.name != SYSTEM_PROMPT]
    values = [run.input, run.outcome and run.outcome.reply, run.error]
    values += [(step.input if step.layer == "tool" else None, step.output, step.error) for step in told]
    # Tools often return JSON as text, with escapes of its own.
    text = _ESCAPE.sub(_unescaped, json.dumps(list(_present(values)), ensure_ascii=False))
    terms = {fact_term("tool", name) for name in {step.name for step in told if step.layer == "tool"}}
    terms |= {fact_term("model", name) for name in {step.model for step in told} if name}
    chunks = list(dict.fromkeys(_chunks(text)))
    for start in range(0, len(chunks), _AT_ONCE):
        terms.update(chain.from_iterable(map(_known.__getitem__, chunks[start : start + _AT_ONCE])))
        if len(terms) >= MAX_TERMS:
            return set(sorted(terms)[: MAX_TERMS + MAX_TERMS // 5])
    return terms


def query_terms(words: str) -> set[str]:
    return {term for chunk in _chunks(words) for term in _terms(chunk)}


@lru_cache(maxsize=1000)
def fact_term(kind: str, name: object) -> str:
    return _hashed(f"{kind}:{name}")


def _present(values: list[object]) -> Iterator[object]:
    for value in values:
        yield from (part for part in (value if isinstance(value, tuple) else [value]) if part is not None)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " "


def _chunks(text: str) -> list[bytes]:
    return unicodedata.normalize("NFKC", text).encode(errors="replace").translate(_GAPS).split()


def _terms(chunk: bytes) -> tuple[str, ...]:
    """Each word, and each pair that no space parts. So `A-1001` does not find `a B-1001`, nor 退款 find 款 and 退."""
    if chunk.isalnum():  # one word, in ASCII
        return (_hashed(chunk.decode().lower()),)
    text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", chunk.decode().casefold())))
    stretches = [_WORD.findall(stretch) for stretch in _STRETCH.findall(text)]
    return tuple(_hashed(term) for words in stretches for term in (*words, *map(" ".join, pairwise(words))))


class _Known(dict[bytes, tuple[str, ...]]):
    """The terms of the chunks met lately. A plain lookup is several times cheaper than `lru_cache`."""

    def __missing__(self, chunk: bytes) -> tuple[str, ...]:
        terms = _terms(chunk)
        if len(self) >= _MOST_CACHED:
            self.clear()
        if len(chunk) <= _LONGEST_CACHED:
            self[chunk] = terms
        return terms


_known = _Known()


def _hashed(term: str) -> str:
    state = _keyed().copy()
    state.update(term.encode(errors="replace"))
    return state.hexdigest()


@cache
def _keyed() -> blake2s:
    return blake2s(key=blake2s(secret("redaction").encode(), person=b"search").digest(), digest_size=6)
