"""The back office's API."""

import json
from urllib.request import Request, urlopen

from saleroom.settings import HOUSE


def send(path, data=None):
    with urlopen(Request(HOUSE["api"] + path, data, {"Content-Type": "application/json"}), timeout=10) as response:
        return json.load(response)


def get(path):
    return send(path)


def post(path, **fields):
    return send(path, json.dumps(fields).encode())


def lot(number):
    return get(f"/sales/{HOUSE['sale']}/lots/{number}")


def client(paddle):
    return get(f"/clients/{paddle}")
