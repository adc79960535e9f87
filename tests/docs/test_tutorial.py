"""The tutorial, typed into a shell as it stands. Only its port is changed."""

import os
import re
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"
END_OF_BLOCK = "--- end of block ---"
# A reader takes longer to save a file than the server takes to start.
WAIT_FOR_SERVER = """
until python -c 'import os, urllib.request as r; r.urlopen(os.environ["RESOLVEAI_URL"] + "/healthz")' 2>/dev/null
do kill -0 $!; sleep 0.3; done"""


def as_typed(language, text):
    if language == "python":
        name = text.splitlines()[0].removeprefix("# ")
        return f"printf %s {shlex.quote(text)} > {name}"
    if language == "sh":
        return text + (WAIT_FOR_SERVER if text.endswith("&\n") else "")
    return ""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def run_in_shell(script, folder):
    author = {"NAME": "Reader", "EMAIL": "reader@example.com"}
    env = {f"GIT_{who}_{field}": value for who in ("AUTHOR", "COMMITTER") for field, value in author.items()}
    env |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "HOME": str(folder), "LANG": "C.UTF-8"}
    with (folder / "terminal").open("w") as terminal:
        shell = subprocess.Popen(
            ["bash", "-ec", f"trap 'kill $(jobs -p); wait' EXIT\n{script}"],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=terminal,
            stderr=terminal,
            start_new_session=True,
        )
    try:
        shell.wait(300)
    except subprocess.TimeoutExpired:
        os.killpg(shell.pid, signal.SIGKILL)
    printed = (folder / "terminal").read_text()
    assert shell.wait() == 0, printed
    return printed


def test_the_tutorial_prints_what_it_says_and_no_replay_opens_a_valve(tmp_path):
    page = PAGE.read_text().replace("8000", str(free_port()))
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    script = f"\necho '{END_OF_BLOCK}'\n".join(as_typed(*block) for block in blocks)

    printed = run_in_shell(script, tmp_path)

    # A `text` block quotes the output of the block before it.
    outputs = printed.split(END_OF_BLOCK)
    quoted = [(text, outputs[index - 1]) for index, (language, text) in enumerate(blocks) if language == "text"]
    assert quoted
    for text, output in quoted:
        for line in text.splitlines():
            assert line in output
    assert printed.count("Water is running") == 2
