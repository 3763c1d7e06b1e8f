"""What a validated launch says."""

from typing import Any, NamedTuple

from grader.web.lti.calls import is_safe_url

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMN_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READ_COLUMN_SCOPE = f"{COLUMN_SCOPE}.readonly"

_GRADE_SERVICE = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
_TEACHING = {"Instructor", "TeachingAssistant", "Administrator"}


def claim(claims: dict[str, Any], name: str, key: str) -> Any:
    """One field of a claim that is an object, or None."""
    value = claims.get(name)
    return value.get(key) if isinstance(value, dict) else None


def one_line(value: object, longest: int = 200) -> str:
    """One line of printable text. Anything but text or a whole number gives none."""
    text = str(value) if isinstance(value, str | int) else ""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:longest]


def column_url(value: Any) -> str:
    return str(value) if is_safe_url(value) and len(value) <= 1000 else ""


class Visit(NamedTuple):
    subject: str
    name: str
    email: str
    school_id: str
    roles: list[str]  # in this course only: an instructor elsewhere in the school may be a learner here
    is_test_user: bool
    deployment: str
    context: str
    course_title: str
    key: str  # of the link's placement
    resource_link: str
    line_item: str
    line_items: str
    scopes: list[str]
    return_url: str  # only in Deep Linking
    return_data: Any

    @classmethod
    def of(cls, claims: dict[str, Any]) -> Visit:
        roles, scopes = [str(role) for role in claims[f"{LTI}roles"]], claim(claims, _GRADE_SERVICE, "scope")
        is_choosing = claims[f"{LTI}message_type"] == "LtiDeepLinkingRequest"
        choosing = claims[f"{DEEP_LINKING}deep_linking_settings"] if is_choosing else {}
        return cls(
            subject=claims["sub"],
            name=one_line(claims.get("name"))
            or one_line(f"{one_line(claims.get('given_name'))} {one_line(claims.get('family_name'))}"),
            email=one_line(claims.get("email")),
            school_id=one_line(claim(claims, f"{LTI}lis", "person_sourcedid")),
            # "…/membership/Instructor#TeachingAssistant" is an Instructor.
            roles=[role.removeprefix(_MEMBERSHIP).lstrip("#/").partition("#")[0] for role in roles],
            is_test_user=_TEST_USER in roles,
            deployment=claims[f"{LTI}deployment_id"],
            context=one_line(claim(claims, f"{LTI}context", "id"), 255),
            course_title=one_line(claim(claims, f"{LTI}context", "title") or claim(claims, f"{LTI}context", "label")),
            key=one_line(claim(claims, f"{LTI}custom", "assignment")),
            resource_link=one_line(claim(claims, f"{LTI}resource_link", "id"), 255),
            line_item=column_url(claim(claims, _GRADE_SERVICE, "lineitem")),
            line_items=column_url(claim(claims, _GRADE_SERVICE, "lineitems")),
            scopes=scopes if isinstance(scopes, list) else [],
            return_url=choosing.get("deep_link_return_url", ""),
            return_data=choosing.get("data"),
        )

    @property
    def is_learner(self) -> bool:
        return "Learner" in self.roles or self.is_test_user

    @property
    def may_teach(self) -> bool:
        return not _TEACHING.isdisjoint(self.roles)

    @property
    def may_edit(self) -> bool:
        """A course designer places links, but sees no student's work."""
        return self.may_teach or "ContentDeveloper" in self.roles

    @property
    def column(self) -> dict[str, str]:
        """Where scores go, as a Passback's fields. `line_item` is empty if they can go nowhere."""
        lookup = next((scope for scope in (COLUMN_SCOPE, READ_COLUMN_SCOPE) if scope in self.scopes), "")
        if SCORE_SCOPE in self.scopes and not self.line_item and self.line_items and lookup:
            return {"line_item": self.line_items, "resource_link": self.resource_link, "lookup_scope": lookup}
        return {
            "line_item": self.line_item if SCORE_SCOPE in self.scopes else "",
            "resource_link": "",
            "lookup_scope": "",
        }
