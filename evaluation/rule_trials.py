"""Draft rules, tried on past runs. Nothing is stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from contracts.activity import Activity
from contracts.findings import Check
from contracts.policy.checks import policy_checks, require_valid
from contracts.rules import Rule
from evaluation.labels import rulings
from kernel.documents import View
from kernel.models import User
from runs.models import Agent, Run
from runs.selectors import production, tool_effects, visible_runs
from runs.turns import turns_of_many

NEWEST = 500
"""How many recent runs are tried, besides those that people have ruled on."""
_LISTED = 20


class PastRun(NamedTuple):
    run: Run
    activity: Activity
    failed: bool | None
    """What a review or a label said of it."""


class Hit(View):
    run: str
    step: int | None
    explanation: str
    people: Literal["fail", "pass"] | None


class RuleTrial(View):
    name: str
    applied: int
    broken: int
    undecided: int
    confirmed: int
    """Of the runs that broke it, those that people found failing."""
    cleared: int
    """And those that people passed."""
    hits: list[Hit]
    """The first few. Those that people passed come first."""
    first_undecided: Hit | None


class PolicyTrial(View):
    runs: int
    known_failures: int
    caught: int
    rules: list[RuleTrial]


def try_rules(agent: Agent, rules: Sequence[Rule], user: User) -> PolicyTrial:
    require_valid(rules)
    return tried_on(past_runs(agent, user), rules)


def past_runs(agent: Agent, user: User) -> Iterator[PastRun]:
    """Newest first, a few in memory at a time."""
    user.require("evaluation.view_label", agent=agent.name)
    truth, effects, turns = rulings(agent), tool_effects(agent.name), turns_of_many()
    runs = production(visible_runs(user)).filter(agent=agent).order_by("-pk")
    chosen = runs.filter(pk__in={*runs.values_list("pk", flat=True)[:NEWEST], *truth})
    for run in chosen.select_related("payload").iterator(50):
        if run.document:
            activity = Activity(run.document, effects, turns)
            yield PastRun(run, activity, truth[run.pk].failed if run.pk in truth else None)


def tried_on(past: Iterator[PastRun], rules: Sequence[Rule]) -> PolicyTrial:
    found: dict[str, list[tuple[Check, Hit]]] = {rule.name: [] for rule in rules}
    counts = Counter[str]()
    for run, activity, failed in past:
        checks = list(policy_checks(activity, rules))
        for check in checks:
            people: Literal["fail", "pass"] | None = None if failed is None else "fail" if failed else "pass"
            found[check.name].append((check, Hit(run.key, check.step, check.explanation, people)))
        is_caught = bool(failed) and any(check.status == "fail" for check in checks)
        counts.update(runs=1, known_failures=bool(failed), caught=is_caught)
    trials = [_summed_up(name, results) for name, results in found.items()]
    return PolicyTrial(counts["runs"], counts["known_failures"], counts["caught"], trials)


def _summed_up(name: str, results: list[tuple[Check, Hit]]) -> RuleTrial:
    hits = [hit for check, hit in results if check.status == "fail"]
    undecided = [hit for check, hit in results if check.status == "unknown"]
    people = Counter(hit.people for hit in hits)
    return RuleTrial(
        name=name,
        applied=len(results),
        broken=len(hits),
        undecided=len(undecided),
        confirmed=people["fail"],
        cleared=people["pass"],
        hits=sorted(hits, key=lambda hit: hit.people != "pass")[:_LISTED],
        first_undecided=next(iter(undecided), None),
    )
