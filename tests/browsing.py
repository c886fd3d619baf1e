"""The system's Chromium, driven by Playwright."""

from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.lab import PASSWORD
from tests.servers import QUIET_BROWSER, require

TIMEOUT_MS = 90_000


@pytest.fixture
def browser(monkeypatch):
    # Per test: Playwright's event loop would otherwise make Django refuse later tests' queries.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    path = require("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)


@contextmanager
def watched_page(browser, **options):
    """A page of its own session that fails on a console error or a request to another host.

    A test that expects an error checks and clears `page.faults`.
    """
    page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | options)
    page.set_default_timeout(TIMEOUT_MS)
    page.faults = faults = []

    def check_host(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", "localhost"):
            faults.append(f"request to {request.url}")

    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", check_host)
    yield page
    page.close()
    assert not faults


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page


def create_administrator(page, portal):
    page.goto(portal.setup_url)
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create administrator").click()
    expect(page.get_by_role("heading", name="Projects")).to_be_visible()


def log_in(page, url, username):
    page.goto(f"{url}/login/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("button", name="Log out")).to_be_visible()
