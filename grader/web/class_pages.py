"""The teacher's pages about classes and their lists."""

from collections.abc import Callable, Container

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from grader.classroom.students import Student
from grader.errors import InputError
from grader.grading.class_list import ClassList
from grader.grading.events import ListChange, Undo, to_undo
from grader.grading.journal import Journal, student_line
from grader.grading.record import Record
from grader.importing.roster import read_roster
from grader.storing.formats import read_stored
from grader.tables.reading import ColumnsNeeded
from grader.web import enrolment, forms, saving
from grader.web.accounts import named_colleague
from grader.web.actions import action, hand_on
from grader.web.answer_pages import history_page
from grader.web.imports import checked_assignment
from grader.web.jobs import Outcome, Question
from grader.web.lti.class_page import unsent
from grader.web.models import StoredClass
from grader.web.pages import page, sentence
from grader.web.teacher import Sent, own_class

_ROLES = {"id": "Id", "name": "Name", "email": "Email", "section": "Section"}
_READING = "Reading the class list"
_ON_A_PAGE = 200


@login_required
def classes(request: HttpRequest) -> HttpResponse:
    own = StoredClass.taught_by(request.user.pk).select_related("owner").order_by("name")
    sizes = {one: len(enrolment.class_list(one).present) for one in own}
    return page(request, "classes", classes=sizes, form=forms.ClassForm(), colleague=forms.ColleagueForm())


@action("classes")
def new(sent: Sent) -> Outcome:
    made = StoredClass.objects.create(owner=sent.user, name=sent.valid(forms.ClassForm).cleaned_data["name"])
    if sent.has_file("roster"):
        return hand_on(sent, made, reverse("add-roster", args=[made.pk]), _READING)
    return Outcome(to=reverse("class", args=[made.pk]))


@login_required
def school_class(request: HttpRequest, class_id: int) -> HttpResponse:
    own, is_present = own_class(request, class_id), Q(papers__is_present=True)
    listed = enrolment.class_list(own)
    counts = {
        "size": Count("papers", filter=is_present),
        "handed_in": Count("papers", filter=is_present & Q(papers__score__isnull=False)),
    }
    return page(
        request,
        "class",
        school_class=own,
        listed=listed,
        unsent=unsent(own),
        students=Paginator(list(listed.present.items()), _ON_A_PAGE).get_page(request.GET.get("page")),
        assignments=own.assignments.only("title", "school_class").annotate(**counts).order_by("-pk"),
        student=forms.StudentForm(),
        roster=forms.RosterForm(),
        papers=forms.PapersForm(),
        colleague=forms.ColleagueForm(),
        rename=forms.NameForm(initial={"name": own.name}, auto_id="rename-%s"),
        delete=forms.DeleteForm(auto_id="delete-%s"),
    )


def _changed(own: StoredClass, decide: Callable[[ClassList], ListChange]) -> str:
    change = enrolment.change(own, decide)
    lines = list(map(student_line, change.students)) if isinstance(change, ListChange) else []
    return f"{lines[0]}." if len(lines) == 1 else f"The list is saved, with {len(lines) or 'no'} changes."


@action("class", long=_READING)
def add_roster(sent: Sent, class_id: int) -> str:
    own, file = own_class(sent, class_id), sent.uploads("roster")[0]
    listed = enrolment.class_list(own)
    try:
        change, warnings, missing = listed.compared_with(read_roster(file))
    except InputError as error:
        if "held" in sent or isinstance(error, ColumnsNeeded):
            sent.ask(Question("Which column is which?", warnings=[sentence(error)], roles=_ROLES), file)
        raise
    lines, left_out = list(map(student_line, change.students)), [listed.present[key].shown for key in missing]
    heading = "Check the class list" if lines else "Everyone on this list is in the class, with the same details"
    sent.ask(Question(heading, lines, "Save the list", warnings, _ROLES, removable=left_out), file)

    def decided(now: ClassList) -> ListChange:
        if (now.present, now.removed) != (listed.present, listed.removed):
            raise InputError("the list changed just then, so nothing was saved. Upload it again.")
        return ListChange((*(listed.removing(*missing).students if "remove" in sent else ()), *change.students))

    return _changed(own, decided)


