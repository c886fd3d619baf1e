"""What the names of folders say about the images in them: their label, and their group."""

import os.path
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from core.file_names import ancestors, folder_of
from core.labels import parse_label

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
    # The folder that stands among class folders without being one, if any.
    unknown_class: str


def read_folders(
    counts: Mapping[str, int], kind: str, wrappers: Collection[str]
) -> dict[str, FolderFacts]:
    """Facts per folder, given its number of images. `wrappers` are known not to be classes."""
    classes = _class_folders({a for f in counts for a in ancestors(f) if a}, kind, wrappers)
    above_classes = {around for f in classes for around in ancestors(folder_of(f))}
    beside_classes = {folder_of(folder) for folder in classes}
    labels, places, unknown = {}, {}, {}
    for folder in counts:
        chain = list(ancestors(folder))[-2::-1]
        labels[folder] = next((classes[f] for f in reversed(chain) if f in classes), None)
        named = [f for f in chain if f not in classes and _name(f).lower() not in NOT_GROUPS]
        strays = [f for f in named if folder_of(f) in beside_classes and f not in above_classes]
        unknown[folder] = strays[0] if strays and not labels[folder] else ""
        places[folder] = [_name(f) for f in named if f != unknown[folder]]
    groups = _groups(places)
    sizes: dict[str, int] = defaultdict(int)
    for folder, group in groups.items():
        sizes[group] += counts[folder]
    if kind == "figures" and max(sizes.values(), default=0) > MOST_FIGURES_IN_ARTICLE:
        groups = {f: g if sizes[g] <= MOST_FIGURES_IN_ARTICLE else "" for f, g in groups.items()}
    return {
        folder: FolderFacts(labels[folder], groups[folder], unknown[folder]) for folder in counts
    }


def _class_folders(folders: set[str], kind: str, wrappers: Collection[str]) -> dict[str, str]:
    spelled = {f: label for f in folders if (label := parse_label(_name(f), kind))}
    words = {f: label for f, label in spelled.items() if not _name(f)[0].isdigit()}
    # 0/ and 1/ are classes only as a pair. Beside 2/, or with named classes, they are slides.
    numbers = defaultdict(set)
    for folder in folders:
        if _name(folder).isdecimal():
            numbers[folder.count("/")].add(_name(folder))
    classes = _innermost(words, wrappers)
    if len(set(classes.values())) < 2:
        digits = {f: v for f, v in spelled.items() if numbers[f.count("/")] == {"0", "1"}}
        classes = _innermost(digits, wrappers) if digits and not classes else classes
    return classes


def _innermost(classes: dict[str, str], wrappers: Collection[str]) -> dict[str, str]:
    """Without a folder, say a project's "hemozoin", that wraps folders of another class."""
    mixed = {
        around
        for folder, label in classes.items()
        for around in ancestors(folder)
        if classes.get(around, label) != label
    }
    return {f: label for f, label in classes.items() if f not in mixed and f not in wrappers}


def _groups(places: dict[str, list[str]]) -> dict[str, str]:
    """Each path without the folders that all share, at its start and at its end."""
    paths = [path for path in places.values() if path]
    start = len(os.path.commonprefix(paths))
    paths = [path[start:][::-1] for path in paths if path[start:]]
    if len({tuple(path) for path in paths}) < 2:
        return dict.fromkeys(places, "")
    end = min(len(os.path.commonprefix(paths)), min(map(len, paths)) - 1)
    return {f: "/".join(path[start : max(len(path) - end, 0)]) for f, path in places.items()}


def _name(folder: str) -> str:
    return folder.rpartition("/")[2]
