"""Working on the local data, whether or not a server is running."""

from collections.abc import Iterable

from django.conf import settings
from django.db.models import Model
from django.utils import timezone

from ingest.services.assembly import assemble_due
from kernel.accounts import local_operator
from kernel.console.responses import console_link
from kernel.errors import NotFound
from kernel.models import User
from kernel.setup import ensure_database
from kernel.tasks import run_tasks_in_place
from replay.sources.snapshots import keep_recorded_sources
from resolveai.cli.output import notes
from resolveai.operations.installation import require_own_keys
from runs.selectors import agent_named


def open_data() -> User:
    """Set the data up if need be, and return the operator that the command acts as."""
    ensure_database()
    require_own_keys()
    run_tasks_in_place()
    if not settings.REDIS_URL:  # A server that has stopped may have left spans that it acknowledged.
        assemble_due(timezone.now())
    keep_recorded_sources()
    return local_operator()


def note_unknown_agents(names: Iterable[str], operator: User) -> None:
    """For a limit that may be set before the agent's first run, and so cannot refuse a misspelt name."""
    for name in filter(None, names):
        try:
            agent_named(name, operator)
        except NotFound as unknown:
            notes.print(f"Note: {unknown.message}")


def note_link(model: type[Model], number: int | None = None, server: str = "") -> None:
    notes.print(f"In the console: {console_link(model, number, server)}")