@action("class")
def add_student(sent: Sent, class_id: int) -> str:
    student = sent.valid(forms.StudentForm).applied_to(Student(""))
    return _changed(own_class(sent, class_id), lambda listed: listed.adding(student))


@login_required
def student(request: HttpRequest, class_id: int) -> HttpResponse:
    own, key = own_class(request, class_id), request.GET.get("key", "")
    found = enrolment.class_list(own).everyone.get(key)
    if found is None:
        raise Http404
    return page(request, "student", school_class=own, key=key, student=found, form=forms.StudentForm.of(found))


def _key_among(sent: Sent, students: Container[str]) -> str:
    if sent.text("which") not in students:
        raise InputError("the list has changed since that page was opened, so nothing was done.")
    return sent.text("which")


@action("student")
def change_student(sent: Sent, class_id: int) -> Outcome:
    def decided(listed: ClassList) -> ListChange:
        key = _key_among(sent, listed.present)
        if "remove" in sent:
            return listed.removing(key)
        return listed.editing(key, sent.valid(forms.StudentForm).applied_to(listed.present[key]))

    return Outcome(_changed(own_class(sent, class_id), decided), reverse("class", args=[class_id]))


@action("class")
def restore_student(sent: Sent, class_id: int) -> str:
    return _changed(own_class(sent, class_id), lambda listed: listed.restoring(_key_among(sent, listed.removed)))


@login_required
def history(request: HttpRequest, class_id: int) -> HttpResponse:
    own = own_class(request, class_id)
    events = own.events.filter(assignment=None)
    return history_page(request, events, Q(), enrolment.class_list(own), school_class=own, assignment=None)


@action("class-history")
def undo(sent: Sent, class_id: int) -> str:
    own = own_class(sent, class_id)
    saving.lock(own.pk)
    events = enrolment.history_of(own)
    entry = Journal(events, ClassList.now({}, events)).entry(to_undo(events, sent.text("which")))
    sent.ask(Question("Undo this change to the class list?", [entry.summary, *entry.details], "Undo it"))
    enrolment.change(own, lambda _: Undo(entry.id))
    return f"Undone: {entry.summary}."


@action("class", long="Publishing")
def import_papers(sent: Sent, class_id: int) -> Outcome:
    own, upload = own_class(sent, class_id), sent.uploads("papers")[0]
    record = Record(read_stored(upload.name, upload.content, checked_assignment))
    published = enrolment.publish(own, record, sent.progress)
    return Outcome(f"'{published.stored.title}' is published.", notes=published.warnings)


@action("class")
def rename(sent: Sent, class_id: int) -> str:
    own = own_class(sent, class_id)
    own.name = sent.valid(forms.NameForm).cleaned_data["name"]
    own.save(update_fields=["name"])
    return "The class is renamed."


def _owned(sent: Sent, class_id: int) -> StoredClass:
    own = own_class(sent, class_id)
    if own.owner_id != sent.user.pk:
        raise PermissionDenied(f"Only {own.owner.username}, who made this class, can do that.")
    return own


@action("class")
def share(sent: Sent, class_id: int) -> str:
    own, colleague = _owned(sent, class_id), named_colleague(sent)
    if "stop" in sent:
        own.colleagues.remove(colleague)
        own.jobs.filter(user=colleague).delete()
        return f"{colleague.username} no longer has this class."
    if colleague == sent.user:
        raise InputError("this class is yours already.")
    own.colleagues.add(colleague)
    return f"{colleague.username} can now do all that you can with this class, except share or delete it."


@action("class")
def delete(sent: Sent, class_id: int) -> Outcome:
    own = _owned(sent, class_id)
    sent.valid(forms.DeleteForm, wanted=own.name)
    own.jobs.filter(pk=sent.job.pk).update(school_class=None)
    own.delete()
    return Outcome("The class is deleted, with its students, papers, answers and marks.", reverse("classes"))
