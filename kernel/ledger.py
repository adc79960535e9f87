"""The hash-chained ledger, which is the audit trail, the timeline and the outbox of events, and the way to write it.

A governance action is one `governed` block: permission, lock, change and ledger entry in one transaction. Actions take
turns, so each sees what the last one did. Slow work (a model call, a replay, a checkout) belongs outside them.
"""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC
from typing import Annotated, Any, TypeAlias

from django.db import models, transaction
from django.utils import timezone
from django_fsm.exceptions import InvalidTransition
from msgspec import Meta

from kernel.documents import Document, Json, plain
from kernel.errors import Invalid, Refused
from kernel.hashes import digest
from kernel.immutability import ERASED
from kernel.locks import advisory
from kernel.models import LedgerEntry, QueuedEntry, User
from kernel.redaction import redact_text

REASONS_ERASED = "ledger.reason.erased"
"""The event that names the entries whose reasons an erasure took."""

_LOCK = 0x7265736F6C7665  # any number that no other user of the database takes
Reason: TypeAlias = Annotated[str, Meta(max_length=10_000)]

SYSTEM = "resolveai"
"""The ledger's name for what the product does by itself."""


class Head(Document):
    """The newest entry, which vouches for all before it."""

    sequence: int
    hash: str


GENESIS = Head(0, "0" * 64)


class Ledger:
    """Appends entries for one actor, inside the transaction of `governed` or `automatic`."""

    def __init__(self, actor: str) -> None:
        self.actor = actor

    def record(
        self, event: str, subject: models.Model, *, reason: str = "", content_hash: str = "", **details: Json
    ) -> LedgerEntry:
        """`details` go out in webhooks and can never be erased: ids, states and hashes only."""
        entry = self._entry(event, subject, redact_text(reason), content_hash, details)
        _append([entry])
        return entry

    def record_each(self, event: str, subjects: Iterable[tuple[models.Model, str]], *, reason: str = "") -> None:
        """One entry for each subject and its content hash, in one query."""
        reason = redact_text(reason)
        _append([self._entry(event, subject, reason, content_hash, {}) for subject, content_hash in subjects])

    def _entry(self, event: str, subject: models.Model, reason: str, content_hash: str, details: Json) -> LedgerEntry:
        facts = _facts(event, subject, content_hash)
        entry = LedgerEntry(actor=self.actor, reason=reason, details=plain(details), **facts)
        if reason:
            entry.reason_salt = secrets.token_hex(16)
            entry.reason_hash = _reason_hash(entry)
        return entry


def record_without_waiting(event: str, subjects: Iterable[tuple[models.Model, str]]) -> None:
    """As the product itself, inside a transaction. If it is somebody else's turn, the entries are queued."""
    if advisory("pg_try_advisory_xact_lock", _LOCK):
        Ledger(SYSTEM).record_each(event, subjects)
    else:
        QueuedEntry.objects.bulk_create(QueuedEntry(**_facts(event, *each)) for each in subjects)


def append_queued() -> None:
    """For queued entries that no later one has brought into the chain."""
    if QueuedEntry.objects.exists():
        with automatic():
            _append([])


def _append(entries: list[LedgerEntry]) -> None:
    """Queued entries go first. They are read now, so that whatever this action has seen is in the chain before it."""
    # Every action asks, and this is several times cheaper than building the query.
    if queued := list(QueuedEntry.objects.raw("SELECT * FROM kernel_queuedentry ORDER BY id")):
        QueuedEntry.objects.filter(pk__in=[each.pk for each in queued]).delete()
    entries = [*(each.entry(SYSTEM) for each in queued), *entries]
    last = head()
    for entry in entries:
        entry.sequence, entry.previous_hash = last.sequence + 1, last.hash
        entry.hash = entry_hash(entry)
        last = Head(entry.sequence, entry.hash)
    LedgerEntry.objects.bulk_create(entries)


def _facts(event: str, subject: models.Model, content_hash: str) -> dict[str, Any]:
    names = {"agent": agent_of(subject) or "", "subject": reference(subject)}
    return {"at": timezone.now(), "event": event, "content_hash": content_hash, **names}


def take_turn() -> None:
    """Wait until no other transaction can append."""
    advisory("pg_advisory_xact_lock", _LOCK)


def reference(subject: models.Model) -> str:
    return f"{subject._meta.label_lower}:{subject.pk}"


