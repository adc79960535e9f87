import click

from contracts.run import Step
from datasets.comparison import Comparison, Side, compare, step_diff
from datasets.selectors import version_named
from datasets.services.batches import EXPERIMENT_TRIALS, plan, start_experiment
from evaluation.performance import HEADINGS
from kernel.documents import dumps
from replay.batches.limits import BatchLimits
from replay.batches.plans import estimate
from replay.sources.revisions import resolve_revision, settings_of
from resolveai.cli import json_option
from resolveai.cli.local import note_link, open_data
from resolveai.cli.model_swaps import compare_models
from resolveai.cli.output import as_text, notes, out, print_json, print_table
from resolveai.cli.progress import batch_progress
from resolveai.cli.replay.batches import require_complete
from runs.selectors import agent_named

_DIFFS_SHOWN = 5
_REASONS_SHOWN = 20
_STEP_WIDTH = 200


@click.command()
@click.option("--agent", "name", required=True)
@click.option("--dataset", help="A dataset's active version, or NAME@N.")
@click.option("--baseline", help="A git ref, or a revision in resolveai.toml. Default: the source as it stands.")
@click.option("--revision", help="The new revision, named in the same way.")
@click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Configuration for the new revision alone."
)
@click.option("--model", "models", multiple=True, help="Test this model by the gate's rule. Repeatable.")
@click.option(
    "--trials", type=click.IntRange(1), default=EXPERIMENT_TRIALS, show_default=True, help="For each item and side."
)
@click.option("--tag", help="Only the items with this tag.")
@click.option("--max-cost", type=click.FloatRange(0, min_open=True), help="Stop once this much is spent.")
@json_option
def experiment(
    name: str,
    dataset: str | None,
    baseline: str | None,
    revision: str | None,
    settings: tuple[str, ...],
    models: tuple[str, ...],
    trials: int,
    tag: str | None,
    max_cost: float | None,
) -> None:
    """Compare two revisions that differ in one of code, model and prompt."""
    if not all("=" in setting for setting in settings):
        raise click.BadParameter("Write it as NAME=VALUE.", param_hint="--set")
    if models and (revision or settings):
        raise click.UsageError("--model changes the model alone. Name the source with --baseline.")
    by = open_data()
    agent = agent_named(name, by)
    version = version_named(agent, dataset)
    before = resolve_revision(agent, by=by, name=baseline)
    if models:
        compare_models(version, before, models, by, tag=tag, max_cost=max_cost)
        return
    after = resolve_revision(agent, by=by, name=revision, config=dict(each.split("=", 1) for each in settings))
    expected = estimate(plan(version, [before, after], trials, tag), settings_of(agent).own_prices)
    notes.print(f"Comparing {after} with {before}. {expected}.")
    with batch_progress():
        started = start_experiment(version, before, after, by=by, trials=trials, tag=tag, limits=BatchLimits(max_cost))
    note_link(type(started), started.pk)
    started.batch.refresh_from_db()
    comparison = compare(started, by)
    print_json(comparison)
    _print(comparison)
    require_complete(started.batch)


def _print(comparison: Comparison) -> None:
    rows = [
        (row.title, row.result + (" (unstable)" if row.unstable else ""), _tally(row.baseline), _tally(row.candidate))
        for row in comparison.items
    ]
    print_table(["Item", "Result", "Baseline", "New revision"], rows)
    for row in [row for row in comparison.items if row.reason][:_REASONS_SHOWN]:
        out.print(f"{row.title}: {row.reason}")
    for row in [row for row in comparison.items if row.result in {"broken", "fixed"}][:_DIFFS_SHOWN]:
        out.print(f"{row.title} ({row.result})", style="bold")
        for pair in step_diff(row):
            for sign, style, step in (("-", "red", pair.baseline), ("+", "green", pair.candidate)):
                if step and pair.change != "same":
                    out.print(f"  {sign} {_describe(step)}", style=style)
    names = {"baseline": "Baseline", "candidate": "New revision"}
    print_table(["", *HEADINGS], [(names[side], *figures.cells()) for side, figures in comparison.sides.items()])
    out.print(", ".join(f"{count} {result}" for result, count in comparison.counts.items()) + ".")


def _tally(side: Side) -> str:
    return f"{side.passed}/{side.trials}" + (f", {side.undecided} undecided" if side.undecided else "")


def _describe(step: Step) -> str:
    return as_text(f"{step.layer} {step.name} {dumps(step.input)} -> {dumps(step.error or step.output)}")[:_STEP_WIDTH]
