from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from resolveai.kernel.accounts import authenticate
from resolveai.kernel.models import User


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, object] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        user = authenticate(secret.strip())
        if user is None:
            message = "This token is unknown, expired or revoked. Make one with `resolveai token create`."
            raise AuthenticationFailed(message, "invalid_token")
        return user, user.token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
