def trim(body):
    return "\n".join(line for line in body.splitlines() if not line.startswith(">")).strip()
