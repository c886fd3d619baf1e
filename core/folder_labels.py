"""What the names of folders say about the images in them: their label, and their group."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from core.errors import Problem
from core.file_names import ancestors, folder_of
from core.labels import LABELS, parse_label

# Folders that sort images by something other than their slide or article.
NOT_GROUPS = frozenset(
    {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}
    | {"unlabelled", "unlabeled", "images", "figures", "thumbnails", "objects"}
)
# A folder with more figures is a collection of articles.
MOST_FIGURES_IN_ARTICLE = 100


class FolderFacts(NamedTuple):
    label: str | None
    group: str
    # Why the images have no label, where the user may have meant them to.
    doubt: Problem | None


def read_folders(
    listed: Mapping[str, Counter[str | None]], kind: str, wrappers: Collection[str]
) -> dict[str, FolderFacts]:
    """Facts per folder of images, given the labels that tables list for them (None: no label).

    `wrappers` are folders known not to be classes.
    """
    folders = {around for folder in listed for around in ancestors(folder) if around}
    classes = _named_classes(folders, kind, {*wrappers, *_path_to_files(listed)})
    doubts: dict[str, str] = {}
    if len(set(classes.values())) < 2:
        digits = _digit_classes(folders, kind, listed)
        if not classes:
            classes = digits
        elif inside := [f for f in digits if not classes.keys().isdisjoint(ancestors(f))]:
            message = (
                "This folder could be a class or a slide, so its images have no label: rename it."
            )
            classes, doubts = {}, dict.fromkeys(inside, message)
    above_classes = {around for f in classes for around in ancestors(folder_of(f))}
    beside_classes = {folder_of(folder) for folder in classes}
    stray = (
        f"The folder's name is not a label ({', '.join(LABELS[kind])}), so its images have none."
    )
    labels, places, problems = {}, {}, {}
    for folder in listed:
        chain = list(ancestors(folder))[:-1]
        labels[folder] = label = next((classes[f] for f in chain if f in classes), None)
        named = [f for f in chain if f not in classes and _name(f).lower() not in NOT_GROUPS]
        for f in named:
            if not label and folder_of(f) in beside_classes and f not in above_classes:
                doubts[f] = stray
        problems[folder] = next((Problem(f, doubts[f]) for f in named if f in doubts), None)
        places[folder] = [_name(f) for f in reversed(named) if f not in doubts]
    groups = _groups(places)
    sizes: Counter[str] = Counter()
    for folder, group in groups.items():
        sizes[group] += listed[folder].total()
    if kind == "figures":
        groups = {f: g if sizes[g] <= MOST_FIGURES_IN_ARTICLE else "" for f, g in groups.items()}
    return {f: FolderFacts(labels[f], groups[f], problems[f]) for f in listed}


def _named_classes(folders: set[str], kind: str, wrappers: set[str]) -> dict[str, str]:
    """Folders named after a label, but not one (a project's "hemozoin") around another class."""
    classes = {
        folder: label
        for folder in folders
        if not _name(folder)[:1].isdigit() and (label := parse_label(_name(folder), kind))
    }
    mixed = {
        around
        for folder, label in classes.items()
        for around in ancestors(folder)
        if classes.get(around, label) != label
    }
    return {f: label for f, label in classes.items() if f not in mixed and f not in wrappers}


def _digit_classes(
    folders: set[str], kind: str, listed: Mapping[str, Counter[str | None]]
) -> dict[str, str]:
    """0/ and 1/ are classes as a pair. Beside a 2/, or against a table's word, they are slides."""
    levels = defaultdict(list)
    for folder in folders:
        if _name(folder).isdecimal():
            levels[folder.count("/")].append(folder)
    pairs = [level for _, level in sorted(levels.items()) if set(map(_name, level)) == {"0", "1"}]
    classes = {f: parse_label(_name(f), kind) or "" for f in (pairs[-1] if pairs else ())}
    agrees: Counter[bool] = Counter()
    for folder, labels in listed.items():
        for own in (classes[f] for f in ancestors(folder) if f in classes):
            agrees[True] += labels[own]
            agrees[False] += labels.total() - labels[own] - labels[None]
    return classes if 4 * agrees[False] <= agrees.total() else {}


def _path_to_files(folders: Collection[str]) -> list[str]:
    """Where files are given by absolute path, the folders on the way say nothing about them."""
    if not all(folder.startswith("/") for folder in folders):
        return []
    paths = [folder.split("/") for folder in folders]
    shared = "/".join(paths[0][: _shared_length(paths)]) if paths else ""
    return list(ancestors(folder_of(shared)))


def _groups(places: dict[str, list[str]]) -> dict[str, str]:
    """Each path without the folders that all share, at its start and at its end."""
    paths = [path for path in places.values() if path]
    start = _shared_length(paths)
    paths = [path[start:][::-1] for path in paths if path[start:]]
    if len({tuple(path) for path in paths}) < 2:
        return dict.fromkeys(places, "")
    end = min(_shared_length(paths), min(map(len, paths)) - 1)
    return {f: "/".join(path[start : max(len(path) - end, 0)]) for f, path in places.items()}


def _shared_length(paths: list[list[str]]) -> int:
    levels = [len(set(names)) for names in zip(*paths, strict=False)]
    return next((depth for depth, count in enumerate(levels) if count > 1), len(levels))


def _name(folder: str) -> str:
    return folder.rpartition("/")[2]
