"""The `resolveai` command. A subcommand is imported only when it is called, so `--help` answers at once."""

import atexit
import gc
import io
import os
import sys
from pkgutil import resolve_name
from typing import Any, NamedTuple

import click

from kernel import __version__


class Entry(NamedTuple):
    target: str
    summary: str
    needs_django: bool = True


COMMANDS = {
    "demo": Entry("demo:demo", "Run the whole chain on the example agent.", needs_django=False),
    "serve": Entry("processes:serve", "Start the console, the API and a worker."),
    "worker": Entry("processes:worker", "Start a Celery worker."),
    "user": Entry("accounts:user", "Add and deactivate users."),
    "token": Entry("accounts:token", "Create and revoke API tokens."),
    "init": Entry("init:init", "Write resolveai.toml for an agent.", needs_django=False),
    "run": Entry("runs:run", "List recorded runs, and show one."),
    "import": Entry("imports:import_", "Take in runs from files."),
    "remap": Entry("imports:remap", "Read kept spans again with today's mapping."),
    "export": Entry("runs:export", "Write runs as JSON Lines."),
    "erase": Entry("runs:erase", "Erase a customer's content."),
    "source": Entry("agents:source", "See and erase the stored copies of source."),
    "scenario": Entry("scenarios:scenario", "Apply business truth from YAML."),
    "agent": Entry("agents:agent", "Set an agent's rules and tool effects."),
    "rule": Entry("rules:rule", "Try, draft and find policy rules."),
    "investigation": Entry("investigations:investigation", "List and review investigations."),
    "evaluate": Entry("evaluation:evaluate", "Judge stored runs again."),
    "evaluator": Entry("evaluation:evaluator", "Define, try and activate functions and judges."),
    "label": Entry("evaluation:label", "Label runs, to measure evaluators against."),
    "diagnose": Entry("investigations:diagnose", "Have a model explain an investigation."),
    "dataset": Entry("datasets:dataset", "Add to, publish and compare datasets."),
    "replay": Entry("replay.command:replay", "Run the agent again, against recorded tools.", needs_django=False),
    "experiment": Entry("experiments:experiment", "Compare two revisions on a dataset."),
    "gate": Entry("gate.command:gate", "Decide whether a revision is ready for approval.", needs_django=False),
    "release": Entry("releases:release", "Remediations, baselines, gate policy and signing keys."),
    "verify": Entry("verify:verify", "Check an evidence package offline.", needs_django=False),
    "ledger": Entry("ledger:ledger", "Check the ledger's hash chain."),
    "webhook": Entry("webhooks:webhook", "Send ledger events to other systems."),
    "report": Entry("evaluation:report", "Report reliability and calibration."),
    "mcp": Entry("investigations:mcp", "Serve investigations to a coding agent, read-only."),
    "backup": Entry("backups:backup", "Write the database and keys to one file."),
    "restore": Entry("backups:restore", "Fill an empty installation from a backup."),
    "doctor": Entry("processes:doctor", "Name what is wrong with this installation."),
}


# Exit status 1 is kept for an answer of no: a blocked gate, evidence that does not hold.
_FAILED = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def _choose_json(ctx: click.Context, _option: click.Parameter, chosen: bool) -> None:
    ctx.meta["json"] = chosen


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_choose_json, help="Print one JSON document."
)


def wants_json() -> bool:
    ctx = click.get_current_context(silent=True)
    return bool(ctx and ctx.meta.get("json"))


class Commands(click.Group):
    def __call__(self, *args: Any, **options: Any) -> Any:
        """Arguments, file names, files and output are UTF-8, also under a locale that knows only ASCII."""
        if sys.getfilesystemencoding() == "ascii":
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        atexit.register(gc.freeze)  # Or Python would take every module apart before it exits.
        return super().__call__(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        entry = COMMANDS.get(cmd_name)
        if entry is None:
            return None
        if entry.needs_django:
            start_django()
        command: click.Command = resolve_name(f"{__name__}.{entry.target}")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, entry.summary) for name, entry in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> None:
        """click would exit with 1 for an interruption, a closed pipe or a crash, and a script read it as a verdict."""
        ctx.meta["json"] = "--json" in ctx.args  # for a failure that comes before the option is read
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except click.exceptions.Exit:
            raise
        except (KeyboardInterrupt, click.Abort):
            click.echo("\nInterrupted.", err=True)
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits
            ctx.exit(_PIPE_CLOSED)
        except Exception as error:
            from resolveai.cli.failures import report

            report(error)
            ctx.exit(_FAILED)


def start_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "resolveai.settings"
    # Runs are large trees with no cycles. The default collects every 700 objects, and walks all of Django too.
    gc.set_threshold(20_000)
    gc.disable()  # Importing makes many objects and little garbage.
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Turn an AI agent's failures into proof that the next version is safe to ship."""
