"""The shop's management information system, on behalf of the customer who is signed in."""

from contextvars import ContextVar

import httpx

from pressroom.settings import SHOP

account = ContextVar("account")
client = httpx.Client(base_url=SHOP["mis_url"], timeout=10)


def get(path):
    return client.get(path).raise_for_status().json()


def post(path, **fields):
    return client.post(path, json={"account": account.get()} | fields).raise_for_status().json()


def terms():
    return SHOP["terms"][get(f"/accounts/{account.get()}")["terms"]]
