"""Opens the site's database, and runs its server."""

import secrets
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from filelock import FileLock

from grader.errors import InputError, needs_extra
from grader.web import settings as defaults
from grader.web.settings import LOOPBACK

DATABASE_FILE = "site.sqlite3"
_THREADS = 8
_MIGRATION_LOCK = 4_727_233  # any number that no other program on the database would choose


def _database(data: Path, url: str | None) -> dict[str, Any]:
    if url:
        if not url.startswith(("postgres://", "postgresql://")):
            raise InputError("--database must be a URL such as postgresql://user:password@host/name.")
        try:
            return dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
        except ValueError:
            raise InputError("the database URL cannot be read. Percent-encode any symbol in its password.") from None
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    # An answer is on the disk before it is acknowledged, and a deleted class is overwritten.
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
    options = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": pragmas}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data / DATABASE_FILE,
        "OPTIONS": options,
        "CONN_MAX_AGE": None,
    }


@contextmanager
def _alone(data: Path) -> Iterator[None]:
    """Keep other processes that start at the same time from migrating too."""
    if connection.vendor == "sqlite":
        with FileLock(data / ".lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])


def configure(data: Path, database: str | None = None, url: str | None = None, host: str = LOOPBACK[0]) -> None:
    public = urlsplit(url or "")
    if url and (public.scheme not in ("http", "https") or not public.hostname or public.path.strip("/")):
        raise InputError("--url must be the site's address with no path, such as https://maths.example.edu")
    is_secure = public.scheme == "https"
    hosts = ["127.0.0.1", "localhost", "[::1]", public.hostname or "localhost"] if url or host in LOOPBACK else ["*"]
    settings.configure(
        **{name: getattr(defaults, name) for name in dir(defaults) if name.isupper()}
        | {
            "DATABASES": {"default": _database(data, database)},
            "PUBLIC_URL": (url or "").rstrip("/"),
            "ALLOWED_HOSTS": hosts,
            "CSRF_TRUSTED_ORIGINS": [f"{public.scheme}://{public.netloc}"] if url else [],
            "SESSION_COOKIE_SECURE": is_secure,
            "CSRF_COOKIE_SECURE": is_secure,
        }
    )


def open_site(data: Path, database: str | None = None, url: str | None = None, host: str = LOOPBACK[0]) -> None:
    """Configure Django, and bring the database up to date."""
    configure(data, database, url, host)
    try:
        django.setup()
        from grader.web.enrolment import upgrade
        from grader.web.models import Secret

        with _alone(data):
            call_command("migrate", verbosity=0, skip_checks=True)
            settings.SECRET_KEY = Secret.kept("django", lambda: secrets.token_urlsafe(48))
            upgrade()
    except ImproperlyConfigured:
        raise needs_extra("PostgreSQL", "postgres") from None
    except DatabaseError as error:
        raise InputError(f"the database could not be opened: {str(error).strip()}") from None


class Server:
    """Waitress, which also runs on Windows. It is listening as soon as this is made."""

    def __init__(self, host: str, port: int, proxy: str) -> None:
        from django.core.handlers.wsgi import WSGIHandler
        from waitress.server import create_server

        behind_proxy: dict[str, Any] = {}
        if settings.PUBLIC_URL.startswith("https:"):
            behind_proxy = {"url_scheme": "https", "trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for"}
        try:
            server: Any = create_server(
                WSGIHandler(),
                host=LOOPBACK[0] if host == "localhost" else host,
                port=port,
                threads=_THREADS,
                connection_limit=500 if sys.platform == "win32" else 900,
                channel_timeout=30,
                asyncore_use_poll=True,
                max_request_body_size=settings.MAX_RECEIVED_BYTES,
                ident="grader",
                **behind_proxy,
            )
        except (OSError, ValueError) as error:
            raise InputError(f"cannot listen on {host}, port {port}: {error}. Try another --port.") from None
        self._server = server
        shown = _own_address() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.address: str = settings.PUBLIC_URL or f"http://{shown}:{self._server.getsockname()[1]}"

    def run(self, when_ready: Callable[[], None]) -> None:
        from grader.web.lti import outbox
        from grader.web.practice import warm_up

        warm_up()
        outbox.start()
        when_ready()
        self._server.run()


def _own_address() -> str:
    """This computer's address on its network, or else its name."""
    with suppress(OSError):
        addresses = socket.gethostbyname_ex(socket.gethostname())[2]
        return next((address for address in addresses if not address.startswith("127.")), socket.gethostname())
    return socket.gethostname()
