import re

from playwright.sync_api import expect

from tests.browsing import log_in
from tests.lab import run_experiment
from webapp.registry.models import ModelVersion


def test_a_manager_chooses_a_point_relabels_a_case_and_trains(lab, objects, live_server, page):
    result = run_experiment(objects, "cascade").results.get()
    log_in(page, live_server.url, "manager")
    page.goto(live_server.url + result.get_absolute_url())

    marker = page.locator("#roc .point").nth(5)
    marker.wait_for()
    marker.click(force=True)
    expect(page).to_have_url(re.compile("point="))
    point = int(page.get_by_label("Operating point").input_value())
    assert point != result.own_point
    expect(page.locator("#roc .picked")).to_have_count(1)
    page.locator("#cell-tp").click()
    expect(page.locator("#cases .card")).to_have_count(result.points[point]["counts"][0])
    expect(page).to_have_url(re.compile(f"point={point}&cell=tp"))

    page.locator("#cases .pick").first.click()
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.press("2")
    page.reload()
    expect(page.get_by_text("1 relabelled")).to_be_visible()
    expect(page.locator("#cell-tp")).to_have_attribute("aria-current", "true")

    # The new point never finishes loading.
    page.route("**/point/*", lambda route: None)
    page.get_by_label("Operating point").select_option("7")
    page.get_by_role("button", name="Train a model at this point").click()
    expect(page.get_by_role("heading", name="v1 cascade")).to_be_visible()
    trained = ModelVersion.objects.get(number=1).settings
    assert result.points[7]["changes"].items() <= trained.items()


def test_a_report_draws_its_charts_from_a_file_offline(lab, objects, client, page, tmp_path):
    experiment = run_experiment(objects, "cascade")
    experiment.notes = "</script><b>lamp</b>"
    experiment.save()
    client.force_login(lab.viewer, "django.contrib.auth.backends.ModelBackend")
    file = tmp_path / "report.html"
    file.write_bytes(client.get(f"/experiments/{experiment.pk}/report/").content)

    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    expect(page.get_by_text(experiment.notes)).to_be_visible()
    assert page.evaluate(
        "document.images.length && [...document.images].every(i => i.naturalWidth)"
    )
