"""Django's settings. grader.web.startup adds those that depend on how the site is run."""

import re
from importlib.resources import files
from logging import LogRecord
from typing import Any


def _without_links(record: LogRecord) -> bool:
    """A student's personal link, or an invitation, would let whoever reads the log in."""
    record.msg, record.args = re.sub(r"(/p/|/join/|/reset/\d+/)[\w-]+", r"\1…", record.getMessage()), ()
    return True


SECRET_KEY = ""  # generated once and kept in the database, so that every process shares it
PUBLIC_URL = ""
DATABASES: dict[str, Any] = {}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django_tasks_db",
    "grader.web",
]
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "grader.web.pages.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "grader.web.pages.InputErrorPages",
]
ROOT_URLCONF = "grader.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [str(files("grader.templates"))],
        "OPTIONS": {"environment": "grader.web.pages.environment"},
    }
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {
        "console": {"class": "logging.StreamHandler", "filters": [_without_links]},
        "nowhere": {"class": "logging.NullHandler"},
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        "django.security": {"handlers": ["nowhere"], "propagate": False},
        "waitress.queue": {"level": "ERROR"},
    },
}

LOOPBACK = ("127.0.0.1", "localhost", "::1")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "classes"
LOGOUT_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = 12 * 3600
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_FAILURE_VIEW = "grader.web.actions.stale_form"
USE_I18N = False
TIME_ZONE = "UTC"

MAX_REQUEST_BYTES = 20_000_000
MAX_SCAN_BYTES = 100_000_000
MAX_RECEIVED_BYTES = 120_000_000  # up to this, a larger request gets a page that says why not
DATA_UPLOAD_MAX_MEMORY_SIZE = 200_000  # of a form's fields, apart from its files
DATA_UPLOAD_MAX_NUMBER_FILES = 200
