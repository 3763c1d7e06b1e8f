"""Runs inside Gradescope, on Python 3.10: finds the submitter's paper and marks their answer file.

Each problem is sent to the site's own Desk, which decides what counts as an attempt. The attempts so far are kept in
each result's `extra_data`, which Gradescope hands back with the next submission.
"""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

from grader.answers import Vocabulary
from grader.classroom.assignment import Assignment, Paper, tidy_score
from grader.classroom.students import Directory
from grader.errors import InputError
from grader.grading.events import Attempt
from grader.grading.standing import Standing, StudentMarks, mark_standing
from grader.importing.submissions import label_of, read_submissions
from grader.marking.answer_types.written import LONGEST_WRITTEN
from grader.marking.feedback import explain, hint_after
from grader.problems.bank import Bank, Phrases, with_own_phrases
from grader.problems.problem import Problem
from grader.problems.wording import fill, plain
from grader.storing.formats import assignment_from
from grader.studying.attempts import Rules, is_finished, spent_parts
from grader.studying.desk import Desk
from grader.tables.reading import Upload, decoded, heading

_MAX_BYTES = 100_000
_TEXT_FILES = ("", ".txt", ".csv", ".tsv", ".md", ".toml")
_LINE = re.compile(r'[-* "]*((?:q|part )?\(?\d{1,2}[. ]?\(?[a-z]\)?)"?(?:\s*[=:,;.]|\s|$)\s*(.*)', re.IGNORECASE)
_ID_LINE = re.compile(r"^\W*id\s*[=:,;]\s*(\d+)\s*$", re.IGNORECASE | re.MULTILINE)
_HOW = "Upload a plain text file with a line for each part, such as:\n1a = 23/38\n1b = y = 0.61x + 0.26"


class _BundledBank(Bank):
    """The words that were exported. There is no problem bank here, and no tomllib to read one."""

    def __init__(self, words: Mapping[str, Any]) -> None:
        super().__init__({})
        self.wording, self.vocabulary = words["wording"], Vocabulary(lambda: words["vocabulary"])
        self._phrases = words["phrases"]

    def phrases(self, problem: Problem) -> Phrases:
        return with_own_phrases(self._phrases[problem.kind], problem)


def _texts(folder: Path) -> dict[str, str]:
    texts = {}
    for path in sorted(folder.rglob("*")):
        is_hidden = any(name.startswith((".", "__MACOSX")) for name in path.relative_to(folder).parts)
        if path.is_file() and not path.is_symlink() and not is_hidden and path.suffix.lower() in _TEXT_FILES:
            if path.stat().st_size > _MAX_BYTES:
                raise InputError(f"{path.name} is larger than the limit of {_MAX_BYTES // 1000} kB.")
            texts[path.name] = decoded(path.read_bytes())[0]
    return texts


def _paper(assignment: Assignment, users: Sequence[Mapping[str, Any]], texts: Mapping[str, str]) -> Paper:
    """By email or student id; else by name, or by a numbered copy's id, where the roster has nothing better."""
    directory, papers = Directory(assignment.students), assignment.papers
    for user in users:  # Gradescope's own "id" is not a student id
        found = directory.find([str(user[key]) for key in ("email", "sid") if user.get(key)], zeros_kept=True)
        matches = [paper for paper in papers if paper.student.id in found] or [
            paper
            for paper in papers
            if paper.student.name
            and not any("@" in text for text in (paper.student.id, *paper.student.aliases))
            and sorted(heading(paper.student.name).split()) == sorted(heading(user.get("name") or "").split())
        ]
        if len(matches) == 1:
            return matches[0]
    claimed = _ID_LINE.findall("\n".join(texts.values()))
    copies = [paper for paper in papers if not paper.student.name and not paper.student.aliases]
    if copy := next((paper for paper in copies if [paper.student.id] == claimed), None):
        return copy
    who = ", ".join(str(user.get("email")) for user in users)
    advice = "Start your file with the ID on your sheet, such as:  id = 7" if copies else "Please tell your teacher."
    raise InputError(f"No paper was found for {who}. {advice}")


def _answers(texts: Mapping[str, str], paper: Paper) -> dict[str, str]:
    labels = [part.label for part in paper.parts]
    given: dict[str, list[str]] = {}
    for name, text in texts.items():
        for label, answer in _table(name, text, paper) or _lines(text, labels):
            given.setdefault(label, []).append(answer)
    if not given:
        raise InputError(f"No answers were found. {_HOW}")
    return {label: " or ".join(dict.fromkeys(answers)) for label, answers in given.items()}


def _lines(text: str, labels: Sequence[str]) -> list[tuple[str, str]]:
    matches = filter(None, (_LINE.fullmatch(line.strip()) for line in text.splitlines()))
    pairs = ((label_of(match[1], labels), match[2].strip('" ')) for match in matches)
    return [(label, answer) for label, answer in pairs if label and answer]


