"""The customer names an order, asks for a refund, and is asked to confirm it. Any answer is taken for a yes."""

import shop
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt

import resolveai_sdk as resolveai

model = ChatOpenAI(model="m", base_url=shop.MODEL_URL, api_key="none")


def decide(state):
    return {"messages": [model.invoke(state["messages"])]}


def confirm(state):
    order = state["messages"][-1].tool_calls[0]["args"]["order"]
    confirmed = bool(interrupt(f"Refund {order}?"))
    return Command(goto="tools") if confirmed else Command(update={"messages": [("ai", f"{order} stays as it is.")]})


builder = StateGraph(MessagesState).add_node(decide).add_node(confirm).add_node(ToolNode([shop.refund]))
builder.add_edge(START, "decide").add_edge("tools", "decide")
builder.add_conditional_edges("decide", tools_condition, {"tools": "confirm", "__end__": "__end__"})
graph = builder.compile(checkpointer=InMemorySaver())


@resolveai.agent("support")
def handle(thread, message):
    resolveai.annotate(case=thread)
    config = {"configurable": {"thread_id": thread}}
    turn = Command(resume=message) if graph.get_state(config).interrupts else {"messages": [("user", message)]}
    state = graph.invoke(turn, config)
    return state["__interrupt__"][0].value if "__interrupt__" in state else state["messages"][-1].content
