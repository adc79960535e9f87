"""A small OpenID Connect provider on loopback: the code flow with PKCE. It signs in whoever `claims` describes."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "resolveai", "the client's secret"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.key = rsa.generate_private_key(65537, 2048)
        self.claims, self.challenges, self.down = {}, {}, False
        Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def discovery(self):
        names = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
        return {"issuer": self.issuer, "jwks_uri": f"{self.issuer}/keys"} | {
            name: f"{self.issuer}/{path}" for name, path in names.items()
        }

    def tokens(self, form):
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        if self.challenges.pop(form["code"], None) != proof.decode() or form["client_secret"] != CLIENT_SECRET:
            return 400, {"error": "invalid_grant"}
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "iat": int(time.time()), "exp": int(time.time()) + 300}
        identity = jwt.encode(claims | self.claims, self.key, "RS256")
        return 200, {"access_token": "opaque", "token_type": "Bearer", "id_token": identity}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        if self.server.down:
            self.reply(503, {})
        elif address.path == "/authorize":
            query, code = dict(parse_qsl(address.query)), secrets.token_hex()
            self.server.challenges[code] = query["code_challenge"]
            back = urlencode({"code": code, "state": query["state"]})
            self.reply(302, {}, Location=f"{query['redirect_uri']}?{back}")
        elif address.path == "/userinfo":
            self.reply(200, {"sub": self.server.claims["sub"]})
        else:
            self.reply(200, self.server.discovery())

    def do_POST(self):
        self.reply(*self.server.tokens(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))))

    def reply(self, status, document, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass
