import re


def e164(number):
    digits = re.sub(r"\D", "", number)
    return "+44" + digits.removeprefix("44").removeprefix("0")
