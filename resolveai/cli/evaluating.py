import click

from resolveai.cli.local import open_data
from resolveai.cli.output import json_option, print_json, print_table
from runs.evaluation.selectors import evaluator_named
from runs.evaluation.services.evaluating import evaluate_again
from runs.evaluation.services.live import refresh_habits
from runs.selectors import agent_named, production, run_by_prefix, visible_runs


@click.command()
@click.option("--agent", required=True)
@click.option("--run", "keys", multiple=True, help="Only these runs.")
@click.option("--last", type=click.IntRange(1, 10**9), help="Only the newest N recorded runs.")
@click.option("--judge", "judges", multiple=True, help="Also ask this judge: one model call for each run.")
@json_option
def evaluate(agent: str, keys: tuple[str, ...], last: int | None, judges: tuple[str, ...], as_json: bool) -> None:
    """Judge stored runs by today's scenarios, rules and functions. It adds results and changes none."""
    operator = open_data()
    row = agent_named(agent, operator)
    recorded = production(visible_runs(operator)).filter(agent=row).order_by("-pk").values_list("pk", flat=True)
    run_ids = [run_by_prefix(key, operator).pk for key in keys] or list(recorded[:last])
    refresh_habits(row)
    counts = evaluate_again(row, run_ids, [evaluator_named(row, name, operator) for name in judges], by=operator)
    if as_json:
        print_json({"runs": len(run_ids), "results": counts})
        return
    rows = [(name, ", ".join(f"{n} {status}" for status, n in each.items()) or "none") for name, each in counts.items()]
    print_table(("Judged by", "Results"), rows)
