"""Every page, in light and dark and on a tablet."""

from urllib.parse import urlencode

from axe_playwright_python.sync_playwright import Axe
from django.conf import settings

from tests.whole.routes import PAGES

DESKTOP, TABLET = {"width": 1280, "height": 900}, {"width": 768, "height": 1024}
SETTLED = """() => !document.querySelector(
    ".htmx-request, [data-chart]:empty, #swagger-ui:not(:has(.opblock))")"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
# The rules whose outcome colours or width can change.
AGAIN = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]


def whole_pages(site):
    """The route, address and session of each HTML page, once."""
    found = {}
    for route in PAGES:
        user = {"admin": site.admin, "anyone": None}.get(route.least, site.own.manager)
        request = route.request(site.own)
        response = site.send(request, user)
        if response.body.startswith(b"<!doctype") and "Content-Disposition" not in response:
            url = f"{request.path}?{urlencode(request.data)}"
            found.setdefault((route.name, route.row), (route, url, site.keys[user][0]))
    return found.values()


def findings(page, rules=None):
    options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
    violations = page.evaluate("async o => (await axe.run(o)).violations", options)
    return [
        f"{violation['id']} at {node['html'][:150]}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]


def test_no_page_has_serious_findings_errors_or_overflow(loaded_site, live_server, page):
    pages, axe, faults = whole_pages(loaded_site), Axe().axe_script, []
    assert len(pages) > 50
    for route, url, session in pages:
        cookie = {"name": settings.SESSION_COOKIE_NAME, "value": session, "url": live_server.url}
        page.context.add_cookies([cookie])
        page.emulate_media(color_scheme="light")
        page.set_viewport_size(DESKTOP)
        assert page.goto(live_server.url + url).ok, route
        assert wait_until(page, SETTLED), route
        page.evaluate(axe)
        found = findings(page)
        found += ["overflows a desktop"] * (page.evaluate(OVERFLOW) > 0)

        page.emulate_media(color_scheme="dark")
        page.set_viewport_size(TABLET)
        found += [f"dark tablet: {finding}" for finding in findings(page, AGAIN)]
        # Charts follow the window after a moment.
        found += ["overflows a tablet"] * (not wait_until(page, f"{OVERFLOW} <= 0", seconds=5))

        faults += [f"{route.name} {route.row}: {fault}" for fault in found + page.faults]
        page.faults.clear()
    assert not faults, "\n".join(faults)


def wait_until(page, condition, seconds=90):
    """Playwright's own wait_for_function needs eval, which the CSP forbids."""
    for _ in range(seconds * 10):
        if page.evaluate(condition):
            return True
        page.wait_for_timeout(100)
    return False
