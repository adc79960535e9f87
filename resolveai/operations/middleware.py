"""What every request passes through: health probes, timing and logging, and the handlers for 400 and 500."""

import logging
import sys
import time
from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from prometheus_client import Histogram

from kernel import __version__
from kernel.api.problems import refusal, respond
from kernel.errors import Invalid, Problem
from kernel.ledger import head
from resolveai.operations.outages import outage

log = logging.getLogger("resolveai.request")

REQUESTS = Histogram(
    "resolveai_http_request_seconds", "Time to answer, in this process.", ["route", "status"], registry=None
)


def live() -> HttpResponse:
    return JsonResponse({"status": "ok", "version": __version__})


def ready() -> HttpResponse:
    """Only the database decides: with the broker away, runs are still taken in and nothing is lost."""
    try:
        head()
    except Error:
        return respond(503, "database_unavailable", "The database does not answer.", {"Retry-After": "5"})
    return live()


_PROBES = {"/livez": live, "/healthz": ready}


def probes(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware, because probes come over plain HTTP and to an address that is not among the allowed hosts."""

    def answer(request: HttpRequest) -> HttpResponse:
        probe = _PROBES.get(request.path_info.rstrip("/"))
        return probe() if probe else get_response(request)

    return answer


def observe(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Time and log each request by its route. A path or query string may hold a customer's id."""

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


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's `handler400`, which also sees what middleware raises."""
    if isinstance(exception, DisallowedHost):
        message = "This server does not answer to that host name. Behind a proxy, set RESOLVEAI_PUBLIC_URL."
        return _refuse(request, Invalid("unknown_host", message))
    return _refuse(request, Invalid("bad_request", "The request is malformed, or past a limit on its size."))


def server_error(request: HttpRequest) -> HttpResponse:
    if busy := outage(sys.exception()):
        return _refuse(request, busy)
    if _wants_page(request):
        return defaults.server_error(request)
    return respond(500, "server_error", "The server met a fault of its own. Its log says where.")


def _refuse(request: HttpRequest, problem: Problem) -> HttpResponse:
    response = refusal(problem)
    if _wants_page(request):
        response.content, response["Content-Type"] = problem.message, "text/plain"
    return response


def _wants_page(request: HttpRequest) -> bool:
    return "text/html" in request.headers.get("Accept", "")
