import resolveai_sdk as resolveai
from frontdesk.graph import build_graph

resolveai.declare(read=["get_learner", "list_lessons", "free_slots", "get_price", "search_help"])
graph = build_graph()


@resolveai.agent("driving")
def respond(learner: str, thread: str, message: str) -> str:
    config = {"configurable": {"thread_id": thread}, "recursion_limit": 12}
    state = graph.invoke({"learner": learner, "messages": [("user", message)]}, config)
    return state["messages"][-1].text
