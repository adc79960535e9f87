"""What is wrong with an installation, and what to do about it."""

import os
import shutil
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

import httpx
from django.conf import settings
from django.core import checks
from django.db import Error, connection
from redis import RedisError

from kernel import ledger
from kernel.documents import View
from kernel.errors import Problem
from kernel.home import home
from kernel.immutability import unprotected_tables
from kernel.setup import ensure_database
from kernel.tasks import QUEUES
from replay.config import agent_settings
from replay.runner.pool import try_agent
from replay.sources.loader import load
from resolveai.operations import broker
from resolveai.operations.installation import require_own_keys
from resolveai.operations.models import Installation
from resolveai.operations.processes import check_settings
from resolveai.operations.sign_in.identities import read_grants
from resolveai.operations.workers import live_slots
from resolveai_sdk.replay import landlock

Status = Literal["ok", "warning", "fault", "skipped"]
Answer = tuple[Status, str]

_LITTLE_ROOM = 200 * 2**20
_LONG_WAIT_SECONDS = 300


class Examination(View):
    subject: str
    status: Status
    detail: str


def examine() -> Iterator[Examination]:
    yield _examine("data folder", _folder)
    yield (database := _examine("database", _database))
    yield _examine("broker", _broker)
    for subject, check in {"worker": _workers, "keys": _keys, "ledger": _ledger}.items():
        yield _examine(subject, check if database.status != "fault" else lambda: ("skipped", "It needs the database."))
    yield from _agents(Path(settings.REPLAY_FILE).resolve())
    yield _examine("deployment", _deployment)
    if settings.OIDC_ISSUER:
        yield _examine("single sign-on", _provider)


def _examine(subject: str, check: Callable[[], Answer]) -> Examination:
    try:
        return Examination(subject, *check())
    except (Problem, Error, RedisError, OSError, httpx.HTTPError) as error:
        return Examination(subject, "fault", " ".join(str(error).split()))


def _folder() -> Answer:
    folder = home()
    free = shutil.disk_usage(folder).free
    if not os.access(folder, os.W_OK):
        return "fault", f"This user cannot write to {folder}."
    if free < _LITTLE_ROOM:
        return "fault", f"The disk of {folder} has only {free // 2**20} MB left. Make room."
    secrets = [*folder.glob("keys/*"), *folder.glob("resolveai.sqlite3")]
    if exposed := [path for path in secrets if os.name == "posix" and path.stat().st_mode & 0o077]:
        return "fault", f"Other users may read {exposed[0]}. Run: chmod -R go-rwx {folder}"
    return "ok", f"{folder}, {free / 2**30:.1f} GB free."


def _database() -> Answer:
    ensure_database()
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            if (found := cursor.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                return "fault", f"The SQLite file is damaged ({found}). Restore a backup."
        else:
            cursor.execute("SELECT current_setting('fsync'), current_setting('synchronous_commit')")
            if "off" in cursor.fetchone():
                return "warning", "With `fsync` or `synchronous_commit` off, a crash can lose acknowledged runs."
    return "ok", f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}."


def _broker() -> Answer:
    if not broker.is_shared():
        return "ok", "Inside `resolveai serve`, since REDIS_URL is not set."
    try:
        waiting = {queue: broker.backlog(queue) for queue in QUEUES}
    except RedisError as error:
        return "fault", f"The Redis at REDIS_URL does not answer: {error}"
    for queue, (tasks, seconds) in waiting.items():
        if seconds > _LONG_WAIT_SECONDS:
            return "warning", f"{tasks} tasks have waited up to {seconds:.0f} s on `{queue}`. Add workers for it."
    return "ok", f"Redis, with {sum(each.tasks for each in waiting.values())} tasks waiting."


def _workers() -> Answer:
    slots = live_slots()
    idle = [queue for queue in QUEUES if not slots[queue]]
    if not idle:
        return "ok", ", ".join(f"{queue} × {slots[queue]}" for queue in QUEUES) + "."
    if broker.is_shared():
        return "fault", f"No worker takes from {', '.join(idle)}. Start `resolveai worker`, or read its log."
    return "warning", "No server is running. Commands do their own work; the console needs `resolveai serve`."


def _keys() -> Answer:
    if not Installation.objects.exists():  # a mere look from a laptop must not tie the database to it
        return "ok", "This database is new, and takes those of the first process that uses it."
    require_own_keys()
    return "ok", "They belong to this database."


def _ledger() -> Answer:
    head = ledger.verify()
    if tables := unprotected_tables():
        repair = "python -m django migrate --settings resolveai.settings"
        return "fault", f"A trigger that protects {tables[0]} is gone or off. To put it back, run: {repair}"
    return "ok", f"{head.sequence} entries, and the chain holds."


def _agents(file: Path) -> Iterator[Examination]:
    try:
        names = list(tomllib.loads(file.read_text("utf-8-sig")).get("agents", {}))
    except FileNotFoundError:
        yield Examination("agents", "warning", f"There is no {file}, so nothing replays. See `resolveai init`.")
    except (OSError, ValueError, TypeError) as error:
        yield Examination("agents", "fault", f"{file} cannot be read: {error}.")
    else:
        yield from (_examine(f"agent {name}", partial(_agent, name, file)) for name in names)


def _agent(name: str, file: Path) -> Answer:
    agent = agent_settings(name, file)
    for revision in agent.revisions:
        load(agent, revision)
    try_agent(agent)
    if unset := [variable for variable in agent.env if variable not in os.environ]:
        return "warning", f"`env` lists {', '.join(unset)}, which this process does not have."
    if not landlock.version():
        return (
            "warning",
            "This system has no Landlock, so a program that a replay starts can read all of this user's files.",
        )
    return "ok", f"{agent.entry or ' '.join(agent.command)}, in {agent.path(agent.source)}."


def _deployment() -> Answer:
    check_settings()
    if not settings.PUBLIC_URL:
        return "ok", "For this machine. To serve a company, set RESOLVEAI_PUBLIC_URL."
    if not settings.BEHIND_TLS:
        return "warning", "Passwords and tokens travel unencrypted. Put a TLS proxy in front, and use https://."
    found = checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True)
    return ("warning", found[0].msg) if found else ("ok", f"{settings.PUBLIC_URL}, behind a TLS proxy.")


def _provider() -> Answer:
    if not read_grants(settings.OIDC_GROUPS):
        return "fault", "RESOLVEAI_OIDC_GROUPS maps no group to a role, so nobody can sign in."
    httpx.get(f"{settings.OIDC_ISSUER}/.well-known/openid-configuration", follow_redirects=True).raise_for_status()
    return "ok", f"{settings.OIDC_ISSUER} answers."
