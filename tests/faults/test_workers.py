"""Queues, acknowledgement and shutdown, on real processes."""

import pytest

from tests.faults.deployment import Deployment, client
from tests.faults.servers import wait_for


@pytest.fixture(autouse=True)
def _with_plain_tasks(monkeypatch):
    monkeypatch.setattr(Deployment, "main", "tests.faults.plain_tasks")


def send(deployment, task, count):
    (deployment.folder / f"send-{task}-{count}").touch()


def marks(deployment, name, count=0):
    path = deployment.folder / name
    path.touch()
    wait_for(lambda: len(path.read_text().split()) >= count, f"{count} marks in {name}")
    return path.read_text().split()


def slow_among(messages):
    return sum(b"resolveai.slow" in message for message in messages)


def test_a_long_batch_starves_no_other_queue_and_a_stop_lets_its_tasks_finish(deployment):
    process = (deployment.start("worker") if "REDIS_URL" in deployment.env else deployment.serve()).ready()
    send(deployment, "slow", 20)
    marks(deployment, "begun", 4)
    send(deployment, "quick", 3)
    marks(deployment, "quick", 3)

    process.popen.terminate()
    wait_for(lambda: not deployment.sql("SELECT name FROM operations_workerprocess"), "the worker to sign off")
    (deployment.folder / "go").touch()

    assert process.popen.wait(60) == 0
    assert sorted(marks(deployment, "done")) == ["0", "1", "2", "3"]
    assert not deployment.errors()


def test_workers_share_a_batch_and_hold_only_what_they_are_running(company, redis):
    workers = [company.start("worker", "--concurrency", 1) for _ in range(2)]
    send(company, "slow", 5)

    assert sorted(marks(company, "begun", 2)) == sorted(str(each.popen.pid) for each in workers)
    wait_for(lambda: slow_among(redis.client.lrange("replay", 0, -1)) == 3, "the rest to stay in the queue")

    workers[0].kill()
    (company.folder / "go").touch()
    marks(company, "done", 4)
    assert workers[1].stop() == 0
    assert slow_among(redis.client.hvals("unacked")) == 1
    assert len(marks(company, "hourly")) == 1


def test_runs_are_taken_while_redis_is_away_and_workers_find_it_again(company, redis):
    token = company.tokens("agent")["agent"]
    server, worker = company.serve(), company.start("worker")
    marks(company, "hourly", 1)

    redis.crash()
    with client(server.ready(), token) as http:
        assert http.get("/healthz").status_code == 200
        assert http.post("/api/v1/runs/", json={"id": "r", "agent": "a", "input": "", "error": "!"}).status_code == 201
    redis.start()
    send(company, "quick", 2)

    marks(company, "quick", 2)
    assert worker.stop() == 0


def test_a_worker_that_redis_turns_away_is_not_counted_and_claims_no_periodic_task(company, redis):
    worker = company.start("worker", REDIS_URL=redis.url().replace("//", "//nobody:wrong@"))

    wait_for(lambda: "Periodic tasks could not be sent" in worker.log.read_text(), worker.log.read_text)

    assert company.sql("SELECT name FROM operations_workerprocess UNION SELECT task FROM kernel_schedule") == []


def test_another_program_s_celery_settings_are_not_followed(laptop, redis):
    laptop.serve(CELERY_BROKER_URL=redis.url(), CELERY_RESULT_BACKEND="django-db")

    marks(laptop, "hourly", 1)

    assert redis.client.keys() == []


def test_a_failed_task_is_logged_without_its_message(laptop):
    server = laptop.serve()
    send(laptop, "crash", 1)

    (failure,) = wait_for(laptop.errors, "the failure")

    assert failure["task"] == "resolveai.crash"
    assert failure["errors"][0]["type"] == "builtins.ValueError"
    assert "my card" not in server.log.read_text()


def test_a_worker_without_redis_says_what_to_do(laptop):
    assert "needs REDIS_URL" in laptop.run("worker", expect=2)
