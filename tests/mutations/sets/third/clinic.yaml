broken:
  old-tool-messages-pruned:
    kind: code
    edit:
      - - agent.py
        - "    return {\"messages\": [model"
        - |2-
              start = max(index for index, message in enumerate(recent) if message.type == "human")
              spoken = [message for message in recent[:start] if message.type != "tool" and message.content]
              recent = spoken + recent[start:]
              return {"messages": [model
  comment-becomes-part-of-a-value:
    kind: settings
    edit: [[settings.env, SITE=north, "SITE=north # the main site"]]
  times-shown-on-a-twelve-hour-clock:
    kind: code
    stage: with-fix
    edit:
      - [agent.py, "import os\n", "import os\nimport re\n"]
      - - agent.py
        - '    return state["messages"][-1].content'
        - |2-
              reply = state["messages"][-1].content
              return re.sub(r"\b(\d\d):(\d\d)", lambda time: f"{int(time[1]) % 12:02}:{time[2]} am", reply)

harmless:
  graph-built-in-a-function:
    kind: code
    edit:
      - - agent.py
        - |
          builder = StateGraph(MessagesState)
          builder.add_node("receptionist", receptionist)
          builder.add_node("tools", ToolNode(TOOLS))
          builder.add_edge(START, "receptionist")
          builder.add_conditional_edges("receptionist", tools_condition)
          builder.add_edge("tools", "receptionist")
          graph = builder.compile(checkpointer=InMemorySaver())
        - |
          def build_graph(checkpointer):
              builder = StateGraph(MessagesState)
              builder.add_node("front_desk", receptionist)
              builder.add_node("tools", ToolNode(TOOLS))
              builder.add_edge(START, "front_desk")
              builder.add_conditional_edges("front_desk", tools_condition)
              builder.add_edge("tools", "front_desk")
              return builder.compile(checkpointer=checkpointer)


          graph = build_graph(InMemorySaver())
  project-tooling-added:
    kind: docs
    stage: open
    write:
      pyproject.toml: "[tool.ruff]\nline-length = 120\n"
      .editorconfig: "root = true\n\n[*]\ninsert_final_newline = true\n"
      Makefile: "lint:\n\truff check .\n"
