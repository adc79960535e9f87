from pathlib import Path

from langchain_core.messages import trim_messages
from langchain_core.prompts import ChatPromptTemplate
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from frontdesk.settings import settings
from frontdesk.tools import TOOLS, get_learner

# The provider is sent no more of a learner's record than this.
PROFILE_FIELDS = ("id", "name", "gearbox", "instructor", "home")

prompt = ChatPromptTemplate(
    [("system", Path(__file__).with_name("system.md").read_text()), ("placeholder", "{messages}")]
).partial(school=settings.school, notice_hours=settings.notice_hours)
model = ChatOpenAI(model=settings.model, temperature=settings.temperature).bind_tools(TOOLS)


class State(MessagesState):
    learner: str
    profile: dict


def load_profile(state: State):
    record = get_learner.invoke({"learner": state["learner"]})
    return {"profile": {field: record[field] for field in PROFILE_FIELDS}}


def assistant(state: State):
    recent = trim_messages(state["messages"], max_tokens=settings.history_messages, token_counter=len, start_on="human")
    profile = "; ".join(f"{field}: {value}" for field, value in state["profile"].items())
    return {"messages": [(prompt | model).invoke({"profile": profile, "messages": recent})]}


def build_graph():
    builder = StateGraph(State)
    builder.add_node("load_profile", load_profile)
    builder.add_node("assistant", assistant)
    builder.add_node("tools", ToolNode(TOOLS))
    builder.add_edge(START, "load_profile")
    builder.add_edge("load_profile", "assistant")
    builder.add_conditional_edges("assistant", tools_condition)
    builder.add_edge("tools", "assistant")
    return builder.compile(checkpointer=InMemorySaver())
