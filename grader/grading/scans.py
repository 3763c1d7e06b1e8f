"""How a scanned page adds to a paper's standing."""

from grader.grading.events import ScannedBox, ScannedPage
from grader.grading.standing import HANDWRITTEN, Answer, Standing


def with_page(standing: Standing, page: ScannedPage) -> tuple[Standing, list[str]]:
    """Also gives the labels whose reading here differs from the one that is kept. Two drawings may always differ."""
    answers, passed_over = dict(standing.answers), []
    for number, labels in enumerate(page.labels, 1):
        for label in labels:  # until its own page comes, a part awaits the teacher
            answers.setdefault(label, Answer("", "", number, is_scanned=True, doubt=f"page {number} is missing"))
    for box in page.boxes:
        old = answers[box.label]
        if _replaces(box, old, standing):
            typed = old.replaced if old.is_scanned else old.text
            answers[box.label] = Answer(box.text, page.source, page.number, (), True, box.picture, box.doubt, typed)
        elif box.text and (box.text != old.text or (box.text == HANDWRITTEN and box.picture != old.picture)):
            passed_over.append(box.label)
    return standing._replace(answers=answers), passed_over


def _replaces(box: ScannedBox, old: Answer, standing: Standing) -> bool:
    """Whether this box takes the place of the answer so far.

    An empty box never erases one. A settled box gives way only to a clear, different reading.
    """
    if old.is_missing or not box.text:
        return old.is_missing
    if not old.is_scanned:
        return box.text != old.text
    is_ruled = any(one.label == box.label and one.typed == old.text and one.settles for one in standing.current_rulings)
    if not old.text or (old.doubt and not is_ruled):
        return True
    return not box.doubt and box.text != old.text
