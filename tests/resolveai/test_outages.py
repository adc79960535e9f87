import errno
import sqlite3
from contextlib import closing, contextmanager
from types import SimpleNamespace

import psycopg
import pytest
from django.db import connection
from django.db.utils import DatabaseErrorWrapper
from kombu.exceptions import OperationalError

from kernel import celery
from resolveai.operations.logs import JsonFormatter
from runs.tasks import index_runs

RUN = {"id": "r-1", "agent": "support", "input": "hello"}


def sqlite_error(folder, script, *, while_another_runs=""):
    with closing(sqlite3.connect(folder / "db")) as other, closing(sqlite3.connect(folder / "db", timeout=0)) as own:
        other.execute(while_another_runs)
        with pytest.raises(sqlite3.Error) as raised:
            own.executescript(script)
    return raised.value


@contextmanager
def failing(error):
    """Every query raises this error of the driver, wrapped as Django wraps it."""

    def fail(*_):
        driver = sqlite3 if isinstance(error, sqlite3.Error) else psycopg
        with DatabaseErrorWrapper(SimpleNamespace(Database=driver)):
            raise error

    with connection.execute_wrapper(fail):
        yield


CAUSES = {
    "locked": lambda folder: sqlite_error(folder, "BEGIN IMMEDIATE", while_another_runs="BEGIN IMMEDIATE"),
    "file full": lambda folder: sqlite_error(folder, "PRAGMA max_page_count = 1; CREATE TABLE t (a)"),
    "read-only": lambda folder: sqlite_error(folder, "PRAGMA query_only = ON; CREATE TABLE t (a)"),
    "standby": lambda _: psycopg.errors.ReadOnlySqlTransaction(),
    "no table": lambda folder: sqlite_error(folder, "SELECT * FROM nothing"),
    "server gone": lambda _: psycopg.OperationalError("server closed the connection"),
    "server full": lambda _: psycopg.errors.DiskFull(),
    "past a limit": lambda _: psycopg.errors.ProgramLimitExceeded(),
    "disk full": lambda _: OSError(errno.ENOSPC, "No space left on device"),
}


@pytest.mark.parametrize(
    ("cause", "status", "code"),
    [
        ("locked", 503, "database_unavailable"),
        ("server gone", 503, "database_unavailable"),
        ("read-only", 503, "database_unavailable"),
        ("standby", 503, "database_unavailable"),
        ("file full", 503, "storage_full"),
        ("server full", 503, "storage_full"),
        ("disk full", 503, "storage_full"),
        ("no table", 500, "server_error"),
        ("past a limit", 500, "server_error"),
    ],
)
def test_a_sender_is_asked_to_retry_just_when_that_can_help(api, tmp_path, cause, status, code):
    sender = api("agent")
    sender.raise_request_exception = False

    with failing(CAUSES[cause](tmp_path)):
        reply = sender.post("/api/v1/runs/", RUN)

    assert (reply.status_code, reply.json()["code"]) == (status, code)
    assert reply.has_header("Retry-After") == (status == 503)


def test_a_page_says_that_the_database_is_away(client, member):
    client.force_login(member("viewer"))
    client.raise_request_exception = False

    with failing(psycopg.OperationalError()):
        page = client.get("/admin/", headers={"Accept": "text/html"})

    assert page.status_code == 503
    assert b"or away" in page.content


def test_without_its_database_a_server_is_alive_but_not_ready(client, db):
    assert client.get("/healthz").status_code == 200

    with failing(psycopg.OperationalError()):
        assert [client.get(path).status_code for path in ("/livez", "/healthz")] == [200, 503]


def test_a_failed_request_is_logged_by_its_route_and_not_its_path(api, caplog):
    reader = api("viewer")
    reader.raise_request_exception = False

    with failing(psycopg.OperationalError()):
        reader.get("/api/v1/runs/customer-17/")

    (line,) = [JsonFormatter().format(record) for record in caplog.records if record.name == "django.request"]
    assert "api/v1/runs/<" in line
    assert "customer-17" not in line


def test_a_broker_that_hangs_is_left_alone_for_a_while(monkeypatch):
    clock, tried = SimpleNamespace(now=0), []

    def hang(ids, **_):
        tried.extend(ids)
        clock.now += 5
        raise OperationalError

    monkeypatch.setattr(celery, "time", SimpleNamespace(monotonic=lambda: clock.now, time=lambda: clock.now))
    monkeypatch.setattr(celery, "_resting_until", 0)
    monkeypatch.setattr(celery.app.tasks["runs.tasks.index_runs"], "apply_async", hang)
    for second in (0, 6, 24, 26):
        clock.now = second
        celery.send(index_runs, second)

    assert tried == [0, 26]
