"""File names: which are images or junk, and which file a table's row means."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from core.images import IMAGE_SUFFIXES

Key = TypeVar("Key")

JUNK = frozenset(
    {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "@eadir", "icon\r"}
)


def is_junk(name: str) -> bool:
    """Whether a path holds something that a system or an editor left behind, or hides."""
    return any(map(_is_junk_part, name.split("/")))


def is_image(name: str) -> bool:
    title = title_of(name)
    return title[title.rfind(".") :] in IMAGE_SUFFIXES and not _is_junk_part(title)


def title_of(name: str) -> str:
    """The file's own name, in lower case."""
    return name.rpartition("/")[2].lower()


def folder_of(name: str) -> str:
    return name.rpartition("/")[0]


def ancestors(folder: str) -> Iterator[str]:
    """The folder, those around it from the inside out, and "" for the top."""
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def printable(name: str) -> str:
    """A name from the file system, with any bytes that aren't UTF-8 spelled out."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _is_junk_part(part: str) -> bool:
    return part.lower() in JUNK or (part.startswith((".", "~$")) and part not in (".", ".."))


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _stem(name: str) -> str:
    return name.rpartition(".")[0] if is_image(name) else name


class ImageFinder:
    """The images that a table in `folder` may be speaking of."""

    def __init__(self, folder: str, names: Iterable[str]) -> None:
        self.folder = folder
        self.names = dict.fromkeys(names)

    def find(self, written: str, group: str = "") -> list[str]:
        """The closest matches: several if the row is ambiguous, and none if it has no file."""
        prefix = self.folder + "/" if self.folder else ""
        if prefix + written in self.names:
            return [prefix + written]
        path = posixpath.normpath((prefix + written).replace("\\", "/"))
        if path in self.names:
            return [path]
        tail = [p for p in _fold(written).replace("\\", "/").split("/") if p.strip(".")]
        if not tail:
            return []
        found = self._by_path.get(_fold(path)) or self._by_tail(tail, written)
        if len(found) > 1 and group:
            return self._by_folder.get((_fold(group), tail[-1])) or found
        return found

    def _by_tail(self, tail: list[str], written: str) -> list[str]:
        """Match a path that is shorter than the image's, or one that starts further up."""
        if found := self._by_ending.get("/".join(tail)):
            return found
        absolute = written.startswith(("/", "\\")) or written[1:2] == ":"
        prefix = _fold(self.folder) + "/" if self.folder else ""
        for start in range(max(1, len(tail) - 40), len(tail)):
            ending = "/".join(tail[start:])
            # "slide_2/a.png" must not fall on "slide_1/a.png", so a folder has to agree.
            if found := self._by_path.get(prefix + ending):
                return found
            if absolute and start < len(tail) - 1 and (found := self._by_ending.get(ending)):
                return found
        if len(tail) == 1 and tail[0].isdecimal():  # Spreadsheets turn 007 into 7.
            return self._by_number.get(tail[0].lstrip("0"), [])
        return []

    def _spellings(self) -> Iterator[tuple[str, str]]:
        for name in self.names:
            folded = _fold(name)
            yield folded, name
            if (stem := _stem(folded)) != folded:
                yield stem, name

    @cached_property
    def _by_path(self) -> dict[str, list[str]]:
        return _index(self._spellings())

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        return _index(
            (path.split("/", depth)[-1], name)
            for path, name in self._spellings()
            for depth in range(path.count("/") + 1)
        )

    @cached_property
    def _by_folder(self) -> dict[tuple[str, str], list[str]]:
        return _index(
            ((folder, path.rpartition("/")[2]), name)
            for path, name in self._spellings()
            for folder in set(path.split("/")[:-1])
        )

    @cached_property
    def _by_number(self) -> dict[str, list[str]]:
        stems = ((_stem(name.rpartition("/")[2]), name) for name in self.names)
        return _index((stem.lstrip("0"), name) for stem, name in stems if stem.isdecimal())


def _index(pairs: Iterable[tuple[Key, str]]) -> dict[Key, list[str]]:
    index = defaultdict(list)
    for key, name in pairs:
        index[key].append(name)
    return index
