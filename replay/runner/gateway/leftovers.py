"""What a service keeps of a request. Each trial starts its own, so no trial can meet what another left.

Once a gate's trial is over, the service is asked twice more: the same words from another customer, and other words
from the same one. It gets the trial's own answers again, so that no model is asked and no call is counted.
"""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeAlias
from urllib.parse import urlsplit

from contracts.activity import fields, leaves, name_words, text_of
from kernel.documents import Json
from replay.runner.gateway.server import Client, HttpRequest, HttpResponse, Responder, error_response
from resolveai_sdk.providers.requests import MALFORMED, read_request
from resolveai_sdk.replay import bodies
from resolveai_sdk.values import map_texts

_WHO = frozenset(
    name_words(
        "account chat conversation customer email from id key phone sender session sid thread token user username uuid"
    )
)
_DISTINCT = 8
_DISTINCT_ID = 4
_MORE_WORDS = " And one more thing: when are you open?"

_Exchange: TypeAlias = tuple[HttpRequest, HttpResponse]


class Leftovers:
    def __init__(self) -> None:
        self._turn: list[_Exchange] = []
        self._again: dict[tuple[str, str], deque[_Exchange]] | None = None
        self._heard: list[HttpRequest] = []

    def around(self, respond: Responder) -> Responder:
        """The gateway's responder, whose answers are kept and later given again."""

        def answer(http: HttpRequest, client: Client) -> HttpResponse:
            if self._again is None:
                self._turn.append((http, response := respond(http, client)))
                return response
            self._heard.append(http)
            if not (earlier := self._again[_kind(http)]):
                return error_response(400, "The trial is over.")
            return _addressed_to(http, *earlier.popleft())

        return answer

    def begin_turn(self) -> None:
        self._turn = []

    def found(self, input: Json, history: list[Json], reply: Json, ask: Callable[[Json], Json]) -> bool:
        """Whether a later request meets the last turn. `ask` sends an input to the service, and gives its reply."""
        shown = _shown(http for http, _ in self._turn)
        if not shown:
            return False
        words = bodies.request("{{message}}", input, history)
        stranger = _with_other_ids(input)
        for asked in (stranger, map_texts(input, lambda text: text + _MORE_WORDS if text == words else text)):
            self._again, self._heard = defaultdict(deque), []
            for exchange in self._turn:
                self._again[_kind(exchange[0])].append(exchange)
            replied, now = ask(asked), _shown(self._heard)
            if not now and reply and replied == reply:
                return True
            first, ids = _shown(self._heard[:1]), _lost_ids(input, asked, history)
            # One customer's requests may well share a session.
            if asked == stranger != input and (
                any(_times(text, now) > _times(text, shown) for text in (words, text_of(reply)))
                or any(_names(text, each) and not _names(text, other) for text in first for each, other in ids)
            ):
                return True
        return False


def _shown(requests: Iterable[HttpRequest]) -> list[str]:
    """The text of each request to a model."""
    found = (read_request(http.method, urlsplit(http.url).path, http.content) for http in requests)
    return ["\n".join(map(str, leaves([each.system, each.history]))) for each in found if each]


def _times(text: str, requests: list[str]) -> int:
    return max((each.count(text) for each in requests), default=0) if len(text) >= _DISTINCT else 0


def _names(text: str, id: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(id)}(?![\w-])", text) is not None


def _names_someone(path: tuple[str, ...]) -> bool:
    return bool(path) and "messages" not in path and not _WHO.isdisjoint(name_words(path[-1])[-1:])


def _with_other_ids(value: Json, path: tuple[str, ...] = ()) -> Json:
    """Each keeps its form, since a service may check that."""
    if isinstance(value, dict):
        return {key: _with_other_ids(member, (*path, key)) for key, member in value.items()}
    if not _names_someone(path):
        return value
    if isinstance(value, str):
        if digit := re.search(r"[0-9](?=[^0-9]*$)", value):
            return f"{value[: digit.start()]}{(int(digit[0]) + 1) % 10}{value[digit.end() :]}"
        return value and ("b" if value[0] in "aA" else "a") + value[1:]
    return value + 1 if type(value) is int else value


def _lost_ids(input: Json, other: Json, history: list[Json]) -> list[tuple[str, str]]:
    """Those of the input that the other request holds nowhere, each with the id that it has in its place."""
    pairs = ((str(old), str(new)) for (_, old), (_, new) in zip(fields(input), fields(other), strict=True))
    return [(old, new) for old, new in pairs if len(old) >= _DISTINCT_ID and old not in text_of([other, history])]


def _body(http: HttpRequest) -> dict[str, Json]:
    with suppress(*MALFORMED):
        return dict(json.loads(http.content))
    return {}


def _kind(http: HttpRequest) -> tuple[str, str]:
    """Requests of one kind get their answers in order. A hook's and an MCP server's share a URL."""
    body = _body(http)
    return http.url, str([body.get("tool"), "arguments" in body, body.get("method")])


def _addressed_to(http: HttpRequest, earlier: HttpRequest, response: HttpResponse) -> HttpResponse:
    """An MCP client waits for the answer that has its request's id."""
    if "jsonrpc" not in (body := _body(http)):
        return response
    old, new = (json.dumps(each.get("id")).encode() for each in (_body(earlier), body))
    content = re.sub(rb'"id": ?%b(?!\d)' % re.escape(old), lambda _: b'"id": ' + new, response.content, count=1)
    return response._replace(content=content)
