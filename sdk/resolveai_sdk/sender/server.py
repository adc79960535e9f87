"""The POSTs of runs and of losses, and what an answer means for them."""

import json
import urllib.request
from contextlib import suppress
from http.client import HTTPException
from typing import NamedTuple
from urllib.error import HTTPError

TIMEOUT_SECONDS = 10
ABOUT_THE_CONTENT = frozenset({400, 409, 413, 422})


class Unavailable(Exception):
    """The runs may be taken later: the server is down or busy, or the token or address needs mending."""


class Crashed(Unavailable):
    """The server failed on these runs. One of them may be the cause."""


class Refusal(NamedTuple):
    run: bytes
    reason: str


class Server:
    def __init__(self, url: str, token: str) -> None:
        self._url = url
        self._has_token = bool(token)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def post(self, runs: list[bytes]) -> list[Refusal]:
        """Send runs, and return those that the server will never take. They do not hold back the rest."""
        if not self._url.lower().startswith(("http://", "https://")):
            raise Unavailable("RESOLVEAI_URL must start with http:// or https://")
        try:
            self._send("runs", b"[" + b",".join(runs) + b"]")
        except HTTPError as error:
            reason = _reason(error)
            if error.code == 401 and not self._has_token:
                raise Unavailable("RESOLVEAI_TOKEN is not set") from None
            if error.code not in ABOUT_THE_CONTENT:
                raise (Crashed if error.code == 500 else Unavailable)(reason) from None
            if len(runs) == 1:
                return [Refusal(runs[0], reason)]
            half = len(runs) // 2
            return self.post(runs[:half]) + self.post(runs[half:])
        except (OSError, HTTPException) as error:
            raise Unavailable(str(error)) from None
        except ValueError:
            raise Unavailable("RESOLVEAI_URL and RESOLVEAI_TOKEN do not lead to a ResolveAI server") from None
        return []

    def report_loss(self, agent: str, id: str, runs: int) -> bool:
        """Say how many runs have been dropped under this id so far. False if the server did not take that."""
        with suppress(OSError, HTTPException, ValueError):
            self._send("losses", json.dumps({"id": id, "agent": agent, "runs": runs}).encode())
            return True
        return False

    def _send(self, path: str, body: bytes) -> None:
        request = urllib.request.Request(f"{self._url}/api/v1/{path}/", body, self._headers)
        with urllib.request.build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS) as response:
            json.load(response)  # A proxy's sign-in page is a 200 too.


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Following one would turn the POST into a GET, and hand the token to another host."""

    def redirect_request(self, *_: object) -> None:
        return None


def _reason(error: HTTPError) -> str:
    with error:
        try:
            return f"{error.code}, {json.load(error)['detail']}"
        except Exception:
            return f"{error.code} {error.reason}"
