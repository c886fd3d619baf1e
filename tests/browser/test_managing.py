from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from playwright.sync_api import expect

from tests.browsing import log_in, watched_page
from tests.lab import PASSWORD
from webapp import store
from webapp.datasets.models import Dataset


def test_a_manager_invites_and_then_removes_a_newcomer(page, browser, live_server, lab):
    log_in(page, live_server.url, "manager")
    page.get_by_role("link", name="Lab").click()
    page.get_by_role("link", name="Members").click()
    page.get_by_role("button", name="Make an invitation link").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("alert")).to_have_text("Copied.")

    with watched_page(browser) as guest:
        guest.goto(page.get_by_label("Invitation link").input_value())
        guest.get_by_label("Username").fill("newcomer")
        guest.get_by_label("Password", exact=True).fill(PASSWORD)
        guest.get_by_label("Password confirmation").fill(PASSWORD)
        guest.get_by_role("button", name="Create account and join").click()
        expect(guest.get_by_role("heading", name="Lab")).to_be_visible()

    page.get_by_role("link", name="Members").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove newcomer").click()
    expect(page.get_by_role("status")).to_contain_text("newcomer is no longer in Lab")


def test_a_manager_exports_archives_and_purges_with_real_workers(page, lab, lab_portal, objects):
    # The real server doesn't know the tests' quick hasher.
    lab.manager.password = make_password(PASSWORD, hasher=PBKDF2PasswordHasher())
    lab.manager.save()
    log_in(page, lab_portal.start().url, "manager")
    page.goto(f"{lab_portal.url}/datasets/{objects.pk}/")

    def choose(name):
        page.get_by_text("More", exact=True).click()
        page.get_by_role("link", name=name, exact=True).click()

    choose("Export")
    page.get_by_role("region", name="Table").get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert len(download.value.path().read_text().splitlines()) == 151

    image = store.path(objects.project_id, objects.items.first().file)
    choose("Settings")
    page.get_by_role("button", name="Archive dataset").click()
    page.get_by_role("link", name="Purge…").click()
    page.get_by_label("type the dataset's name").fill("Objects")
    page.get_by_role("button", name="Purge for good").click()
    expect(page.get_by_role("heading", name="Lab")).to_be_visible()
    expect(page.get_by_text("Archived datasets")).to_be_hidden()
    assert not Dataset.objects.exists() and not image.exists()
