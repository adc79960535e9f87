"""A team's own functions. Only this machine's resolveai.toml can name one."""

import json
import math
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta

from resolveai.kernel.documents import Document, Json, dumps, parse
from resolveai.kernel.errors import Invalid, located
from resolveai.kernel.hashing import digest
from runs.evaluation.findings import Check
from runs.evaluation.transcript import brief
from runs.format import Name, RunDocument

_HOST = Path(__file__).with_name("host.py")
_INHERITED = ("PATH", "LANG", "LC_ALL", "TZ", "TMPDIR", "SYSTEMROOT")


class FunctionSettings(Document):
    agent: Name
    entry: Annotated[str, Meta(pattern=r"^[\w./-]+:[\w.]+$")]
    source: str = "."
    python: str | None = None
    env: tuple[str, ...] = ()
    timeout_seconds: Annotated[float, Meta(gt=0, le=3600)] = 10
    at_least: float | None = None
    at_most: float | None = None
    passing: tuple[str, ...] = ()
    """The categories that pass."""


class Function(NamedTuple):
    name: str
    settings: FunctionSettings
    folder: Path


class _Output(NamedTuple):
    fingerprint: str | None
    answers: list[Json]
    stopped_because: str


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
    """Changes with the code that the function loads, and with its bar."""
    output = _run(function, ())
    if output.fingerprint is None:
        raise Invalid(
            "evaluator_not_loadable", f"The evaluator {function.name} does not load: {output.stopped_because}"
        )
    return output.fingerprint


def call(function: Function, runs: Sequence[RunDocument], *, version: str, fingerprint: str) -> Iterator[Check]:
    """One check for each run. A run that hangs or kills the process costs only its own result."""
    error = partial(Check, function.name, "function", "error", version=version)
    while runs:
        output = _run(function, runs)
        if output.fingerprint != fingerprint:
            changed = f"Its code or bar is no longer that of version {version}. Run `resolveai evaluator load`."
            yield from (error(changed if output.fingerprint else output.stopped_because) for _ in runs)
            return
        yield from (_check(function, version, answer) for answer in output.answers)
        if len(output.answers) < len(runs):
            yield error(output.stopped_because)
        runs = runs[len(output.answers) + 1 :]


def _run(function: Function, runs: Sequence[RunDocument]) -> _Output:
    settings = function.settings
    python = function.folder / Path(settings.python).expanduser() if settings.python else sys.executable
    try:
        done = subprocess.run(
            [python, "-I", "-B", _HOST, settings.entry, str(settings.timeout_seconds)],
            input="".join(f"{dumps(run)}\n" for run in runs).encode(),
            cwd=function.folder / settings.source,
            env={name: os.environ[name] for name in (*_INHERITED, *settings.env) if name in os.environ},
            capture_output=True,
            timeout=settings.timeout_seconds * (len(runs) + 1) + 30,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return _Output(None, [], f"Its process could not run: {error}.")
    code, *answers = [json.loads(line) for line in done.stdout.split(b"\n")[:-1]] or [None]
    bar = settings.entry, settings.at_least, settings.at_most, settings.passing
    return _Output(code and digest([code, bar]), answers, _why_it_stopped(done, settings))


def _why_it_stopped(done: subprocess.CompletedProcess[bytes], settings: FunctionSettings) -> str:
    errors = done.stderr.decode(errors="replace").strip()
    if "Timeout (" in errors:
        return f"It took longer than {settings.timeout_seconds:g} s."
    return f"Its process ended with status {done.returncode}. {errors.rpartition(chr(10))[2][:500]}".strip()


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
