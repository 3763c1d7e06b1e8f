"""All of the site's state. Papers and events are the same JSON that a folder holds.

JSON is kept as text, since PostgreSQL's own type would reorder its keys.
"""

import json
import secrets
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from grader.classroom.students import Student
from grader.storing.codec import decode
from grader.studying.attempts import Release, Rules
from grader.studying.codes import CODE_LENGTH, CODE_LETTERS, printed
from grader.web.builder import models as builder_models  # noqa: F401  (so that Django finds them)


def new_token() -> str:
    return secrets.token_urlsafe(18)


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


class Secret(models.Model):
    name = models.CharField(max_length=40, primary_key=True)
    value = models.TextField()

    @classmethod
    def kept(cls, name: str, make: Callable[[], str]) -> str:
        return cls.objects.get_or_create(name=name, defaults={"value": make})[0].value


class Invitation(models.Model):
    """A link that lets one teacher make an account."""

    LIFETIME = timedelta(days=7)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    created = models.DateTimeField(default=timezone.now)


class Guess(models.Model):
    """A recent wrong password or code."""

    key = models.CharField(max_length=64, db_index=True)
    expires = models.DateTimeField(db_index=True)


class StoredClass(models.Model):
    """Its list of students follows from its own events: those that belong to no assignment."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    colleagues = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="shared_classes")
    name = models.CharField(max_length=200)

    @classmethod
    def taught_by(cls, user_id: int | None) -> models.QuerySet[StoredClass]:
        """Their own classes, and those that are shared with them."""
        shared = cls.objects.filter(colleagues=user_id).values("pk")
        return cls.objects.filter(models.Q(owner=user_id) | models.Q(pk__in=shared))


class StoredAssignment(models.Model):
    class Solutions(models.TextChoices):
        AFTER_DUE = "after-due", "After the due date"
        FINISHED = "finished", "Once a problem is right or out of attempts"
        NEVER = "never", "Not yet"
        NOW = "now", "Now (this closes the assignment)"

    school_class = models.ForeignKey(StoredClass, models.CASCADE, related_name="assignments")
    key = models.CharField(max_length=32, unique=True, default=new_token)  # names it to an LMS
    title = models.TextField()
    heading = models.TextField()  # all but its papers
    rules = models.PositiveSmallIntegerField()  # of marking, under which its scores were worked out
    attempts = models.PositiveSmallIntegerField(default=3)  # at each problem
    due = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    solutions = models.CharField(max_length=12, choices=Solutions.choices, default=Solutions.AFTER_DUE)
    has_time_zone = models.BooleanField(default=False)  # until one is chosen, the teacher's browser suggests it
    is_retry = models.BooleanField(default=False)  # so only those who lost marks have a paper
    # The last of the class's own events that its papers follow. None while its first papers are on their way.
    followed = models.BigIntegerField(null=True, default=0)
    review = models.TextField(default="[]")  # the rows and columns that fit nobody

    @property
    def is_overdue(self) -> bool:
        return self.due is not None and timezone.now() > self.due

    @property
    def is_closed(self) -> bool:
        return self.is_overdue or self.solutions == self.Solutions.NOW

    @property
    def attempt_rules(self) -> Rules:
        return Rules(self.attempts, Release(self.solutions), self.is_closed)

    def shows_solution(self, is_finished: bool) -> bool:
        return self.attempt_rules.shows_solution(is_finished)


class StoredPaper(models.Model):
    assignment = models.ForeignKey(StoredAssignment, models.CASCADE, related_name="papers")
    key = models.CharField(max_length=255)
    member = models.CharField(max_length=255, default="")  # the student's key in the class's list
    token = models.CharField(max_length=32, unique=True, default=new_token)
    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_code)
    content = models.TextField()
    fingerprints = models.TextField()  # a line for each problem

    # These repeat what the events say, so that a student's page reads one row.
    details = models.TextField(default="")
    is_present = models.BooleanField(default=True)
    standing = models.TextField(default="{}")
    score = models.FloatField(null=True)
    is_awaiting = models.BooleanField(default=False)  # the teacher's mark, for some part
    points = models.FloatField(default=0)
    stage = models.CharField(max_length=12, default="")
    tally = models.TextField(default="")
    mistakes = models.TextField(default="{}")  # each one's sentence, by its code
    review = models.TextField(default="[]")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("assignment", "key"), name="one_paper_a_key"),)

    @property
    def student(self) -> Student:
        return decode(Student, json.loads(self.details))

    @property
    def printed_code(self) -> str:
        return printed(self.code)


class StoredEvent(models.Model):
    school_class = models.ForeignKey(StoredClass, models.CASCADE, related_name="events")
    assignment = models.ForeignKey(StoredAssignment, models.CASCADE, related_name="events", null=True)
    time = models.CharField(max_length=32)
    kind = models.CharField(max_length=20)  # the name of its action's type
    content = models.TextField()

    class Meta:
        indexes = (models.Index(fields=("assignment", "time"), name="events_in_order"),)


class Picture(models.Model):
    """Of a scanned box or page."""

    assignment = models.ForeignKey(StoredAssignment, models.CASCADE, related_name="pictures")
    name = models.CharField(max_length=32)
    content = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("assignment", "name"), name="one_picture_a_name"),)


class Job(models.Model):
    """A form that a teacher sent, and what came of it."""

    class State(models.TextChoices):
        ARRIVING = "arriving"  # its files are being stored
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        REFUSED = "refused"
        ASKING = "asking"  # nothing is done until the teacher agrees

    UNFINISHED = (State.ARRIVING, State.WAITING, State.RUNNING)
    LIFETIME = timedelta(days=1)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    identity = models.CharField(max_length=32, unique=True, default=new_token)  # the same, if it is sent twice
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    school_class = models.ForeignKey(StoredClass, models.CASCADE, related_name="jobs", null=True)
    title = models.TextField(default="")
    path = models.CharField(max_length=200)  # to which it was sent
    fields = models.TextField(default="")  # as a query string
    address = models.CharField(max_length=300, default="")  # of the site
    state = models.CharField(max_length=8, choices=State.choices, default=State.ARRIVING, db_index=True)
    tries = models.PositiveSmallIntegerField(default=0)
    touched = models.DateTimeField(default=timezone.now)  # a worker does so every second
    step = models.TextField(default="")  # what it is doing now
    share = models.FloatField(null=True)  # of that step, that is done
    outcome = models.TextField(default="{}")


class JobFile(models.Model):
    """A piece of a file that was sent with a job, or made by it. Small pieces keep each write short."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="pieces")
    field = models.CharField(max_length=40)
    number = models.PositiveSmallIntegerField()  # of the file, among those in its field
    name = models.TextField()
    content = models.BinaryField()


from grader.web.lti.models import Passback as Passback  # noqa: E402  # Django finds the LTI models through this
