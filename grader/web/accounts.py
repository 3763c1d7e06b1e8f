"""Teachers' accounts. There is no default password: each account starts from a one-time link."""

from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from grader.errors import InputError
from grader.web import throttle
from grader.web.actions import action
from grader.web.forms import ColleagueForm
from grader.web.models import Invitation
from grader.web.pages import page
from grader.web.teacher import Sent

_PASSWORD_RULE = "At least 10 characters, and not a common password."


class SignInForm(AuthenticationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        self.is_throttled = False

    def clean(self) -> dict[str, Any]:
        assert self.request
        limits = throttle.password_limits(self.request, self.cleaned_data.get("username", ""))
        try:
            return throttle.guessed(limits, self._clean_if_complete) or self.cleaned_data
        except throttle.TooManyGuesses as wait:
            self.is_throttled = True
            raise ValidationError(f"Too many wrong passwords. Try again in {wait} minutes.") from None

    def _clean_if_complete(self) -> dict[str, Any] | None:
        return None if self.errors else super().clean()


class SignIn(LoginView):
    form_class = SignInForm

    def render_to_response(self, context: dict[str, Any], **response_kwargs: Any) -> HttpResponse:
        form = context["form"]
        return page(
            self.request,
            "form",
            429 if form.is_throttled else 200,
            heading="Teacher's sign-in",
            form=form,
            button="Sign in",
            offers_help=True,
        )


def invitation_link(address: str) -> str:
    return address + reverse("join", args=[Invitation.objects.create().token])


def first_teacher_link(address: str) -> str | None:
    """While there is no account, a link to make the first. Any earlier one stops working."""
    if User.objects.exists():
        return None
    Invitation.objects.all().delete()
    return invitation_link(address)


def set_password(username: str, password: str) -> None:
    """Make an account or reset its password. The first account administers the site."""
    user = User.objects.filter(username=username).first() or User(username=username, is_staff=not User.objects.exists())
    try:
        validate_password(password)
        user.set_password(password)
        user.full_clean()
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    user.save()


def _help(request: HttpRequest, status: int, about: str) -> HttpResponse:
    administrator = User.objects.filter(is_staff=True).exists()
    return page(request, "account-help", status, about=about, has_administrator=administrator)


def _spent_link(request: HttpRequest, about: str) -> HttpResponse:
    """Whoever has just used it, as with a double click, is signed in by now."""
    return redirect("classes") if request.user.is_authenticated else _help(request, 410, about)


def forgotten(request: HttpRequest) -> HttpResponse:
    return _help(request, 200, "password")


def reset(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=user_id).first()
    if user is None or not default_token_generator.check_token(user, token):
        return _spent_link(request, "reset")
    form = SetPasswordForm(user, request.POST or None)
    form.fields["new_password1"].help_text = _PASSWORD_RULE
    if form.is_valid():
        auth.login(request, form.save())
        return redirect("classes")
    return page(request, "form", heading=f"A new password for {user.username}", form=form, button="Set password")


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.filter(token=token, created__gt=timezone.now() - Invitation.LIFETIME)
    if not invitation.exists():
        return _spent_link(request, "invitation")
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    form.fields["password1"].help_text = _PASSWORD_RULE
    if form.is_valid():
        user = form.save(commit=False)
        with transaction.atomic():
            if not invitation.delete()[0]:
                return _spent_link(request, "invitation")
            user.is_staff = not User.objects.exists()
            user.save()
        auth.login(request, user)
        return redirect("classes")
    return page(request, "form", heading="Make your teacher's account", form=form, button="Make account")


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    form = PasswordChangeForm(request.user, request.POST or None)
    form.fields["new_password1"].help_text = _PASSWORD_RULE
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("classes")
    return page(request, "form", heading="Change your password", form=form, button="Change password")


def require_administrator(request: HttpRequest | Sent) -> None:
    if not request.user.is_staff:
        raise PermissionDenied("Only the site's first teacher can do this.")


@action("classes")
def invite(sent: Sent) -> str:
    require_administrator(sent)
    return f"Send your colleague this link. It works once, within 7 days: {invitation_link(sent.job.address)}"


def named_colleague(sent: Sent) -> User:
    name = sent.valid(ColleagueForm).cleaned_data["username"]
    found = User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()
    if found is None:
        raise InputError(f"nobody has the username '{name}'. The site's first teacher can invite them.")
    return found


@action("classes")
def reset_link(sent: Sent) -> str:
    require_administrator(sent)
    user = named_colleague(sent)
    link = sent.job.address + reverse("reset", args=[user.pk, default_token_generator.make_token(user)])
    return f"Send {user.username} this link, to choose a new password. It works once, within 3 days: {link}"
