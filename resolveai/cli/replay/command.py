"""`resolveai replay`. It starts the agent before Django, so that the two load side by side."""

import re
from contextlib import suppress
from typing import Any

import click

from kernel.documents import parse
from kernel.errors import Problem
from kernel.home import replay_file
from replay.batches.limits import MAX_TRIALS, BatchLimits
from replay.config import agent_settings
from replay.items.spec import Fault
from replay.runner import warm_pool
from replay.runner.host import program_of
from replay.sources.loader import Loaded, load
from resolveai.cli import json_option, start_django

_POSITIVE = click.FloatRange(0, min_open=True)


@click.command()
@click.option("--agent", required=True)
@click.option("--dataset", help="A dataset's active version, or NAME@N.")
@click.option("--run", "keys", multiple=True, help="A recorded run's id.")
@click.option("--last", type=click.IntRange(1, MAX_TRIALS), help="The newest N recorded runs.")
@click.option("--resume", type=int, metavar="BATCH", help="Go on with a batch that stopped.")
@click.option("--cancel", type=int, metavar="BATCH", help="Cancel a batch, wherever it runs.")
@click.option("--fill", type=int, metavar="BATCH", help="Fill a dataset batch's misses from staging reads.")
@click.option("--trials", type=click.IntRange(1), default=1, show_default=True, help="For each item.")
@click.option("--turn", type=click.IntRange(0), help="With --run: only this turn of a conversation, from 0.")
@click.option("--revision", help="A git ref, or a revision in resolveai.toml. Default: the source as it stands.")
@click.option("--fault", "faults", multiple=True, metavar="TOOL=KIND[:N]", help="timeout, error or empty, N times.")
@click.option("--max-cost", type=_POSITIVE, help="Stop once this much is spent.")
@click.option("--max-tokens", type=click.IntRange(1), help="Stop once this many tokens are used.")
@click.option("--rate", "trials_per_minute", type=_POSITIVE, help="Start at most this many trials a minute.")
@click.option("--estimate", "estimate_only", is_flag=True, help="Say what it would use, and run nothing.")
@json_option
def replay(faults: tuple[str, ...], **options: Any) -> None:
    """Run the agent again, as resolveai.toml has it, against recorded tools. Ctrl-C stops it, resumably."""
    caps = {key: cap for key in ("max_cost", "max_tokens", "trials_per_minute") if (cap := options.pop(key))}
    options |= {"faults": list(map(_fault, faults)), "limits": parse(caps, BatchLimits) if caps else None}
    given = [name for name in ("dataset", "keys", "last", "resume", "cancel", "fill") if options[name]]
    if len(given) != 1:
        raise click.UsageError("Give one of --dataset, --run, --last, --resume, --cancel and --fill.")
    if options["turn"] is not None and given != ["keys"]:
        raise click.UsageError("--turn goes with --run.")
    if given[0] in ("dataset", "keys", "last") and not options["estimate_only"]:
        options["loaded"] = _warm_up(options["agent"], options["revision"])
    start_django()

    from resolveai.cli.replay.batches import Request, carry_out

    carry_out(Request(**options))


def _warm_up(agent: str, revision: str | None) -> Loaded | None:
    with suppress(Problem):  # It comes up again when the batch is planned.
        settings = agent_settings(agent, replay_file())
        loaded = load(settings, revision)
        warm_pool.warm_up(settings, program_of(settings, *loaded))
        return loaded
    return None


def _fault(text: str) -> Fault:
    if not (parts := re.fullmatch(r"(.+)=(timeout|error|empty)(?::([1-9]\d*))?", text)):
        raise click.BadParameter(f"{text!r} is not TOOL=timeout, TOOL=error or TOOL=empty.", param_hint="--fault")
    return parse({"tool": parts[1], "kind": parts[2], "times": parts[3] and int(parts[3])}, Fault)
