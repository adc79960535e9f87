import asyncio
import operator
import subprocess
import sys
from typing import Annotated, TypedDict
from uuid import uuid4

import pytest
from langchain.agents import create_agent
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException, tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolRuntime
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, Interrupt, Send, interrupt

import resolveai_sdk as resolveai
from resolveai_sdk import snapshots
from tests.sdk.steps import calls, in_layer, reply

THREAD = {"configurable": {"thread_id": "t"}}


class Notes(TypedDict):
    notes: Annotated[list, operator.add]


class CountingSaver(InMemorySaver):
    def get_next_version(self, current, channel):
        return (current or 0) + 1


def chat(model, *tools, asynchronous=False, **options):
    graph = create_agent(ChatOpenAI(model="m", base_url=model.url, api_key="none"), tools, **options)

    @resolveai.agent("support")
    def handle(message, resume=None):
        turn = Command(resume=resume) if resume else {"messages": [("user", message)]}
        state = asyncio.run(graph.ainvoke(turn, THREAD)) if asynchronous else graph.invoke(turn, THREAD)
        return state["__interrupt__"][0].value if "__interrupt__" in state else state["messages"][-1]

    return handle


def line(state, *nodes, **options):
    return (
        StateGraph(state)
        .add_sequence([(f"n{n}", node) for n, node in enumerate(nodes)])
        .add_edge(START, "n0")
        .compile(**options)
    )


def noting(graph, config=THREAD):
    @resolveai.agent("notes")
    def handle(note=None, resume=None):
        return graph.invoke(Command(resume=resume) if resume else {"notes": [note]}, config)["notes"]

    return handle


@pytest.mark.parametrize("asynchronous", [False, True])
def test_parallel_calls_are_recorded_and_replayed_without_running(asynchronous, model, runs, replay):
    ran = []

    @tool
    def refund(order: str, runtime: ToolRuntime) -> dict:
        """Refund an order."""
        ran.append(order)
        return {"refunded": order}

    model.script["Refund"] = [[("refund", {"order": "A"}), ("refund", {"order": "B"})], "Done"]
    handle = chat(model, refund, asynchronous=asynchronous)
    handle("Refund")
    assert sorted(calls(runs[0]), key=str) == [("refund", {"order": "A"}, None), ("refund", {"order": "B"}, None)]
    assert reply(replay(handle, runs[0])) == "Done"
    assert model.requests[3]["messages"][-1]["content"] == '{"refunded": "B"}'
    assert sorted(ran) == ["A", "B"]


@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_calls_of_one_step_are_together_however_quick_they_are(asynchronous, model, runs):
    def refund(order: str) -> str:
        """Refund an order."""
        return "ok"

    steps = [[("refund", {"order": order}) for order in orders] for orders in ("ABC", "D", "EF")]
    model.script["Refund"] = [*steps, "Done"]
    chat(model, refund, asynchronous=asynchronous)("Refund")
    assert [step.get("attributes", {}).get("together") for step in in_layer(runs[0], "tool")] == [1, 1, 1, None, 2, 2]


def test_a_handled_tool_error_is_recorded_as_an_error_and_handled_again(runs, replay):
    @tool
    async def refund(order: str) -> str:
        """Refund an order."""
        raise ToolException("Too late.")

    refund.handle_tool_error = True
    handle = resolveai.agent("support")(lambda order: asyncio.run(refund.ainvoke(order)))
    handle("A")
    assert in_layer(runs[0], "tool")[0]["error"]["message"] == "Too late."
    assert reply(replay(handle, runs[0])) == "Too late."


def test_a_replayed_command_answers_the_new_call_id(model, runs, replay):
    @tool
    def remember(runtime: ToolRuntime) -> Command:
        """Remember the customer."""
        return Command(update={"messages": [ToolMessage("Noted", tool_call_id=runtime.tool_call_id)]})

    model.script["Remember"] = [[("remember", {})], "Done"]
    handle = chat(model, remember)
    handle("Remember")
    assert reply(replay(handle, runs[0])) == "Done"


