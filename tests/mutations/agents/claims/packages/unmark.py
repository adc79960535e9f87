import re

MARKS = re.compile(r"[*`]")


def plain(text):
    return MARKS.sub("", text)
