"""OTLP in protobuf."""

import base64
from collections.abc import Iterable
from typing import TypeVar

from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1 import trace_pb2

from ingest.mapping.spans import Event, Span
from ingest.otlp import PARENT_IS_REMOTE, STATUS_ERROR, Export
from kernel.documents import Json
from kernel.errors import Invalid

Request = TypeVar("Request", ExportTraceServiceRequest, ExportLogsServiceRequest)


def read_traces(body: bytes) -> Export:
    export = Export()
    for group in _parse(ExportTraceServiceRequest, body).resource_spans:
        export.begin(_attributes(group.resource.attributes))
        for scope in group.scope_spans:
            for span in scope.spans:
                export.add(_identifier(span.trace_id), _span(span))
    return export


def read_logs(body: bytes) -> Export:
    export = Export()
    for group in _parse(ExportLogsServiceRequest, body).resource_logs:
        export.begin(_attributes(group.resource.attributes))
        for log in (log for scope in group.scope_logs for log in scope.log_records):
            ids, time = (_identifier(log.trace_id), _identifier(log.span_id)), log.observed_time_unix_nano
            export.add_log(*ids, log.event_name, time, _attributes(log.attributes), _value(log.body))
    return export


def _parse(kind: type[Request], body: bytes) -> Request:
    try:
        return kind.FromString(body)
    except DecodeError:
        raise Invalid("invalid_protobuf", f"This is not a protobuf {kind.__name__}.") from None


def _span(span: trace_pb2.Span) -> Span:
    status = span.status
    return Span(
        _identifier(span.span_id),
        _identifier(span.parent_span_id),
        span.name,
        span.start_time_unix_nano,
        span.end_time_unix_nano,
        _attributes(span.attributes),
        status.message if status.code == STATUS_ERROR else None,
        [Event(event.name, _attributes(event.attributes)) for event in events] if (events := span.events) else [],
        bool(span.flags & PARENT_IS_REMOTE),
        span.dropped_attributes_count,
        span.dropped_events_count,
    )


def _identifier(raw: bytes) -> str:
    return raw[:64].hex() if any(raw) else ""


def _attributes(pairs: Iterable[KeyValue]) -> dict[str, Json]:
    # Most values are text, and asking for it outright is twice as fast as asking for the type first.
    return {pair.key: (value := pair.value).string_value or _value(value) for pair in pairs}


def _value(value: AnyValue) -> Json:
    match value.WhichOneof("value"):
        case None:
            return None
        case "array_value":
            return [_value(item) for item in value.array_value.values]
        case "kvlist_value":
            return _attributes(value.kvlist_value.values)
        case "bytes_value":
            return base64.b64encode(value.bytes_value).decode()
        case scalar:
            return getattr(value, scalar)
