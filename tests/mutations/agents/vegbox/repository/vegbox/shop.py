import httpx

from vegbox.settings import SETTINGS

http = httpx.Client(base_url=SETTINGS["shop_url"], timeout=10)


def get(path):
    return http.get(path).raise_for_status().json()


def post(path, **fields):
    return http.post(path, json=fields).raise_for_status().json()
