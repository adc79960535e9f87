from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import pytest
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent
from pydantic_ai.capabilities import Instrumentation
from pydantic_ai.models.instrumented import InstrumentationSettings
from pydantic_ai.models.test import TestModel

from tests.faults.deployment import Deployment, client
from tests.faults.servers import wait_for
from tests.ingest import traffic
from tests.support import good_run

PROTOBUF = {"Content-Type": "application/x-protobuf"}


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("live")) as deployment:
        tokens = deployment.tokens("agent", "viewer")
        yield deployment, deployment.serve().ready(), tokens


def test_a_real_framework_with_the_stock_exporter_gives_a_run(live):
    _, server, tokens = live
    headers = {"Authorization": f"Bearer {tokens['agent']}"}
    provider = TracerProvider(resource=Resource({"service.name": "weather"}), shutdown_on_exit=False)
    exporter = OTLPSpanExporter(f"{server.url}/v1/traces", headers=headers, compression=Compression.Gzip)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    agent = Agent(TestModel(), capabilities=[Instrumentation(InstrumentationSettings(tracer_provider=provider))])

    @agent.tool_plain
    def get_weather(city: str) -> dict:
        return {"degrees": 12}

    agent.run_sync("Is it cold?")
    provider.shutdown()
    with client(server, tokens["viewer"]) as viewer:
        [listed] = wait_for(lambda: viewer.get("/api/v1/runs/?agent=weather").json()["results"], "the run")
        run = viewer.get(f"/api/v1/runs/{listed['id']}/").json()
    [call] = [step for step in run["steps"] if step["name"] == "get_weather"]
    assert (run["input"], call["output"], run["replayable"]) == ({"message": "Is it cold?"}, {"degrees": 12}, True)


def test_after_a_kill_under_load_everything_acknowledged_is_there_once(live):
    deployment, server, tokens = live
    numbers, traces, runs = count(1), [], []

    def load():
        with client(server, tokens["agent"]) as sender, suppress(httpx.TransportError):
            for number in numbers:
                body = traffic.protobuf([number])
                chunked = iter([body[:1000], body[1000:]])
                sender.post("/v1/traces", content=chunked, headers=PROTOBUF).raise_for_status()
                traces.append(traffic.trace_id(number).hex())
                runs.append(sender.post("/api/v1/runs/", json=good_run(f"r-{number}")).json()["id"])

    def stored():
        return deployment.sql("SELECT key, span_count FROM runs_run LEFT JOIN ingest_source ON run_id = id")

    with ThreadPoolExecutor() as pool:
        senders = [pool.submit(load) for _ in range(2)]
        try:
            wait_for(lambda: any(spans == traffic.SPANS for _, spans in stored()), "a run from spans")
        finally:
            server.kill()
    assert [sender.result() for sender in senders] == [None, None]
    server.launch()
    server.ready()
    wait_for(lambda: not deployment.sql("SELECT 1 FROM ingest_arrival LIMIT 1"), "assembly")
    found = dict(stored())
    assert len(found) == len(stored())
    assert {found[trace] for trace in traces} == {traffic.SPANS}
    assert found.keys() >= set(runs)
