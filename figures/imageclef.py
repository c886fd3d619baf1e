"""ImageCLEF's XML for compound figure separation: four corner points per panel."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from lxml import etree

from core.errors import GlintError
from figures.xml_input import opening_tags, parse_xml

Box = tuple[int, int, int, int]

_MAX_COORDINATE = 2**31 - 1
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def is_separation(data: bytes) -> bool:
    """Looks at the start alone, so it holds for a damaged file too."""
    tags = opening_tags(data)
    # Pascal VOC has an `annotation` with a `filename` too, but gives boxes as `bndbox`.
    return "annotation" in tags[:2] and "filename" in tags and "bndbox" not in tags


def read_separation(data: bytes) -> dict[str, list[Box]]:
    """Boxes (x0, y0, x1, y1) by `filename` as written, which often has no extension."""
    figures: dict[str, list[Box]] = {}
    for annotation in parse_xml(data).iter("{*}annotation"):
        name = (annotation.findtext("{*}filename") or "").strip()
        if not name:
            raise GlintError(f"The annotation on line {annotation.sourceline} has no filename.")
        boxes = [_box(panel, name) for panel in annotation.iter("{*}object")]
        if figures.setdefault(name, boxes) != boxes:
            raise GlintError(f"{name!r} is annotated twice, with different panels.")
    if not figures:
        raise GlintError("The XML has no annotation elements.")
    return figures


def write_separation(figures: Mapping[str, Iterable[Sequence[int]]]) -> bytes:
    """The XML for boxes (x0, y0, x1, y1) by file name."""
    root = etree.Element("annotations")
    for name, boxes in figures.items():
        annotation = etree.SubElement(root, "annotation")
        etree.SubElement(annotation, "filename").text = _NOT_IN_XML.sub("_", name)
        for x0, y0, x1, y1 in boxes:
            panel = etree.SubElement(annotation, "object")
            for x, y in ((x0, y0), (x1, y0), (x0, y1), (x1, y1)):
                etree.SubElement(panel, "point", x=str(int(x)), y=str(int(y)))
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _box(panel: etree._Element, name: str) -> Box:
    where = f"The panel of {name!r} on line {panel.sourceline}"
    try:
        points = [[float(p.get(axis, "")) for axis in "xy"] for p in panel.iter("{*}point")]
    except ValueError:
        points = []
    if len(points) != 4 or not all(math.isfinite(x + y) for x, y in points):
        raise GlintError(f"{where} needs four points, each with a number for x and for y.")
    xs, ys = ([max(0, round(value)) for value in axis] for axis in zip(*points, strict=True))
    if min(xs) == max(xs) or min(ys) == max(ys) or max(xs + ys) > _MAX_COORDINATE:
        raise GlintError(f"{where} has no area, or lies outside any image.")
    return min(xs), min(ys), max(xs), max(ys)
