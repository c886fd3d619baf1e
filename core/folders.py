"""The files under some paths, and the label, group and caption of each image among them."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from core.errors import GlintError, Problem
from core.file_names import ancestors, folder_of, is_image, is_junk, printable
from core.folder_labels import read_folders
from core.label_table import Facts, LabelTables


class Entry(NamedTuple):
    name: str
    label: str | None
    group: str
    patient: str
    caption: str
    extra: dict[str, str]  # a table's other columns, by lower-case heading


class Listing(NamedTuple):
    entries: list[Entry]
    problems: list[Problem]


def list_files(paths: Iterable[Path]) -> dict[str, Path]:
    """Files by name, sorted and without junk. Raises GlintError for a path that can't be read.

    A file's name is its path inside the given folder, or its path as given. With several
    folders, names start with their folder's, so that equal file names stay apart.
    """
    paths = list(dict.fromkeys(paths))
    files: dict[str, Path] = {}
    try:
        folders = {path: path.resolve().name for path in paths if path.is_dir()}
        uses = Counter(folders.values())
        for path in paths:
            if path not in folders:
                path.stat()
                if not is_junk(path.name):
                    _add(files, path.as_posix(), path)
                continue
            top = folders[path] if uses[folders[path]] == 1 else path.as_posix()
            for name, file in _walk(path, top + "/" if len(folders) > 1 else ""):
                _add(files, name, file)
    except OSError as error:
        raise GlintError(f"{printable(str(error.filename))}: {error.strerror}.") from None
    return dict(sorted(files.items()))


def describe_images(
    files: Mapping[str, Path], kind: str, other_images: Iterable[str] = ()
) -> Listing:
    """An entry per image in `files`, then one for each of `other_images` that a table names.

    Goes by names alone, and opens only tables.
    """
    images = [name for name in files if is_image(name)]
    others = [name for name in dict.fromkeys(other_images) if name not in files]
    tables = LabelTables(files, images + others, kind)
    problems = tables.problems
    # A folder whose own table holds several labels is no class, whatever its name.
    mixed = (folder for folder, labels in tables.labels_by_folder.items() if len(labels) > 1)
    wrappers = {around for folder in mixed for around in ancestors(folder)}
    nothing = Facts()
    listed: dict[str, Counter[str | None]] = defaultdict(Counter)
    for name in images:
        listed[folder_of(name)][tables.facts.get(name, nothing).values.get("label")] += 1
    folders = read_folders(listed, kind, wrappers)

    entries, doubts = [], set()
    for name in images:
        facts, folder = tables.facts.get(name, nothing), folders[folder_of(name)]
        label = facts.values.get("label", folder.label)
        if label and folder.label and label != folder.label:
            table, where = facts.sources["label"]
            message = (
                f"{where}: {name} is labelled {label}, but its folder says {folder.label}. "
                "The image is left unlabelled."
            )
            problems.append(Problem(table, message))
            label = None
        if folder.doubt and "label" not in facts.values:
            doubts.add(folder.doubt)
        entries.append(_entry(name, label, folder.group, facts))
    for name in others:
        if name in tables.facts:
            facts = tables.facts[name]
            entries.append(_entry(name, facts.values.get("label"), "", facts))
    return Listing(entries, problems + sorted(doubts))


def _entry(name: str, label: str | None, folder_group: str, facts: Facts) -> Entry:
    get = facts.values.get
    group = get("group", folder_group) or ""
    return Entry(name, label, group, get("patient") or "", get("caption") or "", dict(facts.extra))


def _add(files: dict[str, Path], name: str, path: Path) -> None:
    name = name if name.isascii() else printable(name)
    while name in files:
        if files[name].samefile(path):
            return
        name = "./" + name
    files[name] = path


def _walk(top: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    """Regular files, also through links, but never round a loop of them."""
    pending: list[tuple[Path, str, tuple[Path, ...]]] = [(top, prefix, ())]
    while pending:
        folder, prefix, visited = pending.pop()
        if (real := folder.resolve()) in visited:
            continue
        with os.scandir(folder) as entries:
            for entry in entries:
                if is_junk(entry.name):
                    continue
                if entry.is_file():
                    yield prefix + entry.name, folder / entry.name
                elif entry.is_dir():
                    pending.append(
                        (folder / entry.name, f"{prefix}{entry.name}/", (*visited, real))
                    )
