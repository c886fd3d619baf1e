import csv
import io
import zlib

import imagecodecs
import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import GlintError
from core.images import Image, encode_image, preview, read_image
from tests.shared import DATA, needs_shared

RNG = np.random.default_rng(0)
PICTURE = RNG.integers(0, 256, (40, 3), np.uint8)[RNG.integers(0, 40, (21, 33))]
DEEP = PICTURE.astype(np.uint16) * 257


def saved(picture, format, **options):
    file = io.BytesIO()
    picture = PIL.Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    picture.save(file, format, **options)
    return file.getvalue()


def tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file.getvalue()


def png(pixels, kind=None, body=b""):
    data = bytes(imagecodecs.png_encode(pixels))
    if kind is None:
        return data
    chunk = len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)
    return data[:33] + chunk + data[33:]


def counts(bits, share=1.0):
    return np.random.default_rng(bits).integers(0, int(2**bits * share), (31, 31, 3), np.uint16)


LOSSLESS = {
    "png": png(PICTURE),
    "16-bit png": png(DEEP),
    "opaque png": png(np.dstack([PICTURE, np.full((21, 33), 255, np.uint8)])),
    "palette png": saved(PIL.Image.fromarray(PICTURE).quantize(), "PNG"),
    "gif": saved(PICTURE, "GIF"),
    "bmp": saved(PICTURE, "BMP"),
    "webp": saved(PICTURE, "WEBP", lossless=True),
    "lzw tiff": tiff(PICTURE, compression="lzw"),
    "palette tiff": saved(PIL.Image.fromarray(PICTURE).quantize(), "TIFF"),
    "cmyk tiff": saved(PIL.Image.fromarray(PICTURE).convert("CMYK"), "TIFF"),
    "planar tiff": tiff(DEEP.transpose(2, 0, 1), photometric="rgb", planarconfig="separate"),
    "tiled big-endian tiff": tiff(DEEP, tile=(16, 16), byteorder=">", bigtiff=True),
    "float tiff": tiff(PICTURE / np.float32(255), photometric="rgb"),
}


@pytest.mark.parametrize("name", LOSSLESS)
def test_every_lossless_encoding_gives_the_same_picture(name):
    image = read_image(LOSSLESS[name])
    assert np.array_equal(image.unit(), PICTURE / np.float32(255))
    assert np.array_equal(image.rgb8(), PICTURE)


@pytest.mark.parametrize("name", [*LOSSLESS, "jpeg"])
def test_a_file_cut_short_is_refused(name):
    data = LOSSLESS.get(name) or saved(PICTURE, "JPEG", quality=100)
    with pytest.raises(GlintError, match="cut short"):
        read_image(data[: len(data) * 3 // 4])


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"keep_rgb": True}])
@pytest.mark.parametrize("trailer", [b"", b"\0\0"])
def test_jpegs_have_the_pixels_that_pillow_gives(options, trailer):
    data = saved(PICTURE, "JPEG", **options)
    assert np.array_equal(read_image(data + trailer).pixels, PIL.Image.open(io.BytesIO(data)))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_turned_upright(orientation):
    exif = PIL.Image.Exif()
    exif[274] = orientation
    data = saved(PICTURE, "PNG", exif=exif)
    upright = PIL.ImageOps.exif_transpose(PIL.Image.open(io.BytesIO(data)))
    assert np.array_equal(read_image(data).pixels, upright)
    tagged = tiff(PICTURE, extratags=[(274, "H", 1, orientation)])
    assert np.array_equal(read_image(tagged).pixels, upright)


def test_transparency_is_laid_on_white():
    pixels = np.array([[[0, 0, 0, 0], [0, 100, 255, 51], [9, 8, 7, 255]]], np.uint8)
    expected = [[[255, 255, 255], [204, 224, 255], [9, 8, 7]]]
    for data in png(pixels), png(pixels.astype(np.uint16) * 257), saved(pixels, "TIFF"):
        assert read_image(data).rgb8().tolist() == expected
    grey = np.array([[5, 6]], np.uint8)
    for format in "PNG", "GIF":
        keyed = saved(grey, format, transparency=5, optimize=False)
        assert read_image(keyed).rgb8()[0, :, 0].tolist() == [255, 6]


def test_black_and_white_pictures_keep_their_sense():
    bits = PICTURE[..., 0] > 127
    for data in saved(bits, "PNG"), saved(bits, "BMP"), tiff(~bits, photometric="miniswhite"):
        assert np.array_equal(read_image(data).unit(), bits)


@pytest.mark.parametrize("bits", [10, 12, 14])
@pytest.mark.parametrize("share", [1, 0.01])
@pytest.mark.parametrize("shifted", [False, True])
def test_bit_depth_sets_white_for_bright_and_dim_pictures(bits, share, shifted):
    pixels = counts(bits, share)
    image = read_image(png(pixels << (16 - bits) * shifted), bit_depth=bits)
    assert np.array_equal(image.unit(), pixels / np.float32(2**bits - 1))
    assert not image.white_assumed


def test_counts_scaled_to_the_full_range_are_recognised():
    scaled = np.rint(counts(12) * (65535 / 4095)).astype(np.uint16)
    assert read_image(png(scaled), bit_depth=12).white == 65535
    assert read_image(png(DEEP), bit_depth=12).white == 65535


