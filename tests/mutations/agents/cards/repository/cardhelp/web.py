import json
from urllib.request import Request, urlopen


def post(url, body, **headers):
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"} | headers)
    with urlopen(request, timeout=30) as response:
        return json.load(response)
