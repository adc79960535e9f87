from pathlib import Path

import click
from django.utils import timezone

from kernel.home import home
from resolveai.cli import json_option
from resolveai.cli.local import open_data
from resolveai.cli.output import out, print_json
from resolveai.operations import backups
from resolveai.operations.backups import BackupManifest


@click.command()
@click.argument("path", required=False, type=click.Path(path_type=Path))
@json_option
def backup(path: Path | None) -> None:
    """Write the database and keys to the file PATH, or to a new file in that folder. The server may be running.

    Without PATH it goes to `backups` in the data folder, where its private keys cannot end up in a repository.
    """
    open_data()
    if path is None:
        path = home() / "backups"
        path.mkdir(exist_ok=True)
    if path.is_dir():
        path /= f"resolveai-{timezone.now():%Y%m%dT%H%M%SZ}.zip"
    _report("Wrote", path, backups.back_up(path))


@click.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@json_option
def restore(path: Path) -> None:
    """Fill an empty installation from a backup. With DATABASE_URL set, this moves SQLite to PostgreSQL."""
    _report("Restored", path, backups.restore(path))


def _report(verb: str, path: Path, manifest: BackupManifest) -> None:
    print_json({"path": str(path), "rows": manifest.rows, "keys": manifest.keys, "ledger": manifest.ledger})
    held = f"{manifest.rows:,} rows, {len(manifest.keys)} keys, the ledger up to entry {manifest.ledger.sequence}"
    out.print(f"{verb} {path}: {held}.")
