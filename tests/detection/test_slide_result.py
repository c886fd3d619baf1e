import json
from dataclasses import replace

import numpy as np
import pytest

from core.errors import GlintError
from detection.slide_result import (
    DETECTED,
    INCONCLUSIVE,
    NOT_DETECTED,
    SYNTHETIC_STATEMENT,
    SlideCount,
    SlideSettings,
    calibrate,
    judge_slide,
)


def slide(detections, name="new", **changes):
    return replace(SlideCount(name, detections, 50_000, 100, red_cells=2_500_000), **changes)


NEGATIVES = [slide(count, f"negative {i}") for i, count in enumerate([2, 9, 0, 14, 5, 22, 7, 3])]
CALIBRATION = calibrate(NEGATIVES, 0.8, 200)


def test_the_result_turns_at_the_threshold():
    threshold = judge_slide(slide(0), CALIBRATION).threshold
    below, at = (judge_slide(slide(count), CALIBRATION) for count in (threshold - 1, threshold))
    assert (below.result, at.result) == (NOT_DETECTED, DETECTED)
    assert below.p_value > 0.05 >= at.p_value


def test_a_higher_specificity_raises_the_threshold_and_the_limit():
    strict = calibrate(NEGATIVES, 0.8, 200, SlideSettings(specificity=0.99))
    usual, raised = (judge_slide(slide(0), calibration) for calibration in (CALIBRATION, strict))
    assert raised.threshold > usual.threshold
    assert raised.limit_per_ul > usual.limit_per_ul


def test_the_load_is_corrected_for_false_positives_and_sensitivity():
    result = judge_slide(slide(408), CALIBRATION)
    assert (result.detections_per_ul, result.detections_per_field) == (816, 4.08)
    assert result.load_per_ul.estimate == pytest.approx((408 - 8) / 0.8 / 0.5, rel=0.005)
    assert 830 < result.load_per_ul.low < 1000 < result.load_per_ul.high < 1170


def test_a_clean_slide_has_no_load_but_an_upper_bound():
    estimate, low, high = judge_slide(slide(0), CALIBRATION).load_per_ul
    assert estimate == low == 0
    assert high >= 3.68 / 0.8 / 0.5


def test_the_limit_of_detection_is_detected_nineteen_times_in_twenty():
    rng = np.random.default_rng(0)
    false = rng.poisson(rng.gamma(2, 5, 20_200))
    known = [slide(count, str(i)) for i, count in enumerate(false[:200])]
    result = judge_slide(slide(0), calibrate(known, 0.8, 10_000))
    counts = false[200:] + rng.poisson(result.limit_per_ul * 0.5 * 0.8, 20_000)
    assert (counts >= result.threshold).mean() == pytest.approx(0.95, abs=0.015)


def test_a_given_volume_comes_before_red_cells():
    assert judge_slide(slide(10, volume_ul=2), CALIBRATION).detections_per_ul == 5


def test_a_slide_with_only_a_field_count_is_judged_per_field():
    result = judge_slide(slide(408, red_cells=None), CALIBRATION)
    assert (result.result, result.basis, result.load_per_ul) == (DETECTED, "fields", None)
    assert result.load_per_field.estimate == pytest.approx(5, rel=0.01)


def test_negatives_with_only_field_counts_still_give_a_load_per_microlitre():
    by_field = calibrate([replace(known, red_cells=None) for known in NEGATIVES], 0.8, 200)
    result = judge_slide(slide(408), by_field)
    assert result.basis == "fields"
    assert result.load_per_ul.estimate == pytest.approx(1000, rel=0.01)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"over_exposed": 20_000}, "Over-exposed"),
        ({"red_cells": 9_000}, "Too little examined"),
        ({"red_cells": None, "fields": 9}, "Too little examined"),
        ({"red_cells": None, "fields": 0}, "Too little examined"),
    ],
)
def test_what_can_hide_hemozoin_voids_a_negative_but_not_a_positive(changes, reason):
    clean, infected = (judge_slide(slide(count, **changes), CALIBRATION) for count in (0, 900))
    assert (clean.result, infected.result) == (INCONCLUSIVE, DETECTED)
    assert clean.reasons[0].startswith(reason)
    assert infected.notes == clean.reasons


def test_a_slide_of_black_fields_is_not_a_negative():
    result = judge_slide(slide(0, objects=0), CALIBRATION)
    assert result.result == INCONCLUSIVE
    assert "focus and the light" in result.reasons[0]


@pytest.mark.parametrize("count", [0, 900])
def test_unlike_imaging_or_no_negatives_void_any_result(count):
    unlike = judge_slide(slide(count, unlike_training="background"), CALIBRATION)
    alone = judge_slide(slide(count), calibrate([], 0.8, 200))
    assert unlike.result == alone.result == INCONCLUSIVE
    assert unlike.reasons == ("Imaged unlike the model's training data: background.",)
    assert alone.reasons[0].startswith("No negative slides")
    assert alone.detections_per_field == count / 100


def test_a_negative_slide_does_not_calibrate_its_own_result():
    dirtiest = NEGATIVES[5]
    result = judge_slide(dirtiest, CALIBRATION)
    assert result.negative_slides == 7
    assert result.threshold < judge_slide(slide(22), CALIBRATION).threshold
    assert judge_slide(dirtiest, calibrate([dirtiest], 0.8, 200)).result == INCONCLUSIVE


def test_mislabelled_and_badly_imaged_negatives_are_set_aside():
    bad = [
        slide(45_000, "infected"),
        slide(30_000, "infected too"),
        slide(0, "burnt", over_exposed=40_000),
        slide(0, "other camera", unlike_training="background"),
    ]
    calibration = calibrate(NEGATIVES + bad, 0.8, 200)
    assert set(calibration.set_aside) == {known.name for known in bad}
    assert judge_slide(slide(9), calibration) == judge_slide(slide(9), CALIBRATION)
    assert "check its status" in judge_slide(bad[0], calibration).notes[0]


def test_a_merely_dirty_negative_stays():
    assert not calibrate([*NEGATIVES, slide(150, "dirty")], 0.8, 200).set_aside


def test_rows_are_plain_data_with_the_same_columns_and_say_synthetic():
    full = judge_slide(slide(408), CALIBRATION, synthetic=True).row()
    bare = judge_slide(SlideCount("bare", 0, 0), calibrate([], 0.8, 200)).row()
    assert list(full) == list(bare)
    assert json.loads(json.dumps(full, allow_nan=False)) == full
    assert full["notes"] == SYNTHETIC_STATEMENT
    assert full["load_per_ul_low"] < full["load_per_ul"] < full["load_per_ul_high"]


@pytest.mark.parametrize(
    "changes", [{"objects": 3}, {"red_cells": -1}, {"volume_ul": float("nan")}, {"fields": -2}]
)
def test_impossible_counts_are_refused(changes):
    with pytest.raises(GlintError, match="Slide new"):
        slide(5, **changes)
