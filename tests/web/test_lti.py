import time

import httpx
import pytest
from joserfc.jwk import RSAKey
from lms_user import authorised, field, launched, paper_of, placed, post
from running_site import SPEC, eventually
from strict_platform import LTI, SUBMISSION, Platform


def test_deep_link_launch_and_scores(site, teacher, platform):
    assignment, link = placed(site, teacher, platform)
    assert link["lineItem"]["scoreMaximum"] == 5
    paper = paper_of(site, platform, "u1", link)
    assert paper == paper_of(site, platform, "u1", link) != paper_of(site, platform, "u2", link)
    on_roster = teacher.rows(assignment, "links")["s1"]["link"]
    assert paper_of(site, platform, "u3", link, email="ANA@example.edu") == on_roster
    assert paper_of(site, platform, "u4", link, email="ana@example.edu") != on_roster

    for answers, score in (({"1a": "0.6"}, 0.5), ({"1a": "0.61"}, 1), ({"1b": "0.26"}, 2)):
        post(paper, problem="1", **answers)
        eventually(lambda score=score: platform.score_of("u1") == score)
    teacher.post(assignment + "answers", {"answers": ("a.csv", b"id,1a\ns1,0.61\n")})
    eventually(lambda: platform.score_of("u3") == 1)
    assert (platform.scores[-1]["scoreMaximum"], platform.score_of("u2")) == (5, None)
    assert [one[SUBMISSION]["new_submission"] for one in platform.scores] == [True, False, False, True]
    assert "Open the class report" in launched(site, platform, "teacher", role="Instructor", link=link).text


def test_a_score_outlasts_an_outage_and_a_restart(own_site):
    site = own_site()
    teacher, platform = site.first_teacher(), Platform(site.address)
    teacher.post(
        "/teacher/lms/add", issuer=platform.address, client_id=platform.client_id, deployments=platform.deployment
    )
    assignment, link = placed(site, teacher, platform)
    paper = paper_of(site, platform, "u1", link)
    platform.is_down = True
    post(paper, problem="1", **{"1a": "0.61"})
    eventually(lambda: "The LMS answered 503" in teacher.browser.get(assignment).text)
    site.kill()
    platform.is_down = False
    site.start()
    eventually(lambda: platform.score_of("u1") == 1)
    assert not platform.refused


FORGERIES = {
    "another issuer": {"iss": "https://elsewhere.example"},
    "another audience": {"aud": "someone-else"},
    "meant for another": {"aud": ["tool-1", "someone-else"]},
    "another party": {"azp": "someone-else"},
    "deployment": {f"{LTI}deployment_id": "unknown"},
    "expired": {"exp": int(time.time()) - 600},
    "when it expires": {"exp": None},
    "future": {"iat": int(time.time()) + 99999},
    "nonce": {"nonce": "another"},
    "not LTI 1.3.0": {f"{LTI}version": "1.1"},
    "message type": {f"{LTI}message_type": "LtiSubmissionReviewRequest"},
    "who the user is": {"sub": None},
    "no resource link": {f"{LTI}resource_link": None},
}


def test_every_forged_or_replayed_launch_is_refused(site, teacher, platform):
    _, link = placed(site, teacher, platform)
    launch = authorised(platform, "u1", link=link)

    def refusal(token, state=launch["state"]):
        page = post(launch["launch_url"], state=state, id_token=token)
        assert page.status_code == 403
        return page.text

    for reason, changes in FORGERIES.items():
        assert reason in refusal(platform.resigned(launch["id_token"], changes))
    assert "signature" in refusal(
        platform.resigned(launch["id_token"], {}, RSAKey.generate_key(2048).as_pem(private=True))
    )
    assert "signature" in refusal("eyJhbGciOiJub25lIn0." + launch["id_token"].split(".")[1] + ".")
    assert "nonce" in refusal(launch["id_token"], authorised(platform, "u2", link=link)["state"])

    ticket = field(post(launch["launch_url"], state=launch["state"], id_token=launch["id_token"]), "ticket")
    assert "used before" in refusal(launch["id_token"])
    assert [post(f"{site.address}/lti/continue", ticket=ticket).status_code for _ in range(2)] == [302, 403]
    assert (
        httpx.get(f"{site.address}/lti/login?iss=https://elsewhere.example&login_hint=1", trust_env=False).status_code
        == 403
    )


def test_a_cookie_saves_the_confirmation(site, teacher, platform):
    launch = authorised(platform, "u1", link=placed(site, teacher, platform)[1])
    data, cookie = ({name: launch[name] for name in ("state", "id_token")}, {"Cookie": f"lti-{launch['state']}=1"})
    assert (
        httpx.post(launch["launch_url"], data=data, headers=cookie, trust_env=False)
        .headers["Location"]
        .startswith("/p/")
    )


@pytest.mark.parametrize("role", ["Learner", "Mentor"])
def test_only_a_teacher_reaches_a_teachers_page(site, teacher, platform, role):
    assignment, link = placed(site, teacher, platform)
    assert launched(site, platform, "u1", role=role).status_code == 403
    assert launched(site, platform, "u1", role=role, link=link).status_code == (302 if role == "Learner" else 403)
    assert (
        post(f"{site.address}/lti/choose", token="forged", assignment=link["custom"]["assignment"]).status_code == 403
    )
    assert launched(site, platform, "u1", link={"custom": {"assignment": "guess"}}).status_code == 403
    assert site.visitor().get(assignment).url.path == "/teacher/sign-in"


def test_someone_who_arrives_from_the_lms_joins_the_class(site, teacher, platform):
    assignment, link = placed(site, teacher, platform)
    earlier = teacher.post(teacher.school_class + "new", spec=SPEC).url.path
    own = paper_of(site, platform, "u7", link, email="new@example.edu")
    assert len(teacher.scores(earlier)) == 3
    teacher.enrol("id,name,email\ns7,User u7,new@example.edu\n")
    assert paper_of(site, platform, "u7", link) == own
    assert teacher.scores(assignment).keys() == {"s1", "s2", "s7"}
