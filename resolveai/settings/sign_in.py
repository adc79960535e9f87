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
"""The provider's `https` address. Sign-in uses the code flow, with PKCE."""
OIDC_NAME = text("RESOLVEAI_OIDC_NAME", "single sign-on")
"""The name on the sign-in button."""
OIDC_GROUPS = text("RESOLVEAI_OIDC_GROUPS", "{}")
"""The roles and agents that each group grants, as JSON."""
OIDC_GROUPS_CLAIM = text("RESOLVEAI_OIDC_GROUPS_CLAIM", "groups")
"""The claim that lists a person's groups."""
_CLIENT_ID = text("RESOLVEAI_OIDC_CLIENT_ID", "resolveai")
_CLIENT_SECRET = text("RESOLVEAI_OIDC_CLIENT_SECRET")
_SCOPES = text("RESOLVEAI_OIDC_SCOPES", "openid profile email").split()
"""Add `groups` if the provider asks for it."""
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
        "client_id": _CLIENT_ID,
        "secret": _CLIENT_SECRET,
        "settings": {
            "server_url": OIDC_ISSUER,
            "oauth_pkce_enabled": True,
            "scope": _SCOPES,
        },
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_CLIENT]}}
