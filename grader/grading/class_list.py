"""Who is in a class, and the changes that correct its list. A student's key never changes; their id can."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from grader.classroom.students import MAX_FIELD, Directory, Student, folded
from grader.errors import InputError
from grader.grading.events import Event, ListChange, StudentChange, standing_actions
from grader.tables.reading import heading


class Comparison(NamedTuple):
    """How a list that was read differs from the class."""

    change: ListChange
    warnings: list[str]
    missing: list[str]  # the keys of those in the class but not on the list


class ClassList:
    def __init__(self, present: Mapping[str, Student], removed: Mapping[str, Student] | None = None) -> None:
        self.present, self.removed = present, removed or {}
        self._former_ids: Mapping[str, tuple[str, ...]] = {}

    @classmethod
    def at_first(cls, issued: Mapping[str, Student], history: Sequence[Event]) -> "ClassList":
        """The list before any event: those who join later are waiting among the removed."""
        changes = (c for e in history if isinstance(e.action, ListChange) for c in e.action.students)
        late = {change.key: change.after for change in changes if change.is_new and change.after}
        return cls({key: student for key, student in issued.items() if key not in late}, late)

    @classmethod
    def now(cls, issued: Mapping[str, Student], history: Sequence[Event]) -> "ClassList":
        listed = cls.at_first(issued, history)
        return listed.after(*(action for action in standing_actions(history) if isinstance(action, ListChange)))

    def after(self, *actions: ListChange) -> "ClassList":
        present, removed, former = dict(self.present), dict(self.removed), dict(self._former_ids)
        for key, before, after, _ in (change for action in actions for change in action.students):
            home = present if key in present else removed
            if key not in home:
                continue
            if before and after:
                if before.id != after.id:
                    former[key] = (*former.get(key, ()), home[key].id, before.id)
                home[key] = with_edit(home[key], before, after)
            else:
                (present if after else removed)[key] = home.pop(key)
        changed_list = ClassList(present, removed)
        changed_list._former_ids = former
        return changed_list

    @property
    def everyone(self) -> dict[str, Student]:
        return {**self.removed, **self.present}

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {student.id: key for key, student in self.present.items()}

    @cached_property
    def _directory(self) -> Directory:
        """A former id still finds its student, since it is printed on their sheet."""
        former = self._former_ids
        return Directory(
            s._replace(aliases=(*s.aliases, *former[k])) if k in former else s for k, s in self.present.items()
        )

    def find(self, identifiers: Sequence[str], zeros_kept: bool = False) -> list[str]:
        """The keys of the students that these could mean."""
        return [self._keys[found] for found in self._directory.find(identifiers, zeros_kept)]

    def one(self, who: str) -> str:
        found = self.find([who], zeros_kept=True)
        if len(found) > 1:
            raise InputError(f"'{who}' could be any of {', '.join(self.present[key].id for key in found)}.")
        if not found:
            raise InputError(f"no student has the id '{who}'.")
        return found[0]

    def check(self) -> None:
        """Refuse a list on which two students share an id."""
        holders: dict[str, Student] = {}
        for student in self.present.values():
            if holder := holders.get(folded(student.id)):
                raise InputError(f"{holder.shown} and {student.shown} would have the same id.")
            holders[folded(student.id)] = student

    def adding(self, student: Student) -> ListChange:
        student = _checked(student)
        if holder := next((s for s in self.present.values() if folded(s.id) == folded(student.id)), None):
            raise InputError(f"{holder.shown} has that id already.")
        return ListChange(tuple(self.joining(student, set())))

    def editing(self, key: str, student: Student) -> ListChange:
        before, after = self.present[key], _checked(student)
        return ListChange((StudentChange(key, before, after),) if before != after else ())

    def removing(self, *keys: str) -> ListChange:
        return ListChange(tuple(StudentChange(key, self.present[key], None) for key in keys))

    def restoring(self, key: str) -> ListChange:
        return ListChange((StudentChange(key, None, self.removed[key]),))

    def compared_with(self, listed: Sequence[Student]) -> Comparison:
        """Add who is new and correct who is known. An empty cell erases nothing, and nobody is removed."""
        changes, warnings, taken = list[StudentChange](), [], set[str]()
        for student, key in zip(listed, self.matching(listed), strict=True):
            if key is None:
                changes += self.joining(student, taken)
                continue
            taken.add(key)
            known = self.present[key]
            changes += self.editing(key, _corrected(known, student)).students
            if not could_be_one_person(known.name, student.name):
                warnings.append(
                    f"The id {known.id} was {known.name}'s, but this list gives it to {student.name}. "
                    "Its paper and marks go with the id."
                )
        return Comparison(ListChange(tuple(changes)), warnings, [key for key in self.present if key not in taken])

    def matching(self, listed: Sequence[Student]) -> list[str | None]:
        """The key of each listed student who is in the class. A list saved again may have lost its leading
        zeros, or name the same people by email; but a brother with the same email is someone else."""
        exact = {folded(student.id): key for key, student in self.present.items()}
        keys = [exact.get(folded(student.id)) for student in listed]
        taken = set(keys)
        for place, student in enumerate(listed):
            if keys[place] is None:
                by_email = self.find([student.email]) if student.email else []
                found = self.find([student.id]) or [key for key in by_email if _is_same(self.present[key], student)]
                if len(free := [key for key in found if key not in taken]) == 1:
                    keys[place] = free[0]
                    taken.add(free[0])
        return keys

    def joining(self, student: Student, taken: set[str]) -> list[StudentChange]:
        """Someone who was removed gets their own paper back. The key is added to those `taken`."""
        for key, old in self.removed.items():
            if folded(old.id) == folded(student.id) and could_be_one_person(old.name, student.name):
                taken.add(key)
                edits = [StudentChange(key, old, new)] if (new := _corrected(old, student)) != old else []
                return [StudentChange(key, None, old), *edits]
        key = student.id
        while key in self.present or key in self.removed or key in taken:
            key += "+"
        taken.add(key)
        return [StudentChange(key, None, student, is_new=True)]


def with_edit(student: Student, before: Student, after: Student) -> Student:
    """Apply only the fields that the edit changed: a new name stays when an earlier change of section is undone."""
    return Student(*(own if old == new else new for own, old, new in zip(student, before, after, strict=True)))  # type: ignore[arg-type]


def _checked(student: Student) -> Student:
    if not student.id:
        raise InputError("a student needs an id.")
    for text in (*student[:3], *student.aliases):
        if len(text) > MAX_FIELD or not text.isprintable():
            raise InputError(f"a student's details must be plain text of at most {MAX_FIELD} characters.")
    return student


def _words(name: str) -> set[str]:
    return set(heading(name).split())


def could_be_one_person(name: str, other: str) -> bool:
    """'Ana Ruiz' could be 'Ruiz, Ana M.' or 'Ana Ruíz', but not 'Bo Ruiz'."""
    words, others = _words(name), _words(other)
    if words <= others or others <= words:
        return True
    one, two = (" ".join(sorted(own)) for own in (words - others, others - words))
    return SequenceMatcher(None, one, two).ratio() >= 0.7


def _is_same(known: Student, listed: Student) -> bool:
    """Whether two entries with one email are one person: 'Ana Ruiz' and 'Ruiz, Ana' are, but not 'Bo Ruiz'."""
    if known.name and listed.name:
        return _words(known.name) <= _words(listed.name) or _words(listed.name) <= _words(known.name)
    return "@" in known.id


def _corrected(known: Student, listed: Student) -> Student:
    """The known student, updated from a list. The id 007 stays if the list gives it as 7, or gives their email."""
    has_new_id = "@" not in listed.id and not Directory([known]).find([listed.id])
    student_id = listed.id if has_new_id else known.id
    replaced = [alias for alias in known.aliases if "@" in alias] if listed.email else []
    others = (*(alias for alias in (known.id, *known.aliases) if alias not in replaced), listed.email, *listed.aliases)
    # A former id that is not an email is no alias: the class list remembers it for itself.
    unwanted = {"", folded(student_id), "" if "@" in known.id else folded(known.id)}
    aliases = {folded(text): text for text in others if folded(text) not in unwanted}
    is_unchanged = aliases.keys() == set(map(folded, known.aliases))
    name, section = listed.name or known.name, listed.section or known.section
    return Student(student_id, name, section, known.aliases if is_unchanged else tuple(aliases.values()))
