import json
from urllib.request import Request, urlopen

from binline.settings import CONFIG

DEPOT = CONFIG["depot"]


def get(path):
    with urlopen(DEPOT["url"] + path, timeout=DEPOT["timeout"]) as response:
        return json.load(response)


def post(path, **fields):
    data = json.dumps(fields | {"depot": DEPOT["code"]}).encode()
    request = Request(DEPOT["url"] + path, data, {"Content-Type": "application/json"})
    with urlopen(request, timeout=DEPOT["timeout"]) as response:
        return json.load(response)
