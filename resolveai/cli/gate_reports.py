"""Showing a gate's evidence in the terminal, and writing it to files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from releases.evidence.package import Package
from releases.gate.conditions.result import Condition
from releases.reports import html, junit, markdown
from releases.reports.outline import item_table
from releases.reports.wording import bindings, caveats, headline, spaced
from resolveai.cli.output import as_text, out, print_table
from resolveai.kernel.documents import dumps
from resolveai.kernel.errors import Invalid

Command = TypeVar("Command", bound=Callable[..., Any])

_ITEMS_SHOWN = 30
_FORMATS: dict[str, tuple[str, Callable[[Package], str]]] = {
    "evidence": ("the signed evidence package", lambda package: dumps(package.envelope)),
    "html": ("a report for an approver", html.render),
    "junit": ("JUnit XML", junit.render),
    "markdown": ("a Markdown summary", markdown.render),
}


class ReportFiles(NamedTuple):
    evidence: Path | None = None
    html: Path | None = None
    junit: Path | None = None
    markdown: Path | None = None

    def write(self, package: Package) -> None:
        for name, path in self._asdict().items():
            if path is None:
                continue
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(_FORMATS[name][1](package), encoding="utf-8")
            except OSError as error:
                raise Invalid("cannot_write", f"{path} cannot be written: {error.strerror}.") from None


def report_options(command: Command) -> Command:
    """The options that fill a `ReportFiles`."""
    file = click.Path(dir_okay=False, writable=True, path_type=Path)
    for name, (what, _) in reversed(_FORMATS.items()):
        command = click.option(f"--{name}", type=file, help=f"Write {what} to this file.")(command)
    return command


def print_package(package: Package) -> None:
    """Details first, so that the verdict and its reasons are what stays on the screen."""
    record = package.record
    columns, items = item_table(record)
    print_table(columns, items[:_ITEMS_SHOWN])
    if len(items) > _ITEMS_SHOWN:
        out.print(f"{len(items) - _ITEMS_SHOWN} more items are in --json and the reports.")
    print_conditions(record.verdict.conditions)
    for name, value in [*bindings(record), ("Evidence", package.digest)]:
        out.print(as_text(f"{name:<10} {value}"), soft_wrap=True)
    for caveat in caveats(record):
        out.print(as_text(f"\n{caveat}"), style="yellow", soft_wrap=True)
    out.print(as_text(f"\n{headline(record)}"), style="bold red" if record.verdict.blocking else "bold green")
    for reason in record.verdict.reasons:
        out.print(as_text(f"- {reason}"), soft_wrap=True)
    if record.verdict.blocking and any(trial.reused for item in record.facts.items for trial in item.candidate):
        out.print("Earlier trials were reused. If a package, key or model has changed since, add --fresh.")


def print_conditions(conditions: tuple[Condition, ...]) -> None:
    asked = [each for each in conditions if each.status != "not_required"]
    print_table(["Condition", "Status", "Reason"], [(spaced(each.name), each.status, each.reason) for each in asked])
    if rest := [spaced(each.name) for each in conditions if each not in asked]:
        out.print(f"Not required: {', '.join(rest)}.\n")
