"""Commands for the web site: serve, and the `site` group."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.terminal import FolderArgument, print_table, progress, quoted, say, warn
from grader.errors import InputError, located

if TYPE_CHECKING:
    from django.contrib.auth.models import User

    from grader.grading.record import Record
    from grader.web.models import StoredAssignment

DataOption = Annotated[
    Path, typer.Option(metavar="DIR", envvar="GRADER_DATA", help="The folder of the site's database.")
]
DatabaseOption = Annotated[
    str | None, typer.Option(metavar="URL", envvar="GRADER_DATABASE", help="PostgreSQL, in place of --data.")
]
UrlOption = Annotated[str | None, typer.Option(envvar="GRADER_URL", help="The address at which users reach the site.")]
TeacherOption = Annotated[str | None, typer.Option(help="The teacher's username, if the site has several.")]

_DATA = Path("grader-site")
_PORT = 8000
_LOCAL = f"http://127.0.0.1:{_PORT}"

site_app = typer.Typer(help="Look after the web site.", no_args_is_help=True, rich_markup_mode=None)


def serve(
    data: DataOption = _DATA,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks any free port.")] = _PORT,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other devices on your network in.")] = "127.0.0.1",
    database: DatabaseOption = None,
    url: UrlOption = None,
    proxy: Annotated[str, typer.Option(help="The address of the HTTPS proxy, with an https --url.")] = "127.0.0.1",
    workers: Annotated[int, typer.Option(min=0, max=32, help="Processes for long jobs. 0 if they run elsewhere.")] = 2,
) -> None:
    """Run the web site: practice, assignments, the teacher's pages and LTI."""
    from grader.web.startup import Server, open_site

    open_site(data, database, url, host)
    from grader.web.accounts import first_teacher_link
    from grader.web.workers import start_workers

    server = Server(host, port, proxy)
    lines = [f"The site is at {server.address}  (Ctrl+C stops it)"]
    if link := first_teacher_link(server.address):
        lines.append(f"Make the first teacher's account at {link}")
    start_workers(workers, data, database, url)
    server.run(lambda: print("\n".join(lines), flush=True))


@site_app.command()
def worker(data: DataOption = _DATA, database: DatabaseOption = None, url: UrlOption = None) -> None:
    """Run one more worker for the site's long jobs. With PostgreSQL, it can be on another machine."""
    from grader.web.workers import work

    _open_existing(data, database, url)
    print("Waiting for jobs  (Ctrl+C stops it)", flush=True)
    work()


def _open_existing(data: Path, database: str | None, url: str | None = None) -> None:
    from grader.web.startup import DATABASE_FILE, open_site

    if not database and not (data / DATABASE_FILE).exists():
        raise InputError(f"{data}: there is no site here. Give --data the folder that `grader serve` uses.")
    open_site(data, database, url)


def _teacher(username: str | None) -> User:
    from django.contrib.auth.models import User

    found = list(User.objects.filter(username=username) if username else User.objects.all())
    if len(found) != 1:
        names = ", ".join(User.objects.values_list("username", flat=True)) or "none yet"
        raise InputError(f"say which teacher with --teacher. The accounts are: {names}.")
    return found[0]


@site_app.command()
def password(
    username: str,
    password: Annotated[
        str, typer.Option(prompt=True, hide_input=True, confirmation_prompt=True, envvar="GRADER_PASSWORD")
    ],
    data: DataOption = _DATA,
    database: DatabaseOption = None,
) -> None:
    """Make a teacher's account, or reset its password."""
    from grader.web.startup import open_site

    open_site(data, database)
    from grader.web.accounts import set_password

    set_password(username, password)
    say(f"{username} can now sign in.")


@site_app.command()
def publish(
    folder: FolderArgument,
    class_name: Annotated[str, typer.Option("--class", help="The class to put it in. It is made if need be.")],
    teacher: TeacherOption = None,
    data: DataOption = _DATA,
    database: DatabaseOption = None,
    url: UrlOption = None,
) -> None:
    """Put issued papers on the site, so that students can answer online."""
    from grader.cli import reports
    from grader.storing.folder import TEACHER, Folder, write_whole

    record = Folder(folder).record()
    _open_existing(data, database)
    from grader.web import enrolment, store
    from grader.web.downloads import links_csv
    from grader.web.models import StoredClass

    user, name = _teacher(teacher), class_name[:200]
    taught = StoredClass.taught_by(user.pk).filter(name=name)
    published = enrolment.publish(taught.first() or StoredClass.objects.create(owner=user, name=name), record, progress)
    for name in record.picture_names():
        if picture := Folder(folder).picture(name):
            store.keep_picture(published.stored, name, picture)
    write_whole(folder / TEACHER / "links.csv", links_csv(published.stored, (url or _LOCAL).rstrip("/")))
    reports.changes(published.record, published.record.since(published.before.history), folder, can_undo=False)
    warn(published.warnings)
    say(f"Published. Each student's code and link is in {folder / TEACHER / 'links.csv'}.")
    say("For worksheets with QR codes, download them from the assignment's page on the site.")


