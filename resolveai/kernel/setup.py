"""Set-up on first use, and after an upgrade."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from resolveai.kernel.home import home


def ensure_database() -> None:
    """Apply any migration that is missing, which also creates the roles and triggers."""
    with FileLock(home() / "set-up.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
