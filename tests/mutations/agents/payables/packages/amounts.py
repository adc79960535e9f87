import re


def to_cents(text):
    whole, fraction = re.fullmatch(r"([\d.,]+?)(?:[.,](\d\d))?", text.strip()).groups("0")
    return int(re.sub(r"\D", "", whole)) * 100 + int(fraction)
