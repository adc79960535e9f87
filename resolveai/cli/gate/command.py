import os
from tempfile import TemporaryDirectory
from typing import Any, get_args

import click

from kernel.home import home_path
from releases.gate.policy import Aspect
from resolveai.cli import json_option, start_django
from resolveai.cli.gate.reports import ReportFiles, report_options


@click.command()
@click.option("--agent", required=True)
@click.option("--dataset", help="Default: the one that releases are judged by. Evidence of another cannot be approved.")
@click.option("--revision", help="A git ref or a name in resolveai.toml. Default: the source as it stands.")
@click.option("--fixes", type=int, multiple=True, metavar="INVESTIGATION", help="Block unless this one is fixed.")
@click.option("--routine", is_flag=True, help="Claim no fix and look for none: gate for regressions alone.")
@click.option("--tag", help="Run only items with this tag. Such evidence cannot be approved.")
@click.option("--changes", type=click.Choice(get_args(Aspect)), multiple=True, help="Declare a difference.")
@click.option("--rollback-plan", default="", help="Default: go back to the baseline.")
@click.option("--tested", default="", metavar="TEXT", help="Say how you tested the changes that no trial can check.")
@click.option("--branch", help="Default: that of the CI job or the git checkout.")
@click.option("--fresh", is_flag=True, help="Run new trials. Earlier ones of this revision still count.")
@click.option("--estimate", is_flag=True, help="Say what it would take, and run nothing.")
@click.option("--max-cost", type=click.FloatRange(0, min_open=True), help="Stop with no verdict at this many dollars.")
@click.option("--server", envvar="RESOLVEAI_SERVER", help="Run the trials here and have this server judge them.")
@report_options
@json_option
def gate(server: str | None, estimate: bool, **options: Any) -> None:
    """Replay the dataset on a revision and on its baseline, and decide whether it is ready for approval.

    Exits with 0 for ready_for_approval, 1 for blocked, and 2 if there is no verdict.
    """
    files = ReportFiles(*(options.pop(name) for name in ReportFiles._fields))
    if server:
        _keep_no_data()
    start_django()

    from resolveai.cli.gate.runs import finish, print_estimate, run

    if estimate:
        print_estimate(options, server)
    else:
        finish(*run(options, server), files)


def _keep_no_data() -> None:
    """A CI job needs no database and no lasting key. Any database or broker that it names is its own project's."""
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    if not home_path().exists():
        os.environ["RESOLVEAI_HOME"] = click.get_current_context().with_resource(TemporaryDirectory())
