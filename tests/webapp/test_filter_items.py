import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.lab import client_for
from tests.webapp.labelling import bare_dataset, send, shown
from webapp import keyset
from webapp.datasets.models import Item
from webapp.labels.filters import SORTS, ItemFilter


@pytest.fixture
def mixed(lab):
    """12 objects: the first 8 scored, with ties; every third on a slide; 6 labelled."""
    dataset, ids = bare_dataset(lab.project)
    for k, pk in enumerate(ids[:8]):
        score, verdict = k // 2 / 4, "hemozoin" if k >= 4 else "distractor"
        Item.objects.filter(pk=pk).update(
            score=score, uncertainty=-abs(score - 0.5), predicted=verdict
        )
    Item.objects.filter(pk__in=ids[::3]).update(group=dataset.groups.create(name="S1"))
    Item.objects.filter(pk=ids[7]).update(
        flags="over-exposed", caption="Western BLOT of 100% actin"
    )
    send(lab.labeller, dataset, label="hemozoin", items=ids[:4])
    send(lab.teammate, dataset, label="distractor", items=ids[3:6])
    dataset.refresh_from_db()
    return dataset, ids


def test_each_filter_finds_its_items(lab, mixed):
    dataset, ids = mixed
    other, _ = bare_dataset(lab.other_project)
    foreign = other.groups.create(name="theirs")
    other.items.update(group=foreign)
    viewer = client_for(lab.viewer)
    for query, places in {
        "label=positive": [0, 1, 2],
        "label=disputed": [3],
        "label=none&predicted=hemozoin": [7, 6],
        f"labeller={lab.teammate.pk}": [3, 4, 5],
        f"labeller={lab.labeller.pk}&label=hemozoin&sort=newest": [3, 2, 1, 0],
        f"group={dataset.groups.get().pk}": [0, 3, 6, 9],
        "group_name=S1&label=none": [6, 9],
        f"group={foreign.pk}": [],
        "min_score=0.25&max_score=0.5&sort=score": [2, 3, 4, 5],
        "predicted=none&sort=oldest": [8, 9, 10, 11],
        "flag=any": [7],
        "q=actin+blot": [7],
        "q=%25": [7],
        "q=11.png": [11],
        "archived=1": [],
    }.items():
        found = shown(viewer.get(f"{dataset.get_absolute_url()}?{query}"))
        assert found == [ids[k] for k in places], query


def test_paging_in_any_order_visits_each_item_once_both_ways(lab, mixed):
    dataset, ids = mixed
    for sort in SORTS:
        chosen = ItemFilter(dataset, lab.viewer, {"sort": sort})
        pages = [chosen.page(3)]
        while pages[-1].after:
            pages.append(chosen.page(3, after=pages[-1].after))
        visited = [pk for page in pages for pk in page.ids]
        assert visited == chosen.page(99).ids, sort
        assert sorted(visited) == ids, sort
        assert [chosen.page(3, before=page.before) for page in pages[1:]] == pages[:-1], sort


def test_bad_parameters_get_a_plain_refusal(lab, mixed):
    viewer = client_for(lab.viewer)
    for query in (
        "label=x",
        "sort=x",
        "group=x",
        "size=201",
        "after=x",
        "q=%00",
        "after=1" + "0" * 30,
    ):
        assert viewer.get(f"{mixed[0].get_absolute_url()}?{query}").status_code == 400, query


def test_a_larger_page_takes_no_more_queries(lab, mixed):
    viewer, numbers = client_for(lab.viewer), []
    for size in (1, 11):
        with CaptureQueriesContext(connection) as queries:
            viewer.get(mixed[0].get_absolute_url(), {"size": size})
        numbers.append(len(queries))
    assert numbers[0] == numbers[1]


def test_a_blinded_labeller_learns_nothing_of_other_labels_or_predictions(lab, mixed):
    dataset, ids = mixed
    dataset.blind = True
    dataset.save(update_fields=["blind"])
    teammate, gallery = client_for(lab.teammate), dataset.get_absolute_url()

    for url in (gallery, f"/items/{ids[3]}/", f"/items/{ids[7]}/", f"/items/{ids[3]}/similar/"):
        page = teammate.get(url).text
        for secret in (
            'class="label" data-label="hemozoin"',
            "disputed",
            '"prediction"',
            "over-exposed",
            "folder/",
        ):
            assert secret not in page, (url, secret)
    assert shown(teammate.get(gallery, {"label": "hemozoin"})) == []
    assert shown(teammate.get(gallery, {"q": "folder"})) == []
    assert sorted(shown(teammate.get(gallery, {"label": "distractor"}))) == ids[3:6]
    assert sorted(shown(teammate.get(gallery, {"label": "none"}))) == ids[:3] + ids[6:]
    answer = send(lab.teammate, dataset, label="unsure", items=ids[:1]).json()
    assert (answer["labels"], answer["counts"]) == ({str(ids[0]): "unsure"}, {})

    telling = ["sort=label", "sort=score", "label=disputed", "flag=any", "min_score=0&sort=oldest"]
    urls = [f"{gallery}?{query}" for query in [*telling, f"labeller={lab.labeller.pk}"]]
    urls += [
        f"/datasets/{dataset.pk}/{page}/"
        for page in ("uncertain", "mislabelled", "disagreements", "agreement")
    ]
    assert {teammate.get(url).status_code for url in urls} == {403}
    assert {client_for(lab.manager).get(url).status_code for url in urls} == {200}
    assert send(lab.teammate, dataset, verb="accept", items=ids).status_code == 403


@pytest.mark.parametrize("reach", [1, 2, 5])
def test_a_search_in_parts_finds_what_a_whole_one_does(lab, mixed, monkeypatch, reach):
    monkeypatch.setattr(keyset, "SEARCH_REACH", reach)
    dataset, _ = mixed
    for sort in SORTS:
        chosen = ItemFilter(dataset, lab.viewer, {"q": "1", "sort": sort})
        pages = [chosen.page(2, quick=True)]
        while pages[-1].after:
            pages.append(chosen.page(2, pages[-1].after, quick=True))
        assert [pk for page in pages for pk in page.ids] == chosen.page(99).ids, sort
        assert chosen.items.count() == len(chosen.page(99).ids) == 4


def test_a_search_that_finds_nothing_at_first_offers_to_go_on(lab, monkeypatch):
    monkeypatch.setattr(keyset, "SEARCH_REACH", 6)
    dataset, ids = bare_dataset(lab.project)
    viewer, url = client_for(lab.viewer), f"{dataset.get_absolute_url()}?q=11"
    first = viewer.get(url)
    assert not shown(first) and "Search further" in first.text
    assert shown(viewer.get(f"{url}&after={first.context['page'].after}")) == [ids[11]]
