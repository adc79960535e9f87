import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernel import accounts
from kernel.errors import Forbidden, Invalid
from kernel.models import LedgerEntry, User
from kernel.roles import PEOPLE
from resolveai.operations.sign_in.identities import GroupGrant, admit, granted, read_grants

AGENTS = ["a", "b", "c"]
ADA = {"sub": "u-1", "preferred_username": "ada", "groups": ["qa"]}


@pytest.fixture
def _mapped(settings, db):
    settings.OIDC_ISSUER = "https://id.example.com"
    settings.OIDC_GROUPS = json.dumps({"qa": {"roles": ["qa_owner"]}, "dev": {"roles": ["engineer"]}})


def some(values):
    return st.lists(st.sampled_from(values), unique=True).map(tuple)


@given(st.lists(st.builds(GroupGrant, some(PEOPLE), some(AGENTS), st.booleans()), max_size=4))
def test_groups_never_add_up_to_more_than_one_of_them_grants(held):
    grants = {str(number): grant for number, grant in enumerate(held)}

    result = granted(grants, grants)

    for agent in result.agents or [*AGENTS, "any other"]:
        covering = [grant for grant in held if agent in grant.agents or not grant.agents]
        assert not result.admin or any(grant.admin for grant in covering)
        assert all(any(grant.admin or role in grant.roles for grant in covering) for role in result.roles)


def test_one_role_in_two_teams_reaches_the_agents_of_both():
    grants = {team: GroupGrant(("qa_owner",), (team,)) for team in AGENTS}

    assert granted(["a", "b"], grants) == GroupGrant(("qa_owner",), ("a", "b"))


@pytest.mark.parametrize("text", ["qa=qa_owner", '{"qa": {"roles": ["boss"]}}', '{"qa": {"roles": ["integration"]}}'])
def test_a_wrong_mapping_names_its_variable(text):
    with pytest.raises(Invalid, match="RESOLVEAI_OIDC_GROUPS"):
        read_grants(text)


@pytest.mark.usefixtures("_mapped")
class TestAdmission:
    def test_roles_follow_the_groups_and_each_change_is_on_record(self):
        first, _, renamed = admit(ADA), admit(ADA), admit(ADA | {"groups": "dev", "preferred_username": "lovelace"})

        assert renamed == first
        assert [group.name for group in renamed.groups.all()] == ["engineer"]
        assert LedgerEntry.objects.filter(event="user.roles_changed").count() == 2

    def test_leaving_every_group_takes_the_roles_from_tokens_too(self, operator):
        token = accounts.create_token(admit(ADA), by=operator)

        with pytest.raises(Forbidden, match="no role"):
            admit(ADA | {"groups": []})

        assert not accounts.authenticate(token).get_all_permissions()

    def test_a_stranger_leaves_no_user_behind(self):
        with pytest.raises(Forbidden):
            admit(ADA | {"groups": ["chess club"]})

        assert not User.objects.exists()

    def test_a_local_user_of_the_same_name_is_not_taken_over(self, member):
        member("release_manager", "Ada")

        user = admit(ADA)

        assert (user.username, user.has_usable_password()) == ("ada-2", False)

    def test_nobody_can_pass_for_the_product_or_an_operator(self):
        assert admit(ADA | {"preferred_username": "resolveai"}).username == "resolveai-2"
        assert admit(ADA | {"sub": "u-2", "preferred_username": "operator:root"}).username == "operator_root"

    def test_a_deactivated_user_stays_out(self, operator):
        accounts.deactivate_user(admit(ADA), by=operator)

        with pytest.raises(Forbidden, match="deactivated"):
            admit(ADA)
