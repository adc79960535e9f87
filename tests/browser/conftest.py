"""Real Chromium against a real `resolveai serve`."""

import shutil

import httpx
import pytest
import yaml
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.console import QUEUE, Console, installed, serve
from tests.support import TRUTH, bad_run


@pytest.fixture(scope="module")
def browser():
    """For a module only: while Playwright's event loop runs, Django refuses to use the database."""
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            pytest.skip("Chromium is not installed; run `playwright install chromium`")
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def sessions():
    """Cookies by server and role, so that each person types their password once."""
    return {}


@pytest.fixture
def sign_in(browser, sessions):
    """`sign_in(server, "qa_owner")` opens a window. The test fails if any window logged an error."""
    consoles = []

    def open_window(server, role, **options):
        context = browser.new_context(viewport={"width": 1280, "height": 720}, **options)
        consoles.append(Console(context, server.url))
        if (server, role) in sessions:
            context.add_cookies(sessions[server, role])
            consoles[-1].open("")
        else:
            consoles[-1].sign_in(role)
            sessions[server, role] = [cookie for cookie in context.cookies() if "session" in cookie["name"]]
        return consoles[-1]

    yield open_window
    for console in consoles:
        console.page.context.close()
    assert [console.errors for console in consoles if console.errors] == []


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    (folder / "truth.yaml").write_text(yaml.safe_dump(TRUTH))
    with installed(folder) as deployment:
        token = deployment.call("tests.browser.console:set_up", str(folder))
        server = serve(deployment)
        server.headers = {"Authorization": f"Bearer {token}"}
        yield server


@pytest.fixture
def open_case(server, sign_in, request):
    """Posts this test's own bad run, and opens its case as a QA owner."""

    def open_as_qa(run=None, **options):
        posted = httpx.post(
            f"{server.url}/api/v1/runs/", json=bad_run(request.node.name, **run or {}), headers=server.headers
        )
        posted.raise_for_status()
        qa = sign_in(server, "qa_owner", **options)
        qa.open(f"{QUEUE}?q={request.node.name}")
        qa.press("j")
        qa.press("Enter", leaves=True)
        return qa

    return open_as_qa
