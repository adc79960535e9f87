import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.db import connection
from hypothesis import HealthCheck, settings
from rest_framework.test import APIClient

from kernel import accounts
from kernel.models import User
from kernel.roles import Role
from kernel.tasks import run_tasks_in_place
from tests.triggers import drop_triggers

pytest_plugins = ["tests.speed"]

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
# These are about the agent's process, its source or a verdict's logic. They store what other tests store on both.
ON_ONE_DATABASE = {
    *("test_airline", "test_egress", "test_hooks", "test_isolation", "test_launchers"),
    *("test_replaying", "test_unhooked_agents", "test_writes", "test_random_agent"),
    *("test_answers", "test_baselines", "test_changed_tools", "test_exits", "test_functions", "test_random_actions"),
    *("test_real_failures", "test_real_fixes", "test_replies", "test_revision_settings", "test_standing"),
    "test_wrong_answers",
}

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")
run_tasks_in_place()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """So that `-m database` runs only the tests that another `DATABASE_URL` could change."""
    for item in items:
        stores = item.get_closest_marker("django_db") or "django_db_setup" in item.fixturenames
        if stores and item.path.stem not in ON_ONE_DATABASE:
            item.add_marker("database")


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """Emptying the database between tests is just what the triggers refuse. `flush` puts them back."""

    def deletions(self, style, tables, **_):
        drop_triggers()
        # PostgreSQL's TRUNCATE makes a new file for each table and index, which takes longer than most tests.
        return [f"DELETE FROM {self.quote_name(table)}" for table in tables]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(connection.ops), "sql_flush", deletions)
        yield


@pytest.fixture(scope="session")
def shared():
    """`shared("tau-bench/wiki.md")` is that public data file's path. Without the file, the test is skipped."""

    def locate(name):
        if not (SHARED_DATA / name).exists():
            pytest.skip(f"the public data file {name} is not in ../shared/data")
        return SHARED_DATA / name

    return locate


@pytest.fixture
def operator(db):
    return accounts.local_operator()


@pytest.fixture
def member(operator):
    """`member("qa_owner")` is a user with that role and, if it signs in, the password `password`."""

    def get(role, name=None, **options):
        name = name or f"a_{role}"
        known = User.objects.filter(username=name).first()
        return known or accounts.add_user(name, [Role(role)], by=operator, password="password", **options)

    return get


@pytest.fixture
def api(member, operator):
    """`api("agent")` is an API client that holds a token of that role."""

    def client(role, **limits):
        token = accounts.create_token(member(role), by=operator, **limits)
        made = APIClient(headers={"Authorization": f"Bearer {token}"})
        made.default_format = "json"
        return made

    return client


@pytest.fixture
def cli(tmp_path):
    """`cli("import", path)` runs the real command, on a data folder of this test's own."""

    def run(*arguments, cwd=tmp_path, env=None, expect=0):
        inherited = {k: v for k, v in os.environ.items() if k not in {"DATABASE_URL", "REDIS_URL"}}
        result = subprocess.run(
            [sys.executable, "-m", "resolveai", *map(str, arguments)],
            cwd=cwd,
            env=inherited | {"RESOLVEAI_HOME": str(tmp_path / "home")} | (env or {}),
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
        )
        assert result.returncode == expect, result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def desk(operator, member):
    from tests.support import Desk

    return Desk(operator, member("qa_owner"))


@pytest.fixture
def example(transactional_db, settings, operator, member):
    """The example agent's failure, confirmed and published with its variants and guard. Replays really run."""
    from tests.example.published import EXAMPLE, publish_example

    settings.REPLAY_FILE = EXAMPLE / "resolveai.toml"
    return publish_example(operator, member("qa_owner"))
