from datetime import timedelta

import pytest
from django.utils import timezone

from datasets.models import Dataset
from datasets.selectors import concerns, items_of
from datasets.services.item_changes import ItemChange, Quarantine, retire_items, revise_items
from datasets.services.proposals import propose_variants_and_guards
from datasets.summaries import summarize_diff
from investigations.models import Candidate
from investigations.services.candidates import approve_candidates
from investigations.services.reviews import Decision, review
from kernel.errors import Invalid, Refused
from runs.services.scenarios import apply_scenarios
from tests.replay.items import assistant, user
from tests.support import bad_run, truth


@pytest.fixture
def version(desk):
    desk.confirmed("one")
    desk.confirmed("two", "B-2")
    return desk.publish()


def test_a_changed_business_rule_reaches_many_items_in_one_version(desk, version):
    apply_scenarios([truth(outcome="escalated")], by=desk.qa)
    assert list(concerns(version).values()) == [["stale"], ["stale"]]
    revise_items(items_of(version), ItemChange(follow_scenario=True), by=desk.qa, reason="New policy.")
    revised = desk.publish()
    changes = [each.changes["contract.outcome"] for each in summarize_diff(version, revised, desk.qa).revised]
    assert changes == [("waiting_on_ticket", "escalated")] * 2
    assert list(concerns(revised).values()) == [[], []]
    assert {item.frozen.spec.contract.outcome for item in items_of(version)} == {"waiting_on_ticket"}


def test_changes_add_up_until_they_are_published(desk, version):
    first = items_of(version)[:1]
    revise_items(first, ItemChange(add_tags=("pr",)), by=desk.qa, reason="Quick.")
    revise_items(first, ItemChange(capability=True), by=desk.qa, reason="Hard.")
    [tagged] = items_of(desk.publish(), tag="pr")
    assert tagged.capability


def test_one_item_that_cannot_change_stops_them_all(desk, version):
    items = items_of(version)
    retire_items(items[1:], by=desk.qa, reason="Obsolete.")
    with pytest.raises(Refused, match="already retired"):
        revise_items(items, ItemChange(critical=True), by=desk.qa, reason="Money.")
    assert not Candidate.objects.filter(state="approved").exists()


def test_retiring_drops_a_revision_that_was_waiting(desk, version):
    first, second = items_of(version)
    revise_items([first], ItemChange(critical=True), by=desk.qa, reason="Money.")
    retire_items([first], by=desk.qa, reason="Obsolete.")
    assert items_of(desk.publish()) == [second]


def test_a_quarantine_has_an_owner_and_ends(desk, version):
    def quarantine(days):
        change = ItemChange(quarantine=Quarantine("payments", timezone.now() + timedelta(days=days)))
        return revise_items(items_of(version)[:1], change, by=desk.qa, reason="Flaky.")[0]

    assert quarantine(7).quarantined
    with pytest.raises(Invalid, match="has passed"):
        quarantine(-1)


def follow_scenario(desk, **expect):
    version = desk.publish()
    apply_scenarios([truth(**expect)], by=desk.qa)
    revise_items(items_of(version), ItemChange(follow_scenario=True), by=desk.qa, reason="New policy.")
    return [item.frozen.spec for item in items_of(desk.publish())]


def test_a_variant_follows_its_scenario_under_its_own_identifiers(desk):
    approve_candidates(propose_variants_and_guards(desk.confirmed(order="A-1003"), by=desk.qa), by=desk.qa)
    specs = follow_scenario(desk, actions=[{"name": "list_tickets", "arguments": {"order": "A-1003"}}])
    asked = [spec.contract.actions[0].arguments for spec in specs]
    assert asked == [spec.recordings[0].arguments for spec in specs]
    assert len({each["order"] for each in asked}) == 3


def test_one_turn_follows_only_its_share_of_the_scenario(desk):
    look_up, duplicate = bad_run()["steps"]
    steps = [user("Hello"), look_up, user("Well?"), duplicate, user("And?"), assistant("That is all.")]
    review(desk.failure(steps=steps), Decision("regression_candidate"), by=desk.qa)
    [spec] = follow_scenario(desk, outcome="escalated")
    assert (spec.turn, spec.contract.actions, spec.contract.outcome) == (1, (), None)
    assert list(concerns(Dataset.objects.get().active).values()) == [[]]
