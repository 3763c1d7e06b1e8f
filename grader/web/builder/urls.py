from django.urls import path

from grader.web.builder import finishing, views

urlpatterns = [
    path("new", views.new, name="new-assignment"),
    path("new/edit", views.edit, name="edit-draft"),
    path("new/spec.toml", views.download, name="download-spec"),
    path("new/save", finishing.save, name="save-spec"),
    path("new/forget", finishing.delete, name="delete-spec"),
]
