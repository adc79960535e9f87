from datetime import timedelta

WEEKEND = {5, 6}


def add(day, count):
    while count:
        day += timedelta(days=1)
        if day.weekday() not in WEEKEND:
            count -= 1
    return day
