import json
import socket
import stat

import httpx
import pytest

from tests.faults.deployment import client
from tests.faults.servers import wait_for

RUN = {"id": "r-1", "agent": "support", "input": "my secret words"}
PUBLIC = "https://resolveai.example.com"


def test_a_first_start_is_private_and_says_how_to_sign_in(laptop):
    laptop.home.mkdir(mode=0o755)
    server = laptop.serve().ready()

    with client(server) as http:
        assert http.get("/admin/login/").status_code == 200
        stranger = http.get("/admin/login/", headers={"Host": "elsewhere.example.com"})
    assert (stranger.status_code, stranger.json()["code"]) == (400, "unknown_host")
    assert server.output.read_text() == f"ResolveAI is at {server.url}/admin/\n"
    assert laptop.call("kernel.console.responses:console_link") == f"{server.url}/admin/"
    wait_for(lambda: "resolveai user add" in server.log.read_text(), "the hint")
    secrets = [*laptop.home.glob("keys/*"), *laptop.home.glob("*.sqlite3*")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in secrets} == {0o600}
    assert "Choose another" in laptop.run("serve", "--port", httpx.URL(server.url).port, expect=2)


def test_a_chunked_request_in_flight_is_answered_before_the_server_stops(laptop):
    token = laptop.tokens("agent")["agent"]
    server = laptop.serve(RESOLVEAI_LOG_LEVEL="info").ready()
    address, body = ("127.0.0.1", httpx.URL(server.url).port), json.dumps(RUN)
    head = f"Host: localhost\r\nAuthorization: Bearer {token}\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue"

    def refuses_connections():
        with socket.socket() as probe:
            return probe.connect_ex(address) != 0

    with socket.create_connection(address) as sender:
        sender.sendall(f"POST /api/v1/runs/ HTTP/1.1\r\n{head}\r\nContent-Type: application/json\r\n\r\n".encode())
        assert b"100 Continue" in sender.recv(100)
        server.popen.terminate()
        wait_for(refuses_connections, "the server to close its port")
        sender.sendall(f"{len(body):x}\r\n{body}\r\n0\r\n\r\n".encode())
        assert sender.recv(100).startswith(b"HTTP/1.1 201")

    assert server.popen.wait(60) == 0
    assert ("api/v1/runs/", 201) in [(line.get("route"), line.get("status")) for line in server.logged()]
    assert "secret words" not in server.log.read_text()


def test_behind_a_tls_proxy_the_deployment_checks_are_clean(laptop):
    laptop.env["RESOLVEAI_PUBLIC_URL"] = PUBLIC
    laptop.python("-m", "django", "check", "--deploy", "--fail-level=WARNING", "--settings=resolveai.settings")
    assert "too short" in laptop.run("user", "add", "ada", "--admin", expect=2, RESOLVEAI_PASSWORD="short")

    # Whatever name the proxy or Prometheus knows the server by, its links lead to the public one.
    with client(laptop.serve().ready()) as http:
        http.headers["Host"] = "web:8000"
        page = http.get("/admin/login/", headers={"X-Forwarded-Proto": "https"})
        plain = http.get("/admin/login/", headers={"X-Forwarded-Proto": "http"})
        probe = http.get("/healthz", headers={"X-Forwarded-Proto": "http"})

    assert "Secure" in page.headers["Set-Cookie"]
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert plain.headers["Location"] == f"{PUBLIC}/admin/login/"
    assert probe.status_code == 200


def test_servers_that_start_together_set_the_database_up_once(deployment):
    for server in [deployment.serve() for _ in range(3)]:
        server.ready()

    assert deployment.sql("SELECT count(*) FROM django_migrations WHERE app = 'resolveai'") == [(1,)]
    assert not deployment.errors()


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"DATABASE_URL": "mysql:x"}, "DATABASE_URL must start with postgres://"),
        ({"RESOLVEAI_OIDC_ISSUER": "http://id.example.com"}, "must start with https://"),
        ({"RESOLVEAI_RETENTION_DAYS": "-1"}, "RESOLVEAI_RETENTION_DAYS must be a whole number, 0 or more"),
        ({"RESOLVEAI_PUBLIC_URL": f"{PUBLIC}/resolveai"}, "no path"),
        ({"RESOLVEAI_PUBLIC_URL": PUBLIC, "RESOLVEAI_TRUSTED_PROXY": "10.0.0.0/8"}, "one IP address"),
        ({"RESOLVEAI_REDACT": "mail"}, "RESOLVEAI_REDACT"),
    ],
)
def test_a_wrong_setting_is_named(laptop, setting, cause):
    assert cause in laptop.run("serve", "--port", 0, expect=2, **setting)


def test_a_database_that_is_away_is_named_without_its_password(laptop):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgres://ada:hunter2@127.0.0.1:{deaf.getsockname()[1]}/x"
        message = laptop.run("serve", "--port", 0, expect=2, DATABASE_URL=url)

    assert "Cannot open the database" in message
    assert "hunter2" not in message


def test_a_sender_is_asked_to_wait_while_postgresql_is_locked(company):
    token = company.tokens("agent")["agent"]
    server = company.serve(DATABASE_URL=f"{company.env['DATABASE_URL']}?options=-c%20lock_timeout%3D500").ready()

    with client(server, token) as http:
        with company.connect() as other, other.transaction():
            other.execute("LOCK TABLE runs_run")
            locked = http.post("/api/v1/runs/", json=RUN)
        again = http.post("/api/v1/runs/", json=RUN)

    assert (locked.status_code, locked.headers["Retry-After"], again.status_code) == (503, "5", 201)


def test_another_program_s_database_is_left_alone(company):
    with company.connect() as database:
        database.execute("CREATE TABLE orders (id integer)")

    assert "it has the table orders" in company.run("run", "list", expect=2)
    assert company.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("orders",)]


def test_a_folder_with_other_keys_can_audit_the_database_but_not_work_on_it(company, tmp_path):
    other = {"RESOLVEAI_HOME": str(tmp_path / "other")}
    company.run("doctor", expect=1, **other)  # only looking does not make the database this folder's
    company.run("run", "list")

    assert "wrong_keys" in company.run("erase", "--customer", "c-1", "--reason", "Asked.", expect=2, **other)
    assert "wrong_keys" in company.run("worker", expect=2, **other)
    assert "holds" in company.run("ledger", "verify", **other)


def test_a_laptop_s_weak_password_does_not_open_a_server_on_a_network(laptop):
    laptop.run("user", "add", "ada", "--admin", RESOLVEAI_PASSWORD="short")

    with client(laptop.serve("--host", "0.0.0.0").ready()) as http:
        http.get("/admin/login/")
        form = {"username": "ada", "password": "short", "csrfmiddlewaretoken": http.cookies["csrftoken"]}
        assert "too weak" in http.post("/admin/login/", data=form).text
