"""Exit status 1 means an answer of no, so nothing else may end with it."""

import json
import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from kernel.errors import NotFound
from resolveai.cli import Commands, json_option, main
from resolveai.cli.output import print_json


@pytest.fixture
def run(monkeypatch):
    def raising(error, *arguments, after_printing=False):
        @click.command()
        @json_option
        def command():
            if after_printing:
                print_json({"done": True})
            raise error

        monkeypatch.setattr(Commands, "get_command", lambda *_: command)
        return CliRunner().invoke(main, ["command", *arguments])

    return raising


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (NotFound("unknown_run", "There is no such run."), "unknown_run"),
        (click.UsageError("Give --agent."), "usage"),
        (PermissionError("Not yours."), "system_error"),
        (ZeroDivisionError("A fault of ours."), "internal_error"),
    ],
)
def test_with_json_an_error_is_the_one_document(run, error, code):
    result = run(error, "--json")

    assert (result.exit_code, json.loads(result.stdout)) == (2, {"error": {"code": code, "detail": str(error)}})
    assert str(error) in result.stderr
    assert run(error).stdout == ""


def test_an_error_after_the_document_adds_no_second_one(run):
    assert json.loads(run(OSError(), "--json", after_printing=True).stdout) == {"done": True}


def test_an_error_quotes_nothing_that_a_terminal_would_act_on(run):
    assert "\\x1b[2J" in run(NotFound("unknown_run", "There is no run \x1b[2J.")).stderr


def test_an_interruption_is_no_verdict(run):
    assert run(KeyboardInterrupt()).exit_code == 130


def test_a_closed_pipe_is_no_verdict_and_no_error(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    command = [sys.executable, "-m", "resolveai", "ledger", "verify"]

    result = subprocess.run(
        command, env=environment | {"RESOLVEAI_HOME": str(tmp_path)}, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)

    assert (result.returncode, result.stderr) == (141, b"")


def test_a_damaged_database_is_named_without_a_traceback(cli, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "resolveai.sqlite3").write_text("not a database" * 100)

    assert cli("run", "list", expect=2).stderr.startswith("Error: Cannot open the database: file is not a database")
