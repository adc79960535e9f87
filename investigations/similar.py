"""From a confirmed failure to the rule that would have caught it, and the past runs that break that rule."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from contracts.activity import Activity, Call, name_words
from contracts.policy.checks import policy_checks
from contracts.policy.suggestions import suggestions
from contracts.rules import Rule
from evaluation.rule_trials import PastRun, RuleTrial, past_runs, tried_on
from investigations.drafts import content_of
from investigations.findings import current_findings
from investigations.models import Investigation
from kernel.errors import Refused
from kernel.models import User
from runs.selectors import tool_effects
from runs.turns import stored_turns

_OFFERED = 3
_USUAL = 0.75


class Offer(NamedTuple):
    rule: Rule
    trial: RuleTrial


def offered_rules(investigation: Investigation, user: User) -> list[Offer]:
    """The best first. If the run breaks a rule that the agent has, that one."""
    review, agent = investigation.own_review, investigation.agent
    if investigation.state not in (Investigation.State.CONFIRMED, Investigation.State.RESOLVED):
        raise Refused("not_confirmed", "Confirm this investigation first.")
    activity = Activity(content_of(investigation.run), tool_effects(agent.name), stored_turns)
    rules = _broken(activity, agent.rules.policy)
    if not rules:
        call = _wrong_call(activity, investigation, review.divergence_step if review else None)
        usual = _usual_lookups(call, past_runs(agent, user))
        rules = _broken(activity, suggestions(activity, call, usual, f"Investigation {investigation.pk}"))
    trials = tried_on(past_runs(agent, user), rules).rules
    reason = set(name_words(f"{investigation.flag_reason} {review.reason if review else ''}"))
    offers = sorted(map(Offer, rules, trials), key=lambda offer: _rank(offer, reason))
    best = [offers[0], *(each for each in offers[1:_OFFERED] if not _rank(each, reason)[0])]
    return [_named(each, investigation, rank) for rank, each in enumerate(best, 1)]


def _rank(offer: Offer, reason: set[str]) -> tuple[bool, int, int]:
    """Last come those that people ruled against, or that most use of the tool breaks. Equals keep their order.

    Of the rest, the words of the reviewer's reason decide, and then how few good runs it would fail.
    """
    rule, trial = offer
    is_too_wide = trial.cleared >= trial.confirmed or 2 * (trial.broken - trial.confirmed) > trial.applied
    named = reason.intersection(name_words(rule.require)) - set(name_words(" ".join(rule.tools)))
    return is_too_wide, -len(named), trial.cleared


def _broken(activity: Activity, rules: Iterable[Rule]) -> list[Rule]:
    return [rule for rule in rules if any(check.status == "fail" for check in policy_checks(activity, [rule]))]


def _wrong_call(activity: Activity, investigation: Investigation, reviewed_step: int | None) -> Call:
    """The call that the reviewer named or a check blamed, or else the first write from the divergence on."""
    findings = current_findings(investigation)
    calls = {call.position: call for call in activity.calls if call.step.error is None}
    start = findings.first_divergence.step if findings.first_divergence else 0
    writes = [call.position for call in calls.values() if call.writes]
    steps = [reviewed_step, *(check.step for check in findings.failed), *(at for at in writes if at >= start), *writes]
    if (wrong := next((calls[step] for step in steps if step in calls), None)) is None:
        raise Refused("no_wrong_call", "No tool call of this run went wrong. Write a rule about its reply by hand.")
    return wrong


def _usual_lookups(wrong: Call, past: Iterable[PastRun]) -> list[Call]:
    """One example of each read that comes before this tool in most runs that are not known to have failed."""
    runs, counts, examples = 0, Counter[str](), dict[str, Call]()
    for _, activity, failed in past:
        first = next((call.position for call in activity.calls if call.name == wrong.name), None)
        if first is not None and not failed:
            reads = (call for call in activity.calls if activity.effect(call.step) == "read")
            before = {call.name: call for call in reads if call.position < first}
            runs, examples = runs + 1, before | examples
            counts.update(before.keys())
    return [examples[name] for name, count in counts.most_common() if count >= _USUAL * runs]


def _named(offer: Offer, investigation: Investigation, rank: int) -> Offer:
    if offer.rule in investigation.agent.rules.policy:
        return offer
    name = f"investigation-{investigation.pk}" + (f"-{rank}" if rank > 1 else "")
    return Offer(replace(offer.rule, name=name), replace(offer.trial, name=name))
