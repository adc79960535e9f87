"""Work that an agent goes on with after its reply."""

import pytest

from resolveai_sdk.replay import memory

AGENT = """
import asyncio, concurrent.futures, queue, threading, urllib.request

def later():
    time.sleep(0.05)
    create_ticket("A")

async def later_on_the_loop():
    await asyncio.sleep(0.05)
    create_ticket("A")

def serve():
    while True:
        JOBS.get()()

JOBS = queue.Queue()

async def handle(message):
    %s
    return "Done."
"""
TICKET = ("create_ticket (after the reply)",)


@pytest.mark.parametrize(
    ("work", "writes"),
    [
        ("threading.Thread(target=later, daemon=True).start()", TICKET),
        ("threading.Timer(0.05, create_ticket, ['A']).start()", TICKET),
        ("concurrent.futures.ThreadPoolExecutor().submit(later)", TICKET),
        ("asyncio.get_running_loop().run_in_executor(None, later)", TICKET),
        ("asyncio.create_task(later_on_the_loop())", TICKET),
        ("threading.Thread(target=serve).start(); JOBS.put(later)", TICKET),
        ("threading.Thread(target=serve).start()", ()),
        ("threading.Timer(60, create_ticket, ['A']).start()", (memory.WORK,)),
        ("threading.Timer(0.05, urllib.request.urlopen, [URL]).start()", ("the network (after the reply)",)),
    ],
)
def test_a_gate_sees_what_is_tried_after_the_reply_and_it_has_no_effect(project, server, work, writes):
    backend = server()
    project.write(AGENT % work + f"URL = {backend.url!r}")
    trial = project.one(baseline=project.revision())
    assert (trial.verdict, trial.writes) == ("pass", writes)
    assert (project.marker.exists(), backend.requests) == (False, [])
