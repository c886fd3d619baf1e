"""The members of ZIP and tar files, one after another, as streams of bytes."""

import contextlib
import gzip
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from core import limits
from core.errors import GlintError

BLOCK = 2**20
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ZIP_LOCAL_HEADER = struct.Struct("<4s2xHH4xIIIHH")
ENCRYPTED, SIZES_FOLLOW, UTF8_NAME = 0x1, 0x8, 0x800
NOT_A_FILE = "It is a link or a device, not a file."


class OverLimit(GlintError):
    """The whole archive is refused."""


class Member(NamedTuple):
    name: str
    blocks: Iterator[bytes]
    refusal: str = ""


def too_many_members() -> OverLimit:
    return OverLimit(f"It holds more than the limit of {limits.MAX_ARCHIVE_MEMBERS:,} files.")


def members(path: Path, spend: Callable[[int], None]) -> Iterator[Member]:
    """Files of an archive, told by content. Raises after the intact ones if it is damaged.

    `spend` hears of bytes that are inflated on the way, and may raise OverLimit.
    """
    with path.open("rb") as file:
        start = file.read(4)
        file.seek(0)
        if start in (b"PK\x03\x04", b"PK\x05\x06"):
            yield from _zip_members(file, spend)
        else:
            packed = start.startswith(b"\x1f\x8b")
            yield from _tar_members(gzip.GzipFile(fileobj=file) if packed else file, spend)


class _Watched:
    """A file whose reads are rationed and checked, since zipfile and tarfile trust headers."""

    def __init__(self, file: Any, ration: int, check: Callable[[bytes], None]) -> None:
        self.file, self.ration, self.check = file, ration, check
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable
        self.last = b""

    def read(self, size: int = -1) -> bytes:
        if size > self.ration:
            raise OverLimit("Its list of files is larger than any real archive's.")
        self.last = self.file.read(size if size >= 0 else self.ration)
        self.ration -= len(self.last)
        self.check(self.last)
        return self.last


def _zip_members(file: IO[bytes], spend: Callable[[int], None]) -> Iterator[Member]:
    def count_entries(data: bytes) -> None:
        if data.count(b"PK\x01\x02") > limits.MAX_ARCHIVE_MEMBERS:
            raise too_many_members()

    watched: Any = _Watched(file, limits.MAX_ARCHIVE_INDEX_BYTES, count_entries)
    try:
        archive = zipfile.ZipFile(watched)
        # One cut short may end in the index of a ZIP that it holds, which starts further in.
        if min((info.header_offset for info in archive.infolist()), default=0) > 0:
            raise zipfile.BadZipFile
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        file.seek(0)
        yield from _salvage_zip(file, spend)
        raise
    watched.read = file.read
    if any(info.flag_bits & ENCRYPTED for info in archive.infolist()):
        raise GlintError("It is password-protected: pack it again without a password.")
    for info in archive.infolist():
        name = _zip_name(info.filename, info.flag_bits)
        if name.endswith(("/", "\\")):
            continue
        refusal = ""
        if stat.S_ISLNK(info.external_attr >> 16):
            refusal = NOT_A_FILE
        elif info.compress_type not in ZIP_METHODS:  # zipfile inflates the others without bound
            refusal = "Its compression is not ZIP's usual one (deflate): unpack it first."
        yield Member(name, _zip_blocks(archive, info, spend), refusal)


def _zip_blocks(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, spend: Callable[[int], None]
) -> Iterator[bytes]:
    with archive.open(info) as stream:
        while block := stream.read(BLOCK):
            spend(len(block))
            yield block


def _zip_name(name: str, flags: int) -> str:
    """macOS writes UTF-8 names without saying so, and zipfile then takes them for DOS's."""
    if not flags & UTF8_NAME:
        with contextlib.suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name


def _salvage_zip(file: IO[bytes], spend: Callable[[int], None]) -> Iterator[Member]:
    """A ZIP's index is at its end. Without it, walk the headers in front of each member."""
    while (head := file.read(ZIP_LOCAL_HEADER.size)).startswith(b"PK\x03\x04"):
        _, flags, method, crc, size, _, name_size, extra_size = ZIP_LOCAL_HEADER.unpack(head)
        name = file.read(name_size).decode("utf-8" if flags & UTF8_NAME else "cp437")
        file.seek(extra_size, 1)
        if flags & ENCRYPTED or method not in ZIP_METHODS:
            return
        raw = _inflate(file) if method == zipfile.ZIP_DEFLATED else _copy(file, size)
        blocks = _checked(file, raw, None if flags & SIZES_FOLLOW else crc, spend)
        yield Member(_zip_name(name, flags), blocks)
        for _ in blocks:  # whatever the caller left unread
            pass


def _inflate(file: IO[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    while not inflater.eof:
        packed = inflater.unconsumed_tail or file.read(2**14)
        block = inflater.decompress(packed, BLOCK)
        if not (packed or block):
            raise EOFError
        yield block
    file.seek(-len(inflater.unused_data), 1)


def _copy(file: IO[bytes], size: int) -> Iterator[bytes]:
    for start in range(0, size, BLOCK):
        yield file.read(min(BLOCK, size - start))


def _checked(
    file: IO[bytes], blocks: Iterator[bytes], crc: int | None, spend: Callable[[int], None]
) -> Iterator[bytes]:
    actual = 0
    for block in blocks:
        spend(len(block))
        actual = zlib.crc32(block, actual)
        yield block
    if crc is None:  # It follows the data: an optional mark, the sum, and sizes of 4 or 8 bytes.
        after = file.read(28)
        start = 4 if after.startswith(b"PK\x07\x08") else 0
        (crc,) = struct.unpack_from("<I", after, start)
        short = after[start + 12 : start + 14] == b"PK"
        file.seek(start + (12 if short else 20) - len(after), 1)
    if actual != crc:
        raise zipfile.BadZipFile


def _tar_members(file: Any, spend: Callable[[int], None]) -> Iterator[Member]:
    watched: Any = _Watched(file, BLOCK, lambda data: spend(len(data)))
    with tarfile.open(fileobj=watched, mode="r:", encoding="utf-8") as archive:
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            plain = info.isfile() and not info.issparse()
            if info.size < 0 or len(archive.pax_headers) > 100:
                raise tarfile.ReadError
            # Read even when unwanted: skipping inflates too, and must be counted.
            blocks = _tar_blocks(watched, max(archive.offset - info.offset_data, 0), info.size)
            name = info.name + "/" if info.isdir() else info.name
            yield Member(name, blocks, "" if plain else NOT_A_FILE)
            for _ in blocks:
                pass
            watched.ration = BLOCK
    if watched.last != bytes(tarfile.BLOCKSIZE):  # tarfile takes a broken header for the end
        raise tarfile.ReadError
    while block := file.read(BLOCK):  # gzip's checksum comes last
        spend(len(block))


def _tar_blocks(file: _Watched, padded: int, size: int) -> Iterator[bytes]:
    for start in range(0, padded, BLOCK):
        file.ration = BLOCK
        block = file.read(wanted := min(BLOCK, padded - start))
        if len(block) < min(wanted, size - start):
            raise EOFError
        yield block[: size - start]
