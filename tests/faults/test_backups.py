import json
import stat
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event
from zipfile import ZipFile

import pytest

from tests.faults.deployment import Deployment, client

AWKWARD = ["\0", "\ud800", float("nan"), 2**70, "退款"]


def failed_run(number):
    return json.dumps({"id": f"r-{number}", "agent": "support", "input": AWKWARD, "error": "boom"})


def members(backup):
    with ZipFile(backup) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows(backup):
    return {name: content for name, content in members(backup).items() if name != "manifest.json"}


def back_up_under_load(deployment, path):
    tokens, done = deployment.tokens("agent"), Event()
    with client(deployment.serve().ready(), tokens["agent"]) as http, ThreadPoolExecutor() as pool:

        def post(number):
            http.post("/api/v1/runs/", content=failed_run(number)).raise_for_status()
            return done.is_set()

        post(0)
        posting = pool.submit(any, map(post, count(1)))
        try:
            deployment.run("backup", path)
        finally:
            done.set()
        posting.result()
    return tokens


@pytest.fixture(scope="module")
def taken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    with Deployment(folder) as source:
        tokens = back_up_under_load(source, folder / "backup.zip")
    return folder / "backup.zip", tokens


def test_a_backup_under_load_moves_to_postgresql_and_back_unchanged(taken, company, laptop, tmp_path):
    backup, tokens = taken
    company.run("doctor", expect=1)  # an installation that was only looked at still counts as empty
    company.run("restore", backup)
    company.run("backup", tmp_path / "second.zip")

    assert rows(tmp_path / "second.zip") == rows(backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    with client(company.serve().ready(), tokens["agent"]) as http:
        assert [http.post("/api/v1/runs/", content=failed_run(each)).status_code for each in (0, "new")] == [200, 201]
    with pytest.raises(Exception, match="immutable"):
        company.sql("DELETE FROM kernel_ledgerentry")

    company.run("backup", tmp_path / "third.zip")
    laptop.run("restore", tmp_path / "third.zip")
    assert laptop.run("export", "runs") == company.run("export", "runs")
    assert "already holds data" in laptop.run("restore", backup, expect=2)


def test_a_backup_is_of_one_moment_on_both_databases(taken, company, tmp_path):
    back_up_under_load(company, tmp_path / "backup.zip")

    for backup in (taken[0], tmp_path / "backup.zip"):
        tables = json.loads(members(backup)["manifest.json"])["tables"]
        together = ["runs_run", "runs_payload", "runs_assessment", "investigations_investigation"]
        assert len({tables[name]["rows"] for name in together}) == 1
    assert "already there" in company.run("backup", tmp_path / "backup.zip", expect=2)


def test_a_changed_or_cut_backup_restores_nothing(taken, laptop, tmp_path):
    backup, _ = taken
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-100])
    with ZipFile(tmp_path / "changed.zip", "w") as changed:
        for name, content in members(backup).items():
            changed.writestr(name, content.replace(b"a_agent", b"a_forger"))

    assert "damaged" in laptop.run("restore", tmp_path / "cut.zip", expect=2)
    assert "was changed" in laptop.run("restore", tmp_path / "changed.zip", expect=2)
    assert laptop.sql("SELECT count(*) FROM runs_run") == [(0,)]

    laptop.run("restore", backup)
    assert laptop.sql("SELECT count(*) FROM runs_run") != [(0,)]


def test_a_restore_does_not_replace_the_keys_under_a_running_server(taken, laptop):
    server = laptop.serve().ready()
    assert "A server or worker is running" in laptop.run("restore", taken[0], expect=2)

    server.kill()
    laptop.run("restore", taken[0])


def test_a_backup_with_no_path_leaves_no_keys_in_the_working_folder(laptop):
    written = json.loads(laptop.run("backup", "--json"))["path"]

    assert [str(path) for path in laptop.folder.rglob("*.zip")] == [written]
    assert written.startswith(str(laptop.home))
