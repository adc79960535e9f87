import os
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from kernel import APPS_FOLDER
from kernel.errors import Refused
from kernel.home import home
from resolveai.cli import json_option, start_django, wants_json
from resolveai.cli.output import notes, out, print_json

EXAMPLE = APPS_FOLDER / "fixtures" / "support"


@click.command()
@click.option("--no-serve", is_flag=True, help="Stop after the chain, and leave the console closed.")
@click.option("--port", type=click.IntRange(0, 65535), help="The console's port. Default: 8000, or any free one.")
@json_option
def demo(no_serve: bool, port: int | None) -> None:
    """Run the whole chain on the example agent, in a data folder of its own."""
    folder = _move_into_new_folder()
    start_django()

    from resolveai.cli.walkthrough import Walkthrough
    from resolveai.operations.processes import serve

    listener = None if no_serve else _listen(port)
    console = notes if wants_json() else out
    walkthrough = Walkthrough(EXAMPLE, folder, console)
    print_json(walkthrough.run())
    if listener is None:
        console.print(f"\nTo look around: RESOLVEAI_HOME={folder} resolveai serve")
        console.print(walkthrough.login)
    else:
        serve(listener, ready=lambda url: console.print(f"\nThe console is at {url}/admin/\n{walkthrough.login}"))


def _move_into_new_folder() -> Path:
    """Nothing of a real installation's settings may reach the demo, least of all its database."""
    demos = home() / "demos"
    demos.mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="", dir=demos))
    for name in list(os.environ):
        if name.startswith("RESOLVEAI_") or name in {"DATABASE_URL", "REDIS_URL"}:
            del os.environ[name]
    os.environ.update(RESOLVEAI_HOME=str(folder), RESOLVEAI_TOML=str(EXAMPLE / "resolveai.toml"))
    return folder


def _listen(port: int | None) -> socket.socket:
    from resolveai.operations.web import listen

    if port is None:
        with suppress(Refused):
            return listen("127.0.0.1", 8000)
    return listen("127.0.0.1", port or 0)
