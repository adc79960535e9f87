"""One attempt to get an answer from a model, as a step of the run."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from urllib.parse import urlsplit

from resolveai_sdk.errors import describe
from resolveai_sdk.interception import current, player, unreplayable
from resolveai_sdk.providers import history, routes
from resolveai_sdk.providers.replies import Reply
from resolveai_sdk.providers.requests import MALFORMED, Request, hosted, news, read_request
from resolveai_sdk.providers.traffic import Traffic
from resolveai_sdk.run import Run, milliseconds_since
from resolveai_sdk.values import Json

_being_sent: ContextVar[tuple[str, str] | None] = ContextVar("resolveai_being_sent", default=None)
"""One client may send through another, and the request is then the outer one's."""


class ModelAttempt:
    def __init__(self, run: Run, request: Request, retries: int) -> None:
        self.step = request.step()
        self.step["attributes"]["attempt"] = retries + 1
        kept = 0
        with suppress(*MALFORMED):
            sent: Json = news(run.sent, request.history) | {"tools": list(request.tools)}
            self.step["attributes"]["sent"] = sent
            kept = sent["kept"]
        run.sent = request.history
        self._run, self._request, self._began = run, request, time.perf_counter()
        self._status, self._body, self._reported = 0, bytearray(), -1
        self._traffic: Traffic | None = None
        self._shown: list[str] = []
        prompt = self.step["prompt"]
        # In a replay the gateway is the witness. What a model does inside a tool is that tool's own affair.
        if not player() and not current().covered:
            self._traffic = run.traffic = run.traffic or Traffic(run)
            with suppress(*MALFORMED):
                self._traffic.requested(request, kept, self.report)
                if prompt not in run.prompts and history.is_unrecorded(run, request, self._texts()):
                    run.lacks(history.REASON)
        if request.system and prompt not in run.prompts:
            run.add({"layer": "context", "name": "system_prompt", "output": request.system, "prompt": prompt})
        run.prompts.add(prompt)
        run.add(self.step)

    def responded(self, status: int) -> None:
        self._status = status
        self.report()

    def received(self, chunk: bytes) -> bytes:
        self._body += chunk
        return chunk

    def report(self) -> None:
        """Take in the body as far as the agent has read it."""
        if len(self._body) <= self._reported:
            return
        self._reported, reply = len(self._body), Reply(self._request.dialect, self._status, bytes(self._body))
        self.step.update(reply.findings(self.step), duration_ms=milliseconds_since(self._began))
        if self._traffic:
            self._traffic.answered(self.step, self._request, reply.uses)
            with suppress(*MALFORMED):
                history.remember(self._run, reply.text, self._texts)

    def _texts(self) -> list[str]:
        """All that the request shows the model. It is read once, and only if it is needed."""
        request = self._request
        self._shown = self._shown or [request.system, *map(request.dialect.text, request.history)]
        return self._shown

    def failed(self, error: Exception) -> None:
        """The connection broke or timed out."""
        self.step.update(error=describe(error) | {"retryable": True}, duration_ms=milliseconds_since(self._began))


class Outgoing:
    """An HTTP request that the agent is about to send, through any client."""

    def __init__(self, method: str, url: str, headers: Mapping[str, str], content: object) -> None:
        self.attempt: ModelAttempt | None = None
        self.detour: routes.Detour | None = None
        """Where it must go instead, in a replay."""
        self._sent = method, urlsplit(url).path
        if self._sent == _being_sent.get():
            return
        body = content if isinstance(content, (bytes, str)) else b""
        request = read_request(*self._sent, body)
        for tool in request.hosted if request else ():
            unreplayable(hosted(tool))
        if request and (run := current().run):
            retries = str(headers.get("x-stainless-retry-count"))
            self.attempt = ModelAttempt(run, request, int(retries) if retries.isdecimal() else 0)
        self.detour = routes.detour(method, url, request, self.attempt and self.attempt.step)
        if self.detour:
            self._sent = method, urlsplit(self.detour.url).path

    def __enter__(self) -> None:
        """The block sends it."""
        self._token = _being_sent.set(self._sent)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        _being_sent.reset(self._token)
        if self.attempt and isinstance(error, Exception):
            self.attempt.failed(error)


@contextmanager
def watched(attempt: ModelAttempt | None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if attempt:
            attempt.failed(error)
        raise
