"""Group files into articles. Files go by their names: the paths may be hashes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from core.errors import GlintError
from figures.articles.identity import Metadata, letters_only
from figures.articles.jats import is_jats, read_jats
from figures.articles.pdf import read_pdf_metadata

# Only known endings count, since links such as "pone.0012345.g001" have dots and no extension.
_EXTENSION = re.compile(r"\.(jpe?g|png|gif|tiff?|bmp|webp|jp2|eps|svg|pdf|n?xml)$", re.IGNORECASE)


class Source(NamedTuple):
    """An article's PDF or XML, and every file that belongs to it, itself included."""

    name: str
    members: list[str]


class FileIndex:
    """Finds the files that an XML file's links mean, whatever their extension or letter case."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name in sorted(names):
            for folder in PurePosixPath(name).parents[:3]:
                self._names[str(folder), _stem(name)].append(name)

    def linked(self, xml_name: str, link: str) -> list[str]:
        """The matches nearest to where the link points, in or below the XML's folder."""
        folder = PurePosixPath(xml_name).parent
        link = unquote(link).removeprefix("file:").replace("\\", "/")
        target = PurePosixPath(posixpath.normpath(folder / link)).parent
        for place in (target, folder):
            names = self._names.get((str(place), _stem(link)), [])
            if direct := [name for name in names if PurePosixPath(name).parent == place]:
                return direct
        # In several subfolders, the name could be any article's.
        return names if len({posixpath.dirname(name) for name in names}) == 1 else []


def extension(name: str) -> str:
    match = _EXTENSION.search(name)
    return match[1].lower() if match else ""


def find_sources(files: Mapping[str, Path]) -> list[Source]:
    """The articles among files, given by name. What no source lists is not part of an article."""
    xml_names = [name for name in sorted(files) if is_article_xml(name, files[name])]
    index = FileIndex(files if xml_names else [])
    members = {name: {name} for name in xml_names}
    metadata = {}
    for name in xml_names:
        try:
            jats = read_jats(files[name])
        except GlintError:
            continue  # Still a source: reading it reports the cause.
        metadata[name] = jats.metadata
        members[name].update(file for link in jats.links for file in index.linked(name, link))

    linked = set().union(*members.values())
    by_stem = {(posixpath.dirname(name), _stem(name)): name for name in metadata}
    by_identity = {
        (posixpath.dirname(name), identity): name
        for name in metadata
        for identity in _identities(metadata[name])
    }
    folders = {folder for folder, _ in by_stem}
    for name in sorted(files):
        if extension(name) != "pdf" or name in linked:
            continue
        folder = posixpath.dirname(name)
        owner = by_stem.get((folder, _stem(name)))
        if not owner and folder in folders:
            keys = [(folder, identity) for identity in _pdf_identities(files[name])]
            owner = next((by_identity[key] for key in keys if key in by_identity), None)
        members.setdefault(owner or name, set()).add(name)
    return [Source(name, sorted(members[name])) for name in sorted(members)]


def is_article_xml(name: str, path: Path) -> bool:
    try:
        return extension(name) in ("xml", "nxml") and is_jats(path)
    except OSError:
        return False


def _identities(metadata: Metadata) -> list[str]:
    return [identity for identity in (metadata.doi, letters_only(metadata.title)) if identity]


def _pdf_identities(path: Path) -> list[str]:
    try:
        return _identities(read_pdf_metadata(path))[:1]
    except (GlintError, OSError):
        return []


def _stem(name: str) -> str:
    return _EXTENSION.sub("", posixpath.basename(name)).casefold()
