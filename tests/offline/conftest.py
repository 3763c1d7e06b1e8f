import pytest
from browsing import phone
from static_host import hosting, npm_package


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def runtime(monkeypatch, cache):
    monkeypatch.setenv("GRADER_CACHE", str(cache))
    monkeypatch.setenv("GRADER_RUNTIME", str(npm_package("pyodide")))


@pytest.fixture
def host(tmp_path):
    with hosting(tmp_path / "www") as address:
        yield address


@pytest.fixture
def page():
    with phone() as opened:
        opened.set_default_timeout(90_000)
        yield opened
