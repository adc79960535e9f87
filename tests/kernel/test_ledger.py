import pytest
from django.utils import timezone

from kernel import ledger
from kernel.errors import Forbidden, Refused
from kernel.ledger import governed
from kernel.models import LedgerEntry, QueuedEntry
from tests.triggers import drop_triggers


@pytest.fixture
def head(operator):
    with governed(operator, "kernel.add_user") as entries:
        entries.record("first", operator, reason="a\0b", count=2**70)
        entries.record_each("next", [(operator, "hash")] * 3)
    return ledger.head()


def test_an_untouched_chain_verifies(head):
    assert ledger.verify(head) == head
    assert head.sequence == 4


def test_a_queued_entry_goes_before_the_next_even_if_it_came_during_that_turn(head, operator):
    with governed(operator, "kernel.add_user") as entries:
        queued = QueuedEntry.objects.create(at=timezone.now(), event="queued", subject="x:1", content_hash="hash")
        entries.record("later", operator)
    ledger.append_queued()
    first, second = LedgerEntry.objects.filter(sequence__gt=head.sequence).order_by("sequence")
    assert (first.event, first.actor, first.at, first.content_hash) == ("queued", ledger.SYSTEM, queued.at, "hash")
    assert (second.event, ledger.verify(head).sequence) == ("later", second.sequence)


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda rows: rows.filter(sequence=2).update(actor="someone"), "entry 2 was changed"),
        (lambda rows: rows.filter(sequence=1).update(reason="Another"), "entry 1 was changed"),
        (lambda rows: rows.filter(sequence=1).update(reason="[erased]", reason_salt=None), "no erasure took"),
        (lambda rows: rows.filter(sequence=2).delete(), "entry 2 is missing"),
        (lambda rows: rows.filter(sequence=4).delete(), "ends at entry 3"),
    ],
)
def test_tampering_is_found(head, tamper, message):
    drop_triggers()
    tamper(LedgerEntry.objects)
    with pytest.raises(Refused, match=message):
        ledger.verify(head)


def test_a_chain_that_was_hashed_again_differs_from_a_head_kept_elsewhere(head):
    drop_triggers()
    last = LedgerEntry.objects.get(sequence=4)
    last.actor = "someone"
    last.hash = ledger.entry_hash(last)
    last.save()
    ledger.verify()
    with pytest.raises(Refused, match="rewritten"):
        ledger.verify(head)


def test_an_action_that_fails_leaves_no_entry(operator):
    def fail():
        with governed(operator, "kernel.add_user") as entries:
            entries.record("half", operator)
            raise Refused("no", "No.")

    with pytest.raises(Refused):
        fail()
    assert ledger.head() == ledger.GENESIS


def test_an_action_needs_its_permission_and_its_agent(member):
    with pytest.raises(Forbidden, match=r"runs\.apply_scenario\. This needs the role qa_owner"):
        governed(member("engineer"), "runs.apply_scenario")
    with pytest.raises(Forbidden, match="billing"):
        governed(member("qa_owner", agents=["support"]), "runs.apply_scenario", agent="billing")
