import httpx

from frontdesk.settings import settings

client = httpx.Client(base_url=settings.diary_url, timeout=10)


def get(path):
    return client.get(path).raise_for_status().json()


def post(path, **fields):
    return client.post(path, json=fields).raise_for_status().json()
