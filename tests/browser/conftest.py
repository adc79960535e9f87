"""Real Chromium against a real `resolveai serve`."""

import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.console import Console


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
