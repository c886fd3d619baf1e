from django.contrib.auth.models import User
from django.db import models


class Token(models.Model):
    """Lets a script act as its user. Revoking it deletes the row."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    # The SHA-256 of the secret, which is too random to need a slow hash.
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    # The day alone, so that a request seldom has to write.
    last_used = models.DateField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name
