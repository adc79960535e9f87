"""Reading what a reply changed, and accepting it."""

import json

import pytest
from django.test import Client
from msgspec.structs import replace

from contracts.contract import Contract, Reply
from datasets.models import Item
from datasets.services.item_changes import ItemChange, revise_items
from datasets.services.samples import add_runs
from investigations.models import ItemRole
from investigations.services.candidates import approve_candidates
from kernel.console.responses import url_of
from kernel.documents import dumps
from kernel.errors import Refused
from releases.changed_replies import ChangedReply
from releases.gate.facts import GateTrial, ItemTrials
from releases.services.acceptances import accept_replies, accepting_contract
from releases.summaries import show_release
from runs.services.erasure import Erasure, erase
from tests.console.pages import Visitor
from tests.releases.test_commands import run as command
from tests.releases.workshop import blocking
from tests.replay.items import read, run, write
from tests.support import good_run

OLD, NEW = "You can cancel. It costs $20.", "You can cancel. It costs $200."


def say(shop, reply, fix="right"):
    shop.edit(fix)
    file = shop.folder / "now/agent.py"
    file.write_text(file.read_text().replace("We are on it.", reply))


def gate(shop, reply, fix="right"):
    say(shop, reply, fix)
    return shop.gate()


def ship(shop, release):
    assert blocking(release) == {}
    shop.report(release, "approval", "deployment")


def add_guard(shop):
    outcome = {"code": "waiting_on_ticket", "reply": OLD}
    [good] = shop.desk.record(good_run("good", "B-2002", outcome=outcome, scenario=None))
    [guard] = approve_candidates(add_runs(shop.agent, [good], by=shop.desk.qa, role=ItemRole.GUARD), by=shop.desk.qa)
    shop.desk.publish()
    return guard.key


def test_a_new_fee_is_blocked_read_accepted_and_then_held_to(shop):
    guard = add_guard(shop)
    fix = gate(shop, OLD)  # Its item only forbids a call, so nothing checks what it says.
    assert [(each.new, each.only_its_reply) for each in show_release(fix, shop.engineer).replies] == [(OLD, False)]
    ship(shop, fix)
    say(shop, NEW)
    told = command("gate", "--agent=support", expect=1)
    release = shop.agent.releases.latest("pk")
    assert blocking(release).keys() >= {"figures", "guards"}
    assert all("dataset accept" in each.next_step for each in release.verdict.blocking if each.name != "suite")
    assert told.count("says 200 in place of 20") == told.count(OLD) == told.count(NEW) == 2
    assert f"resolveai dataset accept {release.pk} " in told
    assert "$20" not in dumps(release.evidence.package.record)
    assert "“Where is my refund for B-2002?”" in Visitor(Client(), shop.desk.qa).client.get(url_of(release)).text

    assert OLD in command("dataset", "accept", release.pk, "--reason=It went up.", "--dry-run")
    accepted = json.loads(command("dataset", "accept", release.pk, "--reason=It went up.", "--json"))
    assert {each["key"]: each["new"] for each in accepted["accepted"]} == {guard: NEW, f"case-{shop.case.pk}": NEW}
    with pytest.raises(Refused, match="changed or retired since"):
        accept_replies(release, by=shop.desk.qa, reason="Again.")
    assert "earlier_fixes" in blocking(gate(shop, "You can cancel. It costs $2000."))
    ship(shop, gate(shop, NEW))
    assert blocking(gate(shop, OLD)).keys() >= {"guards", "earlier_fixes"}


def test_only_those_who_may_read_an_item_see_its_replies_and_only_a_qa_owner_accepts(shop, api):
    shop.add_variants()
    ship(shop, gate(shop, OLD))
    release = gate(shop, "You can cancel. <b>It costs $200.</b>")
    at, qa = f"/api/v1/releases/{release.pk}/", Visitor(Client(), shop.desk.qa)
    [hidden] = [each.key for each in release.verdict.items if each.role == "held_out"]
    shown = [each.key for each in show_release(release, shop.desk.qa).replies]
    assert sorted([*shown, hidden]) == sorted(each.key for each in release.verdict.items)
    assert api("integration").get(at).json()["replies"] == []
    assert api("engineer").post(f"{at}accept-replies/", {"reason": "Mine."}).status_code == 403
    refused = api("qa_owner").post(f"{at}accept-replies/", {"reason": "Right.", "items": [hidden]})
    assert (refused.status_code, "held out" in refused.json()["detail"]) == (409, True)

    page = qa.client.get(url_of(release)).text
    assert ("&lt;b&gt;It costs $200" in page, url_of(release, "accept") in page) == (True, True)
    qa.act(url_of(release, "accept"), items=[shown[0], hidden], reason="It went up.")
    items = Item.objects.filter(versions__state="active")
    assert {item.role for item in items if item.frozen.spec.contract.reply.like} == {"original", "held_out"}

    erase(Erasure(reason="Asked for.", runs=(shop.case.run.key,)), by=shop.desk.qa)
    assert show_release(release, shop.desk.qa).replies == []


def test_a_write_or_a_stated_fact_is_never_accepted(shop):
    add_guard(shop)
    revise_items(Item.objects.all(), ItemChange(contract={"reply_facts": ["cancel"]}), by=shop.desk.qa, reason="Key.")
    shop.desk.publish()
    ship(shop, gate(shop, OLD))
    for reply, fix in ((NEW, "buggy"), ("It costs $200.", "right")):
        with pytest.raises(Refused, match="not stopped only over"):
            accept_replies(gate(shop, reply, fix), by=shop.desk.qa, reason="It went up.")


def accepting(before, now, notes=(None, None), **traits):
    """The next `reply` of an item whose new replies are all marked."""

    def runs(replies, note):
        steps = [read("look_up", {"card": "4417"}), *([write(summary=note)] if note else [])]
        return [run(*steps, input="My parcel has medicine.", outcome={"reply": each}) for each in replies]

    marked = tuple(GateTrial("pass", id=n, other_figure=True) for n in range(len(now)))
    item = replace(ItemTrials("a", "a", role="guard", candidate=marked), **traits)
    sides = runs(before, notes[0]), dict(enumerate(runs(now, notes[1])))
    return accepting_contract(ChangedReply(item, Contract(), "", {"figures"}, *sides), {}).reply


def test_the_typical_reply_is_taken_with_what_others_often_add_but_not_what_one_makes_up():
    often, once = f"{NEW} It takes 14 days.", f"{NEW} You get $75 back."
    assert accepting([OLD], [once, often, NEW, NEW, often, NEW]) == Reply(NEW, ("20", "14"))


def test_an_old_figure_may_still_be_stated_so_that_the_baseline_passes():
    assert accepting([OLD], ["You can cancel."]).may_state == ("20",)
    assert accepting([OLD], [NEW]).may_state == ("20",)


@pytest.mark.parametrize(
    ("now", "notes"),
    [
        ([""], (None, None)),
        (["It costs $200.", "It costs $300.", "It costs $400."], (None, None)),
        ([OLD], ("A parcel with medicine is late", "They need some help")),
    ],
)
def test_silence_replies_that_disagree_and_an_emptied_write_are_refused(now, notes):
    with pytest.raises(Refused):
        accepting([OLD], now, notes)
