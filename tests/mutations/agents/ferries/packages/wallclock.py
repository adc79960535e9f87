from datetime import datetime
from zoneinfo import ZoneInfo


def local(stamp, zone):
    return datetime.fromisoformat(stamp).astimezone(ZoneInfo(zone))