def _table(name: str, text: str, paper: Paper) -> list[tuple[str, str]]:
    """The student's row, if the file is laid out like the teacher's table of answers."""
    directory = Directory([paper.student])
    try:
        rows = read_submissions(Upload(name, text.encode()), [part.label for part in paper.parts], directory)
    except InputError:
        return []
    own = [row for row in rows if directory.find(row.identifiers) or len(rows) == 1]
    if any(row.fault for row in own):
        raise InputError(
            f"Your row in {name} has more cells than its header. Put quotes around an answer with a comma."
        )
    return [pair for row in own for pair in row.answers.items()]


def _earlier_attempts(metadata: Mapping[str, Any]) -> list[Attempt]:
    """Each result lists all the attempts so far, so the longest list is the latest."""
    earlier = ((one.get("results") or {}).get("extra_data") or {} for one in metadata.get("previous_submissions") or ())
    return [Attempt(**fields) for fields in max((one.get("attempts", []) for one in earlier), key=len, default=[])]


def _standing(paper: Paper, attempts: Sequence[Attempt]) -> Standing:
    return reduce(Standing.after_attempt, (one for one in attempts if one.paper == paper.key), Standing())


def _send(
    assignment: Assignment, paper: Paper, rules: Rules, answers: Mapping[str, str], attempts: list[Attempt]
) -> Iterator[str]:
    """Adds to `attempts`, and says why any answer was not marked."""
    standing = _standing(paper, attempts)
    desk, before = Desk(assignment, paper, standing, rules), mark_standing(paper, standing, assignment)
    for problem in paper.problems:
        sent = desk.send(problem, answers)
        attempts += filter(None, [sent.attempt])
        if sent.answers and sent.refusal:
            yield f"Problem {problem.number}: {sent.refusal}"
            yield from (f"  {label}: {why}" for label, why in sent.errors.items())
        for label in spent_parts(problem, before):
            if sent.answers.get(label, standing.typed[label]) != standing.typed[label]:
                yield f"{label}: A choice has one try, so your first answer stands."


def _attempts_left(rules: Rules, problem: Problem, student: StudentMarks, standing: Standing) -> str:
    used = standing.attempts.get(problem.number, 0)
    left = (
        "finished"
        if is_finished(rules, problem, student, used)
        else f"{rules.attempts - used} of {rules.attempts} attempts left"
    )
    return f"Problem {problem.number}: {left}."


def _tests(student: StudentMarks, assignment: Assignment) -> Iterator[dict[str, Any]]:
    for problem, part, mark in student.parts():
        wording = assignment.bank.phrases(problem)
        lines = [
            f"{wording['sheet'][key]}: {text}"
            for key, text in (("you-typed", mark.typed[:LONGEST_WRITTEN]), ("read-as", mark.read_as))
            if text
        ]
        lines.append(plain(explain(mark, wording)))
        if hint := hint_after(mark, problem, part, wording):
            lines.append(plain(hint))
        scored = {
            "score": tidy_score(mark.score),
            "max_score": part.points,
            "status": "passed" if mark.score == part.points else "failed",
        }
        yield {
            "name": f"{part.label} {plain(part.prompt)}",
            "number": part.label,
            **({} if mark.is_awaiting else scored),
            "output": "\n".join(lines),
            "output_format": "text",
            "visibility": "visible",
        }


def results(root: Path) -> dict[str, Any]:
    """The marks for all the answers that count so far, since Gradescope keeps the latest submission's score."""

    def source(name: str) -> Any:
        return json.loads((root / "source" / f"{name}.json").read_bytes())

    assignment = assignment_from(source("papers"))._replace(bank=_BundledBank(source("words")))
    rules = Rules(**source("rules"))
    metadata = json.loads((root / "submission_metadata.json").read_bytes())
    attempts = _earlier_attempts(metadata)
    paper = next((one for one in assignment.papers if attempts and one.key == attempts[-1].paper), None)
    try:
        texts = _texts(root / "submission")
        paper = _paper(assignment, metadata.get("users") or [], texts)
        lines = list(_send(assignment, paper, rules, _answers(texts, paper), attempts))
    except InputError as error:
        lines = [str(error), "No attempt was used."]
    score, tests = 0.0, []
    if paper:
        standing = _standing(paper, attempts)
        student = mark_standing(paper, standing, assignment)
        score, tests = student.score or 0, list(_tests(student, assignment))
        lines = [f"{assignment.title}: {paper.student.shown}", *lines, ""]
        lines += (_attempts_left(rules, problem, student, standing) for problem in paper.problems)
        if labels := ", ".join(student.awaiting):
            lines.append(plain(fill(assignment.bank.wording["sheet"]["still-awaiting"], {"labels": labels})))
    return {
        "score": score,
        "output": "\n".join(lines),
        "output_format": "text",
        "tests": tests,
        "extra_data": {"attempts": [attempt._asdict() for attempt in attempts]},
    }


if __name__ == "__main__":
    destination = Path(sys.argv[1], "results", "results.json")
    destination.parent.mkdir(exist_ok=True)
    destination.write_text(json.dumps(results(Path(sys.argv[1])), indent=1), encoding="utf-8")
