import re


def ungroup(text):
    return re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)


def pounds(pence):
    return f"£{pence / 100:,.2f}"
