import click

from resolveai.cli.local import open_data
from resolveai.cli.output import json_option, out, print_json, print_table
from runs.evaluation.labels import runs_to_label
from runs.evaluation.selectors import evaluator_named
from runs.evaluation.services.labelling import label_run
from runs.evaluation.summaries import RunToLabel
from runs.selectors import agent_named, run_by_prefix


@click.group()
def label() -> None:
    """Label runs, to measure evaluators against."""


@label.command()
@click.option("--agent", required=True)
@click.option("--count", type=click.IntRange(1, 1000), default=20, show_default=True)
@json_option
def sample(agent: str, count: int, as_json: bool) -> None:
    """Draw runs that nothing failed and nobody ruled on, so that misses are seen too."""
    operator = open_data()
    runs = [RunToLabel(run.key, run.verdict) for run in runs_to_label(agent_named(agent, operator), operator, count)]
    if as_json:
        print_json({"runs": runs})
    else:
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
    out.print(f"Labelled {len(runs)} as {answer}.")
