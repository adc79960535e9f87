from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

urlpatterns: list[URLPattern | URLResolver] = []
if settings.OIDC_ISSUER:
    urlpatterns.append(path("auth/oidc/", include("resolveai.operations.sign_in.oidc")))
