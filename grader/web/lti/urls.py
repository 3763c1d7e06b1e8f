from django.urls import include, path

from grader.web.lti import class_page, configuration, dynamic, launching, platform_pages, teaching

_class = [
    path("", class_page.class_lms, name="class-lms"),
    path("match", class_page.match, name="lms-match"),
    path("unmatch", class_page.unmatch, name="lms-unmatch"),
    path("resend", class_page.resend, name="lms-resend"),
    path("disconnect", class_page.disconnect, name="lms-disconnect"),
]
urlpatterns = [
    path("teacher/classes/<int:class_id>/lms/", include(_class)),
    path("teacher/lms", platform_pages.platforms, name="platforms"),
    path("teacher/lms/add", platform_pages.add, name="add-platform"),
    path("teacher/lms/remove", platform_pages.remove, name="remove-platform"),
    path("teacher/lms/link", platform_pages.new_link, name="new-registration-link"),
    path("teacher/lms/<int:platform_id>/", platform_pages.platform, name="platform"),
    path("teacher/lms/<int:platform_id>/change", platform_pages.change, name="change-platform"),
    path("lti/login", launching.login, name="lti-login"),
    path("lti/launch", launching.launch, name="lti-launch"),
    path("lti/continue", launching.confirm, name="lti-continue"),
    path("lti/choose", teaching.choose, name="lti-choose"),
    path("lti/keys", configuration.public_keys, name="lti-keys"),
    path("lti/key.pem", configuration.pem, name="lti-pem"),
    path("lti/canvas.json", configuration.canvas, name="lti-canvas"),
    path("lti/join/<slug:token>", dynamic.register, name="lti-register"),
]
