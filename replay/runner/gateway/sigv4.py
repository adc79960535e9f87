"""AWS Signature Version 4. It covers the address, the body and the time, and the gateway may change all three."""

import hashlib
import hmac
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    import httpx

_SIGNED = re.compile(r"AWS4-HMAC-SHA256 Credential=(?P<key>[^/]+)/\d+/(?P<scope>[^,]+)")


def lacks_key(headers: Mapping[str, str], environment: Mapping[str, str]) -> bool:
    """Whether the request is signed with a key that the agent's variables do not hold."""
    signed = _SIGNED.match(headers.get("authorization", ""))
    return signed is not None and not (
        signed["key"] == environment.get("AWS_ACCESS_KEY_ID") and "AWS_SECRET_ACCESS_KEY" in environment
    )


def renew(request: "httpx.Request", environment: Mapping[str, str]) -> None:
    """Sign it again, if the agent signed it and with the same key."""
    signed = _SIGNED.match(request.headers.get("authorization", ""))
    if not signed or lacks_key(request.headers, environment):
        return
    moment = request.headers["x-amz-date"] = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    request.headers.pop("x-amz-content-sha256", None)
    names = sorted(name for name in request.headers if name == "host" or name.startswith("x-amz-"))
    path, _, query = request.url.raw_path.decode().partition("?")
    canonical = [
        request.method,
        quote(path),
        "&".join(sorted(query.split("&"))),
        *(f"{name}:{request.headers[name]}" for name in names),
        "",
        ";".join(names),
        hashlib.sha256(request.content).hexdigest(),
    ]
    scope = f"{moment[:8]}/{signed['scope']}"
    statement = f"AWS4-HMAC-SHA256\n{moment}\n{scope}\n{hashlib.sha256(chr(10).join(canonical).encode()).hexdigest()}"
    key = f"AWS4{environment['AWS_SECRET_ACCESS_KEY']}".encode()
    for part in (*scope.split("/"), statement):
        key = hmac.digest(key, part.encode(), "sha256")
    request.headers["authorization"] = (
        f"AWS4-HMAC-SHA256 Credential={signed['key']}/{scope}, SignedHeaders={';'.join(names)}, Signature={key.hex()}"
    )