@pytest.mark.parametrize("asynchronous", [False, True])
def test_an_interrupt_inside_a_tool_replays_in_both_turns(asynchronous, model, runs, replay):
    ran = []

    @tool
    def refund(order: str) -> str:
        """Refund an order."""
        ran.append(interrupt(f"Refund {order}?"))
        return "Refunded"

    model.script["Refund"] = [[("refund", {"order": "A"})], "Done"]
    handle = chat(model, refund, checkpointer=InMemorySaver(), asynchronous=asynchronous)
    handle("Refund"), handle(None, resume="yes")
    assert in_layer(runs[0], "tool")[0]["error"]["control_flow"]
    assert [reply(replay(handle, run)) for run in runs] == ["Refund A?", "Done"]
    assert ran == ["yes"]


@pytest.mark.parametrize("saver", [InMemorySaver, CountingSaver])
def test_a_turn_replays_from_its_own_checkpoint_and_leaves_the_real_one_alone(saver, runs, replay):
    graph = line(Notes, lambda state: {"notes": [len(state["notes"])]}, checkpointer=saver())
    handle = noting(graph)
    for note in "abc":
        handle(note)
    assert [reply(replay(handle, run)) for run in runs] == [reply(run) for run in runs]
    assert graph.get_state(THREAD).values["notes"] == ["a", 1, "b", 3, "c", 5]


@pytest.mark.parametrize("anew", [False, True])
def test_a_checkpointer_that_each_request_makes_anew_is_seen_to_forget(anew, runs, replay):
    kept, seen = InMemorySaver(), []

    @resolveai.agent("notes")
    def handle(note):
        line(Notes, lambda _: {}, checkpointer=InMemorySaver() if anew else kept).invoke({"notes": [note]}, THREAD)
        seen.append(snapshots.is_forgotten())

    handle("a")
    replay(handle, runs[0])
    assert seen == [False, anew]


def test_a_thread_id_that_the_agent_makes_up_anew_still_finds_its_state(runs, replay):
    def restarted():
        return noting(line(Notes, lambda _: {}, checkpointer=InMemorySaver()), {"configurable": {"thread_id": uuid4()}})

    handle = restarted()
    handle("a"), handle("b")
    assert reply(replay(restarted(), runs[1])) == ["a", "b"]


@pytest.mark.parametrize(
    ("before", "after", "notes"),
    [
        (str, "shop:{}".format, ["a", "b"]),
        (str, lambda _: str(uuid4()), ["b"]),
        (lambda _: "main", lambda _: str(uuid4()), ["b"]),
    ],
)
def test_a_revision_that_loses_its_thread_id_loses_the_conversation_in_a_replay_too(before, after, notes, runs, replay):
    def revision(thread_of):
        graph = line(Notes, lambda _: {}, checkpointer=InMemorySaver())

        @resolveai.agent("notes")
        def handle(note, session):
            return graph.invoke({"notes": [note]}, {"configurable": {"thread_id": thread_of(session)}})["notes"]

        return handle

    handle, session = revision(before), str(uuid4())
    handle("a", session), handle("b", session)
    assert reply(replay(revision(after), runs[1])) == notes


def test_an_interrupt_in_a_subgraph_is_resumed_where_it_paused(runs, replay):
    visits = []
    inner = line(Notes, lambda _: visits.append(1), lambda _: {"notes": [interrupt("Sure?")]})
    handle = noting(line(Notes, inner, checkpointer=InMemorySaver()))
    handle("a"), handle(resume="yes")
    assert reply(replay(handle, runs[1])) == reply(runs[1])
    assert (reply(runs[1])[-1], visits) == ("yes", [1])


def test_pending_sends_are_restored(runs, replay):
    builder = StateGraph(Notes).add_node("ask", lambda item: {"notes": [f"{item}: {interrupt(item)}"]})
    builder.add_conditional_edges(START, lambda state: [Send("ask", state["notes"][0])])
    handle = noting(builder.compile(checkpointer=InMemorySaver()))
    handle("a"), handle(resume="yes")
    assert reply(replay(handle, runs[1])) == ["a", "a: yes"]


