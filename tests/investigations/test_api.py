from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from investigations.models import Review

CONFIRM = {"verdict": "regression_candidate", "reason": "A duplicate."}


def test_the_list_pages_newest_first(desk, api):
    ids = [desk.failure(f"run-{n}").pk for n in range(3)]
    client = api("viewer")
    first = client.get("/api/v1/investigations/?limit=2").json()
    second = client.get(first["next"]).json()
    assert [each["id"] for each in first["results"] + second["results"]] == ids[::-1]
    assert second["next"] is None


def test_the_reviewer_is_whoever_holds_the_token(desk, api):
    url = f"/api/v1/investigations/{desk.failure().pk}/review/"
    assert "reviewed_by" in api("qa_owner").post(url, CONFIRM | {"reviewed_by": "another"}).json()["detail"]
    assert api("qa_owner").post(url, CONFIRM).json()["reviewed_by"] == "a_qa_owner"


@pytest.mark.parametrize(("body", "named"), [("{", "JSON"), ('{"verdict": "maybe"}', "verdict"), ("[]", "object")])
def test_bad_input_is_a_problem_document_that_names_the_cause(desk, api, body, named):
    response = api("qa_owner").generic("POST", f"/api/v1/investigations/{desk.failure().pk}/review/", body)
    assert (response.status_code, response["Content-Type"]) == (400, "application/problem+json")
    assert named in response.json()["detail"]


def test_another_teams_investigation_is_not_there(desk, api):
    client = api("qa_owner", agent="billing")
    assert client.post(f"/api/v1/investigations/{desk.failure().pk}/review/", CONFIRM).status_code == 404
    assert client.get("/api/v1/investigations/").json()["results"] == []


@pytest.mark.django_db(transaction=True)
def test_of_two_simultaneous_reviews_one_wins(desk, api):
    url, together = f"/api/v1/investigations/{desk.failure().pk}/review/", Barrier(2)

    def post(client):
        together.wait()
        try:
            return client.post(url, CONFIRM).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(post, [api("qa_owner"), api("qa_owner")])) == [200, 409]
    assert Review.objects.count() == 1


def test_the_evidence_follows_the_case_along_the_chain(desk, api):
    client, investigation = api("qa_owner"), desk.failure(layers=["policy"])

    def evidence():
        return client.get(f"/api/v1/investigations/{investigation.pk}/evidence/").json()

    def stage():
        package = evidence()
        return package["business_truth"]["judgment"], package["improvement_evidence"]["improvement"]

    execution = evidence()["execution_evidence"]
    assert evidence()["schema"] == "case-evidence-package-v1"
    assert [execution["layers"][layer] for layer in ("tool", "policy", "guard")] == [
        "captured",
        "missing",
        "not_applicable",
    ]
    assert (execution["completeness"], execution["first_divergence"]["step"]) == ("partial", 1)
    assert stage() == ("pending_review", "awaiting_review")
    client.post(f"/api/v1/investigations/{investigation.pk}/review/", CONFIRM | {"divergence_step": 0})
    assert stage() == ("confirmed_issue", "awaiting_dataset")
    assert evidence()["execution_evidence"]["first_divergence"]["step"] == 0
    desk.publish()
    assert stage() == ("confirmed_issue", "awaiting_verification")
    assert evidence()["timeline"][-1]["event"] == "regression.dataset.published"
    client.post(f"/api/v1/investigations/{investigation.pk}/correct/", {"verdict": "false_positive", "reason": "No."})
    assert stage() == ("false_positive", "not_applicable")
