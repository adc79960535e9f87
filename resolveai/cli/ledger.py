from pathlib import Path

import click

from kernel import ledger as chain
from kernel.errors import Refused
from kernel.setup import ensure_database
from resolveai.cli import json_option
from resolveai.cli.output import out, print_json
from resolveai.cli.verify import EXISTING_FILE, verified


@click.group()
def ledger() -> None:
    """Check the ledger's hash chain."""


@ledger.command()
@click.option("--evidence", type=EXISTING_FILE, help="An exported package, whose ledger head must be in the chain.")
@click.option("--key", "keys", type=EXISTING_FILE, multiple=True, help="The trusted public key for that package.")
@json_option
def verify(evidence: Path | None, keys: tuple[Path, ...]) -> None:
    """Exit with 0 if no entry was changed or removed, and with 1 if one was.

    Only a head that was kept elsewhere shows a chain that was cut short, or written again from some entry on.
    """
    if bool(evidence) != bool(keys):
        raise click.UsageError("--evidence and --key go together.")
    ensure_database()  # an auditor needs none of the private keys
    try:
        known = verified(evidence, keys).record.ledger_head if evidence else chain.GENESIS
        head = chain.verify(chain.Head(known.sequence, known.hash))
    except Refused as refusal:
        print_json({"holds": False, "code": refusal.code, "detail": refusal.message})
        out.print(refusal.message)
        raise SystemExit(1) from None
    print_json({"holds": True, "head": head})
    out.print(f"The ledger holds, up to entry {head.sequence}: {head.hash}")
