import json
from urllib.request import Request, urlopen

import config


def call(path, body=None):
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(config.INSURER_URL + path, data, {"Content-Type": "application/json"}), timeout=10) as answer:
        return json.load(answer)
