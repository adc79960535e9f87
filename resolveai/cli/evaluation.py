"""Commands for evaluators, labels, judging runs again, and the reports on those."""

from collections.abc import Sequence
from pathlib import Path

import click
from django.conf import settings

from evaluation.agreement import has_enough_labels
from evaluation.calibration import Calibration, calibration_of, calibrations
from evaluation.labels import runs_to_label
from evaluation.models import EvaluatorVersion
from evaluation.rechecks import keep_recheck
from evaluation.selectors import (
    RunToLabel,
    evaluator_named,
    evaluator_summary,
    reliability_of,
    version_numbered,
    visible_evaluators,
    was_retired,
)
from evaluation.services import evaluators
from evaluation.services.labels import label_run
from evaluation.services.results import evaluate_again, try_again
from investigations.diagnosis.selectors import diagnosis_calibrations
from kernel.documents import parse
from kernel.models import User
from resolveai.cli import json_option
from resolveai.cli.local import open_data
from resolveai.cli.output import notes, out, print_json, print_table
from runs.selectors import agent_named, production, run_by_prefix, visible_runs

agent_option = click.option("--agent", required=True)
version_option = click.option("--version", "number", type=click.IntRange(1, 10**9), help="Default: the newest.")
reason_option = click.option("--reason", default="", help="Why, for the ledger.")
_ROWS_SHOWN = 20


@click.group()
def evaluator() -> None:
    """Define, try and activate a team's functions and model judges."""


@evaluator.command("list")
@json_option
def list_() -> None:
    """List the evaluators and their versions."""
    found = [evaluator_summary(each) for each in visible_evaluators(open_data()).order_by("agent__name", "name")]
    print_json({"evaluators": found})
    rows = [(each.agent, each.name, each.kind, each.active_version or "none", len(each.versions)) for each in found]
    print_table(("Agent", "Name", "Kind", "Active", "Newest"), rows, empty="None yet. See `judge` and `load`.")


@evaluator.command()
def load() -> None:
    """Give each function of ./resolveai.toml a version for its code as it is now."""
    operator = open_data()
    for version in evaluators.load_functions(Path(settings.REPLAY_FILE), by=operator):
        _introduce(version, operator)


@evaluator.command()
@click.argument("name")
@agent_option
@click.option("--rubric", default="", help="What a passing run does. Default: it follows its own system prompt.")
@click.option("--model", help="Default: RESOLVEAI_MODEL.")
@click.option("--sample", type=float, help="The share of undecided live runs to read, from 0 (the default) to 1.")
@click.option("--daily-budget", type=int, help="The most live runs to read in 24 hours. Default: 100.")
def judge(**fields: object) -> None:
    """Define a model judge, or its next version. The judge named `rubric` reads each contract's own sentence."""
    operator = open_data()
    version = evaluators.define_judge(parse(fields, evaluators.JudgeSettings), by=operator)
    _introduce(version, operator)
    if not version.evaluator.sample:
        notes.print(
            "It judges the trials of contracts that need it, and no live run. To have it read some, give --sample."
        )


@evaluator.command("try")
@click.argument("name")
@agent_option
@version_option
def try_(name: str, agent: str, number: int | None) -> None:
    """Run a version on the labelled runs, again where it erred, and show what flips."""
    operator = open_data()
    version = _version(agent, name, number, operator)
    try_again(version, by=operator)
    print_calibrations([calibration_of(version, operator)])


@evaluator.command()
@click.argument("name")
@agent_option
@version_option
@reason_option
def activate(name: str, agent: str, number: int | None, reason: str) -> None:
    """Make a version the one that judges."""
    operator = open_data()
    version = _version(agent, name, number, operator)
    evaluators.activate(version, by=operator, reason=reason)
    out.print(f"{version} is active.")


@evaluator.command()
@click.argument("name")
@agent_option
@reason_option
def retire(name: str, agent: str, reason: str) -> None:
    """Stop an evaluator from judging. Its results stay."""
    operator = open_data()
    evaluators.retire(evaluator_named(agent_named(agent, operator), name, operator), by=operator, reason=reason)
    out.print(f"{name} is retired.")


def _version(agent: str, name: str, number: int | None, operator: User) -> EvaluatorVersion:
    return version_numbered(evaluator_named(agent_named(agent, operator), name, operator), number)


def _introduce(version: EvaluatorVersion, operator: User) -> None:
    """A first version has nothing to flip, so it starts at once. One that was retired stays so."""
    try_again(version, by=operator)
    if version.number == 1 and not was_retired(version.evaluator):
        evaluators.activate(version, by=operator)
    found = calibration_of(version, operator)
    print_calibrations([found])
    if not found.active:
        out.print(f"To use it: resolveai evaluator activate {version.evaluator} --agent {version.agent}")


