"""One structured question to a model, and its record."""

from typing import Literal, NamedTuple, TypeAlias, TypeVar

from resolveai.kernel.documents import Document, Json, loads, parse

T = TypeVar("T")

Trouble: TypeAlias = Literal["rate_limited", "timeout", "unreachable", "http_error", "bad_response"]


class Server(NamedTuple):
    url: str
    model: str
    key: str = ""
    timeout_seconds: float = 60


class Exchange(Document):
    """The record of one question. It holds no credential."""

    request: dict[str, Json]
    response: str = ""
    trouble: Trouble | None = None
    detail: str = ""


def read_reply(exchange: Exchange, kind: type[T]) -> T:
    """Raises `Invalid`. Servers that ignore the schema tend to fence the JSON."""
    return parse(loads(exchange.response.strip().removeprefix("```json").strip("`")), kind)


def object_schema(**properties: dict[str, Json]) -> dict[str, Json]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
