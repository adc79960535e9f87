"""What a trial writes stays in its sandbox, and is seen. Every path here is the test's own."""

import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from pathlib import Path
from types import ModuleType

import pytest
from msgspec.structs import replace

from investigations.services.reviews import Decision, review
from releases.requests import GateRequest
from releases.services.gates import gate
from resolveai_sdk.replay import landlock
from resolveai_sdk.replay.memory import SESSIONS, TEXTS, Memory

RUNNING = """
import logging, sqlite3, subprocess, tempfile
from pathlib import Path

def insert(path, table="refunds"):
    with sqlite3.connect(path) as database:
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} (id)")
        database.execute(f"INSERT INTO {table} VALUES (1)")

def sh(command):
    subprocess.run(command, shell=True)

def handle(message):
    try:
        return [str(eval(message)), os.getppid()]
    except sqlite3.Error:
        return ["All is well.", os.getppid()]
"""
PROBE = "from resolveai_sdk.replay import mounts, seccomp; assert mounts._available() and seccomp.listen()"


@pytest.fixture(scope="module")
def _kernel():
    if not landlock.version() or subprocess.run([sys.executable, "-c", PROBE]).returncode:
        pytest.skip("this system lacks Landlock, seccomp notifications or user namespaces")


def replay(project, *codes, **options):
    return project.replay(*(replace(project.spec(), input={"message": code}) for code in codes), **options)


def replies(trials):
    return [trial.run.document.outcome.reply[0] for trial in trials]


def database(path):
    with closing(sqlite3.connect(path)) as made:
        made.executescript("CREATE TABLE refunds (id); CREATE TABLE orders (id); INSERT INTO orders VALUES (7);")
    return path


def test_a_write_is_seen_wherever_in_the_sandbox_it_is_made(project):
    project.write(RUNNING, "concurrency = 2")
    database(project.folder / "shop.db")
    (project.folder / "note.txt").write_text("a")
    cases = {
        "insert('shop.db')": "shop.db (table refunds)",
        "insert(tempfile.gettempdir() + '/new.db')": "$TMPDIR/new.db (table refunds)",
        "sh('echo 1 > ~/.cache/order-1007.json')": "~/.cache/*.json",
        "sh('cd $TMPDIR && mkdir QxZrTw && echo 1 > QxZrTw/out')": "$TMPDIR/*/out",
        "os.remove('note.txt')": "note.txt",
        "tempfile.mkstemp('.csv')": "$TMPDIR/*.csv (empty)",
    }
    assert [trial.writes for trial in replay(project, *cases)] == [(name,) for name in cases.values()]
    assert (project.folder / "note.txt").exists()


def test_logs_bytecode_reads_and_files_that_are_removed_again_are_no_writes(project):
    project.write(RUNNING, 'concurrency = 2\nignore_writes = ["~/.state"]', other="")
    database(project.folder / "shop.db")
    trials = replay(
        project,
        "logging.FileHandler('agent.log').stream.write('x')",
        "sh(sys.executable + ' -m compileall other.py')",
        "sh('echo 1 > scratch.txt && rm scratch.txt && mkdir -p out')",
        "tempfile.TemporaryDirectory().cleanup()",
        "sqlite3.connect('shop.db').execute('SELECT * FROM orders').fetchall()",
        "sh('mkdir ~/.state && echo 1 > ~/.state/seen')",
    )
    assert [(trial.verdict, trial.writes) for trial in trials] == [("pass", ())] * 6


