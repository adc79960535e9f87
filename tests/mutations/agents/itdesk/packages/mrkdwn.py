import re


def convert(markdown):
    text = re.sub(r"\*\*(.+?)\*\*", r"*\1*", markdown)
    return re.sub(r"\[([^]]+)]\(([^)]+)\)", r"<\2|\1>", text)
