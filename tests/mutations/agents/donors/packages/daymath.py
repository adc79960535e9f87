import calendar
from datetime import timedelta


def add(day, count, unit):
    if unit != "months":
        return day + timedelta(**{unit: count})
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return day.replace(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
