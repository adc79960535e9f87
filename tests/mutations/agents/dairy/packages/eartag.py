import re


def normalise(text):
    return re.sub(r"\D", "", text).lstrip("0")
