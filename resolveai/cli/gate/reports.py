"""Showing a gate's evidence in the terminal, and writing it to files."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from kernel.documents import dumps
from kernel.errors import Invalid
from releases.evidence.package import Package
from releases.evidence.titles import retitled
from releases.gate.conditions.result import count
from releases.reports import html, junit, markdown
from releases.reports.outline import Bullets, Section, item_table, lead, sides_table
from releases.reports.phrases import bindings, headline
from resolveai.cli.output import out, print_table

if TYPE_CHECKING:  # `gate` imports this module before Django is set up.
    from releases.summaries import ReleaseView, ReplyView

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


def print_package(package: Package, release: "ReleaseView") -> None:
    record = package.record
    out.print(headline(record), style="bold red" if record.verdict.blocking else "bold green")
    names = _by_question(release.asked)
    failed = [f"“{title}” ({title}). {why}" for title, why in release.failed.items()]
    crashed = Section("Trials that crashed or could not be judged", Bullets(release.trial_errors))
    for section in [*lead(record), Section("How they failed", Bullets(failed)), crashed]:
        if section.content.rows:
            out.print(f"\n{section.heading}", style="bold")
            out.print("\n".join(f"- {line}" for line in retitled(section.content.rows, names, names.__getitem__)))
    if release.replies:
        out.print("\nReplies to read", style="bold")
        print_replies(release.replies)
    if any(each.only_its_reply for each in release.replies):
        out.print(f"If they are right, a QA owner runs: resolveai dataset accept {release.id} --reason TEXT")
    print_table(*sides_table(record))
    columns, items = item_table(record, passing=False)
    print_table(columns, [(names.get(title, title), *cells) for title, *cells in items[:_ITEMS_SHOWN]])
    for name, value in [*bindings(record), ("Evidence", package.digest)]:
        out.print(f"{name:<13} {value}")
    passed = sum(each.status == "pass" for each in record.verdict.conditions)
    out.print(f"\n{count(passed, 'condition')} passed. --html and --json show them, and every item.", style="dim")
    if record.verdict.blocking and any(trial.reused for item in record.facts.items for trial in item.candidate):
        out.print("If a key or the model has changed since the reused trials ran, add --fresh.", style="dim")


def print_replies(replies: Iterable["ReplyView"]) -> None:
    for reply in replies:
        out.print(f"- “{reply.asked or reply.title}” ({reply.key})")
        lines = {
            "Change": "; ".join(reply.changes),
            "Adds": ", ".join(reply.added),
            "Before": reply.old,
            "Now": reply.new or "(nothing)",
            "May state": ", ".join(reply.may_state),
        }
        for name, text in lines.items():
            if text:
                out.print(f"  {name + ':':<11}" + f"\n{'':13}".join(text.splitlines()))


def _by_question(asked: Mapping[str, str]) -> dict[str, str]:
    """A name for each title. Evidence cannot hold a customer's words, but they tell items apart as no run's id does."""
    times = Counter(asked.values())
    return {title: words if times[words] == 1 else f"{words} [{title}]" for title, words in asked.items() if words}
