"""An assignment as a static site or a SCORM package. Neither holds its papers, whose keys stay on this site."""

from grader.documents.publishing import File
from grader.lms.archive import zipped
from grader.lms.packages import DEFAULT_VARIANTS
from grader.offline import locking, scorm, website
from grader.offline.runtime import load_runtime
from grader.setting.spec import read_spec
from grader.web import store
from grader.web.jobs import Outcome
from grader.web.models import StoredAssignment
from grader.web.teacher import Sent

NAMES = ("web", "scorm")


def download(sent: Sent, name: str, stored: StoredAssignment) -> Outcome:
    issued, progress = store.record_of(stored, sent.progress).issued, sent.progress
    spec = read_spec({**issued.spec, "title": store.heading_of(stored).title}, issued.bank)
    seed, runtime = locking.secret(issued, "variants").hex(), load_runtime(progress=progress)
    if name == "scorm":
        package = scorm.scorm_package(spec, DEFAULT_VARIANTS, seed, runtime, issued, progress)
        return sent.giving(File("scorm.zip", package.content), package.advice, package.notes)
    site = website.website(spec, DEFAULT_VARIANTS, seed, runtime, issued, progress=progress)
    return sent.giving(File("web.zip", zipped(site.files)), f"Unzip it first. {website.ADVICE}", site.notes)
