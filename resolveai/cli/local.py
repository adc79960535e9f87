"""Working on the local data, whether or not a server is running."""

from resolveai.kernel.accounts import local_operator
from resolveai.kernel.models import User
from resolveai.kernel.setup import ensure_database
from resolveai.kernel.tasks import run_tasks_in_place
from resolveai.operations.installation import require_own_keys
from runs.replay.keeping import keep_recorded_sources


def open_data() -> User:
    """Set the data up if need be, and return the operator that the command acts as."""
    ensure_database()
    require_own_keys()
    run_tasks_in_place()
    keep_recorded_sources()
    return local_operator()
