"""routes.txt as requests that can be sent."""

import json
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl, quote

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import URLResolver, get_resolver, reverse

READS = ("GET", "HTMX")


@dataclass(frozen=True)
class Request:
    route: "Route"
    path: str
    data: dict

    def changed(self, name, value):
        return replace(self, data=self.data | {name: value})

    def send(self, client, headers):
        how, data = self.route.how, self.data
        if how in READS:
            htmx = {"HX-Request": "true"} if how == "HTMX" else {}
            return client.get(self.path, data, headers=headers | htmx)
        if how == "FORM":
            files = {
                name: SimpleUploadedFile("a.png", Path(value[1:]).read_bytes())
                for name, value in data.items()
                if value.startswith("@")
            }
            return client.post(self.path, data | files, headers=headers)
        send = partial(client.generic, "PUT" if how == "PUT" else "POST", headers=headers)
        return send(self.path, json.dumps(data), "application/json")


@dataclass(frozen=True)
class Route:
    name: str
    who: str
    row: str
    how: str = "GET"
    data: str = ""

    def __str__(self):
        return f"{self.how} {self.name} {self.row} {self.data}".strip()

    @property
    def least(self):
        return self.who.removesuffix("*")

    @property
    def needs_sight(self):
        return self.who.endswith("*")

    @property
    def is_api(self):
        return self.name.startswith("api:")

    @property
    def named_rows(self):
        """Rows whose ids it sends beside that of its path."""
        return [name for name in Template(self.data).get_identifiers() if name not in EXTRAS]

    def request(self, project, **ids):
        """For this project's rows; `ids` replace some of those in the data."""
        values = {name: getattr(project, name).pk for name in self.named_rows} | ids
        values |= {name: make(project) for name, make in EXTRAS.items()}
        text = Template(self.data).substitute(values)
        if self.how in ("JSON", "PUT"):
            data = json.loads(text or "{}")
        else:
            data = dict(parse_qsl(text, keep_blank_values=True))
        return Request(self, reverse(self.name, kwargs=self._arguments(project)), data)

    def _arguments(self, project):
        if "=" in self.row or self.row == "-":
            return dict(parse_qsl(self.row))
        row = getattr(project, self.row)
        return row if isinstance(row, dict) else {"pk": row.pk}


EXTRAS = {
    "boxes": lambda project: project.boxes,
    "model_file": lambda project: project.model.path,
    "archived_name": lambda project: project.archived.name,
    "objects_name": lambda project: quote(project.objects.name),
    "size": lambda project: project.size,
}
_LINES = Path(__file__).with_name("routes.txt").read_text().splitlines()
ROUTES = [Route(*line.split(maxsplit=4)) for line in _LINES if line and line[0] != "#"]
PAGES = [route for route in ROUTES if route.how in READS and route.least != "nobody"]


def route_names(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            yield from route_names(entry, f"{entry.namespace}:" if entry.namespace else prefix)
        else:
            yield f"{prefix}{entry.name}"
