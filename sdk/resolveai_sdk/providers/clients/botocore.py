"""botocore's signer. To change a request to Bedrock the gateway must sign it again, wherever the key came from."""

from typing import Any

from resolveai_sdk.instrumentation import around
from resolveai_sdk.providers import routes
from resolveai_sdk.spans import Function


def fit(auth: Any) -> None:
    @around(auth.SigV4Auth, "add_auth")
    def add_auth(original: Function, signer: Any, request: object) -> Any:
        if signer.credentials:
            routes.signed_with(signer.credentials.access_key, signer.credentials.secret_key)
        return original(signer, request)
