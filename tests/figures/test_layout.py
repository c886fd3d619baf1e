import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

import figures
from core.errors import GlintError
from core.images import Image, read_image
from core.samples import Samples
from figures.demo import draw_figure
from figures.layout import Layout, LayoutSettings, evidence
from figures.layout.features import LayoutFeatures
from glint.model import load_model
from tests.figures.drawn import arranged, awkward_images, grid, photo, plot, write
from tests.shared import DATA, needs_shared

LETTERED = "(A) Liver sections. (B) Kidney sections."


@pytest.fixture(scope="module")
def demo():
    rng, positive = np.random.default_rng(0), np.arange(60) % 2 == 0
    drawn = [draw_figure(rng, compound, style=k // 2) for k, compound in enumerate(positive)]
    features = [LayoutFeatures()(Image(pixels)) for pixels, _ in drawn]
    return Samples(features, [""] * 60, (), positive, np.arange(60) // 2)


@pytest.fixture(scope="module")
def starter():
    return load_model("starter").method


def fitted(samples, **settings):
    method = Layout(LayoutSettings(**settings))
    method.fit(samples.take(np.arange(len(samples))), 0)
    return method


def scores(method, images, caption=""):
    features = [method.extractor(image) for image in images]
    return method.decision_function(Samples(features, [caption] * len(images)))


def test_twenty_labels_are_enough(demo):
    method, test = fitted(demo.take(np.arange(20))), demo.take(np.arange(20, 60))
    assert np.mean((method.decision_function(test) >= 0.5) == test.positive) >= 0.9


def test_a_labs_labels_overrule_the_first_guess(demo):
    contrary = replace(demo, positive=~demo.positive)
    method, test = fitted(contrary.take(np.arange(40))), contrary.take(np.arange(40, 60))
    assert np.mean((method.decision_function(test) >= 0.5) == test.positive) >= 0.85


def test_two_figures_of_each_class_train_and_one_does_not(demo):
    assert np.isfinite(fitted(demo.take(np.arange(4))).decision_function(demo)).all()
    with pytest.raises(GlintError, match="at least 2"):
        fitted(demo.take(np.arange(3)))


def test_scores_are_probabilities_where_labels_are_noisy():
    rng = np.random.default_rng(0)
    x = rng.normal(0, 3, (1500, 4))
    chance = 1 / (1 + np.exp(1 - 0.4 * x[:, 0] - 0.3 * x[:, 1]))
    samples = Samples(list(x), [""] * 1500, (), rng.random(1500) < chance, np.arange(1500))
    said = fitted(samples.take(np.arange(500))).decision_function(samples)
    assert np.abs(said - chance)[500:].mean() < 0.07


def test_having_a_caption_is_no_signal_even_where_it_gives_the_label_away(demo):
    captions = ["" if compound else "Chest radiograph on admission." for compound in demo.positive]
    leaky = replace(demo, captions=captions)
    pixels_alone = fitted(demo, use_captions=False).decision_function(demo)
    for samples in (demo, leaky):
        np.testing.assert_allclose(fitted(leaky).decision_function(samples), pixels_alone)


@pytest.mark.parametrize("caption", [LETTERED, "Before (left) and after (right) treatment."])
def test_named_panels_raise_the_score_unless_captions_are_off(starter, caption):
    images, deaf = [Image(plot(0))], starter.at({"use_captions": False})
    assert scores(starter, images, caption) > scores(starter, images)
    assert scores(deaf, images, caption) == scores(starter, images)


@pytest.mark.parametrize("zoom", [0.6, 1, 4])
def test_the_starter_handles_the_papers_hard_cases_at_any_size(starter, zoom):
    look_alike = arranged(lambda *_: photo(0), grid(1, 2, 0))
    compounds = [look_alike, arranged(photo, grid(2, 2, 0)), arranged(plot, grid(2, 1, 0))]
    singles = [Image(photo(1, 600, 480)), Image(plot(1, 500, 380))]
    how = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    images = [
        Image(cv2.resize(i.pixels, None, fx=zoom, fy=zoom, interpolation=how))
        for i in compounds + singles
    ]
    assert (scores(starter, images) >= 0.5).tolist() == [True] * 3 + [False] * 2


def test_any_image_gets_named_features_and_a_probability(starter):
    images = awkward_images()
    names, table = starter.feature_table([starter.extractor(image) for image in images])
    assert table.shape == (len(images), len(set(names))) and np.isfinite(table).all()
    assert (np.abs(scores(starter, images) - 0.5) <= 0.5).all()


@pytest.mark.parametrize(
    ("gap", "ground", "kind"), [(20, 255, "gutter"), (2, 0, "line"), (0, 0, "seam")]
)
def test_evidence_lies_on_the_border(gap, ground, kind):
    (found,) = evidence(arranged(photo, grid(1, 2, gap), ground))
    assert found.kind == kind and found.strength > 0.5
    assert np.abs(np.subtract(found.box, (300, 0, 300 + gap, 240))).max() <= 3


def test_evidence_includes_panel_letters():
    boxes = [(x0 + 20, y0 + 20, x1 + 20, y1 + 20) for x0, y0, x1, y1 in grid(2, 2, 30)]
    image = arranged(plot, boxes)
    for letter, (x, y, _, _) in zip("ABCD", boxes, strict=True):
        write(image.pixels, letter, x - 14, y + 4, 0.7, 2)
    letters = {found.text: found.box for found in evidence(image) if found.kind == "letter"}
    assert sorted(letters) == list("abcd")
    assert np.abs(np.array([letters[k][:2] for k in "abcd"]) - np.array(boxes)[:, :2]).max() < 20


def test_predicting_and_splitting_import_no_training_library():
    code = (
        "import sys, numpy, glint; from core.images import Image; import figures.panels as p;"
        "glint.load_model('starter'); p.split_panels(Image(numpy.eye(99, dtype='uint8') * 255));"
        "sys.exit(sorted({'sklearn', 'scipy', 'torch'} & set(sys.modules)) or None)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_everything_shipped_is_under_five_megabytes():
    folder = Path(figures.__file__).parent
    files = [folder / "starter.glint", *(folder / "layout" / "fitted").iterdir()]
    assert sum(file.stat().st_size for file in files) < 5e6


@needs_shared
def test_the_starter_still_fits_the_features_it_was_trained_on(starter):
    paths = sorted((DATA / "figures" / "biomed").glob("*/*"))[::12]
    said = scores(starter, [read_image(path) for path in paths]) >= 0.5
    assert np.mean(said == [path.parent.name == "COMP" for path in paths]) >= 0.9
