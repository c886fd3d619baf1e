import pytest
from playwright.sync_api import expect

from tests.browsing import log_in
from webapp.labels.models import Action
from webapp.labels.services import set_label


@pytest.fixture
def grid(page, live_server, objects):
    def open_as(username, query=""):
        log_in(page, live_server.url, username)
        page.goto(f"{live_server.url}{objects.get_absolute_url()}{query}")
        expect(page.get_by_role("button", name="One at a time")).to_be_visible()
        return page.locator(".card")

    return open_as


def labels(dataset):
    return list(dataset.items.order_by("pk").values_list("label", flat=True))


def test_a_labeller_selects_labels_undoes_and_loses_nothing_offline(page, grid, objects):
    imported = labels(objects)
    cards, status = grid("labeller", "?size=10"), page.locator(".saved")

    cards.nth(1).locator("img").click()
    cards.nth(3).locator("img").click(modifiers=["Shift"])
    page.keyboard.press("4")
    expect(status).to_have_text("Saved 3")
    assert labels(objects) == [imported[0], *["unsure"] * 3, *imported[4:]]
    page.keyboard.press("u")
    expect(status).to_have_text("Undid 3")
    assert labels(objects) == imported

    page.get_by_role("button", name="Select all that match").click()
    expect(page.locator(".chosen")).to_have_text("150 selected")
    page.keyboard.press("4")
    expect(status).to_have_text("Saved 150")

    # The first of these reaches the server, but its answer is lost.
    page.route("**/change/", lambda route: (route.fetch(), route.abort()))
    cards.nth(8).locator("img").dblclick()
    for place in ("10 of", "11 of", "12 of"):
        page.keyboard.press("3")
        expect(page.locator(".place")).to_contain_text(place)
    expect(page.locator(".unsaved")).to_contain_text("3 changes are not saved")
    page.unroute_all(behavior="wait")
    page.reload()
    expect(status).to_have_text("Saved 1")
    assert labels(objects)[7:12] == ["unsure", *["gametocyte"] * 3, "unsure"]
    assert Action.objects.filter(label="gametocyte", source="person").count() == 3
    assert all("ERR_FAILED" in fault for fault in page.faults)
    page.faults.clear()


def test_a_manager_settles_a_disagreement_and_archives(page, grid, lab, objects):
    item = objects.items.first()
    set_label(objects, [item.pk], "hemozoin", lab.labeller)
    set_label(objects, [item.pk], "distractor", lab.teammate)
    cards, status = grid("manager", "?label=disputed"), page.locator(".saved")

    cards.locator("img").click()
    page.get_by_role("button", name="gametocyte").click()
    expect(status).to_have_text("Saved 1")
    cards.locator("img").click()
    page.get_by_role("button", name="Archive").click()
    expect(status).to_have_text("Archived 1")
    page.get_by_role("button", name="Undo").click()
    expect(status).to_have_text("Restored 1")
    cards.get_by_role("link", name="Open").click()
    expect(page.locator("#history")).to_contain_text("settled by a manager")
    # The page's other parts must finish loading before the database is emptied.
    page.wait_for_load_state("networkidle")
    item.refresh_from_db()
    assert (item.label, item.archived) == ("gametocyte", False)


def test_a_viewer_looks_through_pictures_without_controls(page, grid):
    grid("viewer").first.locator("img").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".place")).to_contain_text("2 of 100")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    expect(page.locator("[data-do=label]")).to_have_count(0)