def test_a_flat_picture_is_not_taken_for_shifted():
    assert read_image(png(np.full((9, 9), 2048, np.uint16)), bit_depth=12).white == 4095


@pytest.mark.parametrize(
    "data",
    [
        png(counts(12), b"sBIT", b"\x0c\x0c\x0c"),
        png(counts(12) << 4, b"sBIT", b"\x0c\x0c\x0c"),
        tiff(counts(12), ome=True, photometric="rgb", metadata={"SignificantBits": 12}),
        tiff(counts(12), extratags=[(281, "H", 3, (4095,) * 3)]),
    ],
    ids=["sBIT", "sBIT shifted", "OME", "MaxSampleValue"],
)
def test_metadata_wins_over_the_bit_depth(data):
    assert np.array_equal(read_image(data, bit_depth=14).unit(), counts(12) / np.float32(4095))


def test_white_is_never_the_pictures_maximum():
    image = read_image(tiff(counts(11), extratags=[(281, "H", 1, 2040)]))
    assert (image.white, image.white_assumed) == (65535, True)
    assert read_image(png(PICTURE // 8), bit_depth=12).white == 255


def test_a_bit_depth_that_the_pixels_contradict_is_refused():
    with pytest.raises(GlintError, match="10-bit camera"):
        read_image(png(counts(12)), bit_depth=10)


def test_floating_point_counts_need_a_bit_depth():
    data = tiff(counts(12).astype(np.float32), photometric="rgb")
    with pytest.raises(GlintError, match="bit depth"):
        read_image(data)
    assert np.array_equal(read_image(data, 12).unit(), counts(12) / np.float32(4095))


def test_stacks_are_refused_by_name():
    planes = counts(12).transpose(2, 0, 1)
    second = {"save_all": True, "append_images": [PIL.Image.fromarray(PICTURE[::-1])]}
    for data in (
        tiff(planes, photometric="minisblack"),
        tiff(planes, imagej=True, truncate=True, metadata={"axes": "ZYX"}),
        tiff(planes, photometric="minisblack", truncate=True),
        tiff(planes, photometric="minisblack", planarconfig="separate"),
        *(saved(PICTURE, format, **second) for format in ("GIF", "PNG", "WEBP")),
    ):
        with pytest.raises(GlintError, match="stack"):
            read_image(data)


def test_a_tiffs_thumbnail_is_not_a_page():
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(PICTURE[::4, ::4], subfiletype=1)
        writer.write(PICTURE)
    assert np.array_equal(read_image(file.getvalue()).pixels, PICTURE)


def test_other_files_are_refused_without_their_name(tmp_path):
    (tmp_path / "notes.png").write_text("hello")
    with pytest.raises(GlintError, match=r"^The file is not a PNG"):
        read_image(tmp_path / "notes.png")
    with pytest.raises(GlintError, match="can't be opened"):
        read_image(tmp_path / "absent.png")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 9), st.integers(1, 9), st.booleans(), st.integers(0, 4))
def test_encoding_keeps_pixels_and_white(height, width, grey, case):
    whole = [
        Image(PICTURE),
        Image(counts(12), 4095),
        Image(counts(12) << 4, 65520),
        Image(counts(12), 65535, white_assumed=True),
        Image(PICTURE / np.float32(255), 1),
    ][case]
    pixels = whole.pixels[:height, :width, 0 if grey else slice(None)]
    again = read_image(encode_image(Image(pixels, whole.white, whole.white_assumed)))
    assert np.array_equal(again.pixels, pixels)
    assert (again.white, again.white_assumed) == (whole.white, whole.white_assumed)


def test_previews_shrink_but_never_enlarge():
    data, media_type = preview(Image(PICTURE), 500)
    assert media_type == "image/png"
    assert np.array_equal(read_image(data).pixels, PICTURE)
    data, media_type = preview(Image(np.tile(counts(12), (20, 40, 1)), 4095), 400)
    assert (media_type, read_image(data).pixels.shape) == ("image/jpeg", (200, 400, 3))


def test_stretching_brightens_only_the_preview():
    image = Image(counts(12, 0.1), 4095)
    assert read_image(preview(image, 99, stretch=True)[0]).pixels.max() == 255
    assert read_image(preview(image, 99)[0]).pixels.max() < 27
    assert np.array_equal(image.pixels, counts(12, 0.1))


@needs_shared
def test_every_real_format_reads_or_is_refused_as_a_stack():
    with (DATA / "formats/manifest.csv").open() as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        path = DATA / "formats" / row["file"]
        if "page(s)" in row["notes"] and " 1 page(s)" not in row["notes"]:
            with pytest.raises(GlintError, match="stack"):
                read_image(path)
            continue
        image = read_image(path)
        assert image.pixels.shape[:2] == (int(row["height"]), int(row["width"])), path
        if row["bits"] == "8":
            shown = PIL.ImageOps.exif_transpose(PIL.Image.open(path)).convert("RGBA")
            shown = PIL.Image.alpha_composite(PIL.Image.new("RGBA", shown.size, "white"), shown)
            assert np.array_equal(image.rgb8(), shown.convert("RGB")), path
        elif row["samples"] != "4":
            assert image.pixels.max() == float(row["page0_max"]), path
    assert read_image(DATA / "formats/microscope/xy_12bit__saturated_plant.tif").white == 4095
