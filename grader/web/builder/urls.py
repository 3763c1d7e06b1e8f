from django.urls import path

from grader.web.builder import views

urlpatterns = [
    path("new", views.new, name="new-assignment"),
    path("new/edit", views.edit, name="edit-draft"),
    path("new/spec.toml", views.download, name="download-spec"),
    path("new/save", views.save, name="save-spec"),
    path("new/forget", views.delete, name="delete-spec"),
]
