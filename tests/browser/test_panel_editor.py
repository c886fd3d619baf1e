import pytest
from playwright.sync_api import expect

from tests.browsing import log_in, watched_page
from tests.two_panels import import_two_panels
from webapp.panels.services import boxes_of


@pytest.fixture
def item(lab, tmp_path):
    return import_two_panels(lab.project, tmp_path)


def open_editor(page, live_server, item):
    """Returns a function from the figure's pixels to the screen's."""
    log_in(page, live_server.url, "labeller")
    page.goto(live_server.url + item.get_absolute_url())
    page.get_by_role("button", name="Correct the boxes").click()
    page.locator("#panels-stage").scroll_into_view_if_needed()

    def on_screen(x, y):
        frame = page.locator("#panels-stage").bounding_box()
        return frame["x"] + x * frame["width"] / 640, frame["y"] + y * frame["height"] / 300

    return on_screen


def saved(page, item, changes):
    expect(page.locator(".revisions li")).to_have_count(changes + 1)
    return boxes_of(item.pk)


def test_a_labeller_corrects_boxes_by_mouse_and_keyboard(page, live_server, item):
    on_screen = open_editor(page, live_server, item)
    left, right = boxes_of(item.pk)

    def drag(start, end):
        page.mouse.move(*on_screen(*start))
        page.mouse.down()
        page.mouse.move(*on_screen(*end), steps=3)
        page.mouse.up()

    drag(left[2:], (150, 120))
    assert saved(page, item, 1)[0] == pytest.approx([*left[:2], 150, 120], abs=2)
    drag((80, 60), (80, -100))
    assert saved(page, item, 2)[0][1] == 0
    drag((250, 280), (50, 180))
    assert saved(page, item, 3)[1] == pytest.approx([50, 180, 250, 280], abs=2)

    drawn = boxes_of(item.pk)[1]
    page.keyboard.press("ArrowRight")
    assert saved(page, item, 4)[1] == [drawn[0] + 2, drawn[1], drawn[2] + 2, drawn[3]]
    page.keyboard.press("Shift+ArrowUp")
    assert saved(page, item, 5)[1][3] == drawn[3] - 2
    page.keyboard.press("Delete")
    assert len(saved(page, item, 6)) == 2
    page.keyboard.press("Enter")
    assert len(saved(page, item, 7)) == 3

    page.get_by_role("button", name="Restore").last.click()
    assert saved(page, item, 8) == [left, right]
    expect(page.locator(".box")).to_have_count(2)
    page.get_by_text("See why").click()
    expect(page.locator(".why .gutter").first).to_be_attached()


def test_a_box_moved_by_touch_while_offline_is_saved_later(browser, live_server, item):
    with watched_page(browser, has_touch=True) as page:
        on_screen = open_editor(page, live_server, item)
        left, _ = boxes_of(item.pk)
        screen = page.context.new_cdp_session(page)
        page.context.set_offline(True)

        for kind, xs in (("touchStart", [100]), ("touchMove", [140]), ("touchEnd", [])):
            points = [dict(zip("xy", on_screen(x, 150), strict=True)) for x in xs]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        expect(page.locator("#panels-status")).to_contain_text("Not saved")
        page.context.set_offline(False)
        assert saved(page, item, 1)[0][0] == pytest.approx(left[0] + 40, abs=2)
        assert all("ERR_INTERNET_DISCONNECTED" in fault for fault in page.faults)
        page.faults.clear()
