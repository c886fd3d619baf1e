"""What a user waits for in Chromium: python -m benchmarks.portal.browser"""

import argparse
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.portal.api import Api
from benchmarks.portal.site import print_table, read_folder, running_site
from detection.synthetic import write_objects
from tests.servers import QUIET_BROWSER, require

# Each resolves with milliseconds, once the frame that shows the change has been drawn.
FRAME = "new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))"
GALLERY = f"""async () => {{
  const images = [...document.querySelectorAll(".card img")];
  if (images.length !== 200) throw new Error("not 200 thumbnails");
  await Promise.all(images.map((image) => image.decode()));
  await {FRAME};
  return performance.now();
}}"""
KEY = f"""async (key) => {{
  const card = document.querySelector(".card"), before = card.textContent;
  const start = performance.now();
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {{ key, bubbles: true }}));
  do await {FRAME}; while (card.textContent === before);
  return performance.now() - start;
}}"""
POINT = f"""async (point) => {{
  const menu = document.getElementById("point"), before = document.getElementById("cases");
  const start = performance.now();
  menu.value = point;
  menu.dispatchEvent(new Event("change", {{ bubbles: true }}));
  do await {FRAME}; while (document.getElementById("cases") === before);
  return performance.now() - start;
}}"""
CHARTS = f"""async () => {{
  const charts = () => [...document.querySelectorAll("[data-chart]")];
  do await {FRAME}; while (!charts().length || charts().some((chart) => !chart.data));
  return performance.now();
}}"""


def measure(page, site, dataset, experiment):
    def gallery():
        page.goto(f"{site.url}/datasets/{dataset}/items/?size=200")
        return page.evaluate(GALLERY)

    def label(key):
        gallery()
        page.locator(".card .pick").first.click()
        duration = page.evaluate(KEY, key)
        page.wait_for_load_state("networkidle")
        return duration

    def roc():
        page.goto(f"{site.url}/experiments/{experiment}/")
        return page.evaluate(CHARTS)

    yield "Gallery of 200 thumbnails, fully drawn", [gallery() for _ in range(7)]
    yield "A label key shows", [label(key) for key in "3434343"]
    yield "Experiment page with its ROC", [roc() for _ in range(5)]
    yield "A new operating point shows", [page.evaluate(POINT, point) for point in range(7)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    items = parser.parse_args().items
    with tempfile.TemporaryDirectory() as folder, running_site() as site:
        write_objects(Path(folder), slides=10, per_slide=100, seed=807)
        api, dataset = Api(site), site.new_dataset("objects")
        site.upload(dataset, read_folder(Path(folder)))
        site.multiply(dataset, 1000, range(1, items // 1000))
        # The copies tie all slides into one group, so only a random split is possible.
        experiment, _ = api.experiment(dataset, "cascade", folds=2, repeats=1, by_group=False)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=require("chromium"), args=QUIET_BROWSER
            )
            page = browser.new_page(viewport={"width": 1920, "height": 1080})
            cookies = site.session.cookies.items()
            page.context.add_cookies([{"name": k, "value": v, "url": site.url} for k, v in cookies])
            timings = measure(page, site, dataset, experiment)
            rows = ([name, f"{statistics.median(values):.0f}"] for name, values in timings)
            print_table([f"With {items:,} objects", "Median, ms"], rows)


if __name__ == "__main__":
    main()
