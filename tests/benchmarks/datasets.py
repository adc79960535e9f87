"""Reviewing an outage and looking after a dataset, through the command line, at a usual size and ten times that."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rich.console import Console
from rich.table import Table


def failed_run(number):
    order = {"order": f"A-{number}"}
    steps = [{"name": "get_refund", "effect": "read", "input": order, "error": "Timed out."}]
    return {"id": f"run-{number}", "agent": "support", "input": order, "steps": steps, "error": "Timed out."}


def measure(size, folder):
    (folder / "runs.jsonl").write_text("".join(json.dumps(failed_run(n)) + "\n" for n in range(size * 2)))
    rows = "".join(f"Order {n},A-{n},create_ticket\n" for n in range(size))
    (folder / "cases.csv").write_text("title,input.order,forbidden\n" + rows)
    keys = " ".join(f"order-{n}" for n in range(2, size))
    commands = {
        "set up": "user add bot --role agent",
        "import 2N like failures": "import runs.jsonl",
        "dismiss them as one group": "investigation dismiss 1 --group --reason outage",
        "add and approve N cases": "dataset add --agent support cases.csv --approve",
        "publish them": "dataset publish --agent support",
        "list them with their health": "dataset show --agent support --json",
        "revise them all": f'dataset revise --agent support {keys} --change {{"critical":true}} --reason money',
        "publish again": "dataset publish --agent support",
        "diff the two versions": "dataset diff --agent support @1 @2 --json",
    }
    environment = os.environ | {"RESOLVEAI_HOME": str(folder / "home")}
    for name, command in commands.items():
        started = time.perf_counter()
        arguments = [sys.executable, "-m", "resolveai", *command.split()]
        subprocess.run(arguments, cwd=folder, env=environment, check=True, capture_output=True)
        yield name, time.perf_counter() - started


def main(usual="500"):
    sizes, columns = (int(usual), 10 * int(usual)), []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(dict(measure(size, Path(folder))))
    table = Table("Seconds, with start-up", *(f"N = {size:,}" for size in sizes))
    for name in columns[0]:
        table.add_row(name, *(f"{column[name]:.1f}" for column in columns))
    Console().print(table)


if __name__ == "__main__":
    main(*sys.argv[1:])
