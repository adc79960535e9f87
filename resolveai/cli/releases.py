import re
from pathlib import Path

import click
import yaml

from investigations.selectors import investigation_numbered
from kernel.documents import plain
from kernel.errors import Invalid
from kernel.yaml_files import read_yaml
from releases.baselines import baseline_for
from releases.bindings import standing
from releases.gate.policy import GatePolicy
from releases.models import ReleaseCandidate, SigningKey, WriteBack
from releases.reports.phrases import spaced
from releases.selectors import (
    evidence_of,
    policy_of,
    release_numbered,
    remediation_numbered,
    visible_releases,
)
from releases.services import exits, releases, remediations, standards, write_backs
from releases.summaries import show_remediation, show_write_back, summarize_release
from replay.sources.revisions import resolve_revision
from resolveai.cli import json_option
from resolveai.cli.gate.reports import ReportFiles, report_options
from resolveai.cli.gate.runs import finish, local_outcome, report
from resolveai.cli.local import open_data
from resolveai.cli.output import out, print_json, print_table
from resolveai.cli.progress import batch_progress
from resolveai.cli.verify import EXISTING_FILE
from runs.selectors import agent_named

_COMMIT = re.compile(r"\b([0-9a-f]{8})[0-9a-f]{32,56}\b")
_number = click.argument("number", type=int)
_revision = click.option("--revision", help="A git ref or a name in resolveai.toml.")


@click.group()
def release() -> None:
    """Remediations, release candidates, baselines, gate policy and signing keys."""


@release.command()
@click.argument("investigation", type=int)
@_revision
@click.option("--summary", required=True, help="What the fix does.")
@click.option("--trials", type=int, help="More trials a side than the policy asks, for a rare failure.")
@json_option
def propose(investigation: int, revision: str | None, summary: str, trials: int | None) -> None:
    """Claim that a revision, by default the source as it stands, fixes a confirmed INVESTIGATION."""
    operator = open_data()
    failure = investigation_numbered(investigation, operator)
    fix = resolve_revision(failure.agent, by=operator, name=revision)
    proposed = remediations.propose_remediation(failure, fix, by=operator, summary=summary, trials=trials)
    print_json(show_remediation(proposed))
    out.print(f"Proposed remediation {proposed.pk}. Next: `resolveai release verify {proposed.pk}`.")


@release.command()
@_number
@json_option
def verify(number: int) -> None:
    """Replay the failure of remediation NUMBER on both sides. Exits with 0 only if it is verified."""
    operator = open_data()
    with batch_progress(resumable=False):
        shown = show_remediation(remediations.verify_remediation(remediation_numbered(number, operator), by=operator))
    print_json(shown)
    out.print("\n- ".join([f"Remediation {number} is `{shown.state}`.", *shown.reasons]))
    raise SystemExit(shown.state != "verified")


@release.command("list")
@click.option("--agent")
@click.option("--last", type=click.IntRange(1, 100_000), default=20, show_default=True)
@json_option
def list_releases(agent: str | None, last: int) -> None:
    """List release candidates, newest first."""
    operator = open_data()
    found = visible_releases(operator).filter(**{"agent": agent_named(agent, operator)} if agent else {})
    newest = found.order_by("-pk")[:last]
    print_json({"releases": [summarize_release(each) for each in newest]})
    rows = [_row(each) for each in newest]
    headings = ["#", "Agent", "Revision", "Branch", "Gate", "Today"]
    print_table(headings, rows, empty="No release candidates. `resolveai gate` makes one.")


def _row(each: ReleaseCandidate) -> tuple[object, ...]:
    revision = _COMMIT.sub(r"\1", each.revision.name)
    return each.pk, each.agent, revision, each.branch, spaced(each.state), spaced(standing(each))


