"""How long a user waits for the first answer of each command. The median of five, by the clock."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

COMMAND = Path(sys.executable).with_name("resolveai")
AIRLINE = Path(__file__).parents[3] / "shared/data/tau-bench/gpt-4o-airline.json.gz"
IMPORT_SDK = "import time; start = time.perf_counter(); import resolveai_sdk; print(time.perf_counter() - start)"


def seconds(*arguments, set_up=False):
    """Until the command ends or, for `serve`, says where it listens. Each try has a new data folder."""
    with tempfile.TemporaryDirectory() as home:
        options = {
            "env": os.environ | {"RESOLVEAI_HOME": home},
            "stdout": subprocess.PIPE,
            "stderr": subprocess.DEVNULL,
        }
        if set_up:
            subprocess.run([COMMAND, "ledger", "verify"], check=True, **options)
        started = time.perf_counter()
        if arguments[0] != "serve":
            subprocess.run([COMMAND, *arguments], check=True, **options)
            return time.perf_counter() - started
        with subprocess.Popen([COMMAND, *arguments], **options) as server:
            assert b"/admin/" in server.stdout.readline()
            took = time.perf_counter() - started
            server.terminate()
        return took


def main(tries="5"):
    rows = {
        "import resolveai_sdk": lambda: float(subprocess.check_output([sys.executable, "-c", IMPORT_SDK])),
        "resolveai --help": lambda: seconds("--help"),
        "investigation list": lambda: seconds("investigation", "list", set_up=True),
        "serve": lambda: seconds("serve", "--port", "0", set_up=True),
        "serve, on first use": lambda: seconds("serve", "--port", "0"),
        "demo --no-serve": lambda: seconds("demo", "--no-serve"),
    }
    if AIRLINE.exists():
        rows["import 200 GPT-4o runs, on first use"] = lambda: seconds("import", AIRLINE)
    for name, measure in rows.items():
        print(f"{name:<40}{median(measure() for _ in range(int(tries))):.3f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
