from django.urls import path

from grader.web.lti import launching, registration

urlpatterns = [
    path("teacher/lms", registration.platforms, name="platforms"),
    path("lti/login", launching.login, name="lti-login"),
    path("lti/launch", launching.launch, name="lti-launch"),
    path("lti/continue", launching.confirm, name="lti-continue"),
    path("lti/choose", launching.choose, name="lti-choose"),
    path("lti/keys", launching.public_keys, name="lti-keys"),
]
