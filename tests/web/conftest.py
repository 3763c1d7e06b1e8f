import os
import uuid

import psycopg
import pytest
from browsing import phone
from running_site import Site, needs
from strict_platform import Platform


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    running = Site(tmp_path_factory.mktemp("site") / "data")
    yield running
    running.kill()


@pytest.fixture(scope="session")
def teacher(site):
    return site.first_teacher()


@pytest.fixture
def page():
    with phone() as opened:
        yield opened


@pytest.fixture
def platform(site):
    lms = Platform(site.address)
    assert "/lti/login" in site.command(
        "register", "--issuer", lms.address, "--client-id", lms.client_id, "--deployment", lms.deployment
    )
    yield lms
    lms.server.shutdown()
    assert not lms.refused


@pytest.fixture
def own_site(tmp_path):
    """Starts sites that a test may kill, throttle or fill."""
    started = []

    def start(*options):
        started.append(Site(tmp_path / "data", *options))
        return started[-1]

    yield start
    for running in started:
        running.kill()


@pytest.fixture
def postgres():
    server, name = (
        needs("PostgreSQL (GRADER_TEST_POSTGRES)", os.environ.get("GRADER_TEST_POSTGRES")),
        f"t{uuid.uuid4().hex}",
    )
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"
