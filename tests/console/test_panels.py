"""A page shows what its reader needs for the next step."""

import pytest
from msgspec.structs import replace

from datasets.services.item_changes import retire_items
from datasets.services.versions import publish_dataset
from kernel.console.responses import list_url, url_of
from releases.gate.policy import GatePolicy
from releases.services.releases import create_release, evaluate_release
from releases.webhooks.models import Delivery
from releases.webhooks.services import add_webhook
from replay.runner.transcript import NearRecording
from replay.sources.revisions import resolve_revision
from runs.models import Run
from runs.services.scenarios import apply_scenarios
from tests.support import bad_run, truth


def test_the_form_for_a_miss_shows_what_the_nearest_recording_answered(qa, world):
    near = NearRecording({"order": "A-1002"}, {"status": "lost_in_the_post"}, ("order",))
    world.missed.misses = (replace(world.missed.misses[0], nearest=(near,)),)
    world.missed.save()
    assert "lost_in_the_post" in qa.open(url_of(world.missed, "fill")).text


def test_a_webhooks_full_log_holds_no_other_webhooks_deliveries(visit, world, operator):
    other = Delivery.objects.create(webhook=add_webhook(f"{world.address}/other", by=operator), entry_id=1)
    visitor = visit("admin")
    [log] = [link for link in visitor.open(url_of(world.webhook)).links if "/delivery/?" in link]
    links = visitor.open(log).links
    assert (url_of(world.delivery) in links, url_of(other) in links) == (True, False)


def test_a_blocked_release_leads_to_a_trial_that_failed(visit, example, operator):
    revision = resolve_revision(example.agent, by=operator, name="over-eager-fix")
    release = evaluate_release(create_release(revision, by=operator), by=operator)
    trials = release.comparison.trials.filter(revision=revision, item=example.items.get(role="guard").frozen)
    assert url_of(trials.filter(verdict="fail").earliest("pk")) in visit("engineer").open(url_of(release)).links


def test_a_retirement_is_listed_before_it_is_published_and_then_nothing_is_left_to_publish(qa, desk):
    desk.confirmed("first"), desk.confirmed("second", "A-2")
    version = desk.publish()
    dataset, publishing = version.dataset, url_of(version.dataset, "publish")
    assert publishing not in qa.open(url_of(dataset)).links
    retire_items([version.items.first()], by=qa.user, reason="Out of date.")
    assert publishing in qa.open(url_of(dataset)).links
    assert "Retired" in qa.open(publishing).text
    publish_dataset(dataset, by=qa.user)
    assert "Withdrawn" not in qa.open(url_of(dataset)).text


def test_a_wrong_list_is_shown_whole_beside_the_expected_one_and_its_check_once(qa, desk):
    wanted, given = ([{"note": "x" * 200, "amount": amount} for amount in (100, last)] for last in (250, 275))
    apply_scenarios([truth(actions=[{"name": "pay", "arguments": {"parts": wanted}}])], by=qa.user)
    [run] = desk.record(bad_run("paid", steps=[{"name": "pay", "input": {"parts": given}, "output": "ok"}]))
    conversation = qa.open(url_of(run)).text.partition("First divergence.")[2].partition("Checks")[0]
    assert '"amount": 250' in conversation.partition("Actual")[0]
    assert '"amount": 275' in conversation.partition("Actual")[2]
    assert conversation.count("was called with") == 1


def test_a_search_that_a_filter_hides_offers_to_search_without_it(qa, desk):
    case = desk.confirmed()
    page = qa.open(list_url(type(case), q=f"#{case.pk}"))
    [wider] = [link for link in page.links if "state=&" in link]
    assert url_of(case) in [link.partition("?")[0] for link in qa.open(wider).links]


@pytest.mark.parametrize(("query", "listed"), [({}, ["real"]), ({"origin": ""}, ["real", "again"])])
def test_replays_do_not_crowd_out_real_runs(query, listed, qa, desk):
    runs = desk.record(bad_run("real"), bad_run("again", source={"format": "replay"}))
    links = qa.open(list_url(Run, **query)).links
    assert [run.key for run in runs if url_of(run) in links] == listed


def test_the_policy_form_shows_every_setting(visit, desk):
    page = visit("release_manager").open(url_of(desk.failure().agent, "policy"))
    assert {attributes.get("name") for _tag, attributes in page.tags} >= set(GatePolicy.__struct_fields__)


def test_the_list_of_runs_shows_the_first_words_of_all_but_large_and_erased_ones(qa, desk):
    look = bad_run()["steps"][0]
    shapes = {"short": [look], "long": [look] * 201, "erased": [look]}
    *_, erased = desk.record(
        *(
            bad_run(f"r{n}", input={"message": f"I am {key}"}, steps=steps)
            for n, (key, steps) in enumerate(shapes.items())
        )
    )
    qa.act(url_of(erased, "erase"), reason="Asked to.")
    text = qa.open(list_url(Run)).text
    assert [key for key in shapes if f"I am {key}" in text] == ["short"]
