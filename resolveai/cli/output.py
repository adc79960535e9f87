"""Results go to stdout. Progress and notes go to stderr, so `--json` prints one document and nothing else."""

import click
from rich.console import Console

from resolveai.kernel.documents import dumps

# Users' text is never read as markup.
out = Console(markup=False, highlight=False, emoji=False)
notes = Console(markup=False, highlight=False, emoji=False, stderr=True)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def print_json(document: object) -> None:
    click.echo(dumps(document))
