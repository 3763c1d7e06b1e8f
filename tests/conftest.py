import pytest
from support import THREE_POINTS, run, spec_text, write

ROSTER = (
    "id,name,email,section\n007,Ana Ruiz,ana@example.edu,A\ns2,Bo Li,bo@example.edu,A\ns3,Cy Oke,cy@example.edu,B\n"
)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def week(tmp_path):
    """An issued folder: three students, with 1a = 23/38 and 1b = 5/19 for all."""
    write("roster.csv", ROSTER)
    write("spec.toml", spec_text(THREE_POINTS | {"ask": ["slope", "intercept"]}, title="Week 3"))
    run("make", "spec.toml", "--roster", "roster.csv", "--out", "week", "--format", "html")
    return tmp_path / "week"
