import csv
from collections import Counter

from core.images import read_image
from figures.demo import write_figures


def test_the_table_lists_readable_figures_of_both_classes_in_each_article(tmp_path):
    write_figures(tmp_path, articles=5, per_article=4, seed=0)
    rows = list(csv.DictReader((tmp_path / "labels.csv").read_text().splitlines()))
    assert list(Counter((row["article"], row["label"]) for row in rows).values()) == [2] * 10
    for row in rows:
        assert read_image(tmp_path / row["file"]).pixels.std() > 5
        assert row["caption"].startswith("Synthetic")


def test_the_seed_decides_the_figures(tmp_path):
    def files(name, seed):
        write_figures(tmp_path / name, 1, 2, seed)
        return [path.read_bytes() for path in sorted((tmp_path / name).iterdir())]

    assert files("first", 0) == files("again", 0) != files("other", 1)
