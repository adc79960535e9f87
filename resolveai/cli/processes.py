"""Commands that start the server and workers, and check an installation."""

import click
from django.conf import settings

from kernel.accounts import local_operator
from kernel.models import User
from kernel.setup import ensure_database
from kernel.tasks import QUEUES, Queue
from resolveai.cli import json_option
from resolveai.cli.output import notes, print_json, print_table
from resolveai.operations import broker, forks, processes, web
from resolveai.operations.doctor import examine
from resolveai.operations.installation import adopt_keys


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens it to the network.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option("--processes", "count", type=click.IntRange(1, 64), help="Default: one for each core, up to 4.")
def serve(host: str, port: int, count: int | None) -> None:
    """Start the console and the API. Without REDIS_URL, it is the worker too."""
    listener = web.listen(host, port)

    def greet(address: str) -> None:
        click.echo(f"ResolveAI is at {address}/admin/")
        if not User.objects.filter(is_staff=True, is_active=True).exists() and not settings.OIDC_ISSUER:
            notes.print("Nobody can sign in yet. In another terminal: resolveai user add NAME --admin")
        if not web.is_private(listener) and not settings.BEHIND_TLS:
            notes.print("This is plain HTTP on a network. Put a TLS proxy in front and set RESOLVEAI_PUBLIC_URL.")
        if broker.is_shared():
            notes.print("Tasks go to Redis, where `resolveai worker` takes them.")

    processes.serve(listener, ready=greet, processes=count or forks.usual_count())


@click.command()
@click.option("--queue", "queues", multiple=True, type=click.Choice(QUEUES), help="Take only from these queues.")
@click.option("--concurrency", type=click.IntRange(1, 256), help="Tasks at once from each queue.")
def worker(queues: tuple[Queue, ...], concurrency: int | None) -> None:
    """Take tasks from the Redis at REDIS_URL. Start as many as you need."""
    slots = {queue: concurrency or settings.WORKER_SLOTS[queue] for queue in queues or QUEUES}
    described = ", ".join(f"{queue} × {count}" for queue, count in slots.items())
    processes.work(slots, ready=lambda: click.echo(f"Working on {described}"))


@click.command()
@click.option("--adopt-keys", "adopt", is_flag=True, help="Accept this data folder's keys in place of lost ones.")
@json_option
def doctor(adopt: bool) -> None:
    """Name what is wrong with this installation. Exits with 1 if there is a fault."""
    if adopt:
        ensure_database()
        adopt_keys(by=local_operator())
    found = list(examine())
    healthy = all(each.status != "fault" for each in found)
    print_json({"healthy": healthy, "checks": found})
    print_table(["Check", "Status", "Detail"], [(each.subject, each.status, each.detail) for each in found])
    raise SystemExit(0 if healthy else 1)
