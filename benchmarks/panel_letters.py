"""How often panels get letters, and how often those are right.

python -m benchmarks.panel_letters [DATA] [--sheet FILE.png]
"""

import argparse
import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from core.images import Image, read_image
from figures.captions import panel_names
from figures.letters import label_panels, letter_order, reading_ranks

FONTS = ["LiberationSans-Bold", "LiberationSans-Regular", "LiberationSerif-Bold", "DejaVuSans"]
SYNTHETIC_FIGURES = 400
Rows = list[dict[str, str]]


def rows_by_file(path: Path) -> dict[str, Rows]:
    files = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            files[row["file"]].append(row)
    return files


def boxes_of(rows: Rows, prefix: str = "") -> np.ndarray:
    return np.array([[int(row[prefix + k]) for k in ("x0", "y0", "x1", "y1")] for row in rows])


def lettered_layouts(data: Path) -> Iterator[tuple[Rows, list[int]]]:
    for rows in rows_by_file(data / "layouts" / "nlm-panel-boxes.csv").values():
        letters = [row["panel_label"].upper() for row in rows]
        if len(rows) > 1 and sorted(letters) == list(ascii_uppercase[: len(rows)]):
            yield rows, [ascii_uppercase.index(letter) for letter in letters]


def kind_of(boxes: np.ndarray) -> str:
    if reading_ranks(boxes) != reading_ranks(boxes[:, [1, 0, 3, 2]]):
        return "rows and columns differ"
    return "one order, 2-3 panels" if len(boxes) <= 3 else "one order, 4 or more"


def synthetic_figure(rows: Rows, pictures: list[PIL.Image.Image], rng: random.Random) -> Image:
    """Real single figures in a real layout, with each letter drawn where the real one was."""
    boxes = boxes_of(rows)
    canvas = PIL.Image.new("RGB", tuple(boxes[:, 2:].max(axis=0) + 2), "white")
    for x0, y0, x1, y1 in boxes.tolist():
        canvas.paste(rng.choice(pictures).resize((max(1, x1 - x0), max(1, y1 - y0))), (x0, y0))
    places = boxes_of(rows, "l")
    size = max(9, 1.1 * float(np.median(places[:, 3] - places[:, 1])))
    font = ImageFont.truetype(f"{rng.choice(FONTS)}.ttf", size)
    ink, paper = rng.choice([("black", "white"), ("black", "white"), ("white", "black")])
    draw = ImageDraw.Draw(canvas)
    for row, (x0, y0, x1, y1) in zip(rows, places.tolist(), strict=True):
        centre, letter = ((x0 + x1) / 2, (y0 + y1) / 2), row["panel_label"]
        left, top, right, bottom = draw.textbbox(centre, letter, font, "mm")
        draw.rectangle((left - 3, top - 3, right + 3, bottom + 3), paper)
        draw.text(centre, letter, ink, font, "mm")
    return Image(np.asarray(canvas))


def report(title: str, outcomes: list[tuple[str, list[int] | None, list[int]]]) -> None:
    print(title)
    for kind in [*sorted({kind for kind, _, _ in outcomes}), "all"]:
        own = [(found, true) for k, found, true in outcomes if kind in (k, "all")]
        right = [found == true for found, true in own if found]
        print(
            f"  {kind:26} {len(own):5} figures, lettered {len(right) / len(own):6.1%},"
            f" all letters right in {sum(right)} of {len(right)}"
        )


def real_figures(data: Path, sheet: Path | None) -> None:
    """These have no truth for letters, so the sheet shows each panel with the letter given."""
    labels = {name: rows[0] for name, rows in rows_by_file(data / "labels.csv").items()}
    named: Counter[tuple[str, bool]] = Counter()
    for row in labels.values():
        if row["caption"]:
            named[row["label"], bool(panel_names(row["caption"]))] += 1
    print("Real captions, by (label, names panels):", dict(sorted(named.items())))
    tiles, counts = [], Counter[str]()
    for name, rows in rows_by_file(data / "panel-boxes.csv").items():
        image, boxes, caption = read_image(data / name), boxes_of(rows), labels[name]["caption"]
        letters = [text.letter for text in label_panels(image, boxes, caption)]
        counts["figures"] += 1
        counts["caption has a letter per box"] += list(map(len, panel_names(caption))) == [1] * len(
            boxes
        )
        counts["lettered"] += all(letters)
        if all(letters):
            tiles.append(annotated(image, boxes, letters))
    print("Real figures:", dict(counts))
    if sheet:
        canvas = PIL.Image.new("RGB", (6 * 335, -(-len(tiles) // 6) * 335), "gray")
        for index, tile in enumerate(tiles):
            canvas.paste(tile, (index % 6 * 335, index // 6 * 335))
        canvas.save(sheet)


def annotated(image: Image, boxes: np.ndarray, letters: list[str]) -> PIL.Image.Image:
    tile = PIL.Image.fromarray(image.rgb8())
    tile.thumbnail((330, 330))
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2 * tile.width / image.pixels.shape[1]
    for centre, letter in zip(centres.tolist(), letters, strict=True):
        ImageDraw.Draw(tile).text(
            centre, letter, "red", anchor="mm", font_size=24, stroke_width=2, stroke_fill="yellow"
        )
    return tile


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--sheet", type=Path)
    arguments = parser.parse_args()
    data, rng = arguments.data, random.Random(0)

    layouts = [(rows, boxes_of(rows), true) for rows, true in lettered_layouts(data)]
    report("Reading order alone", [(kind_of(b), reading_ranks(b), true) for _, b, true in layouts])
    singles = rng.sample(sorted((data / "figures" / "biomed" / "NOCOMP").iterdir()), 40)
    pictures = [PIL.Image.fromarray(read_image(p).rgb8()).resize((400, 300)) for p in singles]
    placed = [layout for layout in layouts if all(row["lx0"] for row in layout[0])]
    outcomes = [
        (kind_of(boxes), letter_order(synthetic_figure(rows, pictures, rng), boxes), true)
        for rows, boxes, true in rng.sample(placed, SYNTHETIC_FIGURES)
    ]
    report("Glint, on synthetic figures in real layouts", outcomes)
    real_figures(data / "figures", arguments.sheet)


if __name__ == "__main__":
    main()
