import re


def tidy(text):
    return re.sub(r"[ \t]+", " ", text.replace("**", "")).strip()
