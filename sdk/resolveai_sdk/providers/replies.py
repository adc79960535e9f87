"""What a model answered, from a whole body or from a stream of events."""

import json
import re
from collections.abc import Collection
from contextlib import suppress

from resolveai_sdk.providers.dialects.base import Dialect, Tokens, ToolUse
from resolveai_sdk.providers.requests import MALFORMED
from resolveai_sdk.providers.streams import framing_of
from resolveai_sdk.values import Json, plain


class Reply:
    """An answer, as far as it can be read. It is `readable` if all of it has the dialect's shape."""

    def __init__(self, dialect: Dialect, status: int, body: bytes) -> None:
        self.readable = False
        self.messages: list[Json] = []
        self.uses: list[ToolUse] = []
        self.text = ""
        self.error = stated_failure(status, None) if status >= 400 else None
        self._dialect, self._framing = dialect, framing_of(body)
        self._answer: Json = {}
        self._tokens: Tokens | None = None
        self._stop: str | None = None
        with suppress(*MALFORMED):
            self._read(status, body)

    def findings(self, step: dict[str, Json]) -> dict[str, Json]:
        """What the answer adds to its `provider` step."""
        said = {"text": self.text, "tool_calls": [use.name for use in self.uses], "stop": self._stop}
        found: dict[str, Json] = (
            {"error": self.error} if self.error else {"output": {k: plain(v) for k, v in said.items() if v}}
        )
        if self._tokens:
            found["usage"] = {"input_tokens": 0, "output_tokens": 0}
            found["usage"] |= {name: count for name, count in self._tokens._asdict().items() if count}
        model = self._answer.get("model") or self._answer.get("modelVersion")
        if isinstance(model, str) and model not in ("", step["model"]):
            found["attributes"] = step["attributes"] | {"response_model": model}
        return found

    def without(self, uses: Collection[ToolUse]) -> bytes:
        """The body as it would be had the model not asked for these calls."""
        answer = _pruned(self._answer, {id(use.node) for use in uses})
        return self._framing.write(self._dialect.events(answer)) if self._framing else json.dumps(answer).encode()

    def _read(self, status: int, body: bytes) -> None:
        dialect = self._dialect
        events = self._framing.events(body) if self._framing else [json.loads(body)]
        stated = next(filter(None, map(_stated_error, events)), None)
        if stated or status >= 400:
            self.error = stated_failure(status, stated or events[0])
        answer = dialect.assemble(events) if self._framing else events[0]
        self._tokens, self._answer = dialect.tokens(answer), answer
        self.messages, self._stop = dialect.messages(answer), dialect.stop(answer)
        uses = [use for message in self.messages for use in dialect.uses(message)]
        if not all(isinstance(use.name, str) for use in uses):
            raise TypeError("A tool's name is text.")
        self.uses = uses
        self.text = "".join(map(dialect.text, self.messages))
        self.readable = bool(events)


def _stated_error(event: Json) -> Json:
    places = (event.get("response") or event, *(event.get("choices") or ())[:1])
    return next((each["error"] for each in places if each.get("error")), None) or (
        event if event.get("type") == "error" else None
    )


def _pruned(value: Json, ids: set[int]) -> Json:
    if isinstance(value, dict):
        return {key: _pruned(item, ids) for key, item in value.items()}
    return [_pruned(item, ids) for item in value if id(item) not in ids] if isinstance(value, list) else value


_PASSING_STATUSES = (408, 409, 429)
_PASSING_KINDS = re.compile(r"overloaded|rate_limit|server_?error|api_error|throttling|unavailable", re.IGNORECASE)
_OF_THE_ACCOUNT = (401, 402, 403, 407)
_ACCOUNT_WORDS = re.compile(r"api[ _]key|credit balance|billing|quota|signature expired|expired_?token", re.IGNORECASE)
"""Some providers answer 400 for these."""
_OF_THE_REQUEST = re.compile(r"invalid|validation|context_length|content_filter|not_found", re.IGNORECASE)


def stated_failure(status: int, stated: Json) -> dict[str, Json]:
    """A step's `error`. A router may answer 200, with the status of the provider behind it as the `code`."""
    details = stated if isinstance(stated, dict) else {"message": stated}
    kind = str(details.get("type") or details.get("code") or "ProviderError")
    if status < 400 and re.fullmatch(r"[45]\d\d", code := str(details.get("code"))):
        status = int(code)
    passing = status >= 500 or status in _PASSING_STATUSES or (status < 400 and bool(_PASSING_KINDS.search(kind)))
    message = str(details.get("message") or f"HTTP {status}")
    return {"type": kind, "message": message, "status": status, "retryable": passing}


def is_providers_fault(error: Json) -> bool:
    """An outage, a limit or the account's trouble. A bad request, or a model that does not exist, is the agent's."""
    if not isinstance(error, dict):
        return False
    status = error.get("status")
    if error.get("retryable") or status in _OF_THE_ACCOUNT:
        return True
    if status == 200:
        return not _OF_THE_REQUEST.search(str(error.get("type")))
    return status == 400 and _ACCOUNT_WORDS.search(str(error.get("message"))) is not None
