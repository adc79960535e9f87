"""Reading a recorded run."""


def in_layer(run, layer):
    return [step for step in run["steps"] if step["layer"] == layer]


def calls(run):
    return [(step["name"], step["input"], step.get("effect")) for step in in_layer(run, "tool")]


def reply(run):
    assert "error" not in run, run["error"]
    return run["outcome"]["reply"]
