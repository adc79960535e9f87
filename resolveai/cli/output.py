"""What commands print. Results go to stdout, and progress and notes to stderr.

A command gives its result both ways, to `print_json` and to `out`, and `--json` decides which of them is printed.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table

from kernel.documents import dumps, printable
from resolveai.cli import wants_json


class _Console(Console):
    def print(self, *objects: Any, **options: Any) -> None:
        if self.stderr or not wants_json():
            super().print(*(as_text(each) if isinstance(each, str) else each for each in objects), **options)

    def on_broken_pipe(self) -> None:
        """rich would exit with 1, which here means an answer of no."""
        raise BrokenPipeError


# Users' text is never read as markup. The terminal wraps long lines, so a command in one can be copied whole.
out = _Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
notes = _Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

_PRINTED = f"{__name__}.printed"
_CONTROLS = {code: f"\\x{code:02x}" for code in [*range(32), *range(127, 160)] if chr(code) not in "\n\t"}


def print_json(document: object) -> None:
    if wants_json():
        stream_json([dumps(document)])


def stream_json(pieces: Iterable[str]) -> None:
    """One document, in pieces that need not all be in memory at once."""
    for piece in pieces:
        click.echo(piece, nl=False)
    click.echo()
    click.get_current_context().meta[_PRINTED] = True


def has_printed_json() -> bool:
    return _PRINTED in click.get_current_context().meta


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]], *, empty: str = "") -> None:
    if not rows:
        out.print(empty)
        return
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for row in rows:
        table.add_row(*(as_text(cell) for cell in row))
    out.print(table)


def as_text(value: object) -> str:
    """Users' text, with nothing in it that a terminal would act on."""
    return printable(str(value)).translate(_CONTROLS)
