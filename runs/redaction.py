"""Redacting runs and other typed values."""

from functools import cache
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from contracts.run import RunDocument, as_name
from kernel.documents import Document, Json, dumps, parse, plain
from kernel.redaction import redactor
from resolveai_sdk.redaction import Redactor

D = TypeVar("D", bound=Document)

_CONTENT = ("input", "steps", "outcome", "error", "starting_state", "snapshot", "not_captured", "source", "attributes")


def redact(value: Json, like: Document | None = None) -> Json:
    """A JSON value without its secrets. If it has none, the very same object.

    `like` is an item or a contract that the value will be compared with, whose spelling of each secret is then used.
    """
    return value if _is_clean(value) else _redactor(like).redact(value)


def redact_id(name: str | None) -> str | None:
    """A case's or a customer's id, as it is stored."""
    return name if _is_clean(name) else as_name(redactor().for_ids().redact(name))


def redact_fields(document: D, *names: str, like: Document | None = None) -> D:
    """Redact the named fields of a typed value. Those that identify it are left out, so that it stays itself."""
    if _is_clean(document):
        return document
    whole = plain(document)
    content = {name: whole[name] for name in names if name in whole}
    redacted = _redactor(like).redact(content)
    return document if redacted is content else parse(whole | redacted, type(document))


def redact_run(run: RunDocument, like: Document | None = None) -> RunDocument:
    run = redact_fields(run, *_CONTENT, like=like)
    if run.case is None and run.customer is None:
        return run
    return replace(run, case=as_name(redact_id(run.case)), customer=as_name(redact_id(run.customer)))


def _is_clean(value: object) -> bool:
    """Most values are, and msgspec's encoder finds that out in a fraction of the time."""
    try:
        return not redactor().may_hold_secret(msgspec.json.encode(value))
    except UnicodeEncodeError:
        return False


def _redactor(like: Document | None = None) -> Redactor:
    return redactor() if like is None else redactor().like(cache(lambda: dumps(like)))
