"""Figures from PDFs alone against their articles' XML, and CPU time against saving every page.

python -m benchmarks.articles [DATA]
"""

import argparse
import io
import time
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path

import cv2
import pypdfium2 as pdfium

from figures.articles import Source, read_article
from figures.articles.identity import letters_only
from figures.articles.jats import read_jats

SAME_CAPTION = 0.9


def save_pages(path: Path) -> dict[str, float]:
    """CPU seconds to save every page as a 150 dpi PNG, with each of two encoders."""
    drawing = pillow = opencv = 0.0
    for page in pdfium.PdfDocument(path):
        start = time.process_time()
        bitmap = page.render(scale=150 / 72)
        drawn = time.process_time()
        bitmap.to_pil().save(io.BytesIO(), "PNG")
        saved = time.process_time()
        cv2.imencode(".png", bitmap.to_numpy())
        opencv += time.process_time() - saved
        drawing, pillow = drawing + drawn - start, pillow + saved - drawn
    return {"pages, Pillow": drawing + pillow, "pages, OpenCV": drawing + opencv}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    folder = parser.parse_args().data / "articles" / "pdf-with-jats"
    cv2.setNumThreads(1)
    counts: Counter[str] = Counter()
    seconds: dict[str, float] = defaultdict(float)
    for path in sorted(folder.glob("*/*.pdf")):
        start = time.process_time()
        article = read_article(Source(path.name, [path.name]), {path.name: path})
        for name, spent in {"Glint": time.process_time() - start, **save_pages(path)}.items():
            seconds[name] += spent
        truth = read_jats(path.with_suffix(".xml"))
        captions = {figure.number: letters_only(figure.caption) for figure in truth.figures}
        counts.update(articles=1, true=len(captions), found=len(article.figures))
        counts["same DOI"] += article.doi == truth.metadata.doi
        counts["same title"] += letters_only(article.title) == letters_only(truth.metadata.title)
        for figure in article.figures:
            pair = captions.get(figure.number, ""), letters_only(figure.caption)
            likeness = SequenceMatcher(None, *pair, autojunk=False).ratio()
            counts["right"] += likeness >= SAME_CAPTION
            if likeness < SAME_CAPTION:
                print(f"{path.name} figure {figure.number}: captions {likeness:.0%} alike")
    print(dict(counts))
    print(f"Recall {counts['right'] / counts['true']:.1%}")
    print(f"Precision {counts['right'] / counts['found']:.1%}")
    for name, spent in seconds.items():
        print(f"{name}: {spent:.2f} s of CPU, {spent / seconds['Glint']:.1f} times Glint's")


if __name__ == "__main__":
    main()
