import gzip
import json

import pytest

from investigations.models import Investigation
from kernel.documents import dumps
from runs import admission
from runs.models import Agent, Case, Run
from runs.services.scenarios import apply_scenarios
from runs.summaries import export
from tests.console.conftest import visit  # noqa: F401
from tests.runs.test_redaction import CARD, KEY
from tests.support import TRUTH, bad_run, good_run, truth

URL = "/api/v1/runs/"


def post(client, body, **headers):
    raw = body if isinstance(body, bytes) else json.dumps(body)
    return client.post(URL, raw, content_type="application/json", headers=headers)


def test_a_run_is_new_then_the_same_then_in_conflict(sender, desk):
    answers = [post(sender, run) for run in (bad_run(), bad_run(), bad_run(order="B-2"))]
    assert [each.status_code for each in answers] == [201, 200, 409]
    assert answers[0].json() == {"id": "bad", "verdict": "fail", "status": "created"}
    assert answers[2].json()["code"] == "run_conflict"


def test_a_batch_sent_twice_gives_one_run_one_case_and_one_investigation_each(sender, desk):
    batch = [bad_run(case="c"), good_run(case="c"), bad_run(case="c")]
    assert [post(sender, batch).status_code for _ in range(2)] == [201, 200]
    assert (Run.objects.count(), Case.objects.count(), Investigation.objects.count()) == (2, 1, 1)


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b'{"id": ', "not valid JSON"),
        (good_run(steps=[{"name": 7}]), "steps[0].name"),
        ({"id": "r", "input": 1}, "`agent`"),
        ([good_run(), good_run("other", colour="red")], "Run [1]: Object contains unknown field `colour`"),
        (b"[" * 100_000, "nest 128 levels"),
    ],
    ids=["json", "type", "missing", "batch", "deep"],
)
def test_bad_input_is_named_and_changes_nothing(sender, body, named):
    response = post(sender, body)
    assert (response.status_code, response["Content-Type"]) == (400, "application/problem+json")
    assert named in response.json()["detail"]
    assert not Agent.objects.exists()


def test_a_run_that_names_an_unknown_scenario_is_kept_as_unknown(sender):
    assert post(sender, good_run(scenario="nobody-wrote-this")).json()["verdict"] == "unknown"


def test_awkward_values_come_back_unchanged(sender, api, imported):
    awkward = {"a\0\ud800": ["\0", "\udfff", float("nan"), float("-inf"), 2**53 + 1, 2**64 + 1, "x" * 5_000_000]}
    run = good_run("a/b", steps=[{"layer": "tool", "name": "t\0\ud800", "input": awkward, "error": "\0\ud800"}])
    assert post(sender, run).status_code == 201
    shown = json.loads(api("viewer").get(f"{URL}a/b/").content)
    [line] = export(Run.objects.all())
    assert dumps(shown["steps"]) == dumps(line["steps"]) == dumps(run["steps"])
    assert imported([line]).duplicates == 1


def test_secrets_are_gone_before_storage_and_a_contract_still_matches(sender, operator):
    apply_scenarios([truth(actions=[{"name": "charge", "arguments": {"card": CARD}}])], by=operator)
    run = good_run(input=f"my key is {KEY}", steps=[{"name": "charge", "input": {"card": CARD}}])
    assert post(sender, run).json()["verdict"] == "pass"
    stored = Run.objects.get()
    assert not any(secret in dumps([stored.document, stored.scenario_version.truth]) for secret in (KEY, CARD))


def test_with_a_wrong_redaction_setting_nothing_is_stored_and_senders_keep_their_runs(sender, monkeypatch):
    monkeypatch.setenv("RESOLVEAI_REDACT", "mail")
    response = post(sender, good_run())
    assert (response.status_code, Run.objects.count()) == (503, 0)
    assert "RESOLVEAI_REDACT" in response.json()["detail"]


def test_gzip_is_taken_and_a_body_that_inflates_past_the_limit_is_not(sender, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
    bodies = (gzip.compress(json.dumps(good_run()).encode()), gzip.compress(b" " * 2**24), b"plain", b" " * 2**21)
    assert [post(sender, body, **{"Content-Encoding": "gzip"}).status_code for body in bodies] == [201, 413, 400, 413]


def test_a_token_past_its_rate_is_told_when_to_return(sender, settings):
    settings.INGEST_RATE = 0
    response = post(sender, good_run())
    assert (response.status_code, response["Retry-After"]) == (429, "1")


def test_with_no_free_slot_the_answer_is_503(sender, monkeypatch):
    monkeypatch.setattr(admission, "WAIT_SECONDS", 0)
    with admission.slots, admission.slots:
        response = post(sender, good_run())
    assert (response.status_code, response["Retry-After"]) == (503, "1")


def test_a_token_for_one_agent_posts_for_no_other(api):
    client = api("agent", agent="billing")
    assert [post(client, good_run(agent=name)).status_code for name in ("support", "billing")] == [403, 201]


def test_runs_are_listed_newest_first_in_pages(desk, api):
    desk.record(good_run("1"), bad_run("2"), good_run("3"))
    viewer = api("viewer")
    page = viewer.get(URL, {"limit": 2}).json()
    assert [run["id"] for run in page["results"] + viewer.get(page["next"]).json()["results"]] == ["3", "2", "1"]
    [failed] = viewer.get(URL, {"verdict": "fail"}).json()["results"]
    assert (failed["id"], failed["source"]) == ("2", {"format": "run-v1"})
    assert api("agent").get(URL).status_code == 403


def test_only_a_qa_owner_applies_a_scenario_and_only_a_change_is_a_version(api):
    qa, url = api("qa_owner"), "/api/v1/scenarios/"
    assert api("agent").post(url, TRUTH).status_code == 403
    assert [qa.post(url, body).status_code for body in (TRUTH, TRUTH, TRUTH | {"goal": "Other"})] == [201, 200, 201]
    assert "`expcet`" in qa.post(url, TRUTH | {"expcet": {}}).json()["detail"]
    assert [each["version"] for each in qa.get(url).json()["results"]] == [2]


@pytest.mark.parametrize("field", ["id", "agent", "revision", "fingerprint", "case", "customer", "scenario"])
def test_a_name_that_no_column_can_hold_is_refused(api, field):
    body = json.dumps({"id": "r", "agent": "support", "input": 1, field: "a\ud800"})
    assert api("agent").post("/api/v1/runs/", body, content_type="application/json").status_code == 400


def test_a_senders_note_on_what_it_left_out_is_redacted_too(desk):
    [run] = desk.record(good_run(not_captured=["Client(api_key='abc123') cannot be saved."]))
    assert "abc123" not in run.document.not_captured[0]


def test_an_export_spells_out_each_steps_layer_and_name_and_is_still_the_same_run(desk, api):
    desk.record(good_run("one", steps=[{"output": 1}]), good_run("none", steps=[]))
    lines = list(export(Run.objects.all()))
    assert [line["steps"] for line in lines] == [[{"layer": "tool", "name": "", "output": 1}], []]
    assert api("agent").post(URL, lines).status_code == 200


def test_a_loss_that_is_reported_again_counts_once_and_shows_on_home(api, visit):  # noqa: F811
    for id, runs in (("a", 1000), ("a", 1000), ("a", 1200), ("b", 1)):
        loss = {"id": id, "agent": "support", "runs": runs}
        assert api("agent").post("/api/v1/losses/", loss, format="json").status_code == 200
    assert api("viewer").post("/api/v1/losses/", loss, format="json").status_code == 403
    assert visit("viewer").open("/admin/").text.count("1,201 runs of support never arrived") == 1