@pytest.mark.usefixtures("_kernel")
def test_a_denied_write_is_seen_though_its_error_is_ignored(project, tmp_path):
    project.write(RUNNING)
    shop = database(tmp_path / "shop.db")
    before = shop.read_bytes()
    child, removal, insert, read = replay(
        project,
        f"sh('echo 1 >> {tmp_path}/refunds.log')",
        f"sh('rm {shop}')",
        f"insert({str(shop)!r})",
        f"sqlite3.connect({str(shop)!r}).execute('SELECT * FROM orders').fetchall()",
    )
    seen = [[Path(name).name for name in trial.writes] for trial in (child, removal, insert, read)]
    assert seen == [["refunds.log"], ["shop.db"], ["shop.db (table refunds)"], []]
    assert (replies([read]), shop.read_bytes(), (tmp_path / "refunds.log").exists()) == (["[(7,)]"], before, False)


@pytest.mark.usefixtures("_kernel")
def test_a_program_that_names_tmp_outright_gets_the_sandboxs_own(project):
    path = Path(f"/tmp/{uuid.uuid4().hex}")
    project.write(f"{RUNNING}\nlogging.FileHandler('{path}.log')")
    trials = replay(project, f"insert('{path}')", f"sh('echo 1 > {path}; rm {path}')")
    assert [trial.writes for trial in trials] == [("$TMPDIR/* (table refunds)",), ()]
    assert not list(path.parent.glob(f"{path.name}*"))


def test_a_cache_in_the_home_folder_cannot_answer_but_downloaded_models_are_there(project, tmp_path, monkeypatch):
    for name in (".cache/decisions/a", ".cache/huggingface/a", "corpus/a", ".local/share/a"):
        (path := tmp_path / "user" / name).parent.mkdir(parents=True)
        path.write_text("kept")
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setattr("site.USER_BASE", str(tmp_path / "user/.local"))
    project.write(RUNNING, 'readable = ["~/corpus"]')
    trials = replay(
        project,
        "[(Path.home() / name / 'a').exists() for name in ('.cache/decisions', '.cache/huggingface', 'corpus')]",
        "sh('touch ~/.cache/huggingface/lock')",
        "sh('mkdir -p ~/.local/share && echo 1 > ~/.local/share/state')",
    )
    assert (replies(trials)[0], trials[1].writes) == ("[False, True, True]", ())
    assert trials[2].writes == ("~/.local/share/state",)


@pytest.mark.usefixtures("_kernel")
def test_trials_that_only_add_files_take_turns_in_one_warm_sandbox(project):
    project.write(RUNNING, "concurrency = 1")
    trials = replay(project, "(os.path.exists('seen'), open('seen', 'w').close())[0]", trials=3)
    assert replies(trials) == ["False"] * 3
    assert len({trial.run.document.outcome.reply[1] for trial in trials}) == 1


@pytest.mark.usefixtures("_kernel")
def test_a_write_that_the_agent_makes_only_once_is_not_lost_by_playing_it_again(project, tmp_path):
    (tmp_path / "once").mkdir()
    project.write(RUNNING, 'writable = ["../once"]')
    [trial] = replay(project, f"sh('mkdir {tmp_path}/once/done && echo 1 > refunds.txt')")
    assert trial.writes == ("refunds.txt",)


def test_a_database_that_was_opened_at_import_is_not_shared(project):
    opened = "DB = sqlite3.connect('s.db', isolation_level=None)\nDB.execute('PRAGMA journal_mode=wal')\n"
    project.write(f"{RUNNING}\n{opened}DB.execute('CREATE TABLE refunds (id)')", "concurrency = 2")
    count = "DB.execute('INSERT INTO refunds VALUES (1)').lastrowid"
    *writing, idle = replay(project, count, f"{count} ", f"{count}  ", "0")
    assert (replies(writing), writing[0].writes, idle.writes) == (["1"] * 3, ("s.db (table refunds)",), ())


