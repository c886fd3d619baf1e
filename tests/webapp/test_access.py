"""Every route, as everyone. tests/whole/routes.txt says who may use which."""

from urllib.parse import urlsplit

import pytest
from django.db.models import Max
from django.urls import resolve

from tests.whole.routes import READS, ROUTES, route_names
from webapp.api.tokens import create_token
from webapp.datasets.models import CachedFeatures, Item
from webapp.snapshots.models import DuplicateSearch

RANKS = ["anyone", "user", "viewer", "labeller", "manager", "owner", "admin", "nobody"]
RANK_OF = {"anonymous": "anyone", "outsider": "user", "manager": "owner"}


def expected(route, person):
    if RANKS.index(RANK_OF.get(person, person)) >= RANKS.index(route.least):
        return "allowed"
    if person == "anonymous" and route.least != "nobody":
        return "log in"
    return 404 if person == "outsider" or route.least in RANKS[-3:] else 403


def outcome(response):
    if response.status_code == 401 or urlsplit(response.get("Location", "")).query[:5] == "next=":
        return "log in"
    return "allowed" if response.status_code < 400 else response.status_code


def test_the_table_knows_every_route_and_none_hides_another(site):
    names = list(route_names())
    assert sorted(names) == sorted({route.name for route in ROUTES})
    for route in ROUTES:
        match = resolve(route.request(site.own).path)
        # The API's methods on one path share a view, under the first one's name.
        assert route.is_api or match.view_name == route.name
        assert route.least == "nobody" or match.view_name != "api:unknown"


@pytest.mark.parametrize("person", ["anonymous", "outsider", "viewer", "labeller", "manager"])
def test_each_role_gets_what_it_may_and_no_more(site, person):
    user = site.other.manager if person == "outsider" else getattr(site.own, person, None)
    faults = []
    for route in ROUTES:
        response, wanted = site.send(route.request(site.own), user), expected(route, person)
        strange = site.own.tag if person in ("anonymous", "outsider") else site.other.tag
        checks = {
            f"{outcome(response)}, not {wanted}": outcome(response) == wanted,
            "refused, but wrote": wanted == "allowed" or not response.wrote,
            "names another project": strange.encode() not in response.body
            or route.name in ("join", "password-reset"),
            "no CSP": "default-src 'self'" in response.get("Content-Security-Policy", ""),
            "may be sniffed": response.get("X-Content-Type-Options") == "nosniff",
        }
        faults += [f"{route}: {fault}" for fault, passed in checks.items() if not passed]
    assert not faults, "\n".join(faults)


def test_administrators_have_their_pages(site):
    for route in ROUTES:
        if route.least == "admin":
            assert site.send(route.request(site.own), site.admin).status_code == 200, route


def test_a_read_only_token_is_refused_every_change(site):
    token = create_token(site.own.manager, "reader", read_only=True)
    for route in ROUTES:
        if route.is_api and route.how not in READS:
            response = site.send(route.request(site.own), site.own.manager, token)
            assert response.status_code == 403, route


def test_no_page_takes_a_change_from_another_site(site, monkeypatch):
    monkeypatch.setattr(site.client.handler, "enforce_csrf_checks", True)
    for route in ROUTES:
        if not route.is_api and route.how not in READS:
            assert site.send(route.request(site.own), site.admin).status_code == 403, route


def test_an_id_of_another_project_is_answered_like_one_that_does_not_exist(site):
    unused, faults = Item.objects.aggregate(last=Max("pk"))["last"] + 10**6, []
    for route in ROUTES:
        for name in route.named_rows:
            foreign = route.request(site.own, **{name: getattr(site.other, name).pk})
            answer = site.send(foreign, site.own.manager)
            absent = site.send(route.request(site.own, **{name: unused}), site.own.manager)
            if answer.status_code != absent.status_code or site.other.tag.encode() in answer.body:
                faults.append(f"{route}: tells of another project's {name}")
            # Even someone who manages both can't mix them.
            if route.row != "-" and route.how not in READS:
                mixed = site.send(foreign, site.admin)
                if mixed.status_code not in (400, 404) and b"errorlist" not in mixed.body:
                    faults.append(f"{route}: takes another project's {name}")
    assert not faults, "\n".join(faults)


def test_projects_with_the_same_pictures_share_no_file_cache_or_duplicate(site):
    same = site.other.figures.items.get(file=site.own.figure.file)
    for project, item in ((site.own, site.own.figure), (site.other, same)):
        assert item.dataset.file_path(item.file).is_file()
        assert CachedFeatures.objects.filter(project=project.project, image=item.file).exists()
        assert project.upload.tally["figures added"] == project.figures.items.count()
        search = DuplicateSearch.objects.get(dataset=project.figures)
        assert (search.sets, search.members) == (project.size, 2 * project.size)
    assert same.dataset.file_path(same.file) != site.own.figures.file_path(same.file)
