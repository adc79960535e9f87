"""Sending a trial's requests to the worker's model gateway, whatever address a client was given."""

import itertools
import json
import os
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from resolveai_sdk import hooks
from resolveai_sdk.interception import current, player, unreplayable
from resolveai_sdk.providers.dialects import is_auxiliary
from resolveai_sdk.providers.requests import Request
from resolveai_sdk.tools import declared_call
from resolveai_sdk.values import Json

HEADER = "ResolveAI-Agent"
"""What the SDK tells the gateway of a request, as JSON, such as which of its tools have a hook. It goes no further."""
NUMBER = "request"
"""The attribute by which the worker finds a provider step, to put what the gateway saw in its place."""

_hosts: set[tuple[str, int]] = set()
_staging: set[tuple[str, int]] = set()
_gateway: str | None = None
_owner: int | None = None
_aws_key: tuple[str, str] | None = None
_numbers = itertools.count(1)


class Detour(NamedTuple):
    url: str
    headers: dict[str, str]

    @property
    def address(self) -> tuple[str, int]:
        parts = urlsplit(self.url)
        return parts.hostname or "", parts.port or 0

    @property
    def target(self) -> str:
        """The path and the query."""
        return urlsplit(self.url)._replace(scheme="", netloc="").geturl()


def absolute(scheme: str, host: str, port: int | None, target: str) -> str:
    """The URL of a request on a connection. One that is sent to a proxy has it as its target."""
    netloc = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    return f"{scheme}://{netloc}{target}" if target.startswith("/") else target


def expect(hosts: Iterable[tuple[str, int]], staging: Iterable[tuple[str, int]] = ()) -> None:
    """Name the hosts that are reached only through the gateway, before the agent is imported."""
    _hosts.update((host, port) for host, port in hosts)
    _staging.update((host, port) for host, port in staging if (host, port) not in _hosts)


def enter(gateway: str, variables: dict[str, str]) -> None:
    """Lead a trial to its gateway. The variables are for the clients that it makes and the programs that it starts."""
    global _gateway, _owner
    _gateway, _owner = gateway, os.getpid()
    os.environ.update(variables)


def signed_with(key: str, secret: str) -> None:
    global _aws_key
    _aws_key = (key, secret) if _gateway else None


def through(gateway: str, url: str) -> str:
    """The address at a gateway that stands for `url`. A client still finds the user and password in it."""
    parts, own = urlsplit(url), urlsplit(gateway)
    user, at, host = parts.netloc.rpartition("@")
    path = f"{own.path}/{parts.scheme}/{host}{parts.path}"
    return parts._replace(scheme=own.scheme, netloc=user + at + own.netloc, path=path).geturl()


def detour(method: str, url: str, request: Request | None, step: Json) -> Detour | None:
    if not (_hosts or _staging) or not player():
        return None
    parts = urlsplit(url)
    address = parts.hostname, parts.port or (80 if parts.scheme == "http" else 443)
    if address in _staging and not current().covered:  # The sandbox cannot see a read's connection being used again.
        unreplayable(f"Only a tool that is declared a read may use the staging host {parts.hostname}.")
    if not (_gateway and parts.path.startswith(f"{urlsplit(_gateway).path}/")):
        if address not in _hosts:
            return None
        if current().covered and not request and not is_auxiliary(method, parts.path):
            return None  # A real tool's own request, on which the sandbox rules.
        if not _gateway:  # The refusal has the agent imported in each trial, where there is a gateway.
            unreplayable(f"{parts.hostname} was called while the agent was imported.")
        url = through(str(_gateway), url)
    # A process that the trial has forked has its hooks, but nobody to answer them.
    names = request.tools if request and os.getpid() == _owner else ()
    told: Json = {"tools": {name: known for name in names if (known := _known_of(name))}, "hooked": hooks.present}
    if request and _aws_key:
        told["aws_key"] = _aws_key
    if step and os.getpid() == _owner:
        told["number"] = step["attributes"][NUMBER] = next(_numbers)
    return Detour(url, {HEADER: json.dumps(told)})


def _known_of(name: str) -> dict[str, Json]:
    declared = declared_call(name, {})
    known = {"reach": hooks.reach(name), "effect": declared.effect, "volatile": declared.volatile}
    return {key: value for key, value in known.items() if value}
