import json

import pytest

from tests.faults.deployment import Deployment, client
from tests.faults.identity_provider import CLIENT_SECRET, Provider

GROUPS = {"qa": {"roles": ["qa_owner"], "agents": ["support"]}}
ADA = {"sub": "u-1", "preferred_username": "ada", "groups": ["qa", "chess club"]}
FAILED = "Single sign-on did not succeed"


@pytest.fixture(scope="module")
def provider():
    with Provider() as running:
        yield running


@pytest.fixture(scope="module")
def server(provider, tmp_path_factory):
    env = {"ISSUER": provider.issuer, "CLIENT_SECRET": CLIENT_SECRET, "GROUPS": json.dumps(GROUPS)}
    with Deployment(tmp_path_factory.mktemp("sso"), **{f"RESOLVEAI_OIDC_{k}": v for k, v in env.items()}) as deployment:
        yield deployment.serve().ready()


@pytest.fixture
def sign_in(provider, server):
    """The page on which the browser ends up."""

    def go(claims, to="/admin/"):
        provider.claims = claims
        with client(server, follow_redirects=True) as browser:
            browser.get("/admin/login/")
            form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"], "next": to}
            return browser.post("/auth/oidc/sso/login/", data=form)

    return go


def test_a_member_of_a_mapped_group_gets_its_role_and_reach(sign_in, server):
    page = sign_in(ADA)

    assert (page.status_code, page.url.path) == (200, "/admin/")
    assert server.deployment.sql(
        "SELECT g.name, u.agents FROM kernel_user u, kernel_user_groups m, auth_group g "
        "WHERE username = 'ada' AND m.user_id = u.id AND m.group_id = g.id"
    ) == [("qa_owner", '["support"]')]


def test_someone_in_no_mapped_group_is_told_so(sign_in):
    page = sign_in({"sub": "u-2", "groups": ["chess club"]})

    assert page.url.path == "/admin/login/"
    assert "no role here" in page.text


@pytest.mark.parametrize("wrong", [{"aud": "another-client"}, {"iss": "https://other.example.com"}, {"exp": 1}])
def test_a_token_that_is_not_for_us_signs_nobody_in(sign_in, wrong):
    assert FAILED in sign_in(ADA | wrong).text


def test_a_callback_that_this_browser_did_not_start_signs_nobody_in(server):
    with client(server, follow_redirects=True) as browser:
        assert FAILED in browser.get("/auth/oidc/sso/login/callback/?code=c&state=s").text


def test_sign_in_never_leads_to_another_site(provider, sign_in):
    assert sign_in(ADA, to=f"{provider.issuer}/elsewhere").url.path == "/admin/"


def test_a_provider_that_is_down_gives_a_message(provider, sign_in, monkeypatch):
    monkeypatch.setattr(provider, "down", True)

    assert FAILED in sign_in(ADA).text


def test_the_doctor_finds_the_provider(server):
    found = json.loads(server.deployment.run("doctor", "--json"))

    assert {each["subject"]: each["status"] for each in found["checks"]}["single sign-on"] == "ok"
