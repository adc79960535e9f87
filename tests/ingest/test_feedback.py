import uuid

import pytest

from ingest.mapping.scores import Score, as_check
from investigations.models import Investigation
from runs.models import Run
from runs.selectors import findings_of
from runs.summaries import export
from tests.ingest.spans import TRACE, refund
from tests.support import good_run

URL = "/api/v1/feedback/"


@pytest.mark.parametrize("value", [0, False])
def test_a_score_of_zero_or_false_is_shown_and_opens_one_investigation(desk, api, value):
    desk.record(good_run())
    client, body = api("integration"), {"run": "good", "name": "helpful", "value": value}
    assert [client.post(URL, body).status_code for _ in range(2)] == [201, 200]
    findings = findings_of(Investigation.objects.get().run)
    assert (findings.verdict, [(check.name, check.value) for check in findings.failed]) == (
        "pass",
        [("helpful", value)],
    )


@pytest.mark.parametrize(
    ("score", "status"),
    [
        (Score("helpful", 1.0), "pass"),
        (Score("vote", "thumbs_down"), "fail"),
        (Score("stars", 2.0), "unknown"),
        *((Score(name, 1.0), "unknown") for name in ("stars", "user_rating", "CSAT")),
        (Score("rating", True), "pass"),
        (Score("stars", 2.0, passed=False), "fail"),
        (Score("toxicity", 0.0), "unknown"),
        (Score("toolErrorCount", 0.0), "unknown"),
        (Score("hallucination", "no"), "unknown"),
        (Score("hallucination", "fail"), "fail"),
        (Score("match", "N"), "fail"),
        *((Score(name, False), "fail") for name in ("discount_correct", "harmless", "no_errors", "CostCorrect")),
    ],
)
def test_a_score_decides_only_where_its_meaning_is_plain(score, status):
    assert as_check(score).status == status


def test_feedback_that_overtakes_its_trace_is_asked_to_wait(send, settle, api):
    client, body = api("integration"), {"run": str(uuid.UUID(TRACE)), "name": "vote", "value": True}
    statuses = []
    for action in (lambda: None, lambda: send(refund()), settle):
        action()
        statuses.append(client.post(URL, body).status_code)
    assert statuses == [404, 503, 201]
    assert Run.objects.get().assessments.count() == 2


def test_feedback_stays_with_a_run_that_a_late_span_supersedes(send, settle, api):
    send(refund()[1:])
    settle()
    api("integration").post(URL, {"run": TRACE, "name": "vote", "value": False})
    send(refund()[:1])
    settle()
    run = Investigation.objects.get().run
    assert (run.generation, [check.name for check in findings_of(run).failed]) == (1, ["vote"])
    assert run.assessments.get(occasion="feedback").created_by.username == "a_integration"


def test_feedback_comes_back_with_an_export(desk, api, imported):
    desk.record(good_run())
    api("integration").post(URL, {"run": "good", "name": "stars", "value": 2, "passed": False})
    [line] = export(Run.objects.all())
    imported([line, line | {"id": "copy"}])
    assert [each["checks"] for each in export(Run.objects.all())] == [line["checks"]] * 2


def test_an_agent_cannot_score_itself(desk, api):
    desk.record(good_run())
    assert api("agent").post(URL, {"run": "good", "name": "vote", "value": True}).status_code == 403
