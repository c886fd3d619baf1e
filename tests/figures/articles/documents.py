"""Small PDFs and JATS files, written from scratch. Places are in points from the top left."""

import io

import numpy as np
import PIL.Image

RED, BLUE, GREEN = (255, 0, 0), (0, 0, 255), (0, 255, 0)
SENTENCE = "the cells were grown and then counted in each of many wells "
TITLE = "Counting the cells of many wells by eye"


def text(x, y, words, size=9, grey=0):
    escaped = words.replace("(", r"\(").replace(")", r"\)")
    return f"BT {grey} g /F {size} Tf 1 0 0 -1 {x} {y} Tm ({escaped}) Tj ET\n"


def prose(x, y, lines, wide=False):
    rows = ((SENTENCE * 4)[11 * (x + y + i) % 60 :][: 108 if wide else 52] for i in range(lines))
    return "".join(text(x, y + 12 * i, row.strip(), 10) for i, row in enumerate(rows))


def box(x, y, width, height, colour=RED):
    return f"{' '.join(str(c / 255) for c in colour)} rg {x} {y} {width} {height} re f\n"


def outline(x, y, width, height):
    return f"0 G 0.5 w {x} {y} {width} {height} re S\n"


def photo(x, y, width, height):
    """A red raster image."""
    return f"q {width} 0 0 {height} {x} {y} cm /Photo Do Q\n"


def front(extra=""):
    return text(60, 100, TITLE, 18) + extra + prose(60, 200, 30, wide=True)


def pdf(*pages, form="", page_entries="", trailer="", size=(600, 800)):
    def stream(content, entries=""):
        return f"<<{entries}/Length {len(content)}>>stream\n{content}\nendstream"

    resources = "/Resources<</Font<</F 3 0 R>>/XObject<</Photo 4 0 R/Form 5 0 R>>>>"
    kids = " ".join(f"{6 + 2 * i} 0 R" for i in range(len(pages)))
    image = "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceRGB/BitsPerComponent 8"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        stream("FF0000>", image + "/Filter/ASCIIHexDecode"),
        stream(form, f"/Subtype/Form/BBox[0 0 600 800]{resources}"),
    ]
    for content in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]{resources}"
            f"{page_entries}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(stream(f"1 0 0 -1 0 {size[1]} cm\n{content}"))
    body, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    count = len(objects) + 1
    return (
        f"{body}xref\n0 {count}\n0000000000 65535 f \n{offsets}"
        f"trailer<</Size {count}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF"
    ).encode("latin-1")


def paper(doi="10.1234/abc.1"):
    page = box(100, 100, 300, 200) + text(100, 320, "Figure 1. From the PDF.")
    return pdf(front(text(60, 60, f"doi: {doi}", 8)), page + prose(60, 400, 20, wide=True))


def fig(label="Figure 1.", link="g001", caption="From the XML."):
    return (
        f"<fig><label>{label}</label><caption><p>{caption}</p></caption>"
        f'<graphic xlink:href="{link}"/></fig>'
    )


def jats(body=None, doctype=""):
    return (
        f'{doctype}<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>'
        '<article-id pub-id-type="doi">10.1234/ABC.1</article-id>'
        f"<title-group><article-title>{TITLE}</article-title></title-group><permissions>"
        '<license xlink:href="https://creativecommons.org/licenses/by-nc/4.0/"/></permissions>'
        f"</article-meta></front><body>{body or fig()}</body></article>"
    ).encode()


def picture(kind="JPEG", side=400):
    file = io.BytesIO()
    PIL.Image.new("RGB", (side, side), BLUE).save(file, kind)
    return file.getvalue()


def seen(data):
    """A crop's size in points, and which of red, green and blue it shows."""
    pixels = np.asarray(PIL.Image.open(io.BytesIO(data)).convert("RGB"))[::3, ::3]
    colours = {colour for colour in (RED, GREEN, BLUE) if (pixels == colour).all(axis=2).any()}
    return pixels.shape[1] * 3 * 72 / 200, pixels.shape[0] * 3 * 72 / 200, colours
