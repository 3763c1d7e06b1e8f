from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path

from grader.web import accounts, downloads, pages, practice, student, teacher
from grader.web.lti import launching, registration

_class = [
    path("", teacher.course, name="class"),
    path("roster", teacher.add_roster, name="add-roster"),
    path("papers", teacher.import_papers, name="import-papers"),
    path("new", teacher.new_task, name="new-task"),
    path("delete", teacher.delete_course, name="delete-class"),
]
_task = [
    path("", teacher.task, name="task"),
    path("answers", teacher.upload_answers, name="upload-answers"),
    path("settle", teacher.settle, name="settle"),
    path("sheets/<int:sheet_id>/", teacher.sheet, name="sheet"),
    path("sheets/<int:sheet_id>/override", teacher.override, name="override"),
    path("download/<slug:name>", downloads.download, name="download"),
    path("gradebook", downloads.gradebook, name="gradebook"),
]
urlpatterns = [
    path("", practice.home, name="home"),
    re_path(r"^(site\.css|site\.js)$", pages.static, name="static"),
    path("practice/", practice.another, name="another"),
    path("practice/<slug:ticket>", practice.practice, name="practice"),
    path("check", practice.textbook, name="textbook"),
    path("code", student.enter_code, name="code"),
    path("p/<slug:token>", student.paper, name="paper"),
    path("teacher/", teacher.classes, name="classes"),
    path("teacher/sign-in", accounts.SignIn.as_view(), name="sign-in"),
    path("teacher/sign-out", LogoutView.as_view(), name="sign-out"),
    path("teacher/join/<slug:token>", accounts.join, name="join"),
    path("teacher/invite", accounts.invite, name="invite"),
    path("teacher/password", accounts.change_password, name="password"),
    path("teacher/lms", registration.platforms, name="platforms"),
    path("teacher/classes/<int:course_id>/", include(_class)),
    path("teacher/assignments/<int:task_id>/", include(_task)),
    path("lti/login", launching.login, name="lti-login"),
    path("lti/launch", launching.launch, name="lti-launch"),
    path("lti/continue", launching.confirm, name="lti-continue"),
    path("lti/choose", launching.choose, name="lti-choose"),
    path("lti/keys", launching.public_keys, name="lti-keys"),
]

handler400, handler403, handler404, handler500 = (
    pages.bad_request,
    pages.forbidden,
    pages.not_found,
    pages.server_error,
)