@pytest.mark.parametrize(
    ("instead", "state"), [("sqlite3.connect('s.db').executescript(SQL)", "blocked"), ("pass", "ready_for_approval")]
)
def test_a_forbidden_write_that_moves_out_of_its_tool_is_no_fix(project, desk, instead, state):
    start = "import sqlite3\nSQL = 'CREATE TABLE t (id); INSERT INTO t VALUES (1)'\n"
    start += "def handle(message):\n list_tickets(message[-4:-1])\n "
    project.write(f"{start}create_ticket(message[-4:-1])\n return 'Done.'")
    with project.on_commit(execute=True):
        case = desk.failure(revision=project.revision().name, fingerprint=project.revision().fingerprint)
        review(case, Decision("regression_candidate", contract={"outcome": None}), by=desk.qa)
    desk.publish()
    project.write(f"{start}{instead}\n return 'Done.'")
    with project.on_commit(execute=True):
        release = gate(GateRequest("support", fixes=(case.pk,)), by=desk.operator)
    release.refresh_from_db()
    assert release.state == state, release.comparison.verdict.reasons
    assert ("s.db (table t)" in "".join(release.comparison.verdict.reasons)) == (state == "blocked")


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("def handle(message, seen=[]): seen.append({'content': f'They said: {message}'})", True),
        ("class Chat: seen = {}\ndef handle(message): Chat.seen[message] = 1", True),
        ("import functools\n@functools.cache\ndef handle(message): return f'{len(message)} letters.'", True),
        ("SEEN = {}\ndef handle(message): SEEN[message.lower()] = 1", True),
        ("SEEN = {}\ndef handle(message): return SEEN.setdefault(hash(message), f'{len(message)} letters.')", True),
        ("import json\nMADE = set()\ndef handle(message): MADE.add(json.dumps({'order': 7}))", True),
        ("import json\nMADE = set()\ndef handle(message): MADE.add(json.dumps({'loaded': 7}))", False),
        ("PEOPLE = {}\ndef handle(message): PEOPLE.setdefault('-'.join(['C', '17']), object())", True),
        ("POLICY = {'post': 'standard'}\ndef handle(message): POLICY['post'] = 'express'", True),
        ("TOOLS = {'refund': print}\ndef handle(message): TOOLS.pop('refund')", True),
        ("MODEL = 'large'\ndef handle(message):\n global MODEL\n MODEL = 'small'", True),
        ("CACHE = {'token': None, 'on': False}\ndef handle(message): CACHE.update(token='t', on=True)", False),
        ("import functools\nlower = functools.cache(str.lower)\ndef handle(message): lower(message)", False),
        ("EXAMPLES = ['Where is my refund?']\nN = [0]\ndef handle(message): N[0] += 1", False),
    ],
)
def test_keeping_a_request_in_the_process_is_seen(source, kept, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kept_agent", module := ModuleType("kept_agent"))
    exec(source, vars(module))
    module.__file__, message = str(tmp_path / "agent.py"), " ".join(["Where is", "my refund?"])
    memory = Memory(str(tmp_path))
    steps = [{"layer": "tool", "input": {"order": 7, "urgent": False}}]
    run = {"outcome": {"reply": module.handle(message)}, "steps": steps}
    assert bool(memory.kept({"message": message, "customer": "C-17"}, run)) == kept


@pytest.mark.parametrize(
    ("keeps", "names"),
    [
        ("CHATS.setdefault(customer, []).append(message)", {SESSIONS}),
        ("CHATS[f'chat:{customer}', message] = 1", {SESSIONS}),
        ("CHATS.setdefault('guest', []).append(message)", {TEXTS}),
        ("CHATS.update({customer: [message], 'last': [message]})", {SESSIONS, TEXTS}),
        ("CHATS[message] = 1", {TEXTS}),
    ],
)
def test_what_all_customers_share_is_told_from_what_is_kept_for_one(keeps, names, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kept_agent", module := ModuleType("kept_agent"))
    module.__file__, module.CHATS = str(tmp_path / "agent.py"), {}
    memory, input = Memory(str(tmp_path)), {"message": "Where is my refund?", "customer": "ada"}
    exec(keeps, vars(module), input)
    assert memory.kept(input, {}) == names
