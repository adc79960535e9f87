"""The CI job's end of a remote gate. It needs no database: trials run on the checkout, and the server judges."""

import os
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import httpx
from msgspec.structs import replace

from contracts.activity import leaves
from contracts.prices import spend_of
from contracts.revision import RevisionSource
from contracts.run import Step
from kernel.documents import dumps, loads, parse
from kernel.errors import Invalid, NotFound, Problem
from kernel.redaction import settings_mark
from releases.baselines import checked_out_commit, follows_the_source, names_of
from releases.changes.comparison import code_changes
from releases.evidence.dsse import Envelope
from releases.evidence.package import Package, read
from releases.requests import (
    BaselineAnswer,
    BaselineToLoad,
    Checkout,
    Checkouts,
    GateEstimate,
    GateRequest,
    LeasedTrials,
    LeaseRequest,
    Transcripts,
)
from releases.summaries import ReleaseView
from replay.config import agent_settings, tool_settings
from replay.runner.pool import run_trials
from replay.runner.transcript import Assignment, Miss, Transcript
from replay.sources.loader import Loaded, fingerprint, load
from replay.sources.trees import Tree
from resolveai_sdk.redaction.placeholders import SHAPES, digits_of

T = TypeVar("T")

_PAUSES = (0.5, 1, 2, 4, 8)
_WORTH_RETRYING = {429, 502, 503, 504}
_BODY_BYTES = 2**20
"""Transcripts hold tool results, and many at once could pass the limit of the server or of a proxy."""
_SHORTEST_SHAPE = 9
_OTHER_KEY = (
    "This job does not redact as the server does, so a redacted value cannot match. "
    "Give it the server's RESOLVEAI_REDACTION_KEY, and any RESOLVEAI_REDACT settings."
)


class Server:
    def __init__(self, url: str, token: str) -> None:
        self.url = url.strip().rstrip("/").removesuffix("/api/v1").removesuffix("/admin")
        self._client = httpx.Client(headers={"Authorization": f"Bearer {token.strip()}"}, timeout=120)

    def call(self, path: str, returns: type[T], body: object = None, **query: str) -> T:
        """A GET or, with a body, a POST. It rides out a short restart of the server."""
        for pause in _PAUSES:
            try:
                return self._call(path, returns, body, query)
            except _Away:
                time.sleep(pause)
        return self._call(path, returns, body, query)

    def _call(self, path: str, returns: type[T], body: object, query: dict[str, str]) -> T:
        method, content = ("GET", None) if body is None else ("POST", dumps(body))
        try:
            response = self._client.request(method, f"{self.url}/api/v1/{path}", params=query, content=content)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError):
            raise Invalid("invalid_server", "--server must be an http(s) URL, and the token one line.") from None
        except httpx.TransportError as error:
            raise _Away("server_unreachable", f"{self.url} does not answer: {error}.") from None
        if response.is_success:
            return parse(loads(response.content or b"null"), returns)
        refusal = _Away if response.status_code in _WORTH_RETRYING else Problem
        if "problem+json" in response.headers.get("content-type", ""):
            raise refusal(response.json()["code"], response.json()["detail"])
        raise refusal("server_error", f"{self.url} answered with HTTP {response.status_code}.")


class _Away(Problem):
    """The same call may work in a moment."""


