"""Every address. An app's `api` module is served under `/api/v1/`, and its `urls` module at the root."""

from importlib import import_module

from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.utils.module_loading import module_has_submodule
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView

from kernel.api.problems import respond
from kernel.roles import GovernedApp
from resolveai.operations.metrics import MetricsEndpoint


def _from_apps(module: str) -> list[URLPattern | URLResolver]:
    ours = [app for app in apps.get_app_configs() if isinstance(app, GovernedApp)]
    modules = [import_module(f"{app.name}.{module}") for app in ours if module_has_submodule(app.module, module)]
    return [pattern for each in modules for pattern in getattr(each, "urlpatterns", ())]


@csrf_exempt
def _no_such_endpoint(request: HttpRequest) -> HttpResponse:
    return respond(404, "not_found", "There is no such endpoint. Paths end in a slash; see /api/v1/schema/.")


handler400 = "resolveai.operations.middleware.bad_request"
handler500 = "resolveai.operations.middleware.server_error"

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    *_from_apps("urls"),
    path("metrics", MetricsEndpoint.as_view()),
    path("admin/", admin.site.urls),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view()),
    path("api/v1/", include(_from_apps("api"))),
    re_path("^api/", _no_such_endpoint),
]
if settings.OIDC_ISSUER:
    urlpatterns.append(path("auth/oidc/", include("resolveai.operations.sign_in.oidc")))
