from playwright.sync_api import expect

from tests.browsing import log_in
from tests.slides import import_slides, label_as_drawn


def test_a_manager_edits_a_slide_and_labels_and_adds_objects(lab, tmp_path, live_server, page):
    slides = import_slides(lab, tmp_path / "slides", fields=1)
    slide = slides.groups.first()
    log_in(page, live_server.url, "manager")
    page.goto(f"{live_server.url}/datasets/{slides.pk}/slides/")
    page.get_by_label(f"Patient of {slide.name}").fill("P 7")
    page.keyboard.press("Tab")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    assert slides.groups.first().patient == "P 7"

    page.get_by_role("link", name=slide.name).click()
    page.get_by_role("link", name="field-001.png").click()
    boxes, status = page.locator(".stage rect"), page.get_by_role("status")
    expect(boxes).to_have_count(slide.items.count())
    boxes.nth(2).click(force=True)  # Boxes may overlap.
    page.keyboard.press("1")
    expect(boxes.nth(2)).to_have_attribute("data-label", "hemozoin")
    page.keyboard.press("n")
    page.get_by_role("button", name="distractor").click()
    expect(status).to_contain_text(f"Object 4 of {boxes.count()}: distractor")

    page.keyboard.press("f")
    page.keyboard.press("a")
    shown = page.locator(".stage image").bounding_box()
    scale = shown["width"] / 512
    page.mouse.click(shown["x"] + 500.5 * scale, shown["y"] + 370.5 * scale)
    expect(status).to_contain_text("added by hand")
    added = slide.items.get(kept__added_by=lab.manager)
    assert added.box == [494, 364, 507, 377]
    page.keyboard.press("Enter")
    expect(page.get_by_text("Mask and centre")).to_be_visible()
    assert page.url.endswith(f"/items/{added.pk}/")


def test_a_point_shows_its_thumbnail_and_opens_its_object(lab, tmp_path, live_server, page):
    slides = import_slides(lab, tmp_path / "slides")
    label_as_drawn(slides)
    log_in(page, live_server.url, "viewer")
    page.goto(f"{live_server.url}/datasets/{slides.pk}/why/")
    point = page.locator("[data-chart$='figure=4'] .scatterlayer .point").first
    point.hover(force=True)
    picture = page.locator(".point-picture")
    expect(picture).to_be_visible()
    address = picture.get_attribute("src").removesuffix("picture/")
    point.click(force=True)
    expect(page).to_have_url(live_server.url + address)
    expect(page.get_by_text("Mask and centre")).to_be_visible()
