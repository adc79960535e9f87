import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from kernel.home import home
from kernel.models import LedgerEntry
from resolveai.operations.doctor import examine
from resolveai.operations.installation import adopt_keys
from resolveai.operations.models import Installation, WorkerProcess
from tests.triggers import drop_triggers

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def agents(settings, tmp_path):
    (tmp_path / "agent.py").write_text("def handle(message): return message")
    settings.REPLAY_FILE = tmp_path / "resolveai.toml"
    return settings.REPLAY_FILE


def faults():
    return {each.subject: each.detail for each in examine() if each.status == "fault"}


def test_a_sound_installation_has_no_fault(agents):
    agents.write_text('[agents.support]\nentry = "agent:handle"')

    assert faults() == {}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('python = "venv/bin/python"', "venv/bin/python"),
        ('sorce = "."', "sorce"),
        ('source = "elsewhere"', "elsewhere"),
        ('revisions.old = {ref = "v0"}', "v0"),
    ],
)
def test_a_wrong_agent_is_named(agents, line, cause):
    agents.write_text(f'[agents.support]\nentry = "agent:handle"\n{line}')

    assert cause in faults()["agent support"]


def test_an_agent_that_cannot_be_imported_is_named(agents):
    agents.write_text('[agents.support]\nentry = "agnet:handle"')

    assert "agnet" in faults()["agent support"]


def test_a_file_that_is_not_toml_is_named(agents):
    agents.write_text("[agents")

    assert "resolveai.toml cannot be read" in faults()["agents"]


def test_a_queue_whose_worker_has_died_is_named(settings, tmp_path):
    settings.REDIS_URL = f"unix://{tmp_path}/no-redis"
    WorkerProcess.objects.create(name="alive", slots={"ingest": 1, "gates": 1}, seen_at=timezone.now())
    WorkerProcess.objects.create(
        name="dead", slots={"replay": 1}, seen_at=timezone.now() - WorkerProcess.PRESUMED_DEAD_AFTER
    )

    found = faults()

    assert "No worker takes from replay." in found["worker"]
    assert "REDIS_URL" in found["broker"]


def test_dropped_triggers_and_a_changed_ledger_are_named(member):
    member("viewer")
    drop_triggers()
    assert "trigger" in faults()["ledger"]

    LedgerEntry.objects.update(actor="someone else")
    assert "entry 1 was changed" in faults()["ledger"]

    with connection.cursor() as cursor:
        cursor.execute("UPDATE kernel_ledgerentry SET details = '['")
    assert "entry 1 was changed" in faults()["ledger"]


def test_a_setting_that_would_refuse_every_run_is_named(monkeypatch):
    monkeypatch.setenv("RESOLVEAI_REDACT", "mail")

    assert "RESOLVEAI_REDACT" in faults()["deployment"]


def test_another_database_s_keys_are_a_fault_until_adopted(operator):
    Installation.objects.create(pk=1, folder_id="another folder's")
    assert "same RESOLVEAI_HOME" in faults()["keys"]

    adopt_keys(by=operator)
    assert faults() == {}


def test_a_key_that_others_can_read_is_a_fault():
    key = home() / "keys" / "django"
    key.chmod(0o644)
    try:
        assert "chmod" in faults()["data folder"]
    finally:
        key.chmod(0o600)


def test_data_from_a_newer_release_is_left_alone():
    migrations = MigrationRecorder(connection)
    migrations.record_applied("runs", "0999_later")
    try:
        assert "newer release" in faults()["database"]
    finally:
        migrations.record_unapplied("runs", "0999_later")
