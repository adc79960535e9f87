"""The keys that sign evidence. Private halves stay in the data folder, and never enter the database."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from kernel.errors import Refused
from kernel.home import secret
from kernel.ledger import Ledger, automatic, governed
from kernel.models import User
from releases.evidence.dsse import key_id, public_pem
from releases.models import SigningKey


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
