"""A team's own functions, each in a process of its own. Only this machine's resolveai.toml can name one."""

import atexit
import json
import math
import os
import subprocess
import sys
import threading
import time
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta

from contracts.activity import brief
from contracts.findings import Check
from contracts.run import Name, RunDocument, spelled_out
from kernel.documents import Document, Json, dumps, parse
from kernel.errors import Invalid, located
from kernel.hashes import digest

_HOST = Path(__file__).with_name("host.py")
_LOAD_SECONDS = 60
_INHERITED = ("PATH", "LANG", "LC_ALL", "TZ", "TMPDIR", "SYSTEMROOT")


class Stopped(Exception):
    """The process gave no answer, and is gone. The message says why."""


class FunctionProcess:
    """Answers one run at a time. It ends by itself when this process does, because its stdin closes."""

    def __init__(self, python: Path | str, entry: str, folder: Path, environment: Mapping[str, str]) -> None:
        command: Sequence[Path | str] = (python, "-I", "-B", _HOST, entry)
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            raise Stopped(f"Its process cannot start: {error}.") from None
        greeting = self.ask("", _LOAD_SECONDS)
        if "error" in greeting:
            self.close()
            raise Stopped(f"Loading it raised {greeting['error']}")
        self.code: str = greeting["fingerprint"]

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, line: str, seconds: float) -> Json:
        process, answer = self._process, b""
        assert process.stdin is not None
        assert process.stdout is not None
        started, timer = time.monotonic(), threading.Timer(seconds, process.kill)
        timer.start()
        with suppress(BrokenPipeError):
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            answer = process.stdout.readline()
        timer.cancel()
        if answer.endswith(b"\n"):
            return json.loads(answer)
        self.close()
        ended = f"Its process ended with status {process.returncode}."
        raise Stopped(f"It took longer than {seconds:g} s." if time.monotonic() - started >= seconds else ended)

    def close(self) -> None:
        # Leaving the context closes the pipes and reaps the process.
        with suppress(BrokenPipeError), self._process as process:
            process.kill()


class FunctionSettings(Document):
    agent: Name
    entry: Annotated[str, Meta(pattern=r"^[\w./-]+:[\w.]+$")]
    """`module:function`, found in `source`."""
    source: str = "."
    python: str | None = None
    env: tuple[str, ...] = ()
    """Variables that the function inherits."""
    timeout_seconds: Annotated[float, Meta(gt=0, le=3600)] = 10
    at_least: float | None = None
    """A function that returns a number needs this, `at_most` or both."""
    at_most: float | None = None
    passing: tuple[str, ...] = ()
    """The categories that pass."""


class Function(NamedTuple):
    name: str
    settings: FunctionSettings
    folder: Path


_idle: dict[Function, FunctionProcess] = {}
"""One warm process for each function. Starting one costs a hundred times what a call does."""


def functions_in(file: Path) -> dict[str, Function]:
    try:
        tables = tomllib.loads(file.read_text("utf-8-sig")).get("evaluators", {})
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise Invalid("invalid_evaluator_file", f"{file} cannot be read: {error}.") from None
    functions = {}
    for name, table in parse(tables, dict[str, Json]).items():
        with located(f"[evaluators.{name}] in {file}"):
            functions[name] = Function(name, parse(table, FunctionSettings), file.absolute().parent)
    return functions


def fingerprint_of(function: Function) -> str:
    """A digest of the code that the function loads now, and of its bar."""
    try:
        process = _start(function)
    except Stopped as stopped:
        raise Invalid("evaluator_not_loadable", f"The evaluator {function.name} does not load. {stopped}") from None
    process.close()
    return _fingerprint(function, process)


def call(function: Function, run: RunDocument, *, version: str, fingerprint: str) -> Check:
    """Judge a run by a function. A run that hangs or kills the process costs only its own result."""
    try:
        process = _process_for(function, fingerprint)
        answer = process.ask(dumps(spelled_out(run)), function.settings.timeout_seconds)
    except Stopped as stopped:
        return Check(function.name, "function", "error", str(stopped), version)
    if _idle.setdefault(function, process) is not process:
        process.close()
    return _check(function, version, answer)


@atexit.register
def close_idle() -> None:
    while _idle:
        _idle.popitem()[1].close()


def _process_for(function: Function, fingerprint: str) -> FunctionProcess:
    if warm := _idle.pop(function, None):
        if warm.alive and _fingerprint(function, warm) == fingerprint:
            return warm
        warm.close()
    process = _start(function)
    if _fingerprint(function, process) != fingerprint:
        process.close()
        raise Stopped("Its code or bar is no longer this version's. Run `resolveai evaluator load`.")
    return process


def _start(function: Function) -> FunctionProcess:
    settings = function.settings
    python = function.folder / Path(settings.python).expanduser() if settings.python else sys.executable
    environment = {name: os.environ[name] for name in (*_INHERITED, *settings.env) if name in os.environ}
    return FunctionProcess(python, settings.entry, function.folder / settings.source, environment)


def _fingerprint(function: Function, process: FunctionProcess) -> str:
    settings = function.settings
    return digest([process.code, settings.entry, settings.at_least, settings.at_most, settings.passing])


def _check(function: Function, version: str, answer: Json) -> Check:
    check = partial(Check, function.name, "function", version=version)
    if "error" in answer:
        return check("error", f"It raised {answer['error']}")
    value = answer["value"]
    if (passed := _passes(value, function.settings)) is None:
        wanted = "a boolean, a number with `at_least` or `at_most` set, or a category with `passing` set"
        return check("error", f"It returned {brief(value)}. It must return {wanted}.")
    return check("pass" if passed else "fail", answer["explanation"] or f"It returned {brief(value)}.", value=value)


def _passes(value: Json, settings: FunctionSettings) -> bool | None:
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return value in settings.passing if settings.passing else None
    low, high = settings.at_least, settings.at_most
    if not isinstance(value, (int, float)) or not abs(value) < sys.float_info.max or (low is None and high is None):
        return None
    return (-math.inf if low is None else low) <= value <= (math.inf if high is None else high)
