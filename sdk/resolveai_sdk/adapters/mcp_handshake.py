"""What a remote MCP server says of itself, so that a replay has no need to connect to it.

A local server is started as usual: it may be part of the revision, with tool descriptions of its own.
"""

from contextvars import ContextVar
from typing import Any

from mcp.client.session import ClientSession
from mcp.client.streamable_http import StreamableHTTPTransport
from mcp.shared.exceptions import MCPError
from mcp_types import METHOD_NOT_FOUND

from resolveai_sdk import hooks, snapshots
from resolveai_sdk.instrumentation import around
from resolveai_sdk.interception import trial
from resolveai_sdk.spans import Function
from resolveai_sdk.values import Json, plain

KIND = "mcp"
GREETINGS = ("server/discover", "initialize")
LISTINGS = ("tools/list", "prompts/list", "resources/list", "resources/templates/list")

_connecting: ContextVar[str | None] = ContextVar("resolveai_mcp_url", default=None)


def fit(_: object) -> None:
    @around(StreamableHTTPTransport, "__init__")
    def connect(original: Function, transport: Any, *args: Any, **options: Any) -> None:
        original(transport, *args, **options)
        _connecting.set(str(transport.url).partition("?")[0])

    @around(ClientSession, "__init__")
    def begin(original: Function, session: Any, *args: Any, **options: Any) -> None:
        original(session, *args, **options)
        session.resolveai_url = _connecting.get()
        _connecting.set(None)
        hooks.add(())  # Any call of this session is caught, even of a tool that was never listed.

    around(ClientSession, "_run_middleware")(_request)

    @around(ClientSession, "_notify_raw")
    async def notify(original: Function, session: Any, data: Json) -> None:
        if not _recorded(session):
            await original(session, data)


async def _request(original: Function, session: Any, method: str, params: Json, *rest: Any) -> Json:
    url = getattr(session, "resolveai_url", None)
    if not url or method not in GREETINGS + LISTINGS:
        return await original(session, method, params, *rest)
    page, recorded = f"{method} {(params or {}).get('cursor') or ''}".strip(), _recorded(session)
    if recorded and page not in recorded and method in GREETINGS:
        raise MCPError(METHOD_NOT_FOUND, "The recorded server did not answer this greeting.")
    answer = plain(recorded[page]) if page in recorded else await original(session, method, params, *rest)
    snapshots.keep(KIND, url, page, answer)
    return answer


def _recorded(session: object) -> dict[str, Json]:
    url = getattr(session, "resolveai_url", None)
    # A worker may know the server by another address than production does.
    if url and (parts := snapshots.take(KIND, url, any_id=True)):
        trial[KIND, url] = parts
    return dict(trial.get((KIND, url), {}))