def _published_copy(copies: list[StoredAssignment], class_name: str | None) -> StoredAssignment:
    """The one in the class named, or else the only one on which anyone has answered online."""
    named = [stored for stored in copies if class_name in (None, stored.school_class.name)]
    answered = [stored for stored in named if stored.events.filter(kind="Attempt").exists()]
    if len(named) == 1 or len(answered) == 1:
        return (answered or named)[0]
    if not copies:
        raise InputError("these papers are not on the site. See `grader site publish --help`.")
    names = ", ".join(f"'{stored.school_class.name}'" for stored in copies)
    raise InputError(f"say which class with --class. These papers are published to {names}.")


@site_app.command()
def fetch(
    folder: FolderArgument,
    class_name: Annotated[str | None, typer.Option("--class", help="The class, if it is published to several.")] = None,
    teacher: TeacherOption = None,
    data: DataOption = _DATA,
    database: DatabaseOption = None,
) -> None:
    """Bring the site's answers, rulings and late students back into the folder, and grade it."""
    from grader.cli import reports
    from grader.grading.events import Solutions
    from grader.grading.papers import joined
    from grader.jobs import folders as jobs
    from grader.storing.folder import Folder

    issued = Folder(folder).record().issued
    _open_existing(data, database)
    from grader.web import enrolment, store
    from grader.web.models import StoredAssignment, StoredClass

    taught = StoredClass.taught_by(_teacher(teacher).pk)
    copies = enrolment.copies_of(issued, StoredAssignment.objects.filter(school_class__in=taught))
    with located(folder):
        stored = _published_copy(copies, class_name)
    enrolment.follow(stored, progress)
    online, is_hidden = store.record_of(stored), not stored.shows_solution(is_finished=False)

    for picture in stored.pictures.iterator(50):
        Folder(folder).keep_picture(picture.name, bytes(picture.content))

    def fetched(own: Record) -> Record:
        record = joined(own, online)
        return record.after(Solutions(shown=False)) if is_hidden and record.shows_solutions else record

    done = jobs.change(Folder(folder), fetched, progress=progress)
    if is_hidden:
        say(f"The site hides the solutions, so feedback does. To show them:  grader grade {quoted(folder)} --solutions")
        say("")
    reports.marks(done.record.marks, folder)
    reports.changes(done.record, done.events, folder)
    reports.marked_files(done.record.marks, folder)


@site_app.command()
def register(
    issuer: Annotated[str | None, typer.Option(help="The LMS's issuer, or platform ID.")] = None,
    client_id: Annotated[str | None, typer.Option(help="The client ID that the LMS gave this tool.")] = None,
    deployment: Annotated[list[str] | None, typer.Option(help="A deployment ID. Can be repeated.")] = None,
    login_url: Annotated[str | None, typer.Option(help="Not needed for Moodle or hosted Canvas.")] = None,
    token_url: str | None = None,
    keys_url: str | None = None,
    audience: Annotated[str | None, typer.Option(help="The token audience, if the LMS gives one.")] = None,
    any_deployment: Annotated[bool, typer.Option("--any-deployment", help="Accept all of this client ID's.")] = False,
    link: Annotated[bool, typer.Option("--link", help="Make a link with which an LMS registers itself.")] = False,
    pem: Annotated[bool, typer.Option("--pem", help="Print this site's public key, to paste into the LMS.")] = False,
    data: DataOption = _DATA,
    database: DatabaseOption = None,
    url: UrlOption = None,
) -> None:
    """Show the URLs that an LMS needs, and register the LMS for LTI 1.3. Registering again erases nothing."""
    from grader.web.startup import open_site

    open_site(data, database, url)
    from grader.web.lti import configuration, dynamic
    from grader.web.lti.models import RegistrationLink
    from grader.web.lti.registration import PlatformForm

    address = (url or _LOCAL).rstrip("/")
    fields = dict(issuer=issuer, client_id=client_id, deployments=" ".join(deployment or ()), audience=audience)
    urls = dict(login_url=login_url, token_url=token_url, keys_url=keys_url)
    given = {**fields, **urls, "any_deployment": any_deployment}
    if any(given.values()):
        form = PlatformForm(given)
        if not form.is_valid():
            raise InputError(form.complaints)
        platform = form.save()
        deployments = "any" if platform.any_deployment else ", ".join(platform.deployments) or "none yet"
        say(f"Registered {platform.issuer}. Deployments: {deployments}. Authentication URL: {platform.login_url}\n")
    if link:
        say("Paste this into the LMS's Dynamic Registration. It works once, within a week:")
        print(dynamic.link_url(address, RegistrationLink.objects.create()))
    elif pem:
        print(configuration.public_pem(), end="")
    else:
        print_table(["Give the LMS", ""], list(configuration.tool_urls(address).items()))


@site_app.command()
def backup(file: Annotated[Path, typer.Argument(help="The copy to write.")], data: DataOption = _DATA) -> None:
    """Copy the site's SQLite database, even while it is serving."""
    if file.exists():
        raise InputError(f"{file}: this is already there. Choose a new name.")
    _open_existing(data, None)
    from django.db import DatabaseError, connection

    try:
        connection.cursor().execute("VACUUM INTO %s", [str(file)])
    except DatabaseError as error:
        raise InputError(f"{file}: {error}.") from None
    say(f"Wrote {file}. It holds every key and mark, so keep it safe.")
