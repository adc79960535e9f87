"""Each request is timed and logged by its route. A path or query string may hold a customer's id."""

import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from prometheus_client import Histogram

log = logging.getLogger("resolveai.request")

REQUESTS = Histogram(
    "resolveai_http_request_seconds", "Time to answer, in this process.", ["route", "status"], registry=None
)


def observe(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def answer(request: HttpRequest) -> HttpResponse:
        began = time.monotonic()
        response = get_response(request)
        seconds = time.monotonic() - began
        route, status = request.resolver_match.route if request.resolver_match else "", response.status_code
        REQUESTS.labels(route, status).observe(seconds)
        facts = {"method": request.method, "route": route, "status": status, "seconds": round(seconds, 3)}
        log.info("request", extra={"facts": facts})
        return response

    return answer
