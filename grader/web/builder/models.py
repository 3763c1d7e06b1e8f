"""A teacher's specs: those that they saved, and the one that they are working on."""

from django.conf import settings
from django.db import models


class SavedSpec(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    title = models.CharField(max_length=200)
    text = models.TextField()  # TOML

    class Meta:
        constraints = (models.UniqueConstraint(fields=("owner", "title"), name="one_spec_of_a_title"),)

    @classmethod
    def of(cls, user_id: int | None) -> dict[str, SavedSpec]:
        """By the value that stands for each in a form."""
        return {f"saved-{spec.pk}": spec for spec in cls.objects.filter(owner=user_id).order_by("title")}


class StoredDraft(models.Model):
    """What one teacher last had in one class's builder."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    school_class = models.ForeignKey("web.StoredClass", models.CASCADE)
    seed = models.CharField(max_length=32)  # of the preview and then of the papers, so that their stories agree
    content = models.TextField()  # a Draft
    previous = models.TextField()  # the Draft that Undo brings back, if any

    class Meta:
        constraints = (models.UniqueConstraint(fields=("owner", "school_class"), name="one_draft_in_a_class"),)
