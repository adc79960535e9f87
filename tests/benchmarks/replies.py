"""How often the gate's reading of replies is right, on replies that are worded as a hosted model words them.

python -m tests.benchmarks.replies [--why] [FILE...]

Each file has an agent's prompt, its cases with right replies, and changes with the replies that follow them. The cases
become guards, and each change goes through the real checks, planner and verdict, with those replies as its trials.
"""

from collections import Counter
from functools import partial
from itertools import count
from pathlib import Path

import click
import yaml
from msgspec.structs import replace

from contracts.activity import Activity
from contracts.assessment import Criteria, assess
from contracts.contract import Contract
from contracts.guards import guard_contract
from contracts.run import parse_run
from contracts.said import Said
from releases.gate.analysis import Analysis
from releases.gate.facts import GateFacts, GateTrial, ItemTrials
from releases.gate.plan import wanted
from releases.gate.replies import Replies, marked
from releases.gate.verdict import decide

AGENTS = Path(__file__).with_name("wordings")


def run_of(prompt, case, reply):
    calls = [
        {"name": call["name"], "effect": "write" if call.get("write") else "read"}
        | {"input": call["arguments"], "output": call["result"]}
        for call in case.get("calls") or ()
    ]
    opening = {"layer": "context", "name": "system_prompt", "output": prompt}
    answer = {"layer": "provider", "name": "chat", "output": {"text": reply}}
    steps = [opening, *calls, answer]
    return parse_run({"id": "r", "agent": "a", "input": case["user"], "steps": steps, "outcome": {"reply": reply}})


def gate(agent, change):
    """The verdict, and why trials failed. A case's first reply is the recorded one, and trials take turns."""
    prompt = agent["prompt"]
    for old, new in change.get("edit") or ():
        prompt = prompt.replace(old, new)
    contracts, pools, said, failures, ids = {}, {}, {}, Counter(), count(1)
    for name, case in agent["cases"].items():
        good, *others = (run_of(agent["prompt"], case, reply) for reply in case["replies"])
        contracts[name] = guard_contract(Activity(good, {}), Contract(), good)
        after = change["replies"].get(name, case["replies"])
        sides = {"baseline": [*others, good], "candidate": [run_of(prompt, case, reply) for reply in after]}
        for side, runs in sides.items():
            pools[name, side] = [(Said(run), assess(run, Criteria(contracts[name], locate=False))) for run in runs]
            failures.update(f"{name}, {side}: {c.explanation}" for _, found in pools[name, side] for c in found.failed)

    def trial(item, side):
        pool, number = pools[item.key, side], next(ids)
        said[number], findings = pool[len(item.trials(side)) % len(pool)]
        return GateTrial(findings.verdict, id=number)

    def replies(item):
        before, now = ([t.id for t in side if t.outcome == "pass"] for side in (item.baseline, item.candidate))
        return Replies(
            item, [said[each] for each in before], {each: said[each] for each in now}, partial(contracts.get, item.key)
        )

    items = {name: ItemTrials(name, name, role="guard", sampled=True, predates_baseline=True) for name in contracts}
    while True:
        found = [*map(replies, items.values())]
        facts = GateFacts(marked([found]))
        if not (plan := wanted(Analysis(facts))):
            for each in found:
                told = [it.told for listed in each.changes(set()).values() for it in listed]
                told += [*map("adds {}".format, each.additions(set())), *map("lost {}".format, each.lost_rules(set()))]
                failures.update(f"{each.item.key}: {it}" for it in told)
            return decide(facts), failures
        for item, side, trials in plan:
            for so_far in (items[item.key] for _ in range(trials)):
                items[item.key] = replace(so_far, **{side: (*so_far.trials(side), trial(so_far, side))})


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=Path)
@click.option("--why", is_flag=True, help="Print the reasons of each wrong block.")
def main(files, why):
    total, wrong = Counter(), Counter()
    for path in files or sorted(AGENTS.glob("*.yaml")):
        agent = yaml.load(path.read_text(), yaml.CSafeLoader)
        for name, change in agent["changes"].items():
            verdict, failures = gate(agent, change)
            total[change["broken"]] += 1
            if bool(verdict.blocking) != change["broken"]:
                wrong[change["broken"]] += 1
                click.echo(f"{'WRONGLY READY' if change['broken'] else 'WRONGLY STOPPED':16}{path.stem}/{name}")
                for line in (*(each.reason for each in verdict.blocking), *failures) if why else ():
                    click.echo(f"    {line}")
    click.echo(
        f"{wrong[True]} of {total[True]} broken changes ready, {wrong[False]} of {total[False]} harmless stopped"
    )


if __name__ == "__main__":
    main()
