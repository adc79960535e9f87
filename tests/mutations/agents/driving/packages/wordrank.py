import re


def words(text):
    return set(re.findall(r"[a-z]{3,}", text.lower()))


def best(query, documents):
    return max(documents, key=lambda document: len(words(query) & words(document)))
