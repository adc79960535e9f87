from datetime import datetime
from zoneinfo import ZoneInfo


def spoken(stamp, zone):
    moment = datetime.fromisoformat(stamp).astimezone(ZoneInfo(zone))
    return f"{moment:%A} {moment.day} {moment:%B} at {moment:%H:%M}"
