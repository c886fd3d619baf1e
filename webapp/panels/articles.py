"""Saving an article. However often and in whatever format it arrives, it stays one article."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from figures.articles.identity import Metadata
from webapp.batches import batches
from webapp.datasets.items import Draft, identity, save_drafts
from webapp.datasets.models import Dataset, Group, Item, Original
from webapp.panels.models import Article

CREDIT = ("title", "doi", "licence")


@dataclass
class Arrival:
    """An article whose files are stored and whose rows are not saved yet."""

    name: str
    key: str
    metadata: Metadata
    # The publisher's own words, which outrank what was read off a PDF's pages.
    from_xml: bool
    # The XML's captions by figure number, with or without a picture.
    captions: Mapping[str, str]
    # Stored PDF and XML files by name.
    files: Mapping[str, str]
    figures: Sequence[Draft]


@transaction.atomic
def save_article(
    dataset: Dataset, arrival: Arrival, author: User | None
) -> tuple[Group, dict[str, int]]:
    """The article's group, and a tally for the import's report.

    The article and its number identify a figure. A known one keeps its picture, since its labels
    and boxes are of that picture.
    """
    dataset.lock()
    article, is_new = _article(dataset, arrival)
    group = article.group
    _improve(article, arrival)
    originals = {
        name: Original.objects.get_or_create(
            dataset=dataset,
            identity=identity(sha, group.pk),
            defaults={"group": group, "name": name, "file": sha},
        )[0]
        for name, sha in arrival.files.items()
    }
    known = _known_figures(group)
    pictures = dataset.items.filter(identity__in=[draft.item.identity for draft in arrival.figures])
    holders = {item.identity: item for item in pictures}
    for draft in arrival.figures:
        new = draft.item
        new.group, new.original = group, originals[arrival.name]
        if not arrival.from_xml:
            new.caption = article.captions.get(new.number) or new.caption
        # A new figure goes by its picture where it can, so that it is also known as a plain file.
        holder = holders.setdefault(new.identity, new)
        if holder is not new and new.number not in known:
            if holder.original_id:
                new.identity = identity(article.key, new.number)
            else:
                holder.number, known[new.number] = new.number, holder
        if old := known.get(new.number):
            old.page, old.original_id = old.page or new.page, old.original_id or new.original_id
            new.identity = old.identity
            new.caption = new.caption if arrival.from_xml else old.caption or new.caption
    for number, item in known.items():
        item.caption = arrival.captions.get(number) or item.caption
    Item.objects.bulk_update(known.values(), ["caption", "page", "number", "original"])
    added = save_drafts(dataset, arrival.figures, author)
    return group, {
        "articles added": int(is_new),
        "articles already there": int(not is_new),
        "figures added": added,
        "already there": len(arrival.figures) - added,
    }


def credit_articles(dataset: Dataset, credits: Mapping[str, Mapping[str, str]]) -> None:
    """Fill in the titles, DOIs and licences that the named articles lack."""
    dataset.lock()
    for names in batches(list(credits)):
        groups = list(dataset.groups.filter(name__in=names))
        for group in groups:
            for field, text in credits[group.name].items():
                setattr(group, field, getattr(group, field) or text)
        Group.objects.bulk_update(groups, CREDIT)


def _article(dataset: Dataset, arrival: Arrival) -> tuple[Article, bool]:
    articles = Article.objects.filter(dataset=dataset).select_related("group")
    title, doi = _title_key(arrival.metadata.title), arrival.metadata.doi
    found = articles.filter(key=arrival.key).first()
    if not found and title:
        # Two DOIs are two articles, such as a preprint and its paper.
        same = Q(group__doi__in=("", doi)) if doi else Q()
        found = articles.filter(same, title_key=title).first()
    if found:
        return found, False
    digest = hashlib.sha256(arrival.key.encode()).hexdigest()[:8]
    name = doi or f"{PurePosixPath(arrival.name).stem[:200]} ({digest})"
    # A table may have named a group by this DOI already.
    group, _ = dataset.groups.get_or_create(name=name)
    defaults = {"dataset": dataset, "key": arrival.key}
    return Article.objects.get_or_create(group=group, defaults=defaults)


def _improve(article: Article, arrival: Arrival) -> None:
    group = article.group
    if arrival.metadata.doi:
        article.key = arrival.key
    for field in CREDIT:
        old, new = getattr(group, field), getattr(arrival.metadata, field)
        setattr(group, field, (new or old) if arrival.from_xml else (old or new))
    group.save(update_fields=CREDIT)
    article.title_key = _title_key(group.title)
    article.captions |= {number: text for number, text in arrival.captions.items() if text}
    article.save()


def _known_figures(group: Group) -> dict[str, Item]:
    """By number. They include those that a table has since put in another group."""
    items = [*group.items.all(), *Item.objects.filter(original__group=group)]
    return {item.number: item for item in items if item.number}


def _title_key(title: str) -> str:
    key = Metadata(title=title).key(b"")
    return key if key.startswith("title:") else ""
