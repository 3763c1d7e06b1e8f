"""Connect an LMS: the first teacher's pages."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from grader.web.accounts import require_administrator
from grader.web.actions import action
from grader.web.lti import configuration, dynamic
from grader.web.lti.models import Platform, RegistrationLink
from grader.web.lti.registration import PlatformForm
from grader.web.pages import page, site_address
from grader.web.teacher import Sent

_CHECKING = "Checking the LMS"  # which may mean a call to it, so a worker does it


@login_required
def platforms(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    address = site_address(request)
    return page(
        request,
        "platforms",
        form=PlatformForm(),
        platforms=Platform.objects.order_by("pk"),
        links=[dynamic.link_url(address, link) for link in dynamic.unused_links()],
        urls=configuration.tool_urls(address),
        pem=configuration.public_pem(),
    )


@login_required
def platform(request: HttpRequest, platform_id: int) -> HttpResponse:
    require_administrator(request)
    shown = get_object_or_404(Platform, pk=platform_id)
    return page(request, "lti-platform", platform=shown, form=PlatformForm(platform=shown))


@action("platforms", long=_CHECKING)
def add(sent: Sent) -> str:
    require_administrator(sent)
    return f"{sent.valid(PlatformForm).save().issuer} is registered."


@action("platform", long=_CHECKING)
def change(sent: Sent, platform_id: int) -> str:
    require_administrator(sent)
    sent.valid(PlatformForm, platform=get_object_or_404(Platform, pk=platform_id)).save()
    return "The registration is saved."


@action("platforms")
def remove(sent: Sent) -> str:
    require_administrator(sent)
    number = sent.text("platform", 18)
    get_object_or_404(Platform, pk=number if number.isdecimal() else 0).delete()
    return "The LMS is removed."


@action("platforms")
def new_link(sent: Sent) -> str:
    require_administrator(sent)
    RegistrationLink.objects.all().delete()
    RegistrationLink.objects.create()
    return "Paste the registration link below into your LMS."
