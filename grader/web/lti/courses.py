"""Which assignment a link opens in a course, and what a copied course gets in its place."""

from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Q, QuerySet

from grader.web import enrolment, saving
from grader.web.lti.claims import Visit
from grader.web.lti.models import Course, Passback, Placement, Platform, Trial
from grader.web.lti.tokens import Refused
from grader.web.models import StoredAssignment, StoredClass, new_token


def course_of(platform: Platform, visit: Visit) -> Course:
    course, _ = Course.objects.get_or_create(platform=platform, context=visit.context)
    if visit.course_title not in ("", course.title):
        course.title = visit.course_title
        course.save(update_fields=["title"])
    return course


def courses_of(school_class: StoredClass) -> QuerySet[Course]:
    return Course.objects.filter(placements__assignment__school_class=school_class).exclude(context="").distinct()


def originals(platform: Platform, key: str) -> QuerySet[Placement]:
    """What this link opens in any course, newest first."""
    placed = Placement.objects.filter(course__platform=platform, key=key)
    return placed.select_related("assignment__school_class", "course__platform").order_by("-pk")


def _is_own_course(course: Course, school_class: StoredClass, visit: Visit) -> bool:
    """For a link that was placed with no context. The columns that its class's scores went to tell which
    course that was. With nothing to go by, it is the first course to launch."""
    sent_to = Passback.objects.filter(platform=course.platform, paper__assignment__school_class=school_class)
    columns = set(sent_to.exclude(line_item="").values_list("line_item", flat=True).distinct())
    # Moodle and Canvas name a column under its course's list: …/courses/7/line_items/12.
    listing = urlsplit(visit.line_items)._replace(query="").geturl().rstrip("/") + "/"
    if visit.line_item in columns or any(column.startswith(listing) for column in columns):
        return True
    if known := list(courses_of(school_class).filter(platform=course.platform)):
        return course in known
    return not (columns and (visit.line_item or visit.line_items))


def placement_for(platform: Platform, visit: Visit) -> Placement | None:
    """None in a course that the link was copied to, until its teacher decides."""
    course, placed = course_of(platform, visit), originals(platform, visit.key)
    if own := placed.filter(course=course).first():
        return own
    if not placed.exists():
        raise Refused("this activity has no assignment chosen, or its assignment was deleted")
    unknown = placed.filter(course__context="").first()
    if unknown is None or course.was_disconnected:
        return None
    with transaction.atomic():
        saving.lock(unknown.assignment.school_class_id)
        if not _is_own_course(course, unknown.assignment.school_class, visit):
            return None
        return course.placements.get_or_create(key=visit.key, defaults={"assignment": unknown.assignment})[0]


def place(course: Course, assignment: StoredAssignment) -> Placement:
    placement, _ = course.placements.get_or_create(key=assignment.key, defaults={"assignment": assignment})
    if placement.assignment == assignment:
        return placement
    return course.placements.create(key=new_token(), assignment=assignment)  # its own key opens a copy here


def _still_to_place(course: Course, school_class: StoredClass) -> dict[str, StoredAssignment]:
    """A course is copied with all its links, so one decision covers every link to the class."""
    placed = Placement.objects.filter(course__platform=course.platform, assignment__school_class=school_class)
    waiting = placed.exclude(key__in=course.placements.values("key")).select_related("assignment")
    return {placement.key: placement.assignment for placement in waiting.order_by("assignment")}


def share(course: Course, school_class: StoredClass) -> None:
    """Let the course's students into a class that another course uses."""
    for key, assignment in _still_to_place(course, school_class).items():
        course.placements.get_or_create(key=key, defaults={"assignment": assignment})


def copy_afresh(course: Course, original: StoredClass, owner_id: int, name: str) -> None:
    """Give the course a class of its own, with a copy of each linked assignment and none of the students."""
    with transaction.atomic():
        course = Course.objects.select_for_update().get(pk=course.pk)
        fresh = course.fresh_class = course.fresh_class or StoredClass.objects.create(owner_id=owner_id, name=name)
        course.save(update_fields=["fresh_class"])
    waiting = _still_to_place(course, original)
    for assignment in dict.fromkeys(waiting.values()):
        keys = [key for key, linked in waiting.items() if linked == assignment]
        copy = enrolment.copy(assignment, fresh)
        if not any([course.placements.get_or_create(key=key, defaults={"assignment": copy})[1] for key in keys]):  # noqa: C419
            copy.delete()  # the form was sent twice, and the other request was first


def trial_of(assignment: StoredAssignment) -> StoredAssignment:
    if trial := Trial.objects.filter(original=assignment).first():
        return trial.copy
    real = assignment.school_class
    with transaction.atomic():
        saving.lock(real.pk)
        others = StoredClass.objects.filter(assignments__trial_of__original__school_class=real)
        test_class = others.first() or StoredClass.objects.create(
            owner=real.owner, name=f"{real.name[:180]} (test students)"
        )
    copy = enrolment.copy(assignment, test_class)
    trial, is_new = Trial.objects.get_or_create(original=assignment, defaults={"copy": copy})
    if not is_new:
        copy.delete()
    return trial.copy


def can_disconnect(course: Course, school_class: StoredClass) -> bool:
    """Only while each link opens something elsewhere, so that the course's teacher can be asked again."""
    elsewhere = Placement.objects.filter(course__platform=course.platform).exclude(course=course).values("key")
    return not course.placements.filter(assignment__school_class=school_class).exclude(key__in=elsewhere).exists()


@transaction.atomic
def disconnect(course: Course, school_class: StoredClass) -> None:
    passbacks = Passback.objects.filter(platform=course.platform, paper__assignment__school_class=school_class)
    columns = set(passbacks.filter(course=course).values_list("line_item", flat=True)) - {""}
    passbacks.filter(Q(course=course) | Q(line_item__in=columns)).delete()
    Course.objects.filter(pk=course.pk).update(was_disconnected=True)
    course.placements.filter(assignment__school_class=school_class).delete()
    Course.objects.filter(pk=course.pk, fresh_class=school_class).update(fresh_class=None)
