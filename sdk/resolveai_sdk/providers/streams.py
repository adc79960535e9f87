"""How a streamed answer is framed: as server-sent events, as JSON Lines, as one JSON array or as AWS events."""

import base64
import json
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from resolveai_sdk.values import Json

_AWS_PRELUDE = struct.Struct(">III")
_AWS_STRING = 7


class Framing(NamedTuple):
    read: Callable[[bytes], Iterable[Json]]
    write: Callable[[Iterable[Json]], bytes]
    whole: Callable[[bytes], int] = lambda body: 0
    """How many of these bytes make up whole events."""

    def events(self, body: bytes) -> list[Json]:
        """The events that are whole. A stream may have been cut anywhere."""
        events: list[Json] = []
        with suppress(ValueError, struct.error):
            events.extend(self.read(body))
        return events


def framing_of(body: bytes, *, streaming: bool = False) -> Framing | None:
    """The framing, or None for one JSON object. The body tells, since servers are careless about the content type."""
    start = body[:64].lstrip()
    if start.startswith(b"{"):
        return JSON_LINES if streaming or b'}\n{"' in body else None
    return JSON_ARRAY if start.startswith(b"[") else AWS_EVENTS if body.startswith(b"\0") else SERVER_EVENTS


def _read_server_events(body: bytes) -> Iterator[Json]:
    for block in body.replace(b"\r\n", b"\n").split(b"\n\n"):
        lines = [line.removeprefix(b"data:").strip() for line in block.split(b"\n") if line.startswith(b"data:")]
        data = [line for line in lines if line not in (b"", b"[DONE]")]
        if data:
            yield from _readable((b"," if all(line.startswith(b"{") for line in data) else b"").join(data))


def _readable(events: bytes) -> list[Json]:
    """Some clients skip what is no JSON and read on, so a call that comes after it must be seen."""
    try:
        return list(json.loads(b"[%b]" % events))
    except ValueError:
        return []


def _write_server_events(events: Iterable[Json]) -> bytes:
    """Chat Completions alone ends with a mark, and the other dialects' clients would stumble over it."""
    listed = list(events)
    named = [
        (f"event: {each['type']}\n" if "type" in each else "") + f"data: {json.dumps(each)}\n\n" for each in listed
    ]
    return "".join([*named, "data: [DONE]\n\n" if "choices" in listed[-1] else ""]).encode()


def _read_aws_events(body: bytes) -> Iterator[Json]:
    """Each is `{kind: payload}`, but a `chunk` only wraps an event of the model's own dialect."""
    start = 0
    while start < len(body):
        length, headers_length, _ = _AWS_PRELUDE.unpack_from(body, start)
        payload_at = start + _AWS_PRELUDE.size + headers_length
        headers = dict(_aws_headers(body[start + _AWS_PRELUDE.size : payload_at]))
        payload = json.loads(body[payload_at : start + length - 4])
        if kind := headers.get(":exception-type"):
            yield {"error": {"type": kind} | payload}
        elif (kind := headers.get(":event-type")) == "chunk":
            yield json.loads(base64.b64decode(payload["bytes"]))
        else:
            yield {kind: payload}
        start += length


def _whole_aws_events(body: bytes) -> int:
    end = 0
    while _AWS_PRELUDE.size <= (length := int.from_bytes(body[end : end + 4], "big")) <= len(body) - end:
        end += length
    return end


def _after_last(*marks: bytes) -> Callable[[bytes], int]:
    return lambda body: max(body.rfind(mark) + len(mark) if mark in body else 0 for mark in marks)


def _aws_headers(data: bytes) -> Iterator[tuple[str, str]]:
    while data:
        name, (kind, length) = data[1 : 1 + data[0]], struct.unpack_from(">BH", data, 1 + data[0])
        if kind != _AWS_STRING:
            return
        data = data[len(name) + 4 :]
        yield name.decode(), data[:length].decode()
        data = data[length:]


def _write_aws_event(event: Json) -> bytes:
    if "type" in event:
        event = {"chunk": {"bytes": base64.b64encode(json.dumps(event).encode()).decode()}}
    [(kind, content)] = event.items()
    stated = {b":event-type": kind.encode(), b":content-type": b"application/json", b":message-type": b"event"}
    headers = b"".join(
        bytes([len(name)]) + name + struct.pack(">BH", _AWS_STRING, len(text)) + text for name, text in stated.items()
    )
    payload = json.dumps(content).encode()
    lengths = struct.pack(">II", _AWS_PRELUDE.size + len(headers) + len(payload) + 4, len(headers))
    return _checksummed(_checksummed(lengths) + headers + payload)


def _checksummed(data: bytes) -> bytes:
    return data + struct.pack(">I", zlib.crc32(data))


SERVER_EVENTS = Framing(_read_server_events, _write_server_events, _after_last(b"\n\n", b"\r\n\r\n"))
AWS_EVENTS = Framing(_read_aws_events, lambda events: b"".join(map(_write_aws_event, events)), _whole_aws_events)
JSON_ARRAY = Framing(json.loads, lambda events: json.dumps(list(events)).encode())
JSON_LINES = Framing(
    lambda body: (event for line in body.splitlines() for event in _readable(line)),
    lambda events: "".join(f"{json.dumps(event)}\n" for event in events).encode(),
    _after_last(b"\n"),
)
