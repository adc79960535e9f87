"""What releases are measured against, and the keys that sign their evidence. An engineer can change neither.

Private halves of keys stay in the data folder, and never enter the database.
"""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from datasets.selectors import active_version, dataset_named
from kernel.errors import Refused
from kernel.hashes import digest
from kernel.home import secret
from kernel.ledger import Ledger, automatic, governed, require_reason
from kernel.models import User
from releases.evidence.dsse import key_id, public_pem
from releases.gate.policy import GatePolicy
from releases.models import Baseline, PolicyVersion, SigningKey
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


def current_key() -> SigningKey:
    """The key that signs, which is made on first use."""
    with automatic() as ledger:
        return SigningKey.objects.order_by("pk").last() or _add_key(ledger, "")


def rotate_key(*, by: User, reason: str = "") -> SigningKey:
    with governed(by, "releases.add_signingkey") as ledger:
        return _add_key(ledger, reason)


def private_half(key: SigningKey) -> Ed25519PrivateKey:
    private = _private(SigningKey.objects.filter(pk__lte=key.pk).count())
    if key_id(private.public_key()) != key.key_id:
        raise Refused(
            "signing_key_missing",
            f"This data folder does not hold the signing key {key}. Share or restore its `keys` folder, "
            "or run `resolveai release key --rotate`.",
        )
    return private


def _add_key(ledger: Ledger, reason: str) -> SigningKey:
    public = _private(SigningKey.objects.count() + 1).public_key()
    key = SigningKey.objects.create(key_id=key_id(public), public_pem=public_pem(public))
    ledger.record("signing_key.added", key, reason=reason, content_hash=key.key_id)
    return key


def _private(number: int) -> Ed25519PrivateKey:
    seed = secret(f"evidence-{number}", lambda: Ed25519PrivateKey.generate().private_bytes_raw().hex())
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(seed))
