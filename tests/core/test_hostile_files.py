"""Refusals under a cap on memory and processor time, and seeded fuzzing of the readers."""

import gzip
import json
import random
import struct
import subprocess
import sys
import tarfile
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

from core import limits
from core.archives import unpack
from core.errors import GlintError
from core.folders import describe_images
from core.images import read_image
from detection.slide_table import read_slide_tables
from figures.limits import MAX_PDF_PAGES
from tests.core.test_archives import Pipe, tarred, zipped
from tests.core.test_folders import TABLES, workbook
from tests.core.test_images import LOSSLESS, PICTURE, saved, tiff
from tests.figures.articles.documents import pdf

CAPPED_READER = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from core import archives, errors, folders, images, model_file
from figures.articles import Source, read_article

def refusal(path):
    if archives.is_archive(path.name):
        return archives.unpack(path, path.with_suffix(".out"), path.name)[0].message
    if path.name.startswith("labels"):
        return folders.describe_images({path.name: path}, "objects").problems[-1].message
    if path.suffix in (".pdf", ".xml"):
        return read_article(Source(path.name, [path.name]), {path.name: path}).problems[0].message
    try:
        (model_file.read if path.suffix == ".glint" else images.read_image)(path)
    except errors.GlintError as error:
        return str(error)

print(json.dumps({path.name: refusal(path) for path in map(pathlib.Path, sys.argv[1:])}))
"""
SPARSE_FILES = {
    "sparse.png": "larger than the limit",
    "labels-sparse.csv": "larger than the limit",
    "sparse.pdf": "limit",
    "sparse.xml": "limit",
    "sparse.glint": "at most",
}


def patched(data, at, layout, *values):
    data = bytearray(data)
    struct.pack_into(layout, data, at, *values)
    return data


def with_tags(data, **values):
    codes = {"width": 256, "height": 257, "tile_width": 322, "tile_height": 323}
    for name, value in values.items():
        data = patched(data, data.index(struct.pack("<HHI", codes[name], 4, 1)) + 8, "<I", value)
    return data


def zip_bomb(megabytes):
    """A member whose header admits to no size, followed by that many deflated zeros."""
    packer = zlib.compressobj(wbits=-15)
    megabyte = packer.compress(bytes(limits.MB)) + packer.flush(zlib.Z_FULL_FLUSH)
    return zipped({"a": b""}, stream=Pipe)[:31] + megabyte * megabytes


def tar_bomb(kind):
    info = tarfile.TarInfo("._junk")
    info.type, info.size = kind, 4 * limits.GB
    return gzip.compress(info.tobuf()) + gzip.compress(bytes(limits.MB)) * 1000


def oversized_files():
    jpeg, layered = saved(PICTURE, "JPEG"), saved(PICTURE, "JPEG", progressive=True)
    last_scan = layered[layered.rindex(b"\xff\xda") : -2]
    book = workbook([["file", "label"]])
    huge = (60_000, 60_000)
    return {
        "a.png": (patched(LOSSLESS["png"], 16, ">II", *huge), "megapixels"),
        "a.jpg": (patched(jpeg, jpeg.index(b"\xff\xc0") + 5, ">HH", *huge), "megapixels"),
        "scans.jpg": (layered[:-2] + last_scan * 500 + layered[-2:], "scans"),
        "a.gif": (patched(LOSSLESS["gif"], 6, "<HH", *huge), "megapixels"),
        "a.bmp": (patched(LOSSLESS["bmp"], 18, "<II", *huge), "megapixels"),
        "a.tif": (with_tags(tiff(PICTURE), width=60_000, height=60_000), "megapixels"),
        "tile.tif": (with_tags(tiff(PICTURE, tile=(16, 16)), tile_width=2**30), "megapixels"),
        "pages.tif": (tiff(np.zeros((1500, 1, 5), np.uint8), photometric="minisblack"), "stack"),
        "bomb.zip": (zip_bomb(1000), "limit for an archive"),
        "bzip.zip": (zipped({"a": bytes(1000)}, zipfile.ZIP_BZIP2), "compression"),
        "skipped.tgz": (tar_bomb(tarfile.REGTYPE), "limit for an archive"),
        "header.tgz": (tar_bomb(tarfile.XHDTYPE), "list of files"),
        "labels.xlsx": (patched(book, book.index(b"PK\x01\x02") + 24, "<I", 2**31), "limit"),
        "labels-rows.csv": (b"file,label" + b"\n" * (limits.MAX_TABLE_ROWS + 9), "limit"),
        "labels-wide.csv": (b"file,label\n" + b"ab," * 20_000_000, "limit"),
        "long.pdf": (pdf(*[""] * 10 * MAX_PDF_PAGES), "the limit is 2,000"),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_oversized_files_are_refused_within_a_cap_on_memory_and_time(tmp_path):
    causes = {}
    for name, (data, causes[name]) in oversized_files().items():
        (tmp_path / name).write_bytes(data)
    for name, cause in SPARSE_FILES.items():
        with (tmp_path / name).open("wb") as file:
            file.truncate(2 * limits.GB)
        causes[name] = cause
    result = subprocess.run(
        [sys.executable, "-c", CAPPED_READER, *(tmp_path / name for name in causes)],
        cwd=Path(__file__).parents[2],
        env={"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (0, "")
    refusals = json.loads(result.stdout)
    assert {name: text for name, text in refusals.items() if causes[name] not in text} == {}


def mutations(samples, count, seed=0):
    rng = random.Random(seed)
    for _ in range(count):
        data = bytearray(rng.choice(samples))
        for _ in range(rng.randint(1, 4)):
            # Mostly near the ends, where the headers are.
            at = rng.choice(
                [rng.randrange(300), len(data) - rng.randrange(200), rng.randrange(len(data) + 1)]
            )
            new = rng.choice([rng.randbytes(1), b"\0", b"\xff\xff", b'"', b"\n", b",", b"/", b""])
            data[at : at + rng.choice([len(new), len(new), 0, 7])] = new
        yield bytes(data)


def test_a_fuzzed_image_is_read_or_refused_quietly(capfd):
    outcomes = set()
    for data in mutations([*LOSSLESS.values(), saved(PICTURE, "JPEG")], 600):
        try:
            outcomes.add(read_image(data).rgb8().shape[2])
        except GlintError as error:
            outcomes.add("refused")
            assert "\n" not in str(error)
    assert outcomes == {3, "refused"}
    assert capfd.readouterr().err == ""


def test_a_fuzzed_archive_stays_in_its_folder(tmp_path):
    files = {"a/b.png": b"pixels" * 9, "c.zip": zipped({"d": b"4"})}
    samples = [zipped(files), zipped(files, stream=Pipe), tarred(files), tarred(files, "w")]
    for number, data in enumerate(mutations(samples, 300)):
        (tmp_path / "upload").write_bytes(data)
        unpack(tmp_path / "upload", tmp_path / f"out/{number}", "upload")
    assert {path.name for path in tmp_path.iterdir()} == {"upload", "out"}
    assert len(list((tmp_path / "out").iterdir())) == 300


def test_a_fuzzed_table_gives_labels_or_problems(tmp_path):
    samples = [text.encode() if isinstance(text, str) else text for text in TABLES.values()]
    samples += [b"slide;status;red cells;volume (ml)\nA;pos;1.234.567;0,5\nB;0;1e6;2 nl\n"] * 4
    files = dict.fromkeys(["labels.csv", "x/é.png", "x/007.png"], tmp_path / "table")
    for data in mutations(samples, 400):
        files["labels.csv"].write_bytes(data)
        entries, problems = describe_images(files, "objects")
        slides, more = read_slide_tables(files)
        assert {entry.label for entry in entries} <= {"hemozoin", "distractor", None}
        assert all(slide.volume_ul is None or slide.volume_ul > 0 for slide in slides)
        assert all("\n" not in problem.message for problem in problems + more)
