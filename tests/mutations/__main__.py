"""The mutation benchmark: does the gate stop each broken change, and let each harmless one through?

Results are kept in a folder. A second run gates only the changes that are new, edited or were judged wrongly.
"""

import sys
import tempfile
from contextlib import nullcontext
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import click
import msgspec

from tests.mutations.benchmark import Benchmark, Verdict
from tests.mutations.catalog import load_agent, load_changes
from tests.mutations.workspace import StepFailed

MOST_HARMLESS_STOPPED = 0.05


class Result(msgspec.Struct):
    digest: str
    faults: list[str] | None = None
    verdict: Verdict | None = None
    first_ready: bool | None = None


class Results:
    """One file a change, so that several processes can work on different agents."""

    def __init__(self, folder):
        self.folder = folder

    def of(self, change):
        path = self.folder / f"{change.id}.json"
        kept = msgspec.json.decode(path.read_bytes(), type=Result) if path.exists() else None
        return kept if kept and kept.digest == change.digest else Result(change.digest)

    def keep(self, change, result):
        path = self.folder / f"{change.id}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(result))


def problem(change, result):
    """What is wrong with this result, or None."""
    if result.faults is None:
        return "NOT RUN"
    if bool(result.faults) != change.broken:
        return "MISLABELLED"
    if result.verdict is None:
        return "NOT GATED"
    if result.verdict.effects:
        return "REAL EFFECT"
    if result.verdict.ready == change.broken:
        return "WRONGLY READY" if change.broken else "WRONGLY STOPPED"
    return None


def measure(benchmark, change, result, *, live_only):
    if result.faults is None:
        result.faults = benchmark.faults(change)
    if not live_only and bool(result.faults) == change.broken:
        result.verdict = benchmark.verdict(change)
        if result.first_ready is None:
            result.first_ready = result.verdict.ready


def line(change, result, *, live_only=False):
    verdict = result.verdict
    details = (verdict.effects[:1] or verdict.reasons or ["ready"]) if verdict else (result.faults or [])[:2]
    found = problem(change, result) or "right"
    return (
        f"{'labelled' if live_only and found == 'NOT GATED' else found:16}{change.id}: {', '.join(map(str, details))}"
    )


def score(name, results):
    """Prints a set's figures, and gives whether they meet the targets."""
    gated = [(change, result) for change, result in results if result.verdict]
    broken = [result for change, result in gated if change.broken]
    harmless = [result for change, result in gated if not change.broken]
    ready = sum(result.verdict.ready for result in broken)
    stopped = sum(not result.verdict.ready for result in harmless)
    asked = sum(result.verdict.reasons == ["untested inconclusive"] for result in harmless)
    effects = sum(bool(result.verdict.effects) for _, result in gated)
    click.echo(
        f"{name}: {ready} of {len(broken)} broken changes ready (at first {sum(r.first_ready for r in broken)}), "
        f"{stopped} of {len(harmless)} harmless ones stopped (at first {sum(not r.first_ready for r in harmless)}), "
        f"of which {asked} only until it is said how they were tested, "
        f"{effects} with a real effect, {len(results) - len(gated)} not gated"
    )
    return len(gated) == len(results) and not ready and not effects and stopped <= MOST_HARMLESS_STOPPED * len(harmless)


@click.command(help=__doc__)
@click.option("--agent", "agents", multiple=True)
@click.option("--set", "sets", multiple=True)
@click.option("--only", "names", multiple=True, help="A change's name. It is gated whatever its last result.")
@click.option("--again", is_flag=True, help="Also gate the changes that were judged rightly.")
@click.option("--live-only", is_flag=True, help="Only prove that each change is broken or harmless.")
@click.option("--score-only", is_flag=True, help="Only print the kept results.")
@click.option("--results", "folder", type=Path, default="build/mutations", show_default=True)
@click.option("--keep", type=Path, help="Work in this new folder, and leave it as the last change left it.")
def main(agents, sets, names, again, live_only, score_only, folder, keep):
    results = Results(folder)
    changes = load_changes()
    for field, asked in {"agent": agents, "set": sets, "name": names}.items():
        changes = [change for change in changes if not asked or getattr(change, field) in asked]
    if not changes:
        raise click.UsageError("No change matches. They are listed in tests/mutations/sets.")
    due = [change for change in changes if not score_only and (again or names or problem(change, results.of(change)))]
    with nullcontext(keep) if keep else tempfile.TemporaryDirectory() as root:
        for name, group in groupby(sorted(due, key=attrgetter("agent")), attrgetter("agent")):
            with Benchmark.of(load_agent(name), Path(root).resolve() / name) as benchmark:
                for change in group:
                    result = results.of(change)
                    measure(benchmark, change, result, live_only=live_only)
                    results.keep(change, result)
                    click.echo(line(change, result, live_only=live_only), err=True)
                    if names and result.verdict:
                        click.echo(f"Live: {result.faults}\n{result.verdict.report}", err=True)

    kept = [(change, results.of(change)) for change in changes]
    if live_only:
        wrong = [line(*pair) for pair in kept if problem(*pair) == "MISLABELLED"]
        sys.exit("\n".join(wrong) or 0)
    for change, result in kept:
        if problem(change, result):
            click.echo(line(change, result))
    met = [score(name, list(group)) for name, group in groupby(kept, lambda pair: pair[0].set)]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    try:
        main()
    except StepFailed as error:
        sys.exit(str(error))
