DAYS = {"day": 1, "week": 7, "month": 30}


def in_days(text):
    count, unit = text.split()
    return int(count) * DAYS[unit.removesuffix("s")]
