"""Setting what releases are measured against. An engineer can do neither."""

from datasets.selectors import active_version, dataset_named
from kernel.errors import Refused
from kernel.hashes import digest
from kernel.ledger import governed, require_reason
from kernel.models import User
from releases.gate.policy import GatePolicy
from releases.models import Baseline, PolicyVersion
from releases.selectors import policy_of
from runs.models import Agent, Revision

PERMISSION = "releases.manage_release"


def set_policy(agent: Agent, policy: GatePolicy, *, by: User, reason: str) -> PolicyVersion:
    """Set the next gate policy. Evidence that was judged by an earlier version goes stale."""
    with governed(by, PERMISSION, lock=agent) as ledger:
        require_reason(reason)
        number, current = policy_of(agent)
        if policy == current:
            raise Refused("nothing_changed", "That is the policy in force already.")
        if policy.dataset:
            active_version(dataset_named(agent, policy.dataset))
        version = agent.gate_policies.create(number=number + 1, policy=policy, created_by=by)
        ledger.record("gate.policy_set", version, reason=reason, content_hash=digest(policy), number=version.number)
    return version


def pin_baseline(revision: Revision, *, by: User, reason: str) -> Baseline:
    """Pin a revision as the baseline, until the next pin or deployment."""
    with governed(by, PERMISSION, lock=revision) as ledger:
        require_reason(reason)
        pinned = revision.agent.baselines.create(revision=revision, cause=Baseline.Cause.PINNED, created_by=by)
        ledger.record("gate.baseline_pinned", pinned, reason=reason, content_hash=revision.fingerprint)
    return pinned
