import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import GlintError
from core.splits import SplitSettings, inner_folds, make_splits, number_groups


def labelled_groups(seed, count=200, groups=25):
    rng = np.random.default_rng(seed)
    return rng.random(count) < 0.35, rng.integers(0, groups, count)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from(["folds", "holdout"]), st.integers(4, 60))
def test_no_group_is_on_both_sides(seed, scheme, group_count):
    positive, groups = labelled_groups(seed, groups=group_count)
    for train, test in make_splits(positive, groups, SplitSettings(scheme=scheme, seed=seed)):
        assert not set(groups[train]) & set(groups[test])
        assert len(train) + len(test) == len(positive)
        assert set(positive[train]) == {True, False}


def test_folds_test_every_item_once_per_repeat():
    splits = make_splits(*labelled_groups(0), SplitSettings(repeats=3))
    assert set(np.bincount(np.concatenate([split.test for split in splits]))) == {3}


def test_holdout_takes_three_tenths_of_each_class():
    positive = np.arange(1000) < 100
    for _, test in make_splits(positive, np.arange(1000), SplitSettings(scheme="holdout")):
        assert positive[test].sum() == pytest.approx(30, abs=1)
        assert len(test) == pytest.approx(300, abs=2)


def test_the_seed_decides_the_splits_and_repeats_differ():
    def tests(seed):
        splits = make_splits(*labelled_groups(0), SplitSettings(seed=seed))
        return [tuple(split.test) for split in splits]

    assert tests(1) == tests(1) != tests(2)
    assert set(tests(1)[:5]) != set(tests(1)[5:])


def test_two_positive_slides_never_share_a_fold():
    groups = np.repeat(np.arange(12), 10)
    for seed in range(20):
        for train, _ in make_splits(groups < 2, groups, SplitSettings(seed=seed)):
            assert (groups[train] < 2).any()


def test_positives_on_one_slide_are_refused_with_the_reason():
    groups = np.repeat(np.arange(5), 10)
    with pytest.raises(GlintError, match="All positive items come from one slide"):
        make_splits(groups == 0, groups, SplitSettings())
    assert make_splits(groups == 0, groups, SplitSettings(by_group=False))


def test_tuning_folds_hold_both_classes_even_when_one_group_has_all_positives():
    groups = np.repeat(np.arange(5), 10)
    for train, _ in inner_folds(groups == 0, groups, 3, 0):
        assert set(groups[train] == 0) == {True, False}


def test_ties_join_items_through_other_items():
    groups = number_groups([["slide 1"], ["slide 1", "patient"], ["patient"], [], []])
    assert groups[0] == groups[2]
    assert len(set(groups)) == 3
