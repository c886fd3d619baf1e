import csv
import shutil

import pytest
from playwright.sync_api import expect

from tests.browsing import create_administrator

DROP = """async ([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
  document.querySelector(".drop").dispatchEvent(drop);
}"""


def click(page, role, name):
    page.get_by_role(role, name=name, exact=True).click()


@pytest.mark.parametrize(
    ("kind", "holds", "method", "count"),
    [("objects", "Dark-field", "cascade", 150), ("figures", "Article figures", "bow-svm", 30)],
)
def test_from_upload_to_predictions(page, portal, request, tmp_path, kind, holds, method, count):
    files = request.getfixturevalue(f"{kind[:-1]}_files")
    create_administrator(page, portal.start())
    page.get_by_label("Name").fill("Trial")
    click(page, "button", "Create project")
    page.get_by_role("link", name="New dataset").first.click()
    page.get_by_label("Name").fill("Mine")
    page.get_by_label(holds).check()
    click(page, "button", "Create dataset")

    if kind == "objects":
        page.locator("#choose-folder").set_input_files(files)
    else:
        page.wait_for_load_state()
        shutil.make_archive(tmp_path / "figures", "zip", files)
        page.evaluate(DROP, ["figures.zip", list((tmp_path / "figures.zip").read_bytes())])
    expect(page.get_by_text(f"{kind.capitalize()} added: {count}")).to_be_visible()

    click(page, "link", "Experiments")
    page.get_by_role("link", name="New experiment").first.click()
    with page.expect_response("**/row/**"):
        page.get_by_label("Method", exact=True).select_option(method)
    expect(page.locator(f"option[value={method}][selected]")).to_be_attached()
    click(page, "button", "Run")

    points = page.locator("#roc .point")
    expect(points.first).to_be_visible()
    before = page.locator(".confusion").inner_text()
    corner = points.first.bounding_box()
    page.mouse.click(
        corner["x"] + corner["width"] / 2, corner["y"] + corner["height"] / 2, delay=150
    )
    expect(page.locator(".confusion")).not_to_have_text(before, use_inner_text=True)
    page.locator("#cell-fn").click()
    expect(page.locator("#cases[data-cell=fn] .card").first).to_be_visible()
    chosen = page.locator("#point option:checked").inner_text()

    click(page, "button", "Train a model at this point")
    expect(page.get_by_text("chosen on this curve")).to_be_visible()
    expect(page.get_by_text(chosen).first).to_be_visible()
    click(page, "button", "Run on this dataset")
    with page.expect_download() as download:
        click(page, "link", "Download CSV")
    with download.value.path().open() as file:
        assert len({row["file"] for row in csv.DictReader(file)}) == count
