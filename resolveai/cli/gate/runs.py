"""Running a gate, on the local data or for a server, and telling how it ended."""

import os
import subprocess
from pathlib import Path
from typing import Any

import click
from django.conf import settings

from kernel.documents import parse
from kernel.models import User
from releases.ci import RemoteGate, Server
from releases.evidence.package import Package
from releases.models import Evidence, ReleaseCandidate
from releases.requests import GateRequest
from releases.services.gates import estimate_gate, gate
from releases.summaries import ReleaseView, show_release
from resolveai.cli.gate.reports import ReportFiles, print_package
from resolveai.cli.local import note_link, open_data
from resolveai.cli.output import out, print_json
from resolveai.cli.progress import Ticker, batch_progress

_BRANCH_VARIABLES = ("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME")
_EXIT_STATUS: dict[str, int] = {ReleaseCandidate.State.READY: 0, ReleaseCandidate.State.BLOCKED: 1}


def run(options: dict[str, Any], server: str | None) -> tuple[ReleaseView, Package | None]:
    request = _request(options)
    if server:
        remote = Server(server, _token())
        view, package = RemoteGate(remote, request, settings.REPLAY_FILE).run(Ticker().add)
        note_link(ReleaseCandidate, view.id, remote.url)
        return view, package
    operator = open_data()
    with batch_progress(resumable=False):
        release = gate(request, by=operator)
    note_link(ReleaseCandidate, release.pk)
    return local_outcome(release, operator)


def print_estimate(options: dict[str, Any], server: str | None) -> None:
    request = _request(options)
    remote = server and RemoteGate(Server(server, _token()), request, settings.REPLAY_FILE)
    found = remote.estimate() if remote else estimate_gate(request, by=open_data())
    print_json(found)
    out.print(f"First round: {found.first_round}.\nIf the result stays unclear: {found.all_rounds}.")
    out.print("Reused model answers make it cheaper. An item that needs a test of its own adds 16 trials.")


def _request(options: dict[str, Any]) -> GateRequest:
    branch = options["branch"]
    return parse(options | {"branch": _branch() if branch is None else branch}, GateRequest)


def local_outcome(release: ReleaseCandidate, operator: User) -> tuple[ReleaseView, Package | None]:
    evidence = Evidence.objects.filter(release=release).first()
    return show_release(release, operator), evidence.package if evidence else None


def report(release: ReleaseView, package: Package | None, files: ReportFiles) -> None:
    if package:
        files.write(package)
    print_json(release)
    if package:
        print_package(package, release)
    elif release.trial_errors:
        out.print("\n- ".join(["\nTrials that crashed or could not be judged:", *release.trial_errors]))
    if not package or release.state != package.record.verdict.state:
        out.print(f"Release {release.id} is `{release.state}`. {' '.join(release.reasons[:1])}")


def finish(release: ReleaseView, package: Package | None, files: ReportFiles) -> None:
    report(release, package, files)
    raise SystemExit(_EXIT_STATUS.get(release.state, 2))


def _token() -> str:
    if token := os.environ.get("RESOLVEAI_TOKEN"):
        return token
    raise click.UsageError("With --server, set RESOLVEAI_TOKEN to the token of a runner or an engineer.")


def _branch() -> str:
    if named := next(filter(None, map(os.environ.get, _BRANCH_VARIABLES)), None):
        return named
    try:
        asked = subprocess.run(
            ["git", "branch", "--show-current"], cwd=Path(settings.REPLAY_FILE).parent, capture_output=True
        )
    except OSError:
        return ""
    return os.fsdecode(asked.stdout).strip()
