import pytest

from releases.evidence.dsse import read_public_key
from releases.evidence.package import verify


def test_a_fix_goes_from_proposal_to_deployment_over_the_api(shop, api):
    engineer, integration = api("engineer"), api("integration")
    shop.edit("right")
    proposed = engineer.post("/api/v1/remediations/", {"investigation": shop.case.pk, "summary": "Look first."}).json()
    assert engineer.post(f"/api/v1/remediations/{proposed['id']}/verify/").json()["state"] == "verified"
    release = engineer.post("/api/v1/releases/", {"agent": "support", "rollback_plan": "Flip the flag."}).json()
    assert (release["state"], release["affected_cases"]) == ("ready_for_approval", [shop.case.pk])

    at = f"/api/v1/releases/{release['id']}/"
    key = read_public_key(integration.get("/api/v1/gate/keys/").json()[0]["pem"].encode())
    package = verify(integration.get(f"{at}evidence/").content, [key])
    assert (package.digest, package.record.rollback_plan) == (release["evidence_digest"], "Flip the flag.")
    refused = integration.post(f"{at}write-backs/", {"kind": "approval", "evidence_digest": "0" * 64})
    assert (refused.status_code, refused.json()["code"]) == (409, "wrong_evidence")
    for kind in ("approval", "deployment"):
        report = {"kind": kind, "evidence_digest": package.digest, "reference": "CHG-1"}
        assert integration.post(f"{at}write-backs/", report).json()["flag"] is None
    [listed] = integration.get("/api/v1/releases/?state=ready_for_approval").json()["results"]
    assert (listed["external_approval"], listed["production_release"]) == ("approved", "deployed")


def test_a_token_for_another_agent_sees_no_release(ready, api):
    other = api("release_manager", agent="billing")
    assert other.get("/api/v1/releases/").json()["results"] == []
    assert other.get(f"/api/v1/releases/{ready.pk}/evidence/").status_code == 404
    assert other.post("/api/v1/releases/", {"agent": "support"}).status_code == 403


@pytest.mark.parametrize(("policy", "named"), [({"trials": 0}, "trials"), ({"fix_flor": 1}, "fix_flor")])
def test_a_bad_policy_names_its_field_and_changes_nothing(desk, api, policy, named):
    manager = api("release_manager")
    answer = manager.post("/api/v1/gate/policy/", {"agent": "support", "policy": policy, "reason": "Stricter."})
    assert (answer.status_code, named in answer.json()["detail"]) == (400, True)
    assert manager.get("/api/v1/gate/policy/?agent=support").json()["version"] == 0
