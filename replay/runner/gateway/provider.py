"""A trial's way to its models: the swap of one for another, reused answers, and whose fault an error is."""

import hashlib
import json
import re
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import quote, urlsplit

from contracts.revision import MODEL_SWAP
from contracts.run import Step, Usage, as_name
from kernel.documents import Json, parse
from replay.runner.gateway.server import Halt, HttpRequest, HttpResponse, Progress
from replay.runner.transcript import ModelAnswer
from resolveai_sdk.providers.dialects import is_inference
from resolveai_sdk.providers.replies import Reply, is_providers_fault, stated_failure
from resolveai_sdk.providers.requests import Request
from resolveai_sdk.run import milliseconds_since

_MAX_KEPT_BYTES = 4 * 2**20
"""Of one trial's answers. Past it they are not kept, and a later trial asks the model."""

_PER_CALL = re.compile(
    r"^(host|connection|content-length|transfer-encoding|accept-encoding|user-agent|cookie|date|baggage|resolveai-.*)$"
    r"|^x-stainless-(?!.*timeout)|^(x-amz|amz-sdk|x-goog-api-client)|trace|idempotency|(request|session|thread)[-_]?id"
)
"""Headers that differ between two sendings of one request. Any other may choose the model, or break the call."""
_SHORT_LIVED = re.compile(r"AWS4-.*|\bya29\.\S+|\beyJ[\w.-]+")
_SHORTEST_KEY = 8

_vocabularies: dict[str, HttpResponse] = {}


class AnswerCache:
    """A trial's model answers, and those that it may take from its partner: the baseline's trial of the same item."""

    def __init__(self, lent: Iterable[ModelAnswer], credentials: Mapping[str, str]) -> None:
        """`credentials` are the agent's variables that hold a key."""
        self._keys = sorted(each for each in credentials.items() if len(each[1]) >= _SHORTEST_KEY)
        self.kept: list[ModelAnswer] = []
        self._bytes = 0
        self._lent: dict[str, deque[ModelAnswer]] = defaultdict(deque)
        for answer in lent:
            self._lent[answer.request].append(answer)

    def has(self, request: HttpRequest) -> bool:
        return bool(self._lent[self._digest(request)])

    def take(self, request: HttpRequest) -> tuple[HttpResponse, float] | None:
        """The partner's answer and its milliseconds. Each is given once, so asking again is a new draw, as it was."""
        try:
            answer = self._lent[self._digest(request)].popleft()
        except IndexError:
            return None
        headers = {"content-type": answer.content_type}
        return HttpResponse(200, headers, answer.content.encode("latin-1")), answer.duration_ms

    def keep(self, request: HttpRequest, response: HttpResponse, duration_ms: float) -> None:
        if self._bytes + len(response.content) <= _MAX_KEPT_BYTES:
            self._bytes += len(response.content)
            kind = response.headers.get("content-type", "application/json")
            self.kept.append(ModelAnswer(self._digest(request), kind, response.content.decode("latin-1"), duration_ms))

    def _digest(self, request: HttpRequest) -> str:
        """A key stands for the variable that holds it: rotating it changes no request, and reading another does."""
        headers = (f"{name}: {value}" for name, value in sorted(request.headers.items()) if not _PER_CALL.search(name))
        head = _SHORT_LIVED.sub("token", "\n".join((request.url, *headers)))
        for name, key in self._keys:
            head = head.replace(key, f"${name}")
        return hashlib.sha256(f"{head}\n\n".encode() + request.content).hexdigest()


