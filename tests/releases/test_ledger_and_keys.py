import pytest
from click.testing import CliRunner
from django.db import connection

from kernel.documents import dumps
from kernel.errors import Refused
from kernel.home import home
from releases.evidence.dsse import read_public_key
from releases.evidence.package import verify
from releases.gate.policy import GatePolicy
from releases.requests import GateRequest
from releases.selectors import evidence_of
from releases.services.gates import gate
from releases.services.standards import current_key, pin_baseline, rotate_key, set_policy
from resolveai.cli import main
from tests.triggers import drop_triggers


def holds(release, key):
    try:
        return bool(verify(dumps(evidence_of(release).envelope).encode(), [read_public_key(key.public_pem.encode())]))
    except Refused:
        return False


def test_evidence_names_its_reviewers_and_whoever_held_both_roles(shop, ready):
    record = evidence_of(ready).package.record
    assert (record.reviewers, record.created_by, record.in_both_roles) == (("a_qa_owner",), "a_engineer", ())
    assert record.dataset.digest == ready.dataset_version.digest
    shop.engineer.groups.add(*shop.desk.qa.groups.all())
    shop.desk.qa = type(shop.engineer).objects.get(pk=shop.engineer.pk)
    shop.add_guard()
    assert evidence_of(shop.gate()).package.record.in_both_roles == ("a_engineer",)


def test_after_a_rotation_each_key_checks_what_it_signed(shop, ready, operator):
    old, new = current_key(), rotate_key(by=operator)
    later = shop.gate()
    assert [holds(release, key) for release in (ready, later) for key in (old, new)] == [True, False, False, True]


def test_a_host_without_the_private_key_signs_nothing(shop, ready):
    (home() / "keys" / "evidence-1").unlink()
    release = shop.gate()
    assert (release.state, release.verdict) == ("failed", None)
    assert "does not hold the signing key" in release.reasons[0]


@pytest.mark.parametrize(
    ("damage", "needs_package"),
    [
        ("UPDATE kernel_ledgerentry SET actor = 'someone else' WHERE sequence = 3", False),
        ("DELETE FROM kernel_ledgerentry WHERE sequence = 3", False),
        ("DELETE FROM kernel_ledgerentry WHERE sequence > 3", True),
    ],
)
def test_an_edited_or_removed_ledger_row_is_found(ready, tmp_path, damage, needs_package):
    def status(*options):
        return CliRunner().invoke(main, ["ledger", "verify", *options]).exit_code

    (tmp_path / "evidence.json").write_text(dumps(evidence_of(ready).envelope))
    (tmp_path / "key.pem").write_text(current_key().public_pem)
    against = ["--evidence", str(tmp_path / "evidence.json"), "--key", str(tmp_path / "key.pem")]
    assert status(*against) == 0
    drop_triggers()
    with connection.cursor() as cursor:
        cursor.execute(damage)
    assert (status(), status(*against)) == (0 if needs_package else 1, 1)


def test_evidence_names_whoever_set_the_policy_or_baseline_that_their_own_release_is_judged_by(shop, member):
    setter, pinner = member("release_manager", "setter"), member("release_manager", "pinner")
    set_policy(shop.agent, GatePolicy(trials=1), by=setter, reason="Quicker.")
    pin_baseline(shop.revision(), by=pinner, reason="This is what runs.")
    for manager in (setter, pinner):
        assert gate(GateRequest("support"), by=manager).evidence.package.record.in_both_roles == (manager.username,)
