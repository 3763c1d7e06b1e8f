"""What a browser does between an LMS and the site."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import httpx
from running_site import PASSWORD


def post(url, **data):
    """As a browser that keeps no cookie at all."""
    return httpx.post(url, data=data, timeout=60, trust_env=False)


def field(page, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', page.text)[1])


def authorised(platform, user, **options):
    login = httpx.get(platform.login_url(user, **options), trust_env=False)
    return platform.authorise(dict(parse_qsl(urlsplit(login.headers["Location"]).query)))


def launched(site, platform, user, **options):
    launch = authorised(platform, user, **options)
    page = post(launch["launch_url"], state=launch["state"], id_token=launch["id_token"])
    return post(f"{site.address}/lti/continue", ticket=field(page, "ticket"))


def placed(site, teacher, platform, **options):
    """Make an assignment and add it to the course by Deep Linking."""
    assignment, choose = teacher.assign(), f"{site.address}/lti/choose"
    page = launched(site, platform, "teacher", role="Instructor", **options)
    assert "Week 3" not in page.text
    page = post(choose, token=field(page, "token"), username=teacher.username, password=PASSWORD)
    post(
        f"{platform.address}/return",
        JWT=field(post(choose, token=field(page, "token"), assignment=field(page, "assignment")), "JWT"),
    )
    return assignment, platform.links[-1]


def paper_of(site, platform, user, link, **options):
    return site.address + launched(site, platform, user, link=link, **options).headers["Location"]


def press(site, page, **fields):
    """Send the form of a teacher's page inside the LMS."""
    return post(f"{site.address}/lti/choose", token=field(page, "token"), **fields)