class Provider:
    def __init__(
        self,
        environment: Mapping[str, str],
        seconds: float,
        lent: Iterable[ModelAnswer],
        redact: Callable[[Json], Json],
    ) -> None:
        self.answers = AnswerCache(lent, {name: value for name, value in environment.items() if _is_key(name)})
        self.environment = dict(environment)
        self.paid: list[Step] = []
        """The calls that the model answered, each with just its name and tokens."""
        self.may_pay: Callable[[], bool] = lambda: True
        self._seconds, self._redact = seconds, redact
        swaps = (each.strip().rpartition("=") for each in environment.get(MODEL_SWAP, "").split(",") if each.strip())
        self._swaps = {old: new for old, _, new in swaps}
        self._failures: dict[tuple[str, object], str] = {}

    @property
    def failure(self) -> str | None:
        """A fault of the provider's that no retry and no other model made good, even if the agent hid it."""
        return next(iter(self._failures.values()), None)

    def ask(
        self, http: HttpRequest, request: Request, relay: Progress | None = None
    ) -> tuple[HttpResponse, Reply, dict[str, Json]]:
        """The response, what it says, and its `provider` step."""
        http, request = self._swapped(http, request)
        if not (self.may_pay() or self.answers.has(http)):
            raise Halt("This copy of the agent has only the answers that its trial got.")
        response, duration_ms, reused = self._send(http, relay)
        reply, step = Reply(request.dialect, response.status, response.content), request.step()
        step |= reply.findings(step) | {"duration_ms": duration_ms}
        step["attributes"] |= {"reused": True} if reused else {}
        if not (reused or reply.error):
            usage = parse(step["usage"], Usage) if "usage" in step else None
            self.paid.append(Step("provider", model=as_name(request.model), usage=usage))
        # A secret may be split between two events, so it is looked for in what they add up to.
        if reply.readable and not reply.error and self._is_clean([reply.messages, reply.text]):
            self.answers.keep(http, response, duration_ms)
        self._note(request.model, http, reply.error)
        return response, reply, step

    def forward(self, http: HttpRequest) -> HttpResponse:
        """What is no conversation, such as embeddings or signing in."""
        if http.method == "GET" and http.url.endswith(".tiktoken"):
            return self._vocabulary(http)
        response, duration_ms, _ = self._send(http)
        if response.status == 200 and is_inference(http.method, urlsplit(http.url).path):
            self.answers.keep(http, response, duration_ms)
        if http.method == "POST":
            self._note("", http, stated_failure(response.status, None) if response.status >= 400 else None)
        return response

    def _vocabulary(self, http: HttpRequest) -> HttpResponse:
        """A trial cannot add to tiktoken's cache, so the worker fetches each file once for all of them."""
        response = _vocabularies.get(http.url) or self._send(http)[0]
        return _vocabularies.setdefault(http.url, response) if response.status == 200 else response

    def _send(self, http: HttpRequest, relay: Progress | None = None) -> tuple[HttpResponse, float, bool]:
        if taken := self.answers.take(http):
            return *taken, True
        # Imported late: every command loads the runner, and httpx would be a tenth of its start.
        from replay.runner.gateway import upstream

        began = time.perf_counter()
        return upstream.send(http, self.environment, self._seconds, relay), milliseconds_since(began), False

    def _swapped(self, http: HttpRequest, request: Request) -> tuple[HttpRequest, Request]:
        if not (model := self._swaps.get(request.model) or self._swaps.get("")):
            return http, request
        parts = urlsplit(http.url)
        if (found := request.dialect.path.search(parts.path)) and found.groupdict().get("model"):
            path = parts.path[: found.start("model")] + quote(model, safe="@") + parts.path[found.end("model") :]
            http = http._replace(url=parts._replace(path=path).geturl())
        if "model" in request.body:
            http = http._replace(content=json.dumps(json.loads(http.content) | {"model": model}).encode())
        return http, request._replace(model=model)

    def _note(self, model: str, http: HttpRequest, error: Json) -> None:
        key = model, hash(http.content) if model else http.url
        if error and is_providers_fault(error):
            self._failures[key] = f"{error['message']} (status {error['status']}, from {urlsplit(http.url).hostname})"
        elif not error:
            for each in tuple(self._failures):
                if each == key or (model and each[0] not in (model, "")):
                    self._failures.pop(each, None)

    def _is_clean(self, value: Json) -> bool:
        return bool(self._redact(value) == value)


def _is_key(variable: str) -> bool:
    return re.search("KEY|TOKEN|SECRET|PASSWORD", variable, re.IGNORECASE) is not None
