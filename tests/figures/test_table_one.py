"""What holds for each of the paper's six methods."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from core.images import Image
from core.samples import Samples
from figures.bow import BowKnn, BowSvm
from figures.table_one import ROWS
from figures.texture import GlcmKnn, GlcmSvm, LbpKnn, LbpSvm
from glint.methods import make_method
from tests.figures.textures import fitted, labelled

METHODS = [BowSvm, BowKnn, LbpSvm, LbpKnn, GlcmSvm, GlcmKnn]


@pytest.fixture(scope="module", params=METHODS)
def method(request):
    return fitted(request.param)


def test_it_tells_new_pictures_apart(method):
    test = labelled(method, seed=100)
    scores = method.decision_function(test)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert np.array_equal(scores >= method.threshold, test.positive)


def test_a_score_does_not_depend_on_the_other_figures_asked_about(method):
    test = labelled(method, seed=100)
    alone = method.decision_function(test.take(np.array([3])))
    assert alone == pytest.approx(method.decision_function(test)[3:4])


def test_the_same_seed_learns_the_same(method):
    again = fitted(type(method))
    assert all(np.array_equal(again.state[name], own) for name, own in method.state.items())


def test_blank_tiny_and_thin_figures_get_an_answer(method):
    rng = np.random.default_rng(0)
    shapes = [(1, 1), (1, 4000), (4000, 2, 3)]
    pixels = [np.zeros((9, 90), np.uint8), *(rng.integers(0, 256, s, np.uint8) for s in shapes)]
    features = [method.extractor(Image(own)) for own in pixels]
    scores = method.decision_function(Samples(features, [""] * 4))
    assert ((scores >= 0) & (scores <= 1)).all()


def test_the_feature_table_names_every_column(method):
    names, table = method.feature_table(labelled(method).features)
    assert table.shape == (12, len(set(names)))


def test_predicting_does_not_import_scikit_learn():
    program = (
        "import pickle, sys\n"
        "for method, samples in pickle.load(sys.stdin.buffer):\n"
        "    method.decision_function(samples)\n"
        "assert not {'sklearn', 'skimage', 'scipy'} & set(sys.modules)"
    )
    cases = pickle.dumps([(method, labelled(method)) for method in map(fitted, METHODS)])
    assert subprocess.run([sys.executable, "-c", program], input=cases).returncode == 0


def test_the_twelve_rows_need_three_extractions():
    methods = [make_method(row.method, row.settings) for row in ROWS]
    assert len({(type(method), method.settings) for method in methods}) == 12
    assert len({method.extractor.key for method in methods}) == 3