class RemoteGate:
    """One release's gate, and the queue that its runner works from."""

    def __init__(self, server: Server, request: GateRequest, replay_file: Path | str) -> None:
        self._server, self._settings = server, agent_settings(request.agent, replay_file)
        self._trees: dict[str | None, Tree] = {}
        self._in_hand: set[str] = set()
        self._played: Callable[[int], None] = lambda trials: None
        self._runner = f"{socket.gethostname()}:{os.getpid()}"
        new = self._load(request.revision or checked_out_commit(self._settings), request.config)
        names = " ".join(names_of(new.fingerprint, new.source))
        named = server.call("gate/baseline/", BaselineAnswer, agent=request.agent, candidate=names)
        self._redacts_alike = named.redaction in ("", settings_mark())
        baseline = self._baseline(named.baseline, new) if named.baseline else None
        changes = code_changes(self._files(baseline), self._files(new)) if baseline else None
        checkouts = Checkouts(new, baseline, changes, tool_settings(self._settings))
        self._request = replace(request, checkouts=checkouts)

    @cached_property
    def release(self) -> int:
        """The first use creates it."""
        return self._server.call("releases/", ReleaseView, self._request).id

    @property
    def _path(self) -> str:
        return f"releases/{self.release}/"

    def estimate(self) -> GateEstimate:
        return self._server.call("gate/estimate/", GateEstimate, self._request)

    def run(self, played: Callable[[int], None] | None = None) -> tuple[ReleaseView, Package | None]:
        """`played` is told of the trials as they are handed in."""
        self._played = played or self._played
        run_trials(self, self._settings)
        release = self._server.call(self._path, ReleaseView)
        return release, read(self._server.call(f"{self._path}evidence/", Envelope)) if release.evidence_digest else None

    def lease(self, limit: int) -> Sequence[Assignment] | None:
        request = LeaseRequest(self._runner, limit, list(self._in_hand))
        leased = self._server.call(f"{self._path}lease/", LeasedTrials, request)
        self._in_hand.update(assignment.token for assignment in leased.assignments)
        if leased.finished:
            return None
        return [replace(each, source=replace(each.source, entry=None)) for each in leased.assignments]

    def submit(self, transcripts: Sequence[Transcript]) -> None:
        if (half := len(transcripts) // 2) and len(dumps(transcripts)) > _BODY_BYTES:
            self.submit(transcripts[:half])
            self.submit(transcripts[half:])
        else:
            told = [self._priced(each if self._redacts_alike else _blaming_the_key(each)) for each in transcripts]
            self._server.call(f"{self._path}transcripts/", object, Transcripts(told))
            self._in_hand.difference_update(transcript.token for transcript in transcripts)
            self._played(len(transcripts))

    def tree(self, source: RevisionSource) -> Tree:
        if source.tree not in self._trees:
            raise NotFound("unknown_revision", "This job's checkout does not hold that revision.")
        return self._trees[source.tree]

    def _priced(self, transcript: Transcript) -> Transcript:
        """By this checkout's `prices`, which the server has not."""
        prices = self._settings.own_prices
        for step in (step for run in transcript.runs for step in run.get("steps", ()) if prices and step.get("usage")):
            with suppress(Invalid):  # The server says what is wrong with it.
                step["usage"]["cost"] = spend_of([parse(step, Step)], prices).cost
        extra = (
            replace(call, usage=call.usage and replace(call.usage, cost=spend_of([call], prices).cost))
            for call in transcript.extra_calls
        )
        return replace(transcript, extra_calls=tuple(extra)) if prices else transcript

    def _load(self, name: str | None, config: dict[str, str]) -> Checkout:
        source, tree, _ = load(self._settings, name, config)
        self._trees[source.tree] = tree
        return Checkout(fingerprint(self._settings, source), source)

    def _files(self, checkout: Checkout) -> Loaded:
        return Loaded(checkout.source, self._trees[checkout.source.tree])

    def _baseline(self, named: BaselineToLoad, new: Checkout) -> Checkout | None:
        """A revision whose files the server knows must load as just those files."""
        known = named.source
        try:
            if not known.tree:
                loaded = self._load(named.name, {})
                caught_up = loaded.fingerprint == new.fingerprint
                return None if caught_up and follows_the_source(self._settings, named.name) else loaded
            if known.tree not in self._trees:
                self._load(known.commit or known.ref, {})
        except NotFound:
            return None
        here = replace(known, packages=new.source.packages)
        return Checkout(fingerprint(self._settings, here), here) if known.tree in self._trees else None


def _blaming_the_key(transcript: Transcript) -> Transcript:
    """With the cause named in each miss whose nearest recordings hold a placeholder."""

    def explained(miss: Miss) -> Miss:
        recorded = leaves([each.arguments for each in miss.nearest])
        return replace(miss, reason=f"{miss.reason} {_OTHER_KEY}") if any(map(_has_placeholder, recorded)) else miss

    return replace(transcript, misses=tuple(map(explained, transcript.misses)))


def _has_placeholder(value: object) -> bool:
    text = str(value)
    spellings = (each for each in (text, digits_of(text)) if len(each) >= _SHORTEST_SHAPE)
    return "redacted" in text or any(shape.made.match(each) for each in spellings for shape in SHAPES.values())
