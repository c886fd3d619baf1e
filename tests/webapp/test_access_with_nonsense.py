"""Each parameter of each route, filled with what no form would send."""

import re
from dataclasses import replace

import pytest

from tests.whole.routes import ROUTES

TEXTS = ["9" * 25, "-1", "a\0b", "nan", "²"]
VALUES = [10**25, "a\0b", "\ud800", None, [[]], [10**25], {"q": "\0"}]


@pytest.mark.parametrize("api", [False, True], ids=["pages", "api"])
def test_nonsense_is_never_a_server_error(site, api):
    faults = []
    for route in (route for route in ROUTES if route.is_api == api):
        request = route.request(site.own)
        bad = VALUES if route.how in ("JSON", "PUT") else TEXTS
        tries = [request.changed(name, value) for name in request.data for value in bad]
        tries.append(replace(request, path=re.sub(r"/\d+\b", "/" + TEXTS[0], request.path)))
        tries.append(replace(request, data={}))
        for attempt in tries:
            if attempt != request and site.send(attempt, site.admin).status_code >= 500:
                faults.append(f"{route.how} {attempt.path} {attempt.data!a}")
    assert not faults, "\n".join(faults)
