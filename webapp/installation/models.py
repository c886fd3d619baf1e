from django.db import models


class DatabaseFormat(models.Model):
    """One row, which lets an older Glint see that a newer one has changed the tables."""

    version = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"format {self.version}"