@release.command()
@_number
@report_options
@json_option
def show(number: int, **files: Path | None) -> None:
    """Show release NUMBER, and write its evidence or reports."""
    operator = open_data()
    found = release_numbered(number, operator)
    if any(files.values()):
        evidence_of(found)
    view, package = local_outcome(found, operator)
    report(view, package, ReportFiles(**files))
    for fact in view.write_backs:
        out.print(f"{fact.kind.capitalize()} by {fact.by}. {fact.flag or ''}")
    for cause in view.stale:
        out.print(f"Stale: {cause}")


@release.command()
@_number
@report_options
@json_option
def update(number: int, **files: Path | None) -> None:
    """Gate the revision of release NUMBER on today's terms, running only what is new. Exits as `gate` does."""
    operator = open_data()
    with batch_progress(resumable=False):
        successor = releases.update_release(release_numbered(number, operator), by=operator)
    finish(*local_outcome(successor, operator), ReportFiles(**files))


@release.command()
@_number
@click.option("--reason", required=True)
def reject(number: int, reason: str) -> None:
    """Withdraw release NUMBER."""
    operator = open_data()
    exits.reject_release(release_numbered(number, operator), by=operator, reason=reason)
    out.print(f"Rejected release {number}.")


@release.command("write-back")
@_number
@click.argument("kind", type=click.Choice(WriteBack.Kind.values))
@click.option("--digest", default="", help="The digest of the evidence that was acted on.")
@click.option("--reference", default="", help="The other system's ticket, job or approver.")
@click.option("--reason", default="")
@json_option
def write_back(number: int, kind: str, digest: str, reference: str, reason: str) -> None:
    """Record what another system did with release NUMBER."""
    operator = open_data()
    found = release_numbered(number, operator)
    fact = write_backs.write_back(
        found, WriteBack.Kind(kind), by=operator, evidence_digest=digest, reference=reference, reason=reason
    )
    print_json(show_write_back(fact))
    out.print(f"Recorded the {fact}." + (f" Flagged: {fact.flag}" if fact.flag else ""))


@release.command()
@click.option("--agent", required=True)
@_revision
@click.option("--reason", default="Pinned from the command line.")
def baseline(agent: str, revision: str | None, reason: str) -> None:
    """Show the baseline, or pin --revision. `current` is the source as it stands."""
    operator = open_data()
    found = agent_named(agent, operator)
    if revision:
        standards.pin_baseline(resolve_revision(found, by=operator, name=revision), by=operator, reason=reason)
    out.print(f"The baseline of {found} is {baseline_for(found) or 'not known'}.")


@release.command()
@click.argument("file", type=EXISTING_FILE, required=False)
@click.option("--agent", required=True)
@click.option("--reason", default="", help="Needed with FILE.")
def policy(file: Path | None, agent: str, reason: str) -> None:
    """Print the gate policy as YAML, or set its next version from FILE."""
    operator = open_data()
    found = agent_named(agent, operator)
    if file:
        policies = read_yaml(file, GatePolicy)
        if len(policies) != 1:
            raise Invalid("invalid_field", f"{file} must hold one policy, and holds {len(policies)}.")
        standards.set_policy(found, policies[0], by=operator, reason=reason)
    number, in_force = policy_of(found)
    click.echo(f"# version {number}\n{yaml.safe_dump(plain(in_force), sort_keys=False)}", nl=False)


@release.command()
@click.option("--rotate", is_flag=True, help="Sign with a new key from now on.")
@click.option("--id", "prefix", help="An earlier key, by the start of the `keyid` in a package.")
def key(rotate: bool, prefix: str | None) -> None:
    """Print the public key that checks evidence, as PEM."""
    operator = open_data()
    found: SigningKey | None = standards.rotate_key(by=operator) if rotate else standards.current_key()
    if prefix:
        found = SigningKey.objects.filter(key_id__startswith=prefix).first()
    if found is None:
        raise Invalid("unknown_key", f"No signing key has an id that starts with {prefix!r}.")
    click.echo(found.public_pem, nl=False)
