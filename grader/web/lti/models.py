"""What the site knows of each LMS: its courses, its users, and the scores that are owed to it."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from grader.web.models import StoredAssignment, StoredClass, StoredPaper, new_token


class Platform(models.Model):
    """A registered LMS. Hosted schools share an issuer, so the client id is part of its identity."""

    issuer = models.CharField(max_length=255)
    client_id = models.CharField(max_length=255)
    deployments = models.JSONField(default=list)
    login_url = models.CharField(max_length=500)
    token_url = models.CharField(max_length=500)
    keys_url = models.CharField(max_length=500)
    audience = models.CharField(max_length=500, blank=True)
    any_deployment = models.BooleanField(default=False)
    refusal = models.TextField(blank=True)  # why the last launch that it signed was refused

    class Meta:
        constraints = (models.UniqueConstraint(fields=("issuer", "client_id"), name="one_registration"),)


class RegistrationLink(models.Model):
    """Lets one LMS register itself."""

    LIFETIME = timedelta(days=7)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    created = models.DateTimeField(default=timezone.now)


class Launch(models.Model):
    """An LTI login that has begun. Its nonce, and later its ticket, can each be used once."""

    platform = models.ForeignKey(Platform, models.CASCADE)
    state = models.CharField(max_length=32, unique=True, default=new_token)
    nonce = models.CharField(max_length=32, default=new_token)
    storage_frame = models.CharField(max_length=200, blank=True)
    ticket = models.CharField(max_length=32, blank=True, db_index=True)
    claims = models.TextField(default="")
    created = models.DateTimeField(default=timezone.now, db_index=True)


class LinkedTeacher(models.Model):
    platform = models.ForeignKey(Platform, models.CASCADE)
    subject = models.CharField(max_length=255)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("platform", "subject"), name="one_account_a_teacher"),)


class Course(models.Model):
    """An LTI context. The one whose id is empty holds the links that were placed with no context known."""

    platform = models.ForeignKey(Platform, models.CASCADE)
    context = models.CharField(max_length=255, blank=True)
    title = models.CharField(max_length=200, blank=True)
    fresh_class = models.ForeignKey(StoredClass, models.SET_NULL, null=True)  # made for it, as a copied course
    was_disconnected = models.BooleanField(default=False)  # so it is never again taken for a link's own course

    class Meta:
        constraints = (models.UniqueConstraint(fields=("platform", "context"), name="one_course"),)

    @property
    def shown(self) -> str:
        return self.title or f"Course {self.context}"


class Placement(models.Model):
    """What a link opens in one course. A copied course has the same keys, and no placement until its teacher says."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="placements")
    key = models.CharField(max_length=32, db_index=True)
    assignment = models.ForeignKey(StoredAssignment, models.CASCADE, related_name="placements")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("course", "key"), name="one_placement"),)


class Trial(models.Model):
    """The copy of an assignment that test students get. It is in another class, so it counts for nothing."""

    original = models.OneToOneField(StoredAssignment, models.CASCADE, related_name="trial")
    copy = models.OneToOneField(StoredAssignment, models.CASCADE, related_name="trial_of")


class Learner(models.Model):
    """Who an LMS user is in a class."""

    platform = models.ForeignKey(Platform, models.CASCADE)
    subject = models.CharField(max_length=255)
    school_class = models.ForeignKey(StoredClass, models.CASCADE, related_name="learners")
    member = models.CharField(max_length=255)  # their key in the class's list
    replaced = models.CharField(max_length=255, blank=True)  # the key of the student whose details they took over
    name = models.CharField(max_length=200, blank=True)  # as the LMS gives them
    email = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("platform", "subject", "school_class"), name="one_learner"),)

    @property
    def shown(self) -> str:
        return ", ".join(filter(None, (self.name, self.email))) or f"LMS user {self.subject}"


class Passback(models.Model):
    """The outbox for an LMS user's score on one paper, in one gradebook column."""

    platform = models.ForeignKey(Platform, models.CASCADE)
    course = models.ForeignKey(Course, models.CASCADE, null=True)
    subject = models.CharField(max_length=255)
    paper = models.ForeignKey(StoredPaper, models.CASCADE, related_name="passbacks")
    line_item = models.CharField(max_length=1000, blank=True)  # empty if the LMS takes no score

    # Where the LMS names no column, `line_item` is its list of columns, and this link's is looked up there.
    resource_link = models.CharField(max_length=255, blank=True)
    lookup_scope = models.CharField(max_length=100, blank=True)
    found_item = models.CharField(max_length=1000, blank=True)

    sent_score = models.FloatField(null=True)
    sent_awaiting = models.BooleanField(default=False)
    has_submitted = models.BooleanField(default=False)
    last_stamp = models.DateTimeField(null=True)
    next_try = models.DateTimeField(null=True, db_index=True)  # empty when there is nothing to send
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("platform", "subject", "paper", "line_item", "resource_link"), name="one_passback"
            ),
        )
