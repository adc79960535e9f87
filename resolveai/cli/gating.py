import os
import subprocess
from pathlib import Path
from typing import Any, get_args

import click
from django.conf import settings

from releases.ci import RemoteGate, Server
from releases.evidence.package import Package
from releases.gate.policy import Aspect
from releases.models import Evidence, ReleaseCandidate
from releases.requests import GateRequest
from releases.services import gating
from releases.summaries import ReleaseView, show_release
from resolveai.cli.gate_reports import ReportFiles, print_package, report_options
from resolveai.cli.local import open_data
from resolveai.cli.output import as_text, json_option, out, print_json
from resolveai.cli.progress import batch_progress
from resolveai.kernel.documents import parse
from resolveai.kernel.models import User

_BRANCH_VARIABLES = ("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME")
_EXIT_STATUS: dict[str, int] = {ReleaseCandidate.State.READY: 0, ReleaseCandidate.State.BLOCKED: 1}


@click.command()
@click.option("--agent", required=True)
@click.option("--dataset", help="Default: the one that releases are judged by. Evidence of another cannot be approved.")
@click.option("--revision", help="A git ref or a name in resolveai.toml. Default: the source as it stands.")
@click.option("--fixes", type=int, multiple=True, metavar="INVESTIGATION", help="Block unless this one is fixed.")
@click.option("--routine", is_flag=True, help="Claim no fix and look for none: gate for regressions alone.")
@click.option("--tag", help="Run only items with this tag. Such evidence cannot be approved.")
@click.option("--changes", type=click.Choice(get_args(Aspect)), multiple=True, help="Declare a difference.")
@click.option("--rollback-plan", default="", help="Default: go back to the baseline.")
@click.option("--branch", help="Default: that of the CI job or the git checkout.")
@click.option("--fresh", is_flag=True, help="Reuse no earlier trial.")
@click.option("--server", envvar="RESOLVEAI_SERVER", help="Run the trials here and have this server judge them.")
@report_options
@json_option
def gate(server: str | None, branch: str | None, as_json: bool, **options: Any) -> None:
    """Replay the dataset on a revision and on its baseline, and decide whether it is ready for approval.

    Exits with 0 for ready_for_approval, 1 for blocked, and 2 if there is no verdict.
    """
    files = ReportFiles(*(options.pop(name) for name in ReportFiles._fields))
    request = parse(options | {"branch": _branch() if branch is None else branch}, GateRequest)
    if server:
        finish(*RemoteGate(Server(server, _token()), request, settings.REPLAY_FILE).run(), files, as_json)
    else:
        operator = open_data()
        with batch_progress():
            release = gating.gate(request, by=operator)
        finish(*local_outcome(release, operator), files, as_json)


def local_outcome(release: ReleaseCandidate, operator: User) -> tuple[ReleaseView, Package | None]:
    evidence = Evidence.objects.filter(release=release).first()
    return show_release(release, operator), evidence.package if evidence else None


def report(release: ReleaseView, package: Package | None, files: ReportFiles, as_json: bool) -> None:
    if package:
        files.write(package)
    if as_json:
        print_json(release)
        return
    if package:
        print_package(package)
    if release.trial_errors:
        out.print(
            as_text("\n- ".join(["\nTrials that crashed or could not be judged:", *release.trial_errors])),
            soft_wrap=True,
        )
    if not package or release.state != package.record.verdict.state:
        out.print(as_text(f"Release {release.id} is `{release.state}`. {' '.join(release.reasons[:1])}"))


def finish(release: ReleaseView, package: Package | None, files: ReportFiles, as_json: bool) -> None:
    report(release, package, files, as_json)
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
