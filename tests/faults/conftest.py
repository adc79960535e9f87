import pytest

from tests.faults.deployment import Deployment
from tests.faults.servers import PostgreSQL, Redis


@pytest.fixture(scope="session")
def postgresql():
    """Shared, so never to be killed."""
    with PostgreSQL() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def laptop(tmp_path):
    with Deployment(tmp_path / "laptop") as deployment:
        yield deployment


@pytest.fixture
def company(tmp_path, postgresql, redis):
    with Deployment(tmp_path / "company", DATABASE_URL=postgresql.new_database(), REDIS_URL=redis.url()) as deployment:
        yield deployment


@pytest.fixture(params=["laptop", "company"])
def deployment(request):
    """SQLite with the worker inside the server; then PostgreSQL and Redis."""
    return request.getfixturevalue(request.param)
