"""Which stored files the database points to."""

from django.apps import apps

from webapp.projects.access import Guarded
from webapp.store import StoredFileField


def referenced_files(project_id: int) -> set[str]:
    files: set[str] = set()
    for model in apps.get_models():
        for field in model._meta.get_fields():
            if isinstance(field, StoredFileField):
                assert issubclass(model, Guarded), "A stored file belongs to a project."
                rows = model._default_manager.filter(**{model.project_path: project_id})
                files.update(rows.values_list(field.name, flat=True).iterator(10_000))
    return files - {""}
