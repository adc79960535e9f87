"""One attempt to get an answer from a model."""

import time

from resolveai_sdk.errors import describe
from resolveai_sdk.interception import unreplayable
from resolveai_sdk.providers import requests
from resolveai_sdk.providers.replies import read_reply
from resolveai_sdk.recording import Document, Run, milliseconds_since
from resolveai_sdk.values import Json

_PASSING_STATUSES = (408, 409, 429)
_PASSING_STREAM_ERRORS = ("overloaded", "rate_limit", "server_error", "api_error")


class Attempt:
    def __init__(self, run: Run, api: str, body: Json, retries: int) -> None:
        model = str(body["model"])
        for tool in requests.hosted_tools(body):
            unreplayable(requests.hosted(tool))
        system = requests.system_prompt(body)
        identity = requests.prompt_identity(body, system)
        sampling = {name: body[name] for name in requests.SAMPLING if body.get(name) is not None}
        self._began = time.perf_counter()
        self._step: Document = {
            "layer": "provider",
            "name": api,
            "model": model,
            "prompt": identity,
            "attributes": {"attempt": retries + 1} | ({"sampling": sampling} if sampling else {}),
        }
        if system and identity not in run.prompts:
            run.prompts.add(identity)
            run.add({"layer": "context", "name": "system_prompt", "output": system, "prompt": identity})
        run.add(self._step)

    def answered(self, status: int, body: bytes) -> None:
        reply = read_reply(body)
        found: Document = {"duration_ms": milliseconds_since(self._began)}
        if reply.counts:
            found["usage"] = reply.usage
        if status >= 400 or reply.error:
            found["error"] = _error(status, reply.error)
        else:
            said = {"text": "".join(reply.text), "tool_calls": reply.tool_calls, "stop": reply.stop}
            found["output"] = {name: value for name, value in said.items() if value}
        if reply.model and reply.model != self._step["model"]:
            found["attributes"] = self._step["attributes"] | {"response_model": reply.model}
        self._step.update(found)

    def failed(self, error: Exception) -> None:
        """The connection broke or timed out."""
        self._step.update(error=describe(error) | {"retryable": True}, duration_ms=milliseconds_since(self._began))


def _error(status: int, stated: Json) -> Document:
    details = stated if isinstance(stated, dict) else {"message": stated}
    kind = str(details.get("type") or details.get("code") or "ProviderError")
    if status < 400:
        retryable = any(sign in kind for sign in _PASSING_STREAM_ERRORS)
    else:
        retryable = status >= 500 or status in _PASSING_STATUSES
    message = str(details.get("message") or f"HTTP {status}")
    return {"type": kind, "message": message, "status": status, "retryable": retryable}
