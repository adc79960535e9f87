"""One person's window on the console."""

import os
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.faults.deployment import Deployment
from tests.faults.servers import PostgreSQL, Redis

PASSWORD = "correct horse battery"
QUEUE = "investigations/investigation/"


@contextmanager
def installed(folder, *, company=False, **env):
    """On SQLite or, for a company and whenever the suite runs on PostgreSQL, on that and Redis."""
    if not (company or os.environ.get("DATABASE_URL")):
        with Deployment(folder, **env) as deployment:
            yield deployment
        return
    with (
        PostgreSQL(durable=False) as database,
        Redis() as redis,
        Deployment(folder, DATABASE_URL=database.new_database(), REDIS_URL=redis.url(), **env) as deployment,
    ):
        yield deployment


def serve(deployment, **env):
    """With Redis the server runs no task, so a worker is started too."""
    server = deployment.serve("--processes", "1", **env)
    if "REDIS_URL" in deployment.env:
        deployment.start("worker", **env).ready()
    return server.ready()


class Console:
    def __init__(self, context, url):
        self.page, self.url, self.errors = context.new_page(), url, []
        self.page.set_default_timeout(60_000)
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("dialog", lambda dialog: (self.errors.append("A script ran."), dialog.dismiss()))
        self.page.on("request", lambda sent: sent.url.startswith((url, "data:")) or self.errors.append(sent.url))
        self.main = self.page.get_by_role("main")

    def sign_in(self, name):
        self.open("")
        self.page.fill("[name=username]", name)
        self.page.fill("[name=password]", PASSWORD)
        self.press("Enter", leaves=True)

    def open(self, path):
        self.page.goto(f"{self.url}/admin/{path}")

    def press(self, key, *, leaves=False):
        if leaves:
            with self.page.expect_navigation():
                self.page.keyboard.press(key)
        else:
            self.page.keyboard.press(key)

    def follow(self, name):
        with self.page.expect_navigation():
            self.main.get_by_role("link", name=name).first.click()

    def submit(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=name, exact=True).click()

    def act(self, button, typed=None, *, submit=None):
        """Press a button, fill the dialog by its labels, and send it."""
        self.main.get_by_role("link", name=button, exact=True).click()
        dialog = self.page.get_by_role("dialog")
        for label, text in (typed or {}).items():
            dialog.get_by_label(label, exact=True).fill(text)
        self.submit(submit or button)

    def shows(self, text, within="main"):
        expect(self.page.locator(within)).to_contain_text(text)

    def is_accessible(self):
        found = Axe().run(self.page).response["violations"]
        serious = [each for each in found if each["impact"] in {"serious", "critical"}]
        assert not [(self.page.url, each["id"], each["nodes"][0]["html"]) for each in serious]
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), self.page.url


def set_up(scenarios):
    """Runs inside the deployment, and returns an agent's token. Hashing is slow, so the people share one hash."""
    from django.contrib.auth.hashers import make_password

    from kernel import accounts
    from kernel.models import User
    from tests.faults import inside

    roles = ["qa_owner", "engineer", "release_manager"]
    for role in roles:
        accounts.add_user(role, [role], by=accounts.local_operator())
    User.objects.filter(username__in=roles).update(password=make_password(PASSWORD))
    return inside.set_up(["agent"], scenarios)["agent"]
