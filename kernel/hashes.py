"""Content hashes over RFC 8785 canonical JSON."""

import hashlib
import math

import msgspec
import rfc8785

from kernel.documents import Json, plain

TAG = "$resolveai"
"""Marks a value that RFC 8785 cannot hold, as `{"$resolveai": [kind, spelling]}`."""

_SAFE_INTEGER = 2**53 - 1


def digest(value: object, *, salt: bytes = b"") -> str:
    """SHA-256 in hex. Once a salt is erased, its hash no longer confirms a guess at the content."""
    return hashlib.sha256(salt + canonical(value)).hexdigest()


def canonical(value: object) -> bytes:
    """The RFC 8785 form. msgspec writes the bytes, which is several times faster than the reference."""
    return msgspec.json.encode(_ordered(plain(value)))


def _ordered(value: Json) -> Json:
    if isinstance(value, dict):
        return _ordered_object(value)
    if isinstance(value, float):
        return _number(value)
    if isinstance(value, str):
        return value if value.isascii() or _is_unicode(value) else {TAG: ["utf16", _utf16(value).hex()]}
    if isinstance(value, (list, tuple)):
        return [_ordered(item) for item in value]
    if isinstance(value, int) and abs(value) > _SAFE_INTEGER:
        return {TAG: ["integer", str(value)]}
    return value


def _ordered_object(value: dict[str, Json]) -> Json:
    joined = "".join(value)
    is_ascii = joined.isascii()
    keys = sorted(value) if is_ascii else sorted(value, key=_utf16)
    if TAG in value or not (is_ascii or _is_unicode(joined)):
        return {TAG: ["object", [[_ordered(key), _ordered(value[key])] for key in keys]]}
    ordered = {}
    for key in keys:  # Most members are plain text, a count or an object, which are not worth the general call.
        kind = type(item := value[key])
        if (kind is str and item.isascii()) or (kind is int and -_SAFE_INTEGER <= item <= _SAFE_INTEGER):
            ordered[key] = item
        else:
            ordered[key] = _ordered_object(item) if kind is dict else _ordered(item)
    return ordered


def _number(value: float) -> Json:
    if 1e-4 <= abs(value) < 1e15:  # where Python writes no exponent either
        return msgspec.Raw(repr(value).removesuffix(".0"))
    return msgspec.Raw(rfc8785.dumps(value)) if math.isfinite(value) else {TAG: ["float", repr(value)]}


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-be", "surrogatepass")


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
