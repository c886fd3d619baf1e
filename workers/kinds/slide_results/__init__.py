"""Count each slide's detections, calibrate on the known negatives, and judge every slide."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from core.errors import GlintError
from core.labels import POSITIVE_LABEL
from detection import imaging
from detection.exposure import OVER_EXPOSED
from detection.slide_result import SlideCount, calibrate, judge_slide
from glint.model import load_model
from webapp import store
from webapp.batches import batches
from webapp.datasets import features
from webapp.datasets.models import Group
from webapp.jobs.models import Job
from webapp.registry.models import ModelVersion
from webapp.slides.models import Verdict
from workers.features import CHUNK_ITEMS
from workers.kinds.slide_results import folds
from workers.stage import Payload, Save, Stage, previous_results

# Enough of a slide's objects to tell how it was imaged.
PROFILES = 300
COUNTS = ("objects", "detections", "over_exposed", "left_out", "unscored")


def _version(job: Job) -> ModelVersion:
    if not job.slide_report.version:
        raise GlintError("The model has been purged.")
    return job.slide_report.version


def _fold_file(job: Job, number: int) -> Path:
    return store.scratch(job.scratch_name) / f"fold-{number}"


def plan_fits(job: Job) -> list[Payload]:
    planned = folds.plan_folds(_version(job), job.dataset)
    return [{"fold": number, "slides": slides} for number, slides in enumerate(planned)]


def fit(job: Job, payload: Payload) -> Save:
    try:
        model = folds.fit_without(_version(job), payload["slides"])
    except GlintError as error:
        failure = {"fold": None, "in_sample": str(error)}
        return lambda: payload | failure
    with store.writing(_fold_file(job, payload["fold"])) as file:
        file.write(model.to_bytes())
    return lambda: payload


def plan_counts(job: Job) -> list[Payload]:
    """One slide per chunk, or part of one."""
    fit_of = {pk: result for result in previous_results(job) for pk in result["slides"]}
    payloads = []
    for slide in job.dataset.groups.all():
        rows = list(slide.items.order_by("pk").values_list("pk", "archived", "kept__found"))
        ids = [pk for pk, archived, found in rows if not archived and found is not False]
        if not ids and not slide.originals.exists():
            continue
        own = fit_of.get(slide.pk, {})
        for number, part in enumerate(list(batches(ids, CHUNK_ITEMS["objects"])) or [[]]):
            facts = {"slide": slide.pk, "fold": own.get("fold"), "in_sample": own.get("in_sample")}
            sizes = {
                "step": len(ids) // PROFILES + 1,
                "left_out": 0 if number else len(rows) - len(ids),
            }
            payloads.append({**facts, **sizes, "ids": part})
    return payloads


def count(job: Job, payload: Payload) -> Save:
    dataset, fold = job.dataset, payload["fold"]
    model = _version(job).load() if fold is None else load_model(_fold_file(job, fold))
    sources = features.sources(payload.pop("ids"))
    items, samples, problems = features.usable_samples(dataset, model.method.extractor, sources)
    verdicts = model.verdicts(samples) if items else {"label": [], "flags": []}
    _, profiles, _ = features.usable_samples(
        dataset, imaging.ImagingProfile(), items[:: payload["step"]]
    )
    result = payload | {
        "objects": len(sources),
        "detections": verdicts["label"].count(POSITIVE_LABEL["objects"]),
        "over_exposed": verdicts["flags"].count(OVER_EXPOSED),
        "unscored": len(problems),
        "problem": problems[0].message if problems else "",
        "profiles": [profile.tolist() for profile in profiles.features],
    }
    return lambda: result


def judge(job: Job, payload: Payload) -> Save:
    report, usual = job.slide_report, _version(job).card.get("imaging")
    parts = defaultdict(list)
    for result in previous_results(job):
        parts[result["slide"]].append(result)
    slides = [slide for slide in job.dataset.groups.all() if slide.pk in parts]
    if not slides:
        raise GlintError("No slide has fields or objects yet. Import a folder of fields per slide.")
    counts = {slide: _slide_count(slide, parts[slide.pk], usual) for slide in slides}
    negatives = [
        counts[slide]
        for slide in slides
        if slide.status == "negative" and not parts[slide.pk][0]["in_sample"]
    ]
    calibration = calibrate(negatives, report.sensitivity, report.positives, report.slide_settings)
    verdicts = []
    for slide in slides:
        first, row = parts[slide.pk][0], judge_slide(counts[slide], calibration).row()
        row["notes"] = " ".join(filter(None, [str(row["notes"]), *_notes(first, usual)]))
        row |= {"known_status": slide.status, "patient": slide.patient}
        row["scored_out_of_fold"] = "no" if first["fold"] is None else "yes"
        verdicts.append(Verdict(report=report, slide=slide, row=row))

    def save() -> None:
        Verdict.objects.bulk_create(verdicts)
        report.negative_slides = len(calibration.negatives)
        report.counts = Counter(verdict.row["result"] for verdict in verdicts)
        report.save(update_fields=["negative_slides", "counts"])

    return save


def _slide_count(slide: Group, parts: list[Payload], usual: Any) -> SlideCount:
    total = {name: sum(part[name] for part in parts) for name in COUNTS}
    profiles = [profile for part in parts for profile in part["profiles"]]
    unlike = imaging.unlike_training(profiles, usual) if usual else ""
    if total["unscored"]:
        problem = next(part["problem"] for part in parts if part["problem"])
        unlike = f"{total['unscored']:,} objects can't be scored ({problem.rstrip('.')})"
    return SlideCount(
        slide.name,
        total["detections"],
        total["objects"],
        slide.originals.count(),
        slide.red_cells,
        slide.volume_ul,
        total["over_exposed"],
        unlike,
    )


def _notes(first: Payload, usual: Any) -> list[str]:
    notes = []
    if first["in_sample"]:
        notes.append(
            "The model was trained on this slide or its patient, so this count may flatter it, "
            f"and calibrates nothing. It can't be fitted without them: {first['in_sample']}"
        )
    if first["left_out"]:
        notes.append(
            f"Not counted, as added by hand, archived or no longer found: {first['left_out']:,}."
        )
    if not usual:
        notes.append(
            "The model doesn't say how its training data was imaged, so that is unchecked."
        )
    return notes


STAGES = [
    Stage("Refitting without each slide and its patient", fit, plan_fits),
    Stage("Counting detections", count, plan_counts),
    Stage("Judging slides", judge),
]
