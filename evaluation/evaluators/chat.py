"""One structured question to a model, and its answer. Whatever goes wrong is an answer too.

OpenAI's client library does the asking. Azure, Anthropic, Gemini and local servers all serve its API.
"""

import json
import re
import time
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias, TypeVar
from urllib.parse import parse_qsl

from kernel.documents import Document, Json, dumps, loads, parse, printable
from kernel.errors import Invalid

T = TypeVar("T")

Trouble: TypeAlias = Literal["rate_limited", "timeout", "unreachable", "http_error", "bad_response"]

MAX_RESPONSE_BYTES = 2**20
_OBJECTS_TRIED = 50
_REFUSED_FORM = (400, 422)


class Server(NamedTuple):
    url: str
    model: str
    key: str = ""
    timeout_seconds: float = 60
    retries: int = 3
    """After a 429, a 5xx or no answer. The waits grow, and follow Retry-After."""


class Exchange(Document):
    """The record of one question. It holds no credential."""

    request: dict[str, Json]
    response: str = ""
    trouble: Trouble | None = None
    detail: str = ""


def object_schema(**properties: dict[str, Json]) -> dict[str, Json]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def ask(server: Server, instructions: str, packet: Json, schema: dict[str, Json]) -> Exchange:
    """Ask a model. The packet goes as JSON in a message of its own, so no text in it can pose as ours."""
    messages = [{"role": "system", "content": printable(instructions)}, {"role": "user", "content": dumps(packet)}]
    form = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
    status, exchange = _exchange(server, {"model": server.model, "messages": messages, "response_format": form})
    if status in _REFUSED_FORM:  # Not every server takes a schema. The instructions ask for the same JSON.
        _, exchange = _exchange(server, {"model": server.model, "messages": messages})
    return exchange


def read_reply(exchange: Exchange, kind: type[T]) -> T:
    """The one answer in the text, whatever reasoning, sentence or fence comes with it. Raises `Invalid`."""
    text = exchange.response.strip()
    if not text.startswith("{"):
        text = text.rpartition("</think>")[2].partition("<think>")[0]
    answers, end = [], 0
    for brace in list(re.finditer("{", text))[:_OBJECTS_TRIED]:
        with suppress(ValueError, RecursionError, Invalid):
            if brace.start() >= end:
                value, end = json.JSONDecoder().raw_decode(text, brace.start())
                answers.append(parse(value, kind))
    # A second answer may be one that the model quotes from the run.
    if any(each != answers[0] for each in answers):
        raise Invalid("invalid_json", "It holds several answers.")
    return answers[0] if answers else parse(loads(text.strip().removeprefix("```json").strip("`")), kind)


def _exchange(server: Server, request: dict[str, Json]) -> tuple[int | None, Exchange]:
    import httpx2
    import openai  # It takes half a second to import, which no other command should pay.

    try:
        text = _post(server, request)
    except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
        late = f"The model did not answer within {server.timeout_seconds:g} s. See RESOLVEAI_MODEL_TIMEOUT."
        return None, Exchange(request, trouble="timeout", detail=late)
    except openai.APIStatusError as error:
        trouble: Trouble = "rate_limited" if isinstance(error, openai.RateLimitError) else "http_error"
        # A server that refuses a key may quote it.
        said = error.response.text[:MAX_RESPONSE_BYTES].replace(server.key or "\0", "")
        return error.status_code, Exchange(request, said, trouble, f"The model's server answered {error.status_code}.")
    except (openai.APIError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        away = f"The model cannot be reached ({type(error.__cause__ or error).__name__}). See RESOLVEAI_MODEL_URL."
        return None, Exchange(request, trouble="unreachable", detail=away)
    try:
        return None, Exchange(request, parse(loads(text)["choices"][0]["message"]["content"], str))
    except (Invalid, LookupError, TypeError):
        return None, Exchange(request, text, "bad_response", "The server's answer is not a chat completion with text.")


def _post(server: Server, request: dict[str, Json]) -> str:
    import openai

    base, _, query = server.url.partition("?")
    options = dict(parse_qsl(query))
    # The library would add the OpenAI account that the environment names, which is the agent's.
    headers: dict[str, Json] = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
    if not server.key or "api-version" in options:
        headers |= {"Authorization": openai.omit, "api-key": server.key or openai.omit}
    client = openai.OpenAI(
        base_url=base.rstrip("/").removesuffix("/chat/completions"),
        api_key=server.key or "none",
        default_query=options,
        timeout=server.timeout_seconds,
        max_retries=server.retries,
    )
    with client, client.chat.completions.with_streaming_response.create(**request, extra_headers=headers) as response:
        deadline, body = time.monotonic() + server.timeout_seconds, b""
        for chunk in response.iter_bytes():
            body += chunk
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(body) > MAX_RESPONSE_BYTES:
                break
    return body[:MAX_RESPONSE_BYTES].decode(errors="replace")
