import json
from urllib.request import Request, urlopen

from itdesk.settings import SETTINGS


def call(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    request = Request(SETTINGS["service_url"] + path, data, {"Content-Type": "application/json"})
    with urlopen(request, timeout=10) as response:
        return json.load(response)
