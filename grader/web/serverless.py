"""An assignment as a static site or a SCORM package. Neither holds its papers, whose keys stay on this site."""

from grader.lms.archive import zipped
from grader.lms.packages import Package
from grader.lms.variants import DEFAULT_VARIANTS
from grader.offline import locking, scorm, website
from grader.offline.runtime import load_runtime
from grader.progress import Progress
from grader.setting.spec import read_spec
from grader.web import store
from grader.web.models import StoredAssignment

NAMES = ("web", "scorm")


def package(name: str, stored: StoredAssignment, progress: Progress) -> Package:
    issued = store.record_of(stored, progress).issued
    spec = read_spec({**issued.spec, "title": store.heading_of(stored).title}, issued.bank)
    seed, runtime = locking.secret(issued, "variants").hex(), load_runtime(progress=progress)
    if name == "scorm":
        return scorm.scorm_package(spec, DEFAULT_VARIANTS, stored.attempts, seed, runtime, issued, progress)
    site = website.website(spec, DEFAULT_VARIANTS, seed, runtime, issued, progress=progress)
    return Package(zipped(site.files), f"Unzip it first. {website.ADVICE}", site.notes)
