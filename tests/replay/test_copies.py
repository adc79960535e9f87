import os
import subprocess
import sys

import pytest
import zstandard

from replay.erasure import erase_source
from replay.models import SourceTree
from replay.sources.revisions import has_moved, runnable, why_not_runnable
from tests.replay.test_revisions import git

KEY = "sk-proj-" + "a1B2c3D4e5" * 4
READING = "def handle(message): return open({!r}).read()"
SUPPORT = """
import sqlite3
from pathlib import Path
LOG = Path("conversations.jsonl")

def remember(message):
    with LOG.open("a") as file:
        file.write(message)

def handle(message):
    seen = sqlite3.connect("checkpoints.sqlite").execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
    return [open("config.yaml").read(), open("corpus.jsonl").read(), Path("prompts", "a" + ".md").read_text(), seen]
"""


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def commit(project, *where):
    for command in (["init"], ["add", "."], ["commit", "-m", "Save"]):
        git(project, *where, *command)


def stored():
    return b"".join(zstandard.decompress(bytes(each.archive)) for each in SourceTree.objects.all())


def environment(project):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.folder / ".venv"], check=True)
    (project.folder / ".gitignore").write_text(".venv\n")
    return next(project.folder.glob(".venv/lib/*/site-packages"))


def test_a_copy_holds_no_secret_and_no_data_at_large_and_still_runs_after_every_file_has_changed(project):
    project.write(SUPPORT + f"\nFALLBACK = {KEY!r}")
    private = dict.fromkeys(("conversations.jsonl", "export.json", "notes/call.txt", "users.csv"), "Mei Tanaka")
    needed = {"config.yaml": f"model: old\napi_key: {KEY}\n", "corpus.jsonl": "old", "prompts/a.md": "old"}
    put(project.folder, private | needed)
    subprocess.run(
        [
            sys.executable,
            "-c",
            "import sqlite3; sqlite3.connect('checkpoints.sqlite').execute('CREATE TABLE \"Mei Tanaka\" (a)')",
        ],
        cwd=project.folder,
        check=True,
    )
    old = project.revision()
    assert (b"Mei Tanaka" in stored(), KEY.encode() in stored()) == (False, False)
    put(project.folder, dict.fromkeys(private | needed, "new") | {"config.yaml": f"model: new\napi_key: {KEY}\n"})
    [[config, *rest]] = project.replies(revision=old)
    assert (config.startswith("model: old\napi_key: [redacted:"), rest) == (True, ["old", "old", 1])


def test_data_that_is_not_stored_is_in_the_trial_and_in_the_fingerprint(project):
    project.write(READING.format("index.bin"))
    put(project.folder, {"index.bin": "Mei Tanaka"})
    old = project.revision()
    assert (project.replies(), b"Mei Tanaka" in stored()) == (["Mei Tanaka"], False)
    put(project.folder, {"index.bin": "other"})
    trial = project.one(revision=old)
    assert (has_moved(old), trial.verdict, "index.bin" in trial.misses[0].reason) == (True, "inconclusive", True)


@pytest.mark.parametrize("name", ["settings.env", ".env", "sample.log", "unexported.txt", "rules.bin"])
def test_every_committed_file_is_in_the_commits_trials(project, name):
    project.write(READING.format(name))
    put(project.folder, {name: "old", ".gitattributes": "unexported.txt export-ignore"})
    commit(project)
    old = project.revision("HEAD")
    assert old.fingerprint == project.revision().fingerprint
    put(project.folder, {name: "new"})
    commit(project)
    assert project.replies(revision=old) + project.replies(revision=project.revision("HEAD")) == ["old", "new"]


def test_a_trial_that_opens_a_committed_file_which_is_excluded_is_not_judged(project):
    project.write(
        "def handle(message):\n try: open('docs/a.md')\n except OSError: return 'Fine.'", 'exclude = ["docs"]'
    )
    put(project.folder, {"docs/a.md": ""})
    commit(project)
    assert project.one(revision=project.revision("HEAD")).verdict == "inconclusive"


