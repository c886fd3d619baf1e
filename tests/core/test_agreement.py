from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from core.agreement import agreement


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), min_size=1))
def test_kappa_matches_scikit_learn(pairs):
    pairs = [*pairs, ("a", "b")]
    expected = cohen_kappa_score(*zip(*pairs, strict=True))
    assert agreement(Counter(pairs)).kappa == pytest.approx(expected)


def test_kappa_is_undefined_when_both_use_one_label():
    assert agreement({("a", "a"): 7}) == (7, 1.0, None)
