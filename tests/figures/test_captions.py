import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from figures.captions import panel_names, split_caption


@pytest.mark.parametrize(
    ("caption", "parts"),
    [
        ("Organs. (a) Liver. (b) Kidney.", {"a": "Liver.", "b": "Kidney."}),
        ("Figure 2 ( A ) Liver. Stained. ( B ) Kidney.", {"A": "Liver. Stained.", "B": "Kidney."}),
        ("Organs. A, Liver; B, kidney.", {"A": "Liver", "B": "kidney."}),
        ("Organs: a) liver, b) kidney", {"a": "liver", "b": "kidney"}),
        ("A. Liver. B. Kidney.", {"A": "Liver.", "B": "Kidney."}),
        ("Organs. a Liver. b, c Kidney.", {"a": "Liver.", "b": "Kidney.", "c": "Kidney."}),
        ("Organs. A Liver. B Kidney.", {"A": "Liver.", "B": "Kidney."}),
        ("(a) Liver. (b–d) Gut.", {"a": "Liver.", "b": "Gut.", "c": "Gut.", "d": "Gut."}),
        ("(a)-(c) Gut. (d) Liver.", {"a": "Gut.", "b": "Gut.", "c": "Gut.", "d": "Liver."}),
        ("Liver (A) and kidney (B). Bar, 1 mm.", {"A": "Liver", "B": "kidney"}),
        ("Liver. (A) Kidney. (B)", {"A": "Liver.", "B": "Kidney."}),
        ("Mass of (a) liver and (b) gut.", {"a": "Mass of liver", "b": "Mass of gut."}),
        ("(A) Liver. (B) As in (A), later.", {"A": "Liver.", "B": "As in (A), later."}),
        ("(A) Gut. (B) See Fig. 2(C).", {"A": "Gut.", "B": "See Fig. 2(C)."}),
        ("Liver (left) and gut (right).", {"left": "Liver", "right": "gut"}),
        ("Upper panel: liver. Bottom: gut.", {"top": "liver.", "bottom": "gut."}),
    ],
)
def test_a_caption_splits_at_its_markers(caption, parts):
    assert split_caption(caption) == parts


@pytest.mark.parametrize(
    "caption",
    [
        "",
        "Uptake of vitamin (A) and vitamin (B).",
        "A cell in culture. B cells are red.",
        "The curves f(a) and f(b) against f(x).",
        "The cells of Figure 2 (a) and (b), enlarged.",
        "Growth of two species. A. annua is tall. B. napus is short.",
        "Counts (group A) and masses (group B) by day.",
        "Adenine (A), cytosine (C) and guanine (G).",
        "The left ventricle and the right atrium.",
    ],
)
def test_lookalikes_are_not_markers(caption):
    assert panel_names(caption) == []


PIECES = ["(a)", "(b)", "(A-C)", "B,", "a)", "A.", "(left)", "Right:", ". ", " ", "and", "(", "x"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_every_named_panel_gets_some_text(caption):
    parts = split_caption(caption)
    assert list(parts) == panel_names(caption)
    assert len(parts) != 1
    assert all(parts.values())
