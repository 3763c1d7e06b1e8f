from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path

from grader.web import accounts, assignment_pages, class_pages, downloads, hand_marking, pages, practice, student

_class = [
    path("", class_pages.school_class, name="class"),
    path("roster", class_pages.add_roster, name="add-roster"),
    path("student", class_pages.student, name="student"),
    path("student/add", class_pages.add_student, name="add-student"),
    path("student/change", class_pages.change_student, name="change-student"),
    path("history", class_pages.history, name="class-history"),
    path("undo", class_pages.undo, name="class-undo"),
    path("papers", class_pages.import_papers, name="import-papers"),
    path("delete", class_pages.delete, name="delete-class"),
]
_assignment = [
    path("", assignment_pages.assignment, name="assignment"),
    path("answers", assignment_pages.upload_answers, name="upload-answers"),
    path("settle", assignment_pages.settle, name="settle"),
    path("parts/<slug:label>", hand_marking.column, name="mark-part"),
    path("scores", hand_marking.upload_scores, name="upload-scores"),
    path("history", assignment_pages.history, name="history"),
    path("undo", assignment_pages.undo, name="undo"),
    path("sheets/<int:paper_id>/", assignment_pages.paper, name="marked-paper"),
    path("sheets/<int:paper_id>/override", assignment_pages.override, name="override"),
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
    path("teacher/", class_pages.classes, name="classes"),
    path("teacher/sign-in", accounts.SignIn.as_view(), name="sign-in"),
    path("teacher/sign-out", LogoutView.as_view(), name="sign-out"),
    path("teacher/join/<slug:token>", accounts.join, name="join"),
    path("teacher/invite", accounts.invite, name="invite"),
    path("teacher/password", accounts.change_password, name="password"),
    path("teacher/classes/<int:class_id>/", include(_class)),
    path("teacher/classes/<int:class_id>/", include("grader.web.builder.urls")),
    path("teacher/assignments/<int:assignment_id>/", include(_assignment)),
    path("", include("grader.web.lti.urls")),
]

handler400, handler403, handler404, handler500 = (
    pages.bad_request,
    pages.forbidden,
    pages.not_found,
    pages.server_error,
)
