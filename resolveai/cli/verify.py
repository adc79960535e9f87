"""`resolveai verify`. It starts no Django, opens no database and makes no connection."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import click

from kernel.errors import Refused
from releases.evidence import package as packages
from releases.evidence.dsse import read_public_key
from releases.evidence.statement import RevisionRecord
from releases.gate.verdict import GATE_VERSION
from releases.reports.phrases import bindings, caveats, headline, untested
from resolveai.cli import json_option
from resolveai.cli.gate.reports import ReportFiles, report_options
from resolveai.cli.output import out, print_json

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_EARLIER_GATE = "An earlier version of the gate decided it: its trials were counted again, and not judged again."


def verified(file: Path, keys: Sequence[Path]) -> packages.Package:
    return packages.verify(file.read_bytes(), [read_public_key(key.read_bytes()) for key in keys])


@click.command()
@click.argument("file", type=EXISTING_FILE)
@click.option("--key", "keys", type=EXISTING_FILE, multiple=True, required=True, help="A trusted public key, in PEM.")
@click.option("--ready", is_flag=True, help="Also require evidence that can be approved: ready, whole and not expired.")
@click.option("--revision", help="Also require that it is about this commit or fingerprint, in full.")
@click.option("--agent", help="Also require that it is about this agent, since one commit may hold several.")
@report_options
@json_option
def verify(
    file: Path,
    keys: tuple[Path, ...],
    ready: bool,
    revision: str | None,
    agent: str | None,
    **files: Path | None,
) -> None:
    """Check the signature of an evidence package, and work its verdict out again from the trials.

    Exits with 0 if it holds and 1 if it does not. Evidence of a block holds too, unless you pass --ready.
    """
    try:
        package = verified(file, keys)
        _require(package, ready, revision, agent)
    except Refused as refusal:
        print_json({"holds": False, "code": refusal.code, "detail": refusal.message})
        out.print(f"The evidence does not hold. {refusal.message} [{refusal.code}]")
        raise SystemExit(1) from None
    record = package.record
    ReportFiles(**files).write(package)
    decided_again = record.verdict.gate_version == GATE_VERSION
    about = {"release": record.release, "agent": record.agent, "revision": record.revision}
    checked = {"holds": True, "decided_again": decided_again}
    print_json({**checked, "state": record.verdict.state, "digest": package.digest, **about})
    lines = [f"{name}: {value}" for name, value in [*bindings(record), ("Digest", package.digest)]]
    holds = "The evidence holds." if decided_again else f"The evidence holds. {_EARLIER_GATE}"
    for line in [holds, headline(record), *lines, *untested(record), *caveats(record)]:
        out.print(line)


def _require(package: packages.Package, ready: bool, revision: str | None, agent: str | None) -> None:
    record = package.record
    if agent not in (None, record.agent):
        raise Refused("other_agent", f"It is about the agent {record.agent!r}.")
    if revision is not None and revision not in (record.revision.commit, record.revision.fingerprint):
        raise Refused("other_revision", _about(record.revision))
    if ready and record.verdict.blocking:
        raise Refused("not_ready", "It is genuine, and says that the release is blocked.")
    if ready and (partial := record.dataset.approval_obstacle):
        raise Refused("partial_evidence", partial)
    if ready and record.expires_at <= datetime.now(UTC):
        raise Refused("expired", f"It expired on {record.expires_at:%Y-%m-%d}.")


def _about(revision: RevisionRecord) -> str:
    if revision.commit:
        return f"It is about the commit {revision.commit}."
    if revision.overridden:
        return f"It is about no commit, since {', '.join(revision.overridden)} was overridden. Gate again without that."
    return (
        f"It is about uncommitted changes, or source outside git (fingerprint {revision.fingerprint}). "
        "Commit them, and gate again."
    )
