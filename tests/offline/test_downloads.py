"""Both exports from the site's assignment page."""

import io
import zipfile

from running_site import Site
from support import THREE_POINTS, spec_text


def test_neither_export_holds_the_keys_of_the_sites_papers(runtime, tmp_path):
    site = Site(tmp_path / "data")
    try:
        teacher = site.first_teacher()
        assignment = teacher.assign(spec=spec_text(THREE_POINTS | {"ask": ["slope"]}, {"kind": "slope"}))
        for name, variant in ("web", "practice-2-20.html"), ("scorm", "papers/19.txt"):
            assert f"download/{name}" in teacher.browser.get(assignment).text
            package = zipfile.ZipFile(io.BytesIO(teacher.download(assignment, name).content))
            assert b"2a" in package.read(variant)
            assert not any(b"23/38" in package.read(one) for one in package.namelist())
    finally:
        site.kill()