@click.command()
@click.option("--agent", required=True)
@click.option("--run", "keys", multiple=True, help="Only these runs.")
@click.option("--last", type=click.IntRange(1, 10**9), help="Only the newest N recorded runs.")
@click.option("--judge", "judges", multiple=True, help="Also ask this judge: one model call for each run.")
@json_option
def evaluate(agent: str, keys: tuple[str, ...], last: int | None, judges: tuple[str, ...]) -> None:
    """Judge stored runs by today's scenarios, rules and functions. It adds results and changes none."""
    operator = open_data()
    row = agent_named(agent, operator)
    recorded = production(visible_runs(operator)).filter(agent=row).order_by("-pk").values_list("pk", flat=True)
    run_ids = [run_by_prefix(key, operator).pk for key in keys] or list(recorded[:last])
    keep_recheck(row)
    counts = evaluate_again(row, run_ids, [evaluator_named(row, name, operator) for name in judges], by=operator)
    print_json({"runs": len(run_ids), "results": counts})
    rows = [(name, ", ".join(f"{n} {status}" for status, n in each.items()) or "none") for name, each in counts.items()]
    print_table(("Judged by", "Results"), rows)


@click.group()
def label() -> None:
    """Label runs, to measure evaluators against."""


@label.command()
@click.option("--agent", required=True)
@click.option("--count", type=click.IntRange(1, 1000), default=20, show_default=True)
@json_option
def sample(agent: str, count: int) -> None:
    """Draw runs that nothing failed and nobody ruled on, so that misses are seen too."""
    operator = open_data()
    runs = [RunToLabel(run.key, run.verdict) for run in runs_to_label(agent_named(agent, operator), operator, count)]
    print_json({"runs": runs})
    print_table(("Run", "Verdict"), [(each.run, each.verdict) for each in runs], empty="No run is left to label.")


@label.command("add")
@click.argument("answer", type=click.Choice(["pass", "fail"], case_sensitive=False))
@click.argument("keys", metavar="RUN...", nargs=-1, required=True)
@click.option("--evaluator", "name", help="The label is about this evaluator's question alone.")
@click.option("--reason", default="", help="Why, for the ledger.")
def add(answer: str, keys: tuple[str, ...], name: str | None, reason: str) -> None:
    """Say that runs passed or failed. A failure that no check caught opens an investigation."""
    operator = open_data()
    runs = [run_by_prefix(key, operator) for key in keys]
    evaluators = [evaluator_named(run.agent, name, operator) if name else None for run in runs]
    for run, evaluator in zip(runs, evaluators, strict=True):
        label_run(run, failed=answer == "fail", by=operator, evaluator=evaluator, reason=reason)
    for agent in {run.agent for run in runs}:
        keep_recheck(agent)
    out.print(f"Labelled {len(runs)} as {answer}.")


@click.group()
def report() -> None:
    """Report reliability and calibration."""


@report.command()
@click.option("--agent", help="Only this agent's runs.")
@click.option("--revision", help="Only this revision's runs.")
@json_option
def reliability(agent: str | None, revision: str | None) -> None:
    """pass^k: the chance that k recorded runs of one scenario all pass."""
    operator = open_data()
    found = reliability_of(operator, agent=agent_named(agent, operator) if agent else None, revision=revision)
    print_json(found)
    rows = [(k + 1, f"{chance:.3f}", found.scenarios_k[k]) for k, chance in enumerate(found.pass_k)]
    print_table(("k", "pass^k", "Scenarios"), rows, empty="No recorded run has a scenario yet.")
    if rows:
        out.print(f"From {found.runs} runs, of which {found.unknown} are unknown and count as not passing.")


@report.command()
@click.option("--agent", required=True)
@json_option
def calibration(agent: str) -> None:
    """Measure each evaluator version and the diagnosis against reviews and labels."""
    operator = open_data()
    row = agent_named(agent, operator)
    found = [*calibrations(row, operator), *diagnosis_calibrations(row, operator)]
    print_json({"evaluators": found})
    print_calibrations(found)


def print_calibrations(found: Sequence[Calibration]) -> None:
    for each in found:
        figures = each.figures
        title = f"{each.name}, version {each.version}{'' if each.active else ' (not active)'}"
        out.print(f"{title}: {figures.decided} labelled runs decided, {figures.undecided} undecided", style="bold")
        if figures.decided:
            estimates = (figures.agreement, figures.precision, figures.recall, figures.kappa)
            print_table(("Agreement", "Precision", "Recall", "Kappa"), [[value or "-" for value in estimates]])
        if each.right_step:
            out.print(f"Names the reviewer's step: {each.right_step}")
        if each.below_the_bar:
            meanwhile = "" if has_enough_labels(figures) else ", except for items on which it passes a test"
            out.print(f"It does not count in a gate{meanwhile}. {each.below_the_bar}")
        _print_some(("Flips", "People", "Before", "After"), [(f.run, f.people, f.before, f.after) for f in each.flips])
        _print_some(("Disagrees on", "People", "It"), [(d.run, d.people, d.evaluator) for d in each.disagreements])


def _print_some(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        print_table(headings, rows[:_ROWS_SHOWN])
    if len(rows) > _ROWS_SHOWN:
        out.print(f"And {len(rows) - _ROWS_SHOWN} more: see `resolveai report calibration --json`.")
