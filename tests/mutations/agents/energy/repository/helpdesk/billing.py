import httpx
from tenacity import retry, retry_if_exception_type, stop_after_attempt


class Billing:
    """The client of the billing service."""

    def __init__(self, url, timeout):
        self.http = httpx.Client(base_url=url, timeout=timeout)

    @retry(retry=retry_if_exception_type(httpx.TransportError), stop=stop_after_attempt(3), reraise=True)
    def account(self, number):
        return self.http.get(f"/accounts/{number}").raise_for_status().json()

    def create(self, resource, **fields):
        return self.http.post(f"/{resource}", json=fields).raise_for_status().json()
