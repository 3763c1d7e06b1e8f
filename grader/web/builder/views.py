"""The builder's pages. Each sent page carries the draft that it showed, so it is safe to send twice or late."""

import secrets
from functools import wraps

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from grader.errors import InputError, located
from grader.problems.settings import parse_toml, read_toml
from grader.setting.catalogue import catalogue
from grader.setting.recipe import kind_name
from grader.setting.spec import ready_specs
from grader.web import store
from grader.web.builder import finishing
from grader.web.builder.draft import MAX_TEXT, Draft
from grader.web.builder.editing import obey, problem_form, take_typing
from grader.web.builder.forms import paper_form
from grader.web.builder.models import SavedSpec, StoredDraft
from grader.web.builder.preview import preview
from grader.web.builder.words import BANK
from grader.web.models import StoredClass
from grader.web.pages import page, sentence
from grader.web.teacher import own_class

_UNDOABLE = ("remove", "remove-part", "own-story", "open", "upload")


def _stored_draft(request: HttpRequest, school_class: StoredClass) -> StoredDraft:
    empty = {"seed": secrets.token_hex(16), "content": Draft().dumps()}
    return StoredDraft.objects.get_or_create(owner_id=request.user.pk, school_class=school_class, defaults=empty)[0]


@wraps(finishing.issue)
def new(request: HttpRequest, class_id: int) -> HttpResponse:
    """The builder is at the address to which a spec is sent to be issued."""
    return (finishing.issue if request.method == "POST" else _builder)(request, class_id=class_id)


@login_required
def _builder(request: HttpRequest, class_id: int) -> HttpResponse:
    own = own_class(request, class_id)
    stored = _stored_draft(request, own)
    draft = Draft.loads(stored.content)
    tables, named = map(draft.whole, range(len(draft.problems))), draft.source.get("kinds")
    return page(
        request,
        "new-assignment",
        school_class=own,
        stored=stored,
        draft=draft,
        text=draft.toml(),
        titles=[BANK.entry(kind_name(table)).title if table else "Unknown kind" for table in tables],
        paper=paper_form(draft),
        form=problem_form(draft),
        preview=preview(draft, stored.seed),
        catalogue=catalogue(),
        named_kinds=list(named) if isinstance(named, dict) else [],
        ready={name: read_toml(path)["title"] for name, path in ready_specs().items()},
        saved=SavedSpec.of(request.user.pk),
        issued=own.assignments.order_by("-pk").values_list("pk", "title"),
    )


def _opened(request: HttpRequest, school_class: StoredClass, verb: str) -> Draft:
    draft, choice = Draft(), request.POST.get("start", "")
    issued = {f"issued-{stored.pk}": stored for stored in school_class.assignments.all()}
    if verb == "upload":
        if not (file := request.FILES.get("file")):
            raise InputError("choose a file first.")
        if (file.size or 0) > MAX_TEXT:
            raise InputError(f"the builder takes a spec of up to {MAX_TEXT // 1000} kB.")
        with located(file.name):
            parse_toml(content := file.read())
        draft.take_text(content.decode("utf-8-sig"))
    elif choice in ready_specs():
        draft.take_text(ready_specs()[choice].read_text(encoding="utf-8"))
    elif saved := SavedSpec.of(request.user.pk).get(choice):
        draft.take_text(saved.text)
    elif choice in issued:
        if (assignment := store.heading_of(issued[choice])).bank.own:
            raise InputError("that assignment uses a bank folder, which works only on the command line.")
        draft.source = dict(assignment.spec)
    elif choice:
        raise InputError("that spec is no longer here.")
    return draft


@login_required
def edit(request: HttpRequest, class_id: int) -> HttpResponse:
    own, back = own_class(request, class_id), reverse("new-assignment", args=[class_id])
    if request.method != "POST":
        return redirect(back)
    stored, draft = _stored_draft(request, own), Draft.loads(request.POST.get("draft", ""))
    take_typing(draft, request.POST)
    verb, _, what = request.POST.get("do", "").partition(":")
    before, anchor = draft.dumps(), ""
    try:
        if verb in ("open", "upload"):
            draft = _opened(request, own, verb)
        elif verb == "undo":
            draft = Draft.loads(stored.previous or stored.content)
        elif verb == "shuffle":
            stored.seed, anchor = secrets.token_hex(16), "sheet"
        elif verb:
            anchor = obey(draft, verb, what or request.POST.get("kind", ""))
    except InputError as error:
        messages.error(request, sentence(error))
    if len(draft.dumps().encode()) > 3 * MAX_TEXT:  # its page could not be sent again
        raise InputError("that would make the spec too large for the builder.")
    if draft.dumps() != stored.content:
        is_undoable = verb in _UNDOABLE and before not in (draft.dumps(), Draft(source={"problems": []}).dumps())
        stored.previous = before if is_undoable else ""
    stored.content = draft.dumps()
    stored.save()
    return redirect(f"{back}#{anchor}" if anchor else back)


@login_required
def download(request: HttpRequest, class_id: int) -> HttpResponse:
    draft = Draft.loads(_stored_draft(request, own_class(request, class_id)).content)
    if not draft.is_all_read:
        messages.error(request, "Anything marked in red must be put right first.")
        return redirect("new-assignment", class_id)
    name = slugify(str(draft.source.get("title", "")), allow_unicode=True)[:60] or "spec"
    headers = {"Content-Disposition": str(content_disposition_header(True, f"{name}.toml"))}
    return HttpResponse(draft.toml(), "application/toml; charset=utf-8", headers=headers)
