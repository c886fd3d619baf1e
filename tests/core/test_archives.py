import errno
import io
import random
import tarfile
import zipfile
from pathlib import Path

import pytest

from core import limits
from core.archives import is_archive, unpack
from tests.shared import DATA, needs_shared

FILES = {f"wrap/é {n}.png": random.Random(n).randbytes(20_000) for n in range(4)}


class Pipe(io.BytesIO):
    """Makes zipfile put each member's sizes after its data, as macOS does."""

    def seek(self, *args):
        raise OSError


def zipped(files, method=zipfile.ZIP_DEFLATED, stream=io.BytesIO):
    file = stream()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(files, mode="w:gz"):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, str):
                info.type, info.linkname, data = tarfile.SYMTYPE, data, b""
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return file.getvalue()


ARCHIVES = {
    "zip": zipped(FILES),
    "stored zip": zipped(FILES, zipfile.ZIP_STORED),
    "streamed zip": zipped(FILES, stream=Pipe),
    "tar": tarred(FILES, "w"),
    "tar.gz": tarred(FILES),
}


@pytest.fixture
def unpacked(tmp_path):
    def run(data):
        into = tmp_path / "deep/into"
        (tmp_path / "upload").write_bytes(data)
        problems = unpack(tmp_path / "upload", into, "up.zip")
        paths = [p for p in tmp_path.rglob("*") if not p.is_dir() and p.name != "upload"]
        return {p.relative_to(into).as_posix(): p.read_bytes() for p in paths}, problems

    return run


def test_archives_are_known_by_suffix():
    assert all(map(is_archive, ["a.ZIP", "a.tar", "b/a.tar.gz", "a.tgz"]))
    assert not any(map(is_archive, ["a.xlsx", "a.gz", "zip"]))


@pytest.mark.parametrize("kind", ARCHIVES)
def test_whole_archives_unpack(unpacked, kind):
    assert unpacked(ARCHIVES[kind]) == (FILES, [])


@pytest.mark.parametrize("kind", ARCHIVES)
def test_an_archive_cut_short_keeps_its_intact_files(unpacked, kind):
    files, problems = unpacked(ARCHIVES[kind][:55_000])
    assert files == dict(list(FILES.items())[:2])
    assert [problem.file for problem in problems] == ["up.zip/wrap/é 2.png", "up.zip"]


def test_a_tar_cut_between_files_is_reported(unpacked):
    files, problems = unpacked(tarred({"a": b"1", "b": b"2"}, "w")[:1024])
    assert files == {"a": b"1"}
    assert "cut short" in problems[0].message


def test_a_damaged_member_does_not_stop_the_rest(unpacked):
    data = bytearray(ARCHIVES["stored zip"])
    data[1000] ^= 1
    files, problems = unpacked(data)
    assert files == dict(list(FILES.items())[1:])
    assert [problem.file for problem in problems] == ["up.zip/wrap/é 0.png"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_accents_survive_in_zips_that_do_not_name_their_encoding(unpacked, encoding):
    name = "é.png".encode(encoding)
    stand_in = "#" * len(name)
    assert unpacked(zipped({stand_in: b"1"}).replace(stand_in.encode(), name))[0] == {"é.png": b"1"}


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_nothing_is_written_outside_the_folder(unpacked, tmp_path, pack):
    names = ["../a", "x/../../b", "..\\c", f"{tmp_path}/d", "C:\\x\\e", "__MACOSX/._f", "g" * 300]
    files, problems = unpacked(pack(dict.fromkeys(names, b"1")))
    assert set(files) == {f"{tmp_path}/d"[1:], "x/e"}
    assert len(problems) == 4


def test_links_are_left_out(unpacked, tmp_path):
    files, problems = unpacked(tarred({"link": str(tmp_path), "link/a": b"1"}))
    assert files == {"link/a": b"1"}
    assert "link" in problems[0].message


def test_clashing_names_keep_the_first(unpacked):
    files, problems = unpacked(zipped({"a": b"1", "./a": b"2", "a/b": b"3"}))
    assert (files, len(problems)) == ({"a": b"1"}, 2)


def test_nested_archives_become_folders_up_to_the_limit(unpacked):
    third = zipped({"c.png": b"3", "fourth.zip": zipped({"d.png": b"4"})})
    files, problems = unpacked(zipped({"x/second.tar.gz": tarred({"third.zip": third})}))
    assert files == {"x/second/third/c.png": b"3"}
    assert problems[0].file == "up.zip/x/second.tar.gz/third.zip/fourth.zip"


@pytest.mark.parametrize("kind", ARCHIVES)
@pytest.mark.parametrize(("limit", "value"), [("MEMBERS", 3), ("BYTES", 50_000)])
def test_past_a_limit_nothing_is_kept(unpacked, monkeypatch, kind, limit, value):
    monkeypatch.setattr(limits, f"MAX_ARCHIVE_{limit}", value)
    files, (problem,) = unpacked(ARCHIVES[kind])
    assert not files
    assert "limit" in problem.message


def test_a_full_disk_is_not_blamed_on_the_archive(unpacked, monkeypatch):
    def full(path, *args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    real_mkdir = Path.mkdir
    monkeypatch.setattr(
        Path, "mkdir", lambda p, *a, **k: (full if p.name == "wrap" else real_mkdir)(p, *a, **k)
    )
    with pytest.raises(OSError, match="No space"):
        unpacked(ARCHIVES["zip"])


@needs_shared
def test_the_real_package_cut_short_gives_its_intact_members(unpacked):
    folder = DATA / "articles/pmc-oa-truncated"
    files, problems = unpacked((folder / "PMC10802347.tar.gz").read_bytes())
    intact = (folder / "salvaged").glob("*/*")
    assert files == {f"{path.parent.name}/{path.name}": path.read_bytes() for path in intact}
    assert problems[0].file.endswith(".pdf")
