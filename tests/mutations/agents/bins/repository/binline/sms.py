import re
from datetime import date

import gsmtext

from binline.settings import CONFIG


def spoken(match):
    day = date.fromisoformat(match[0])
    return f"{day:%A} {day.day} {day:%B}"


def render(answer):
    text = gsmtext.simplify(answer).replace("**", "")
    text = re.sub(r"\d{4}-\d\d-\d\d", spoken, text)
    text = re.sub(r"\[([a-z-]+)]", rf"More: {CONFIG['sms']['site']}/\1", text)
    return text[: CONFIG["sms"]["max_characters"]]
