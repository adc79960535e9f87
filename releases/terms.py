"""The terms of a comparison: its items, claims and policy, fixed before any trial runs."""

from collections import Counter
from collections.abc import Sequence
from typing import cast, get_args

from django.db.models import F

from contracts.contract import ItemRole
from datasets.models import Item
from investigations.diagnosis.selectors import consistency
from investigations.models import Candidate, Investigation, Origin
from releases.failures import confirmed_failures
from releases.gate.facts import Claim, ItemTrials
from releases.gate.policy import Aspect
from releases.guards import missing_guards
from releases.history import intermittent_items, regressed_items
from releases.models import Comparison, ReleaseCandidate, Remediation
from runs.models import Agent, Revision, ScenarioVersion


def gate_items(revision: Revision, items: Sequence[Item], blocks: Sequence[Comparison]) -> tuple[ItemTrials, ...]:
    agent = revision.agent
    resolved = set(agent.investigations.filter(state=Investigation.State.RESOLVED).values_list("pk", flat=True))
    withdrawn = set(agent.candidates.filter(state=Candidate.State.WITHDRAWN).values_list("pk", flat=True))
    erased = set(agent.frozen_items.filter(spec=None).values_list("pk", flat=True))
    shipped, outdated = _shipped_fixes(agent), _outdated_versions(agent)
    blocked_before, intermittent = regressed_items(blocks), intermittent_items(blocks, revision)
    failures = confirmed_failures(items)
    unguarded = missing_guards(agent, items, {key: each for key, each in failures.items() if key not in resolved})
    namesakes = Counter(item.label for item in items)

    def gate_item(item: Item) -> ItemTrials:
        # A withdrawn item stays in its version, but no longer speaks for its failure.
        failure = None if item.candidate_id in withdrawn else item.investigation_id
        own = failure if item.origin == Origin.FAILURE else None
        return ItemTrials(
            key=item_key(item),
            title=item.label if namesakes[item.label] == 1 else f"{item.label} [{item_key(item)}]",
            role=cast(ItemRole, item.role),
            digest=item.frozen.digest,
            kind=item.frozen.kind,
            case=failure,
            standing="resolved" if failure in resolved else "unresolved" if failure else None,
            shipped=item.investigation_id in shipped,
            critical=item.critical,
            exempt="capability" if item.capability else "quarantined" if item.quarantined else None,
            erased=item.frozen_id in erased,
            outdated=item.scenario_version_id in outdated,
            sampled=item.origin == Origin.SAMPLED,
            failure=failures[own] if own else (),
            missing_guard=unguarded.get(own) if own else None,
            blocked_before=item_key(item) in blocked_before,
            intermittent=item_key(item) in intermittent,
        )

    return tuple(map(gate_item, items))


def _shipped_fixes(agent: Agent) -> set[int]:
    deployed = agent.remediations.filter(
        carriers__state=ReleaseCandidate.State.READY,
        carriers__production_release=ReleaseCandidate.Production.DEPLOYED,
        investigation__state__in=[Investigation.State.CONFIRMED, Investigation.State.RESOLVED],
    )
    return set(deployed.values_list("investigation", flat=True))


def _outdated_versions(agent: Agent) -> set[int]:
    """A new owner or goal makes a new scenario version too, and changes nothing that a trial is judged by."""
    earlier = ScenarioVersion.objects.filter(scenario__agent=agent).exclude(scenario__current=F("pk"))
    truths = earlier.values_list("pk", "truth", "scenario__current__truth")
    return {version for version, then, now in truths if then.expect != now.expect}


def item_key(item: Item) -> str:
    """An item's key in evidence. An author chooses a key, so that of a held-out item could give it away."""
    return f"held-out:{item.candidate_id}" if item.held_out else item.key


def claim_of(remediation: Remediation) -> Claim:
    diagnosis = consistency(remediation.investigation).status
    return Claim(remediation.investigation_id, remediation.pk, remediation.trials, diagnosis)


def declared_by_revisions(baseline: Revision | None, revision: Revision) -> set[Aspect]:
    """The aspects that may differ: with new code all of them, and else what each changed setting is named after."""
    if baseline is None:
        return set()
    if baseline.source.tree != revision.source.tree:
        return set(get_args(Aspect))
    before, after = baseline.source.config, revision.source.config
    return {_aspect_of(name.lower()) for name in before | after if before.get(name) != after.get(name)}


def _aspect_of(setting: str) -> Aspect:
    if any(word in setting for word in ("temperature", "top_p", "top_k")):
        return "sampling"
    return "model" if "model" in setting else "prompt"
