"""Passwords, and OpenID Connect."""

from importlib.util import find_spec
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from resolveai.settings.base import INSTALLED_APPS, MIDDLEWARE
from resolveai.settings.environment import address, text
from resolveai.settings.web import PUBLIC_URL

AUTHENTICATION_BACKENDS = ["resolveai.operations.sign_in.passwords.ThrottledBackend"]
SHARED_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
AUTH_PASSWORD_VALIDATORS = SHARED_PASSWORD_VALIDATORS if PUBLIC_URL else []

OIDC_ISSUER = address("RESOLVEAI_OIDC_ISSUER", "https", "http").rstrip("/")
OIDC_NAME = text("RESOLVEAI_OIDC_NAME", "single sign-on")
OIDC_GROUPS = text("RESOLVEAI_OIDC_GROUPS", "{}")
OIDC_GROUPS_CLAIM = text("RESOLVEAI_OIDC_GROUPS_CLAIM", "groups")
if OIDC_ISSUER:
    if find_spec("allauth") is None:
        raise ImproperlyConfigured("RESOLVEAI_OIDC_ISSUER needs the `oidc` extra: pip install '.[oidc]'")
    # The ID token is trusted because it comes straight from the provider, which only TLS can show.
    if OIDC_ISSUER.startswith("http:") and urlsplit(OIDC_ISSUER).hostname not in {"127.0.0.1", "localhost", "::1"}:
        raise ImproperlyConfigured("RESOLVEAI_OIDC_ISSUER must start with https://, unless it is on this machine.")
    INSTALLED_APPS += ["allauth.account", "allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
    MIDDLEWARE.append("allauth.account.middleware.AccountMiddleware")
    SESSION_COOKIE_AGE = 12 * 3600  # groups are read at sign-in, so this is how long a lost one can linger
    SOCIALACCOUNT_ADAPTER = "resolveai.operations.sign_in.oidc.Adapter"
    _CLIENT = {
        "provider_id": "sso",
        "client_id": text("RESOLVEAI_OIDC_CLIENT_ID", "resolveai"),
        "secret": text("RESOLVEAI_OIDC_CLIENT_SECRET"),
        "settings": {
            "server_url": OIDC_ISSUER,
            "oauth_pkce_enabled": True,
            "scope": text("RESOLVEAI_OIDC_SCOPES", "openid profile email").split(),
        },
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_CLIENT]}}