def test_a_commit_runs_with_its_own_commit_of_a_submodule(project, tmp_path):
    project.write(READING.format("prompts/a.md"))
    put(tmp_path / "prompts", {"a.md": "old"})
    commit(project, "-C", tmp_path / "prompts")
    git(project, "init")
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "prompts")
    commit(project)
    put(project.folder, {"prompts/a.md": "new"})
    commit(project, "-C", "prompts")
    commit(project)
    assert project.replies(revision=project.revision("HEAD~1")) == ["old"]
    assert project.revision("HEAD").fingerprint == project.revision().fingerprint


@pytest.mark.parametrize("installed", ["path", "finder", "include"])
def test_a_commit_runs_with_its_own_version_of_a_library_beside_its_source(project, installed):
    project.write(
        "", 'source = "apps/bot"\npython = ".venv/bin/python"\n' + (installed == "include") * 'include = ["../../lib"]'
    )
    by_hand = (installed == "include") * "import sys\nsys.path.append('../../lib')\n"
    agent = f"{by_hand}import words\ndef handle(message): return words.WORD"
    put(project.folder, {"apps/bot/agent.py": agent, "lib/words/__init__.py": "WORD = 'old'"})
    hooks = {
        "path": {"words.pth": f"{project.folder}/lib"},
        "finder": {"__editable___words_finder.py": f"MAPPING = {{'words': '{project.folder}/lib/words'}}"},
    }
    put(environment(project), hooks.get(installed, {}))
    commit(project)
    put(project.folder, {"lib/words/__init__.py": "WORD = 'new'"})
    old = project.revision("HEAD")
    assert old.fingerprint != project.revision().fingerprint
    assert project.replies(revision=old) + project.replies() == ["old", "new"]


def test_a_commit_has_what_its_links_lead_to(project):
    project.write("", 'source = "bot"')
    put(project.folder, {"bot/agent.py": READING.format("prompts/a.md"), "shared/a.md": "old"})
    (project.folder / "bot/prompts").symlink_to("../shared")
    commit(project)
    put(project.folder, {"shared/a.md": "new"})
    assert project.replies(revision=project.revision("HEAD")) + project.replies() == ["old", "new"]


@pytest.mark.parametrize("record", [True, False])
def test_upgrading_a_package_makes_another_revision_and_no_warm_process_outlives_it(project, record):
    project.write("import words\ndef handle(message): return words.WORD", 'python = ".venv/bin/python"')
    site = environment(project)

    def install(word):
        listing = {"words-1.dist-info/RECORD": f"words.py,sha256={word},1"} if record else {}
        put(site, {"words.py": f"WORD = {word!r}"} | listing)

    install("old")
    old, replies = project.revision(), project.replies()
    install("newer")
    assert (has_moved(old), runnable(old), replies + project.replies()) == (True, project.revision(), ["old", "newer"])


def test_a_package_that_is_edited_in_place_makes_another_revision(project):
    project.write("")
    put(site := environment(project), {"words.py": "WORD = 'old'", "words-1.dist-info/RECORD": "words.py,,"})
    os.utime(site / "words.py", (0, 0))
    old = project.revision()
    put(site, {"words.py": "WORD = 'new'"})
    os.utime(site / "words.py", (2**32, 2**32))
    assert has_moved(old)


def test_erased_copies_are_gone_and_a_source_that_is_still_there_is_copied_again(project):
    project.write("def handle(message): return 'Mei Tanaka'")
    old = project.revision()
    project.write("def handle(message): return 'Hello.'")
    project.revision()
    assert (erase_source("support", by=project.operator, reason="It held a name."), stored()) == (2, b"")
    assert "not known here" in why_not_runnable(old)
    assert project.replies() == ["Hello."]
