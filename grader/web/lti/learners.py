"""Who an LMS user is in a class: found at their first launch, and corrected by the teacher."""

import hashlib

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from grader.classroom.students import Student
from grader.errors import InputError
from grader.grading.class_list import ClassList
from grader.grading.events import ListChange, StudentChange
from grader.web import enrolment, saving
from grader.web.lti import courses
from grader.web.lti.claims import Visit
from grader.web.lti.models import Learner, LinkedTeacher, Passback, Placement, Platform
from grader.web.models import StoredAssignment, StoredClass, StoredPaper

_NO_RETRY = "This is a second try for some students, and none has been set for you."


def own_key(learner: Learner) -> str:
    """The key and id of the entry that they get in the class's list if nobody on it is known to be them."""
    return "lms-" + hashlib.sha256(f"{learner.platform_id} {learner.subject}".encode()).hexdigest()[:10]


def is_matched(learner: Learner) -> bool:
    return learner.member != own_key(learner) or bool(learner.replaced)


def learners_of(school_class: StoredClass) -> QuerySet[Learner]:
    """A site from release 0.1.0 knows its LMS users only by the papers that they opened."""
    opened = Passback.objects.filter(paper__assignment__school_class=school_class, course=None)
    known = set(school_class.learners.values_list("platform", "subject"))
    for platform, subject, member in opened.exclude(paper__member="").values_list(
        "platform", "subject", "paper__member"
    ):
        if (platform, subject) not in known:
            school_class.learners.get_or_create(platform_id=platform, subject=subject, defaults={"member": member})
    return school_class.learners.all()


def _own_entry(learner: Learner, listed: ClassList, identifiers: tuple[str, ...] = ()) -> ListChange:
    """What puts their own entry on the list, if it is not there."""
    key = own_key(learner)
    if key in listed.present:
        return ListChange(())
    return (
        listed.restoring(key) if key in listed.removed else listed.adding(Student(key, learner.name, "", identifiers))
    )


def _admitted(platform: Platform, visit: Visit, assignment: StoredAssignment) -> Learner:
    """The student on the list whom the LMS's email or id names, unless another user is that student; or a new one."""
    school_class = assignment.school_class
    learner = Learner(platform=platform, subject=visit.subject, school_class=school_class, name=visit.name)
    identifiers, listed = tuple(filter(None, (visit.email, visit.school_id))), enrolment.class_list(school_class)
    found = listed.find(identifiers, zeros_kept=True) or ClassList(listed.removed).find(identifiers, zeros_kept=True)
    own = {"platform": platform, "subject": visit.subject}
    if len(found) == 1:
        with transaction.atomic():
            saving.lock(school_class.pk)
            rivals = school_class.learners.filter(platform=platform, member=found[0])
            holders = Passback.objects.filter(paper__assignment=assignment, paper__member=found[0])
            if not (rivals.exclude(**own).exists() or holders.exclude(**own).exists()):
                return school_class.learners.get_or_create(**own, defaults={"member": found[0]})[0]
    enrolment.change(school_class, lambda now: _own_entry(learner, now, () if found else identifiers))
    return school_class.learners.get_or_create(**own, defaults={"member": own_key(learner)})[0]


def _paper(assignment: StoredAssignment, member: str) -> StoredPaper | None:
    papers = assignment.papers.filter(member=member).only("assignment", "token")
    if not papers.filter(is_present=True).exists():
        enrolment.follow(assignment)
    return papers.first()


def paper_for(placement: Placement, visit: Visit) -> StoredPaper:
    platform, assignment = placement.course.platform, placement.assignment
    own = {"platform": platform, "subject": visit.subject}
    # A teacher who switches to the student role in Moodle is not marked as a test user, and cannot be graded.
    linked = LinkedTeacher.objects.filter(**own).first()
    if linked and StoredClass.taught_by(linked.user_id).filter(pk=assignment.school_class_id).exists():
        visit = visit._replace(is_test_user=True, scopes=[])
    if visit.is_test_user:
        assignment = courses.trial_of(assignment)
    learner = (
        assignment.school_class.learners.filter(**own).first()
        or learners_of(assignment.school_class).filter(**own).first()
        or _admitted(platform, visit, assignment)
    )
    if (learner.name, learner.email) != (visit.name, visit.email):
        Learner.objects.filter(pk=learner.pk).update(name=visit.name, email=visit.email)
    opened = Passback.objects.filter(**own, paper__assignment=assignment).select_related("paper").first()
    paper = opened.paper if opened else _paper(assignment, learner.member)
    if paper is None:
        raise PermissionDenied(_NO_RETRY if assignment.is_retry else enrolment.NOT_IN_CLASS)
    _send_scores_to(paper, placement, visit)
    return paper


@transaction.atomic
def _send_scores_to(paper: StoredPaper, placement: Placement, visit: Visit) -> None:
    course, column = placement.course, visit.column
    own = {"platform": course.platform, "subject": visit.subject}
    if visit.line_item:  # the LMS now names the column that had to be looked up
        paper.passbacks.filter(**own, course=course, resource_link=visit.resource_link).delete()
    defaults = {"course": course, "lookup_scope": column.pop("lookup_scope")}
    passback, is_new = Passback.objects.update_or_create(defaults, None, paper=paper, **own, **column)
    if is_new:
        saving.queue_scores(Passback.objects.filter(pk=passback.pk))


def has_marks(school_class: StoredClass, member: str) -> bool:
    return StoredPaper.objects.filter(assignment__school_class=school_class, member=member).exclude(score=None).exists()


def _move(learner: Learner, member: str, replaced: str = "") -> None:
    """From now on they open this member's papers, and the LMS is sent those papers' scores."""
    opened = Passback.objects.filter(
        platform=learner.platform, subject=learner.subject, paper__assignment__school_class=learner.school_class
    )
    assignments = StoredAssignment.objects.filter(pk__in=opened.values("paper__assignment"))
    papers = {assignment: _paper(assignment, member) for assignment in assignments}
    with transaction.atomic():
        for assignment, paper in papers.items():
            if paper:
                opened.filter(paper__assignment=assignment).update(paper=paper)
            else:  # not everyone has a retry paper
                opened.filter(paper__assignment=assignment).delete()
        saving.queue_scores(opened)
        Learner.objects.filter(pk=learner.pk).update(member=member, replaced=replaced)


def match(learner: Learner, member: str, keeps_own_papers: bool) -> None:
    """Make two entries in the list one. The other is removed with its papers, and nothing on them is erased."""
    key = own_key(learner)

    def merged(listed: ClassList) -> ListChange:
        if key not in listed.present or member not in listed.present:
            raise InputError("one of those two is no longer on the class's list.")
        if not keeps_own_papers:
            return listed.removing(key)
        return ListChange((*listed.removing(member).students, *listed.editing(key, listed.present[member]).students))

    # In this order, a restart between the two leaves a spare entry, and nobody without a paper.
    _move(learner, *((key, member) if keeps_own_papers else (member, "")))
    enrolment.change(learner.school_class, merged)


def unmatch(learner: Learner) -> None:
    """Give them an entry of their own again, and the student whom they were taken for theirs."""
    key = own_key(learner)

    def parted(listed: ClassList) -> ListChange:
        changes = _own_entry(learner, listed).students
        if learner.replaced in listed.removed:
            renamed = StudentChange(key, listed.everyone[key], Student(key, learner.name))
            changes = (*changes, renamed, *listed.restoring(learner.replaced).students)
        return ListChange(changes)

    enrolment.change(learner.school_class, parted)
    _move(learner, key)
