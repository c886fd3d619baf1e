"""Which version scores a dataset's new imports."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from core.errors import GlintError
from webapp.datasets.models import Dataset
from webapp.registry.models import ModelVersion, Promotion
from webapp.registry.services import check_usable


@transaction.atomic
def promote(version: ModelVersion, dataset: Dataset, author: User | None) -> None:
    dataset.lock()
    dataset.refresh_from_db(fields=["default_model"])
    version.archived = _lock(version.pk).archived
    check_usable(version, dataset)
    if dataset.default_model_id != version.pk:
        dataset.promotions.create(
            version=version, previous_id=dataset.default_model_id, author=author
        )
        dataset.default_model = version
        dataset.save(update_fields=["default_model"])


@transaction.atomic
def roll_back(promotion: Promotion) -> None:
    """Undo the dataset's latest promotion. It is named, so that a second click undoes no more."""
    dataset = promotion.dataset
    dataset.lock()
    if dataset.promotions.filter(undone=None).first() != promotion:
        raise GlintError("This dataset's default model has changed since. Reload the page.")
    promotion.undone = timezone.now()
    promotion.save(update_fields=["undone"])
    if promotion.previous:
        set_archived(promotion.previous, False)
    dataset.default_model = promotion.previous
    dataset.save(update_fields=["default_model"])


@transaction.atomic
def set_archived(version: ModelVersion, archived: bool) -> None:
    _lock(version.pk)
    if archived and version.is_starter:
        raise GlintError("The starter model stays in every project's list.")
    if archived and (dataset := version.default_for.first()):
        raise GlintError(
            f"{version.name} is the default model of {dataset}. Promote another, or roll back."
        )
    version.archived = archived
    version.save(update_fields=["archived"])


def _lock(pk: int) -> ModelVersion:
    return ModelVersion.objects.select_for_update(no_key=True).get(pk=pk)