def test_a_delta_channel_is_restored_from_its_history(runs, replay):
    DeltaChannel = pytest.importorskip("langgraph.channels.delta").DeltaChannel

    class Deltas(TypedDict):
        notes: Annotated[
            list, DeltaChannel(lambda notes, writes: [*notes, *(each for added in writes for each in added)])
        ]

    handle = noting(line(Deltas, lambda _: {"notes": ["seen"]}, checkpointer=InMemorySaver()))
    handle("a"), handle("b"), handle("c")
    assert reply(replay(handle, runs[2])) == ["a", "seen", "b", "seen", "c", "seen"]


def test_the_long_term_store_is_read_from_the_recording_and_never_written(runs, replay):
    store = InMemoryStore()
    store.put(("customers",), "c", {"visits": 1})

    def count(state, runtime):
        visits = runtime.store.get(("customers",), "c").value["visits"] + 1
        runtime.store.put(("customers",), "c", {"visits": visits})
        return {"notes": [visits]}

    handle = noting(line(Notes, count, store=store))
    handle("a")
    store.put(("customers",), "c", {"visits": 9})
    assert reply(replay(handle, runs[0])) == ["a", 2]
    assert store.get(("customers",), "c").value == {"visits": 9}


def test_a_retrieval_is_answered_from_the_recording(runs, replay):
    shelf = ["Refunds take five days."]

    class Policies(BaseRetriever):
        def _get_relevant_documents(self, query):
            return [Document(text) for text in shelf]

    handle = resolveai.agent("support")(lambda question: Policies().invoke(question)[0].page_content)
    handle("Refunds?")
    shelf.clear()
    assert reply(replay(handle, runs[0])) == "Refunds take five days."


def test_a_store_is_intercepted_before_any_graph_has_run():
    script = """
import resolveai_sdk as resolveai
from langgraph.store.memory import InMemoryStore

with resolveai.capture() as runs:
    resolveai.agent("support")(lambda: InMemoryStore().put(("customers",), "c", {}))()
print(runs[0]["steps"][0]["name"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "store.put\n"


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ({}, "I cannot say."),
        ({"__interrupt__": [Interrupt("Sure?")]}, "Sure?"),
        ({"order": "A"}, {"order": "A", "messages": ["I cannot say."]}),
    ],
)
def test_the_reply_of_a_graph_leaves_out_what_the_tools_said(rest, said, runs):
    messages = [ToolMessage("Refunded", tool_call_id="1"), AIMessage("I cannot say.")]
    resolveai.agent("support")(lambda: {"messages": messages} | rest)()
    assert reply(runs[0]) == said


def test_a_config_is_part_of_an_agents_input_but_not_of_a_tools(runs):
    @resolveai.tool
    def look_up(order, config: RunnableConfig): ...

    @resolveai.agent("support")
    def handle(config: RunnableConfig):
        look_up("A", config)

    handle(THREAD)
    assert (runs[0]["input"], calls(runs[0])) == ({"config": THREAD}, [("look_up", {"order": "A"}, None)])


@pytest.mark.parametrize("answer", [ToolMessage, lambda content, **call: {"role": "tool", "content": content, **call}])
def test_a_hand_off_carries_the_conversation_of_the_replay(answer, model, runs, replay):
    @tool
    def transfer(runtime: ToolRuntime) -> Command:
        """Hand over to billing."""
        messages = [*runtime.state["messages"], answer("Transferred", tool_call_id=runtime.tool_call_id)]
        return Command(goto="billing", update={"messages": messages}, graph=Command.PARENT)

    chat_model = ChatOpenAI(model="m", base_url=model.url, api_key="none")
    graph = (
        StateGraph(MessagesState)
        .add_node("triage", create_agent(chat_model, [transfer]))
        .add_node("billing", create_agent(chat_model, []))
        .add_edge(START, "triage")
        .compile()
    )
    handle = resolveai.agent("support")(lambda message: graph.invoke({"messages": [("user", message)]}))
    model.script["My bill"] = [[("transfer", {})], "It is paid."]
    handle("My bill")
    replayed = replay(handle, runs[0])
    (recorded_call,), (replayed_call,) = (model.requests[n]["messages"][1]["tool_calls"] for n in (1, 3))
    assert (reply(replayed), replayed_call["id"] != recorded_call["id"]) == ("It is paid.", True)
    assert [each.get("tool_call_id") for each in model.requests[3]["messages"]] == [None, None, replayed_call["id"]]
