"""How a command says that it failed: a sentence on stderr and, with `--json`, a document on stdout."""

import traceback

import click
from django.core.exceptions import ImproperlyConfigured

from kernel.errors import NotFound, Problem
from kernel.home import home_path
from resolveai.cli.output import as_text, has_printed_json, print_json
from resolveai.operations.outages import outage

_LOOKED_UP_IN_DATA = {"unknown_agent", "unknown_run", "unknown_user", "not_found"}


def report(error: Exception) -> None:
    problem = _as_problem(error)
    if isinstance(error, click.ClickException):
        error.show()
    else:
        click.echo(f"Error: {as_text(problem.message)} [{problem.code}]", err=True)
    # What a server refuses comes as a plain `Problem`, and is not about this machine's data.
    if isinstance(error, NotFound) and error.code in _LOOKED_UP_IN_DATA:
        click.echo(f"The data folder is {home_path()}. RESOLVEAI_HOME chooses another.", err=True)
    if not has_printed_json():
        print_json({"error": {"code": problem.code, "detail": problem.message}})


def _as_problem(error: Exception) -> Problem:
    match error:
        case Problem():
            return error
        case click.ClickException():
            return Problem("usage", error.format_message())
        case ImproperlyConfigured():
            return Problem("invalid_setting", str(error))
        case _ if busy := outage(error):
            return busy
        case OSError():
            return Problem("system_error", str(error))
    traceback.print_exception(error)
    return Problem("internal_error", str(error))
