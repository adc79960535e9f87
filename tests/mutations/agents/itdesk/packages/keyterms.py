import re

COMMON = {"a", "and", "can", "do", "for", "get", "how", "i", "in", "is", "my", "on", "the", "to", "what", "your"}


def extract(text):
    return set(re.findall(r"[a-z]+", text.lower())) - COMMON
