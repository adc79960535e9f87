import re
import runpy
import subprocess

import pytest

from resolveai_sdk.revisions import _name, project_of, revision_of, stamps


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
    _name.cache_clear()
    return revision_of(runpy.run_path(str(path))["handle"])


def test_the_revision_is_the_commit_and_says_when_the_files_differ_from_it(checkout, tmp_path):
    assert revision(tmp_path / "agent.py") == checkout
    (tmp_path / "agent.py").write_text("def handle(): return 1\n")
    assert re.fullmatch(rf"{checkout[:12]}\.\w{{16}}\+dirty", revision(tmp_path / "agent.py"))


def test_a_file_that_the_checkout_does_not_track_is_not_named_for_its_commit(checkout, tmp_path):
    assert re.fullmatch(r"\w{16}\+dirty", revision(tmp_path / "installed.py"))


def test_a_package_installed_inside_a_project_has_no_revision(checkout, tmp_path):
    (tmp_path / "box").mkdir()
    for name in ("pyproject.toml", "box/pyvenv.cfg"):
        (tmp_path / name).touch()
    assert revision((tmp_path / "installed.py").rename(tmp_path / "box/agent.py")) is None


def test_the_environment_names_the_revision_first(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVEAI_REVISION", "v7")
    assert revision(tmp_path / "agent.py") == "v7"


def test_without_git_the_name_follows_code_and_prompts_but_not_what_the_agent_writes(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    names = []
    for changed in ("prompt.txt", "agent.log", "orders.db", ".env", "resolveai.toml", "prompt.txt", "agent.py"):
        with (tmp_path / changed).open("a") as file:
            file.write("# More\n")
        names.append(revision(tmp_path / "agent.py"))
    assert [names.index(name) for name in names] == [0, 0, 0, 0, 0, 5, 6]


def test_a_project_is_the_nearest_marked_folder_or_else_the_one_above_the_package(tmp_path):
    (tmp_path / "src/shop").mkdir(parents=True)
    (file := tmp_path / "src/shop/__init__.py").touch()
    assert project_of(file) == tmp_path / "src"
    (tmp_path / "pyproject.toml").touch()
    assert project_of(file) == tmp_path


def test_a_folder_of_too_many_files_has_no_stamp(checkout, tmp_path, monkeypatch):
    monkeypatch.setattr("resolveai_sdk.revisions._MAX_FILES", 1)
    assert stamps(tmp_path) == {}
