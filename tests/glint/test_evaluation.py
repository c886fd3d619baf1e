import numpy as np
import pytest

from core.errors import GlintError
from glint import study
from glint.evaluation import Protocol, Row, group_items, plan_splits
from glint.reading import Collection

LABELS = np.array(["hemozoin"] * 30 + ["gametocyte"] * 6 + ["distractor"] * 64)
ALONE = np.arange(100)


def used(plan):
    return set(np.concatenate([np.concatenate(split) for split in plan.splits]))


def test_gametocytes_are_left_out_and_counted():
    plan = plan_splits(LABELS, ALONE, Protocol(leave_out_gametocytes=True))
    assert used(plan) == set(ALONE) - set(range(30, 36))
    assert plan.left_out == {"gametocytes": {"gametocyte": 6}}


def test_overexposed_objects_are_left_out_and_counted_by_class():
    clipped = np.zeros(100)
    clipped[[0, 1, 99]] = 0.95
    plan = plan_splits(LABELS, ALONE, Protocol(leave_out_overexposed=True), clipped)
    assert used(plan) == set(ALONE) - {0, 1, 99}
    assert plan.left_out == {"over-exposed": {"hemozoin": 2, "distractor": 1}}


def test_items_that_are_not_testable_only_train():
    plan = plan_splits(LABELS, ALONE, Protocol(), testable=ALONE % 2 == 0)
    assert all((split.test % 2 == 0).all() and (split.train % 2).any() for split in plan.splits)
    with pytest.raises(GlintError, match="no item left to test on"):
        plan_splits(LABELS, ALONE, Protocol(), testable=ALONE > 50)


def test_a_patient_and_a_copy_each_join_two_slides():
    fingerprints = np.random.default_rng(0).integers(0, 256, (5, 32), np.uint8)
    fingerprints[3] = fingerprints[2]
    ties = [("a", "p"), ("b", "p"), ("c", ""), ("d", ""), ("p", "")]
    a, b, c, d, e = group_items(ties, fingerprints)
    assert a == b and c == d and len({a, c, e}) == 3


@pytest.mark.parametrize("method", ["cascade", "polar-svm"])
def test_shuffled_labels_score_no_better_than_chance(object_files, method):
    collection = Collection([object_files], "objects")
    labels = np.random.default_rng(0).choice(["hemozoin", "distractor"], len(collection.entries))
    collection.entries = [
        entry._replace(label=label) for entry, label in zip(collection.entries, labels, strict=True)
    ]
    (result,) = study.evaluate([Row(method)], collection, Protocol(repeats=1)).results
    assert result["auc"] < 0.64
