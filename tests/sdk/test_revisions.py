import runpy
import subprocess

import pytest

from resolveai_sdk.revisions import _commit, revision_of


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.delenv("RESOLVEAI_REVISION", raising=False)
    for name in ("agent.py", "installed.py"):
        (tmp_path / name).write_text("def handle(): ...\n")
    git = ["git", "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "agent.py"], ["commit", "-qm", "Begin"]):
        subprocess.run([*git, *command], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def revision(path):
    _commit.cache_clear()
    return revision_of(runpy.run_path(str(path))["handle"])


def test_the_revision_is_the_commit_and_says_when_the_files_differ_from_it(checkout, tmp_path):
    assert revision(tmp_path / "agent.py") == checkout
    (tmp_path / "agent.py").write_text("def handle(): return 1\n")
    assert revision(tmp_path / "agent.py") == f"{checkout}+dirty"


def test_a_file_that_the_checkout_does_not_track_has_no_revision(checkout, tmp_path):
    assert revision(tmp_path / "installed.py") is None


def test_the_environment_names_the_revision_first(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVEAI_REVISION", "v7")
    assert revision(tmp_path / "agent.py") == "v7"


def test_without_git_there_is_no_revision(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert revision(tmp_path / "agent.py") is None
