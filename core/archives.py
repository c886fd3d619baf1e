"""Unpack ZIP and tar files into a folder, safely and within limits."""

import contextlib
import errno
import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from core import limits
from core.archive_formats import Member, OverLimit, members, too_many_members
from core.errors import GlintError, Problem
from core.file_names import is_junk, printable
from core.folders import list_files

Item = TypeVar("Item")

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tar\.gz|tgz)$", re.IGNORECASE)
DAMAGED_ARCHIVE = "The archive is damaged or cut short. The files that were intact are kept."
DAMAGED_MEMBER = "The file is damaged or cut short, and was left out."
NAME_ERRORS = (errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.EINVAL)


def is_archive(name: str) -> bool:
    return bool(ARCHIVE_SUFFIX.search(name))


def unpack(archive: Path, into: Path, name: str) -> list[Problem]:
    """Write the archive's intact files under `into`. `name` is what problems call it.

    An archive inside it becomes a folder of that name. Past a limit, nothing is kept. Raises
    only OSError, when `into` can't be written.
    """
    into.mkdir(parents=True, exist_ok=True)
    unpacker = _Unpacker(into, archive.stat().st_size)
    try:
        unpacker.unpack(archive, (), name, 1)
    except OverLimit as error:
        unpacker.undo()
        return [Problem(name, f"The archive was refused. {error}")]
    return unpacker.problems


def as_folders(files: Mapping[str, Path], scratch: Path) -> tuple[dict[str, Path], list[Problem]]:
    """The files, with each archive unpacked under `scratch` and listed as a folder of its name."""
    result, problems = {name: path for name, path in files.items() if not is_archive(name)}, []
    for index, name in enumerate(filter(is_archive, files)):
        problems += unpack(files[name], scratch / str(index), name)
        inside, top = list_files([scratch / str(index)]), ARCHIVE_SUFFIX.sub("", name)
        # A folder of that name may lie beside it, with other files under the same names.
        top = name if any(f"{top}/{member}" in result for member in inside) else top
        result |= {f"{top}/{member}": path for member, path in inside.items()}
    return dict(sorted(result.items())), problems


class _Unpacker:
    def __init__(self, into: Path, packed_size: int) -> None:
        self.into = into
        self.problems: list[Problem] = []
        self.files: set[tuple[str, ...]] = set()
        self.folders: set[tuple[str, ...]] = {()}
        self.member_count = self.bytes_spent = 0
        plausible = max(limits.ARCHIVE_ALLOWANCE_BYTES, packed_size * limits.MAX_ARCHIVE_EXPANSION)
        self.byte_limit = min(plausible, limits.MAX_ARCHIVE_BYTES)

    def unpack(self, archive: Path, folder: tuple[str, ...], name: str, depth: int) -> None:
        try:
            for member in _guarded(members(archive, self.spend), DAMAGED_ARCHIVE):
                self.member_count += 1
                if max(self.member_count, len(self.folders)) > limits.MAX_ARCHIVE_MEMBERS:
                    raise too_many_members()
                path = member.name.replace("\\", "/")
                if path.endswith("/") or is_junk(path):
                    continue
                shown = f"{name}/{_clean(path)}"
                try:
                    self._take(member, folder + _parts(path), shown, depth)
                except OverLimit:
                    raise
                except GlintError as error:
                    self.problems.append(Problem(shown, str(error)))
        except OverLimit:
            raise
        except GlintError as error:
            self.problems.append(Problem(name, str(error)))

    def spend(self, size: int) -> None:
        self.bytes_spent += size
        if self.bytes_spent > self.byte_limit:
            raise OverLimit(
                f"It unpacks to more than {self.byte_limit // limits.MB:,} MB, "
                "the limit for an archive of its size."
            )

    def undo(self) -> None:
        for parts in self.files:
            self.into.joinpath(*parts).unlink(missing_ok=True)
        for parts in sorted(self.folders - {()}, key=len, reverse=True):
            with contextlib.suppress(OSError):  # It holds files that were there before.
                self.into.joinpath(*parts).rmdir()

    def _take(self, member: Member, parts: tuple[str, ...], shown: str, depth: int) -> None:
        if member.refusal:
            raise GlintError(member.refusal)
        if len(parts) > limits.MAX_FOLDER_DEPTH:
            raise GlintError(f"It lies deeper than the limit of {limits.MAX_FOLDER_DEPTH} folders.")
        if not is_archive(parts[-1]):
            self._write(member, parts)
            return
        if depth >= limits.MAX_ARCHIVE_NESTING:
            raise GlintError(f"Archives may be nested only {limits.MAX_ARCHIVE_NESTING} deep.")
        with tempfile.NamedTemporaryFile(dir=self.into, prefix=".") as inner:
            inner.writelines(_guarded(member.blocks))
            inner.flush()
            folder = (*parts[:-1], ARCHIVE_SUFFIX.sub("", parts[-1]))
            self.unpack(Path(inner.name), folder, shown, depth + 1)

    def _write(self, member: Member, parts: tuple[str, ...]) -> None:
        if parts in self.files:
            raise GlintError("The archive holds this name twice, and the first was kept.")
        target = self.into.joinpath(*parts)
        try:
            if parts[:-1] not in self.folders:
                target.parent.mkdir(parents=True, exist_ok=True)
                self.folders.update(parts[:end] for end in range(len(parts)))
            file = target.open("wb")
        except OSError as error:
            if error.errno not in NAME_ERRORS:
                raise
            raise GlintError(f"No file can have this name here: {error.strerror}.") from None
        try:
            with file:
                file.writelines(_guarded(member.blocks))
        except BaseException:
            target.unlink()
            raise
        self.files.add(parts)


def _guarded(reader: Iterator[Item], message: str = DAMAGED_MEMBER) -> Iterator[Item]:
    """Errors in reading are the archive's fault, unlike those in writing, such as a full disk."""
    try:
        for item in reader:  # noqa: UP028 (`yield from` would close the reader along with us)
            yield item
    except GlintError:
        raise
    except Exception as error:
        raise GlintError(message) from error


def _clean(path: str) -> str:
    return re.sub(r"[\x00-\x1f]", "_", printable(path))


def _parts(path: str) -> tuple[str, ...]:
    """A member's place inside the folder. A leading slash or drive is dropped, as unzip does."""
    parts = _clean(re.sub(r"^[A-Za-z]:/", "", path)).split("/")
    kept = tuple(part for part in parts if part not in ("", "."))
    if ".." in kept or not kept:
        raise GlintError("Its path leads outside the archive.")
    return kept
