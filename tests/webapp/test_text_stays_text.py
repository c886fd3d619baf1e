"""Everything in the projects is named with markup and like a formula. None of it may come alive."""

import csv
import io
import re
from zipfile import ZipFile

from lxml import html

from tests.whole.routes import PAGES
from webapp.exports.models import Export


def faults_in_html(text, saved):
    page = html.document_fromstring(text or "<p>")
    code = "//script[not(@src or @type='application/json')] | //@*[starts-with(name(), 'on')]"
    return [
        *["markup"] * bool("<x-mark" in text or page.xpath("//@x-mark")),
        # A report that is saved as one file holds Glint's own scripts.
        *["inline script"] * bool(page.xpath(code) and not saved),
    ]


def faults_in_csv(data):
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    return ["formula"] * any(cell.lstrip().startswith("=") for cell in cells)


def faults_in(route, response):
    kind = response["Content-Type"].partition(";")[0]
    saved = response.get("Content-Disposition", "").startswith("attachment;")
    if kind == "text/html":
        return faults_in_html(response.body.decode(), saved)
    if kind == "text/csv":
        return faults_in_csv(response.body)
    if kind == "application/json":
        # Plotly reads a chart's text as HTML, and the panel editor inserts its `details`.
        return ["markup"] * (not route.is_api and b"<x-mark" in response.body)
    harmless = kind in ("image/png", "image/jpeg", "image/webp", "text/plain")
    return [f"served as {kind}"] * (not harmless and not saved)


def test_names_stay_text_in_every_page_chart_and_table(site):
    faults, shown = [], set()
    for route in PAGES:
        request = route.request(site.own)
        user = site.admin if route.least == "admin" else site.own.manager
        responses = [site.send(request, user)]
        if responses[0].body.startswith(b'{"data": '):
            responses.append(site.send(request.changed("format", "csv"), user))
        for response in responses:
            assert response.status_code < 400, route
            faults += [f"{route}: {fault}" for fault in faults_in(route, response)]
            shown.update(re.findall(rb"=(\w+)&quot; x-mark", response.body))
    assert not faults, "\n".join(faults)
    assert {word.decode() for word in shown} >= site.own.words


def test_no_export_holds_a_formula(site):
    tables = []
    for export in Export.objects.filter(dataset__project=site.own.project):
        path = export.dataset.file_path(export.file)
        if export.file_name.endswith(".csv"):
            tables.append(path.read_bytes())
        elif export.file_name.endswith(".zip"):
            with ZipFile(path) as archive:
                tables += [archive.read(n) for n in archive.namelist() if n.endswith(".csv")]
    assert sum(b"'=" in table for table in tables) >= 4
    assert not any(map(faults_in_csv, tables))
