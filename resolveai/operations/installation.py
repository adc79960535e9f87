"""Every process on one database must share one data folder, or each would redact and sign with keys of its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import ReadWriteLock, Timeout

from kernel.errors import Refused
from kernel.home import home, secret
from kernel.ledger import governed
from kernel.models import User
from resolveai.operations.models import Installation
from runs.search import index


def require_own_keys() -> None:
    """Refuse another database's data folder. Its keys would match no customer and no placeholder."""
    own = secret("installation")
    if Installation.objects.get_or_create(pk=1, defaults={"folder_id": own})[0].folder_id != own:
        raise Refused(
            "wrong_keys",
            f"{home()} does not hold the keys of this database. Give every process the same RESOLVEAI_HOME. "
            "If the old keys are lost for good, run `resolveai doctor --adopt-keys`.",
        )


@contextmanager
def holding_keys(*, to_replace: bool = False) -> Iterator[None]:
    """Keep a restore from replacing the keys while a server or worker runs, since those read them once."""
    lock = ReadWriteLock(home() / "keys.lock", blocking=False)
    with ExitStack() as held:
        try:
            held.enter_context(lock.write_lock() if to_replace else lock.read_lock())
        except Timeout:
            other = "A server or worker is" if to_replace else "A restore is"
            raise Refused("keys_in_use", f"{other} running on {home()}. Try again once it has ended.") from None
        yield


def adopt_keys(*, by: User) -> None:
    with governed(by, "operations.adopt_keys") as ledger:
        row, _ = Installation.objects.update_or_create(pk=1, defaults={"folder_id": secret("installation")})
        index.forget()
        ledger.record("installation.keys_adopted", row)
