"""The donor registry's API."""

import httpx

from donorline.config import config

client = httpx.Client(base_url=config["registry"]["url"], timeout=config["registry"].getint("timeout"))


def fetch(path):
    return client.get(path).raise_for_status().json()


def submit(path, donor, **fields):
    return client.post(path, json={"donor": donor} | fields).raise_for_status().json()
