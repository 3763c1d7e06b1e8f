"""Applies a sent page to the draft that it showed: first what was typed, then the button that was pressed."""

from copy import deepcopy

from django.http import QueryDict

from grader.errors import InputError
from grader.setting.spec import MAX_PROBLEMS
from grader.web.builder.draft import Draft
from grader.web.builder.forms import ProblemForm, paper_form

_OWN_STORY = {"x": {"min": 1, "max": 12}, "y": {"min": 10, "max": 100}, "trend": "up"}


def problem_form(draft: Draft, data: QueryDict | None = None) -> ProblemForm | None:
    table = None if draft.editing is None else draft.whole(draft.editing)
    return ProblemForm(draft, table, data) if table else None


def _keep(draft: Draft, form: ProblemForm) -> None:
    """A named kind is written out only once it is changed."""
    if draft.editing is not None and form.table != draft.whole(draft.editing):
        draft.problems[draft.editing] = form.table


def take_typing(draft: Draft, data: QueryDict) -> None:
    if draft.is_text_view:
        draft.take_text(str(data.get("text", draft.toml())).replace("\0", ""))
        return
    if form := problem_form(draft, data):
        form.apply()
        _keep(draft, form)
    paper = paper_form(draft, data)
    paper.write(draft.source, paper.changes())


def obey(draft: Draft, verb: str, what: str) -> str:
    """Returns the id of what the page should then show."""
    problems = draft.problems
    place = {str(place): place for place in range(len(problems))}.get(what)
    if verb in ("add", "copy") and len(problems) >= MAX_PROBLEMS:
        raise InputError(f"a paper can have at most {MAX_PROBLEMS} problems.")
    if verb == "add":
        problems.append({"kind": what})
        draft.editing = len(problems) - 1
    elif verb == "view":
        if what == "text" and not draft.is_all_read:
            raise InputError("first put right, or clear, the data that could not be read.")
        draft.is_text_view = what == "text" or bool(draft.text_fault)
        return "editor"
    elif verb in ("edit", "close", "copy", "remove", "up", "down") and place is not None:
        return _arrange(draft, verb, place)
    elif form := problem_form(draft):
        anchor = _change_problem(form, verb, what)
        _keep(draft, form)
        if anchor:
            return anchor
    return "editor" if draft.editing is None else f"problem-{draft.editing}"


def _arrange(draft: Draft, verb: str, place: int) -> str:
    problems = draft.problems
    edited = None if draft.editing is None else problems[draft.editing]
    if verb in ("edit", "close"):
        edited = problems[place] if verb == "edit" else None
    elif verb == "copy":
        problems.insert(place + 1, deepcopy(problems[place]))
        place += 1
    elif verb == "remove":
        del problems[place]
    else:
        moved, place = problems.pop(place), max(0, place + (1 if verb == "down" else -1))
        problems.insert(place, moved)
    draft.editing = next((at for at, table in enumerate(problems) if table is edited), None)
    return "undo" if verb == "remove" else f"problem-{place}"


def _change_problem(form: ProblemForm, verb: str, what: str) -> str:
    if verb == "add-part":
        form.add_part()
        return f"own-part-{len(form.own_parts)}"
    if verb == "remove-part":
        form.remove_part(what)
        return "undo"
    if verb == "raise-part":
        form.raise_part(what)
        return "parts"
    if verb == "own-story":
        form.table["story"] = deepcopy(_OWN_STORY)
        return "own-story"
    return ""
