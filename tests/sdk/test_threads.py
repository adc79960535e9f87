import asyncio
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool

import pytest

import resolveai_sdk as resolveai
from tests.sdk.steps import calls

written = []


@resolveai.tool
def write(key):
    written.append(key)


def groups(run):
    return [step.get("attributes", {}).get("together") for step in run["steps"]]


def on_a_thread(work, *args):
    thread = threading.Thread(target=work, args=args)
    thread.start()
    thread.join()


def on_an_executor(work, *args):
    with ThreadPoolExecutor() as pool:
        pool.submit(work, *args).result()


def on_a_pool(work, *args):
    with ThreadPool(1) as pool:
        pool.apply(work, args)


def on_the_loops_executor(work, *args):
    async def hand_over():
        await asyncio.get_running_loop().run_in_executor(None, work, *args)

    asyncio.run(hand_over())


def keys(run):
    return [arguments["key"] for _, arguments, _ in calls(run)]


@pytest.fixture
def worker():
    """Runs work on a thread that no run started."""
    jobs = queue.Queue()

    def serve():
        while job := jobs.get():
            job()
            jobs.task_done()

    def do(job):
        jobs.put(job)
        jobs.join()

    threading.Thread(target=serve).start()
    yield do
    jobs.put(None)


@pytest.mark.parametrize("elsewhere", [on_a_thread, on_an_executor, on_a_pool, on_the_loops_executor])
def test_a_call_on_another_thread_is_recorded_and_does_not_run_in_a_replay(elsewhere, runs, replay):
    written.clear()
    handle = resolveai.agent("support")(lambda key: elsewhere(write, key))
    handle("a")
    assert keys(runs[0]) == keys(replay(handle, runs[0])) == written == ["a"]


def test_runs_that_share_a_pool_keep_their_own_calls(runs):
    together = threading.Barrier(8)

    @resolveai.agent("support")
    def handle(key):
        together.wait()
        list(shared.map(write, [key] * 20))

    with ThreadPoolExecutor(2) as shared, ThreadPoolExecutor(8) as server:
        list(server.map(handle, range(8)))
    assert sorted(keys(run) for run in runs) == [[key] * 20 for key in range(8)]


def test_a_pools_worker_does_not_stay_with_the_run_that_started_it(worker, runs):
    def handle():
        shared.submit(write, "own").result()
        worker(lambda: shared.submit(write, "stranger").result())

    with ThreadPoolExecutor(1) as shared:
        resolveai.agent("support")(handle)()
    assert keys(runs[0]) == ["own"]


def test_runs_on_one_event_loop_keep_their_own_calls_in_the_order_they_began(runs):
    @resolveai.tool
    async def wait(key, seconds):
        await asyncio.sleep(seconds)

    @resolveai.agent("support")
    async def handle(key):
        await asyncio.gather(wait(key, 0.02), wait(key.upper(), 0))

    async def serve():
        await asyncio.gather(handle("a"), handle("b"))

    asyncio.run(serve())
    assert sorted(keys(run) for run in runs) == [["a", "A"], ["b", "B"]]


def test_calls_are_marked_as_together_only_if_they_overlap(runs):
    @resolveai.tool
    async def wait(key):
        await asyncio.sleep(0)

    @resolveai.agent("support")
    async def handle():
        await wait("a")
        await asyncio.gather(wait("b"), wait("c"), wait("d"))
        await asyncio.to_thread(write, "e")
        await asyncio.to_thread(write, "f")
        await asyncio.gather(wait("g"), wait("h"))

    asyncio.run(handle())
    assert groups(runs[0]) == [None, 1, 1, 1, None, None, 2, 2]


def test_all_the_calls_of_tasks_that_overlap_are_together(runs):
    async def twice(key):
        write(key)
        await asyncio.sleep(0)
        await asyncio.to_thread(write, key)

    @resolveai.agent("support")
    async def handle():
        write("before")
        await asyncio.gather(twice("a"), twice("b"))
        await asyncio.create_task(twice("alone"))
        write("after")

    asyncio.run(handle())
    assert groups(runs[0]) == [None, 1, 1, 1, 1, None, None, None]


def test_work_in_a_pool_is_together_unless_it_was_submitted_after_the_others_result(runs):
    @resolveai.agent("support")
    def handle():
        with ThreadPoolExecutor(1) as pool:
            list(pool.map(write, "abc"))
            pool.submit(write, "d").result()
            pool.submit(write, "e").result()

    handle()
    assert groups(runs[0]) == [1, 1, 1, None, None]


def test_a_strangers_thread_joins_a_run_only_when_the_work_is_carried(worker, runs):
    def handle():
        worker(lambda: write("stranger"))
        worker(resolveai.carry(lambda: write("carried")))

    resolveai.agent("support")(handle)()
    assert keys(runs[0]) == ["carried"]


def test_in_a_replay_not_even_a_strangers_thread_runs_a_tool(worker, replay):
    written.clear()
    recorded = {"agent": "support", "input": {}, "steps": [{"layer": "tool", "name": "write", "input": {"key": "a"}}]}
    assert (keys(replay(lambda: worker(lambda: write("a")), recorded)), written) == (["a"], [])


def test_work_that_outlives_its_run_is_not_put_into_the_next_customers(runs, caplog):
    late = resolveai.agent("support")(lambda: resolveai.carry(write))()
    resolveai.agent("support")(lambda: on_a_thread(late, "a"))()
    assert [keys(run) for run in runs] == [[], []]
    assert "after its run had ended" in caplog.text
