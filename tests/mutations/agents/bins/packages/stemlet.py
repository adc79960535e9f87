import re


def stem(word):
    return re.sub(r"(ies|y|s)$", "", word)


def stems(text):
    return {stem(word) for word in re.findall(r"[a-z]{3,}", text.lower())}
