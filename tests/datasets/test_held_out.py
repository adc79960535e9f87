import pytest

from datasets.services.item_changes import ItemChange, reveal_item, revise_items
from datasets.services.samples import add_runs
from datasets.services.uploads import propose_written
from datasets.written_items import WrittenItem
from investigations.models import ItemRole
from investigations.services.candidates import approve_candidates
from investigations.services.reviews import Decision, review
from kernel.errors import Refused
from replay.models import Batch
from replay.selectors import trial_view
from tests.support import bad_run, good_run


@pytest.fixture
def item(desk):
    [run] = desk.record(bad_run("secret-run", "SECRET-9"))
    approve_candidates(add_runs(run.agent, [run], by=desk.qa, role=ItemRole.HELD_OUT), by=desk.qa)
    return desk.publish().items.get()


def everything_shown(client, item):
    version, investigation = item.versions.order_by("number").last(), item.frozen.sources.get().investigation
    paths = [
        "runs/",
        "runs/secret-run/",
        "candidates/",
        "investigations/",
        f"investigations/{investigation.pk}/evidence/",
        f"items/{item.pk}/",
        f"dataset-versions/{version.pk}/items/",
        f"dataset-versions/{version.pk}/diff/",
    ]
    responses = [client.get(f"/api/v1/{path}") for path in paths]
    return "".join(response.content.decode() for response in responses if response.status_code == 200).lower()


def test_only_a_qa_owner_sees_held_out_content(item, api):
    assert "secret-9" in everything_shown(api("qa_owner"), item)
    assert "secret" not in everything_shown(api("engineer"), item)
    assert "held-out item" in everything_shown(api("engineer"), item)


def test_revealing_publishes_it_as_a_variant(desk, item, api):
    revealed = reveal_item(item, by=desk.qa, reason="To debug.").items.get()
    assert revealed.role == "variant"
    assert "secret-9" in everything_shown(api("engineer"), revealed)


def test_revealing_opens_its_earlier_trials_to_engineers(desk, item, member):
    batch = Batch.objects.create(agent=item.agent, size=1)
    trial = batch.trials.create(
        item=item.frozen, revision=item.agent.revisions.get(), number=1, hidden=True, tools=["a"]
    )
    assert trial_view(trial, member("engineer")).tools == ()
    reveal_item(item, by=desk.qa, reason="To debug.")
    assert trial_view(batch.trials.get(), member("engineer")).tools == ("a",)


def test_a_revision_cannot_reveal_it_quietly(desk, item):
    with pytest.raises(Refused, match="Reveal it"):
        revise_items([item], ItemChange(role="variant"), by=desk.qa, reason="Oops.")


def test_no_other_candidate_shows_a_held_out_run(desk, item):
    run = item.frozen.sources.get()
    case = WrittenItem(title="Borrowed", input={"message": "Hello"}, like=run.key)
    for show in (
        lambda: review(run.investigation, Decision("regression_candidate"), by=desk.qa),
        lambda: add_runs(run.agent, [run], by=desk.qa, dataset="another"),
        lambda: propose_written(run.agent, [case], by=desk.qa),
    ):
        with pytest.raises(Refused, match="held out"):
            show()


def test_what_engineers_could_read_in_a_dataset_never_becomes_held_out(desk):
    case = desk.confirmed()
    with pytest.raises(Refused, match="could already read"):
        add_runs(case.agent, [case.run], by=desk.qa, role=ItemRole.HELD_OUT)


def test_an_earlier_turn_of_a_readable_item_never_becomes_held_out(desk):
    first, second = desk.record(good_run("first", case="c"), good_run("second", case="c"))
    add_runs(second.agent, [second], by=desk.qa)
    with pytest.raises(Refused, match="could already read"):
        add_runs(first.agent, [first], by=desk.qa, role=ItemRole.HELD_OUT)
