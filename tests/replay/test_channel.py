"""The two ends of the socket between a worker and an agent's process."""

import json
import os
from contextlib import closing

import pytest

from replay.runner.channel import Channel, CutOff
from resolveai_sdk.interception import Answer
from resolveai_sdk.replay import protocol
from resolveai_sdk.replay.protocol import VERSION, Done, Kill, Ready, Tried


@pytest.fixture
def ends():
    with closing(Channel(seconds=60, output_mb=1)) as worker:
        agent = protocol.Channel(os.dup(worker.far_ends[0]))
        with agent.socket:
            yield worker, agent


def test_a_message_arrives_as_it_was_sent_in_either_direction(ends):
    worker, agent = ends
    worker.send(Kill(7, wait=True))
    assert agent.receive() == Kill(7, wait=True)
    agent.send(tried := Tried(1, [Answer({"id": 2**70}), None, Answer(error="No")], {"agent.py": [3]}))
    assert worker.receive(Done, Tried) == tried


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        ([VERSION, "Done", {"value": 1}], "unknown kind, 'Done'"),
        ([VERSION, "Ready", {"forkable": "yes", "shareable": True}], "forkable"),
        ({"forkable": True, "shareable": True}, "cannot be read"),
    ],
)
def test_the_worker_takes_only_a_well_formed_message_of_a_kind_that_it_waits_for(ends, sent, told):
    worker, agent = ends
    agent.socket.sendall(json.dumps(sent).encode() + b"\n")
    with pytest.raises(CutOff, match=told):
        worker.receive(Ready)


@pytest.mark.parametrize("sent", [[VERSION - 1, "Kill", {"pid": 7}], {"entry": "agent:handle"}])
def test_an_agent_does_not_act_on_the_message_of_an_older_worker(ends, sent):
    worker, agent = ends
    worker.socket.sendall(json.dumps(sent).encode() + b"\n")
    with pytest.raises(RuntimeError, match="Start the worker again"):
        agent.receive()
