"""One trial's gateway: what each request is, and what the trial can be said to have shown."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import msgspec

from contracts.revision import MODEL_SWAP
from kernel.documents import Json, dumps
from replay.config import AgentSettings, address
from replay.items.spec import Script
from replay.runner.channel import CutOff
from replay.runner.environment import addresses
from replay.runner.gateway import hooks
from replay.runner.gateway.calls import Calls, Replier, RequestInfo
from replay.runner.gateway.exchanges import Exchange, Exchanges
from replay.runner.gateway.leftovers import Leftovers
from replay.runner.gateway.lone_calls import LoneCall
from replay.runner.gateway.provider import Provider
from replay.runner.gateway.server import Client, Halt, HttpRequest, HttpResponse, Refusal, error_response, serving
from replay.runner.host import CannotStart
from replay.runner.player.reads import Spoiled
from replay.runner.transcript import Miss
from resolveai_sdk.providers.dialects import is_auxiliary
from resolveai_sdk.providers.requests import MALFORMED, Request, hosted, read_request
from resolveai_sdk.providers.routes import HEADER, through

_UNSEEN = (
    "The recorded run called tools, but nothing could have seen this trial call one: no model was offered a tool, "
    "and none has a hook. Make the agent's own function the `entry`, and put `@tool` on the tools that it calls itself."
)

_BASE_URLS = {
    "OPENAI_BASE_URL": (r"api\.openai\.com", "/v1"),
    "ANTHROPIC_BASE_URL": (r"api\.anthropic\.com", ""),
    "GOOGLE_GEMINI_BASE_URL": (r"generativelanguage\.googleapis\.com", ""),
    "GOOGLE_VERTEX_BASE_URL": (r"([\w-]+-)?aiplatform\.googleapis\.com", ""),
    "ANTHROPIC_VERTEX_BASE_URL": (r"([\w-]+-)?aiplatform\.googleapis\.com", "/v1"),
    "ANTHROPIC_BEDROCK_BASE_URL": (r"bedrock-runtime\..+\.amazonaws\.com", ""),
    "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": (r"bedrock-runtime\..+\.amazonaws\.com", ""),
}
"""The host and the path that a client takes when its variable is not set."""
_OTHER_BASE_URLS = ("OPENAI_API_BASE", "AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE", "ANTHROPIC_API_URL", "OLLAMA_HOST")


class Gateway:
    def __init__(
        self,
        script: Script,
        settings: AgentSettings,
        provider: Provider,
        reply: Replier,
        miss: Callable[[Miss], None],
        lone_call: LoneCall | None = None,
    ) -> None:
        """`reply` answers a call as it would a hook's. It and `miss` are called from any thread, and take `lock`."""
        self.interruption: Exception | None = None
        """What one of its threads ran into, for the trial's own thread to raise."""
        self._calls = Calls(script, settings, reply)
        self._exchanges, self.lock = Exchanges(provider, self._calls), self._calls.lock
        self._script, self._settings, self._provider, self._miss = script, settings, provider, miss
        self._models = addresses(settings.model_hosts, provider.environment)
        self._mcp_servers = addresses(settings.mcp_servers, provider.environment)
        self._made_calls = any(each.origin == "run" and each.tool in self._calls.recorded for each in script.recordings)
        self._asked_model = self._offered_tools = False
        self._lone_call = lone_call

    @contextmanager
    def open(self, leftovers: Leftovers | None = None) -> Iterator[tuple[str, dict[str, str]]]:
        """Serve the trial, and give its URL and the variables that lead there."""
        hosts, listed = self._settings.gateway_hosts, [*self._models, *self._mcp_servers]
        try:
            with serving(leftovers.around(self.respond) if leftovers else self.respond) as url:
                variables = base_urls(url, hosts, listed, self._provider.environment)
                yield url, variables | {hooks.HOOK_VARIABLE: through(url, hooks.HOOK_URL)}
        finally:
            with self.lock:
                self._exchanges.over = True

    def check_sight(self, *, hooked: bool) -> None:
        """Note a miss if a finished trial could have called a tool unseen, or its model could not be swapped."""
        # An agent that never asked its model has declined before any tool.
        could_see = hooked or self._calls.hooks or self._offered_tools or (self._models and not self._asked_model)
        if self._made_calls and not could_see:
            self._miss(Miss("unwrapped", _UNSEEN))
        if MODEL_SWAP in self._provider.environment and not self._models:
            self._miss(Miss("refused", "Only the gateway can swap a model. List its host under `model_hosts`."))

    def account(self, run: dict[str, Json]) -> dict[str, Json]:
        """The run of a turn that has ended, with what the gateway saw in it."""
        with suppress(Halt, CutOff):
            self._exchanges.serve_deferred()
        with self.lock:
            return self._calls.corrected(run)

    def respond(self, http: HttpRequest, client: Client) -> HttpResponse:
        try:
            try:
                return self._route(http, client)
            except Refusal as reason:
                self._miss(Miss("egress", str(reason)))
                raise
        except (Halt, CutOff, Spoiled, CannotStart) as reason:
            self.interruption = self.interruption if isinstance(reason, Halt) else reason
            return error_response(400, str(reason))

    def _route(self, http: HttpRequest, client: Client) -> HttpResponse:
        if http.url == hooks.HOOK_URL:
            with self.lock:
                return hooks.answer_hook(http.content, self._calls)
        host, path = address(http.url), urlsplit(http.url).path
        if host in self._models and (request := read_request(http.method, path, http.content)):
            return self._ask_model(http, request, client)
        if host in self._models and is_auxiliary(http.method, path):
            return self._provider.forward(http)
        if host in self._mcp_servers:
            return hooks.answer_mcp(http, self._calls, self._provider.forward)
        if host not in self._models:
            raise Refusal(f"The replay stopped {http.where}, whose host is not under `model_hosts`.")
        raise Refusal(
            f"The replay stopped {http.where}, which is no model call, so nothing could see what it does. "
            "Make it a tool or, if the agent itself is behind it, have the replay start the agent's own code."
        )

    def _ask_model(self, http: HttpRequest, request: Request, client: Client) -> HttpResponse:
        if request.hosted:
            raise Refusal(hosted(request.hosted[0]))
        self._asked_model = True
        self._offered_tools |= bool(request.tools)
        try:
            info = msgspec.json.decode(http.headers.get(HEADER.lower(), "{}"), type=RequestInfo)
            if not (info.hooked or self._calls.hooks) and self._only_forwards(request):
                raise Refusal(f"The replay stopped {http.where}, which may be the agent's own service. {_UNSEEN}")
            if info.aws_key:
                names = "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"
                self._provider.environment.update(zip(names, info.aws_key, strict=True))
            if self._lone_call and (response := self._lone_call.respond(request)):
                return response
            return self._exchanges.answer(Exchange(http, request, info, client))
        except MALFORMED as error:
            raise Refusal(f"The gateway cannot read the messages of {http.where}: {error!r}.") from None

    def _only_forwards(self, request: Request) -> bool:
        """Whether it passes on the bare input, with no prompt or tools, as a client of the agent's own service does."""
        if request.tools or request.system or self._offered_tools or not self._made_calls or not request.history:
            return False
        return dumps(request.dialect.text(request.history[-1])) in dumps(self._script.input)


def base_urls(
    gateway: str, model_hosts: Iterable[str], listed: Collection[tuple[str, int]], environment: Mapping[str, str]
) -> dict[str, str]:
    """The providers' usual variables and those in `model_hosts`, wherever they lead to a `listed` host."""
    urls = {}
    for name, (pattern, path) in _BASE_URLS.items():
        hosts = {host for host, port in listed if port == 443 and re.fullmatch(pattern, host)}
        if len(hosts) == 1:  # Among several regions, only the client knows its own.
            urls[name] = f"https://{hosts.pop()}{path}"
    names = (*_BASE_URLS, *_OTHER_BASE_URLS, *(host[1:] for host in model_hosts if host.startswith("$")))
    urls |= {name: environment[name] for name in names if environment.get(name) and "proxy" not in name.lower()}
    found = {name: through(gateway, url) for name, url in urls.items() if "://" in url and address(url) in listed}
    if any(name.lower().endswith("_proxy") for name in environment):
        found |= dict.fromkeys(("NO_PROXY", "no_proxy"), "*")  # The gateway goes through the proxy for it.
    return found
