"""A pytest plugin that removes costs which every test would pay, and which no test is about."""

import compileall
import functools
import gc
import sys

import pytest

from replay.sources import packages

LONG_FOLDERS = ("mutations", "docs", "faults", "chain", "browser")


def pytest_sessionstart(session):
    """Under PYTHONDONTWRITEBYTECODE, each process that a test starts would compile the product again."""
    root = session.config.rootpath
    if not hasattr(session.config, "workerinput"):
        for package in {*root.glob("*/__init__.py"), *root.glob("sdk/*/__init__.py")} - {root / "tests/__init__.py"}:
            compileall.compile_dir(package.parent, quiet=2)
    gc.set_threshold(20_000)  # as the `resolveai` command does


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Long tests go first, so that one worker does not finish alone."""
    folders = [config.rootpath / "tests" / name for name in LONG_FOLDERS]
    items.sort(key=lambda item: item.path.parent not in folders or bool(item.get_closest_marker("database")))


def pytest_collection_finish():
    """Or each full collection of garbage would walk every framework that the suite imports."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _read_own_packages_once():
    """A gate looks through the agent's packages for edits. No test edits those of the suite's own environment."""
    read = packages._distribution
    once = functools.cache(read)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packages, "_distribution", lambda path: (once if path.is_relative_to(sys.prefix) else read)(path))
        yield