def agent_of(subject: models.Model | None) -> str | None:
    """The name of the agent that a row belongs to, through its `agent` field or property."""
    agent = getattr(subject, "agent", None)
    return str(agent) if agent else None


def head() -> Head:
    newest = LedgerEntry.objects.order_by("-sequence").values_list("sequence", "hash").first()
    return Head(*newest) if newest else GENESIS


def timeline(subjects: Iterable[models.Model]) -> models.QuerySet[LedgerEntry]:
    return LedgerEntry.objects.filter(subject__in=[reference(each) for each in subjects]).order_by("sequence")


def entry_hash(entry: LedgerEntry) -> str:
    reason = "reason_hash" if _has_erasable_reason(entry) else "reason"
    names = ("sequence", "actor", "event", "agent", "subject", reason, "content_hash", "details")
    at = entry.at.astimezone(UTC).isoformat(timespec="microseconds")
    return digest({name: getattr(entry, name) for name in names} | {"at": at, "previous": entry.previous_hash})


def _has_erasable_reason(entry: LedgerEntry) -> bool:
    """An entry of release 0.1.0 has not, and in a backup of that release its table lacks the column."""
    return bool(getattr(entry, "reason_hash", ""))


def _reason_hash(entry: LedgerEntry) -> str:
    return digest([entry.reason_salt, entry.reason])


def verify(known: Head = GENESIS, model: type[Any] = LedgerEntry) -> Head:
    """Check the whole chain and return its head. Only a head kept elsewhere can show a cut-off end.

    `model` is for a table that is not yet migrated.
    """
    last, missing_reasons = GENESIS, set()
    for entry in _in_order(model):
        if entry.sequence != last.sequence + 1:
            raise Refused("ledger_broken", f"Ledger entry {last.sequence + 1} is missing.")
        if entry.previous_hash != last.hash or entry.hash != entry_hash(entry):
            raise Refused("ledger_broken", f"Ledger entry {entry.sequence} was changed.")
        if _has_erasable_reason(entry) and entry.reason_hash != _reason_hash(entry):
            if (entry.reason, entry.reason_salt) != (ERASED, None):
                raise Refused("ledger_broken", f"Ledger entry {entry.sequence} was changed.")
            missing_reasons.add(entry.sequence)
        if entry.event == REASONS_ERASED:
            missing_reasons.difference_update(entry.details["entries"])
        last = Head(entry.sequence, entry.hash)
        if last.sequence == known.sequence and last != known:
            raise Refused("ledger_broken", f"The ledger was rewritten at or before entry {known.sequence}.")
    if last.sequence < known.sequence:
        raise Refused("ledger_broken", f"The ledger ends at entry {last.sequence}, but it had {known.sequence}.")
    if missing_reasons:
        raise Refused("ledger_broken", f"Ledger entry {min(missing_reasons)} was changed: no erasure took its reason.")
    return last


def _in_order(model: type[Any]) -> Iterator[LedgerEntry]:
    sequence = 0
    try:
        for entry in model.objects.order_by("sequence").iterator():
            sequence = entry.sequence
            yield entry
    except ValueError:  # its details no longer decode
        raise Refused("ledger_broken", f"Ledger entry {sequence + 1} was changed.") from None


def governed(
    by: User, permission: str, *, lock: models.Model | None = None, agent: str | None = None
) -> AbstractContextManager[Ledger]:
    """Act as `by`. `lock` is read again once it is our turn; it or `agent` must be within the user's reach."""
    by.require(permission, agent=agent or agent_of(lock))
    return _action(by.get_username(), lock)


def automatic(*, lock: models.Model | None = None) -> AbstractContextManager[Ledger]:
    """Act as the product itself: a task that finishes, a rule that fires."""
    return _action(SYSTEM, lock)


def require_reason(reason: str, field: str = "reason") -> None:
    if not reason.strip():
        raise Invalid("reason_required", f"`{field}` is empty. Say why, for whoever reads this later.")


@contextmanager
def _action(actor: str, lock: models.Model | None) -> Iterator[Ledger]:
    with transaction.atomic():
        take_turn()
        if lock is not None:
            lock.refresh_from_db()
        try:
            yield Ledger(actor)
        except InvalidTransition as error:
            raise _illegal(error) from None


def _illegal(error: InvalidTransition) -> Refused:
    row: Any = error.object
    message = f"This {row._meta.verbose_name} is `{row.state}`, a state that does not allow `{error.method.__name__}`."
    return Refused("illegal_transition", message)
