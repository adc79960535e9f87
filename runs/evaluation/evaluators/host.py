"""Runs a team's function in a process of its own, with the standard library alone.

Called with the entry point and a time limit. It prints a fingerprint of the code that it loaded, then answers each
line of stdin, a run, with one line.
"""

import faulthandler
import hashlib
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name


def main(entry: str, seconds: float) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # What the function prints is not an answer.
    sys.path.insert(0, str(Path.cwd()))
    faulthandler.dump_traceback_later(seconds, exit=True)
    module, _, name = entry.partition(":")
    function = resolve_name(f"{module.removesuffix('.py').replace('/', '.')}:{name}")
    print(json.dumps(fingerprint()), file=answers)
    for line in sys.stdin:
        faulthandler.dump_traceback_later(seconds, exit=True)
        print(answer(function, line), file=answers)


def answer(function: Callable[[object], object], line: str) -> str:
    try:
        result = function(json.loads(line))
        value, explanation = result if isinstance(result, tuple) else (result, "")
        return json.dumps({"value": value, "explanation": str(explanation)[:2000]})
    except Exception as error:
        return json.dumps({"error": f"{type(error).__name__}: {error}"[:2000]})


def fingerprint() -> str:
    """Over the loaded files of the team's folder, leaving out installed packages."""
    root, digest = Path.cwd(), hashlib.sha256()
    files = {Path(file) for module in list(sys.modules.values()) if (file := getattr(module, "__file__", None))}
    for file in sorted(files - {Path(__file__)}):
        installed = "site-packages" in file.parts or file.is_relative_to(Path(os.__file__).parent)
        if file.is_relative_to(root) and not installed:
            digest.update(file.relative_to(root).as_posix().encode() + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
