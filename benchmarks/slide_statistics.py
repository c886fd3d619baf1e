"""Do slide results keep their promises? On real counts, in simulation and on synthetic slides."""

import argparse
import csv
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import poisson

from core.images import Image, read_image
from detection import synthetic
from detection.exposure import ClippedShare, exposure_limit
from detection.find import cut_thumbnail, find_objects
from detection.imaging import ImagingProfile, summarise, unlike_training
from detection.slide_result import DETECTED, SlideCount, SlideSettings, calibrate, judge_slide
from detection.slide_spread import Spread

CUTS = ("0.5", "0.9", "0.99", "0.999")
# The counts come with no object labels, so the sensitivity is assumed. It moves no verdict.
SENSITIVITY, POSITIVES = 0.95, 200


def real_slides(data: Path, cut: str, label: str = "label") -> list[list[SlideCount]]:
    """The negative and the positive slides."""
    slides: list[list[SlideCount]] = [[], []]
    with (data / "slide-counts.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            counts = (int(row[name]) for name in (f"n_ge_{cut}", "spots", "fields", "red_cells"))
            slides[int(row[label])].append(SlideCount(row["slide"], *counts))
    return slides


def leave_one_out(data: Path) -> None:
    print("cut    specificity  false alarms of 45 (fields only, Poisson)  detected  limit per µL")
    for cut in CUTS:
        negatives, positives = real_slides(data, cut)
        for specificity in (0.9, 0.95, 0.99):
            settings = SlideSettings(specificity=specificity)
            alarms, limits = Counter[str](), []
            for slide in negatives:
                others = [other for other in negatives if other is not slide]
                fitted = calibrate(others, SENSITIVITY, POSITIVES, settings)
                result = judge_slide(slide, fitted)
                limits.append(result.limit_per_ul)
                alarms["volume"] += result.result == DETECTED
                by_field = judge_slide(replace(slide, red_cells=None), fitted)
                alarms["fields"] += by_field.result == DETECTED
                rate = sum(s.detections for s in others) / sum(s.red_cells for s in others)
                chance = poisson.sf(slide.detections - 1, rate * slide.red_cells)
                alarms["poisson"] += chance <= 1 - specificity
            fitted = calibrate(negatives, SENSITIVITY, POSITIVES, settings)
            detected = sum(judge_slide(slide, fitted).result == DETECTED for slide in positives)
            print(
                f"{cut:6} {specificity:11.0%}  {alarms['volume']:18} ({alarms['fields']}, "
                f"{alarms['poisson']}) {detected:21}/{len(positives)} {np.median(limits):13.0f}"
            )
    mislabelled = calibrate(real_slides(data, "0.5", "source_label")[0], SENSITIVITY, POSITIVES)
    print("With the uncorrected labels, set aside:", *mislabelled.set_aside)


def few_slides(data: Path, rng: np.random.Generator) -> None:
    negatives = real_slides(data, "0.5")[0]
    counts, cells = np.array([(slide.detections, slide.red_cells) for slide in negatives]).T
    print("\nreal negatives to calibrate on, and specificity on the rest (asked: 95%)")
    for size in (1, 2, 3, 5, 10, 20):
        passed = []
        for _ in range(100):
            known, rest = np.split(rng.permutation(len(counts)), [size])
            spread = Spread.fit(counts[known], cells[known])
            passed += [spread.chance_of(counts[i], cells[i]) > 0.05 for i in rest]
        print(f"{size:3} {np.mean(passed):6.1%}")


def other_spreads(rng: np.random.Generator) -> None:
    shapes = {
        "gamma, shape 10": lambda size: rng.gamma(10, 3, size),
        "gamma, shape 1": lambda size: rng.gamma(1, 30, size),
        "gamma, shape 0.3": lambda size: rng.gamma(0.3, 100, size),
        "log-normal, σ 1.5": lambda size: rng.lognormal(2, 1.5, size),
    }
    print("\nsimulated rates: specificity with 3, 8 and 20 negatives (asked: 95%)")
    for name, rates in shapes.items():
        reached = []
        for size in (3, 8, 20):
            spreads = (Spread.fit(rng.poisson(rates(size)), np.ones(size)) for _ in range(200))
            thresholds = np.array([spread.threshold(1, 0.95) for spread in spreads])
            reached.append(f"{(rng.poisson(rates(5000))[:, None] < thresholds).mean():6.1%}")
        print(f"{name:18}", *reached)


def added_loads(data: Path, rng: np.random.Generator) -> None:
    """Simulated hemozoin is added to the real false positives of each left-out slide."""
    negatives = real_slides(data, "0.5")[0]
    fitted = calibrate(negatives, SENSITIVITY, POSITIVES)
    print("\nload added    interval covers it  detected")
    for load in (0, 5, 20, 100, 10_000, None):
        covered, detected = [], []
        for slide in negatives * 4:
            clean = judge_slide(slide, fitted)
            true = clean.limit_per_ul if load is None else load
            seen = rng.poisson(true * clean.microlitres * SENSITIVITY)
            infected = replace(
                slide, detections=slide.detections + seen, objects=slide.objects + seen
            )
            result = judge_slide(infected, fitted)
            covered.append(result.load_per_ul.low <= true <= result.load_per_ul.high)
            detected.append(result.result == DETECTED)
        name = "the limit" if load is None else f"{load} per µL"
        print(f"{name:13} {np.mean(covered):18.1%} {np.mean(detected):9.1%}")


def _gain(*gain: float) -> Callable[[Image], Image]:
    return lambda image: Image((image.pixels * np.array(gain)).clip(0, 255).astype(np.uint8))


def _zoom(factor: float) -> Callable[[Image], Image]:
    return lambda image: Image(cv2.resize(image.pixels, None, fx=factor, fy=factor))


CHANGES = {
    "unchanged": lambda image: image,
    "magnified 2×": _zoom(2),
    "magnified 1.5×": _zoom(1.5),
    "magnified 0.5×": _zoom(0.5),
    "exposed 3×": _gain(3),
    "exposed 2×": _gain(2),
    "exposed 0.33×": _gain(0.33),
    "blue 0.6×": _gain(1, 1, 0.6),
    "red 1.5×": _gain(1.5, 1, 1),
}


def imaging_synthetic(rng: np.random.Generator) -> None:
    profile, clipped = ImagingProfile(), ClippedShare()
    references = []
    for _ in range(5):
        labels = [synthetic.pick_labels(rng, 40, 0.35) for _ in range(6)]
        slides = [synthetic.make_objects(rng, synthetic.Optics.random(rng), own) for own in labels]
        objects = [image for slide in slides for image in slide]
        shares = np.array([clipped(image) for image in objects])
        limit = exposure_limit(shares[np.ravel(labels) != "distractor"])
        references.append((summarise([profile(image) for image in objects]), limit))
    fields = [
        synthetic.make_field(
            rng, synthetic.Optics.random(rng), synthetic.pick_labels(rng, 40, share)
        )[0]
        for share in (0, 0.7) * 20
    ]
    print("\nsynthetic slides: unlike training (negative, positive), over-exposed; 5 × 40 trials")
    for name, change in CHANGES.items():
        unlike, over = [], []
        for field in map(change, fields):
            objects = [cut_thumbnail(field, box) for box in find_objects(field)]
            profiles, shares = (
                np.array([f(image) for image in objects]) for f in (profile, clipped)
            )
            unlike.append([bool(unlike_training(profiles, summary)) for summary, _ in references])
            over += [(shares > limit).mean() for _, limit in references]
        flagged = np.mean(np.array(over) > SlideSettings().max_over_exposed)
        print(f"{name:15} {np.mean(unlike[::2]):5.0%} {np.mean(unlike[1::2]):5.0%} {flagged:5.0%}")


def imaging_spots(data: Path, rng: np.random.Generator) -> None:
    """The spots have no slide identity, so a slide is a random draw from the held-out half."""
    profile, clipped = ImagingProfile(), ClippedShare()
    classes = [
        [read_image(path) for path in sorted(data.glob(f"spots/{name}/*"))]
        for name in ("non-parasite", "parasite")
    ]
    summary = summarise([profile(image) for images in classes for image in images[::2]])
    limit = exposure_limit(np.array([clipped(image) for image in classes[1][::2]]))
    print("\nfluorescence spots: unlike training, over-exposed; 200 draws of 40")
    for name, images in zip(("non-parasites", "parasites"), classes, strict=True):
        profiles, shares = (
            np.array([f(image) for image in images[1::2]]) for f in (profile, clipped)
        )
        draws = rng.integers(len(profiles), size=(200, 40))
        unlike = np.mean([bool(unlike_training(profiles[draw], summary)) for draw in draws])
        over = (shares[draws, 0] > limit).mean(1) > SlideSettings().max_over_exposed
        print(f"{name:15} {unlike:5.0%} {over.mean():5.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--only", choices=("counts", "imaging"))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.only != "imaging":
        leave_one_out(args.data)
        few_slides(args.data, np.random.default_rng(0))
        other_spreads(np.random.default_rng(0))
        added_loads(args.data, np.random.default_rng(0))
    if args.only != "counts":
        imaging_synthetic(np.random.default_rng(0))
        imaging_spots(args.data, np.random.default_rng(0))


if __name__ == "__main__":
    main()
