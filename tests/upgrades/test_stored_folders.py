"""Data that an earlier release wrote still opens, and its evidence still holds."""

import json
from zipfile import ZipFile

import pytest

from kernel import __version__
from tests.faults.deployment import Deployment, client
from tests.faults.servers import PostgreSQL
from tests.upgrades.store import STORED

FOLDERS = sorted(STORED.glob("*.zip"))


@pytest.fixture(params=FOLDERS, ids=lambda path: path.stem)
def stored(request, tmp_path):
    with ZipFile(request.param) as archive:
        archive.extractall(tmp_path / "stored")
    return tmp_path / "stored"


def check(deployment, stored):
    expected = json.loads((stored / "expected.json").read_text())
    deployment.run("ledger", "verify", "--evidence", stored / "evidence.json", "--key", stored / "public-key.pem")
    assert deployment.call("tests.faults.inside:check_evidence") == [
        ["over-eager-fix", "blocked"],
        ["right-fix", "ready_for_approval"],
    ]
    assert deployment.call("tests.faults.inside:changed_content") == []
    exported = map(json.loads, deployment.run("export", "runs", "--held-out").splitlines())
    assert {run["id"]: run["verdict"] for run in exported} == expected["verdicts"]
    with client(deployment.serve().ready(), expected["token"]) as http:
        assert http.get("/api/v1/releases/2/").json()["external_approval"] == "approved"
        assert http.get("/api/v1/investigations/2/evidence/").status_code == 200
        assert http.get("/api/v1/runs/?q=refund+A-1003&origin=recorded").json()["results"]
        assert http.post("/api/v1/runs/", json={"id": "new", "agent": "support", "input": ""}).status_code == 201


def test_this_release_has_stored_a_folder():
    assert (STORED / f"{__version__}.zip").exists(), "Run: python -m tests.upgrades.store"


def test_a_stored_folder_opens(stored, tmp_path):
    with Deployment(tmp_path, home=stored) as deployment:
        check(deployment, stored)


@pytest.mark.parametrize("stored", FOLDERS[:1], indirect=True, ids=lambda path: path.stem)
def test_the_oldest_backup_restores_onto_sqlite(stored, tmp_path):
    with Deployment(tmp_path) as deployment:
        deployment.run("restore", stored / "backup.zip")
        check(deployment, stored)


def test_a_stored_backup_restores_onto_postgresql(stored, tmp_path):
    with PostgreSQL(durable=False) as postgresql, Deployment(tmp_path, DATABASE_URL=postgresql.url()) as deployment:
        deployment.run("restore", stored / "backup.zip")
        check(deployment, stored)
