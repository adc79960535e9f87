"""Spans without their secrets."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec.structs import replace

from ingest.mapping import conventions
from ingest.mapping.spans import Event, Fragment, Span
from kernel.documents import Json, plain
from kernel.redaction import redactor
from runs.redaction import redact

_IDS = {*conventions.CASE, *conventions.CUSTOMER}


def redact_fragment(fragment: Fragment) -> Fragment:
    """Ids and times are left out: they are long runs of digits, and no secret."""
    spans = fragment.spans
    events = [event for span in spans for event in span.events]
    news = [fragment.resource, list(_news(spans)), plain(events)]
    if redact(news) is news:
        return fragment
    content = [fragment.resource, [[span.name, span.error, span.attributes] for span in spans], plain(events)]
    redacted = redact(content)
    resource, members, rest = redacted[0], redacted[1], (Event(*event) for event in redacted[2])
    spans = [
        replace(
            span,
            name=name,
            error=error,
            attributes=attributes | _ids(span.attributes),
            events=list(islice(rest, len(span.events))),
        )
        for span, (name, error, attributes) in zip(spans, members, strict=True)
    ]
    return replace(fragment, resource=resource | _ids(fragment.resource), spans=spans)


def _news(spans: Sequence[Span]) -> Iterator[Json]:
    """Each span without the attributes that it repeats: a model call has the last one's tools and history.

    A key with no dot always stays, since a `name` says what the `value` beside it is.
    """
    last: dict[str, Json] = {}
    for span in spans:
        new = {key: value for key, value in span.attributes.items() if last.get(key, ...) != value or "." not in key}
        yield [span.name, span.error, new]
        last |= span.attributes


def _ids(attributes: Mapping[str, Json]) -> Json:
    """The attributes that may name the case or the customer, redacted as ids."""
    named = {key: value for key, value in attributes.items() if key in _IDS or "metadata" in key}
    return redactor().for_ids().redact(named) if named else {}
