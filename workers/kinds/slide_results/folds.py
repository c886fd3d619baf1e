"""Fits that never saw a slide or its patient, for the slides that a model was trained on."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.errors import GlintError
from core.splits import number_groups
from glint import evaluation
from glint.methods import make_method
from glint.model import Model
from webapp.batches import batches
from webapp.datasets.models import Dataset, Group, Item
from webapp.registry.models import ModelVersion
from webapp.slides.naming import slide_key
from workers.features import snapshot_samples
from workers.kinds.experiment import clipped_shares

FOLDS = 5


def plan_folds(version: ModelVersion, dataset: Dataset) -> list[list[int]]:
    """The ids of the slides that the model has seen, in folds that keep patients whole."""
    slides = list(dataset.groups.order_by("status", "pk"))
    trained_on = _training_slides(version)
    seen_ties = {tie for slide in trained_on for tie in _ties(slide)}
    pictures = {row.tobytes() for row in version.load().seen}
    rows = dataset.items.exclude(group=None).values_list("group_id", "fingerprint")
    showing = {pk for pk, picture in rows.iterator(10_000) if bytes(picture) in pictures}
    seen_ties |= {tie for slide in slides if slide.pk in showing for tie in _ties(slide)}
    seen = [slide for slide in slides if _ties(slide) & seen_ties]
    patients = defaultdict(list)
    for slide, number in zip(seen, number_groups(list(map(_ties, seen))), strict=True):
        patients[number].append(slide.pk)
    # Dealt in order of status, so that no fold takes all the positive slides.
    dealt = list(patients.values())
    return [[pk for own in dealt[k::FOLDS] for pk in own] for k in range(min(FOLDS, len(dealt)))]


def fit_without(version: ModelVersion, slide_ids: Sequence[int]) -> Model:
    """The model's own training, but for these slides, their patients and their pictures."""
    if not (snapshot := version.snapshot):
        raise GlintError("Its training objects are not in this project.")
    frozen = snapshot.frozen
    experiment = version.result.experiment if version.result else None
    protocol = experiment.protocol if experiment else evaluation.Protocol()
    clipped = clipped_shares(experiment) if experiment else None
    kept = evaluation.training_items(frozen.labels, protocol, clipped)
    kept = kept[~_related(version, slide_ids)[kept]]
    if len(np.unique(frozen.positive[kept])) < 2:
        raise GlintError("The other slides lack labelled objects of one class.")
    method = make_method(version.method, version.settings)
    samples = snapshot_samples(snapshot, method.extractor).take(kept)
    return Model.train(version.method, method, samples, protocol.seed)


def _related(version: ModelVersion, slide_ids: Sequence[int]) -> np.ndarray:
    """Which items of the model's snapshot, which may be another dataset's, these slides touch."""
    assert version.snapshot
    frozen = version.snapshot.frozen
    ties = {tie for slide in Group.objects.filter(pk__in=slide_ids) for tie in _ties(slide)}
    own = Item.objects.filter(group__in=slide_ids).values_list("fingerprint", flat=True)
    pictures = set(map(bytes, own.iterator(10_000)))
    copies = [
        pk
        for batch in batches(frozen.ids.tolist())
        for pk, picture in Item.objects.filter(pk__in=batch).values_list("pk", "fingerprint")
        if bytes(picture) in pictures
    ]
    copied = np.isin(frozen.ids, copies)
    trained_on, holders = _training_slides(version), set(frozen.owners[copied].tolist())
    ties |= {tie for slide in trained_on if slide.pk in holders for tie in _ties(slide)}
    return copied | np.isin(frozen.owners, [s.pk for s in trained_on if _ties(s) & ties])


def _training_slides(version: ModelVersion) -> list[Group]:
    if not version.snapshot:
        return []
    owners = set(version.snapshot.frozen.owners.tolist())
    return [slide for slide in version.snapshot.dataset.groups.all() if slide.pk in owners]


def _ties(slide: Group) -> set[tuple[str, str]]:
    names = {"slide": slide.name, "patient": slide.patient}
    return {(kind, slide_key(name)) for kind, name in names.items() if name}
